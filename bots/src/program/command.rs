//! `cmd:COMMAND`: a long-running program that reads a JSON line each round and prints its numbers.

use std::{
    process::ExitStatus,
    time::{Duration, Instant},
};

use gnumber_protocol::quoted;
use gnumber_sdk::{History, Move, Rng, RngExt, RoundResult, Settings, Strategy};
use serde::Serialize;

use super::{
    Cause, Failure, Patience, answer,
    dialogue::{Dialogue, Heard},
    failure::Reporter,
};
use crate::SpecError;

const MOST_STRAY_LINES: usize = 1000;
const MOST_STARTS_WITHOUT_ANSWER: u32 = 10;
/// A silent program is remarked on after this, even if the round is longer: a practice round is very long.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(2);
const HOW_TO_FLUSH: &str = "End each answer with a newline and flush stdout: print(x, flush=True) in Python, \
                            std::endl in C++, fflush(stdout) in C.";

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

/// One life of the program.
struct Life {
    dialogue: Dialogue,
    /// The last round whose result it has been sent.
    told: u64,
    /// The last round that it answered.
    answered: Option<u64>,
}

impl Life {
    fn start(command: &str) -> Result<Self, String> {
        let dialogue = Dialogue::start(command).map_err(|error| format!("It cannot be started: {error}."))?;
        Ok(Self { dialogue, told: 0, answered: None })
    }
}

pub(super) struct CommandBot {
    command: String,
    patience: Patience,
    reporter: Reporter,
    life: Option<Life>,
    seed: Option<u32>,
    has_answered: bool,
    starts_left: u32,
}

impl CommandBot {
    /// The program starts now, so that it can load while the league waits.
    pub(super) fn start(command: &str, patience: Patience, reporter: Reporter) -> Result<Self, SpecError> {
        let life = Life::start(command).map_err(|problem| SpecError::new(format!("cmd:{command}: {problem}")))?;
        let (command, life, starts_left) = (command.to_owned(), Some(life), MOST_STARTS_WITHOUT_ANSWER);
        Ok(Self { command, patience, reporter, life, seed: None, has_answered: false, starts_left })
    }

    /// The program's move, or its mistake. If this fails instead, the program is of no more use, and is ended.
    fn ask(&mut self, history: &History, seed: u32) -> Result<Result<Move, String>, Failure> {
        let round = history.round();
        let life = self.life.take().map_or_else(|| Life::start(&self.command), Ok);
        let mut life = life.map_err(|problem| Failure::new(round, Cause::NotStarted, problem))?;
        let mut strays = Strays { reporter: &self.reporter, count: 0, last: None };
        // Taken for the answer, a second number from the last round would put every later one a round behind.
        while let Some(line) = life.dialogue.unasked() {
            strays.add(life.answered.unwrap_or(round), line)?;
        }
        life.dialogue.say(question(history, life.told, seed));
        life.told = round - 1;

        let (asked, left) = (Instant::now(), Duration::from_millis(history.left_ms().min(u32::MAX.into())));
        let limit =
            left + if life.answered.is_some() { self.patience.later_answer } else { self.patience.first_answer };
        let mut until = asked + if life.answered.is_some() { limit } else { limit.min(SUSPICIOUS_SILENCE) };
        let answer = loop {
            match life.dialogue.listen(until) {
                Heard::Line(line) => match answer::of_command(&line) {
                    Some(answer) => break answer,
                    None => strays.add(round, line)?,
                },
                Heard::End(status) => return Err(ended(round, status, life.answered.is_some())),
                Heard::Nothing if until < asked + limit => {
                    until = asked + limit;
                    let message = format!(
                        "No answer after {SUSPICIOUS_SILENCE:?}; still waiting. Either it is slow to start, or it \
                         forgot to flush. {HOW_TO_FLUSH}"
                    );
                    self.reporter.warn(Failure::new(round, Cause::Silence, message));
                }
                Heard::Nothing => return Err(hung(round, limit, life, strays.last)),
            }
        };
        if life.answered.replace(round).is_none() && asked.elapsed() > left && !left.is_zero() {
            let message = format!(
                "A slow start: its first answer took {} ms, and the round had {} ms left. Start the bot before the \
                 league starts, and compile it beforehand.",
                asked.elapsed().as_millis(),
                left.as_millis()
            );
            self.reporter.warn(Failure::new(round, Cause::SlowStart, message));
        }
        self.life = Some(life);
        Ok(answer)
    }

    fn is_hopeless(&self, cause: Cause) -> bool {
        !self.has_answered && matches!(cause, Cause::NotStarted | Cause::Unflushed | Cause::Hang)
    }
}

impl Strategy for CommandBot {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        if self.starts_left == 0 {
            self.reporter.lose_round(None);
            return Move::Skip;
        }
        let seed = *self.seed.get_or_insert_with(|| rng.random());
        match self.ask(history, seed) {
            Ok(answer) => {
                (self.has_answered, self.starts_left) = (true, MOST_STARTS_WITHOUT_ANSWER);
                answer.unwrap_or_else(|mistake| {
                    self.reporter.lose_round(Some(Failure::new(history.round(), Cause::BadAnswer, mistake)));
                    Move::Skip
                })
            }
            Err(failure) => {
                self.starts_left = if self.is_hopeless(failure.cause) { 0 } else { self.starts_left - 1 };
                self.reporter.lose_round(Some(failure));
                if self.starts_left == 0 {
                    self.reporter.give_up();
                }
                Move::Skip
            }
        }
    }
}

impl Drop for CommandBot {
    fn drop(&mut self) {
        if let Some(life) = self.life.take() {
            life.dialogue.end();
        }
    }
}

fn question(history: &History, told: u64, seed: u32) -> Vec<u8> {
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
struct Strays<'a> {
    reporter: &'a Reporter,
    count: usize,
    last: Option<String>,
}

impl Strays<'_> {
    fn add(&mut self, round: u64, line: String) -> Result<(), Failure> {
        self.count += 1;
        if self.count > MOST_STRAY_LINES {
            let message = format!("It printed over {MOST_STRAY_LINES} lines in one round. Is it in an endless loop?");
            return Err(Failure::new(round, Cause::Flood, message));
        }
        if !line.trim().is_empty() {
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

fn ended(round: u64, status: Option<ExitStatus>, has_answered: bool) -> Failure {
    let (cause, message) = match status {
        // What sh, and cmd.exe, exit with for a command that they cannot find or run.
        Some(status) if !has_answered && matches!(status.code(), Some(126 | 127 | 9009)) => {
            (Cause::NotStarted, "The command was not found, or cannot be run. Try it alone in this folder.".to_owned())
        }
        Some(status) if status.success() => (
            Cause::Crash,
            "It exited before the league was over. It must keep reading: a line in and a line out, each round."
                .to_owned(),
        ),
        Some(status) => (Cause::Crash, format!("It crashed ({status}). Its own error message, if any, is above.")),
        None => (Cause::Crash, "It closed its stdout, where its answers belong.".to_owned()),
    };
    Failure::new(round, cause, message)
}

fn hung(round: u64, limit: Duration, mut life: Life, stray: Option<String>) -> Failure {
    if life.answered.is_none() && life.dialogue.last_words().any(|line| answer::of_command(&line).is_some()) {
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
