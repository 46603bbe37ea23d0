use gnumber_engine::{Standings, settle};
use gnumber_protocol::{Guess, Name, Numbers, Settings};

use super::{matching::Person, *};
use crate::model::Identity;

/// Players are "display name|real name|student number". A 0 is a missed round.
fn league(id: &str, players: &[&str], rounds: &[&[f64]]) -> GradedLeague {
    let (mut standings, mut closeness) = (Standings::default(), Closeness::default());
    for (round, numbers) in (1..).zip(rounds) {
        let numbers = numbers.iter().map(|&number| Guess::new(number).map(Numbers::one)).collect();
        let result = settle(&Settings::default(), round, numbers, None).unwrap();
        standings.record(&result);
        closeness.record(&result);
    }
    let part = |player: &str, at| player.split('|').nth(at).filter(|part| !part.is_empty()).map(String::from);
    GradedLeague {
        id: id.parse().unwrap(),
        played: standings.rounds(),
        rankings: standings.rankings(players.iter().map(|player| Name::lossy(&part(player, 0).unwrap()))),
        identities: players.iter().map(|p| Identity { real_name: part(p, 1), student_id: part(p, 2) }).collect(),
        closeness,
    }
}

fn lines(leagues: &[GradedLeague]) -> Vec<String> {
    sheet(leagues).split_terminator("\r\n").map(String::from).collect()
}

#[test]
fn one_league_opens_in_excel_as_it_was_typed() {
    let players = ["owl|李雷|007", "=1+1|@Ada, B|202312345678", "bat", "absent||20231"];
    let rounds: [&[f64]; 4] = [&[10.0, 20.0, 30.0], &[5.0, 50.0, 50.0], &[1.0, 9.0, 0.0], &[0.0, 0.0, 3.0]];
    let expected = [
        "\u{feff}student_id,real_name,name,kind,rank,score,wins,played,participation,mean_percentile,tied_with_next",
        "\"=\"\"007\"\"\",李雷,owl,player,1,3,3,3,75.00,100.00,yes",
        "\"=\"\"202312345678\"\"\",\"'@Ada, B\",'=1+1,player,2,0,0,3,75.00,25.00,yes",
        ",,bat,player,2,0,0,3,75.00,12.50,yes",
        "20231,,absent,player,2,0,0,0,0.00,,no",
    ];
    assert_eq!(lines(&[league("a", &players, &rounds)]), expected);
}

#[test]
fn several_leagues_are_matched_by_student_number_or_else_by_name() {
    let first = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Cy|3"], &[&[10.0, 20.0, 30.0]]);
    let second = league("b", &["BOB", "new|Ada Li|1"], &[&[1.0, 9.0], &[1.0, 9.0], &[1.0, 0.0]]);
    let lines = lines(&[first, second]);
    assert!(lines[0].contains("kind,rank,score,wins,played,participation,mean_percentile,a rank,a score,"));
    let expected = [
        "2,Bob,BOB,player,1,2,2,4,100.00,83.33,2,0,0,1,100.00,50.00,yes,1,2,2,3,100.00,100.00,yes",
        "1,Ada Li,new,player,2,1,1,3,75.00,33.33,1,1,1,1,100.00,100.00,yes,2,0,0,2,66.67,0.00,no",
        "3,Cy,elk,player,3,0,0,1,25.00,0.00,2,0,0,1,100.00,0.00,no,,,,,,,",
    ];
    assert_eq!(lines[1..], expected);
}

#[test]
fn a_number_beside_different_names_matches_nobody() {
    let first = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Li, Cy|3"], &[]);
    let leagues = [first, league("b", &["ant|Bob|1", "cod|Zed|2", "eel|cy li|3"], &[])];
    let seats =
        |person: &Person<'_>| person.rows.iter().map(|row| row.map_or("-", |row| &row.name)).collect::<String>();
    let mut people: Vec<String> = matching::people(&leagues).iter().map(seats).collect();
    people.sort();
    assert_eq!(people, ["-cod", "batant", "elkeel", "owl-"]);
}

#[test]
fn a_name_that_fits_two_students_or_a_built_in_bot_matches_nobody() {
    let mut roster = league("a", &["random", "owl|王伟|1", "bat|王伟|2"], &[]);
    roster.rankings[0].builtin = true;
    let leagues = [league("b", &["王伟", "random"], &[]), roster];
    assert_eq!(matching::people(&leagues).len(), 5);
}
