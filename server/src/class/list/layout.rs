//! Finds a class list's delimiter, its header and the rows that should be students.

use gnumber_engine::record::{Row, split_rows};
use gnumber_protocol::{Refusal, quoted};

use super::{
    columns::{Columns, Role},
    in_row,
};

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// The header is among this many rows from the top.
const TOP_ROWS: usize = 20;
const MOST_COLUMNS: usize = 2000;
const TITLE_WORDS: &str = "class list roster course section term semester spring summer autumn fall winter students \
                           teacher instructor date exported generated printed report sheet sep";
const CHINESE_TITLE_WORDS: [&str; 8] = ["名单", "名單", "名册", "课程", "学期", "班", "教师", "日期"];

pub(super) struct Layout {
    pub(super) columns: Columns,
    /// How many cells a row may have.
    pub(super) width: usize,
    pub(super) rows: Vec<Row>,
}

pub(super) fn find(text: &str) -> Result<Layout, Refusal> {
    let text = text.replace('，', ", ").replace('；', ";");
    let mut headers: Vec<_> = DELIMITERS.iter().filter_map(|&by| Some((best_header(&text, by)?, by))).collect();
    headers.sort_by_key(|((row, columns), _)| std::cmp::Reverse((columns.roles(), row.cells.len())));
    if let Some(((header, columns), delimiter)) = headers.into_iter().next() {
        return below_header(rows_of(&text, delimiter)?, &header, columns);
    }
    let spaced = spaces_to_tabs(&text);
    match best_header(&spaced, b'\t').filter(|(_, columns)| columns.roles() > 1) {
        Some((header, columns)) => below_header(rows_of(&spaced, b'\t')?, &header, columns),
        None => without_header(&text),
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

fn best_header(text: &str, delimiter: u8) -> Option<(Row, Columns)> {
    let top = split_rows(text, delimiter).take(TOP_ROWS).filter(|row| row.cells.len() <= MOST_COLUMNS);
    let headers = top.map(|row| (Columns::of_header(&row.cells), row)).filter(|(columns, _)| columns.roles() > 0);
    headers.min_by_key(|(columns, _)| std::cmp::Reverse(columns.roles())).map(|(columns, row)| (row, columns))
}

fn rows_of(text: &str, delimiter: u8) -> Result<Vec<Row>, Refusal> {
    // Rows past the most students are refused later; a file of a million is not worth splitting.
    let rows: Vec<Row> = split_rows(text, delimiter).take(4 * gnumber_protocol::limits::PLAYERS).collect();
    let has_open_quote = !text.matches('"').count().is_multiple_of(2);
    match rows.iter().rfind(|row| has_open_quote && row.cells.iter().any(|cell| cell.contains('\n'))) {
        Some(row) => Err(in_row(row, "a quotation mark is never closed, and swallows the next rows. Remove it.")),
        None => Ok(rows),
    }
}

fn below_header(mut rows: Vec<Row>, header: &Row, mut columns: Columns) -> Result<Layout, Refusal> {
    let width = header.cells.len();
    let above = rows.iter().take_while(|row| row.line < header.line);
    // A sort can move the header down among the students, and a student can be called "Nick".
    let could_be_student = |&(index, row): &(usize, &Row)| {
        let is_full = row.cells.len() >= width && !row.cells.iter().any(String::is_empty);
        is_full && !has_title_words(row) && (width > 1 || index > 0 || columns.find(Role::Name).is_none())
    };
    if let Some((_, row)) = above.enumerate().find(could_be_student) {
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
    rows.retain(|row| row.line > header.line && !is_header(row));
    columns.retain(|at| rows.iter().any(|row| row.cells.get(at).is_some_and(|cell| !cell.is_empty())));
    columns.check_distinct(&header.cells).map_err(|problem| in_row(header, problem))?;
    Ok(Layout { columns, width, rows })
}

fn has_title_words(row: &Row) -> bool {
    let text = row.cells.join(" ").to_lowercase();
    text.starts_with('#')
        || text.contains([':', '：'])
        || CHINESE_TITLE_WORDS.iter().any(|word| text.contains(word))
        || text.split(|c: char| !c.is_alphabetic()).any(|word| TITLE_WORDS.split(' ').any(|title| title == word))
}

fn is_student_id(cell: &str) -> bool {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    2 * digits > cell.len() && !cell.contains([' ', ',', ';', '\t'])
}

/// One name a line, or a student number and a name in either order.
fn without_header(text: &str) -> Result<Layout, Refusal> {
    let mut layouts = Vec::new();
    for delimiter in DELIMITERS {
        layouts.push(rows_of(text, delimiter)?);
    }
    // The delimiter is one that the file has: splitting by it leaves fewer characters.
    let rows =
        layouts.into_iter().min_by_key(|rows| rows.iter().flat_map(|row| &row.cells).map(String::len).sum::<usize>());
    let mut rows = rows.unwrap_or_default();
    let is_last_first = |line: &str| line.matches([',', ';', '\t']).count() == usize::from(line.contains(", "));
    if text.lines().all(is_last_first) && !text.contains(|c: char| c.is_ascii_digit() || c == '|') && rows.len() > 1 {
        rows = rows_of(text, b'\t')?;
    }
    for row in &mut rows {
        row.cells.retain(|cell| !cell.is_empty());
    }
    if rows.iter().all(|row| row.cells.len() == 1) {
        split_off_numbers(&mut rows);
    }
    let is_all_ids = |at: usize| rows.iter().all(|row| row.cells.get(at).is_some_and(|cell| is_student_id(cell)));
    let (width, columns) = match (rows.iter().map(|row| row.cells.len()).max(), is_all_ids(0), is_all_ids(1)) {
        (None | Some(1), true, _) => (1, Columns::new([(Role::StudentId, 0)])),
        (Some(1), false, _) => (1, Columns::new([(Role::Name, 0)])),
        (Some(2), true, false) => (2, Columns::new([(Role::StudentId, 0), (Role::Name, 1)])),
        (Some(2), false, true) => (2, Columns::new([(Role::Name, 0), (Role::StudentId, 1)])),
        _ => {
            let row = rows.iter().find(|row| row.cells.len() > 1).unwrap_or(&rows[0]);
            let problem = format!(
                "there are several columns ({}), and no header says what they are. Put a row above the students that \
                 names them: \"name\", \"student id\", \"display name\".",
                quoted(&row.cells.join(", "))
            );
            return Err(in_row(row, problem));
        }
    };
    if width == 1 {
        check_no_title(&rows)?;
    }
    Ok(Layout { columns, width, rows })
}

/// "1. Ada" is a numbered line, and "20230001 Ada" has a student number, if every line is so.
fn split_off_numbers(rows: &mut [Row]) {
    let split = |row: &Row| {
        let line = &row.cells[0];
        let (number, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).filter(|&digits| digits > 0)?);
        let name = rest.strip_prefix(['.', ')', '、', ' ', '\u{3000}'])?.trim().to_owned();
        let has_letters = name.contains(char::is_alphabetic);
        has_letters.then(|| if number.len() > 3 { vec![number.to_owned(), name] } else { vec![name] })
    };
    if let Some(all) = rows.iter().map(split).collect::<Option<Vec<_>>>() {
        rows.iter_mut().zip(all).for_each(|(row, cells)| row.cells = cells);
    }
}

fn check_no_title(rows: &[Row]) -> Result<(), Refusal> {
    let [first, others @ ..] = rows else { return Ok(()) };
    let has_digit = |row: &Row| row.cells[0].contains(|c: char| c.is_ascii_digit());
    let is_odd_one = has_digit(first) && !others.iter().any(has_digit);
    let has_gap = |pair: &[Row]| pair[1].line > pair[0].line + 1;
    let stands_apart = others.len() > 1 && has_gap(rows) && !others.windows(2).any(has_gap);
    if others.is_empty() || !(has_title_words(first) || is_odd_one || stands_apart) {
        return Ok(());
    }
    let problem = format!(
        "{} could be a title or a student. Put a line that says \"name\" above the first student.",
        quoted(&first.cells[0])
    );
    Err(in_row(first, problem))
}
