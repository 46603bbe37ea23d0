//! Bots that are other programs: `cmd:COMMAND` and `classic:FOLDER`. They run with the user's rights, in no sandbox.

mod answer;
mod chances;
mod classic;
mod command;
mod dialogue;
mod failure;
mod family;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod turns;

use std::{ffi::OsString, sync::Arc, time::Duration};

use gnumber_sdk::Strategy;

use self::{classic::ClassicBot, command::CommandBot, failure::Log, turns::Turns};
pub use self::{
    classic::is_classic_bot,
    failure::{Cause, Failure, Troubles},
};
use crate::{Entrant, Spec, SpecError};

#[derive(Clone, Copy, Debug)]
struct Patience {
    /// For a classic bot's whole life.
    classic: Duration,
    /// For a `cmd:` bot's first answer, however long the round.
    first_answer: Duration,
    /// For its other answers, beyond the round's own time.
    later_answer: Duration,
    /// How far past the deadline those still count. None where a server judges that.
    grace: Option<Duration>,
    /// How long to watch whether it ends as soon as it has started.
    false_start: Option<Duration>,
}

const PATIENCE: Patience = Patience {
    classic: Duration::from_secs(5),
    first_answer: Duration::from_secs(30),
    later_answer: Duration::from_secs(10),
    grace: None,
    false_start: None,
};

/// Makes the strategy of any bot, programs included, and keeps a record of how those fail.
///
/// A program that fails sits the round out. Its first failure of each kind is explained on stderr as it happens.
/// Dropping a strategy ends its program and all that the program started, and so does the end of this process.
#[derive(Clone, Debug)]
pub struct Runner {
    python: OsString,
    patience: Patience,
    log: Arc<Log>,
    turns: Arc<Turns>,
}

impl Default for Runner {
    fn default() -> Self {
        Self { python: Self::PYTHON.into(), patience: PATIENCE, log: Arc::default(), turns: Arc::default() }
    }
}

impl Runner {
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
        Self { patience: Patience { grace: Some(grace), ..self.patience }, ..self }
    }

    /// Watches each `cmd:` bot this long as it starts. One that has ended by then is reported as given up, so that it
    /// need not be given a seat.
    #[must_use]
    pub fn watch_starts(self, moment: Duration) -> Self {
        Self { patience: Patience { false_start: Some(moment), ..self.patience }, ..self }
    }

    /// A fresh strategy. That of a program spends its time waiting, so it may as well have a thread of its own.
    ///
    /// # Errors
    /// If the bot is a program that cannot be started.
    pub fn strategy(&self, entrant: &Entrant) -> Result<Box<dyn Strategy>, SpecError> {
        let reporter = || self.log.reporter(&entrant.name);
        Ok(match &entrant.spec {
            Spec::Builtin(_) => entrant.strategy()?,
            Spec::Command(command) => {
                Box::new(CommandBot::start(command, entrant.folder.clone(), self.patience, reporter())?)
            }
            Spec::Classic(folder) => Box::new(ClassicBot::find(folder, self, reporter())?),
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
