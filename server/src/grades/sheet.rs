//! The grade sheet: a row for each student, over one league or several.

use std::cmp::Reverse;

use gnumber_engine::{
    Percentiles,
    record::{self, id_cell, text_cell},
};
use gnumber_protocol::{SeatStatus, Standing};

use super::matching::{self, GradedLeague, Person};
use crate::model::Identity;

const PERSON_COLUMNS: [&str; 4] = ["student_id", "real_name", "name", "kind"];
const TOTAL_COLUMNS: [&str; 6] = ["rank", "score", "wins", "played", "participation", "mean_percentile"];
const TIE_COLUMN: &str = "tied_with_next";

#[derive(Default)]
struct Totals {
    score: i64,
    wins: u64,
    played: u64,
    /// Every round of the leagues, whether or not the student had a seat yet.
    rounds: u64,
    percentiles: Percentiles,
}

impl Totals {
    fn over<'a>(parts: impl IntoIterator<Item = (&'a GradedLeague, &'a Option<&'a Standing>)>) -> Self {
        let mut totals = Self::default();
        for (league, row) in parts {
            totals.rounds += league.played;
            let Some(row) = row else { continue };
            totals.score += row.score;
            totals.wins += row.wins;
            totals.played += row.played;
            totals.percentiles = totals.percentiles + league.closeness.of(row.seat);
        }
        totals
    }

    fn cells(&self, rank: usize) -> [String; TOTAL_COLUMNS.len()] {
        let percent = |value: Option<f64>| value.map(|value| format!("{value:.2}")).unwrap_or_default();
        let participation = (self.rounds > 0).then(|| 100.0 * self.played as f64 / self.rounds as f64);
        let [score, wins, played] = [self.score.to_string(), self.wins.to_string(), self.played.to_string()];
        [rank.to_string(), score, wins, played, percent(participation), percent(self.percentiles.mean())]
    }
}

/// The sheet as CSV for Excel, best first. With several leagues, the totals are followed by each league's columns.
pub(crate) fn sheet(leagues: &[GradedLeague]) -> String {
    let with_totals = |person| {
        let Person { rows, .. } = &person;
        (Totals::over(leagues.iter().zip(rows)), person)
    };
    let mut people: Vec<(Totals, Person<'_>)> = matching::people(leagues).into_iter().map(with_totals).collect();
    people.sort_by_key(|(totals, person)| {
        (Reverse(totals.score), person.rows.iter().flatten().next().map(|row| row.seat))
    });

    let has_totals = leagues.len() > 1;
    let mut header = PERSON_COLUMNS.map(String::from).to_vec();
    header.extend(TOTAL_COLUMNS.iter().filter(|_| has_totals).map(ToString::to_string));
    for league in leagues {
        let prefix = if has_totals { format!("{} ", league.id) } else { String::new() };
        let columns = TOTAL_COLUMNS.iter().chain([&TIE_COLUMN]);
        header.extend(columns.map(|column| text_cell(&format!("{prefix}{column}")).into_owned()));
    }
    let rows = people.iter().map(|(totals, person)| {
        let mut cells = person_cells(person);
        if has_totals {
            cells.extend(totals.cells(1 + people.partition_point(|(other, _)| other.score > totals.score)));
        }
        for part @ (_, row) in leagues.iter().zip(&person.rows) {
            let end = cells.len() + TOTAL_COLUMNS.len() + 1;
            if let Some(row) = row {
                cells.extend(Totals::over([part]).cells(row.rank));
                cells.push(if row.tied_with_next { "yes" } else { "no" }.to_owned());
            }
            cells.resize(end, String::new());
        }
        cells
    });
    record::sheet(std::iter::once(header).chain(rows))
}

fn person_cells(person: &Person<'_>) -> Vec<String> {
    let rows = || person.rows.iter().flatten();
    let kind = if rows().any(|row| row.builtin) {
        "built-in"
    } else if rows().all(|row| row.status == SeatStatus::Removed) {
        "removed"
    } else {
        "player"
    };
    let Identity { real_name, student_id } = &person.identity;
    vec![
        id_cell(student_id.as_deref().unwrap_or_default()).into_owned(),
        text_cell(real_name.as_deref().unwrap_or_default()).into_owned(),
        // In an open league, students are often told to play under their number.
        id_cell(rows().next_back().map_or("", |row| &row.name)).into_owned(),
        kind.to_owned(),
    ]
}
