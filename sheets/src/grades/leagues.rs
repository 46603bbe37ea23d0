//! Grades over one league or several.

use std::collections::{BTreeMap, BTreeSet};

use gnumber_engine::ranked;
use gnumber_protocol::{SeatStatus, Standing, Text, text};

use super::{
    matching::{self, GradedLeague, Matched},
    sheet::{GradedStudent, Grades, Kind, Totals, blanks, decimal, unfinished_note, whole, yes_or_no},
};
use crate::spreadsheet::Cell;

/// The figures of one league, or of all together.
const FIGURES: [&str; 6] = ["rank", "score", "wins", "played", "participation", "overall_percentile"];

/// With several leagues, the totals are followed by each league's columns.
pub fn of_leagues(leagues: &[GradedLeague]) -> Grades {
    let people = matching::people(leagues);
    let mut students: Vec<GradedStudent> = people.iter().map(|person| graded(leagues, person)).collect();
    let ranks = ranks(&students);
    for (student, person) in students.iter_mut().zip(&people) {
        if leagues.len() > 1 {
            student.figures = figures(ranks[&student.seats], &person.rows.concat(), &student.totals);
        }
        for (league, rows) in leagues.iter().zip(&person.rows) {
            student.figures.extend(figures_in(league, rows));
        }
    }
    students.sort_by_key(|student| (ranks[&student.seats], student.seats.iter().flatten().next().copied()));
    Grades { headings: headings(leagues), students, notes: notes(leagues) }
}

fn headings(leagues: &[GradedLeague]) -> Vec<String> {
    let mut headings = Vec::from(FIGURES.map(String::from));
    if leagues.len() == 1 {
        headings.push("tied_with_next".to_owned());
        return headings;
    }
    for league in leagues {
        headings.extend(FIGURES.iter().chain(&["tied_with_next"]).map(|figure| format!("{} {figure}", league.id)));
    }
    headings
}

fn notes(leagues: &[GradedLeague]) -> Vec<Text> {
    let unfinished = leagues.iter().filter(|league| !league.is_finished);
    let mut notes: Vec<Text> = unfinished.map(|league| unfinished_note(&league.id)).collect();
    let sections: BTreeSet<&String> = leagues.iter().filter_map(|league| league.section.as_ref()).collect();
    if sections.len() > 1 {
        let note = text!(
            "The sections played different leagues, and a smaller or a longer one gives higher scores. To compare \
             them, mark by percentile."
        );
        notes.push(note);
    }
    notes
}

/// The rank of each team, or student without one, by her seats. The removed come last.
fn ranks(students: &[GradedStudent]) -> BTreeMap<Vec<Option<usize>>, usize> {
    let teams: BTreeMap<_, _> = students.iter().map(|student| (&student.seats, student)).collect();
    let ranking = ranked(teams.into_values(), |student| (student.kind != Kind::Removed, student.totals.score));
    ranking.into_iter().map(|(rank, student)| (student.seats.clone(), rank)).collect()
}

fn graded(leagues: &[GradedLeague], person: &Matched<'_>) -> GradedStudent {
    let all_rows = person.rows.concat();
    let kind = if all_rows.iter().any(|row| row.builtin) {
        Kind::Builtin
    } else if all_rows.iter().all(|row| row.status == SeatStatus::Removed) {
        Kind::Removed
    } else {
        Kind::Player
    };
    let seats: Vec<_> = person.rows.iter().map(|rows| rows.iter().map(|row| row.seat).max()).collect();
    let latest = leagues.iter().zip(&seats).rev().find_map(|(league, seat)| Some(&league.seats[(*seat)?]));
    let mut totals = Totals::default();
    for (league, rows) in leagues.iter().zip(&person.rows) {
        // She has not missed another section's lesson.
        if league.section.is_none() || !rows.is_empty() {
            add(&mut totals, league, rows);
        }
    }
    GradedStudent {
        identity: person.identity.clone(),
        section: person.section.clone(),
        name: latest.expect("a person is in some league").name.clone(),
        kind,
        seats,
        hand_in: None,
        totals,
        figures: Vec::new(),
    }
}

/// Every round of a league counts, whether or not she had a seat yet.
fn add(totals: &mut Totals, league: &GradedLeague, rows: &[&Standing]) {
    totals.rounds += league.played;
    totals.score += rows.iter().map(|row| row.score).sum::<i64>() as f64;
    totals.played += rows.iter().map(|row| row.played).sum::<u64>();
    totals.percentiles = totals.percentiles + league.closeness.of_seats(rows.iter().map(|row| row.seat));
}

fn figures_in(league: &GradedLeague, rows: &[&Standing]) -> Vec<Cell> {
    let best = rows.iter().min_by_key(|row| row.rank);
    let Some(best) = best.filter(|_| league.played > 0) else { return blanks(FIGURES.len() + 1) };
    let mut totals = Totals::default();
    add(&mut totals, league, rows);
    let mut cells = figures(best.rank, rows, &totals);
    cells.push(yes_or_no(best.tied_with_next));
    cells
}

fn figures(rank: usize, rows: &[&Standing], totals: &Totals) -> Vec<Cell> {
    if totals.rounds == 0 {
        return blanks(FIGURES.len());
    }
    vec![
        whole(rank),
        Cell::Number(totals.score, 0),
        whole(rows.iter().map(|row| row.wins).sum::<u64>()),
        whole(totals.played),
        decimal(totals.participation()),
        decimal(totals.percentiles.overall()),
    ]
}
