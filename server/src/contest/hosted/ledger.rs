//! One hosted contest's rows, in memory. Each change also notes the writes that store it.

use std::{
    collections::{BTreeMap, HashMap},
    mem,
};

use bytes::Bytes;
use gnumber_engine::contest::Meetings;
use gnumber_protocol::{
    answers::{CheckState, Version},
    runner::{BotReport, LOG_BYTES},
};
use sqlx::query_as;
use tokio::time::Instant;

use super::records::{Bot, Closing, HostedLeague, LeaseRecord, Stage, Task};
use crate::{
    model::{limits, wire::to_json},
    store::{Statement, Store, StoreError, Write, parse},
};

#[derive(Default)]
pub(crate) struct Ledger {
    uid: String,
    /// By seat, oldest first.
    versions: BTreeMap<usize, Vec<Version>>,
    leases: HashMap<String, HeldLease>,
    leagues: BTreeMap<Stage, HostedLeague>,
    closing: Closing,
    /// The groups of the final's heats, as far as they have been needed. The seed gives the same after a restart.
    pub(super) dealt: Vec<Vec<Vec<usize>>>,
    pub(super) meetings: Meetings,
    unsaved: Vec<Write>,
}

pub(super) struct HeldLease {
    pub(super) record: LeaseRecord,
    /// Not stored, so that a renewal costs no write. After a restart every lease has its whole time again.
    pub(super) ends: Instant,
    /// Its runner has failed at it. It is kept a little longer, so that other jobs get their turn.
    pub(super) has_failed: bool,
}

impl Ledger {
    pub(super) async fn load(store: &Store, uid: &str) -> Result<Self, StoreError> {
        let mut ledger = Self { uid: uid.to_owned(), ..Self::default() };
        let hand_ins = query_as("SELECT seat, body FROM hand_ins WHERE league = $1 ORDER BY seat, version").bind(uid);
        for (seat, body) in store.rows::<(i64, String)>(hand_ins).await? {
            ledger.versions.entry(seat as usize).or_default().push(parse("a hand-in", body)?);
        }
        let bodies = |sql: &'static str| store.rows::<(String,)>(query_as(sql).bind(uid));
        for (body,) in bodies("SELECT body FROM leases WHERE league = $1").await? {
            ledger.hold(parse("a lease", body)?);
        }
        for (body,) in bodies("SELECT body FROM hosted_leagues WHERE league = $1").await? {
            let league: HostedLeague = parse("a league's scores", body)?;
            ledger.leagues.insert(league.stage, league);
        }
        if let Some((body,)) = bodies("SELECT body FROM closings WHERE league = $1").await?.pop() {
            ledger.closing = parse("its extensions", body)?;
        }
        Ok(ledger)
    }

    pub(super) fn take_unsaved(&mut self) -> Vec<Write> {
        mem::take(&mut self.unsaved)
    }

    /// `$1` is the contest's uid.
    fn write(&mut self, sql: &'static str, bind: impl FnOnce(Statement) -> Statement) {
        self.unsaved.push(bind(Statement::new(sql).text(&self.uid)).into());
    }

