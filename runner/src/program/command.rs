//! `cmd:COMMAND`: a long-running program that reads a JSON line each round and prints its numbers.

use std::{
    io::PipeWriter,
    path::PathBuf,
    process::ExitStatus,
    sync::Arc,
    time::{Duration, Instant},
};

use gnumber_protocol::quoted;
use gnumber_sdk::{History, Move, Rng, RngExt, RoundResult, Settings, Strategy};
use serde::Serialize;

use super::{
    answer,
    failure::{Cause, Failure, Reporter},
    pipes::{Output, Pipes},
    retries::{Attempt, Retries},
    shell,
};

const MOST_STRAY_LINES: usize = 1000;
/// A silent program is remarked on after this, even if the round is longer: a practice round is very long.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(2);
/// How often, and how long at most, to listen for a second answer before asking again.
const ANSWERS_BETWEEN_PAUSES: u64 = 100;
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
pub(crate) const HOW_TO_FLUSH: &str = "End each answer with a newline and flush stdout: print(x, flush=True) in Python, \
                            std::endl in C++, fflush(stdout) in C.";
pub(crate) const EXITED_EARLY: &str =
    "It exited before the league was over. It must keep reading: a line in and a line out, each round.";

#[derive(Clone, Copy, Debug)]
pub(super) struct TimeLimits {
    /// For the first answer, however long the round.
    pub(super) first_answer: Duration,
    /// For the other answers, beyond the round's own time.
    pub(super) later_answer: Duration,
    /// How far past the deadline those still count. None where a server judges that.
    pub(super) grace: Option<Duration>,
    /// How long to watch whether it ends as soon as it has loaded. With none, its loading is not waited for.
    pub(super) false_start: Option<Duration>,
}

impl TimeLimits {
    pub(super) const USUAL: Self = Self {
        first_answer: Duration::from_secs(30),
        later_answer: Duration::from_secs(10),
        grace: None,
        false_start: None,
    };
}

/// The line that a program gets each round.
#[derive(Serialize)]
struct Question<'a> {
    round: u64,
    seat: usize,
    seats: usize,
    left_ms: u64,
    seed: u32,
    settings: &'a Settings,
    g: Option<f64>,
    results: Vec<&'a RoundResult>,
}

/// The program since it was last started.
struct Process {
    pipes: Pipes,
    /// The last round whose result it has been sent.
    told: u64,
    /// The last round that it answered.
    answered: Option<u64>,
    answers: u64,
    /// How long its last answer took.
    took: Duration,
}

impl Process {
    /// How long to wait before the next question. A program that printed one answer too many is a round behind, and
    /// that shows only if its spare answer arrives before we ask again. A slow thinker keeps its time instead.
    fn pause(&self, left: Duration, is_offline: bool) -> Duration {
        let is_due = self.answers % ANSWERS_BETWEEN_PAUSES == 1 && (is_offline || self.took <= left / 4);
        if is_due {
            (2 * self.took + Duration::from_millis(2)).min(LONGEST_PAUSE).min(left / 4)
        } else {
            Duration::ZERO
        }
    }
}

pub(super) struct CommandBot {
    command: String,
    folder: Option<PathBuf>,
    /// Where its stderr goes, if not to our own.
    stderr: Option<Arc<PipeWriter>>,
    limits: TimeLimits,
    reporter: Reporter,
    process: Option<Process>,
    seed: Option<u32>,
    retries: Retries,
    /// It doubles with each note, so that a slow thinker gets few of them, and a stuck one always gets one.
    suspicious_silence: Duration,
}

impl CommandBot {
    /// The program starts now, so that it can load while the league waits.
    pub(super) fn start(
        command: &str,
        folder: Option<PathBuf>,
        stderr: Option<Arc<PipeWriter>>,
        limits: TimeLimits,
        reporter: Reporter,
    ) -> Result<Self, String> {
        let (command, retries, suspicious_silence) = (command.to_owned(), Retries::COMMAND, SUSPICIOUS_SILENCE);
        let mut bot =
            Self { command, folder, stderr, limits, reporter, process: None, seed: None, retries, suspicious_silence };
        let started = bot.first_process();
        bot.process = started.map_err(|problem| format!("cmd:{}: {problem}", bot.command))?;
        Ok(bot)
    }

