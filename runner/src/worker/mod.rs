//! A runner's jobs: playing a league, and checking or trying a hand-in.

mod check;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use gnumber_bots::Entrant;
use gnumber_engine::record::{Exporter, Format};
use gnumber_protocol::{
    LeagueInfo, RoundResult, Settings, Standing, State, Text, ToText,
    runner::{BotReport, Code, Job, JobResult, JobSeat, PRINTED_BYTES, SeatBot},
    text,
};
use gnumber_sdk::{Arena, History, Move, Rng, Strategy};

pub use self::check::Checked;
use crate::{
    build::{Toolchains, hint_for_log, missing_start},
    hand_in::{HandIn, Kind, Problem},
    program::{Cause, Launcher, Program, Reporter, Troubles},
};

/// A quick bot takes less than this even on a busy machine.
const SLOW_ROUND: Duration = Duration::from_millis(100);
const MOST_KEPT_BYTES: u64 = 256 << 20;
/// What a league's bots printed by round, all together. In a very large league, each has less than its usual share.
const LEAGUES_PRINTED_BYTES: usize = 4 << 20;

/// Gives the hand-in that a job names. A failure to reach it is a problem of the kind [`Kind::Machine`].
pub type Fetch<'a> = &'a dyn Fn(&Code) -> Result<HandIn, Problem>;

/// Does jobs. It keeps the latest programs in memory, only so that it need not compile them for every league.
///
/// Whatever goes wrong is either a bot's own fault, and is in its report, or this machine's, and is an error.
pub struct Worker {
    toolchains: Toolchains,
    kept: Mutex<VecDeque<Arc<Built>>>,
}

/// A hand-in that has been compiled.
struct Built {
    code: Code,
    hand_in: HandIn,
    program: Program,
}

/// A league that was played to its end.
pub struct Played {
    /// A round that every seat missed has none.
    pub results: Vec<RoundResult>,
    /// Best first.
    pub rankings: Vec<Standing>,
    /// By seat.
    pub seats: Vec<PlayedSeat>,
}

/// What went wrong for one seat of a league, if anything did.
#[derive(Default)]
pub struct PlayedSeat {
    /// What its author is told.
    pub report: BotReport,
    /// Its failures, under the seat's name.
    pub troubles: Option<Troubles>,
}

/// Holds a seat and never plays.
pub struct Absent;

impl Strategy for Absent {
    fn choose(&mut self, _history: &History, _rng: &mut Rng) -> Move {
        Move::Skip
    }
}

/// A league while it is played.
struct League<'a> {
    arena: Arena,
    /// None where no hand-in plays.
    seats: Vec<Option<HandInSeat>>,
    results: Vec<RoundResult>,
    launcher: &'a Launcher,
}

struct HandInSeat {
    built: Arc<Built>,
    reporter: Reporter,
}

impl Worker {
    /// One that compiles with `toolchains`, and plays in their sandbox.
    pub fn new(toolchains: Toolchains) -> Self {
        Self { toolchains, kept: Mutex::default() }
    }

    /// Does `job`. Interrupting `launcher` makes it fail at once.
    pub fn work(&self, job: &Job, fetch: Fetch, launcher: &Launcher) -> JobResult {
        let result = match job {
            Job::Check { code, settings } => self
                .check(code, settings, fetch, launcher)
                .map(|checked| JobResult::Checked { ready: checked.is_ready, report: checked.report }),
            Job::League { settings, seed, seats } => {
                self.play(settings, *seed, seats, fetch, launcher).and_then(|played| {
                    let record = record_of(&played, settings, *seed)?;
                    Ok(JobResult::Played {
                        record,
                        reports: played.seats.into_iter().map(|seat| seat.report).collect(),
                    })
                })
            }
            Job::Try(job) => self.try_out(job, fetch, launcher),
        };
        result.unwrap_or_else(|problem| JobResult::Failed { problem })
    }

