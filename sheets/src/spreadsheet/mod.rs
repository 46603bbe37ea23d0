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

pub(crate) use self::{
    delimited::TextFormat,
    grid::{Changes, Sheet},
    workbook::Workbook,
};
pub use self::{
    grid::Cell,
    write::{Format, write},
};
