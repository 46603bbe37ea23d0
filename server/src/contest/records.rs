//! What is stored of a contest, and its SQL. Later versions must still read these, so a new field needs a default.

use std::collections::BTreeMap;

use bytes::Bytes;
use gnumber_engine::{contest::Group, league::Phase};
use gnumber_protocol::{
    ErrorCode, LeagueId, Refusal,
    answers::{CheckState, ContestSettings, Version},
    runner::{BotReport, Code, Job, LOG_BYTES, PRINTED_BYTES},
    text,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sqlx::query_as;

use crate::{
    model::{Class, Holder, limits, secret::TokenHash},
    store::{Statement, Store, StoreError, Write, parse},
};

/// A row of `contests`. All but `record` is what its schedule is made from.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredContest {
    pub(super) settings: ContestSettings,
    pub(super) seed: u64,
    /// How many heats have closed.
    pub(super) played: u32,
    /// The order in which its entrants are dealt. None until the first heat is due.
    pub(super) order: Option<Vec<usize>>,
    pub(super) record: ContestRecord,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ContestRecord {
    pub(crate) uid: String,
    pub(crate) class: Class,
    pub(crate) created: Timestamp,
    pub(crate) phase: Phase,
    pub(super) seed_hash: String,
    /// Whether it has finished, and has stopped or deleted every league that does not count. It then needs no task.
    pub(super) is_wound_up: bool,
    /// How many lines its log has.
    pub(super) actions: u64,
    /// By seat: until when she may hand in, where that is later than `closes_at`.
    pub(super) extensions: BTreeMap<usize, Timestamp>,
    /// The server was taking hand-ins at every deadline up to this time.
    pub(super) watched_until: Timestamp,
    /// Why its final will not start by itself.
    pub(super) obstacle: Option<Obstacle>,
    /// How long a league of its ladder took, when the final started.
    pub(super) ladder_league_ms: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Obstacle {
    /// The server could not take hand-ins when a deadline came.
    MissedDeadline,
    /// Nobody has a bot that works.
    NoBots,
}

/// A row of `hand_ins`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HandIn {
    #[serde(flatten)]
    pub(crate) shown: Version,
    /// The same for the same files, however they were packed. None where no bot was found.
    pub(super) fingerprint: Option<String>,
    /// The file that she has chosen to be started.
    pub(crate) chosen_start: Option<String>,
    /// Whether it passed its check, by the kind of runner that checked it.
    #[serde(default)]
    pub(super) checks: BTreeMap<String, bool>,
}

impl HandIn {
    /// The same for two hand-ins of the same files.
    pub(crate) fn content(&self) -> &str {
        self.fingerprint.as_ref().unwrap_or(&self.shown.sha256)
    }

    pub(super) fn is_slow(&self) -> bool {
        self.shown.adds_to_final_ms.is_some()
    }

    /// How a job names it.
    pub(super) fn code(&self) -> Code {
        let shown = &self.shown;
        Code { sha256: shown.sha256.clone(), filename: shown.filename.clone(), start: self.chosen_start.clone() }
    }

    /// An older version did not store where it checked a hand-in. Such a one plays wherever its language is.
    pub(super) fn passed_on_unknown_runner(&self) -> bool {
        self.shown.state == CheckState::Ready && self.checks.is_empty()
    }

    pub(super) fn time(&self) -> Timestamp {
        self.shown.handed_in.parse().unwrap_or_default()
    }
}

/// A row of `leases`: a job that a runner is working on.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LeaseRecord {
    pub(super) id: String,
    pub(super) runner: String,
    pub(super) purpose: Purpose,
    pub(super) job: Job,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Purpose {
    /// `kind` is that of the runner, or None if it lacks the language.
    Check { seat: usize, version: u32, kind: Option<String> },
    /// `versions` is by entrant. One who has none is absent.
    League { group: Group, versions: BTreeMap<usize, u32> },
    /// This one is never stored, since its try is not.
    Try { seat: usize, uid: String, side: Side },
}

/// One of the two bots of a try.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Side {
    Old,
    New,
}