    /// Plays a league. The same hand-ins, settings and seed give the same league.
    ///
    /// # Errors
    /// If this machine failed, so that the league has to be played again.
    pub fn play(
        &self,
        settings: &Settings,
        seed: u64,
        seats: &[JobSeat],
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<Played, Text> {
        self.play_beside(settings, seed, seats, BTreeMap::new(), fetch, launcher)
    }

    /// Plays a league in which some seats, the keys of `own`, are played by the caller's own programs.
    ///
    /// # Errors
    /// If this machine failed, so that the league has to be played again.
    pub fn play_beside(
        &self,
        settings: &Settings,
        seed: u64,
        seats: &[JobSeat],
        own: BTreeMap<usize, Box<dyn Strategy>>,
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<Played, Text> {
        let mut league = self.seat(settings, seed, seats, own, fetch, launcher)?;
        for _ in 0..settings.rounds {
            league.play_round()?;
        }
        Ok(league.finish())
    }

    fn seat<'a>(
        &self,
        settings: &Settings,
        seed: u64,
        job_seats: &[JobSeat],
        mut own: BTreeMap<usize, Box<dyn Strategy>>,
        fetch: Fetch,
        launcher: &'a Launcher,
    ) -> Result<League<'a>, Text> {
        let mut arena = Arena::new(settings.clone(), seed);
        let mut seats = Vec::new();
        for (number, JobSeat { name, bot }) in job_seats.iter().enumerate() {
            let mut seat = None;
            arena = match (own.remove(&number), bot) {
                (Some(strategy), _) => arena.with_slow(name, strategy),
                (None, SeatBot::Absent) => arena.with(name, Absent),
                (None, SeatBot::Builtin(spec)) => {
                    let strategy = spec.parse().and_then(|spec| Entrant::new(name.clone(), &spec).strategy());
                    arena.with(name, strategy.map_err(|error| error.to_text())?)
                }
                // It has passed its check, so whatever keeps it from being built now is not her doing.
                (None, SeatBot::HandIn(code)) => {
                    let cannot_start = |problem: Problem| {
                        text!("The bot of {name} cannot be started. {problem}", name, problem = problem.message)
                    };
                    let built = self.built(code, fetch).map_err(cannot_start)?;
                    let started = launcher.hand_in(built.program.clone(), name);
                    let (strategy, reporter) = started.map_err(|error| cannot_start(error.into()))?;
                    seat = Some(HandInSeat { built, reporter });
                    arena.with_slow(name, strategy)
                }
            };
            seats.push(seat);
        }
        Ok(League { arena, seats, results: Vec::new(), launcher })
    }

    fn built(&self, code: &Code, fetch: Fetch) -> Result<Arc<Built>, Problem> {
        if let Some(built) = self.kept().iter().find(|built| built.code == *code) {
            return Ok(Arc::clone(built));
        }
        let hand_in = fetch(code)?;
        let program = self.toolchains.build(&hand_in).map_err(|problem| match missing_start(&hand_in) {
            Some(advice) if problem.kind != Kind::Machine => Problem { message: advice, ..problem },
            _ => problem,
        })?;
        let built = Arc::new(Built { code: code.clone(), hand_in, program });

        let mut kept = self.kept();
        kept.push_back(Arc::clone(&built));
        while kept.len() > 1 && kept.iter().map(|built| built.bytes()).sum::<u64>() > MOST_KEPT_BYTES {
            kept.pop_front();
        }
        Ok(built)
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Arc<Built>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Built {
    fn bytes(&self) -> u64 {
        self.hand_in.files.bytes() + self.program.files.as_ref().map_or(0, |files| files.bytes())
    }
}

impl League<'_> {
    fn play_round(&mut self) -> Result<(), Text> {
        self.results.extend(self.arena.play_round().cloned());
        if self.launcher.is_interrupted() {
            return Err(text!("Play was interrupted."));
        }
        for seat in self.seats.iter().flatten() {
            if let Some(fault) = seat.reporter.failure_of(Cause::Machine) {
                return Err(text!("This machine failed a bot. {fault}", fault));
            }
        }
        Ok(())
    }

    fn finish(self) -> Played {
        let rankings = self.arena.report().rankings;
        // The programs end here, and only then is all known about them.
        drop(self.arena);
        let printed_bytes = PRINTED_BYTES.min(LEAGUES_PRINTED_BYTES / self.seats.len().max(1));
        let outcome = |seat: Option<HandInSeat>| seat.map(|seat| seat.outcome(printed_bytes)).unwrap_or_default();
        let seats = self.seats.into_iter().map(outcome).collect();
        Played { results: self.results, rankings, seats }
    }
}

impl HandInSeat {
    fn outcome(self, printed_bytes: usize) -> PlayedSeat {
        let Self { built, reporter } = self;
        let troubles = reporter.troubles();
        let mut problem = troubles.as_ref().map(|troubles| troubles.summary(text!("a bot|It")));
        let mut log = Text::verbatim(reporter.log.text());
        if let Some(problem) = &mut problem
            && let Some(hint) = hint_for_log(&log, &built.hand_in.files, built.program.sandbox.is_some())
        {
            *problem = Text::sentences([hint.clone(), problem.clone()]);
            log = Text::lines([hint, log]);
        }
        let slow_round_ms =
            reporter.usual_round().filter(|&time| time >= SLOW_ROUND).map(|time| time.as_millis() as u64);
        let printed = reporter.log.by_round().within(printed_bytes);
        let report = BotReport { problem, log, slow_round_ms, printed, lost_rounds: reporter.lost_rounds() };
        PlayedSeat { report, troubles }
    }
}

fn record_of(played: &Played, settings: &Settings, seed: u64) -> Result<String, Text> {
    let mut info = LeagueInfo::new(settings.clone(), format!("seed-{seed}"));
    info.state = State::Finished;
    info.played = played.results.len() as u64;
    info.seats = played.seats.len();
    let exporter = Exporter::new(Format::Jsonl, info, played.rankings.clone()).map_err(|refusal| refusal.message)?;
    let mut record = Vec::new();
    exporter.begin(&mut record);
    for result in &played.results {
        exporter.round(&mut record, result);
    }
    exporter.end(&mut record);
    Ok(String::from_utf8_lossy(&record).into_owned())
}
