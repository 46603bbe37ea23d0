//! Cells, and sheets of them.

use std::collections::{BTreeMap, BTreeSet};

use gnumber_engine::record::Row;
use gnumber_protocol::{ErrorCode, Refusal, text};

/// A small workbook can stand for billions of cells, so the memory that they take is counted.
const ROOM_BYTES: usize = 64 << 20;
/// A format that asks for more digits than this is not for student numbers.
pub(super) const MOST_DIGITS: usize = 30;

/// A value to write.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Never read as a formula or a number.
    Text(String),
    /// With so many decimals.
    Number(f64, usize),
}

impl Cell {
    /// Copies `text` into a cell.
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// What to change in one sheet.
#[derive(Default)]
pub(crate) struct Changes {
    /// New values by row, counted from 1, and then by column, counted from 0.
    pub(crate) cells: BTreeMap<usize, BTreeMap<usize, Cell>>,
    /// The formulas in these columns do not depend on the new values, and keep their stored results.
    pub(crate) unaffected_columns: BTreeSet<usize>,
}

impl Changes {
    pub(crate) fn set(&mut self, line: usize, column: usize, value: Cell) {
        self.cells.entry(line).or_default().insert(column, value);
    }
}

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) rows: Vec<Row>,
}

/// Collects a workbook's cells, one sheet after another.
#[derive(Default)]
pub(super) struct Grid {
    pub(super) sheets: Vec<Sheet>,
    rows: BTreeMap<usize, Vec<String>>,
    used_bytes: usize,
}

impl Grid {
    pub(super) fn put(&mut self, line: usize, column: usize, text: String) -> Result<(), Refusal> {
        if text.is_empty() {
            return Ok(());
        }
        let row = self.rows.entry(line).or_default();
        let width = row.len().max(column.saturating_add(1));
        let new_cells = (width - row.len()).saturating_mul(size_of::<String>());
        self.used_bytes = self.used_bytes.saturating_add(new_cells).saturating_add(text.len() + size_of::<Row>());
        if self.used_bytes > ROOM_BYTES {
            return Err(too_large());
        }
        row.resize(width, String::new());
        row[column] = text;
        Ok(())
    }

    /// An empty sheet is left out.
    pub(super) fn end_sheet(&mut self, name: String) {
        let rows = std::mem::take(&mut self.rows).into_iter().filter_map(|(line, cells)| Row::new(line, cells));
        let rows: Vec<Row> = rows.collect();
        if !rows.is_empty() {
            self.sheets.push(Sheet { name, rows });
        }
    }
}

/// A number as a spreadsheet shows it. `digits` is how many its format asks for: 5 makes 731 into 00731.
pub(super) fn shown(number: f64, digits: usize) -> String {
    // A spreadsheet keeps 15 digits. Written as 1.2E+17, a longer student number is refused and not taken wrongly.
    if number >= 1e15 { format!("{number:E}").replace('E', "E+") } else { format!("{number:0digits$}") }
}

pub(super) fn too_large() -> Refusal {
    let message = text!("This workbook holds far more than a class. Copy the students' columns into a new one.");
    Refusal::new(ErrorCode::TooLarge, message)
}

pub(super) fn unreadable<E>(_cause: E) -> Refusal {
    Refusal::bad_request(text!(
        "This file is damaged, or is no spreadsheet. Give an .xlsx, .xls, .ods or CSV file, as your spreadsheet or \
         learning platform saves it."
    ))
}

pub(super) fn locked() -> Refusal {
    Refusal::bad_request(text!("This file is locked with a password. Open it, and save a copy without one."))
}
