//! What goes wrong with programs, and who is told.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    io::Write,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use gnumber_protocol::Name;
use serde::Serialize;

/// The kind of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// It could not be started.
    NotStarted,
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
    pub message: String,
}

impl Failure {
    pub(crate) fn new(round: u64, cause: Cause, message: impl Into<String>) -> Self {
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

impl fmt::Display for Troubles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.rounds_lost == 1 { "" } else { "s" };
        let given_up = if self.given_up { " and was given up" } else { "" };
        write!(f, "{} lost {} round{plural}{given_up}.", self.name, self.rounds_lost)?;
        self.failures.iter().try_for_each(|failure| write!(f, " In {failure}"))
    }
}

#[derive(Debug, Default)]
pub(super) struct Log {
    pub(super) by_name: Mutex<BTreeMap<String, Troubles>>,
    /// Each name with each note that it has been given.
    pub(super) notes: Mutex<BTreeSet<(String, String)>>,
    /// Where failures are explained, if not straight on stderr.
    pub(super) say: OnceLock<fn(String)>,
    pub(super) is_interrupted: Arc<AtomicBool>,
}

impl Log {
    pub(super) fn reporter(self: &Arc<Self>, name: &Name) -> Reporter {
        Reporter { log: Arc::clone(self), name: name.clone() }
    }

    pub(super) fn troubles(&self) -> Vec<Troubles> {
        self.by_name().values().cloned().collect()
    }

    fn by_name(&self) -> MutexGuard<'_, BTreeMap<String, Troubles>> {
        self.by_name.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One bot's way into the [`Log`].
pub(crate) struct Reporter {
    log: Arc<Log>,
    name: Name,
}

impl Reporter {
    /// Records a failure that need not cost the round.
    pub(crate) fn warn(&self, failure: Failure) {
        let is_news = self.update(|troubles| {
            let is_news = troubles.failures.iter().all(|earlier| earlier.cause != failure.cause);
            troubles.failures.extend(is_news.then(|| failure.clone()));
            is_news
        });
        if is_news {
            self.say(&failure);
        }
    }

    /// Voices a suspicion, once. It is not recorded: either an answer clears the bot, or a failure follows.
    pub(super) fn note(&self, round: u64, note: &str) {
        let key = (self.name.to_string(), note.to_owned());
        if self.log.notes.lock().unwrap_or_else(PoisonError::into_inner).insert(key) {
            self.say(&format_args!("round {round}: {note}"));
        }
    }

    pub(super) fn lose_round(&self, failure: Option<Failure>) {
        self.update(|troubles| troubles.rounds_lost += 1);
        if let Some(failure) = failure {
            self.warn(failure);
        }
    }

    pub(crate) fn give_up(&self) {
        self.update(|troubles| troubles.given_up = true);
    }

    pub(super) fn say(&self, remark: &dyn fmt::Display) {
        let line = format!("{}, {remark}", self.name);
        match self.log.say.get() {
            _ if self.is_interrupted() => {}
            Some(say) => say(line),
            None => drop(std::io::stderr().write_all((line + "\n").as_bytes())),
        }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.log.is_interrupted.load(Ordering::Relaxed)
    }

    /// Ends the wait for a program's answer once play has been interrupted.
    pub(crate) fn check_interruption(&self, round: u64) -> Result<(), Failure> {
        if self.is_interrupted() { Err(Failure::new(round, Cause::Hang, "Play was interrupted.")) } else { Ok(()) }
    }

    fn update<T>(&self, change: impl FnOnce(&mut Troubles) -> T) -> T {
        let none = || Troubles { name: self.name.clone(), rounds_lost: 0, failures: Vec::new(), given_up: false };
        change(self.log.by_name().entry(self.name.to_string()).or_insert_with(none))
    }
}
