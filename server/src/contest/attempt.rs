//! One try: a student's code against her present version, or one of her versions against another.
//!
//! The two bots play the same leagues at the contest's table, each without the other, until there is a verdict.

use std::{mem, sync::Arc, time::Duration};

use bytes::Bytes;
use gnumber_bots::Table;
use gnumber_engine::{contest::compare, record::Record};
use gnumber_protocol::{
    ErrorCode, Refusal,
    answers::Comparison,
    runner::{BotReport, TryJob},
    text,
};
use serde::Serialize;
use tokio::time::Instant;
use utoipa::ToSchema;

use super::{
    records::{HandIn, Side},
    runners::Runner,
};
use crate::model::{limits, secret};

/// How long a slow bot plays the first league of a try of new code, whose author waits for it.
const FIRST_LEAGUE_TIME: Duration = Duration::from_secs(2);
const LEAGUE_TIME: Duration = Duration::from_secs(10);

pub(super) struct Try {
    pub(super) uid: String,
    seed: u64,
    /// None if she has no version that works.
    old: Option<HandIn>,
    /// Its version is 0 unless it has been handed in.
    new: HandIn,
    /// The file of `new`, if that has not been handed in.
    file: Option<Bytes>,
    /// When her tries of the last minutes began. The last is this one.
    pub(super) begun: Vec<Instant>,
    /// The runners' time that it has used.
    pub(super) took: Duration,
    /// The new bot's first league.
    first: Option<Arc<TriedLeague>>,
    /// The old bot's points in each round of that league.
    first_of_old: Option<Vec<i32>>,
    /// How many leagues both have played.
    leagues: u32,
    /// The points of the old bot and of the new one, in each of those that both played to its end.
    pairs: Vec<[f64; 2]>,
    /// The same in the next league, as far as it has been played.
    open_pair: [Option<f64>; 2],
    is_open_pair_cut_short: bool,
    pub(super) ending: Option<Ending>,
}

/// One league, as a runner has returned it.
pub(crate) struct TriedLeague {
    pub(crate) report: BotReport,
    /// None if the bot does not compile.
    record: Option<Bytes>,
    is_ready: bool,
    is_whole: bool,
    /// By round.
    points: Vec<i32>,
    rank: usize,
    seats: usize,
}

