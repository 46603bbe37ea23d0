//! Finding the columns that no heading gives away, and asking the teacher where a table has two readings.

use gnumber_engine::record::Row;
use gnumber_protocol::{Refusal, Text, quoted, text};

use super::{
    asides,
    cells::{cell, has_digit, has_word, in_row, is_email, is_filled, is_number, tells_apart},
    headings::{Role, role_of},
    layout::Layout,
};

const NUMBER_WORDS: &str = "id number no nr num code 编号";
const OTHER_NUMBERS: [&str; 10] =
    ["phone", "mobile", "tel", "cell", "contact", "room", "seat", "post", "zip", "parent"];

/// Finds the numbers and the names that no heading gave away.
pub(super) fn columns(layout: &mut Layout) -> Result<(), Refusal> {
    let mut free: Vec<usize> = (0..layout.width()).filter(|&column| is_free(layout, column)).collect();
    if layout.width() > 1
        && let Some(counter) = free.iter().position(|&column| column < 2 && counts_rows(&layout.rows, column))
    {
        free.remove(counter);
    }
    let Some(header_line) = layout.header.as_ref().map(|header| header.line) else {
        return without_header(layout, &free);
    };
    check_no_twins(layout, &free).map_err(|problem| in_row(header_line, problem))?;
    find_numbers(layout, &free);
    find_names(layout, &free).map_err(|problem| in_row(header_line, problem).in_field("real_name"))
}

fn is_free(layout: &Layout, column: usize) -> bool {
    is_filled(&layout.rows, column) && !layout.columns.values().any(|&taken| taken == column)
}

fn counts_rows(rows: &[Row], column: usize) -> bool {
    rows.iter().enumerate().all(|(index, row)| cell(row, column) == (index + 1).to_string())
}

/// A printed list may have two students side by side, under the same headings.
fn check_no_twins(layout: &Layout, free: &[usize]) -> Result<(), Text> {
    for (_, &column) in layout.columns.range(..=Role::StudentId) {
        let Some(role) = role_of(layout.heading(column)) else { continue };
        if let Some(&twin) = free.iter().find(|&&other| role_of(layout.heading(other)) == Some(role)) {
            return Err(text!(
                "columns {one} and {other} are alike. Keep one, with one student a row.",
                one = layout.named(column),
                other = layout.named(twin)
            ));
        }
    }
    Ok(())
}

fn find_numbers(layout: &mut Layout, free: &[usize]) {
    // Addresses only stand in for the numbers.
    if layout.column(Role::StudentId).is_some_and(|column| !tells_apart(&layout.rows, column, is_email)) {
        return;
    }
    let mut candidates = free.to_vec();
    candidates.retain(|&column| tells_apart(&layout.rows, column, |id| is_number(id) && id.len() > 2));
    if let Some(&column) = candidates.iter().find(|&&column| says_number(layout.heading(column))) {
        layout.columns.insert(Role::StudentId, column);
        layout.notes.push(text!("Column {column} was read as the student numbers.", column = layout.named(column)));
    } else if let Some(&column) = candidates.first() {
        layout.notes.push(text!(
            "Column {column} was not read. If it holds the student numbers, pick it.",
            column = layout.named(column)
        ));
    }
}

/// "Campus ID", "Candidate #" and "Student", but not "Phone number".
fn says_number(heading: &str) -> bool {
    let heading = heading.to_lowercase().replace('#', " no");
    matches!(role_of(&heading), Some((Role::Name, _)))
        || has_word(&heading, NUMBER_WORDS) && !OTHER_NUMBERS.iter().any(|other| heading.contains(other))
}

