//! Reading a class list as teachers save it. What is ambiguous is refused with its row, and then nobody is imported.

use std::collections::HashMap;

use gnumber_engine::record::{Row, assumed_encoding};
use gnumber_protocol::{ErrorCode, Name, Refusal, limits, quoted};

pub(crate) use super::student::Student;
use super::{cells::in_row, headings::find_header, layout::Layout, split::split, student, text::read_text};
use crate::model::Identity;

/// The largest class list: room for a learning platform's whole gradebook.
pub const CLASS_LIST_BYTES: usize = 4 << 20;
const MOST_SKIPPED_SHOWN: usize = 10;

#[derive(Debug)]
pub(crate) struct ClassList {
    /// In the list's order.
    pub(crate) students: Vec<Student>,
    /// What was guessed or left out, for the organiser to check.
    pub(crate) notes: Vec<String>,
}

pub(crate) fn read(bytes: &[u8]) -> Result<ClassList, Refusal> {
    let rows = split(&read_text("class list", bytes, CLASS_LIST_BYTES)?)?;
    let header = find_header(&rows).map(|(row, _)| row.clone());
    let mut layout = Layout::new(rows, header);
    layout.check_start()?;
    layout.guess_columns()?;
    let (mut students, mut skipped) = (Vec::new(), Vec::from_iter(&layout.skipped));
    for row in &layout.rows {
        match student::read(row, &layout).map_err(|problem| in_row(row.line, problem))? {
            Some(student) => students.push(student),
            None => skipped.push(row),
        }
    }
    if students.len() > limits::PLAYERS {
        let message = format!("The list has more than {} students, the most that a league can have.", limits::PLAYERS);
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    if students.is_empty() {
        return Err(Refusal::bad_request(
            "The list has no students. Give one name a line, or columns headed \"name\", \"student id\" and \
             \"display name\".",
        ));
    }
    let encoding = assumed_encoding(bytes).map(|encoding| {
        format!(
            "The file does not say how it is encoded, and was read as {encoding}. Check the names. If they are \
             garbled, save it as \"CSV UTF-8\" and import it into a new league."
        )
    });
    let notes = encoding.into_iter().chain(skipped_note(skipped)).chain(layout.notes).collect();
    Ok(ClassList { students, notes })
}

fn skipped_note(mut rows: Vec<&Row>) -> Option<String> {
    rows.sort_by_key(|row| row.line);
    let describe = |row: &&Row| format!("row {} ({})", row.line, quoted(row.cells.join(" ").trim()));
    let mut shown: Vec<String> = rows.iter().take(MOST_SKIPPED_SHOWN).map(describe).collect();
    if rows.len() > shown.len() {
        shown.push(format!("and {} more", rows.len() - shown.len()));
    }
    (!rows.is_empty()).then(|| format!("Skipped as not students: {}.", shown.join(", ")))
}

/// Makes the real name the display name of each student who has none.
pub(crate) fn show_real_names(students: &mut [Student]) {
    for student in students.iter_mut().filter(|student| student.name.is_none()) {
        student.name = student.identity.real_name.as_deref().map(Name::lossy);
    }
}

/// A player who has a seat already.
pub(crate) struct Seated {
    pub(crate) name: Name,
    /// Empty once the player has been removed, so that the student can be imported again.
    pub(crate) identity: Identity,
}

/// Refuses a list that has a student or a display name twice, or one that the league has already.
pub(crate) fn check_new(students: &[Student], seated: &[Seated]) -> Result<(), Refusal> {
    let seated = seated.iter().map(|seat| (None, Some(&seat.name), &seat.identity));
    let listed = students.iter().map(|student| (Some(student.line), student.name.as_ref(), &student.identity));
    let (mut names, mut ids, mut real_names) = (HashMap::new(), HashMap::new(), HashMap::new());
    for (line, name, identity) in seated.chain(listed) {
        let has_id = identity.student_id.is_some();
        let same_id = identity.id_key().and_then(|key| ids.insert(key, line));
        let same_name = name.and_then(|name| names.insert(name.key(), line));
        // Namesakes are told apart by their student numbers, or else by their display names.
        let namesake = identity.name_key().and_then(|key| real_names.insert(key, (line, has_id)));
        let namesake = namesake.filter(|&(_, other_has_id)| !(has_id && other_has_id) && name.is_none());
        let Some(line) = line else { continue };
        let (what, text, other, fix) = match (same_id, same_name, namesake) {
            (Some(other), ..) => ("student number", identity.student_id.as_deref(), other, "List each student once."),
            (_, Some(other), _) => ("display name", name.map(|name| &**name), other, "Give each seat its own."),
            (.., Some((other, _))) => {
                let fix = "List each student once, and tell namesakes apart by a \"student id\" column.";
                ("name", identity.real_name.as_deref(), other, fix)
            }
            _ => continue,
        };
        let place = other.map_or("in the league already".to_owned(), |other| format!("in row {other} too"));
        return Err(in_row(line, format!("the {what} {} is {place}. {fix}", quoted(text.unwrap_or_default()))));
    }
    Ok(())
}