/// Why no more leagues are played.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TryEnding)]
pub(super) enum Ending {
    /// More leagues would tell nothing new.
    Settled,
    OutOfTime,
    /// A bot did not finish a league in the time that a try gives it.
    TooSlow,
    RunnerFailed,
    Stopped,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum TryState {
    /// No runner has taken it up yet.
    Waiting,
    Playing,
    Done,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct TryInfo {
    uid: String,
    state: TryState,
    ending: Option<Ending>,
    /// The version that it is compared with, if she has one.
    old: Option<u32>,
    /// Null for code that has not been handed in.
    new: Option<u32>,
    /// Once this is there, so are the try's output and record.
    first: Option<FirstLeague>,
    /// Over all the leagues that both have played so far.
    comparison: Option<Comparison>,
}

/// How the new bot did in its first league.
#[derive(Serialize, ToSchema)]
struct FirstLeague {
    /// Whether it did as well as a check asks.
    ready: bool,
    /// Fewer than the league has, if a bot is slow.
    rounds: usize,
    points: i64,
    /// What the old bot scored in its place, in the same rounds.
    old_points: Option<i64>,
    /// Null if `rounds` leaves out some that it played.
    rank: Option<usize>,
    seats: usize,
}

impl TriedLeague {
    /// The error says why the record is refused.
    pub(super) fn read(is_ready: bool, report: BotReport, record: Option<String>) -> Result<Self, String> {
        let mut league =
            Self { report, record: None, is_ready, is_whole: false, points: Vec::new(), rank: 0, seats: 0 };
        let Some(text) = record else { return Ok(league) };
        let record = Record::parse(text.as_bytes()).map_err(|error| error.to_string())?;
        let rankings = record.verify().map_err(|mismatch| mismatch.to_string())?;
        league.seats = record.names.len();
        league.rank = rankings.iter().find(|row| row.seat + 1 == league.seats).map_or(0, |row| row.rank);
        league.points = record.results.iter().map(|result| result.points.last().copied().unwrap_or(0)).collect();
        league.is_whole = record.results.len() as u64 == record.settings.rounds;
        league.record = Some(text.into());
        Ok(league)
    }

    pub(crate) fn record(&self) -> Result<Bytes, Refusal> {
        self.record.clone().ok_or_else(no_league)
    }
}

fn no_league() -> Refusal {
    Refusal::new(ErrorCode::NotFound, text!("The try has played no league."))
}

fn total(points: &[i32]) -> i64 {
    points.iter().copied().map(i64::from).sum()
}

impl Try {
    pub(super) fn new(old: Option<HandIn>, new: HandIn, file: Option<Bytes>, begun: Vec<Instant>) -> Self {
        Self {
            uid: secret::new_uid(),
            seed: secret::new_seed(),
            old,
            new,
            file,
            begun,
            took: Duration::ZERO,
            first: None,
            first_of_old: None,
            leagues: 0,
            pairs: Vec::new(),
            open_pair: [None, None],
            is_open_pair_cut_short: false,
            ending: None,
        }
    }

    fn is_of_new_code(&self) -> bool {
        self.new.shown.version == 0
    }

    pub(super) fn is_in_first_league(&self) -> bool {
        self.leagues == 0
    }

    /// Whether its author is waiting for the next league, to see if her code works at all.
    fn is_hurried(&self) -> bool {
        self.is_in_first_league() && self.is_of_new_code()
    }

    pub(super) fn first_league(&self) -> Result<Arc<TriedLeague>, Refusal> {
        self.first.clone().ok_or_else(no_league)
    }

    /// Her code, if it has this hash and has not been handed in.
    pub(super) fn file(&self, sha256: &str) -> Option<Bytes> {
        self.file.clone().filter(|_| self.new.shown.sha256 == sha256)
    }

    /// The bot of this side, if it has a league to play now.
    pub(super) fn due(&self, side: Side) -> Option<&HandIn> {
        let bot = if side == Side::New { Some(&self.new) } else { self.old.as_ref() };
        bot.filter(|_| self.ending.is_none() && self.open_pair[side as usize].is_none())
    }

    pub(super) fn next_league(&self, bot: &HandIn, table: &Table) -> TryJob {
        let league = table.league(self.seed, self.leagues + 1);
        let opponents = league.opponents_seats();
        let time = if self.is_hurried() { FIRST_LEAGUE_TIME } else { LEAGUE_TIME };
        let time_ms = time.as_millis() as u64;
        TryJob { code: bot.code(), settings: league.settings, seed: league.seed, opponents, time_ms }
    }

    /// Whether it may yet need this version's file.
    pub(super) fn plays(&self, version: u32) -> bool {
        self.ending.is_none() && self.old.iter().chain([&self.new]).any(|bot| bot.shown.version == version)
    }

    /// Both bots play on one kind of runner that has their languages, unless one has failed its check there.
    pub(super) fn suits(&self, runner: &Runner) -> bool {
        let may_work = |bot: &HandIn| runner.kind_for(bot).is_some_and(|kind| bot.checks.get(kind) != Some(&false));
        self.old.iter().chain([&self.new]).all(may_work)
    }

    pub(super) fn add(&mut self, side: Side, league: TriedLeague, took: Duration) {
        self.took += took;
        self.open_pair[side as usize] = Some(total(&league.points) as f64);
        self.is_open_pair_cut_short |= !league.is_whole;
        if self.is_in_first_league() && side == Side::Old {
            self.first_of_old = Some(league.points);
        } else if self.is_in_first_league() {
            if self.old.is_none() || (self.is_of_new_code() && !league.is_ready) {
                self.ending = Some(Ending::Settled);
            }
            self.first = Some(Arc::new(league));
        }
        if let ([Some(old), Some(new)], None) = (self.open_pair, self.ending) {
            self.open_pair = [None, None];
            self.ending = self.add_pair([old, new]);
            self.leagues += 1;
        }
    }

    fn add_pair(&mut self, pair: [f64; 2]) -> Option<Ending> {
        if mem::take(&mut self.is_open_pair_cut_short) {
            // On a busy runner, even a quick bot may not finish a hurried league. The next one has more time.
            return (!self.is_hurried()).then_some(Ending::TooSlow);
        }
        self.pairs.push(pair);
        if compare(&self.pairs).is_settled(Comparison::USUAL_MARGIN) || self.pairs.len() >= Comparison::MOST_LEAGUES {
            return Some(Ending::Settled);
        }
        let time = if self.is_of_new_code() { limits::TRY_TIME } else { limits::COMPARISON_TIME };
        (self.took >= time).then_some(Ending::OutOfTime)
    }

    pub(super) fn bytes(&self) -> usize {
        let mut bytes = self.file.as_ref().map_or(0, Bytes::len);
        if let Some(TriedLeague { report, record, .. }) = self.first.as_deref() {
            bytes += record.as_ref().map_or(0, Bytes::len) + report.log.len();
            bytes += report.printed.iter().map(|printed| size_of_val(printed) + printed.text.len()).sum::<usize>();
        }
        bytes
    }

    pub(super) fn info(&self, is_leased: bool) -> TryInfo {
        let state = match self.ending {
            Some(_) => TryState::Done,
            None if is_leased || !self.took.is_zero() => TryState::Playing,
            None => TryState::Waiting,
        };
        let first = self.first.as_deref().map(|new| {
            let old = self.first_of_old.as_deref();
            let rounds = old.map_or(new.points.len(), |old| old.len().min(new.points.len()));
            FirstLeague {
                ready: new.is_ready,
                rounds,
                points: total(&new.points[..rounds]),
                old_points: old.map(|old| total(&old[..rounds])),
                rank: (rounds > 0 && rounds == new.points.len()).then_some(new.rank),
                seats: new.seats,
            }
        });
        TryInfo {
            uid: self.uid.clone(),
            state,
            ending: self.ending,
            old: self.old.as_ref().map(|old| old.shown.version),
            new: (!self.is_of_new_code()).then_some(self.new.shown.version),
            first,
            comparison: (!self.pairs.is_empty()).then(|| compare(&self.pairs)),
        }
    }
}