    /// None if it ended before it was asked anything, and was given up.
    fn first_process(&self) -> Result<Option<Process>, String> {
        let Some(moment) = self.limits.false_start else { return self.new_process(false).map(Some) };
        let (started, mut process) = (Instant::now(), self.new_process(true)?);
        let mut loaded = process.pipes.loads_within(SUSPICIOUS_SILENCE.min(self.limits.first_answer));
        if loaded == Ok(false) {
            self.reporter.say(&"before it joins: it has not read its stdin yet. Waiting for it to load.");
            loaded = process.pipes.loads_within(self.limits.first_answer.saturating_sub(started.elapsed()));
        }
        let took = started.elapsed();
        let status = match loaded {
            Err(status) => Some(status),
            // Some programs take whatever one read gives them for a whole line, and fail on the lone first byte.
            Ok(true) if process.pipes.exit_within(moment).is_some() => {
                self.reporter.say(&"before it joins: it ended on half a line. It is started again, with whole lines.");
                process = self.new_process(false)?;
                process.pipes.exit_within(took + moment)
            }
            Ok(_) => None,
        };
        if status.is_some() {
            self.reporter.warn(self.ended(1, status, false));
            self.reporter.give_up();
        }
        Ok(status.is_none().then_some(process))
    }

    fn new_process(&self, watches_loading: bool) -> Result<Process, String> {
        let mut command = shell::running(&self.command);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        if let Some(Ok(stderr)) = self.stderr.as_ref().map(|pipe| pipe.try_clone()) {
            command.stderr(stderr);
        }
        let pipes =
            Pipes::start(command, watches_loading).map_err(|error| format!("It cannot be started: {error}."))?;
        Ok(Process { pipes, told: 0, answered: None, answers: 0, took: Duration::ZERO })
    }

    fn ended(&self, round: u64, status: Option<ExitStatus>, has_answered: bool) -> Failure {
        match status {
            Some(status) if !has_answered && shell::could_not_run(&self.command, self.folder.as_deref(), status) => {
                let message = "The command was not found, or cannot be run. Try it alone in this folder.";
                Failure::new(round, Cause::NotStarted, message)
            }
            Some(status) if status.success() => Failure::new(round, Cause::Crash, EXITED_EARLY),
            Some(status) => {
                let message = format!("It crashed ({status}). Its own error message, if any, is above.");
                Failure::new(round, Cause::Crash, message)
            }
            None => Failure::new(round, Cause::Crash, "It closed its stdout, where its answers belong."),
        }
    }

    /// If there is no answer, the program is of no more use, and is ended.
    fn ask(&mut self, history: &History, seed: u32) -> Attempt {
        let (round, left) = (history.round(), Duration::from_millis(history.left_ms().min(u32::MAX.into())));
        let process = self.process.take().map_or_else(|| self.new_process(false), Ok);
        let mut process = process.map_err(|problem| Failure::new(round, Cause::NotStarted, problem))?;
        let mut strays = StrayLines::new(&self.reporter);
        // Taken for the answer, a second number from the last round would put every later one a round behind.
        let pause_ends = Instant::now() + process.pause(left, self.limits.grace.is_some());
        while let Some(line) = process.pipes.unasked(pause_ends) {
            strays.add(process.answered.unwrap_or(round), line, process.answered.is_some())?;
        }
        process.pipes.say(question(history, process.told, seed));
        process.told = round - 1;

        let (asked, is_first) = (Instant::now(), process.answered.is_none());
        let (limit, suspicious) = if is_first {
            (self.limits.first_answer, SUSPICIOUS_SILENCE)
        } else {
            (left + self.limits.later_answer, self.suspicious_silence)
        };
        let mut until = asked + limit.min(suspicious);
        let answer = loop {
            self.reporter.check_interruption(round)?;
            match process.pipes.listen(until, || self.reporter.is_interrupted()) {
                Output::Line(line) => match answer::of_command(&line) {
                    Some(answer) => break answer,
                    None => strays.add(round, line, false)?,
                },
                Output::End(status) => return Err(self.ended(round, status, !is_first)),
                Output::Nothing if until < asked + limit => {
                    until = asked + limit;
                    self.reporter.note(round, &still_waiting(suspicious, is_first));
                    self.suspicious_silence *= if is_first { 1 } else { 2 };
                }
                Output::Nothing => return Err(hung(round, limit, process, strays.last)),
            }
        };
        let took = asked.elapsed();
        (process.answered, process.answers, process.took) = (Some(round), process.answers + 1, took);
        self.process = Some(process);

        let allowed = left + self.limits.grace.unwrap_or_default();
        let times = || format!("answer took {} ms, and the round allowed {} ms", took.as_millis(), allowed.as_millis());
        if took > allowed && !left.is_zero() {
            if is_first {
                let fix = "Start the bot before the league starts, and compile it beforehand.";
                let message = format!("A slow start: its first {}. {fix}", times());
                self.reporter.warn(Failure::new(round, Cause::SlowStart, message));
            } else if self.limits.grace.is_some() {
                let message = format!("Too late: its {}. It must answer within left_ms.", times());
                return Ok(Err(Failure::new(round, Cause::Late, message)));
            }
        }
        Ok(answer.map_err(|mistake| Failure::new(round, Cause::BadAnswer, mistake)))
    }
}