    /// Oldest first.
    pub(crate) fn versions(&self, seat: usize) -> &[Version] {
        self.versions.get(&seat).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn version(&self, Bot { seat, version }: Bot) -> &Version {
        &self.versions(seat)[version as usize - 1]
    }

    /// Her last version that is ready.
    pub(crate) fn playing(&self, seat: usize) -> Option<Bot> {
        let ready = self.versions(seat).iter().rfind(|version| version.state == CheckState::Ready);
        ready.map(|ready| Bot { seat, version: ready.version })
    }

    pub(super) fn unchecked(&self) -> impl Iterator<Item = Bot> {
        self.versions.iter().flat_map(|(&seat, versions)| {
            let unchecked = versions.iter().filter(|version| version.state == CheckState::Checking);
            unchecked.map(move |version| Bot { seat, version: version.version })
        })
    }

    pub(super) fn add_version(&mut self, seat: usize, version: Version, file: Bytes) {
        let bot = Bot { seat, version: version.version };
        self.write("INSERT INTO code VALUES ($1, $2, $3, $4, $5)", |row| {
            row.whole(seat as i64).whole(bot.version.into()).text(&version.sha256).bytes(file)
        });
        self.versions.entry(seat).or_default().push(version);
        self.edit_version(bot, |_| {});
    }

    pub(super) fn edit_version(&mut self, bot: Bot, edit: impl FnOnce(&mut Version)) {
        let version = &mut self.versions.entry(bot.seat).or_default()[bot.version as usize - 1];
        edit(version);
        let body = to_json(version);
        let sql = "INSERT INTO hand_ins VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (league, seat, version) DO UPDATE SET body = excluded.body";
        self.write(sql, |row| row.whole(bot.seat as i64).whole(bot.version.into()).text(body));
    }

    pub(super) fn delete_file(&mut self, bot: Bot) {
        self.edit_version(bot, |version| version.bytes = 0);
        let sql = "DELETE FROM code WHERE league = $1 AND seat = $2 AND version = $3";
        self.write(sql, |row| row.whole(bot.seat as i64).whole(bot.version.into()));
    }

    pub(super) fn add_report(&mut self, subject: &str, seat: usize, mut report: BotReport) {
        for text in report.problem.iter_mut().chain([&mut report.log]) {
            // Twice what a runner may send, so that only a faulty one is cut short.
            text.truncate(text.floor_char_boundary(2 * LOG_BYTES));
        }
        let sql = "INSERT INTO reports VALUES ($1, $2, $3, $4)";
        self.write(sql, |row| row.text(subject).whole(seat as i64).text(to_json(&report)));
    }

    pub(super) fn leases(&self) -> impl Iterator<Item = &HeldLease> {
        self.leases.values()
    }

    pub(super) fn leased_tasks(&self) -> impl Iterator<Item = &Task> {
        self.leases().map(|lease| &lease.record.task)
    }

    /// A lease that its runner may still renew or answer.
    pub(super) fn lease(&mut self, id: &str) -> Option<&mut HeldLease> {
        self.leases.get_mut(id).filter(|lease| !lease.has_failed)
    }

    fn hold(&mut self, record: LeaseRecord) {
        let lease = HeldLease { record, ends: Instant::now() + limits::LEASE, has_failed: false };
        self.leases.insert(lease.record.id.clone(), lease);
    }

    pub(super) fn add_lease(&mut self, record: LeaseRecord) {
        self.write("INSERT INTO leases VALUES ($1, $2, $3)", |row| row.text(&record.id).text(to_json(&record)));
        self.hold(record);
    }

    pub(super) fn end_leases(&mut self, is_over: impl Fn(&HeldLease) -> bool) {
        for (id, _) in Vec::from_iter(self.leases.extract_if(|_, lease| is_over(lease))) {
            self.write("DELETE FROM leases WHERE league = $1 AND id = $2", |row| row.text(id));
        }
    }

    /// The ladder's, oldest first, and then the final's.
    pub(crate) fn leagues(&self) -> &BTreeMap<Stage, HostedLeague> {
        &self.leagues
    }

    /// `rows` are those of the finished league itself.
    pub(super) fn add_league(&mut self, league: HostedLeague, rows: Vec<Write>) {
        self.unsaved.extend(rows);
        self.write("INSERT INTO hosted_leagues VALUES ($1, $2, $3)", |row| row.text(&league.id).text(to_json(&league)));
        self.leagues.insert(league.stage, league);
    }

    pub(super) fn forget_league(&mut self, stage: Stage) {
        if let Some(HostedLeague { id, .. }) = self.leagues.remove(&stage) {
            self.write("DELETE FROM hosted_leagues WHERE league = $1 AND id = $2", |row| row.text(&id));
            self.write("DELETE FROM reports WHERE league = $1 AND subject = $2", |row| row.text(&id));
        }
    }

    pub(crate) fn closing(&self) -> &Closing {
        &self.closing
    }

    pub(super) fn edit_closing(&mut self, edit: impl FnOnce(&mut Closing)) {
        edit(&mut self.closing);
        let body = to_json(&self.closing);
        let sql = "INSERT INTO closings VALUES ($1, $2) ON CONFLICT (league) DO UPDATE SET body = excluded.body";
        self.write(sql, |row| row.text(body));
    }
}
