//! From results to marks.

use std::collections::BTreeMap;

use gnumber_engine::ranked;
use gnumber_protocol::{Refusal, Text, text};
use serde::Deserialize;

use super::sheet::{GradedStudent, Grades, Kind};

const MOST_POINTS: f64 = 1e6;
/// One in so many can be a runaway winner, and always at least one.
const PLAYERS_FOR_EACH_RUNAWAY: usize = 10;
/// Their lead counts up to this share of the others' spread, so the others keep two thirds of the scale.
const LONGEST_LEAD: f64 = 0.5;
/// Among a few players, wide gaps are usual: with the scores 100, 50 and 0, nobody has run away.
const LONGEST_LEAD_AMONG_FEW: f64 = 1.0;

/// What the marks follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The points that she won.
    #[default]
    Score,
    /// Her place by score, however small the gaps are.
    Rank,
    /// The grade sheet's `overall_percentile`, in which a missed round counts as 0.
    Percentile,
    /// The percentage of all rounds that she played.
    Participation,
}

/// How results become marks.
#[derive(Clone, Copy, Debug, Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct Scale {
    /// The best mark. By default, what the gradebook says that the column is worth.
    pub points: Option<f64>,
    /// The lowest mark of those who played. By default, half the points.
    pub floor: Option<f64>,
    /// What the marks follow. By default, the score.
    #[param(inline)]
    pub by: Measure,
}

pub(super) struct Marking<'a> {
    pub(super) floor: f64,
    pub(super) students: Vec<Marked<'a>>,
    /// How the marks were worked out, so that a student can do it again.
    pub(super) notes: Vec<Text>,
}

pub(super) struct Marked<'a> {
    pub(super) student: &'a GradedStudent,
    /// Her score, percentile or participation, and her place by it. She has neither if she never played.
    pub(super) result: Option<f64>,
    pub(super) rank: Option<usize>,
    /// None if she is excused.
    pub(super) mark: Option<f64>,
}

/// The values that earn the floor and the full points.
#[derive(Clone, Copy)]
struct Ends {
    worst: f64,
    best: f64,
}

impl Scale {
    /// Refuses numbers that make no scale.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.points.is_some_and(|points| !(points > 0.0 && points <= MOST_POINTS)) {
            let message = text!("The points must be above 0, and at most {most}.", most = MOST_POINTS);
            return Err(Refusal::bad_request(message).in_field("points"));
        }
        let most = self.points.unwrap_or(MOST_POINTS);
        if self.floor.is_some_and(|floor| !(0.0..=most).contains(&floor)) {
            let message = match self.points {
                Some(points) => text!("The floor must be from 0 to the points, which are {points}.", points),
                None => text!("The floor must be from 0 to the points."),
            };
            return Err(Refusal::bad_request(message).in_field("floor"));
        }
        Ok(())
    }

    /// Built-in bots, the removed and the excused get no mark, and move nobody's. A team counts once.
    pub(super) fn mark<'a>(&self, points: f64, grades: &'a Grades) -> Marking<'a> {
        let floor = self.floor.unwrap_or(points / 2.0);
        let mut results = BTreeMap::new();
        for student in grades.students.iter().filter(|it| it.kind == Kind::Player && it.totals.played > 0) {
            results.insert(&student.seats, self.by.of(student));
        }
        let ranking = ranked(results, |&(_, result)| result);
        let best_first: Vec<f64> = ranking.iter().map(|&(_, (_, result))| result).collect();
        let ends = match self.by {
            Measure::Score | Measure::Percentile => Ends::without_runaways(&best_first),
            Measure::Rank => Ends { worst: ranking.last().map_or(1.0, |&(rank, _)| rank as f64), best: 1.0 },
            // From the class's worst to its best, one missed round in a thousand could cost half the points.
            Measure::Participation => Ends { worst: 0.0, best: 100.0 },
        };
        let places: BTreeMap<_, _> =
            ranking.into_iter().map(|(rank, (seats, result))| (seats, (rank, result))).collect();

        let mut students = Vec::new();
        for student in &grades.students {
            match (student.kind, places.get(&student.seats)) {
                (Kind::Builtin | Kind::Removed, _) => {}
                (Kind::Excused, _) => students.push(Marked { student, result: None, rank: None, mark: None }),
                (Kind::Player, None) => students.push(Marked { student, result: None, rank: None, mark: Some(0.0) }),
                (Kind::Player, Some(&(rank, result))) => {
                    let value = if self.by == Measure::Rank { rank as f64 } else { result };
                    let mark = ends.mark(value, floor, points);
                    students.push(Marked { student, result: Some(result), rank: Some(rank), mark: Some(mark) });
                }
            }
        }
        Marking { floor, students, notes: self.explain(ends, floor, points, &best_first) }
    }

    fn explain(&self, ends: Ends, floor: f64, points: f64, best_first: &[f64]) -> Vec<Text> {
        let measure = self.by.name();
        if ends.worst == ends.best {
            return vec![text!("All who played have the same {measure}, and get {points}.", measure, points)];
        }
        let worst = rounded(ends.worst);
        let best = rounded(ends.best);
        let mut notes = vec![text!(
            "Marks rise evenly from {floor} for the {measure} {worst} to {points} for the {measure} {best}.",
            floor,
            measure,
            worst,
            points,
            best
        )];
        if self.by != Measure::Rank && best_first.first().is_some_and(|&top| top > ends.best) {
            notes.push(text!("Whoever is far ahead gets {points} too, so that the others' marks stay apart.", points));
        }
        notes
    }
}

