use gnumber_protocol::SeatStatus;
use gnumber_sheets::grades::{GradedLeague, of_leagues};

use crate::results::{contest, csv_lines, league, seat};

fn lines(leagues: &[GradedLeague]) -> Vec<String> {
    csv_lines(of_leagues(leagues))
}

/// Each student of two leagues, as her latest display name and the leagues that she is in: "owl a-".
fn people(mut leagues: [GradedLeague; 2]) -> Vec<String> {
    for league in &mut leagues {
        league.played = 1;
    }
    let mut people = Vec::new();
    for row in csv::Reader::from_reader(lines(&leagues).join("\n").as_bytes()).records() {
        let row = row.unwrap();
        let first = if row[10].is_empty() { "-" } else { "a" };
        let second = if row[17].is_empty() { "-" } else { "b" };
        people.push(format!("{} {first}{second}", &row[2]));
    }
    people.sort();
    people
}

#[test]
fn one_league_opens_in_excel_as_it_was_typed() {
    let players = ["owl|李雷|007", "=1+1|@Ada, B|202312345678", "bat", "absent||20231"];
    let rounds: [&[f64]; 4] = [&[10.0, 20.0, 30.0], &[5.0, 50.0, 50.0], &[1.0, 9.0, 0.0], &[0.0, 0.0, 3.0]];
    let expected = [
        "\u{feff}student_id,real_name,name,kind,rank,score,wins,played,participation,overall_percentile,tied_with_next",
        "\"=\"\"007\"\"\",李雷,owl,player,1,3,3,3,75.00,75.00,yes",
        "\"=\"\"202312345678\"\"\",\"'@Ada, B\",'=1+1,player,2,0,0,3,75.00,18.75,yes",
        ",,bat,player,2,0,0,3,75.00,8.33,yes",
        "20231,,absent,player,2,0,0,0,0.00,0.00,no",
    ];
    assert_eq!(lines(&[league("a", &players, &rounds)]), expected);
}

#[test]
fn what_was_not_played_shows_no_zeros() {
    assert_eq!(lines(&[league("a", &["owl|Ada|1"], &[])])[1], "1,Ada,owl,player,,,,,,,");

    let entrants = || vec![(seat("cup", "owl|Ada|1"), Some(3.0)), (seat("cup", "bat|Bob|2"), None)];
    assert_eq!(csv_lines(contest(2, entrants()).unwrap())[2], "2,Bob,bat,excused,,,,,,,,,,");
    let refusal = contest(0, entrants()).err().unwrap();
    assert!(refusal.is("not_played") && refusal.message.contains("only the final counts"), "{refusal}");
}

#[test]
fn another_sections_lesson_is_not_missed() {
    let mut monday = league("a", &["owl|Ada|1|Monday", "guest"], &[&[1.0, 9.0]]);
    let mut friday = league("b", &["bat|Bob|2|Friday", "elk|Cy|3|Friday"], &[&[1.0, 9.0], &[1.0, 9.0]]);
    monday.section = Some("Monday".to_owned());
    friday.section = Some("Friday".to_owned());
    let lines = lines(&[monday, friday]);
    assert!(lines[0].ends_with(",section"));
    assert_eq!(lines[1], "2,Bob,bat,player,1,2,2,2,100.00,100.00,,,,,,,,1,2,2,2,100.00,100.00,yes,Friday");
    assert_eq!(lines[2], "1,Ada,owl,player,2,1,1,1,100.00,100.00,1,1,1,1,100.00,100.00,yes,,,,,,,,Monday");
}

#[test]
fn several_leagues_are_matched_by_student_number_or_else_by_name() {
    let first = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Cy|3"], &[&[10.0, 20.0, 30.0]]);
    let second = league("b", &["BOB", "new|Ada Li|1"], &[&[1.0, 9.0], &[1.0, 9.0], &[1.0, 0.0]]);
    let lines = lines(&[first, second]);
    assert!(lines[0].contains("kind,rank,score,wins,played,participation,overall_percentile,a rank,a score,"));
    let expected = [
        "2,Bob,BOB,player,1,2,2,4,100.00,83.33,2,0,0,1,100.00,50.00,yes,1,2,2,3,100.00,100.00,yes",
        "1,Ada Li,new,player,2,1,1,3,75.00,25.00,1,1,1,1,100.00,100.00,yes,2,0,0,2,66.67,0.00,no",
        "3,Cy,elk,player,3,0,0,1,25.00,0.00,2,0,0,1,100.00,0.00,no,,,,,,,",
    ];
    assert_eq!(lines[1..], expected);
}

#[test]
fn a_number_beside_different_names_matches_nobody() {
    let first = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Li, Cy|3"], &[]);
    let second = league("b", &["ant|Bob|1", "cod|Zed|2", "eel|cy li|3"], &[]);
    assert_eq!(people([first, second]), ["ant ab", "cod -b", "eel ab", "owl a-"]);
}

#[test]
fn lists_from_different_systems_give_one_row_to_a_student() {
    let mut first = league("a", &["owl|Li, Ada|007", "bat|Wu, Bob|008", "elk|Cy Ng|009", "ant|Di Ho|010"], &[]);
    // A spreadsheet has dropped the zeros, one has no number, one has married, and one is a namesake.
    let mut second = league("b", &["a|Ada Li|7", "b|Bob Wu|", "c|Cy Oz|", "d|Di Ho|011"], &[]);
    first.seats[2].people[0].identity.login = Some("cy".to_owned());
    second.seats[2].people[0].identity.login = Some("cy".to_owned());
    assert_eq!(people([first, second]), ["a ab", "ant a-", "b ab", "c ab", "d -b"]);
}

#[test]
fn a_name_that_fits_two_students_or_a_built_in_bot_matches_nobody() {
    let mut listed = league("b", &["random", "owl|王伟|1", "bat|王伟|2"], &[]);
    listed.rankings[0].builtin = true;
    assert_eq!(people([league("a", &["王伟", "random"], &[]), listed]).len(), 5);
    let sections = [league("a", &["owl|王伟||Monday"], &[]), league("b", &["bat|王伟||Friday"], &[])];
    assert_eq!(people(sections), ["bat -b", "owl a-"]);
}

#[test]
fn a_person_is_one_row_whatever_becomes_of_her_name_or_seat() {
    let first = league("a", &["late", "bat"], &[&[1.0, 9.0]]);
    let mut second = league("b", &["bat", "renamed"], &[&[9.0, 1.0]]);
    second.seats[1].people = first.seats[0].people.clone();
    assert!(lines(&[first, second])[1].starts_with(",,renamed,player,1,2,2,2,"));

    let mut twice = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Ada|1", "Bob"], &[&[1.0, 9.0], &[0.0, 9.0, 1.0]]);
    for row in twice.rankings.iter_mut().filter(|row| [0, 3].contains(&row.seat)) {
        row.status = SeatStatus::Removed;
    }
    let lines = lines(&[twice]);
    assert_eq!(lines[1], "1,Ada,elk,player,1,2,2,2,100.00,100.00,yes");
    assert!(lines.len() == 4 && lines[3].starts_with(",,Bob,removed,"), "{lines:?}");
}
