//! What a bot's author is told about each way in which a program fails.

use std::{io, process::ExitStatus, time::Duration};

use gnumber_protocol::quoted;

use super::{
    failure::{Cause, Failure},
    log::Log,
    process::{CommandLine, Ending, Program},
    shell,
};
use crate::sandbox::{Limit, SandboxLimits, TimeBank};

const HOW_TO_FLUSH: &str = "End each answer with a newline and flush stdout: print(x, flush=True) in Python, \
                            std::endl in C++, fflush(stdout) in C.";
const ONE_ANSWER: &str = "Stdout is for one answer a round; print all else to stderr.";
/// The limit that a program crashed on is named within so many bytes of the end of its stderr.
const LAST_WORDS_BYTES: usize = 2000;

pub(super) fn not_started(round: u64, program: &Program, error: &io::Error) -> Failure {
    if program.is_classic && program.files.is_none() {
        let message = format!("It cannot be started: {error}. An .exe runs only on Windows.");
        return Failure::new(round, Cause::NotStarted, message);
    }
    // 8 is Unix's number for a file that is no program for this system.
    let is_no_program = cfg!(unix) && error.raw_os_error() == Some(8);
    let cause = if is_no_program { Cause::NotStarted } else { Cause::Machine };
    Failure::new(round, cause, format!("It cannot be started: {error}"))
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
        return Failure::new(round, Cause::Crash, "It closed its stdout, where its answers belong.");
    };
    if let CommandLine::Shell(command) = &program.command
        && !has_answered
        && shell::could_not_run(command, &program.folder, status)
    {
        let message = "The command was not found, or cannot be run. Try it alone in the bot's folder.";
        return Failure::new(round, Cause::NotStarted, message);
    }
    let mut message = if status.success() {
        "It exited before the league was over. It must keep reading: a line in and a line out, each round.".to_owned()
    } else {
        format!("It crashed ({}).", manner_of_crash(program, status))
    };
    if program.files.is_some() {
        message += &last_words(&ending.stderr);
    } else if !status.success() {
        message += " Its own error message, if any, is above.";
    }
    Failure::new(round, Cause::Crash, message)
}

pub(super) fn killed_from_outside(round: u64) -> Failure {
    Failure::new(round, Cause::Machine, "It was killed from outside its sandbox. Is the machine out of memory?")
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
fn manner_of_crash(program: &Program, status: ExitStatus) -> String {
    match status.code() {
        Some(139) if program.sandbox.is_some() => "segmentation fault".to_owned(),
        Some(code @ 129..) if program.sandbox.is_some() => format!("signal {}", code - 128),
        _ => status.to_string(),
    }
}

/// `time` is what each round adds to its bank.
pub(super) fn passed_limit(round: u64, limit: Limit, time: Duration) -> Failure {
    let bank = format!(" It has {time:?} a round on average, and {:?} in reserve.", TimeBank::BOTS_RESERVE);
    let (cause, advice) = match limit {
        Limit::Memory => (Cause::Memory, String::new()),
        Limit::Threads => (Cause::Processes, String::new()),
        Limit::Disk => (Cause::Disk, String::new()),
        Limit::Time => (Cause::OutOfTime, format!("{bank} Is it in an endless loop, or thinking too long?")),
        Limit::TimeAsleep => {
            (Cause::OutOfTime, format!("{bank} It was sleeping, or waiting for input. {HOW_TO_FLUSH}"))
        }
    };
    let passed = SandboxLimits::PLAY.describe(limit);
    Failure::new(round, cause, format!("It passed {passed}, and was stopped for the rest of the league.{advice}"))
}

pub(super) fn no_classic_answer(round: u64, stderr: &Log) -> Failure {
    Failure::new(round, Cause::Crash, format!("It ended without its two numbers.{}", last_words(stderr)))
}

fn last_words(stderr: &Log) -> String {
    stderr.last_cause().map(|line| format!(" Its stderr ends: {line}")).unwrap_or_default()
}

pub(super) fn still_waiting(waited: Duration, has_answered: bool) -> String {
    let guess = if has_answered {
        "Is it in an endless loop, or did it leave this round's answer out?".to_owned()
    } else {
        format!("Either it is slow to start, or it forgot to flush. {HOW_TO_FLUSH}")
    };
    format!("No answer after {waited:?}; still waiting. {guess}")
}

pub(super) fn hung(round: u64, limit: Duration, last_stray_line: Option<&str>) -> Failure {
    let reason = match last_stray_line {
        Some(line) => format!("It printed {}, but an answer is a line with nothing but its numbers.", quoted(line)),
        None => "Is it in an endless loop, or waiting for more input?".to_owned(),
    };
    Failure::new(round, Cause::Hang, format!("No answer after {} s, so it was stopped. {reason}", limit.as_secs()))
}

pub(super) fn unflushed(round: u64) -> Failure {
    let message = format!(
        "Its answer came only when its stdin was closed, so it forgot to flush, or reads all of stdin at once. \
         {HOW_TO_FLUSH}"
    );
    Failure::new(round, Cause::Unflushed, message)
}

pub(super) fn stray_output(round: u64, line: &str) -> Failure {
    Failure::new(round, Cause::StrayOutput, format!("Stray output, which was ignored: {}. {ONE_ANSWER}", quoted(line)))
}

pub(super) fn extra_answer(round: u64, line: &str) -> Failure {
    let message = format!(
        "One answer too many: {}. A stray number, in this round or before, was played as its answer, and can leave it \
         a round behind. {ONE_ANSWER}",
        quoted(line)
    );
    Failure::new(round, Cause::ExtraAnswer, message)
}

pub(super) fn slow_start(round: u64, took: Duration, allowed: Duration) -> Failure {
    let message = format!(
        "A slow start: its first answer took {} ms, and the round allowed {} ms. Start the bot before the league \
         starts, and compile it beforehand.",
        took.as_millis(),
        allowed.as_millis()
    );
    Failure::new(round, Cause::SlowStart, message)
}

pub(super) fn late(round: u64, took: Duration, allowed: Duration) -> Failure {
    let message = format!(
        "Too late: its answer took {} ms, and the round allowed {} ms. It must answer within left_ms.",
        took.as_millis(),
        allowed.as_millis()
    );
    Failure::new(round, Cause::Late, message)
}