/// The reasons, by entrant and heat.
pub(crate) type Excuses = BTreeMap<(usize, u32), String>;

/// All the rows of one contest.
pub(super) struct Rows {
    pub(super) contest: StoredContest,
    /// By seat.
    pub(super) holders: Vec<Holder>,
    /// By heat, and so the ladder's first.
    pub(super) groups: Vec<Group>,
    pub(super) excuses: Excuses,
    /// Each with its seat, oldest first.
    pub(super) hand_ins: Vec<(usize, HandIn)>,
    pub(super) leases: Vec<LeaseRecord>,
}

impl Rows {
    pub(super) fn new(contest: StoredContest) -> Self {
        let excuses = Excuses::new();
        Self { contest, holders: Vec::new(), groups: Vec::new(), excuses, hand_ins: Vec::new(), leases: Vec::new() }
    }

    /// Nothing may write to the contest meanwhile, or its rows could change between the queries.
    pub(super) async fn read(store: &Store, uid: &str) -> Result<Self, StoreError> {
        let contest = bodies(store, "its record", "SELECT body FROM contests WHERE league = $1", uid).await?.pop();
        let mut rows = Self::new(contest.ok_or_else(|| StoreError::Damaged("its record is missing".to_owned()))?);
        rows.holders =
            bodies(store, "an entrant", "SELECT body FROM entrants WHERE league = $1 ORDER BY seat", uid).await?;
        let groups = "SELECT body FROM contest_groups WHERE league = $1 ORDER BY heat, number";
        rows.groups = bodies(store, "a heat", groups, uid).await?;
        rows.leases = bodies(store, "a lease", "SELECT body FROM leases WHERE league = $1", uid).await?;
        let excuses = query_as("SELECT seat, heat, reason FROM excuses WHERE league = $1").bind(uid);
        for (seat, heat, reason) in store.rows::<(i64, i64, String)>(excuses).await? {
            rows.excuses.insert((seat as usize, heat as u32), reason);
        }
        let hand_ins = query_as("SELECT seat, body FROM hand_ins WHERE league = $1 ORDER BY seat, version").bind(uid);
        for (seat, body) in store.rows::<(i64, String)>(hand_ins).await? {
            rows.hand_ins.push((seat as usize, parse("a hand-in", body)?));
        }
        rows.check().map_err(StoreError::Damaged)?;
        Ok(rows)
    }

    /// A lost row must not pass for a score of 0, nor have a seat or a version stand for another.
    fn check(&self) -> Result<(), String> {
        if self.contest.settings.group_size == Some(0) {
            return Err("its groups have no seats".to_owned());
        }
        let mut last = (0, 0);
        for group in self.groups.iter().filter(|group| group.heat > 0) {
            if ![(last.0, last.1 + 1), (last.0 + 1, 0)].contains(&(group.heat, group.number)) {
                return Err(format!("heat {} is missing, or a part of it", group.heat.min(last.0 + 1)));
            }
            last = (group.heat, group.number);
        }
        if last.0 < self.contest.played {
            return Err(format!("heat {} is missing", last.0 + 1));
        }
        let seats = self.groups.iter().flat_map(Group::members).chain(self.hand_ins.iter().map(|(seat, _)| *seat));
        if seats.max().is_some_and(|seat| seat >= self.holders.len()) {
            return Err("an entrant is missing".to_owned());
        }
        for hers in self.hand_ins.chunk_by(|one, next| one.0 == next.0) {
            if hers.iter().zip(1..).any(|((_, hand_in), version)| hand_in.shown.version != version) {
                return Err(format!("a hand-in of seat {} is missing", hers[0].0));
            }
        }
        Ok(())
    }
}

async fn bodies<T: DeserializeOwned>(
    store: &Store,
    what: &str,
    sql: &'static str,
    uid: &str,
) -> Result<Vec<T>, StoreError> {
    store.texts(sql, uid).await?.iter().map(|body| parse(what, body)).collect()
}

