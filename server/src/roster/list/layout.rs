//! Finds a class list's delimiter, its header and the rows that should be students.

use std::cmp::Reverse;

use gnumber_engine::record::{Row, split_rows};
use gnumber_protocol::{Refusal, quoted};

use super::{
    asides,
    columns::{Columns, Role},
    contents, headerless, in_row,
};

pub(super) const DELIMITERS: [u8; 4] = *b"\t,;|";
/// The header is among this many rows from the top.
const TOP_ROWS: usize = 20;
/// Rows past the most students are refused later; a file of a million is not worth splitting.
pub(super) const MOST_ROWS: usize = 4 * gnumber_protocol::limits::PLAYERS;
const MOST_COLUMNS: usize = 2000;
const TITLE_WORDS: &str = "class list roster course section term semester spring summer autumn fall winter students \
                           teacher instructor date exported generated printed report sheet sep";
const CHINESE_TITLE_WORDS: [&str; 8] = ["名单", "名單", "名册", "课程", "学期", "班", "教师", "日期"];

pub(super) struct Layout {
    pub(super) columns: Columns,
    /// How many cells a row may have.
    pub(super) width: usize,
    pub(super) rows: Vec<Row>,
    /// Titles, subheads and totals.
    pub(super) skipped: Vec<Row>,
    /// What was guessed about the columns.
    pub(super) notes: Vec<String>,
}

pub(super) fn find(saved: &str) -> Result<Layout, Refusal> {
    // A Chinese keyboard's commas are delimiters only if the plain ones are not: remarks are full of them.
    let text = saved.replace('，', ", ").replace('；', ";");
    for text in [saved, &text] {
        let headers = DELIMITERS.iter().filter_map(|&delimiter| Some((best_header(text, delimiter)?, delimiter)));
        let best = headers.min_by_key(|((row, columns), _)| Reverse((columns.roles(), row.cells.len())));
        if let Some(((header, columns), delimiter)) = best {
            return below_header(rows_of(text, delimiter)?, &header, columns);
        }
    }
    let spaced = spaces_to_tabs(&text);
    match best_header(&spaced, b'\t').filter(|(_, columns)| columns.roles() > 1) {
        Some((header, columns)) => below_header(rows_of(&spaced, b'\t')?, &header, columns),
        None => headerless::find(&text),
    }
}

/// Columns that were lined up by hand. A single space parts them only where no name has one: beside digits or Chinese.
fn spaces_to_tabs(text: &str) -> String {
    let is_latin = |c: Option<char>| c.is_some_and(|c| c.len_utf8() < 3 && !c.is_ascii_digit());
    let mut spaced = String::new();
    for line in text.lines() {
        let line = line.replace('\u{3000}', "  ");
        for cell in line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()) {
            for (at, c) in cell.char_indices() {
                let is_in_name = || is_latin(cell[..at].chars().next_back()) && is_latin(cell[at + 1..].chars().next());
                spaced.push(if c == ' ' && !is_in_name() { '\t' } else { c });
            }
            spaced.push('\t');
        }
        spaced.push('\n');
    }
    spaced
}

/// `"Ada", "007"` without the space, after which CSV would take the quotation marks for text.
fn close_up_quotes(text: &str, delimiter: u8) -> String {
    let mut closed = String::with_capacity(text.len());
    for (index, piece) in text.split_inclusive('"').enumerate() {
        let before_quote = piece.strip_suffix('"').filter(|_| index % 2 == 0).map(|piece| piece.trim_end_matches(' '));
        match before_quote.filter(|before| before.ends_with([char::from(delimiter), '\n'])) {
            Some(before) => closed.extend([before, "\""]),
            None => closed.push_str(piece),
        }
    }
    closed
}

