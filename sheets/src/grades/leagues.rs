//! Grades over one league or several.

use gnumber_protocol::{SeatStatus, Standing};

use super::{
    matching::{self, GradedLeague, Matched},
    sheet::{GradedStudent, Grades, Kind, Totals, decimal, ranks, whole, yes_or_no},
};
use crate::spreadsheet::Cell;

const HEADINGS: [&str; 6] = ["rank", "score", "wins", "played", "participation", "mean_percentile"];
/// These columns come after all the others, so that a teacher's formulas still find the older ones.
const OVERALL: &str = "overall_percentile";

/// With several leagues, the totals are followed by each league's columns.
pub fn of_leagues(leagues: &[GradedLeague]) -> Grades {
    let has_totals = leagues.len() > 1;
    let prefixes = leagues.iter().map(|league| if has_totals { format!("{} ", league.id) } else { String::new() });
    let mut headings: Vec<String> = HEADINGS.iter().filter(|_| has_totals).map(ToString::to_string).collect();
    for prefix in prefixes.clone() {
        headings.extend(HEADINGS.iter().chain(&["tied_with_next"]).map(|heading| format!("{prefix}{heading}")));
    }
    headings.extend(has_totals.then(String::new).into_iter().chain(prefixes).map(|prefix| prefix + OVERALL));

    let people = matching::people(leagues);
    let mut students: Vec<GradedStudent> = people.iter().map(|person| graded(leagues, person)).collect();
    let ranks = ranks(&students, |student| (student.kind != Kind::Removed, student.totals.score));
    for (student, person) in students.iter_mut().zip(&people) {
        let mut overall = Vec::new();
        if has_totals {
            student.figures.extend(figures(ranks[&student.seats], &person.rows.concat(), &student.totals));
            overall.push(decimal(student.totals.percentiles.overall()));
        }
        for (league, rows) in leagues.iter().zip(&person.rows) {
            let (totals, end) = (totals([(league, rows)]), student.figures.len() + HEADINGS.len() + 1);
            if let Some(best) = rows.iter().min_by_key(|row| row.rank) {
                student.figures.extend(figures(best.rank, rows, &totals));
                student.figures.push(yes_or_no(best.tied_with_next));
            }
            student.figures.resize(end, Cell::text(""));
            overall.push(decimal(totals.percentiles.overall().filter(|_| !rows.is_empty())));
        }
        student.figures.extend(overall);
    }
    students.sort_by_key(|student| (ranks[&student.seats], student.seats.iter().flatten().next().copied()));
    let unfinished = leagues.iter().filter(|league| !league.is_finished);
    let notes = unfinished.map(|league| Grades::unfinished(&league.id)).collect();
    Grades { headings, students, notes }
}

fn graded(leagues: &[GradedLeague], person: &Matched<'_>) -> GradedStudent {
    let rows = || person.rows.iter().flatten();
    let kind = if rows().any(|row| row.builtin) {
        Kind::Builtin
    } else if rows().all(|row| row.status == SeatStatus::Removed) {
        Kind::Removed
    } else {
        Kind::Player
    };
    let seats: Vec<_> = person.rows.iter().map(|rows| rows.iter().map(|row| row.seat).max()).collect();
    let latest = leagues.iter().zip(&seats).rev().find_map(|(league, seat)| Some(&league.seats[(*seat)?]));
    GradedStudent {
        identity: person.identity.clone(),
        section: person.section.clone(),
        name: latest.expect("a person is in some league").name.clone(),
        kind,
        seats,
        totals: totals(leagues.iter().zip(&person.rows)),
        figures: Vec::new(),
    }
}

/// Every round of a league counts, whether or not she had a seat yet.
fn totals<'a>(parts: impl IntoIterator<Item = (&'a GradedLeague, &'a Vec<&'a Standing>)>) -> Totals {
    let mut totals = Totals::default();
    for (league, rows) in parts {
        totals.rounds += league.played;
        totals.score += rows.iter().map(|row| row.score).sum::<i64>() as f64;
        totals.played += rows.iter().map(|row| row.played).sum::<u64>();
        totals.percentiles = totals.percentiles + league.closeness.of_seats(rows.iter().map(|row| row.seat));
    }
    totals
}

fn figures(rank: usize, rows: &[&Standing], totals: &Totals) -> [Cell; HEADINGS.len()] {
    [
        whole(rank),
        Cell::Number(totals.score, 0),
        whole(rows.iter().map(|row| row.wins).sum::<u64>()),
        whole(totals.played),
        decimal(totals.participation()),
        decimal(totals.percentiles.mean()),
    ]
}