/// The writes that a contest has yet to commit.
pub(super) struct Unsaved {
    uid: String,
    pub(super) writes: Vec<Write>,
}

impl Unsaved {
    pub(super) fn new(uid: String) -> Self {
        Self { uid, writes: Vec::new() }
    }

    /// `$1` is the contest's uid.
    fn add(&mut self, sql: &'static str, bind: impl FnOnce(Statement) -> Statement) {
        self.writes.push(bind(Statement::new(sql).text(&self.uid)).into());
    }

    pub(super) fn contest(&mut self, contest: &StoredContest) {
        let record = &contest.record;
        let sql = "INSERT INTO contests VALUES ($1, $2, $3, $4, $5, $6) \
                   ON CONFLICT (league) DO UPDATE SET body = excluded.body, finished = excluded.finished";
        self.add(sql, |row| {
            let row = row.json(contest).text(&contest.settings.id).text(&record.class.course);
            row.whole(record.is_wound_up.into()).whole(record.created.as_nanosecond() as i64)
        });
    }

    pub(super) fn entrant(&mut self, seat: usize, holder: &Holder) {
        let sql =
            "INSERT INTO entrants VALUES ($1, $2, $3) ON CONFLICT (league, seat) DO UPDATE SET body = excluded.body";
        self.add(sql, |row| row.whole(seat as i64).json(holder));
    }

    pub(super) fn group(&mut self, group: &Group) {
        let sql = "INSERT INTO contest_groups VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (league, heat, number) DO UPDATE SET body = excluded.body";
        self.add(sql, |row| row.whole(group.heat.into()).whole(group.number as i64).json(group));
    }

    /// Deletes a group that does not count, with its bots' reports. The caller deletes its league.
    pub(super) fn delete_group(&mut self, group: &Group) {
        let sql = "DELETE FROM contest_groups WHERE league = $1 AND heat = $2 AND number = $3";
        self.add(sql, |row| row.whole(group.heat.into()).whole(group.number as i64));
        self.add("DELETE FROM reports WHERE league = $1 AND subject = $2", |row| row.text(&group.id));
    }

    /// Without a reason, it takes the excuse back.
    pub(super) fn excuse(&mut self, seat: usize, heat: u32, reason: Option<&str>) {
        let sql = "DELETE FROM excuses WHERE league = $1 AND seat = $2 AND heat = $3";
        self.add(sql, |row| row.whole(seat as i64).whole(heat.into()));
        if let Some(reason) = reason {
            let sql = "INSERT INTO excuses VALUES ($1, $2, $3, $4)";
            self.add(sql, |row| row.whole(seat as i64).whole(heat.into()).text(reason));
        }
    }

    pub(super) fn hand_in(&mut self, seat: usize, hand_in: &HandIn) {
        let sql = "INSERT INTO hand_ins VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (league, seat, version) DO UPDATE SET body = excluded.body";
        self.add(sql, |row| row.whole(seat as i64).whole(hand_in.shown.version.into()).json(hand_in));
    }

    pub(super) fn file(&mut self, seat: usize, version: &Version, file: Bytes) {
        let sql = "INSERT INTO code VALUES ($1, $2, $3, $4, $5)";
        self.add(sql, |row| row.whole(seat as i64).whole(version.version.into()).text(&version.sha256).bytes(file));
    }

    pub(super) fn delete_file(&mut self, seat: usize, version: u32) {
        let sql = "DELETE FROM code WHERE league = $1 AND seat = $2 AND version = $3";
        self.add(sql, |row| row.whole(seat as i64).whole(version.into()));
    }

