//! The grade sheet, of leagues or of a contest: a row for each student.

use std::collections::{BTreeMap, HashMap};

use gnumber_engine::{Percentiles, ranked};
use gnumber_protocol::{Name, answers::Identity};

use crate::spreadsheet::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Player,
    Removed,
    Builtin,
}

/// What a student achieved, over everything that is graded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub(super) score: f64,
    /// The rounds that she played, and those that she could have.
    pub(super) played: u64,
    pub(super) rounds: u64,
    pub(super) percentiles: Percentiles,
}

impl Totals {
    pub(super) fn participation(&self) -> Option<f64> {
        (self.rounds > 0).then(|| 100.0 * self.played as f64 / self.rounds as f64)
    }
}

pub(super) struct GradedStudent {
    pub(super) identity: Identity,
    pub(super) section: Option<String>,
    pub(super) name: Name,
    pub(super) kind: Kind,
    /// Her seat in each league. Those who always shared a seat take one place in a ranking.
    pub(super) seats: Vec<Option<usize>>,
    pub(super) totals: Totals,
    /// What the sheet says after who she is.
    pub(super) figures: Vec<Cell>,
}

/// What each student achieved, in some leagues or in a contest.
pub struct Grades {
    /// The headings of the students' figures.
    pub(super) headings: Vec<String>,
    /// Best first.
    pub(super) students: Vec<GradedStudent>,
    /// What the teacher should know before she gives marks.
    pub(super) notes: Vec<String>,
}

impl Grades {
    pub(super) fn unfinished(id: &str) -> String {
        format!("{id} has not finished, so its results may change.")
    }

    /// The sheet, header first.
    pub fn rows(self) -> Vec<Vec<Cell>> {
        let has_sections = self.students.iter().any(|student| student.section.is_some());
        let mut header = Vec::from(["student_id", "real_name", "name", "kind"].map(Cell::text));
        header.extend(self.headings.into_iter().map(Cell::Text));
        if has_sections {
            header.push(Cell::text("section"));
        }
        let mut rows = vec![header];
        for student in self.students {
            let kind = match student.kind {
                Kind::Player => "player",
                Kind::Removed => "removed",
                Kind::Builtin => "built-in",
            };
            let mut row = vec![
                Cell::Text(student.identity.student_id.unwrap_or_default()),
                Cell::Text(student.identity.real_name.unwrap_or_default()),
                Cell::text(&student.name),
                Cell::text(kind),
            ];
            row.extend(student.figures);
            if has_sections {
                row.push(Cell::Text(student.section.unwrap_or_default()));
            }
            rows.push(row);
        }
        rows
    }
}

/// The rank of each team, or student without one, by her `seats`.
pub(super) fn ranks<'a, S: PartialOrd>(
    students: impl IntoIterator<Item = &'a GradedStudent>,
    score: impl Fn(&GradedStudent) -> S,
) -> HashMap<Vec<Option<usize>>, usize> {
    let teams: BTreeMap<_, _> = students.into_iter().map(|student| (&student.seats, student)).collect();
    ranked(teams, |(_, student)| score(student)).into_iter().map(|(rank, (seats, _))| (seats.clone(), rank)).collect()
}

pub(super) fn whole(number: impl TryInto<i64>) -> Cell {
    Cell::Number(number.try_into().unwrap_or(i64::MAX) as f64, 0)
}

/// Empty where there is no figure.
pub(super) fn decimal(number: Option<f64>) -> Cell {
    number.map_or(Cell::text(""), |number| Cell::Number(number, 2))
}

pub(super) fn yes_or_no(is_so: bool) -> Cell {
    Cell::text(if is_so { "yes" } else { "no" })
}
