//! Why a hand-in cannot play.

use std::io;

use gnumber_protocol::{Text, text};

/// Why a hand-in cannot play. It displays as what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// Whose it is to mend, and how it is refused.
    pub kind: Kind,
    /// The cause and the fix.
    pub message: Text,
    /// The compiler's words, if it had any.
    pub log: Text,
    /// The files that she can choose from, where several are equally likely to be the start.
    pub starts: Vec<String>,
}

/// The kind of a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It is past a limit on its size or its number of files.
    TooLarge,
    /// It is damaged, locked or unreadable, or would unpack outside its folder.
    BadArchive,
    /// It has no file to start, or several.
    NoBot,
    /// The compiler refused it.
    DoesNotCompile,
    /// This machine failed, or lacks its language, and the student can do nothing about it.
    Machine,
}

impl Problem {
    /// One without a log.
    pub fn new(kind: Kind, message: impl Into<Text>) -> Self {
        Self { kind, message: message.into(), log: Text::default(), starts: Vec::new() }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        // No machine could do what these two refuse.
        if matches!(error.kind(), io::ErrorKind::InvalidFilename | io::ErrorKind::ArgumentListTooLong) {
            return Self::new(
                Kind::TooLarge,
                text!("Its files' names are too long or too many: {error}.", error = error.to_string()),
            );
        }
        Self::new(Kind::Machine, text!("It cannot be set up on this machine: {error}.", error = error.to_string()))
    }
}
