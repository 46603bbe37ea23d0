//! What reading a record gives besides its rounds.

use std::fmt;

use gnumber_protocol::{Name, Settings, Standing, Text, ToText, text};

use super::{export::Format, text::DecodeError};

pub(super) const MOST_BYTES: usize = 512 << 20;

/// A [`Record`](super::Record) without its results.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub format: Format,
    pub settings: Settings,
    pub names: Vec<Name>,
    pub rounds: u64,
    pub rankings: Option<Vec<Standing>>,
}

/// Why some bytes are not a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// Past [`Record::MOST_BYTES`](super::Record::MOST_BYTES).
    TooLarge,
    /// Nothing but blanks.
    Empty,
    /// Not text.
    NotText(DecodeError),
    /// Something is wrong on one line, or the file ends there too early.
    Line {
        /// Counted from 1.
        line: usize,
        /// The cause and the fix.
        problem: Text,
    },
}

impl From<DecodeError> for ReadError {
    fn from(error: DecodeError) -> Self {
        Self::NotText(error)
    }
}

impl ToText for ReadError {
    fn to_text(&self) -> Text {
        match self {
            Self::TooLarge => {
                text!("The file is larger than {most} MiB, the limit for a record.", most = MOST_BYTES >> 20)
            }
            Self::Empty => text!("The file is empty. A record is a JSON Lines export or a classic table."),
            Self::NotText(error) => error.to_text(),
            Self::Line { line, problem } => text!("Line {line}: {problem}", line, problem),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(f)
    }
}

pub(super) fn on_line(line: usize, problem: Text) -> ReadError {
    ReadError::Line { line, problem }
}

/// Refuses a line so long that its parts would fill the memory.
pub(super) fn check_line_lengths(text: &str, most_bytes: usize) -> Result<(), ReadError> {
    match text.lines().position(|line| line.len() > most_bytes) {
        Some(index) => {
            Err(on_line(index + 1, text!("it is longer than {most_bytes} bytes, which no record's is.", most_bytes)))
        }
        None => Ok(()),
    }
}
