//! The rule by which a table becomes a class list:
//!
//! 1. The header is the top row with the most known headings. The students are below it.
//! 2. A known heading gives its column a role. Only an exact heading makes a column public.
//! 3. If the numbers or the names are still missing, they are in the one other column that looks like them.
//!
//! Step 3, and the questions that the teacher is asked where the rule leaves two readings, are in `guess.rs`.

use std::collections::HashSet;

use gnumber_engine::record::Row;
use gnumber_protocol::{Name, Text, quoted, text};

use super::{
    asides,
    cells::{cell, has_word, is_filled, is_number, tells_apart},
    headings::{Columns, MOST_COLUMNS, Role, columns_of, heading_key, is_exact, main_roles, role_of},
    platforms::Platform,
    split,
};

/// A column of roles has some of these. One without them holds roles in a team, where a manager is a student.
const COURSE_ROLE_WORDS: &str =
    "student learner instructor teacher lecturer professor tutor ta étudiant enseignant trainer 学生 教师 助教";

pub(crate) struct Layout {
    pub(crate) header: Option<Row>,
    pub(crate) platform: Option<Platform>,
    pub(crate) columns: Columns,
    /// The rows that should be students.
    pub(super) rows: Vec<Row>,
    /// Titles, subheads and totals.
    pub(crate) skipped: Vec<Row>,
    /// What was guessed, for the teacher to check.
    pub(super) notes: Vec<Text>,
}

impl Layout {
    /// Sorts the rows, and gives roles by the headings.
    pub(super) fn new(mut rows: Vec<Row>, mut header: Option<Row>) -> Self {
        let mut skipped = Vec::new();
        if let Some(header) = &mut header {
            skipped.extend(rows.extract_if(.., |row| row.line < header.line));
            let named = columns_of(&header.cells, |_, _| true);
            rows.retain(|row| !repeats_header(row, header, &named));
            if rows.first().is_some_and(|row| heads_parts_of_names(row, header, &named)) {
                let lower = rows.remove(0);
                take_parts_of_names(header, &lower);
                skipped.push(lower);
            }
        }
        let headings = header.as_ref().map_or(&[][..], |row| &row.cells);
        if !lists_only_display_names(headings) {
            skipped.extend(asides::take(&mut rows));
        }
        if header.is_none() {
            split::part_numbers(&mut rows);
        }
        if headings.len() <= 1 {
            rows = rows.into_iter().flat_map(split::one_name_a_row).take(split::MOST_ROWS).collect();
        }
        let mut columns = columns_by_heading(headings, &rows);
        let platform = Platform::of(headings);
        // Canvas's ids for people are its own, and no student numbers.
        if platform == Some(Platform::Canvas)
            && let Some(column) = headings.iter().position(|heading| heading_key(heading) == "id")
        {
            columns.insert(Role::PlatformId, column);
        }
        let mut layout = Self { header, platform, columns, rows, skipped, notes: Vec::new() };
        layout.choose_public_column();
        layout
    }

    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.columns.get(&role).copied()
    }

    /// Whether some column has display names, real names or parts of them.
    pub(super) fn has_names(&self) -> bool {
        self.columns.keys().any(|&role| role == Role::DisplayName || role.is_real_name())
    }

    pub(super) fn heading(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |header| cell(header, column))
    }

    /// A column as messages name it: `2 ("Name")`.
    pub(super) fn named(&self, column: usize) -> Text {
        text!("a column|{number} ({heading})", number = column + 1, heading = quoted(self.heading(column)))
    }

    pub(super) fn width(&self) -> usize {
        match &self.header {
            Some(header) => header.cells.len(),
            None => self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(MOST_COLUMNS),
        }
    }

    /// Leaves at most one column of each kind: display names, whole real names and teams.
    fn choose_public_column(&mut self) {
        let real_name = self.column(Role::RealName);
        let name = self.column(Role::Name);
        let team = self.column(Role::Team);
        let team_name = self.column(Role::TeamName);
        let lists_only_teams = main_roles(&self.columns).len() == 1;
        let candidates = [
            self.column(Role::DisplayName),
            team_name.filter(|&column| all_differ(&self.rows, column)),
            // Beside "Real name", "Name" is the one that she plays under.
            real_name.and(name),
            team.or(team_name).filter(|_| lists_only_teams),
        ];
        let public = candidates.into_iter().flatten().find(|&column| is_exact(self.heading(column)));
        if public.is_none()
            && let Some(column) = candidates.into_iter().flatten().next()
        {
            self.notes.push(text!(
                "Column {column} is not shown. To show it, pick it as the display name.",
                column = self.named(column)
            ));
        }
        let chosen = [
            (Role::DisplayName, public),
            (Role::Name, real_name.or(name)),
            (Role::Team, team_name.or(team).or(self.column(Role::Group))),
        ];
        for role in [Role::DisplayName, Role::RealName, Role::TeamName, Role::Group] {
            self.columns.remove(&role);
        }
        for (role, column) in chosen {
            if let Some(column) = column {
                self.columns.insert(role, column);
            }
        }
    }
}

