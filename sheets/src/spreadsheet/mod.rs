//! Spreadsheet files: reading workbooks, changing a few cells of a file, and writing new ones.

mod archive;
mod delimited;
mod grid;
mod ods;
#[cfg(test)]
mod tests;
mod workbook;
mod write;
mod xlsx;
mod xml;

pub(crate) use delimited::change_text;
pub use grid::Cell;
pub(crate) use grid::{Changes, Sheet};
pub(crate) use workbook::Workbook;
pub use write::{Format, write};