fn best_header(text: &str, delimiter: u8) -> Option<(Row, Columns)> {
    let top: Vec<Row> = split_rows(&close_up_quotes(text, delimiter), delimiter).take(TOP_ROWS).collect();
    // Sid is a heading only above numbers.
    let is_student = |row: &Row, columns: &Columns| {
        let sid = row.cells.iter().position(|cell| cell.eq_ignore_ascii_case("sid")).filter(|_| columns.roles() == 1);
        sid.is_some_and(|at| !top.iter().filter_map(|row| row.cells.get(at)).any(|cell| contents::is_student_id(cell)))
    };
    let rows =
        top.iter().filter(|row| row.cells.len() <= MOST_COLUMNS).map(|row| (row, Columns::of_header(&row.cells)));
    let headers = rows.filter(|(row, columns)| columns.roles() > 0 && !is_student(row, columns));
    headers.min_by_key(|(_, columns)| Reverse(columns.roles())).map(|(row, columns)| (row.clone(), columns))
}

pub(super) fn rows_of(text: &str, delimiter: u8) -> Result<Vec<Row>, Refusal> {
    let rows: Vec<Row> = split_rows(&close_up_quotes(text, delimiter), delimiter).take(MOST_ROWS).collect();
    let has_open_quote = !text.matches('"').count().is_multiple_of(2);
    match rows.iter().rfind(|row| has_open_quote && row.cells.iter().any(|cell| cell.contains('\n'))) {
        Some(row) => Err(in_row(row, "a quotation mark is never closed, and swallows the next rows. Remove it.")),
        None => Ok(rows),
    }
}

fn below_header(mut rows: Vec<Row>, header: &Row, mut columns: Columns) -> Result<Layout, Refusal> {
    let width = header.cells.len();
    let mut skipped: Vec<Row> = rows.extract_if(.., |row| row.line < header.line).collect();
    rows.retain(|row| row.line > header.line);
    // A sort can move the header down among the students, and a name can be a heading too.
    let could_be_student = |&(index, row): &(usize, &Row)| {
        let is_full = row.cells.len() >= width && !row.cells.iter().any(String::is_empty);
        let may_be_title = width == 1 && index == 0 && columns.find(Role::Name).is_some();
        is_full && !has_title_words(row) && (!may_be_title || fits_among(row, header, &rows))
    };
    if let Some((_, row)) = skipped.iter().enumerate().find(could_be_student) {
        let problem = format!(
            "{} stands above what looks like the header, row {}. If it is a title, delete it. If it is a student, \
             put a header such as \"student name\" in the first row.",
            quoted(&row.cells.join(", ")),
            header.line
        );
        return Err(in_row(row, problem));
    }
    // Printed lists repeat the header on each page, and some have it again in another language.
    let is_header = |row: &Row| {
        let is_sure = width > 1 || row.line == header.line + 1 && columns.find(Role::Name).is_some();
        row.cells == header.cells || is_sure && Columns::of_header(&row.cells).repeats(&columns)
    };
    rows.retain(|row| !is_header(row));
    // In a list of nothing but display names, "Group A" is a player.
    if width > 1 || columns.find(Role::DisplayName).or(columns.find(Role::Team)).is_none() {
        skipped.extend(asides::take(&mut rows));
    }
    columns.retain(|at| rows.iter().any(|row| row.cells.get(at).is_some_and(|cell| !cell.is_empty())));
    columns.check_distinct(&header.cells).map_err(|problem| in_row(header, problem))?;
    let notes = contents::complete(&mut columns, &header.cells, &rows).map_err(|problem| in_row(header, problem))?;
    Ok(Layout { columns, width, rows, skipped, notes })
}

/// Whether the line above a lone heading is like the names below: one word as they are, or in order with them.
fn fits_among(line: &Row, header: &Row, names: &[Row]) -> bool {
    let is_word = |row: &Row| row.cells[0].is_ascii() && !row.cells[0].contains(' ');
    let is_sorted = [line, header].into_iter().chain(names).map(|row| row.cells[0].to_lowercase()).is_sorted();
    line.line + 1 == header.line
        && !line.cells[0].contains(|c: char| c.is_ascii_digit())
        && (is_sorted && header.cells[0].is_ascii() || is_word(line) && names.iter().all(is_word))
}

pub(super) fn has_title_words(row: &Row) -> bool {
    let text = row.cells.join(" ").to_lowercase();
    text.starts_with('#')
        || text.contains([':', '：'])
        || CHINESE_TITLE_WORDS.iter().any(|word| text.contains(word))
        || text.split(|c: char| !c.is_alphabetic()).any(|word| TITLE_WORDS.split(' ').any(|title| title == word))
}
