//! Which cells of a table give an answer, and why the others do not.

use gnumber_engine::record::Row;
use gnumber_protocol::{Guess, Range, Text, quoted, text, typed_number};
use serde::Serialize;

use super::{columns::Layout, limits::first_few};
use crate::class_list::cell;

const CELL_CHARS_KEPT: usize = 40;
/// A teacher's own sums stand below her answers: "Mean", "2/3 of the average". Such a label has one of the first words,
/// and no others than the second.
const SUMMARY_WORDS: &str = "mean average avg median total target 平均 平均值 平均数 均值 中位数 合计 总计 黄金点";
const FILLER_WORDS: &str = "of the x class two thirds number guess";

/// A cell that gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Counted from 1.
    pub row: usize,
    /// Counted from 1.
    pub column: usize,
    /// The start of what it holds.
    pub text: String,
    /// Why it does not count.
    pub why: Why,
}

/// Why a cell does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    /// It is empty, or is text, or is outside the range.
    NoLegalNumber,
    /// Its row says no round.
    NoRound,
    /// Its row is labelled as a mean or a total.
    Summary,
    /// It seems to be the first half of a number with a decimal comma.
    SplitNumber,
}

pub(super) fn guess_in(row: &Row, column: usize, layout: &Layout, range: Range) -> Result<Guess, LeftOut> {
    judge(row, column, layout, range).map_err(|why| {
        let text = cell(row, column).chars().take(CELL_CHARS_KEPT).collect();
        LeftOut { row: row.line, column: column + 1, text, why }
    })
}

fn judge(row: &Row, column: usize, layout: &Layout, range: Range) -> Result<Guess, Why> {
    // Where commas part the cells, one inside "1,000" marks thousands.
    let is_thousands = layout.is_split_at_commas && cell(row, column).ends_with(",000");
    let number = typed_number(cell(row, column)).filter(|&number| range.contains(number) && !is_thousands);
    let guess = number.and_then(Guess::new).ok_or(Why::NoLegalNumber)?;
    let first_column = layout.columns.answers[0].min(column);
    let label = row.cells[..first_column].iter().rfind(|cell| !cell.is_empty());
    let is_too_long = layout.header.is_some_and(|header| row.cells.len() > header.cells.len());
    if label.is_some_and(|label| is_summary(label)) {
        Err(Why::Summary)
    } else if layout.is_split_at_commas && is_too_long && cell(row, column + 1).parse::<u64>().is_ok() {
        Err(Why::SplitNumber)
    } else if layout.columns.round.is_some_and(|round| cell(row, round).is_empty()) {
        Err(Why::NoRound)
    } else {
        Ok(guess)
    }
}

fn is_summary(label: &str) -> bool {
    let is_in = |known: &str, word: &str| known.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.clone().all(|word| is_in(SUMMARY_WORDS, word) || is_in(FILLER_WORDS, word))
        && words.clone().any(|word| is_in(SUMMARY_WORDS, word))
}

/// For each reason, how many cells were left out, and the first of them.
pub(super) fn notes_on(left_out: &[LeftOut], layout: &Layout) -> Vec<Text> {
    let mut notes = Vec::new();
    for why in [Why::NoLegalNumber, Why::NoRound, Why::Summary, Why::SplitNumber] {
        let cells = Vec::from_iter(left_out.iter().filter(|cell| cell.why == why));
        let count = cells.len();
        let rows = first_few(cells.iter().map(|cell| named(cell, layout)));
        notes.push(match why {
            _ if count == 0 => continue,
            Why::NoLegalNumber => text!(
                "Left out {count} answer that is no legal number: {rows}."
                    | "Left out {count} answers that are no legal number: {rows}.",
                count,
                rows,
            ),
            Why::NoRound => text!(
                "Left out {count} answer without a round: {rows}."
                    | "Left out {count} answers without a round: {rows}.",
                count,
                rows,
            ),
            Why::Summary => text!(
                "Left out {count} number that is labelled as a mean or a total: {rows}."
                    | "Left out {count} numbers that are labelled as a mean or a total: {rows}.",
                count,
                rows,
            ),
            Why::SplitNumber => text!(
                "Left out {count} answer that a comma has cut in two: {rows}. Write it with a decimal point."
                    | "Left out {count} answers that a comma has cut in two: {rows}. Write them with a decimal point.",
                count,
                rows,
            ),
        });
    }
    notes
}

fn named(cell: &LeftOut, layout: &Layout) -> Text {
    let holds = if cell.text.is_empty() { text!("a cell|empty") } else { quoted(&cell.text).into() };
    if layout.columns.answers.len() > 1 {
        text!("row {row} in column {column} ({holds})", row = cell.row, column = cell.column, holds)
    } else {
        text!("row {row} ({holds})", row = cell.row, holds)
    }
}
