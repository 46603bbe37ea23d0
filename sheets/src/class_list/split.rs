//! Splitting text into rows and cells, as a spreadsheet saved it or as somebody typed it.

use std::cmp::Reverse;

use gnumber_engine::record::{Row, split_rows};
use gnumber_protocol::{Refusal, limits, text};

use super::{
    cells::{has_digit, in_row, is_east_asian, is_email, is_number},
    headings::{TOP_ROWS, find_header},
};

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// Far more than any class, with its titles and subheads. The rest of a longer file is not worth splitting.
pub(super) const MOST_ROWS: usize = 4 * limits::PLAYERS;

pub(crate) struct Split {
    pub(crate) rows: Vec<Row>,
    /// None unless the file was saved with it.
    pub(crate) delimiter: Option<char>,
    /// Whether the rows have unequal numbers of cells, empty ones included.
    pub(crate) is_ragged: bool,
}

/// Splits at the delimiter that gives the best header, or else at the commonest.
pub(super) fn split(saved: &str) -> Result<Split, Refusal> {
    // A Chinese keyboard's commas are delimiters only if the plain ones are not: remarks are full of them.
    let typed = saved.replace('，', ", ").replace('；', ";");
    let lined_up = spaces_to_tabs(&typed);
    for (text, fewest_roles) in [(saved, 1), (&typed, 1), (&lined_up, 2)] {
        if let Some(delimiter) = delimiter_of_header(text, fewest_roles) {
            return split_at(text, delimiter, text == saved, MOST_ROWS);
        }
    }
    let delimiter = if is_one_name_a_line(&typed) { b'\t' } else { commonest_delimiter(&typed) };
    split_at(&typed, delimiter, typed == saved, MOST_ROWS)
}

/// The delimiter whose header names the most roles, and then has the most cells.
fn delimiter_of_header(text: &str, fewest_roles: usize) -> Option<u8> {
    let mut fits = Vec::new();
    for delimiter in DELIMITERS {
        if let Some((header, roles)) = find_header(&rows(text, delimiter, TOP_ROWS))
            && roles >= fewest_roles
        {
            fits.push((delimiter, (roles, header.cells.len())));
        }
    }
    fits.into_iter().min_by_key(|&(_, fit)| Reverse(fit)).map(|(delimiter, _)| delimiter)
}

/// "Lovelace, Ada" is one name.
fn is_one_name_a_line(text: &str) -> bool {
    let has_only_such_commas =
        text.lines().all(|line| line.matches([',', ';', '\t']).count() == usize::from(line.contains(", ")));
    has_only_such_commas && !has_digit(text) && !text.contains(['|', '@'])
}

/// The one that leaves the least text in the cells.
fn commonest_delimiter(text: &str) -> u8 {
    let commonest = DELIMITERS.into_iter().min_by_key(|&delimiter| {
        rows(text, delimiter, MOST_ROWS).iter().map(|row| row.cells.concat().len()).sum::<usize>()
    });
    commonest.unwrap_or(b'\t')
}

pub(crate) fn split_at(text: &str, delimiter: u8, is_as_saved: bool, most_rows: usize) -> Result<Split, Refusal> {
    let rows = rows(text, delimiter, most_rows);
    let has_open_quote = !text.matches('"').count().is_multiple_of(2);
    if has_open_quote && let Some(row) = rows.iter().rfind(|row| row.cells.iter().any(|cell| cell.contains('\n'))) {
        return Err(in_row(
            row.line,
            text!("a quotation mark is never closed, and swallows the next rows. Remove it."),
        ));
    }
    let mut strict_reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
    let is_ragged = strict_reader.byte_records().take(MOST_ROWS).any(|record| record.is_err());
    Ok(Split { rows, delimiter: is_as_saved.then_some(delimiter.into()), is_ragged })
}

