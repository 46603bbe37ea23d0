//! What the teacher says about a table. It overrides the rule in `layout.rs`.

use gnumber_engine::record::Row;
use gnumber_protocol::{Refusal, Text, quoted, text};
use serde::{Deserialize, Serialize};

use super::{
    cells::{cell, folded, has_digit, in_row},
    guess,
    headings::{Role, TOP_ROWS, find_header},
    layout::Layout,
};

/// The pick that says "no column holds this".
pub(crate) const NONE: &str = "none";

/// Where things are in one file, as far as the teacher has said.
#[derive(Clone, Debug, Default, Serialize, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Picks {
    /// The sheet of a workbook, by its name.
    pub sheet: Option<String>,
    /// The row that holds the headings, counted from 1. 0 says that there is none.
    pub header_row: Option<usize>,
    /// The column of real names: its heading, its number counted from 1, or `none`. Given and family names are two
    /// columns with a comma between them.
    pub real_name: Option<String>,
    /// The column of student numbers, likewise.
    pub student_id: Option<String>,
    /// The column of display names, which everyone sees, likewise.
    pub display_name: Option<String>,
    /// The column of teams, likewise.
    pub team: Option<String>,
    /// The column of sections, likewise.
    pub section: Option<String>,
}

/// What an import should do with the students that it reads.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct Choices {
    /// Use the real name where the list gives no display name. By default, as in the course's last import, or else a
    /// name is made up.
    pub show_names: Option<bool>,
    /// Give each team one seat. Picking the `team` column says so too. By default, as in the course's last import.
    pub teams: Option<bool>,
    /// Remove the students who are not on this list. By default, they are only named.
    pub remove_missing: bool,
}

/// What a column can be picked as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Field {
    RealName,
    StudentId,
    Section,
    Team,
    DisplayName,
}

impl Field {
    /// The private ones come first, because picking a column as private takes its public roles away.
    pub(super) const ALL: [Self; 5] = [Self::RealName, Self::StudentId, Self::Section, Self::Team, Self::DisplayName];

    /// Its name in a query.
    fn key(self) -> &'static str {
        match self {
            Self::RealName => "real_name",
            Self::StudentId => "student_id",
            Self::Section => "section",
            Self::Team => "team",
            Self::DisplayName => "display_name",
        }
    }

    pub(super) fn contents(self) -> Text {
        match self {
            Self::RealName => text!("a column of|real names"),
            Self::StudentId => text!("a column of|student numbers"),
            Self::Section => text!("a column of|sections"),
            Self::Team => text!("a column of|teams"),
            Self::DisplayName => text!("a column of|display names"),
        }
    }

    /// The roles that a pick replaces. A single picked column gets the first.
    pub(super) fn roles(self) -> &'static [Role] {
        match self {
            Self::RealName => &[Role::Name, Role::GivenName, Role::FamilyName, Role::RealName],
            Self::StudentId => &[Role::StudentId],
            Self::Section => &[Role::Section],
            Self::Team => &[Role::Team, Role::TeamName, Role::Group],
            Self::DisplayName => &[Role::DisplayName],
        }
    }

    fn is_public(self) -> bool {
        matches!(self, Self::Team | Self::DisplayName)
    }
}

impl Picks {
    /// The table as the picks and the rule have it, and the question that they leave open, if any.
    pub(crate) fn lay_out(&self, rows: Vec<Row>) -> (Layout, Result<(), Refusal>) {
        let header = self.header(&rows).cloned();
        let mut layout = Layout::new(rows, header);
        let outcome = self.settle(&mut layout);
        (layout, outcome)
    }

    pub(super) fn of(&self, field: Field) -> Option<&str> {
        match field {
            Field::RealName => self.real_name.as_deref(),
            Field::StudentId => self.student_id.as_deref(),
            Field::Section => self.section.as_deref(),
            Field::Team => self.team.as_deref(),
            Field::DisplayName => self.display_name.as_deref(),
        }
    }

    pub(super) fn set(&mut self, field: Field, pick: String) {
        match field {
            Field::RealName => self.real_name = Some(pick),
            Field::StudentId => self.student_id = Some(pick),
            Field::Section => self.section = Some(pick),
            Field::Team => self.team = Some(pick),
            Field::DisplayName => self.display_name = Some(pick),
        }
    }

    /// The pick for `field`, unless it is `none`.
    pub(super) fn column(&self, field: Field) -> Option<&str> {
        self.of(field).filter(|&pick| pick != NONE)
    }

