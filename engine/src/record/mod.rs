//! Records of leagues: writing the export formats, reading them back, and checking them against the rules.
//!
//! Also [`decode`] and [`id_cell`], which every file that people save or open goes through.

mod cells;
mod export;
mod jsonl;
mod outline;
mod read;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod verify;

pub use cells::{Row, id_cell, sheet, split_rows, text_cell};
pub use export::{Exporter, Format, write_table_header, write_table_row};
pub use outline::{Outline, ReadError};
pub use read::{Record, RecordText};
pub use text::{DecodeError, assumed_encoding, decode, encoding_of};
pub use verify::{Mismatch, recorded_rankings};
