//! Records of leagues: writing the export formats, reading them back, and checking them against the rules.
//!
//! Also [`decode`] and [`text_cell`], which every file that people save or open goes through.

mod cells;
mod export;
mod jsonl;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod verify;

use gnumber_protocol::{Name, RoundResult, Settings, Standing};

pub use cells::{Row, id_cell, sheet, split_rows, text_cell};
pub use export::{Exporter, Format};
pub use table::{write_table_header, write_table_row};
pub use text::{DecodeError, assumed_encoding, decode};
pub use verify::Mismatch;

/// A league's rounds, read from a JSON Lines export or a classic table.
///
/// Its shape is sound: rounds count from 1 without gaps, and every seat that a result mentions has a name. Whether its
/// figures follow from the rules is for [`Record::verify`] to say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// [`Format::Jsonl`] or [`Format::Classic`].
    pub format: Format,
    /// For a table: the id `classic`, two numbers a seat and classic scoring.
    pub settings: Settings,
    /// By seat. For a table: `bot-1`, `bot-2` and so on, as its runner counts them.
    pub names: Vec<Name>,
    /// Oldest first. A table gives the numbers and G; its winners and points come from the rules.
    pub results: Vec<RoundResult>,
    /// The rankings that the record claims. A table has none.
    pub rankings: Option<Vec<Standing>>,
}

/// Why some bytes are not a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Past [`Record::MOST_BYTES`].
    #[error("The file is larger than {} MiB, the limit for a record.", Record::MOST_BYTES >> 20)]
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

fn on_line(line: usize, problem: impl Into<String>) -> ReadError {
    ReadError::Line { line, problem: problem.into() }
}

impl Record {
    /// The largest record that is read.
    pub const MOST_BYTES: usize = 512 << 20;

    /// Reads a JSON Lines export or a classic table, also after an editor or a spreadsheet has saved it.
    ///
    /// # Errors
    /// Names the line, if the record is cut off, ragged or unreadable.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() > Self::MOST_BYTES {
            return Err(ReadError::TooLarge);
        }
        let text = decode(bytes)?;
        match text.trim_start().chars().next() {
            None => Err(ReadError::Empty),
            Some('{') => jsonl::read(&text),
            Some(_) => table::read(&text),
        }
    }
}
