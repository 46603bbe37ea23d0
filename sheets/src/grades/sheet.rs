//! The grade sheet, of leagues or of a contest: a row for each student.

use gnumber_engine::Percentiles;
use gnumber_protocol::{ErrorCode, Name, Refusal, Text, answers::Identity, text};

use crate::spreadsheet::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Player,
    /// From every heat of a contest.
    Excused,
    Removed,
    Builtin,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Excused => "excused",
            Self::Removed => "removed",
            Self::Builtin => "built-in",
        }
    }
}

/// What a student achieved, over everything that is graded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub(super) score: f64,
    /// The rounds that she played.
    pub(super) played: u64,
    /// The rounds that she could have played.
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
    /// The SHA-256 of her hand-in.
    pub(super) hand_in: Option<String>,
    pub(super) totals: Totals,
    /// What the sheet says after who she is.
    pub(super) figures: Vec<Cell>,
}

impl GradedStudent {
    /// Whether she joined by name, so that nothing says who she is.
    pub(super) fn is_guest(&self) -> bool {
        self.identity == Identity::default()
    }
}

/// What each student achieved, in some leagues or in a contest.
pub struct Grades {
    /// The headings of the students' figures.
    pub(super) headings: Vec<String>,
    /// Best first.
    pub(super) students: Vec<GradedStudent>,
    /// What the teacher should know before she gives marks.
    pub(super) notes: Vec<Text>,
}

impl Grades {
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
            let mut row = vec![
                Cell::Text(student.identity.student_id.unwrap_or_default()),
                Cell::Text(student.identity.real_name.unwrap_or_default()),
                Cell::text(&student.name),
                Cell::text(student.kind.name()),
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

pub(super) fn unfinished_note(id: &str) -> Text {
    text!("{id} has not finished, so its results may change.", id)
}

pub(super) fn not_played(message: impl Into<Text>) -> Refusal {
    Refusal::new(ErrorCode::NotRunning, message).because("not_played")
}

/// For one who has no figures. A 0 would look like a result.
pub(super) fn blanks(count: usize) -> Vec<Cell> {
    vec![Cell::text(""); count]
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
