//! From ranks to marks.

use gnumber_protocol::Refusal;
use serde::Deserialize;

use super::sheet::{GradedStudent, Grades, Kind, ranks};

const MOST_POINTS: f64 = 1e6;

/// What students are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The points that she won.
    #[default]
    Score,
    /// The grade sheet's `overall_percentile`, in which a missed round counts as 0.
    Percentile,
    /// The share of all rounds that she played.
    Participation,
}

/// How results become marks.
#[derive(Clone, Copy, Debug, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Scale {
    /// The mark of the first place.
    pub points: f64,
    /// The mark of the last who played. By default, 0.
    #[serde(default)]
    pub floor: f64,
    /// What to rank by. By default, the score.
    #[serde(default)]
    #[param(inline)]
    pub by: Measure,
}

pub(super) struct Marked<'a> {
    pub(super) student: &'a GradedStudent,
    /// None if she never played.
    pub(super) rank: Option<usize>,
    pub(super) mark: f64,
}

impl Scale {
    /// Refuses numbers that make no scale.
    pub fn check(&self) -> Result<(), Refusal> {
        if !(self.points > 0.0 && self.points <= MOST_POINTS) {
            return Err(Refusal::bad_request(format!("`points` must be above 0, and at most {MOST_POINTS}.")));
        }
        if !(0.0..=self.points).contains(&self.floor) {
            return Err(Refusal::bad_request(format!("`floor` must be from 0 to `points`, which is {}.", self.points)));
        }
        Ok(())
    }

    /// Built-in bots and removed players get no mark, and move nobody's.
    pub(super) fn marks<'a>(&self, grades: &'a Grades) -> Vec<Marked<'a>> {
        let students = || grades.students.iter().filter(|student| student.kind == Kind::Player);
        let ranks = ranks(students().filter(|student| student.totals.played > 0), |student| {
            let measure = match self.by {
                Measure::Score => Some(student.totals.score),
                Measure::Percentile => student.totals.percentiles.overall(),
                Measure::Participation => student.totals.participation(),
            };
            // Sums of the same figures in another order must not break a tie.
            measure.map(|measure| (measure * 1e9).round())
        });
        let steps = ranks.values().max().map_or(1, |last| (last - 1).max(1));
        let mark = |rank: usize| {
            let exact = self.points - (self.points - self.floor) * (rank - 1) as f64 / steps as f64;
            ((exact * 100.0).round() / 100.0).clamp(self.floor, self.points)
        };
        let marked = |student: &'a GradedStudent| {
            let rank = ranks.get(&student.seats).copied();
            Marked { student, rank, mark: rank.map_or(0.0, mark) }
        };
        students().map(marked).collect()
    }
}
