//! What the teacher says about a table. It overrides the rule in `layout.rs`.

use gnumber_engine::record::Row;
use gnumber_protocol::{Refusal, quoted};
use serde::Deserialize;

use super::{
    cells::{cell, has_digit, in_row},
    headings::{Role, TOP_ROWS, find_header},
    layout::Layout,
    platforms::folded,
};

const NONE: &str = "none";

#[derive(Clone, Debug, Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Picks {
    /// The sheet of a workbook, by its name.
    pub(crate) sheet: Option<String>,
    /// The row that holds the headings, counted from 1. 0 says that there is none.
    pub(crate) header_row: Option<usize>,
    /// The column of real names: its heading, its number counted from 1, or `none`. Given and family names are two
    /// columns with a comma between them.
    pub(crate) real_name: Option<String>,
    /// The column of student numbers, likewise.
    pub(crate) student_id: Option<String>,
    /// The column of display names, which everyone sees, likewise.
    pub(crate) display_name: Option<String>,
    /// The column of teams, likewise.
    pub(crate) team: Option<String>,
}

impl Picks {
    /// The table as the picks and the rule have it, and the question that they leave open, if any.
    pub(crate) fn lay_out(&self, rows: Vec<Row>) -> (Layout, Result<(), Refusal>) {
        let header = self.header(&rows).cloned();
        let mut layout = Layout::new(rows, header);
        let outcome = self.settle(&mut layout);
        (layout, outcome)
    }

    pub(super) fn asks_for_teams(&self) -> bool {
        self.team.as_deref().is_some_and(|pick| pick != NONE)
    }

    fn columns(&self) -> impl Iterator<Item = &str> {
        let picks = [&self.real_name, &self.student_id, &self.display_name, &self.team];
        picks.into_iter().flatten().map(String::as_str).filter(|&pick| pick != NONE)
    }

    fn header<'a>(&self, rows: &'a [Row]) -> Option<&'a Row> {
        if let Some(line) = self.header_row {
            return rows.iter().find(|row| row.line == line);
        }
        let headings =
            || self.columns().flat_map(|pick| pick.split(',').chain([pick])).filter(|it| number(it).is_none());
        let has_picked_heading = |row: &&Row| headings().any(|pick| position(row, pick).is_some());
        // Above a picked column of numbers, a cell without a digit is its heading.
        let heads_numbers = |first: &&Row| {
            let is_heading = |at| !has_digit(cell(first, at)) && rows[1..].iter().all(|row| has_digit(cell(row, at)));
            let at = self.student_id.as_deref().and_then(number);
            at.is_some_and(|at| rows.len() > 1 && !cell(first, at).is_empty() && is_heading(at))
        };
        let known = find_header(rows).map(|(row, _)| row);
        let picked = || known.into_iter().chain(rows.iter().take(TOP_ROWS)).find(has_picked_heading);
        picked().or(known).or_else(|| rows.first().filter(heads_numbers))
    }

    fn settle(&self, layout: &mut Layout) -> Result<(), Refusal> {
        if let (Some(line @ 1..), None) = (self.header_row, &layout.header) {
            return Err(in_row(line, "it is empty, so it cannot be the header. Pick another row."));
        }
        self.apply(layout)?;
        let picked = layout.columns.clone();
        let names_are_picked = self.real_name.is_some() || self.display_name.as_deref().is_some_and(|it| it != NONE);
        match layout.guess_columns() {
            Err(question) if !names_are_picked => return Err(question),
            Err(_) => layout.columns = picked,
            Ok(()) => self.apply(layout)?,
        }
        if self.student_id.is_some() {
            layout.notes.clear();
        }
        if self.header_row.is_some() {
            return Ok(());
        }
        // Only a column of numbers can tell a header from a first student.
        let has_numbers = |&at: &usize| layout.rows.iter().all(|row| has_digit(cell(row, at)));
        let is_unsure =
            names_are_picked && layout.width() > 1 && !layout.columns.get(&Role::StudentId).is_some_and(has_numbers);
        match layout.rows.first().filter(|_| is_unsure && layout.header.is_none()) {
            Some(first) => Err(Layout::question_about(first)),
            None => layout.check_start(),
        }
    }

    fn apply(&self, layout: &mut Layout) -> Result<(), Refusal> {
        use Role::{DisplayName, FamilyName, GivenName, Name, StudentId, Team};
        let picks: [(_, &[Role]); 4] = [
            (&self.real_name, &[Name, GivenName, FamilyName]),
            (&self.student_id, &[StudentId]),
            (&self.team, &[Team]),
            (&self.display_name, &[DisplayName]),
        ];
        for (pick, roles) in picks {
            let Some(pick) = pick else { continue };
            let columns = match (find(layout, pick), pick.split_once(',').filter(|_| roles.len() > 1)) {
                _ if pick == NONE => Vec::new(),
                (Ok(at), _) => vec![(roles[0], at)],
                (Err(_), Some((given, family))) => {
                    vec![(GivenName, find(layout, given)?), (FamilyName, find(layout, family)?)]
                }
                (Err(refusal), None) => return Err(refusal),
            };
            // A column that is picked as private loses the role that its heading gave it.
            let is_private =
                |at: &usize| !matches!(roles, [DisplayName | Team]) && columns.iter().any(|it| it.1 == *at);
            layout.columns.retain(|role, at| !(roles.contains(role) || role.is_main() && is_private(at)));
            layout.columns.extend(columns);
        }
        Ok(())
    }
}

/// A column's number, as its index.
fn number(pick: &str) -> Option<usize> {
    pick.trim().parse::<usize>().ok()?.checked_sub(1)
}

fn position(header: &Row, pick: &str) -> Option<usize> {
    let pick = folded(pick);
    header.cells.iter().position(|heading| !heading.is_empty() && folded(heading) == pick)
}

fn find(layout: &Layout, pick: &str) -> Result<usize, Refusal> {
    let width = layout.width();
    number(pick).filter(|&at| at < width).or_else(|| position(layout.header.as_ref()?, pick)).ok_or_else(|| {
        let fix = format!("Give its heading, its number from 1 to {width}, or {NONE}.");
        Refusal::bad_request(format!("There is no column {}. {fix}", quoted(pick)))
    })
}
