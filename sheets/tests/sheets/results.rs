//! Results to grade, and a gradebook filled with them.

use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_engine::{Closeness, Standings, settle};
use gnumber_protocol::{
    Guess, Name, Numbers, Refusal, SeatStatus, Settings, State,
    answers::{ContestRankings, ContestStanding, Identity, Marks},
};
use gnumber_sheets::{
    class_list::Picks,
    grades::{self, GradedContest, GradedLeague, GradedPerson, GradedSeat, Grades, Measure, Scale},
    spreadsheet::{Format, write},
};

pub(crate) const SCALE: Scale = Scale { points: Some(10.0), floor: Some(6.0), by: Measure::Rank };

/// "display name|real name|student number|section". A team has more members after " & ".
pub(crate) fn seat(league: &str, text: &str) -> GradedSeat {
    let mut people = Vec::new();
    for member in text.split(" & ") {
        let identity = Identity { real_name: part(member, 1), student_id: part(member, 2), ..Identity::default() };
        people.push(GradedPerson { id: format!("{league} {member}"), identity, section: part(member, 3) });
    }
    GradedSeat { name: Name::lossy(&part(text, 0).unwrap()), people, hand_in: None }
}

fn part(text: &str, index: usize) -> Option<String> {
    text.split('|').nth(index).filter(|part| !part.is_empty()).map(String::from)
}

/// The `players` are as in [`seat`]. The number 0 is a missed round.
pub(crate) fn league(id: &str, players: &[&str], rounds: &[&[f64]]) -> GradedLeague {
    let mut standings = Standings::default();
    let mut closeness = Closeness::default();
    for (round, numbers) in (1..).zip(rounds) {
        let numbers =
            numbers.iter().map(|&number| Guess::new(number).filter(|_| number > 0.0).map(Numbers::one)).collect();
        let result = settle(&Settings::default(), round, numbers, None).unwrap();
        standings.record(&result);
        closeness.record(&result);
    }
    let seats: Vec<GradedSeat> = players.iter().map(|player| seat(id, player)).collect();
    let rankings = standings.rankings(seats.iter().map(|seat| seat.name.clone()));
    let id = id.parse().unwrap();
    GradedLeague { id, section: None, played: standings.rounds(), is_finished: true, rankings, seats, closeness }
}

/// The built-in bot wins most. Then come the team, Cy and Di alike, and Eve, who played once. Fay never came.
pub(crate) fn class() -> Grades {
    let players = ["bot", "owls|Ada Li|007 & |Bob Wu|008", "c|Cy Ng|009", "d|Di Ho|", "e|Eve Oz|011", "f|Fay Ek|012"];
    let mut rounds = vec![vec![90.0; 4]; 7];
    for (round, winner) in rounds.iter_mut().zip([0, 0, 0, 1, 1, 2, 3]) {
        round[winner] = 20.0;
    }
    rounds[0].push(80.0);
    let mut league = league("a", &players, &Vec::from_iter(rounds.iter().map(Vec::as_slice)));
    league.rankings[0].builtin = true;
    grades::of_leagues(&[league])
}

/// A contest with so many closed `heats`. An entrant without a score is excused from them all.
pub(crate) fn contest(heats: u32, entrants: Vec<(GradedSeat, Option<f64>)>) -> Result<Grades, Refusal> {
    let mut rows = Vec::new();
    for (index, (seat, score)) in entrants.iter().enumerate() {
        let leagues = if score.is_some() { heats as usize } else { 0 };
        rows.push(ContestStanding {
            rank: index + 1,
            seat: index,
            name: seat.name.clone(),
            score: score.unwrap_or(0.0),
            score_interval: None,
            leagues,
            missed: 0,
            excused: heats as usize - leagues,
            status: SeatStatus::Online,
            tied_with_next: false,
        });
    }
    let players: Vec<usize> = rows.iter().filter(|row| row.leagues > 0).map(|row| row.seat).collect();
    let rankings =
        ContestRankings { contest: "cup".parse().unwrap(), state: State::Finished, played: heats, rankings: rows };
    let mut contest = GradedContest::new(rankings, entrants.into_iter().map(|(seat, _)| seat).collect(), 1);
    for entrant in players {
        contest.add(entrant, (0, 1, 1), &Closeness::default());
    }
    contest.grades()
}

pub(crate) fn csv_lines(grades: Grades) -> Vec<String> {
    let sheet = String::from_utf8(write(Format::Csv, &grades.rows()).unwrap()).unwrap();
    sheet.split_terminator("\r\n").map(String::from).collect()
}

/// Fills the column "Cup".
pub(crate) fn fill(gradebook: impl AsRef<[u8]>, scale: Scale, grades: &Grades) -> Result<Marks, Refusal> {
    grades::fill(gradebook.as_ref(), &Picks::default(), "Cup", scale, grades)
}

pub(crate) fn decoded(file: &Option<String>) -> Vec<u8> {
    BASE64_STANDARD.decode(file.as_ref().unwrap()).unwrap()
}
