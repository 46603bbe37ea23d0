//! A gradebook, as a learning platform exported it or a teacher made it: its students, and its copy with new cells.

use std::collections::BTreeSet;

use gnumber_engine::record::{Row, sheet, text_cell};
use gnumber_protocol::{Refusal, Text, text};

use super::headings::{is_for, number};
use crate::{
    class_list::{Layout, Picks, Role, Source, Student, Table, cell, role_of, skipped_note, students_of},
    spreadsheet::{Cell, Changes, TextFormat},
};

pub(super) struct Gradebook<'a> {
    bytes: &'a [u8],
    source: Source,
    /// Every row that holds anything, as it is in the file.
    pub(super) rows: Vec<Row>,
    pub(super) header: Row,
    pub(super) layout: Layout,
    /// There is at least one.
    pub(super) students: Vec<Student>,
    /// The columns in which a workbook has a formula for some student.
    pub(super) formula_columns: BTreeSet<usize>,
    pub(super) notes: Vec<Text>,
}

/// A gradebook with marks in it.
pub(super) struct Copies {
    /// Of the same kind as the gradebook. An Excel 2003 workbook has none.
    pub(super) file: Option<Vec<u8>>,
    /// A workbook again as CSV, because the platforms import only text.
    pub(super) csv: Option<Vec<u8>>,
}

impl<'a> Gradebook<'a> {
    /// `column` is the teacher's name for the column that is to be filled.
    pub(super) fn read(bytes: &'a [u8], picks: &Picks, column: &str) -> Result<Self, Refusal> {
        let Table { rows, source, is_ragged, mut notes, .. } =
            Table::read(text!("gradebook"), bytes, picks.sheet.as_deref(), None)?;
        let (mut layout, outcome) = picks.lay_out(rows.clone());
        outcome?;
        let Some(header) = layout.header.clone() else {
            let message = text!("The gradebook has no header that gnumber knows. Pick its row.");
            return Err(Refusal::bad_request(message).in_field("header_row"));
        };
        // Nobody is found by a display name here, and its column may be the one for the marks.
        layout.columns.remove(&Role::DisplayName);
        // Where no heading says which column has the names, one that is full of "EX" and "ill" looks like it.
        if let Some(&names) = layout.columns.get(&Role::Name) {
            let heading = cell(&header, names);
            let is_guess = picks.real_name.is_none() && role_of(heading).is_none();
            if is_guess && is_for(heading, column, layout.platform) && layout.columns.contains_key(&Role::StudentId) {
                layout.columns.remove(&Role::Name);
            }
        }
        let students = students_of(&mut layout, is_ragged)?;
        notes.extend(skipped_note(&layout.skipped));
        let formula_columns = match &source {
            Source::Sheet { workbook, name } => {
                workbook.formula_columns(bytes, name, &students.iter().map(|student| student.line).collect())?
            }
            Source::Text { .. } => BTreeSet::new(),
        };
        Ok(Self { bytes, source, rows, header, layout, students, formula_columns, notes })
    }

    pub(super) fn is_workbook(&self) -> bool {
        matches!(self.source, Source::Sheet { .. })
    }

    pub(super) fn cell(&self, line: usize, column: usize) -> &str {
        cell_in(&self.rows, line, column)
    }

