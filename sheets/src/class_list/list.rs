//! Reading a class list. What is ambiguous is refused with its row.

use std::collections::HashMap;

use gnumber_engine::record::Row;
use gnumber_protocol::{
    Name, Refusal,
    answers::{ColumnsRead, RowRead, TableRead},
    limits, quoted,
};

use super::{
    cells::{cell, in_row},
    headings::Role,
    layout::Layout,
    picks::{Choices, Field, Picks},
    remembered::Remembered,
    student::{self, Student},
    table::{Source, Table, too_many_students},
};

const MOST_SKIPPED_SHOWN: usize = 10;
const TOP_ROWS_SHOWN: usize = 8;
const CELL_CHARS_SHOWN: usize = 200;

/// A class list that has been read.
pub struct ClassList {
    /// How the file was understood. It is there even if the students are not, so that the teacher can correct it.
    ///
    /// Unless `table.teams`, the list says nothing about teams. Without `table.columns.section`, it says nothing about
    /// sections.
    pub table: TableRead,
    /// In the list's order.
    pub students: Result<Vec<Student>, Refusal>,
    /// What was guessed or left out, for the teacher to check.
    pub notes: Vec<String>,
    /// What to store for the next import, once this one has been carried out.
    pub remembered: Remembered,
}

/// Reads a list with these new `picks` and `choices`, and else with the `earlier` ones that fit it.
///
/// Fails only if the file is no table.
pub fn read(bytes: &[u8], picks: &Picks, choices: Choices, earlier: &Remembered) -> Result<ClassList, Refusal> {
    let Table { rows, source, sheets, mut notes } =
        Table::read("class list", bytes, picks.sheet.as_deref(), earlier.sheet.as_deref())?;
    let all_picks = earlier.complete(picks, &rows, &mut notes);
    let (mut layout, outcome) = all_picks.lay_out(rows);
    let remembered = earlier.after(picks, choices, layout.header.as_ref());

    let asks_for_teams = choices.teams == Some(true) || picks.column(Field::Team).is_some();
    let has_teams = layout.columns.contains_key(&Role::Team);
    let teams = asks_for_teams || remembered.teams && has_teams;
    let sheet = if let Source::Sheet { name, .. } = source { Some(name) } else { None };
    let table = TableRead { sheets, sheet, teams, ..describe(&layout) };

    let students = outcome.and_then(|()| {
        let mut students = students_of(&mut layout)?;
        check_distinct(&students)?;
        if teams && !has_teams {
            return Err(Refusal::bad_request("No column is headed \"team\" or \"group\". Pick it (--team-column)."));
        }
        for student in &mut students {
            if !teams {
                student.team = None;
            }
            if remembered.show_names && student.name.is_none() && student.team.is_none() {
                student.name = student.identity.real_name.as_deref().map(Name::lossy);
            }
        }
        notes.extend(notes_on(&layout, &all_picks, teams));
        if remembered.teams && !teams {
            notes.push("This list has no column of teams, so each new student plays alone.".to_owned());
        }
        Ok(students)
    });
    Ok(ClassList { table, students, notes, remembered })
}

/// Moves the rows that turn out to be no students to `layout.skipped`.
pub(crate) fn students_of(layout: &mut Layout) -> Result<Vec<Student>, Refusal> {
    let mut students = Vec::new();
    for row in &layout.rows {
        match student::read(row, layout).map_err(|problem| in_row(row.line, problem))? {
            Some(student) => students.push(student),
            None => layout.skipped.push(row.clone()),
        }
    }
    layout.skipped.sort_by_key(|row| row.line);
    if students.len() > limits::PLAYERS {
        return Err(too_many_students());
    }
    if students.is_empty() {
        return Err(Refusal::bad_request(
            "The list has no students. Give one name a line, or columns headed \"name\", \"student id\" and \
             \"display name\".",
        ));
    }
    Ok(students)
}

