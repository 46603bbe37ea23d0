//! How a command line or a league's settings name a bot.

use std::{fmt, path::PathBuf, str::FromStr};

use gnumber_protocol::{Text, ToText, nearest, quoted, text};

use crate::options::{COUNT, Options};
use crate::{Bot, catalogue};

/// A bot as people write it: `two-stage`, `level-k:k=2,count=5`, `cmd:python3 bot.py` or `classic:bots/7`.
#[derive(Clone, Debug)]
pub enum Spec {
    /// A bot from the catalogue.
    Builtin(Builtin),
    /// `cmd:COMMAND`: any program.
    Command(String),
    /// `classic:FOLDER`: a bot written for the classic offline game.
    Classic(PathBuf),
}

/// A bot from the catalogue, with its options.
#[derive(Clone, Debug)]
pub struct Builtin {
    pub(crate) bot: &'static Bot,
    pub(crate) options: Options,
}

/// Why a spec gives no bot. The message says what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(Text);

impl ToText for SpecError {
    fn to_text(&self) -> Text {
        self.0.clone()
    }
}

impl SpecError {
    pub(crate) fn new(message: impl Into<Text>) -> Self {
        Self(message.into())
    }
}

impl Spec {
    /// Whether it runs no other program. A server seats only these.
    pub fn is_builtin(&self) -> bool {
        matches!(self, Self::Builtin(_))
    }

    /// How many seats it takes.
    pub fn count(&self) -> usize {
        match self {
            Self::Builtin(builtin) => builtin.options.whole(&COUNT),
            Self::Command(_) | Self::Classic(_) => 1,
        }
    }

    /// The spec of one of its seats.
    pub(crate) fn single(&self) -> Self {
        match self {
            Self::Builtin(Builtin { bot, options }) => Self::Builtin(Builtin { bot, options: options.without(&COUNT) }),
            program => program.clone(),
        }
    }
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        match (name.trim().to_lowercase().as_str(), rest.trim()) {
            ("cmd", "") => Err(SpecError::new(text!("Put a command after `cmd:`, such as \"cmd:python3 bot.py\"."))),
            ("cmd", command) => Ok(Self::Command(command.to_owned())),
            ("classic", "") => {
                Err(SpecError::new(text!("Put the bot's folder after `classic:`, such as classic:bots/7.")))
            }
            ("classic", folder) => Ok(Self::Classic(folder.into())),
            (lowercase, options) => {
                let bot = catalogue().iter().find(|bot| bot.name == lowercase).ok_or_else(|| unknown_bot(name))?;
                Ok(Self::Builtin(Builtin {
                    bot,
                    options: Options::parse(bot.name, bot.options, options).map_err(SpecError)?,
                }))
            }
        }
    }
}

fn unknown_bot(name: &str) -> SpecError {
    let names: Vec<_> = catalogue().iter().map(|bot| bot.name).collect();
    let hint = if name.contains(['.', '/', '\\']) {
        text!("To run a program, write cmd:COMMAND, such as \"cmd:python3 bot.py\".")
    } else {
        text!("Did you mean `{meant}`?", meant = nearest(name, names.iter().copied()).unwrap_or_default())
    };
    SpecError(text!(
        "There is no bot {name}. {hint} The built-in bots are: {names}.",
        name = quoted(name),
        hint,
        names = Text::list(names)
    ))
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(Builtin { bot, options }) => write!(f, "{}{options}", bot.name),
            Self::Command(command) => write!(f, "cmd:{command}"),
            Self::Classic(folder) => write!(f, "classic:{}", folder.display()),
        }
    }
}