    /// The rows between the header and the first student, which say more about the columns.
    pub(super) fn rows_under_header(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.line > self.header.line && row.line < self.students[0].line)
    }

    pub(super) fn describes_students(&self, column: usize) -> bool {
        self.layout.columns.values().any(|&taken| taken == column)
    }

    /// The gradebook with these `changes`, which put the marks into `column`. In a text file, a column that `is_new`
    /// moves the later ones to the right.
    pub(super) fn write(&self, mut changes: Changes, column: usize, is_new: bool) -> Result<Copies, Refusal> {
        changes.unaffected_columns = self.layout.columns.values().copied().collect();
        let (copies, sheet) = match &self.source {
            Source::Sheet { workbook, name } => {
                let file = workbook.change(self.bytes, name, &changes)?;
                (Copies { file, csv: Some(self.as_csv(&changes)) }, Some(name.as_str()))
            }
            Source::Text { delimiter: Some(delimiter) } => {
                let file = self.text_format(*delimiter).change(self.bytes, is_new.then_some(column), &changes)?;
                (Copies { file: Some(file), csv: None }, None)
            }
            Source::Text { delimiter: None } => {
                return Err(Refusal::bad_request(text!(
                    "The gradebook's columns were typed by hand. Save it as CSV or .xlsx."
                )));
            }
        };
        if let Some(file) = &copies.file {
            check_written(file, sheet, &changes)?;
        }
        Ok(copies)
    }

    /// The header and the students, without the columns of formulas, whose results would be the old ones.
    fn as_csv(&self, changes: &Changes) -> Vec<u8> {
        let student_lines: BTreeSet<usize> = self.students.iter().map(|student| student.line).collect();
        let students = self.rows.iter().filter(|row| student_lines.contains(&row.line));
        let mut rows = Vec::new();
        for row in [&self.header].into_iter().chain(self.rows_under_header()).chain(students) {
            let mut cells: Vec<String> = row.cells.iter().map(|text| without_formula(text)).collect();
            for (&column, value) in changes.cells.get(&row.line).into_iter().flatten() {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = match value {
                    Cell::Text(text) => without_formula(text),
                    Cell::Number(number, _) => number.to_string(),
                };
            }
            rows.push(cells);
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        for cells in &mut rows {
            cells.resize(width, String::new());
            for &column in self.formula_columns.range(..width).rev() {
                if !self.describes_students(column) {
                    cells.remove(column);
                }
            }
        }
        sheet(rows).into_bytes()
    }

    fn text_format(&self, delimiter: char) -> TextFormat {
        // A file of one column has no delimiter of its own.
        let has_commas = self.rows.iter().any(|row| row.cells.concat().contains(','));
        let delimiter = if self.header.cells.len() == 1 && !has_commas { ',' } else { delimiter };
        let has_decimal_comma = match (self.count_decimals(','), self.count_decimals('.')) {
            // Every platform reads 7.5. A spreadsheet that saves with semicolons would take it for a date.
            (0, 0) => self.layout.platform.is_none() && delimiter == ';',
            (commas, points) => commas > points,
        };
        TextFormat { delimiter, has_decimal_comma }
    }

    /// Three digits after the sign could be thousands.
    fn count_decimals(&self, sign: char) -> usize {
        let parted = self.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.split_once(sign));
        parted.filter(|(whole, fraction)| is_digits(whole) && is_digits(fraction) && fraction.len() != 3).count()
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn cell_in(rows: &[Row], line: usize, column: usize) -> &str {
    rows.binary_search_by_key(&line, |row| row.line).map_or("", |index| cell(&rows[index], column))
}

/// A workbook's text such as "=1+1" would become a formula in CSV. Numbers, and Moodle's "-" for no mark, must stay.
fn without_formula(text: &str) -> String {
    if text == "-" || number(text).is_some() { text.to_owned() } else { text_cell(text).into_owned() }
}

/// Reads the filled file again. Stray quotation marks could put a mark in another student's row.
fn check_written(file: &[u8], sheet: Option<&str>, changes: &Changes) -> Result<(), Refusal> {
    let Table { rows, .. } = Table::read(text!("filled gradebook"), file, sheet, None)?;
    for (&line, values) in &changes.cells {
        for (&column, value) in values {
            if let Cell::Number(mark, _) = value
                && number(cell_in(&rows, line, column)) != Some(*mark)
            {
                let message =
                    text!("The mark for row {line} cannot be written safely. Export the gradebook again.", line);
                return Err(Refusal::bad_request(message));
            }
        }
    }
    Ok(())
}