/// Namesakes are told apart by their student numbers, logins or addresses, or else by their display names.
fn check_distinct(students: &[Student]) -> Result<(), Refusal> {
    let (mut numbers, mut names) = (HashMap::new(), HashMap::new());
    for Student { line, name, identity, .. } in students {
        let has_id = [&identity.student_id, &identity.login, &identity.email].iter().any(|id| id.is_some());
        let same_number = identity.id_key().and_then(|key| numbers.insert(key, line));
        let namesake = identity.name_key().and_then(|key| names.insert(key, (line, has_id)));
        let (what, text, other, fix) = match (same_number, namesake) {
            (Some(other), _) => ("student number", &identity.student_id, other, ""),
            (_, Some((other, other_has_id))) if name.is_none() && !(has_id && other_has_id) => {
                ("name", &identity.real_name, other, ", and tell namesakes apart by a \"student id\" column")
            }
            _ => continue,
        };
        let text = quoted(text.as_deref().unwrap_or_default());
        return Err(in_row(*line, format!("the {what} {text} is in row {other} too. List each student once{fix}.")));
    }
    Ok(())
}

fn describe(layout: &Layout) -> TableRead {
    let number = |role| layout.columns.get(&role).map(|at| at + 1);
    let real_name = match [Role::GivenName, Role::Name, Role::FamilyName].map(number) {
        [Some(given), _, Some(family)] => vec![given, family],
        parts => parts.into_iter().flatten().collect(),
    };
    let [student_id, display_name, team] = [Role::StudentId, Role::DisplayName, Role::Team].map(number);
    let mut top: Vec<&Row> = layout.skipped.iter().chain(&layout.header).chain(&layout.rows).collect();
    top.sort_by_key(|row| row.line);
    let header_row = layout.header.as_ref().map_or(0, |row| row.line);
    let shown = |row: &&Row| {
        let cells = row.cells.iter().take(layout.width().max(1));
        RowRead { row: row.line, cells: cells.map(|cell| cell.chars().take(CELL_CHARS_SHOWN).collect()).collect() }
    };
    let above = top.partition_point(|row| row.line < header_row);
    TableRead {
        top: top.iter().take(above + TOP_ROWS_SHOWN).map(shown).collect(),
        header_row,
        width: layout.width(),
        columns: ColumnsRead { real_name, student_id, display_name, team, section: number(Role::Section) },
        ..TableRead::default()
    }
}

fn notes_on(layout: &Layout, picks: &Picks, wants_teams: bool) -> Vec<String> {
    let mut notes: Vec<String> = skipped_note(&layout.skipped).into_iter().chain(layout.notes.clone()).collect();
    let at = |role| layout.columns.get(&role).copied();
    let Some(header) = &layout.header else {
        let first = layout.rows.first().filter(|_| picks.header_row.is_none());
        notes.extend(first.map(|row| format!("There is no known heading, so {} was read as a student.", named(row))));
        return notes;
    };
    let column = |at: usize| format!("Column {} ({})", at + 1, quoted(cell(header, at)));
    if let Some(own) =
        at(Role::PlatformId).filter(|&own| picks.student_id.is_none() && at(Role::StudentId) == Some(own))
    {
        let platform = layout.platform.name;
        notes
            .push(format!("{} stands in for the student numbers, though it may be {platform}'s own ids.", column(own)));
    }
    if let Some(team) = at(Role::Team)
        .filter(|&team| !wants_teams && at(Role::DisplayName) != Some(team) && at(Role::Section) != Some(team))
    {
        let fix = "For one seat a team, ask for teams (--teams).";
        notes.push(format!("{} is not used, and each student has her own seat. {fix}", column(team)));
    }
    notes
}

pub(crate) fn skipped_note(rows: &[Row]) -> Option<String> {
    let mut shown: Vec<String> = rows.iter().take(MOST_SKIPPED_SHOWN).map(named).collect();
    if rows.len() > shown.len() {
        shown.push(format!("and {} more", rows.len() - shown.len()));
    }
    (!rows.is_empty()).then(|| format!("Skipped as not students: {}.", shown.join(", ")))
}

fn named(row: &Row) -> String {
    let filled: Vec<&str> = row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
    format!("row {} ({})", row.line, quoted(&filled.join(" ")))
}
