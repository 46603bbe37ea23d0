//! The grade sheet, of leagues or of a contest: a row for each student.

use std::collections::{BTreeMap, HashMap};

use gnumber_engine::{Percentiles, ranked};
use gnumber_protocol::Name;

use crate::{model::Identity, spreadsheet::Cell};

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
    pub(super) name: Name,
    pub(super) kind: Kind,
    /// Her seat in each league. Those who always shared a seat take one place in a ranking.
    pub(super) seats: Vec<Option<usize>>,
    pub(super) totals: Totals,
    /// What the sheet says after who she is.
    pub(super) figures: Vec<Cell>,
}

pub(crate) struct Grades {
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
    pub(crate) fn rows(self) -> Vec<Vec<Cell>> {
        let headings = ["student_id", "real_name", "name", "kind"].map(String::from).into_iter().chain(self.headings);
        let row = |GradedStudent { identity, name, kind, figures, .. }| {
            let kind = match kind {
                Kind::Player => "player",
                Kind::Removed => "removed",
                Kind::Builtin => "built-in",
            };
            let [student_id, real_name] = [identity.student_id, identity.real_name].map(Option::unwrap_or_default);
            [student_id, real_name, name.to_string(), kind.to_owned()]
                .map(Cell::Text)
                .into_iter()
                .chain(figures)
                .collect()
        };
        std::iter::once(headings.map(Cell::Text).collect()).chain(self.students.into_iter().map(row)).collect()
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