/// Printed lists repeat the header on each page, and some have it again in another language.
fn repeats_header(row: &Row, header: &Row, named: &Columns) -> bool {
    if row.cells == header.cells {
        return true;
    }
    let roles = main_roles(named);
    // Under a lone "Name", a student further down may be called "Nom".
    let can_tell = roles.len() > 1 || roles == [Role::Name] && (row.line == header.line + 1 || header.cells.len() > 1);
    let same_headings = named.iter().filter(|&(&role, &column)| role_in(row, column) == Some(role));
    can_tell && same_headings.count() >= roles.len().min(2)
}

fn role_in(row: &Row, column: usize) -> Option<Role> {
    role_of(cell(row, column)).map(|(role, _)| role)
}

/// Whether this is the lower row of a header in which "Name" stands across "First" and "Last".
fn heads_parts_of_names(row: &Row, header: &Row, named: &Columns) -> bool {
    let Some(&column) = named.get(&Role::Name) else { return false };
    let below = [role_in(row, column), role_in(row, column + 1)];
    row.line == header.line + 1 && below.contains(&Some(Role::GivenName)) && below.contains(&Some(Role::FamilyName))
}

fn take_parts_of_names(header: &mut Row, lower: &Row) {
    for (column, heading) in lower.cells.iter().enumerate() {
        if matches!(role_in(lower, column), Some(Role::GivenName | Role::FamilyName)) {
            header.cells.resize(header.cells.len().max(column + 1), String::new());
            header.cells[column].clone_from(heading);
        }
    }
}

/// In such a list, "Group A" is a player and no subhead.
fn lists_only_display_names(headings: &[String]) -> bool {
    let [heading] = headings else { return false };
    matches!(role_of(heading), Some((Role::DisplayName | Role::Team | Role::TeamName, _)))
}

/// The roles that the headings give, where the cells below do not speak against them.
fn columns_by_heading(headings: &[String], rows: &[Row]) -> Columns {
    let without_numbers = columns_of(headings, |column, _| !tells_apart(rows, column, is_number));
    let has_other_names = without_numbers.keys().any(|role| role.is_real_name());
    columns_of(headings, |column, role| {
        let mut cells = rows.iter().map(|row| cell(row, column));
        let fits = match role {
            // "Student" beside "Name" may stand above the numbers.
            Role::Name => !(has_other_names && tells_apart(rows, column, is_number)),
            // In a teacher's own gradebook, "Bot" stands above marks, which must not become public.
            Role::DisplayName if heading_key(&headings[column]) == "bot" => {
                cells.any(|text| text.contains(char::is_alphabetic) && !text.eq_ignore_ascii_case("ex"))
            }
            Role::Position => cells.any(|text| has_word(text, COURSE_ROLE_WORDS)),
            _ => true,
        };
        fits && is_filled(rows, column)
    })
}

fn all_differ(rows: &[Row], column: usize) -> bool {
    let mut seen = HashSet::new();
    rows.iter().map(|row| cell(row, column)).all(|text| text.is_empty() || seen.insert(Name::lossy(text).key()))
}
