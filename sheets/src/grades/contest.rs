//! Grades in a contest.

use gnumber_engine::{Closeness, Percentiles};
use gnumber_protocol::{SeatStatus, State, answers::ContestRankings, quoted};

use super::{
    matching::GradedSeat,
    sheet::{GradedStudent, Grades, Kind, Totals, decimal, whole, yes_or_no},
};

const HEADINGS: [&str; 11] = [
    "rank",
    "score",
    "score_low",
    "score_high",
    "leagues",
    "missed",
    "excused",
    "participation",
    "mean_percentile",
    "overall_percentile",
    "tied_with_next",
];

/// A contest to grade. Add each league that counts, and then take its grades.
pub struct GradedContest {
    rankings: ContestRankings,
    /// By entrant.
    seats: Vec<(GradedSeat, Totals)>,
}

impl GradedContest {
    /// A heat that an entrant missed counts as `rounds_a_heat` missed rounds.
    pub fn new(rankings: ContestRankings, seats: Vec<GradedSeat>, rounds_a_heat: u64) -> Self {
        let mut seats: Vec<_> = seats.into_iter().map(|seat| (seat, Totals::default())).collect();
        for row in &rankings.rankings {
            let rounds = row.missed as u64 * rounds_a_heat;
            seats[row.seat].1 =
                Totals { score: row.score, played: 0, rounds, percentiles: Percentiles::absent(rounds) };
        }
        Self { rankings, seats }
    }

    /// Adds a league that counts for `entrant`, in which she had `seat` and `played` so many of its `rounds`.
    pub fn add(&mut self, entrant: usize, (seat, played, rounds): (usize, u64, u64), closeness: &Closeness) {
        let totals = &mut self.seats[entrant].1;
        totals.played += played;
        totals.rounds += rounds;
        totals.percentiles = totals.percentiles + closeness.of(seat);
    }

    /// A row for each student, in the order of the rankings.
    pub fn grades(self) -> Grades {
        let ContestRankings { contest, state, played, rankings } = self.rankings;
        let mut notes = Vec::from_iter((state != State::Finished).then(|| Grades::unfinished(&contest)));
        let mut students = Vec::new();
        for row in rankings {
            let (seat, totals) = &self.seats[row.seat];
            if played > 0 && row.leagues + row.missed == 0 {
                notes.push(format!(
                    "{} is excused from every heat, and counts as never having played.",
                    quoted(&seat.name)
                ));
            }
            let figures = vec![
                whole(row.rank),
                decimal(Some(row.score)),
                decimal(row.score_interval.map(|[low, _]| low)),
                decimal(row.score_interval.map(|[_, high]| high)),
                whole(row.leagues),
                whole(row.missed),
                whole(row.excused),
                decimal(totals.participation()),
                decimal(totals.percentiles.mean()),
                decimal(totals.percentiles.overall()),
                yes_or_no(row.tied_with_next),
            ];
            students.extend(seat.people.iter().map(|person| GradedStudent {
                identity: person.identity.clone(),
                section: person.section.clone(),
                name: seat.name.clone(),
                kind: if row.status == SeatStatus::Removed { Kind::Removed } else { Kind::Player },
                seats: vec![Some(row.seat)],
                totals: *totals,
                figures: figures.clone(),
            }));
        }
        Grades { headings: HEADINGS.map(String::from).into(), students, notes }
    }
}