impl Strategy for CommandBot {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let seed = *self.seed.get_or_insert_with(|| rng.random());
        let attempt = (!self.retries.are_spent()).then(|| self.ask(history, seed));
        self.retries.settle(attempt, &self.reporter)
    }
}

impl Drop for CommandBot {
    fn drop(&mut self) {
        let Some(Process { pipes, answered, .. }) = self.process.take() else { return };
        if let (Some(line), Some(round)) = (pipes.end().find(|line| answer::of_command(line).is_some()), answered) {
            self.reporter.warn(extra_answer(round, &line));
        }
    }
}

pub(crate) fn question(history: &History, told: u64, seed: u32) -> Vec<u8> {
    let mut results: Vec<_> = history.results().rev().take_while(|result| result.round > told).collect();
    results.reverse();
    let (round, seat, seats, left_ms) = (history.round(), history.seat(), history.seats(), history.left_ms());
    let question =
        Question { round, seat, seats, left_ms, seed, settings: history.settings(), g: history.last_g(), results };
    let mut line = serde_json::to_vec(&question).expect("plain data has a JSON form");
    line.push(b'\n');
    line
}

/// The lines of one round that were not its answer.
pub(crate) struct StrayLines<'a> {
    reporter: &'a Reporter,
    count: usize,
    last: Option<String>,
}

impl<'a> StrayLines<'a> {
    pub(crate) fn new(reporter: &'a Reporter) -> Self {
        Self { reporter, count: 0, last: None }
    }

    pub(crate) fn add(&mut self, round: u64, line: String, follows_answer: bool) -> Result<(), Failure> {
        self.count += 1;
        if self.count > MOST_STRAY_LINES {
            let message = format!("It printed over {MOST_STRAY_LINES} lines in one round. Is it in an endless loop?");
            return Err(Failure::new(round, Cause::Flood, message));
        }
        if follows_answer && answer::of_command(&line).is_some() {
            self.reporter.warn(extra_answer(round, &line));
        } else if !line.trim().is_empty() {
            let message = format!(
                "Stray output, which was ignored: {}. Stdout is for one answer a round; print all else to stderr.",
                quoted(&line)
            );
            self.reporter.warn(Failure::new(round, Cause::StrayOutput, message));
            self.last = Some(line);
        }
        Ok(())
    }
}

fn still_waiting(waited: Duration, is_first: bool) -> String {
    let guess = if is_first {
        format!("Either it is slow to start, or it forgot to flush. {HOW_TO_FLUSH}")
    } else {
        "Is it in an endless loop, or did it leave this round's answer out?".to_owned()
    };
    format!("No answer after {waited:?}; still waiting. {guess}")
}

fn extra_answer(round: u64, line: &str) -> Failure {
    let message = format!(
        "One answer too many: {}. A stray number, in this round or before, was played as its answer, and can leave it \
         a round behind. Stdout is for one answer a round; print all else to stderr.",
        quoted(line)
    );
    Failure::new(round, Cause::ExtraAnswer, message)
}

fn hung(round: u64, limit: Duration, mut process: Process, stray: Option<String>) -> Failure {
    if process.answered.is_none() && process.pipes.buffered_lines().any(|line| answer::of_command(&line).is_some()) {
        let message = format!(
            "Its answer came only when its stdin was closed, so it forgot to flush, or reads all of stdin at once. \
             {HOW_TO_FLUSH}"
        );
        return Failure::new(round, Cause::Unflushed, message);
    }
    let reason = match stray {
        Some(line) => format!("It printed {}, but an answer is a line with nothing but its numbers.", quoted(&line)),
        None => "Is it in an endless loop, or waiting for more input?".to_owned(),
    };
    Failure::new(round, Cause::Hang, format!("No answer after {} s, so it was stopped. {reason}", limit.as_secs()))
}
