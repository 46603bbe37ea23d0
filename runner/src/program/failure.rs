//! What goes wrong with programs, and who is told.

use std::{
    collections::BTreeSet,
    fmt,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use gnumber_protocol::{Name, Text, text};
use serde::Serialize;

use super::log::Log;
use crate::sandbox::TimeBank;

/// So many of the rounds that a bot has lost are kept by number.
const LOST_ROUNDS_KEPT: usize = 500;

/// The kind of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// This machine failed, and the program is not at fault.
    Machine,
    /// Its command was not found, or is no program.
    NotStarted,
    /// It caught an error of its own, and skipped the round.
    Error,
    /// It ended without an answer.
    Crash,
    /// Its first answer took longer than the round.
    SlowStart,
    /// Offline, a later answer took longer than the round.
    Late,
    /// It was stopped after taking too long.
    Hang,
    /// Its answer stayed in its output buffer.
    Unflushed,
    /// It printed something besides its answer.
    StrayOutput,
    /// It printed more answers than it was asked for.
    ExtraAnswer,
    /// It was stopped for printing too much.
    Flood,
    /// Its answer was not legal numbers.
    BadAnswer,
    /// It ended, but processes that it had started did not.
    LeftChildren,
    /// In the sandbox, it passed the limit on memory.
    Memory,
    /// In the sandbox, it passed the limit on processes and threads.
    Processes,
    /// In the sandbox, it passed the limit on its files.
    Disk,
    /// In the sandbox, it used up its time.
    OutOfTime,
}

/// Something that a program did wrong in one round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Failure {
    /// Counted from 1.
    pub round: u64,
    /// Its kind.
    pub cause: Cause,
    /// What happened, the likely reason and the fix.
    pub message: Text,
}

impl Failure {
    pub(crate) fn new(round: u64, cause: Cause, message: impl Into<Text>) -> Self {
        Self { round, cause, message: message.into() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "round {}: {}", self.round, self.message)
    }
}

/// All that has gone wrong with one bot. It displays as a one-line summary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Troubles {
    /// The bot's name.
    pub name: Name,
    /// How many rounds its failures cost it. Stray output alone costs none.
    pub rounds_lost: u64,
    /// The first failure of each kind, oldest first.
    pub failures: Vec<Failure>,
    /// Whether it is no longer started, because it could only fail again.
    pub given_up: bool,
}

impl Troubles {
    /// Adds the same bot's troubles in another league.
    pub fn add(&mut self, other: &Self) {
        self.rounds_lost += other.rounds_lost;
        self.given_up |= other.given_up;
        for failure in &other.failures {
            self.add_failure(failure);
        }
    }

    /// What it lost, and each failure. `bot` is what the sentence calls it.
    pub(crate) fn summary(&self, bot: Text) -> Text {
        let count = self.rounds_lost;
        let loss = if self.given_up {
            text!(
                "{bot} lost {count} round and was given up." | "{bot} lost {count} rounds and was given up.",
                bot,
                count
            )
        } else {
            text!("{bot} lost {count} round." | "{bot} lost {count} rounds.", bot, count)
        };
        let failures = self
            .failures
            .iter()
            .map(|Failure { round, message, .. }| text!("In round {round}: {error}", round, error = message));
        Text::sentences([loss].into_iter().chain(failures))
    }

    /// Whether it is the first of its kind, and so was kept.
    fn add_failure(&mut self, failure: &Failure) -> bool {
        let is_first = self.failures.iter().all(|earlier| earlier.cause != failure.cause);
        if is_first {
            self.failures.push(failure.clone());
        }
        is_first
    }
}

impl fmt::Display for Troubles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary(Text::verbatim(&self.name)).fmt(f)
    }
}

/// Keeps one bot's failures, and explains the first of each kind as it happens. Clones share what is kept.
#[derive(Clone, Debug)]
pub(crate) struct Reporter {
    kept: Arc<Mutex<Kept>>,
    /// The stderr of a hand-in. That of any other program goes where ours does.
    pub(crate) log: Log,
    /// Its time in the sandbox, which goes on from one start to the next.
    pub(crate) bank: TimeBank,
    say: fn(String),
    is_interrupted: Arc<AtomicBool>,
}

#[derive(Debug)]
struct Kept {
    troubles: Troubles,
    lost_rounds: BTreeSet<u64>,
    notes: BTreeSet<String>,
    timed_rounds: u32,
    time_taken: Duration,
}

impl Reporter {
    pub(super) fn new(name: Name, say: fn(String), is_interrupted: Arc<AtomicBool>) -> Self {
        let troubles = Troubles { name, rounds_lost: 0, failures: Vec::new(), given_up: false };
        let kept = Kept {
            troubles,
            lost_rounds: BTreeSet::new(),
            notes: BTreeSet::new(),
            timed_rounds: 0,
            time_taken: Duration::ZERO,
        };
        Self {
            kept: Arc::new(Mutex::new(kept)),
            log: Log::default(),
            bank: TimeBank::new(TimeBank::BOTS_RESERVE),
            say,
            is_interrupted,
        }
    }

    /// None while nothing has gone wrong.
    pub(crate) fn troubles(&self) -> Option<Troubles> {
        let mut troubles = self.kept().troubles.clone();
        troubles.failures.sort_by_key(|failure| failure.round);
        (!troubles.failures.is_empty()).then_some(troubles)
    }

    /// The message of its first failure of this kind.
    pub(crate) fn failure_of(&self, cause: Cause) -> Option<Text> {
        let kept = self.kept();
        let failure = kept.troubles.failures.iter().find(|failure| failure.cause == cause);
        failure.map(|failure| failure.message.clone())
    }

    /// The mean time of its answers, without that in which it loaded.
    pub(crate) fn usual_round(&self) -> Option<Duration> {
        let kept = self.kept();
        kept.time_taken.checked_div(kept.timed_rounds)
    }

    pub(super) fn time_round(&self, took: Duration) {
        let mut kept = self.kept();
        kept.timed_rounds = kept.timed_rounds.saturating_add(1);
        kept.time_taken += took;
    }

    pub(crate) fn is_given_up(&self) -> bool {
        self.kept().troubles.given_up
    }

    /// Keeps a failure, which need not cost the round.
    pub(super) fn warn(&self, failure: &Failure) {
        let is_first = self.kept().troubles.add_failure(failure);
        if is_first {
            self.say(failure);
        }
    }

    /// Says a suspicion, once. It is not kept: either an answer clears the bot, or a failure follows.
    pub(super) fn note(&self, round: u64, note: &str) {
        let is_new = self.kept().notes.insert(note.to_owned());
        if is_new {
            self.say(&format_args!("round {round}: {note}"));
        }
    }

    pub(super) fn lose_round(&self, round: u64) {
        let mut kept = self.kept();
        kept.troubles.rounds_lost += 1;
        kept.lost_rounds.insert(round);
        if kept.lost_rounds.len() > LOST_ROUNDS_KEPT {
            kept.lost_rounds.pop_last();
        }
    }

    /// The first of the rounds that its failures cost it.
    pub(crate) fn lost_rounds(&self) -> Vec<u64> {
        self.kept().lost_rounds.iter().copied().collect()
    }

    pub(super) fn give_up(&self) {
        self.kept().troubles.given_up = true;
    }

    pub(super) fn say(&self, remark: &dyn fmt::Display) {
        if !self.is_interrupted() {
            let name = self.kept().troubles.name.clone();
            (self.say)(format!("{name}, {remark}"));
        }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