fn find_names(layout: &mut Layout, free: &[usize]) -> Result<(), Text> {
    if layout.has_names() {
        return Ok(());
    }
    let mut candidates = free.to_vec();
    candidates.retain(|&column| role_of(layout.heading(column)).is_none());
    candidates.retain(|&column| layout.width() == 1 || tells_apart(&layout.rows, column, could_be_name));
    match candidates[..] {
        [] => {}
        [column] => {
            layout.columns.insert(Role::Name, column);
            layout.notes.push(text!("Column {column} was read as the real names.", column = layout.named(column)));
        }
        [one, other, ..] => {
            return Err(text!(
                "the names could be in column {one} or {other}. Pick the columns of the real name.",
                one = layout.named(one),
                other = layout.named(other)
            ));
        }
    }
    Ok(())
}

fn could_be_name(cell: &str) -> bool {
    cell.matches(char::is_alphabetic).count() > 1 && !has_digit(cell) && !cell.contains('@')
}

/// There may be one column of names, and one of numbers or addresses.
fn without_header(layout: &mut Layout, free: &[usize]) -> Result<(), Refusal> {
    for &column in free {
        let holds_ids = layout.rows.iter().map(|row| cell(row, column)).all(|id| is_number(id) || is_email(id));
        let role = if holds_ids { Role::StudentId } else { Role::Name };
        if layout.columns.insert(role, column).is_some() {
            let row = layout.rows.iter().find(|row| row.cells.len() > column).unwrap_or(&layout.rows[0]);
            let problem = text!(
                "there are several columns ({row}), and no known heading says what they are. Pick them, or head them \
                 \"name\", \"student id\" and \"display name\".",
                row = quoted(&row.cells.join(", "))
            );
            return Err(in_row(row.line, problem).in_field("real_name"));
        }
    }
    Ok(())
}

/// Refuses a row that could as well be a student as a title or a heading.
pub(super) fn check_start(layout: &Layout) -> Result<(), Refusal> {
    let doubtful = match &layout.header {
        Some(header) => layout.skipped.iter().find(|row| could_be_student(row, header, layout)),
        None => layout.rows.first().filter(|_| layout.width() == 1 && could_start_with_title(&layout.rows)),
    };
    doubtful.map_or(Ok(()), |row| Err(question_about(row)))
}

pub(super) fn question_about(row: &Row) -> Refusal {
    let problem = text!(
        "{row} could be a title, a heading or a student. Pick the header row, or say that there is none, or make the \
         first row a header such as \"name\".",
        row = quoted(&row.cells.join(", "))
    );
    in_row(row.line, problem).in_field("header_row")
}

/// A sort can move the header down among the students, and a student's name can be a heading too.
fn could_be_student(row: &Row, header: &Row, layout: &Layout) -> bool {
    let is_full = row.cells.len() >= header.cells.len() && !row.cells.iter().any(String::is_empty);
    if row.line > header.line || !is_full || asides::is_title(row) {
        return false;
    }
    if header.cells.len() > 1 || layout.column(Role::Name).is_none() {
        return true;
    }
    // Above a lone "Name" there is usually a title, unless the row looks like the names below.
    let is_sorted = [row, header].into_iter().chain(&layout.rows).is_sorted_by_key(|row| row.cells[0].to_lowercase());
    let is_alike = is_sorted && header.cells[0].is_ascii() || is_one_word(row) && layout.rows.iter().all(is_one_word);
    row.line + 1 == header.line && !has_digit(&row.cells[0]) && is_alike
}

fn is_one_word(row: &Row) -> bool {
    row.cells[0].is_ascii() && !row.cells[0].contains(' ')
}

/// Whether the first row of a single column differs from all the others.
fn could_start_with_title(rows: &[Row]) -> bool {
    let [first, others @ ..] = rows else { return false };
    if others.is_empty() {
        return false;
    }
    let alone_has_digit = has_digit(&first.cells[0]) && !others.iter().any(|row| has_digit(&row.cells[0]));
    let alone_is_one_word = !first.cells[0].contains(' ') && others.iter().all(|row| row.cells[0].contains(' '));
    let stands_apart = others[0].line > first.line + 1 && others.windows(2).all(|two| two[1].line <= two[0].line + 1);
    asides::is_title(first) || alone_has_digit || others.len() > 1 && (stands_apart || alone_is_one_word)
}
