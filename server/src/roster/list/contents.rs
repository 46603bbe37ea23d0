//! What a column's cells say about it, where its heading is unknown or misleads.

use std::collections::HashSet;

use gnumber_engine::record::Row;
use gnumber_protocol::quoted;

use super::columns::{Columns, Role};

const NUMBER_WORDS: [&str; 7] = ["id", "number", "no", "nr", "num", "code", "编号"];
const OTHER_NUMBERS: [&str; 10] =
    ["phone", "mobile", "tel", "cell", "contact", "room", "seat", "post", "zip", "parent"];

pub(super) fn is_student_id(cell: &str) -> bool {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    2 * digits > cell.len() && !cell.contains([' ', ',', ';', '\t'])
}

pub(super) fn is_email(cell: &str) -> bool {
    let is_address = |(user, host): (&str, &str)| !user.is_empty() && host.contains('.');
    cell.split_once('@').is_some_and(is_address) && !cell.contains([' ', ',', ';'])
}

fn is_name(cell: &str) -> bool {
    cell.chars().filter(|c| c.is_alphabetic()).count() > 1 && !cell.contains(|c: char| c.is_ascii_digit() || c == '@')
}

/// Whether a column runs exactly 1, 2, 3 and so on.
pub(super) fn counts_rows(rows: &[Row], at: usize) -> bool {
    rows.iter().zip(1..).all(|(row, count): (_, u32)| row.cells.get(at) == Some(&count.to_string()))
}

/// Whether most rows have such a cell there, and each its own.
fn tells_apart(rows: &[Row], at: usize, is_such: impl Fn(&str) -> bool) -> bool {
    let cells: Vec<&String> = rows.iter().filter_map(|row| row.cells.get(at)).filter(|cell| is_such(cell)).collect();
    2 * cells.len() > rows.len() && 4 * cells.iter().collect::<HashSet<_>>().len() > 3 * cells.len()
}

/// "Campus ID" and "Candidate number", but not "Phone number".
fn says_number(heading: &str) -> bool {
    let heading = heading.to_lowercase().replace('#', " no");
    heading.split(|c: char| !c.is_alphabetic()).any(|word| NUMBER_WORDS.contains(&word))
        && !OTHER_NUMBERS.iter().any(|other| heading.contains(other))
}

/// Finds the student numbers and the names that `header` did not give away. Returns what the organiser should know.
pub(super) fn complete(columns: &mut Columns, header: &[String], rows: &[Row]) -> Result<Vec<String>, String> {
    let holds_numbers = |at| tells_apart(rows, at, is_student_id);
    // "Student" beside "Name" may stand above the numbers.
    let names = [Role::Name, Role::GivenName, Role::FamilyName];
    let has_names = (0..header.len()).any(|at| names.map(Some).contains(&columns.role_at(at)) && !holds_numbers(at));
    let is_misnamed = |&at: &usize| has_names && columns.role_at(at) == Some(Role::Name) && holds_numbers(at);
    let misnamed: Vec<usize> = (0..header.len()).filter(is_misnamed).collect();
    columns.retain(|at| !misnamed.contains(&at));

    let mut unknown: Vec<usize> = (0..header.len()).filter(|&at| columns.role_at(at).is_none()).collect();
    unknown.retain(|&at| !counts_rows(rows, at));
    let mut notes = Vec::new();
    let column = |at: usize| format!("{} ({})", at + 1, quoted(&header[at]));
    if columns.find(Role::StudentId).is_none_or(|at| tells_apart(rows, at, is_email)) {
        let is_long_number = |cell: &str| is_student_id(cell) && cell.len() >= 3;
        let mut numbers = unknown.iter().copied().filter(|&at| tells_apart(rows, at, is_long_number));
        if let Some(at) = numbers.clone().find(|&at| misnamed.contains(&at) || says_number(&header[at])) {
            columns.prefer(Role::StudentId, at);
            notes.push(format!("Column {} was read as the student numbers.", column(at)));
        } else if let Some(at) = numbers.next() {
            notes.push(format!("Column {} was not read. Student numbers need the heading \"student id\".", column(at)));
        }
    }
    if columns.roles() == 1 && columns.find(Role::StudentId).is_some() {
        match unknown.into_iter().filter(|&at| tells_apart(rows, at, is_name)).collect::<Vec<_>>()[..] {
            [] => {}
            [at] => {
                columns.prefer(Role::Name, at);
                notes.push(format!("Column {} was read as the real names.", column(at)));
            }
            [a, b, ..] => {
                return Err(format!(
                    "the names could be in column {} or {}. Use the heading \"name\", or \"first name\" and \"last \
                     name\".",
                    column(a),
                    column(b)
                ));
            }
        }
    }
    Ok(notes)
}
