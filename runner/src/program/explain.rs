//! What a bot's author is told about each way in which a program fails.

use std::{io, process::ExitStatus, time::Duration};

use gnumber_protocol::{Text, quoted, text};

use super::{
    failure::{Cause, Failure},
    log::Log,
    process::{CommandLine, Ending, Program},
    shell,
};
use crate::sandbox::{Limit, SandboxLimits, TimeBank};

/// The limit that a program crashed on is named within so many bytes of the end of its stderr.
const LAST_WORDS_BYTES: usize = 2000;

fn how_to_flush() -> Text {
    text!(
        "End each answer with a newline and flush stdout: print(x, flush=True) in Python, std::endl in C++, \
         fflush(stdout) in C."
    )
}

fn one_answer() -> Text {
    text!("Stdout is for one answer a round; print all else to stderr.")
}

pub(super) fn not_started(round: u64, program: &Program, error: &io::Error) -> Failure {
    if program.is_classic && program.files.is_none() {
        let message = text!("It cannot be started: {error}. An .exe runs only on Windows.", error = error.to_string());
        return Failure::new(round, Cause::NotStarted, message);
    }
    // 8 is Unix's number for a file that is no program for this system.
    let is_no_program = cfg!(unix) && error.raw_os_error() == Some(8);
    let cause = if is_no_program { Cause::NotStarted } else { Cause::Machine };
    Failure::new(round, cause, text!("It cannot be started: {error}", error = error.to_string()))
}

/// A program has ended, or was stopped by the sandbox, without the answer that it was asked for.
pub(super) fn ended(round: u64, program: &Program, ending: &Ending, has_answered: bool, time: Duration) -> Failure {
    if ending.is_killed_from_outside {
        return killed_from_outside(round);
    }
    if let Some(limit) = ending.limit.or_else(|| limit_it_crashed_on(program, ending)) {
        return passed_limit(round, limit, time);
    }
    let Some(status) = ending.status else {
        return Failure::new(round, Cause::Crash, text!("It closed its stdout, where its answers belong."));
    };
    if let CommandLine::Shell(command) = &program.command
        && !has_answered
        && shell::could_not_run(command, &program.folder, status)
    {
        let message = text!("The command was not found, or cannot be run. Try it alone in the bot's folder.");
        return Failure::new(round, Cause::NotStarted, message);
    }
    let what = if status.success() {
        text!("It exited before the league was over. It must keep reading: a line in and a line out, each round.")
    } else {
        text!("It crashed ({manner}).", manner = manner_of_crash(program, status))
    };
    let details = if program.files.is_some() {
        last_words(&ending.stderr)
    } else if !status.success() {
        text!("Its own error message, if any, is above.")
    } else {
        Text::default()
    };
    Failure::new(round, Cause::Crash, Text::sentences([what, details]))
}

pub(super) fn killed_from_outside(round: u64) -> Failure {
    Failure::new(round, Cause::Machine, text!("It was killed from outside its sandbox. Is the machine out of memory?"))
}

/// A program can end on a refusal of the system before the watchdog has seen the limit passed.
fn limit_it_crashed_on(program: &Program, ending: &Ending) -> Option<Limit> {
    if program.sandbox.is_none() || ending.status.is_some_and(|status| status.success()) {
        return None;
    }
    let stderr = ending.stderr.text();
    Limit::named_in(&stderr[stderr.floor_char_boundary(stderr.len().saturating_sub(LAST_WORDS_BYTES))..])
}

/// Bubblewrap exits with 128 more than the signal that ended the program.
fn manner_of_crash(program: &Program, status: ExitStatus) -> Text {
    match status.code() {
        Some(139) if program.sandbox.is_some() => text!("segmentation fault"),
        Some(code @ 129..) if program.sandbox.is_some() => text!("signal {number}", number = code - 128),
        Some(code @ 0..=255) => text!("exit status: {code}", code),
        _ => Text::verbatim(status),
    }
}

