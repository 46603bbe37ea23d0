//! Class lists without a header.

use gnumber_engine::record::Row;
use gnumber_protocol::{Refusal, quoted};

use super::{
    asides,
    columns::{Columns, Role},
    contents::{counts_rows, is_email, is_student_id},
    in_row,
    layout::{DELIMITERS, Layout, has_title_words, rows_of},
    student::is_east_asian,
};

/// One name a line, or a student number and a name in either order.
pub(super) fn find(text: &str) -> Result<Layout, Refusal> {
    let mut layouts = Vec::new();
    for delimiter in DELIMITERS {
        layouts.push(rows_of(text, delimiter)?);
    }
    // The delimiter is one that the file has: splitting by it leaves fewer characters.
    let rows =
        layouts.into_iter().min_by_key(|rows| rows.iter().flat_map(|row| &row.cells).map(String::len).sum::<usize>());
    let mut rows = rows.unwrap_or_default();
    let is_last_first = |line: &str| line.matches([',', ';', '\t']).count() == usize::from(line.contains(", "));
    if text.lines().all(is_last_first)
        && !text.contains(|c: char| c.is_ascii_digit() || c == '|' || c == '@')
        && rows.len() > 1
    {
        rows = rows_of(text, b'\t')?;
    }
    for row in &mut rows {
        row.cells.retain(|cell| !cell.is_empty());
    }
    let skipped = asides::take(&mut rows);
    if rows.iter().all(|row| row.cells.len() > 1)
        && let Some(counter) = (0..2).find(|&at| counts_rows(&rows, at))
    {
        rows.iter_mut().for_each(|row| drop(row.cells.remove(counter)));
    }
    split_every_line(&mut rows, number_and_name);
    split_every_line(&mut rows, name_and_id);
    let is_id = |cell: &String| is_student_id(cell) || is_email(cell);
    let is_all_ids = |at: usize| rows.iter().all(|row| row.cells.get(at).is_some_and(is_id));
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
    Ok(Layout { columns, width, rows, skipped, notes: Vec::new() })
}

/// Splits the lines only if every one is a single cell that `split` understands.
fn split_every_line(rows: &mut [Row], split: fn(&str) -> Option<Vec<String>>) {
    let cells = |row: &Row| if let [line] = &row.cells[..] { split(line) } else { None };
    if let Some(all) = rows.iter().map(cells).collect::<Option<Vec<_>>>() {
        rows.iter_mut().zip(all).for_each(|(row, cells)| row.cells = cells);
    }
}

/// "1. Ada" is a numbered line, and "20230001 Ada" has a student number.
fn number_and_name(line: &str) -> Option<Vec<String>> {
    let (number, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).filter(|&digits| digits > 0)?);
    let name = rest.strip_prefix(['.', ')', '、', ' ', '\u{3000}']).or(rest.starts_with(is_east_asian).then_some(rest));
    let name = name?.trim().to_owned();
    let has_letters = name.contains(char::is_alphabetic);
    has_letters.then(|| if number.len() > 3 { vec![number.to_owned(), name] } else { vec![name] })
}

/// "Ada Li 20230001", "李雷20230001" and "Ada Li <ada@example.org>".
fn name_and_id(line: &str) -> Option<Vec<String>> {
    let name = line.trim_end_matches(|c: char| c.is_ascii_graphic());
    let id = line[name.len()..].trim_matches(['<', '>', '(', ')']);
    let is_id = is_email(id) || is_student_id(id) && id.len() > 4;
    (is_id && name.contains(char::is_alphabetic)).then(|| vec![name.trim().to_owned(), id.to_owned()])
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
