//! Judging one hand-in against built-in bots: its check, and a try from its author's page.

use std::{
    collections::BTreeMap,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use gnumber_protocol::{
    Name, Settings, Text,
    runner::{BotReport, Code, JobResult, JobSeat, SeatBot, TryJob},
    text,
};

use super::{Built, Fetch, League, Played, Worker, record_of};
use crate::{
    build::missing_start,
    hand_in::{Kind, Problem},
    program::{Cause, Launcher, Reporter},
    sandbox::TimeBank,
};

/// A check plays a whole league, or what a slow bot plays of it in this time after its first round.
const CHECK_TIME: Duration = Duration::from_secs(30);
const CHECK_SEED: u64 = 1;
const CHECK_OPPONENTS: [&str; 3] = ["random", "average", "level-k"];
/// A try gives a bot this much on top of its time, for loading and for its last answer.
const TRY_PATIENCE: Duration = Duration::from_secs(8);

/// What a check found.
pub struct Checked {
    /// Whether the hand-in can play. A ready one may still have lost some rounds.
    pub is_ready: bool,
    /// False if it has no bot, or does not compile.
    pub is_built: bool,
    /// What its author is told.
    pub report: BotReport,
}

/// A league in which one hand-in is judged.
struct Trial<'a> {
    league: League<'a>,
    settings: &'a Settings,
    seat: usize,
    reporter: Reporter,
    /// What was in its time bank after each round so far.
    time_left: Vec<Duration>,
}

impl Worker {
    /// Compiles a hand-in, and tries it against built-in bots. It is ready if it plays at least half of its rounds.
    ///
    /// # Errors
    /// If this machine failed, which says nothing about the hand-in.
    pub fn check(&self, code: &Code, settings: &Settings, fetch: Fetch, launcher: &Launcher) -> Result<Checked, Text> {
        let built = match self.built(code, fetch) {
            Ok(built) => built,
            Err(problem) => return Ok(Checked { is_ready: false, is_built: false, report: report_of(problem)? }),
        };
        let mut seats = vec![own_seat(code)];
        for spec in CHECK_OPPONENTS {
            seats.push(JobSeat { name: Name::lossy(spec), bot: SeatBot::Builtin(spec.to_owned()) });
        }
        let league = self.seat(settings, CHECK_SEED, &seats, BTreeMap::new(), fetch, launcher)?;
        let mut trial = Trial::new(league, settings, 0);
        trial.play_for(CHECK_TIME)?;
        let (mut checked, _) = self.judge(trial, &built);
        // A check has no replay to show these in.
        checked.report.printed.clear();
        checked.report.lost_rounds.clear();
        Ok(checked)
    }

    /// Judges a hand-in as its check would, in the job's league, and returns that league's record too.
    pub(super) fn try_out(&self, job: &TryJob, fetch: Fetch, launcher: &Launcher) -> Result<JobResult, Text> {
        let TryJob { code, settings, seed, opponents, time_ms } = job;
        let built = match self.built(code, fetch) {
            Ok(built) => built,
            Err(problem) => return Ok(JobResult::Tried { ready: false, report: report_of(problem)?, record: None }),
        };
        let seats = [&opponents[..], &[own_seat(code)]].concat();
        let league = self.seat(settings, *seed, &seats, BTreeMap::new(), fetch, launcher)?;
        let mut trial = Trial::new(league, settings, opponents.len());
        let time = Duration::from_millis(*time_ms);
        let is_stuck = interrupt_after(time + TRY_PATIENCE, launcher, || trial.play_for(time)).transpose()?.is_none();

        let (Checked { is_ready, mut report, .. }, played) = self.judge(trial, &built);
        if is_stuck {
            let round = played.results.len() as u64;
            let seconds = (time + TRY_PATIENCE).as_secs();
            report.problem = Some(text!(
                "It had not answered round {round} after {seconds} seconds, and a try waits no longer. Is it in an \
                 endless loop?",
                round,
                seconds
            ));
            report.lost_rounds.push(round);
        }
        Ok(JobResult::Tried {
            ready: is_ready && !is_stuck,
            report,
            record: Some(record_of(&played, settings, *seed)?),
        })
    }

