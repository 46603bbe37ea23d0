//! What one import passes on to the next, so that the teacher picks her columns once a term.

use std::{cmp::Reverse, collections::BTreeMap};

use gnumber_engine::record::Row;
use gnumber_protocol::{Text, quoted, text};
use serde::{Deserialize, Serialize};

use super::{
    cells::cell,
    headings::{TOP_ROWS, role_of},
    picks::{Choices, Field, NONE, Picks, picked_columns, position},
};

/// The picks and choices of a course's earlier imports. Store it as it is, and give it to the next [`read`](super::read).
///
/// Columns are kept by their headings. The next file may have other columns, where a position would mean something else.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub(super) sheet: Option<String>,
    /// The header of the last file in which she picked anything.
    header: Vec<String>,
    /// The headings that she picked for each field. There are none where she picked `none`.
    columns: BTreeMap<Field, Vec<String>>,
    pub(super) show_names: bool,
    pub(super) teams: bool,
}

impl Remembered {
    /// Her new `picks`, and the earlier ones that fit these `rows`. Adds a note for each column that is gone.
    pub(super) fn complete(&self, picks: &Picks, rows: &[Row], notes: &mut Vec<Text>) -> Picks {
        let mut completed = picks.clone();
        if picks.header_row.is_none() {
            completed.header_row = self.find_header(rows).map(|row| row.line);
        }
        let header = completed.header(rows);
        let newly_picked = header.map(|header| all_picked(picks, header)).unwrap_or_default();
        for (&field, headings) in &self.columns {
            if picks.of(field).is_some() {
                continue;
            }
            if headings.is_empty() {
                if header.is_some_and(|header| !self.has_new_column(header, field)) {
                    completed.set(field, NONE.to_owned());
                }
                continue;
            }
            let columns: Option<Vec<usize>> = headings.iter().map(|heading| position(header?, heading)).collect();
            match columns {
                // A column of display names that she now picks as the real names must not stay public.
                Some(columns) if columns.iter().any(|column| newly_picked.contains(column)) => {}
                Some(columns) => {
                    let numbers: Vec<String> = columns.iter().map(|column| (column + 1).to_string()).collect();
                    completed.set(field, numbers.join(","));
                }
                None => notes.push(text!(
                    "An earlier import took the {contents} from {headings}, which this file lacks.",
                    contents = field.contents(),
                    headings = quoted(&headings.join(", "))
                )),
            }
        }
        completed
    }

    /// What to remember after an import with these new `picks`, of a file with this `header`.
    pub(super) fn after(&self, picks: &Picks, choices: Choices, header: Option<&Row>) -> Self {
        let mut next = self.clone();
        next.sheet = picks.sheet.clone().or(next.sheet);
        next.show_names = choices.show_names.unwrap_or(self.show_names);
        next.teams = match picks.team.as_deref() {
            Some(pick) => pick != NONE,
            None => choices.teams.unwrap_or(self.teams),
        };
        let Some(header) = header else { return next };

        let newly_picked = all_picked(picks, header);
        next.columns.retain(|&field, headings| {
            let mut columns = headings.iter().filter_map(|heading| position(header, heading));
            picks.of(field).is_none() && !columns.any(|column| newly_picked.contains(&column))
        });
        for field in Field::ALL {
            let Some(columns) = picked(picks, field, header) else { continue };
            // An empty or a repeated heading would not find its column again.
            if columns.iter().all(|&column| position(header, cell(header, column)) == Some(column)) {
                next.columns.insert(field, columns.iter().map(|&column| cell(header, column).to_owned()).collect());
            }
            next.header.clone_from(&header.cells);
        }
        if picks.header_row.is_some() {
            next.header.clone_from(&header.cells);
        }
        next
    }

    /// The top row that has the most of the earlier header's headings, if it has more than half of them.
    fn find_header<'a>(&self, rows: &'a [Row]) -> Option<&'a Row> {
        let best = rows.iter().take(TOP_ROWS).min_by_key(|row| Reverse(self.count_headings_in(row)))?;
        (2 * self.count_headings_in(best) > self.header.len()).then_some(best)
    }

    fn count_headings_in(&self, row: &Row) -> usize {
        self.header.iter().filter(|&heading| !heading.is_empty() && row.cells.contains(heading)).count()
    }

    /// When she picked `none`, she said so of the columns that she saw, and not of one that has come since.
    fn has_new_column(&self, header: &Row, field: Field) -> bool {
        let new_headings = header.cells.iter().filter(|heading| !self.header.contains(heading));
        new_headings.filter_map(|heading| role_of(heading)).any(|(role, _)| field.roles().contains(&role))
    }
}

fn picked(picks: &Picks, field: Field, header: &Row) -> Option<Vec<usize>> {
    picked_columns(Some(header), header.cells.len(), field, picks.of(field)?).ok()
}

fn all_picked(picks: &Picks, header: &Row) -> Vec<usize> {
    Field::ALL.into_iter().filter_map(|field| picked(picks, field, header)).flatten().collect()
}
