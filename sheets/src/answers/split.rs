//! Splitting the text of a table of answers. Its numbers show what the delimiter is, since it may have no known heading.

use std::cmp::Reverse;

use gnumber_engine::record::{Row, split_rows};
use gnumber_protocol::{Refusal, typed_number};

use super::limits::{MOST_ROWS, too_large};
use crate::class_list::{Split, spaces_to_tabs, split_at};

/// Of two that fit equally, the first is taken. A comma comes last, because it can be a decimal one.
const DELIMITERS: [u8; 4] = *b"\t;|,";
/// The delimiter is judged by the start of the file.
const TOP_BYTES: usize = 64 << 10;
/// An empty cell is one byte in the file, and 24 in memory.
const MOST_CELLS: usize = 3_000_000;

pub(super) fn split(text: &str) -> Result<Split, Refusal> {
    match delimiter_of(top_of(text)) {
        Some(delimiter) => split_within_limits(text, delimiter, true),
        // It was typed, or copied from a chat: "Ada Li 35".
        None => split_within_limits(&spaces_to_tabs(&text.replace(['，', '；'], "  ")), b'\t', false),
    }
}

fn split_within_limits(text: &str, delimiter: u8, is_as_saved: bool) -> Result<Split, Refusal> {
    if text.bytes().filter(|&byte| byte == delimiter).count() > MOST_CELLS {
        return Err(too_large());
    }
    split_at(text, delimiter, is_as_saved, MOST_ROWS + 1)
}

fn top_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(TOP_BYTES)]
}

/// The one that puts a number beside another cell in most rows. There is none if no row has a number at all.
fn delimiter_of(top: &str) -> Option<u8> {
    let mut fits = Vec::new();
    for delimiter in DELIMITERS {
        if delimiter == b',' && has_only_decimal_commas(top) {
            continue;
        }
        let rows = Vec::from_iter(split_rows(top, delimiter).filter(has_number));
        let with_neighbours = rows.iter().filter(|row| row.cells.len() > 1).count();
        if !rows.is_empty() {
            fits.push((delimiter, (with_neighbours, rows.len())));
        }
    }
    fits.into_iter().min_by_key(|&(_, fit)| Reverse(fit)).map(|(delimiter, _)| delimiter)
}

/// "35,5" is one number if another line has a number or a heading alone. Under "id,guess" it is two.
fn has_only_decimal_commas(top: &str) -> bool {
    let lines = Vec::from_iter(top.lines().filter(|line| !line.trim().is_empty()));
    let with_comma = Vec::from_iter(lines.iter().filter(|line| line.contains(',')));
    with_comma.len() < lines.len() && with_comma.iter().all(|line| typed_number(line).is_some())
}

fn has_number(row: &Row) -> bool {
    row.cells.iter().any(|cell| typed_number(cell).is_some())
}

/// Whether it starts as a classic table does: two counts, and below them G and two numbers for each seat.
pub(super) fn starts_as_classic_table(text: &str) -> bool {
    let top = top_of(text);
    DELIMITERS.into_iter().chain(*b" ").any(|delimiter| {
        let mut rows = split_rows(top, delimiter).skip_while(|row| !has_number(row));
        let counts = rows.next().and_then(width_if_all_numbers);
        let first_round = rows.next().and_then(width_if_all_numbers);
        counts == Some(2) && first_round > Some(2)
    })
}

fn width_if_all_numbers(row: Row) -> Option<usize> {
    row.cells.iter().all(|cell| typed_number(cell).is_some()).then_some(row.cells.len())
}
