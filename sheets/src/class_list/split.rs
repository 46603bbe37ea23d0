//! Splitting text into rows and cells, as a spreadsheet saved it or as somebody typed it.

use std::cmp::Reverse;

use gnumber_engine::record::{Row, split_rows};
use gnumber_protocol::{Refusal, limits};

use super::{
    cells::{has_digit, in_row, is_east_asian, is_email, is_number},
    headings::{TOP_ROWS, find_header},
};

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// Far more than any class, with its titles and subheads. The rest of a longer file is not worth splitting.
pub(super) const MOST_ROWS: usize = 4 * limits::PLAYERS;

/// Splits at the delimiter that gives the best header, or else at the commonest. Also returns that delimiter, if
/// the file was saved with it.
pub(super) fn split(saved: &str) -> Result<(Vec<Row>, Option<char>), Refusal> {
    // A Chinese keyboard's commas are delimiters only if the plain ones are not: remarks are full of them.
    let typed = saved.replace('，', ", ").replace('；', ";");
    for (text, fewest_roles) in [(saved, 1), (&typed, 1), (&spaces_to_tabs(&typed), 2)] {
        let fit = |delimiter| {
            let top = rows(text, delimiter, TOP_ROWS);
            find_header(&top).filter(|&(_, roles)| roles >= fewest_roles).map(|(row, roles)| (roles, row.cells.len()))
        };
        let fits = DELIMITERS.into_iter().filter_map(|delimiter| Some((fit(delimiter)?, delimiter)));
        if let Some((_, delimiter)) = fits.min_by_key(|&(fit, _)| Reverse(fit)) {
            return Ok((all_rows(text, delimiter)?, (text == saved).then_some(delimiter.into())));
        }
    }
    // "Lovelace, Ada" is one name.
    let is_last_first = |line: &str| line.matches([',', ';', '\t']).count() == usize::from(line.contains(", "));
    let is_names = typed.lines().all(is_last_first) && !has_digit(&typed) && !typed.contains(['|', '@']);
    let left_in_cells =
        |delimiter: &u8| rows(&typed, *delimiter, MOST_ROWS).iter().map(|row| row.cells.concat().len()).sum::<usize>();
    let delimiter = DELIMITERS.into_iter().min_by_key(left_in_cells).filter(|_| !is_names).unwrap_or(b'\t');
    Ok((all_rows(&typed, delimiter)?, (typed == saved).then_some(delimiter.into())))
}

fn all_rows(text: &str, delimiter: u8) -> Result<Vec<Row>, Refusal> {
    let rows = rows(text, delimiter, MOST_ROWS);
    let has_open_quote = !text.matches('"').count().is_multiple_of(2);
    match rows.iter().rfind(|row| has_open_quote && row.cells.iter().any(|cell| cell.contains('\n'))) {
        Some(row) => Err(in_row(row.line, "a quotation mark is never closed, and swallows the next rows. Remove it.")),
        None => Ok(rows),
    }
}

fn rows(text: &str, delimiter: u8, most: usize) -> Vec<Row> {
    // In `"Ada", "007"`, CSV would take the quotation marks after the space for text.
    let mut closed = String::with_capacity(text.len());
    for (index, piece) in text.split_inclusive('"').enumerate() {
        let before_quote = piece.strip_suffix('"').filter(|_| index % 2 == 0).map(|piece| piece.trim_end_matches(' '));
        match before_quote.filter(|before| before.ends_with([char::from(delimiter), '\n'])) {
            Some(before) => closed.extend([before, "\""]),
            None => closed.push_str(piece),
        }
    }
    split_rows(&closed, delimiter).take(most).collect()
}

/// Columns that were lined up by hand. A single space parts them only where no name has one: beside digits or Chinese.
fn spaces_to_tabs(text: &str) -> String {
    let is_latin = |c: char| c.len_utf8() < 3 && !c.is_ascii_digit();
    let mut spaced = String::new();
    for line in text.replace('\u{3000}', "  ").lines() {
        for cell in line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()) {
            for word in cell.split(' ') {
                if spaced.ends_with(|c| c != '\n' && c != '\t') {
                    spaced.push(if spaced.ends_with(is_latin) && word.starts_with(is_latin) { ' ' } else { '\t' });
                }
                spaced.push_str(word);
            }
            spaced.push('\t');
        }
        spaced.push('\n');
    }
    spaced
}

/// Parts the number from the name, if every row is a single cell that has both in the same order.
pub(super) fn part_numbers(rows: &mut [Row]) {
    for part in [number_and_name, name_and_number] {
        let cells = |row: &Row| if let [line] = &row.cells[..] { part(line) } else { None };
        if let Some(all) = rows.iter().map(cells).collect::<Option<Vec<_>>>() {
            rows.iter_mut().zip(all).for_each(|(row, cells)| row.cells = cells);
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
    let is_whole_name = |word: &str| word.chars().count() > 1 && word.chars().all(is_east_asian);
    let is_spaced = line.split_whitespace().count() > 2 && line.split_whitespace().all(is_whole_name);
    if !is_spaced && !line.contains('、') {
        return vec![row];
    }
    let line = row.cells.remove(0);
    let parts = line.split(|c: char| c == '、' || is_spaced && c.is_whitespace()).map(str::trim);
    // "1、张三" is a numbered line.
    let names = parts.filter(|part| !part.is_empty() && part.parse::<u8>().is_err());
    names.take(MOST_ROWS).filter_map(|name| Row::new(row.line, [name])).collect()
}
