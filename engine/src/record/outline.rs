//! What reading a record gives besides its rounds.

use gnumber_protocol::{Name, Settings, Standing};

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
    #[error("The file is larger than {} MiB, the limit for a record.", MOST_BYTES >> 20)]
    TooLarge,
    /// Nothing but blanks.
    #[error("The file is empty. A record is a JSON Lines export or a classic table.")]
    Empty,
    /// Not text.
    #[error(transparent)]
    NotText(#[from] DecodeError),
    /// Something is wrong on one line, or the file ends there too early.
    #[error("Line {line}: {problem}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// The cause and the fix.
        problem: String,
    },
}

pub(super) fn on_line(line: usize, problem: impl Into<String>) -> ReadError {
    ReadError::Line { line, problem: problem.into() }
}

/// Refuses a line so long that its parts would fill the memory.
pub(super) fn check_line_lengths(text: &str, most_bytes: usize) -> Result<(), ReadError> {
    match text.lines().position(|line| line.len() > most_bytes) {
        Some(index) => Err(on_line(index + 1, format!("it is longer than {most_bytes} bytes, which no record's is."))),
        None => Ok(()),
    }
}
