//! Spreadsheet files: reading workbooks, changing a few cells of a file, and writing new ones. Nothing here does I/O.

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
pub(crate) use grid::{Cell, Changes, Sheet};
pub(crate) use workbook::Workbook;
pub(crate) use write::{Format, write};
