//! Reading a class list. What is ambiguous is refused with its row.

use std::collections::HashMap;

use gnumber_engine::record::Row;
use gnumber_protocol::{
    Name, Refusal, Text,
    answers::{ColumnsRead, RowRead, TableRead},
    limits, quoted, text,
};

use super::{
    cells::{filled_cells, in_row},
    headings::Role,
    layout::Layout,
    picks::{Choices, Field, Picks},
    remembered::Remembered,
    student::{ListRow, Student},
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
    pub notes: Vec<Text>,
    /// What to store for the next import, once this one has been carried out.
    pub remembered: Remembered,
}

/// Reads a list with these new `picks` and `choices`, and else with the `earlier` ones that fit it.
///
/// Fails only if the file is no table.
pub fn read(bytes: &[u8], picks: &Picks, choices: Choices, earlier: &Remembered) -> Result<ClassList, Refusal> {
    let Table { rows, source, sheets, is_ragged, mut notes } =
        Table::read(text!("class list"), bytes, picks.sheet.as_deref(), earlier.sheet.as_deref())?;
    let all_picks = earlier.complete(picks, &rows, &mut notes);
    let (mut layout, outcome) = all_picks.lay_out(rows);
    let remembered = earlier.after(picks, choices, layout.header.as_ref());

    let asks_for_teams = choices.teams == Some(true) || picks.column(Field::Team).is_some();
    let has_teams = layout.column(Role::Team).is_some();
    let teams = asks_for_teams || remembered.teams && has_teams;
    let sheet = if let Source::Sheet { name, .. } = source { Some(name) } else { None };
    let table = TableRead { sheets, sheet, teams, show_names: remembered.show_names, ..describe(&layout) };

    let students = outcome.and_then(|()| {
        let mut students = students_of(&mut layout, is_ragged)?;
        check_distinct(&students)?;
        if teams && !has_teams {
            return Err(
                Refusal::bad_request(text!("No column is headed \"team\" or \"group\". Pick it.")).in_field("team")
            );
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
            notes.push(text!("This list has no column of teams, so each new student plays alone."));
        }
        Ok(students)
    });
    Ok(ClassList { table, students, notes, remembered })
}

/// Moves the rows that turn out to be no students to `layout.skipped`.
pub(crate) fn students_of(layout: &mut Layout, is_ragged: bool) -> Result<Vec<Student>, Refusal> {
    let mut students = Vec::new();
    let mut skipped = Vec::new();
    for row in &layout.rows {
        let list_row = ListRow { row, layout };
        let continues_header = layout.header.is_some() && students.is_empty() && list_row.names_nobody();
        if continues_header {
            skipped.push(row.clone());
            continue;
        }
        match list_row.student(is_ragged).map_err(|problem| in_row(row.line, problem))? {
            Some(student) => students.push(student),
            None => skipped.push(row.clone()),
        }
    }
    layout.skipped.extend(skipped);
    layout.skipped.sort_by_key(|row| row.line);
    if students.len() > limits::PLAYERS {
        return Err(too_many_students());
    }
    if students.is_empty() {
        return Err(Refusal::bad_request(text!(
            "The list has no students. Give one name a line, or columns headed \"name\", \"student id\" and \
             \"display name\"."
        )));
    }
    Ok(students)
}

/// Namesakes are told apart by their student numbers, logins or addresses, or else by their display names.
fn check_distinct(students: &[Student]) -> Result<(), Refusal> {
    let mut by_number = HashMap::new();
    let mut by_name = HashMap::new();
    for student in students {
        let identity = &student.identity;
        if let Some(other) = identity.id_key().and_then(|key| by_number.insert(key, student)) {
            let number = quoted(identity.student_id.as_deref().unwrap_or_default());
            let problem = text!(
                "the student number {number} is in row {line} too. List each student once.",
                number,
                line = other.line
            );
            return Err(in_row(student.line, problem));
        }
        if let Some(other) = identity.name_key().and_then(|key| by_name.insert(key, student))
            && student.name.is_none()
            && !(has_id(student) && has_id(other))
        {
            let name = quoted(identity.real_name.as_deref().unwrap_or_default());
            let fix = text!("List each student once, and tell namesakes apart by a \"student id\" column.");
            return Err(in_row(
                student.line,
                text!("the name {name} is in row {line} too. {fix}", name, line = other.line, fix),
            ));
        }
    }
    Ok(())
}

