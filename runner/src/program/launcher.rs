//! Starting any bot, and keeping its failures.

use std::{
    ffi::OsString,
    io::PipeWriter,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use gnumber_bots::{Entrant, Spec};
use gnumber_protocol::Name;
use gnumber_sdk::Strategy;

use super::{
    classic::{self, ClassicBot},
    command::{CommandBot, TimeLimits},
    failure::{Log, Reporter, Troubles},
    slots::Slots,
};

/// Makes the strategy of any bot, programs included, and keeps a record of how those fail.
///
/// A program that fails sits the round out. Its first failure of each kind is explained on stderr as it happens.
/// Dropping a strategy ends its program and all that the program started, and so does the end of this process.
#[derive(Clone, Debug)]
pub struct Launcher {
    python: OsString,
    pub(super) limits: TimeLimits,
    pub(super) classic_limit: Duration,
    stderr: Option<Arc<PipeWriter>>,
    log: Arc<Log>,
    slots: Arc<Slots>,
}

impl Default for Launcher {
    fn default() -> Self {
        Self {
            python: Self::PYTHON.into(),
            limits: TimeLimits::USUAL,
            classic_limit: classic::TIME_LIMIT,
            stderr: None,
            log: Arc::default(),
            slots: Arc::default(),
        }
    }
}

impl Launcher {
    /// What this system usually calls Python.
    pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

    /// Runs classic bots with this interpreter instead of [`Self::PYTHON`] from `PATH`.
    #[must_use]
    pub fn python(self, interpreter: impl Into<OsString>) -> Self {
        Self { python: interpreter.into(), ..self }
    }

    /// Does a server's job of judging time: a `cmd:` bot loses the round if an answer, other than its first, comes more
    /// than `grace` after the deadline.
    #[must_use]
    pub fn refuse_late_answers(self, grace: Duration) -> Self {
        Self { limits: TimeLimits { grace: Some(grace), ..self.limits }, ..self }
    }

    /// Makes [`strategy`](Self::strategy) wait until a `cmd:` bot has loaded, which is when it begins to read its stdin,
    /// and then watch it for this long. One that has ended by then is reported as given up, so that it need not be given
    /// a seat.
    #[must_use]
    pub fn watch_starts(self, moment: Duration) -> Self {
        Self { limits: TimeLimits { false_start: Some(moment), ..self.limits }, ..self }
    }

    /// Explains failures through `say`, a line at a time, instead of writing to stderr.
    #[must_use]
    pub fn explain_with(self, say: fn(String)) -> Self {
        self.log.say.get_or_init(|| say);
        self
    }

    /// From any thread: its programs are no longer waited for, and skip every round.
    pub fn interrupt(&self) {
        self.log.is_interrupted.store(true, Ordering::Relaxed);
    }

    /// Whether [`interrupt`](Self::interrupt) has been called.
    pub fn is_interrupted(&self) -> bool {
        self.log.is_interrupted.load(Ordering::Relaxed)
    }

    /// One that is interrupted with this one, but keeps its failures to itself.
    pub(crate) fn with_own_log(&self) -> Self {
        let log = Log { is_interrupted: Arc::clone(&self.log.is_interrupted), ..Log::default() };
        Self { log: Arc::new(log), ..self.clone() }.explain_with(drop)
    }

    pub(crate) fn with_stderr(self, pipe: PipeWriter) -> Self {
        Self { stderr: Some(Arc::new(pipe)), ..self }
    }

    pub(crate) fn reporter(&self, name: &Name) -> Reporter {
        self.log.reporter(name)
    }

    /// A fresh strategy. That of a program spends its time waiting, so it may as well have a thread of its own.
    ///
    /// # Errors
    /// If the bot is a program that cannot be started.
    pub fn strategy(&self, entrant: &Entrant) -> Result<Box<dyn Strategy>, String> {
        let reporter = || self.reporter(&entrant.name);
        Ok(match &entrant.spec {
            Spec::Builtin(_) => entrant.strategy().map_err(|error| error.to_string())?,
            Spec::Command(command) => Box::new(CommandBot::start(
                command,
                entrant.folder.clone(),
                self.stderr.clone(),
                self.limits,
                reporter(),
            )?),
            Spec::Classic(folder) => {
                let slots = Arc::clone(&self.slots);
                Box::new(ClassicBot::find(folder, self.python.as_ref(), self.classic_limit, slots, reporter())?)
            }
        })
    }

    /// What has gone wrong so far, for each name that has had a failure, in the order of the names.
    pub fn troubles(&self) -> Vec<Troubles> {
        self.log.troubles()
    }

    /// The [`troubles`](Self::troubles) that have cost rounds. The others do not belong among results.
    pub fn losses(&self) -> Vec<Troubles> {
        self.troubles().into_iter().filter(|troubles| troubles.rounds_lost > 0).collect()
    }
}
