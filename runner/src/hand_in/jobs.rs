//! A runner's two jobs: checking a hand-in, and playing a league.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Mutex, PoisonError},
};

use gnumber_bots::Entrant;
use gnumber_engine::record::{Exporter, Format};
use gnumber_protocol::{
    LeagueInfo, Name, RoundResult, Settings, Standing, State,
    runner::{BotReport, Code, Job, JobResult, JobSeat, SeatBot},
};
use gnumber_sdk::{Arena, History, Move, Rng, Strategy};

use super::{
    problem::{Kind, Problem},
    program::Program,
    recognise::HandIn,
    stderr::Stderr,
    toolchains::Toolchains,
};
use crate::program::{Launcher, Troubles};

const CHECK_ROUNDS: u64 = 20;
const CHECK_OPPONENTS: [&str; 3] = ["random", "average", "level-k"];
const MOST_KEPT_BYTES: u64 = 256 << 20;

/// Gives the hand-in that a job names. A failure to reach it is a problem of the kind [`Kind::Machine`].
pub type Fetch<'a> = &'a dyn Fn(&Code) -> Result<HandIn, Problem>;

/// Does jobs. It keeps the latest programs in memory, only so that it need not compile them for every league.
pub struct Worker {
    toolchains: Toolchains,
    programs: Mutex<VecDeque<(Code, Program)>>,
}

/// Holds a seat and never plays.
pub struct Absent;

impl Strategy for Absent {
    fn choose(&mut self, _history: &History, _rng: &mut Rng) -> Move {
        Move::Skip
    }
}

/// What a check found.
pub struct Checked {
    /// Whether the hand-in can play. A ready one may still have lost some rounds.
    pub is_ready: bool,
    /// Whether it got as far as being run. One that does not compile did not.
    pub is_built: bool,
    /// What its author is told.
    pub report: BotReport,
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
pub struct PlayedSeat {
    /// What its author is told.
    pub report: BotReport,
    /// Its failures, under the seat's name.
    pub troubles: Option<Troubles>,
}

impl Worker {
    /// One that compiles with `toolchains`, and plays in their sandbox.
    pub fn new(toolchains: Toolchains) -> Self {
        Self { toolchains, programs: Mutex::default() }
    }

    /// Does `job`. Interrupting `launcher` ends it early, and the result is then of no use.
    pub fn work(&self, job: &Job, fetch: Fetch, launcher: &Launcher) -> JobResult {
        let result = match job {
            Job::Check { code, settings } => self
                .check(code, settings, fetch, launcher)
                .map(|checked| JobResult::Checked { ready: checked.is_ready, report: checked.report }),
            Job::League { settings, seed, seats } => self.league(settings, *seed, seats, fetch, launcher),
        };
        result.unwrap_or_else(|problem| JobResult::Failed { problem })
    }