    /// The row that she picked, or that has a heading that she picked, or else the one that the rule finds.
    pub(super) fn header<'a>(&self, rows: &'a [Row]) -> Option<&'a Row> {
        if let Some(line) = self.header_row {
            return rows.iter().find(|row| row.line == line);
        }
        let known = find_header(rows).map(|(row, _)| row);
        let mut candidates = known.into_iter().chain(rows.iter().take(TOP_ROWS));
        let picked = candidates.find(|row| self.names_a_heading_of(row));
        picked.or(known).or_else(|| self.row_above_numbers(rows))
    }

    fn names_a_heading_of(&self, row: &Row) -> bool {
        let picks = Field::ALL.into_iter().filter_map(|field| self.column(field));
        let mut parts = picks.flat_map(|pick| pick.split(',').chain([pick]));
        parts.any(|part| index_of(part).is_none() && position(row, part).is_some())
    }

    /// Above a picked column of numbers, a cell without a digit is its heading.
    fn row_above_numbers<'a>(&self, rows: &'a [Row]) -> Option<&'a Row> {
        let column = index_of(self.student_id.as_deref()?)?;
        let (first, others) = rows.split_first()?;
        let heading = cell(first, column);
        let are_numbers = !others.is_empty() && others.iter().all(|row| has_digit(cell(row, column)));
        (are_numbers && !heading.is_empty() && !has_digit(heading)).then_some(first)
    }

    fn settle(&self, layout: &mut Layout) -> Result<(), Refusal> {
        if let Some(line @ 1..) = self.header_row
            && layout.header.is_none()
        {
            let refusal = in_row(line, text!("it is empty, so it cannot be the header. Pick another row."));
            return Err(refusal.in_field("header_row"));
        }
        self.apply(layout)?;
        let picked = layout.columns.clone();
        let names_are_picked = self.real_name.is_some() || self.column(Field::DisplayName).is_some();
        match guess::columns(layout) {
            Ok(()) => self.apply(layout)?,
            Err(_) if names_are_picked => layout.columns = picked,
            Err(question) => return Err(question),
        }
        if self.student_id.is_some() {
            layout.notes.clear();
        }
        if self.header_row.is_some() {
            return Ok(());
        }
        // Only a column of numbers can tell a header from a first student.
        let numbers = layout.column(Role::StudentId);
        let has_numbers = numbers.is_some_and(|column| layout.rows.iter().all(|row| has_digit(cell(row, column))));
        let is_unsure = layout.header.is_none() && names_are_picked && layout.width() > 1 && !has_numbers;
        match layout.rows.first() {
            Some(first) if is_unsure => Err(guess::question_about(first)),
            _ => guess::check_start(layout),
        }
    }

    fn apply(&self, layout: &mut Layout) -> Result<(), Refusal> {
        for field in Field::ALL {
            let Some(pick) = self.of(field) else { continue };
            let columns = picked_columns(layout.header.as_ref(), layout.width(), field, pick)?;
            layout.columns.retain(|role, _| !field.roles().contains(role));
            if !field.is_public() {
                layout.columns.retain(|role, column| !(role.is_main() && columns.contains(column)));
            }
            let roles = if columns.len() == 2 { &[Role::GivenName, Role::FamilyName] } else { field.roles() };
            layout.columns.extend(roles.iter().copied().zip(columns));
        }
        Ok(())
    }
}

/// The columns that a pick means: none, one, or those of the given and the family name.
pub(super) fn picked_columns(
    header: Option<&Row>,
    width: usize,
    field: Field,
    pick: &str,
) -> Result<Vec<usize>, Refusal> {
    if pick == NONE {
        return Ok(Vec::new());
    }
    let whole = find_column(header, width, field.key(), pick);
    match pick.split_once(',') {
        Some((given, family)) if whole.is_err() && field == Field::RealName => {
            Ok(vec![find_column(header, width, field.key(), given)?, find_column(header, width, field.key(), family)?])
        }
        _ => Ok(vec![whole?]),
    }
}

/// The column with this number or heading. A refusal names `field` as the one at fault.
pub(crate) fn find_column(header: Option<&Row>, width: usize, field: &str, pick: &str) -> Result<usize, Refusal> {
    let by_number = index_of(pick).filter(|&column| column < width);
    by_number.or_else(|| position(header?, pick)).ok_or_else(|| {
        let fix = text!("Give its heading, its number from 1 to {width}, or {none}.", width, none = NONE);
        Refusal::bad_request(text!("There is no column {pick}. {fix}", pick = quoted(pick), fix)).in_field(field)
    })
}

/// People count columns from 1.
pub(crate) fn index_of(pick: &str) -> Option<usize> {
    pick.trim().parse::<usize>().ok()?.checked_sub(1)
}

/// The first column with this heading, in any letter case.
pub(crate) fn position(header: &Row, heading: &str) -> Option<usize> {
    let wanted = folded(heading);
    header.cells.iter().position(|cell| !cell.is_empty() && folded(cell) == wanted)
}
