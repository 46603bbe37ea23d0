//! Class lists without a header.

use gnumber_engine::record::Row;
use gnumber_protocol::{Refusal, quoted};

use super::{
    columns::{Columns, Role},
    in_row,
    layout::{DELIMITERS, Layout, has_title_words, is_student_id, rows_of},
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
