//! A runner's two jobs: checking a hand-in, and playing a league.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

use gnumber_engine::record::{Exporter, Format};
use gnumber_protocol::{
    LeagueInfo, Name, RoundResult, Settings, State,
    runner::{BotReport, Code, Job, JobResult, JobSeat, SeatBot},
};
use gnumber_sdk::{Arena, History, Move, Report, Rng, Strategy};

use super::{
    problem::{Kind, Problem},
    program::Program,
    recognise::HandIn,
    stderr::Stderr,
    toolchains::Toolchains,
};
use crate::{lineup::Entrant, program::Launcher, sandbox::Sandbox};

const CHECK_ROUNDS: u64 = 20;
const CHECK_OPPONENTS: [&str; 3] = ["random", "average", "level-k"];
const MOST_KEPT_BYTES: u64 = 256 << 20;

/// Gives a hand-in's bytes, or says why it cannot.
pub type Fetch<'a> = &'a dyn Fn(&Code) -> Result<Vec<u8>, String>;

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

struct Played {
    results: Vec<RoundResult>,
    report: Report,
    /// By seat, each with whether it was given up.
    reports: Vec<(BotReport, bool)>,
}

impl Worker {
    /// One that compiles with `toolchains`, and plays in their sandbox.
    pub fn new(toolchains: Toolchains) -> Self {
        Self { toolchains, programs: Mutex::default() }
    }

    /// Does `job`. Interrupting `launcher` ends it early, and the result is then of no use.
    pub fn work(&self, job: &Job, fetch: Fetch, launcher: &Launcher) -> JobResult {
        let result = match job {
            Job::Check { code, settings } => self.check(code, settings, fetch, launcher).or_else(|_| {
                // The final waits for every check. So if this machine works, a second failure is the hand-in's own.
                let bytes = fetch(code)?;
                Sandbox::new()?;
                Ok(self.check(code, settings, &|_| Ok(bytes.clone()), launcher).unwrap_or_else(|problem| {
                    let problem = Some(format!("{problem} Hand in only the files that the bot needs."));
                    JobResult::Checked { ready: false, report: BotReport { problem, log: String::new() } }
                }))
            }),
            Job::League { settings, seed, seats } => self.league(settings, *seed, seats, fetch, launcher),
        };
        result.unwrap_or_else(|problem| JobResult::Failed { problem })
    }

    fn check(&self, code: &Code, settings: &Settings, fetch: Fetch, launcher: &Launcher) -> Result<JobResult, String> {
        match self.program(code, fetch) {
            Err(problem) if problem.kind == Kind::Machine => return Err(problem.message),
            Err(problem) => return Ok(JobResult::Checked { ready: false, report: report_of(problem) }),
            Ok(_) => {}
        }
        let mut settings = settings.clone();
        settings.rounds = CHECK_ROUNDS;
        let opponents = CHECK_OPPONENTS.map(|spec| (spec, SeatBot::Builtin(spec.to_owned())));
        let seats = [("you", SeatBot::HandIn(code.clone()))].into_iter().chain(opponents);
        let seats = Vec::from_iter(seats.map(|(name, bot)| JobSeat { name: Name::lossy(name), bot }));
        let mut played = self.play(&settings, 1, &seats, fetch, launcher)?;
        let (mut report, is_given_up) = played.reports.swap_remove(0);
        let has_played = played.results.iter().any(|result| result.numbers_of(0).is_some());
        if !has_played && report.problem.is_none() {
            report.problem = Some(format!("It skipped all {CHECK_ROUNDS} rounds of its check. Its log may say why."));
        }
        if !has_played {
            report.log.truncate(once(&report.log).len());
        }
        Ok(JobResult::Checked { ready: has_played && !is_given_up, report })
    }

    fn league(
        &self,
        settings: &Settings,
        seed: u64,
        seats: &[JobSeat],
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<JobResult, String> {
        let Played { results, report, reports } = self.play(settings, seed, seats, fetch, launcher)?;
        let mut info = LeagueInfo::new(settings.clone(), format!("seed-{seed}"));
        (info.state, info.played, info.seats) = (State::Finished, results.len() as u64, seats.len());
        let exporter = Exporter::new(Format::Jsonl, info, report.rankings).map_err(|refusal| refusal.message)?;
        let mut record = Vec::new();
        exporter.begin(&mut record);
        results.iter().for_each(|result| exporter.round(&mut record, result));
        exporter.end(&mut record);
        let reports = reports.into_iter().map(|(report, _)| report).collect();
        Ok(JobResult::Played { record: String::from_utf8_lossy(&record).into_owned(), reports })
    }

    fn play(
        &self,
        settings: &Settings,
        seed: u64,
        seats: &[JobSeat],
        fetch: Fetch,
        launcher: &Launcher,
    ) -> Result<Played, String> {
        let mut arena = Arena::new(settings.clone(), seed);
        // Failures are kept by seat, since two seats may have one name.
        let key = |seat: usize| Name::lossy(&seat.to_string());
        let mut logs = Vec::<Result<Stderr, Problem>>::new();
        for (seat, JobSeat { name, bot }) in seats.iter().enumerate() {
            let mut log = Ok(Stderr::default());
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
        let report = arena.report();
        drop(arena);

        let all_troubles = launcher.troubles();
        let failures = all_troubles.iter().flat_map(|troubles| &troubles.failures);
        if let Some(failure) = failures.into_iter().find(|failure| failure.cause == crate::program::Cause::NotStarted) {
            return Err(failure.message.clone());
        }
        let reports = logs.into_iter().enumerate().map(|(seat, log)| {
            let stderr = match log {
                Ok(stderr) => stderr,
                Err(problem) => return (report_of(problem), true),
            };
            let mut troubles = all_troubles.iter().find(|troubles| troubles.name == key(seat)).cloned();
            troubles.iter_mut().for_each(|troubles| troubles.name = Name::lossy("It"));
            let is_given_up = troubles.as_ref().is_some_and(|troubles| troubles.given_up);
            (BotReport { problem: troubles.map(|troubles| troubles.to_string()), log: stderr.text() }, is_given_up)
        });
        Ok(Played { results, report, reports: reports.collect() })
    }

    fn program(&self, code: &Code, fetch: Fetch) -> Result<Program, Problem> {
        let programs = || self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, program)) = programs().iter().find(|(kept, _)| kept == code) {
            return Ok(program.clone());
        }
        let bytes = fetch(code).map_err(|problem| Problem::new(Kind::Machine, problem))?;
        let program = self.toolchains.build(HandIn::unpack(&code.filename, &bytes)?)?;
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
