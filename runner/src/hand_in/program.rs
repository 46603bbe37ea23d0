//! A hand-in that is ready to play.

use std::{
    path::{MAIN_SEPARATOR_STR, PathBuf},
    sync::Arc,
};

use gnumber_bots::{Entrant, Spec};
use gnumber_protocol::Name;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{
    files::Copy,
    problem::{Kind, Problem},
    recipe::Recipe,
    recognise::Start,
    sandboxed::{SandboxedBot, Setup},
    stderr::Stderr,
};
use crate::{program::Launcher, sandbox::Sandbox};

/// A hand-in that is ready to play. Each start gets a fresh copy of its files, so nothing is kept between leagues.
#[derive(Clone)]
pub struct Program {
    recipe: Arc<Recipe>,
    /// For the system's shell, without a sandbox.
    line: String,
    is_classic: bool,
    /// With the installed programs that it needs there.
    sandbox: Option<(Sandbox, Vec<PathBuf>)>,
}

impl Program {
    pub(super) fn new(
        recipe: Recipe,
        start: &Start,
        is_classic: bool,
        sandbox: Option<(Sandbox, Vec<PathBuf>)>,
    ) -> Self {
        let line = match start {
            Start::Command(line) => line.clone(),
            _ => Vec::from_iter(recipe.run.iter().map(|word| shell_word(word))).join(" "),
        };
        Self { recipe: Arc::new(recipe), line, is_classic, sandbox }
    }

    /// How it is started, for people to read. A classic bot's folder is given as `title`.
    pub fn spec(&self, title: &str) -> Spec {
        if self.is_classic { Spec::Classic(title.into()) } else { Spec::Command(self.line.clone()) }
    }

    /// The memory that its files take.
    pub fn bytes(&self) -> u64 {
        self.recipe.files.bytes()
    }

    /// Starts it for one league. Its failures go to `launcher`, under `name`.
    ///
    /// # Errors
    /// If this machine cannot start it.
    pub fn start(&self, launcher: &Launcher, name: &Name, stderr: &Stderr) -> Result<Box<dyn Strategy>, Problem> {
        if let Some((sandbox, tools)) = self.sandbox.clone() {
            let setup = Setup { sandbox, tools, recipe: Arc::clone(&self.recipe), is_classic: self.is_classic };
            return Ok(Box::new(SandboxedBot::new(setup, launcher.reporter(name), stderr.clone())));
        }
        let copy = self.recipe.files.copy()?;
        let folder = copy.path().join(&self.recipe.folder);
        let spec = if self.is_classic { Spec::Classic(folder.clone()) } else { Spec::Command(self.line.clone()) };
        let mut entrant = Entrant::new(name.clone(), &spec);
        entrant.folder = Some(folder);
        let bot = launcher.clone().with_stderr(stderr.pipe()?.0).strategy(&entrant);
        Ok(Box::new(InCopy { bot: bot.map_err(|error| Problem::new(Kind::Machine, error))?, _copy: copy }))
    }
}

/// A bot with the copy that it runs in. Fields are dropped in order, so the bot has ended when its files go.
struct InCopy {
    bot: Box<dyn Strategy>,
    _copy: Copy,
}

impl Strategy for InCopy {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        self.bot.choose(history, rng)
    }
}

/// `text` as one word for the shell that runs `cmd:` bots.
fn shell_word(text: &str) -> String {
    // No Windows file name holds a double quote.
    if cfg!(windows) {
        format!("\"{}\"", text.replace('/', MAIN_SEPARATOR_STR))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