fn rows(text: &str, delimiter: u8, most: usize) -> Vec<Row> {
    // In `"Ada", "007"`, CSV would take the quotation marks after the space for text.
    let mut tidy = String::with_capacity(text.len());
    for (index, piece) in text.split_inclusive('"').enumerate() {
        let is_outside_quotes = index % 2 == 0;
        match piece.strip_suffix('"').map(|piece| piece.trim_end_matches(' ')) {
            Some(before) if is_outside_quotes && before.ends_with([char::from(delimiter), '\n']) => {
                tidy.extend([before, "\""]);
            }
            _ => tidy.push_str(piece),
        }
    }
    split_rows(&tidy, delimiter).take(most).collect()
}

/// Columns that were lined up by hand. A single space parts them only where no name has one: beside digits or Chinese.
pub(crate) fn spaces_to_tabs(text: &str) -> String {
    let mut spaced = String::new();
    for line in text.replace('\u{3000}', "  ").lines() {
        for cell in line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()) {
            for word in cell.split(' ') {
                if spaced.ends_with(|c| c != '\n' && c != '\t') {
                    let is_in_name = spaced.ends_with(may_border_space) && word.starts_with(may_border_space);
                    spaced.push(if is_in_name { ' ' } else { '\t' });
                }
                spaced.push_str(word);
            }
            spaced.push('\t');
        }
        spaced.push('\n');
    }
    spaced
}

fn may_border_space(c: char) -> bool {
    c.len_utf8() < 3 && !c.is_ascii_digit()
}

/// Parts the number from the name, if every row is a single cell that has both in the same order.
pub(super) fn part_numbers(rows: &mut [Row]) {
    for part in [number_and_name, name_and_number] {
        if rows.iter().any(|row| row.cells.len() != 1) {
            return;
        }
        let parted: Option<Vec<Vec<String>>> = rows.iter().map(|row| part(&row.cells[0])).collect();
        for (row, cells) in rows.iter_mut().zip(parted.unwrap_or_default()) {
            row.cells = cells;
        }
    }
}

/// "1. Ada" is a numbered line, and "20230001 Ada" has a student number.
fn number_and_name(line: &str) -> Option<Vec<String>> {
    let (number, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).filter(|&digits| digits > 0)?);
    let name = rest.strip_prefix(['.', ')', '、', ' ', '\u{3000}']).or(rest.starts_with(is_east_asian).then_some(rest));
    let name = name.filter(|name| name.contains(char::is_alphabetic))?.trim().to_owned();
    Some(if number.len() > 3 { vec![number.to_owned(), name] } else { vec![name] })
}

/// "Ada Li 20230001", "李雷20230001" and "Ada Li <ada@example.org>".
fn name_and_number(line: &str) -> Option<Vec<String>> {
    let name = line.trim_end_matches(|c: char| c.is_ascii_graphic());
    let id = line[name.len()..].trim_matches(['<', '>', '(', ')']);
    let is_id = is_email(id) || is_number(id) && id.len() > 4;
    (is_id && name.contains(char::is_alphabetic)).then(|| vec![name.trim().to_owned(), id.to_owned()])
}

/// A row for each name, where a line has several: "张三、李四", or three or more with spaces between.
pub(super) fn one_name_a_row(mut row: Row) -> Vec<Row> {
    let [line] = &row.cells[..] else { return vec![row] };
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_spaced =
        words.len() > 2 && words.iter().all(|word| word.chars().count() > 1 && word.chars().all(is_east_asian));
    if !is_spaced && !line.contains('、') {
        return vec![row];
    }
    let line = row.cells.remove(0);
    let parts = line.split(|c: char| c == '、' || is_spaced && c.is_whitespace()).map(str::trim);
    // "1、张三" is a numbered line.
    let names = parts.filter(|part| !part.is_empty() && part.parse::<u8>().is_err());
    names.take(MOST_ROWS).filter_map(|name| Row::new(row.line, [name])).collect()
}
