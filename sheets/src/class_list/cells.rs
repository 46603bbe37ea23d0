//! What a cell looks like, and how a row is refused.

use std::collections::HashSet;

use gnumber_engine::record::Row;
use gnumber_protocol::{Refusal, Text, text};

pub(crate) fn cell(row: &Row, column: usize) -> &str {
    row.cells.get(column).map_or("", String::as_str)
}

pub(super) fn filled_cells(row: &Row) -> Vec<&str> {
    row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect()
}

pub(super) fn is_filled(rows: &[Row], column: usize) -> bool {
    rows.iter().any(|row| !cell(row, column).is_empty())
}

/// Whether most rows have such a cell in this column, and nearly each its own.
pub(super) fn tells_apart(rows: &[Row], column: usize, is_such: impl Fn(&str) -> bool) -> bool {
    let cells: Vec<&str> = rows.iter().map(|row| cell(row, column)).filter(|cell| is_such(cell)).collect();
    let distinct: HashSet<&str> = cells.iter().copied().collect();
    2 * cells.len() > rows.len() && 4 * distinct.len() > 3 * cells.len()
}

/// In lower case, with single spaces and plain brackets.
pub(crate) fn folded(text: &str) -> String {
    let text = text.to_lowercase().replace('（', "(").replace('）', ")").replace('：', ":");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether it is mostly digits, as "s0731" is.
pub(super) fn is_number(cell: &str) -> bool {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    2 * digits > cell.len() && !cell.contains([' ', ',', ';', '\t'])
}

pub(super) fn is_email(cell: &str) -> bool {
    let is_address = |(user, host): (&str, &str)| !user.is_empty() && host.contains('.');
    cell.split_once('@').is_some_and(is_address) && !cell.contains([' ', ',', ';'])
}

pub(super) fn has_digit(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn is_east_asian(c: char) -> bool {
    c >= '\u{2e80}'
}

pub(super) fn join_names(given: &str, family: &str) -> String {
    let is_family_first = given.chars().chain(family.chars()).all(is_east_asian);
    if is_family_first { format!("{family}{given}") } else { format!("{given} {family}") }
}

/// Whether any word of `text` is among the `known` ones, which are in lower case with spaces between them.
pub(super) fn has_word(text: &str, known: &str) -> bool {
    text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| known.split(' ').any(|known| known == word))
}

/// A refusal that names the row at fault, counted from 1.
pub fn in_row(line: usize, problem: Text) -> Refusal {
    Refusal::bad_request(text!("Row {line}: {problem}", line, problem))
}