/// `time` is what each round adds to its bank.
pub(super) fn passed_limit(round: u64, limit: Limit, time: Duration) -> Failure {
    let bank = text!(
        "It has {time} a round on average, and {bots_reserve} in reserve.",
        time = format!("{time:?}"),
        bots_reserve = format!("{:?}", TimeBank::BOTS_RESERVE)
    );
    let (cause, advice) = match limit {
        Limit::Memory => (Cause::Memory, Text::default()),
        Limit::Threads => (Cause::Processes, Text::default()),
        Limit::Disk => (Cause::Disk, Text::default()),
        Limit::Time => (Cause::OutOfTime, text!("{bank} Is it in an endless loop, or thinking too long?", bank)),
        Limit::TimeAsleep => {
            (Cause::OutOfTime, text!("{bank} It was sleeping, or waiting for input. {fix}", bank, fix = how_to_flush()))
        }
    };
    let passed = SandboxLimits::PLAY.describe(limit);
    Failure::new(
        round,
        cause,
        Text::sentences([text!("It passed {passed}, and was stopped for the rest of the league.", passed), advice]),
    )
}

pub(super) fn no_classic_answer(round: u64, stderr: &Log) -> Failure {
    Failure::new(round, Cause::Crash, Text::sentences([text!("It ended without its two numbers."), last_words(stderr)]))
}

fn last_words(stderr: &Log) -> Text {
    stderr.last_cause().map(|line| text!("Its stderr ends: {line}", line)).unwrap_or_default()
}

pub(super) fn still_waiting(waited: Duration, has_answered: bool) -> Text {
    let guess = if has_answered {
        text!("Is it in an endless loop, or did it leave this round's answer out?")
    } else {
        text!("Either it is slow to start, or it forgot to flush. {fix}", fix = how_to_flush())
    };
    text!("No answer after {waited}; still waiting. {guess}", waited = format!("{waited:?}"), guess)
}

pub(super) fn hung(round: u64, limit: Duration, last_stray_line: Option<&str>) -> Failure {
    let reason = match last_stray_line {
        Some(line) => {
            text!("It printed {line}, but an answer is a line with nothing but its numbers.", line = quoted(line))
        }
        None => text!("Is it in an endless loop, or waiting for more input?"),
    };
    Failure::new(
        round,
        Cause::Hang,
        text!("No answer after {seconds} s, so it was stopped. {reason}", seconds = limit.as_secs(), reason),
    )
}

pub(super) fn unflushed(round: u64) -> Failure {
    let message = text!(
        "Its answer came only when its stdin was closed, so it forgot to flush, or reads all of stdin at once. {fix}",
        fix = how_to_flush()
    );
    Failure::new(round, Cause::Unflushed, message)
}

pub(super) fn stray_output(round: u64, line: &str) -> Failure {
    Failure::new(
        round,
        Cause::StrayOutput,
        text!("Stray output, which was ignored: {line}. {fix}", line = quoted(line), fix = one_answer()),
    )
}

pub(super) fn extra_answer(round: u64, line: &str) -> Failure {
    let message = text!(
        "One answer too many: {line}. A stray number, in this round or before, was played as its answer, and can \
         leave it a round behind. {fix}",
        line = quoted(line),
        fix = one_answer()
    );
    Failure::new(round, Cause::ExtraAnswer, message)
}

pub(super) fn slow_start(round: u64, took: Duration, allowed: Duration) -> Failure {
    let message = text!(
        "A slow start: its first answer took {took} ms, and the round allowed {allowed} ms. Start the bot before the \
         league starts, and compile it beforehand.",
        took = took.as_millis(),
        allowed = allowed.as_millis()
    );
    Failure::new(round, Cause::SlowStart, message)
}

pub(super) fn late(round: u64, took: Duration, allowed: Duration) -> Failure {
    let message = text!(
        "Too late: its answer took {took} ms, and the round allowed {allowed} ms. It must answer within left_ms.",
        took = took.as_millis(),
        allowed = allowed.as_millis()
    );
    Failure::new(round, Cause::Late, message)
}
