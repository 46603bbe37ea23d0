//! Starting any bot, and keeping its failures.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use gnumber_bots::{Entrant, Spec};
use gnumber_protocol::Name;
use gnumber_sdk::Strategy;

use super::{
    classic_folder,
    conversation::{Conversation, TimeLimits},
    failure::{Reporter, Troubles},
    process::{CommandLine, Program},
    slots::Slots,
};

/// Makes the strategy of any bot, programs included, and keeps a record of how those fail. Clones share that record.
///
/// A program that fails sits the round out. Its first failure of each kind is explained on stderr as it happens.
/// Dropping a strategy ends its program and all that the program started, and so does the end of this process.
#[derive(Clone, Debug)]
pub struct Launcher {
    python: String,
    pub(super) limits: TimeLimits,
    /// How long to watch whether a `cmd:` bot ends as soon as it has loaded. With none, its loading is not waited for.
    watches_starts_for: Option<Duration>,
    say: fn(String),
    reporters: Arc<Mutex<BTreeMap<String, Reporter>>>,
    is_interrupted: Arc<AtomicBool>,
    classic_slots: Arc<Slots>,
}

impl Default for Launcher {
    fn default() -> Self {
        Self {
            python: Self::PYTHON.to_owned(),
            limits: TimeLimits::USUAL,
            watches_starts_for: None,
            say: write_to_stderr,
            reporters: Arc::default(),
            is_interrupted: Arc::default(),
            classic_slots: Arc::default(),
        }
    }
}

fn write_to_stderr(line: String) {
    let _ = io::stderr().write_all((line + "\n").as_bytes());
}

impl Launcher {
    /// What this system usually calls Python.
    pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

    /// Runs classic bots with this interpreter instead of [`Self::PYTHON`] from `PATH`.
    #[must_use]
    pub fn python(self, interpreter: impl Into<String>) -> Self {
        Self { python: interpreter.into(), ..self }
    }

    /// Does a server's job of judging time: a `cmd:` bot loses the round if an answer, other than its first, comes more
    /// than `grace` after the deadline.
    #[must_use]
    pub fn refuse_late_answers(self, grace: Duration) -> Self {
        Self { limits: TimeLimits { grace: Some(grace), ..self.limits }, ..self }
    }

    /// Whether an answer still counts some time after its deadline.
    pub fn has_grace(&self) -> bool {
        self.limits.grace != Some(Duration::ZERO)
    }

    /// Makes [`strategy`](Self::strategy) wait until a `cmd:` bot has loaded, which is when it begins to read its stdin,
    /// and then watch it for this long. One that has ended by then is reported as given up, so that it need not be given
    /// a seat.
    #[must_use]
    pub fn watch_starts(self, moment: Duration) -> Self {
        Self { watches_starts_for: Some(moment), ..self }
    }

    /// Explains failures through `say`, a line at a time, instead of writing to stderr.
    #[must_use]
    pub fn explain_with(self, say: fn(String)) -> Self {
        Self { say, ..self }
    }

    /// From any thread: its programs are no longer waited for, and skip every round.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::Relaxed);
    }

    /// Whether [`interrupt`](Self::interrupt) has been called.
    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// A fresh strategy. That of a program spends its time waiting, so it may as well have a thread of its own.
    ///
    /// # Errors
    /// If the bot is a program that cannot be started.
    pub fn strategy(&self, entrant: &Entrant) -> Result<Box<dyn Strategy>, String> {
        let (command, folder, is_classic) = match &entrant.spec {
            Spec::Builtin(_) => return entrant.strategy().map_err(|error| error.to_string()),
            Spec::Command(line) => (CommandLine::Shell(line.clone()), PathBuf::from("."), false),
            Spec::Classic(folder) => {
                let words = classic_folder::command(folder, &self.python);
                let words = words.map_err(|problem| format!("{}: {problem}", entrant.spec))?;
                (CommandLine::Words(words), folder.clone(), true)
            }
        };
        let program = Program { command, environment: Vec::new(), folder, files: None, is_classic, sandbox: None };
        match self.start(program, &entrant.name) {
            Ok(conversation) => Ok(Box::new(conversation)),
            Err(error) => Err(format!("{}: It cannot be started: {error}.", entrant.spec)),
        }
    }

    fn start(&self, program: Program, name: &Name) -> io::Result<Conversation> {
        let is_classic = program.is_classic;
        let mut conversation =
            Conversation::new(program, self.limits, self.reporter(name), Arc::clone(&self.classic_slots))?;
        match self.watches_starts_for {
            _ if is_classic => {}
            Some(moment) => conversation.start_and_watch(moment)?,
            None => conversation.start()?,
        }
        Ok(conversation)
    }

    /// A bot has one reporter for all of its leagues, so that each kind of failure is explained once.
    fn reporter(&self, name: &Name) -> Reporter {
        let mut reporters = self.reporters.lock().unwrap_or_else(PoisonError::into_inner);
        let new_reporter = || Reporter::new(name.clone(), self.say, Arc::clone(&self.is_interrupted));
        reporters.entry(name.to_string()).or_insert_with(new_reporter).clone()
    }

    /// A hand-in's strategy for one league. Its failures go only to the new reporter, which explains nothing aloud.
    pub(crate) fn hand_in(&self, program: Program, name: &Name) -> io::Result<(Box<dyn Strategy>, Reporter)> {
        let reporter = Reporter::new(name.clone(), drop, Arc::clone(&self.is_interrupted));
        let conversation = Conversation::new(program, self.limits, reporter.clone(), Arc::clone(&self.classic_slots))?;
        Ok((Box::new(conversation), reporter))
    }

    /// What has gone wrong so far, for each name that has had a failure, in the order of the names.
    pub fn troubles(&self) -> Vec<Troubles> {
        let reporters = self.reporters.lock().unwrap_or_else(PoisonError::into_inner);
        reporters.values().filter_map(Reporter::troubles).collect()
    }

    /// The [`troubles`](Self::troubles) that have cost rounds. The others do not belong among results.
    pub fn losses(&self) -> Vec<Troubles> {
        self.troubles().into_iter().filter(|troubles| troubles.rounds_lost > 0).collect()
    }
}