    fn judge(&self, trial: Trial, built: &Built) -> (Checked, Played) {
        let Trial { league, settings, seat, reporter, time_left } = trial;
        let mut played = league.finish();
        let own = std::mem::take(&mut played.seats[seat]);
        let mut report = own.report;
        let rounds = time_left.len() as u64;
        let rounds_played = played.results.iter().filter(|result| result.numbers_of(seat).is_some()).count() as u64;
        let rounds_lost = own.troubles.map_or(0, |troubles| troubles.rounds_lost);
        let rounds_skipped = rounds.saturating_sub(rounds_played + rounds_lost);
        let mut is_ready = rounds_played > 0 && 2 * rounds_played >= rounds;

        let was_never_called = rounds_played == 0 && reporter.failure_of(Cause::Error).is_none();
        if was_never_called && let Some(advice) = missing_start(&built.hand_in) {
            report.problem = Some(advice);
        } else if !is_ready && 2 * rounds_lost <= rounds {
            let skipped = text!(
                "It skipped {rounds_skipped} of the {rounds} rounds, and a bot must play at least half of them. A \
                 function that returns nothing skips its round. Is a `return` missing?",
                rounds_skipped,
                rounds
            );
            add_sentence(&mut report, skipped);
        } else if rounds_lost > 0 {
            add_sentence(&mut report, text!("The league had {rounds} rounds.", rounds));
        }
        let runs_out = TimeBank::forecast_empty(&time_left).filter(|_| rounds < settings.rounds);
        if let Some(round) = runs_out.filter(|&round| round < settings.rounds) {
            let warning = text!(
                "It takes longer than a round allows. At this pace it is out of time near round {round} of {rounds}, \
                 and misses the rest.",
                round,
                rounds = settings.rounds
            );
            add_sentence(&mut report, warning);
            is_ready &= 2 * round >= settings.rounds;
        }
        if let Some(note) = self.toolchains.missing_requirements(&built.hand_in) {
            add_sentence(&mut report, note);
        }
        if built.hand_in.is_untouched_starter() {
            report.log = Text::lines([text!("This is the starter, with no change to its code."), report.log]);
        }
        (Checked { is_ready, is_built: true, report }, played)
    }
}

impl<'a> Trial<'a> {
    fn new(league: League<'a>, settings: &'a Settings, seat: usize) -> Self {
        let reporter = league.seats[seat].as_ref().expect("the hand-in has this seat").reporter.clone();
        Self { league, settings, seat, reporter, time_left: Vec::new() }
    }

    /// Plays the whole league, or what a slow bot plays of it in `time` after its first round.
    fn play_for(&mut self, time: Duration) -> Result<(), Text> {
        self.play_round()?;
        let started = Instant::now();
        for _ in 1..self.settings.rounds {
            // Once it is given up, the rest of the league takes no time, and counts against it.
            if started.elapsed() >= time && !self.reporter.is_given_up() {
                break;
            }
            self.play_round()?;
        }
        Ok(())
    }

    fn play_round(&mut self) -> Result<(), Text> {
        self.league.play_round()?;
        self.time_left.push(self.reporter.bank.left());
        Ok(())
    }
}

fn own_seat(code: &Code) -> JobSeat {
    JobSeat { name: Name::lossy("mine"), bot: SeatBot::HandIn(code.clone()) }
}

/// Why a hand-in was not built. It is an error if the fault is this machine's.
fn report_of(problem: Problem) -> Result<BotReport, Text> {
    if problem.kind == Kind::Machine {
        return Err(problem.message);
    }
    Ok(BotReport { problem: Some(problem.message), log: problem.log, ..BotReport::default() })
}

/// None if `play` had to be interrupted.
fn interrupt_after<T>(limit: Duration, launcher: &Launcher, play: impl FnOnce() -> T) -> Option<T> {
    let (is_playing, end_of_play) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let timer = scope.spawn(move || {
            let is_over = end_of_play.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
            if is_over {
                launcher.interrupt();
            }
            is_over
        });
        let outcome = play();
        drop(is_playing);
        matches!(timer.join(), Ok(false)).then_some(outcome)
    })
}

fn add_sentence(report: &mut BotReport, sentence: Text) {
    report.problem = Some(Text::sentences(report.problem.take().into_iter().chain([sentence])));
}