/// The marks for these `scores`, in the same order, if everyone has played and plays alone.
///
/// # Panics
/// If a score is NaN.
pub fn marks_by_score(scores: &[f64], floor: f64, points: f64) -> Vec<f64> {
    let best_first = Vec::from_iter(ranked(scores, |&&score| score).into_iter().map(|(_, &score)| score));
    let ends = Ends::without_runaways(&best_first);
    scores.iter().map(|&score| ends.mark(score, floor, points)).collect()
}

impl Measure {
    fn of(self, student: &GradedStudent) -> f64 {
        let result = match self {
            Self::Score | Self::Rank => Some(student.totals.score),
            Self::Percentile => student.totals.percentiles.overall(),
            Self::Participation => student.totals.participation(),
        };
        // Sums of the same figures in another order must not break a tie.
        (result.unwrap_or(0.0) * 1e9).round() / 1e9
    }

    fn name(self) -> Text {
        match self {
            Self::Score => text!("marks by|score"),
            Self::Rank => text!("marks by|rank"),
            Self::Percentile => text!("marks by|percentile"),
            Self::Participation => text!("marks by|participation"),
        }
    }
}

impl Ends {
    /// The worst and the best result, unless the best is so far ahead that all the others would be near the floor.
    fn without_runaways(best_first: &[f64]) -> Self {
        let best = best_first.first().copied().unwrap_or(0.0);
        let worst = best_first.last().copied().unwrap_or(0.0);
        let runaways = best_first.len().div_ceil(PLAYERS_FOR_EACH_RUNAWAY);
        let is_few = best_first.len() < PLAYERS_FOR_EACH_RUNAWAY;
        let lead = if is_few { LONGEST_LEAD_AMONG_FEW } else { LONGEST_LEAD };
        match best_first.get(runaways) {
            Some(&next) if next > worst => Self { worst, best: best.min(next + lead * (next - worst)) },
            _ => Self { worst, best },
        }
    }

    fn mark(self, value: f64, floor: f64, points: f64) -> f64 {
        let share = if self.worst == self.best { 1.0 } else { (value - self.worst) / (self.best - self.worst) };
        rounded(floor + (points - floor) * share).clamp(floor, points)
    }
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
