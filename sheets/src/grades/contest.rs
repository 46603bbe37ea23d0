//! Grades in a contest.

use gnumber_engine::{Closeness, Percentiles};
use gnumber_protocol::{
    Refusal, SeatStatus, State,
    answers::{ContestRankings, ContestStanding},
    text,
};

use super::{
    matching::GradedSeat,
    sheet::{GradedStudent, Grades, Kind, Totals, blanks, decimal, not_played, unfinished_note, whole, yes_or_no},
};
use crate::spreadsheet::Cell;

const HEADINGS: [&str; 10] = [
    "rank",
    "score",
    "score_low",
    "score_high",
    "leagues",
    "missed",
    "excused",
    "participation",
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

    /// A row for each student, in the order of the rankings. It is refused until a heat has closed.
    pub fn grades(self) -> Result<Grades, Refusal> {
        let ContestRankings { contest, state, played, rankings, .. } = self.rankings;
        if played == 0 {
            return Err(not_played(text!(
                "{contest} has not played a heat yet, so there is nothing to grade. In a hosted contest only the \
                 final counts, and not the ladder.",
                contest
            )));
        }
        let mut students = Vec::new();
        for row in rankings {
            let (seat, totals) = &self.seats[row.seat];
            let kind = if row.status == SeatStatus::Removed {
                Kind::Removed
            } else if row.leagues + row.missed == 0 {
                Kind::Excused
            } else {
                Kind::Player
            };
            students.extend(seat.people.iter().map(|person| GradedStudent {
                identity: person.identity.clone(),
                section: person.section.clone(),
                name: seat.name.clone(),
                kind,
                seats: vec![Some(row.seat)],
                hand_in: seat.hand_in.clone(),
                totals: *totals,
                figures: if kind == Kind::Excused { blanks(HEADINGS.len()) } else { figures(&row, totals) },
            }));
        }
        let notes = if state == State::Finished { Vec::new() } else { vec![unfinished_note(&contest)] };
        Ok(Grades { headings: HEADINGS.map(String::from).into(), students, notes })
    }
}

fn figures(row: &ContestStanding, totals: &Totals) -> Vec<Cell> {
    vec![
        whole(row.rank),
        decimal(Some(row.score)),
        decimal(row.score_interval.map(|[low, _]| low)),
        decimal(row.score_interval.map(|[_, high]| high)),
        whole(row.leagues),
        whole(row.missed),
        whole(row.excused),
        decimal(totals.participation()),
        decimal(totals.percentiles.overall()),
        yes_or_no(row.tied_with_next),
    ]
}