fn has_id(Student { identity, .. }: &Student) -> bool {
    identity.student_id.is_some() || identity.login.is_some() || identity.email.is_some()
}

fn describe(layout: &Layout) -> TableRead {
    let header_row = layout.header.as_ref().map_or(0, |row| row.line);
    let width = layout.width();
    let mut rows: Vec<&Row> = layout.skipped.iter().chain(&layout.header).chain(&layout.rows).collect();
    rows.sort_by_key(|row| row.line);
    let top = top_rows(&rows, header_row, width);
    TableRead { top, header_row, width, columns: columns_read(layout), ..TableRead::default() }
}

/// The rows down to a few below the header, for the teacher to see how they were read.
pub(crate) fn top_rows(rows: &[&Row], header_row: usize, width: usize) -> Vec<RowRead> {
    let above_header = rows.partition_point(|row| row.line < header_row);
    rows.iter().take(above_header + TOP_ROWS_SHOWN).map(|row| shortened(row, width)).collect()
}

fn shortened(row: &Row, width: usize) -> RowRead {
    let cells = row.cells.iter().take(width.max(1)).map(|cell| cell.chars().take(CELL_CHARS_SHOWN).collect());
    RowRead { row: row.line, cells: cells.collect() }
}

fn columns_read(layout: &Layout) -> ColumnsRead {
    let given = column_number(layout, Role::GivenName);
    let family = column_number(layout, Role::FamilyName);
    let whole = column_number(layout, Role::Name).filter(|_| given.is_none() || family.is_none());
    ColumnsRead {
        real_name: [given, whole, family].into_iter().flatten().collect(),
        student_id: column_number(layout, Role::StudentId),
        display_name: column_number(layout, Role::DisplayName),
        team: column_number(layout, Role::Team),
        section: column_number(layout, Role::Section),
    }
}

/// People count columns from 1.
fn column_number(layout: &Layout, role: Role) -> Option<usize> {
    layout.column(role).map(|column| column + 1)
}

fn notes_on(layout: &Layout, picks: &Picks, has_teams: bool) -> Vec<Text> {
    let mut notes = Vec::from_iter(skipped_note(&layout.skipped));
    notes.extend_from_slice(&layout.notes);
    if layout.header.is_none() {
        if let Some(first) = layout.rows.first().filter(|_| picks.header_row.is_none()) {
            notes.push(text!("There is no known heading, so {first} was read as a student.", first = named(first)));
        }
        return notes;
    }
    if let Some(own_ids) = layout.column(Role::PlatformId)
        && picks.student_id.is_none()
        && layout.column(Role::StudentId) == Some(own_ids)
    {
        let column = layout.named(own_ids);
        notes.push(text!(
            "Column {column} stands in for the student numbers, though it may be Canvas's own ids.",
            column
        ));
    }
    if let Some(teams) = layout.column(Role::Team)
        && !has_teams
        && layout.column(Role::DisplayName) != Some(teams)
        && layout.column(Role::Section) != Some(teams)
    {
        notes.push(text!(
            "Column {teams} is not used, and each student has her own seat. For one seat a team, ask for teams.",
            teams = layout.named(teams)
        ));
    }
    notes
}

pub(crate) fn skipped_note(rows: &[Row]) -> Option<Text> {
    let mut shown: Vec<Text> = rows.iter().take(MOST_SKIPPED_SHOWN).map(named).collect();
    if rows.len() > shown.len() {
        shown.push(text!("and {count} more", count = rows.len() - shown.len()));
    }
    (!rows.is_empty()).then(|| text!("Skipped as not students: {shown}.", shown = Text::list(shown)))
}

fn named(row: &Row) -> Text {
    text!("row {line} ({row})", line = row.line, row = quoted(&filled_cells(row).join(" ")))
}