    /// Compiles a hand-in, and tries it against built-in bots.
    ///
    /// # Errors
    /// If this machine failed, which says nothing about the hand-in.
    pub fn check(
        &self,
        code: &Code,
        settings: &Settings,
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<Checked, String> {
        match self.program(code, fetch) {
            Err(problem) if problem.kind == Kind::Machine => return Err(problem.message),
            Err(problem) => return Ok(Checked { is_ready: false, is_built: false, report: report_of(problem) }),
            Ok(_) => {}
        }
        let mut settings = settings.clone();
        settings.rounds = CHECK_ROUNDS;
        let opponents = CHECK_OPPONENTS.map(|spec| (spec, SeatBot::Builtin(spec.to_owned())));
        let seats = [("you", SeatBot::HandIn(code.clone()))].into_iter().chain(opponents);
        let seats = Vec::from_iter(seats.map(|(name, bot)| JobSeat { name: Name::lossy(name), bot }));
        let mut played = self.play(&settings, 1, &seats, fetch, launcher)?;
        let PlayedSeat { mut report, troubles } = played.seats.swap_remove(0);
        let is_given_up = troubles.is_some_and(|troubles| troubles.given_up);
        let has_played = played.results.iter().any(|result| result.numbers_of(0).is_some());
        if !has_played && report.problem.is_none() {
            report.problem = Some(format!("It skipped all {CHECK_ROUNDS} rounds of its check. Its log may say why."));
        }
        if !has_played {
            report.log.truncate(once(&report.log).len());
        }
        Ok(Checked { is_ready: has_played && !is_given_up, is_built: true, report })
    }

    fn league(
        &self,
        settings: &Settings,
        seed: u64,
        seats: &[JobSeat],
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<JobResult, String> {
        let Played { results, rankings, seats } = self.play(settings, seed, seats, fetch, launcher)?;
        let mut info = LeagueInfo::new(settings.clone(), format!("seed-{seed}"));
        (info.state, info.played, info.seats) = (State::Finished, results.len() as u64, seats.len());
        let exporter = Exporter::new(Format::Jsonl, info, rankings).map_err(|refusal| refusal.message)?;
        let mut record = Vec::new();
        exporter.begin(&mut record);
        results.iter().for_each(|result| exporter.round(&mut record, result));
        exporter.end(&mut record);
        let reports = seats.into_iter().map(|seat| seat.report).collect();
        Ok(JobResult::Played { record: String::from_utf8_lossy(&record).into_owned(), reports })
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
    ) -> Result<Played, String> {
        self.play_beside(settings, seed, seats, BTreeMap::new(), fetch, launcher)
    }

    /// Plays a league in which the caller's `own` strategies take some seats, whatever `seats` has there.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn play_beside(
        &self,
        settings: &Settings,
        seed: u64,
        seats: &[JobSeat],
        mut own: BTreeMap<usize, Box<dyn Strategy>>,
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<Played, String> {
        let launcher = &launcher.with_own_log();
        let mut arena = Arena::new(settings.clone(), seed);
        // Failures are kept by seat, since two seats may have one name.
        let key = |seat: usize| Name::lossy(&seat.to_string());
        let mut logs = Vec::<Result<Stderr, Problem>>::new();
        for (seat, JobSeat { name, bot }) in seats.iter().enumerate() {
            let mut log = Ok(Stderr::default());
            if let Some(strategy) = own.remove(&seat) {
                arena = arena.with_slow(name, strategy);
                logs.push(log);
                continue;
            }
            arena = match bot {
                SeatBot::Builtin(spec) => {
                    let strategy = spec.parse().and_then(|spec| Entrant::new(name.clone(), &spec).strategy());
                    arena.with(name, strategy.map_err(|error| error.to_string())?)
                }
                SeatBot::HandIn(code) => {
                    let stderr = Stderr::default();
                    let started =
                        self.program(code, fetch).and_then(|program| program.start(launcher, &key(seat), &stderr));
                    log = started.as_ref().map(|_| stderr).map_err(Problem::clone);
                    match started {
                        Ok(strategy) => arena.with_slow(name, strategy),
                        // It passed its check, so another runner may well be able to play it.
                        Err(problem) if matches!(problem.kind, Kind::Machine | Kind::NoLanguage) => {
                            return Err(problem.message);
                        }
                        Err(_) => arena.with(name, Absent),
                    }
                }
                SeatBot::Absent => arena.with(name, Absent),
            };
            logs.push(log);
        }
        let rounds = (0..settings.rounds).take_while(|_| !launcher.is_interrupted());
        let results = Vec::from_iter(rounds.filter_map(|_| arena.play_round().cloned()));
        let rankings = arena.report().rankings;
        drop(arena);

        let all_troubles = launcher.troubles();
        let failures = all_troubles.iter().flat_map(|troubles| &troubles.failures);
        if let Some(failure) = failures.into_iter().find(|failure| failure.cause == crate::program::Cause::NotStarted) {
            return Err(failure.message.clone());
        }
        let reports = logs.into_iter().enumerate().map(|(seat, log)| {
            let stderr = match log {
                Ok(stderr) => stderr,
                Err(problem) => return PlayedSeat { report: report_of(problem), troubles: None },
            };
            let troubles = all_troubles.iter().find(|troubles| troubles.name == key(seat));
            let named = |name: Name| troubles.map(|troubles| Troubles { name, ..troubles.clone() });
            let problem = named(Name::lossy("It")).map(|troubles| troubles.to_string());
            PlayedSeat { report: BotReport { problem, log: stderr.text() }, troubles: named(seats[seat].name.clone()) }
        });
        Ok(Played { results, rankings, seats: reports.collect() })
    }

    fn program(&self, code: &Code, fetch: Fetch) -> Result<Program, Problem> {
        let programs = || self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, program)) = programs().iter().find(|(kept, _)| kept == code) {
            return Ok(program.clone());
        }
        let program = self.toolchains.build(fetch(code)?)?;
        let mut programs = programs();
        programs.push_back((code.clone(), program.clone()));
        while programs.len() > 1 && programs.iter().map(|(_, program)| program.bytes()).sum::<u64>() > MOST_KEPT_BYTES {
            programs.pop_front();
        }
        Ok(program)
    }
}

/// A bot that crashes at every start prints the same each time. This is the first of those times.
fn once(log: &str) -> &str {
    let first_of = |times| log.get(..log.len() / times).filter(|first| first.repeat(times) == log);
    (2..=CHECK_ROUNDS as usize).rev().find_map(first_of).unwrap_or(log)
}

fn report_of(problem: Problem) -> BotReport {
    BotReport { problem: Some(problem.message), log: problem.log }
}