    /// `subject` is a league's id, or a [`check_subject`].
    pub(super) fn report(&mut self, subject: &str, seat: usize, mut report: BotReport) {
        for text in report.problem.iter_mut().chain([&mut report.log]) {
            // This is twice what a runner may send, so that only a faulty one is cut short.
            *text = text.shortened(2 * LOG_BYTES);
        }
        if report.printed.iter().map(|printed| printed.text.len()).sum::<usize>() > PRINTED_BYTES {
            report.printed.clear();
        }
        let sql = "INSERT INTO reports VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (league, subject, seat) DO UPDATE SET body = excluded.body";
        self.add(sql, |row| row.text(subject).whole(seat as i64).json(&report));
    }

    /// The uid of a league whose rows are among these writes.
    pub(super) fn uid_of_league(&self, id: &LeagueId) -> Option<String> {
        self.writes.iter().find_map(|write| match write {
            Write::League(record) if record.settings.id == *id => Some(record.uid.clone()),
            _ => None,
        })
    }

    pub(super) fn lease(&mut self, lease: &LeaseRecord) {
        self.add("INSERT INTO leases VALUES ($1, $2, $3)", |row| row.text(&lease.id).json(lease));
    }

    pub(super) fn delete_lease(&mut self, id: &str) {
        self.add("DELETE FROM leases WHERE league = $1 AND id = $2", |row| row.text(id));
    }
}

pub(super) fn check_subject(version: u32) -> String {
    format!("version {version}")
}

/// A bot that had nothing to say has an empty report.
pub(super) async fn read_report(store: &Store, uid: &str, subject: &str, seat: usize) -> Result<BotReport, Refusal> {
    let query = query_as("SELECT body FROM reports WHERE league = $1 AND subject = $2 AND seat = $3");
    let row = store.rows::<(String,)>(query.bind(uid).bind(subject).bind(seat as i64)).await?.pop();
    Ok(row.map(|(body,)| parse("a bot's report", body)).transpose()?.unwrap_or_default())
}

/// The handed-in file with this hash, if it is still kept.
pub(crate) async fn read_file(store: &Store, sha256: &str) -> Result<Vec<u8>, Refusal> {
    let query = query_as("SELECT bytes FROM code WHERE sha256 = $1 LIMIT 1").bind(sha256);
    let message = text!("That file is no longer kept. Old versions make room for new ones.");
    let (bytes,) = store.rows(query).await?.pop().ok_or_else(|| Refusal::new(ErrorCode::NotFound, message))?;
    Ok(bytes)
}

/// How the id of each of a contest's leagues begins. It leaves room for the heat and the group.
pub(super) fn id_start(id: &str, uid: &str) -> String {
    format!("{id:.20}-{uid:.6}-")
}

/// The ids of a contest's leagues. This needs no record of the contest, which may be damaged.
pub(super) async fn league_ids(store: &Store, id: &str, uid: &str) -> Result<Vec<String>, StoreError> {
    let sql = "SELECT id FROM leagues WHERE kind = 'group' AND substr(id, 1, length($1)) = $1";
    store.texts(sql, &id_start(id, uid)).await
}

/// The ids and the uids of the contests that need a task.
pub(super) async fn unfinished(store: &Store) -> Result<Vec<(String, String)>, StoreError> {
    store.rows(query_as("SELECT id, league FROM contests WHERE finished = 0")).await
}

/// The ids of the contests in whose course this token is a student's, newest first.
pub(super) async fn ids_for(store: &Store, token: TokenHash) -> Result<Vec<String>, StoreError> {
    let sql = "SELECT id FROM contests WHERE course IN (SELECT course FROM tokens WHERE token = $1) \
               ORDER BY created_ns DESC";
    store.texts(sql, &token.to_hex()).await
}

/// The newest contests: each one's id, row and seats.
pub(super) async fn newest(store: &Store) -> Result<Vec<(String, String, i64)>, StoreError> {
    let sql = "SELECT id, body, (SELECT count(*) FROM entrants WHERE entrants.league = contests.league) \
               FROM contests ORDER BY created_ns DESC LIMIT $1";
    store.rows(query_as(sql).bind(limits::CONTESTS_LISTED as i64)).await
}
