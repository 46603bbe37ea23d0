use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_engine::{Closeness, Standings, settle};
use gnumber_protocol::{
    Guess, Name, Numbers, SeatStatus, Settings,
    answers::{Identity, Marks},
};

use super::{matching::Matched, *};
use crate::{
    class_list::{Picks, Table},
    spreadsheet::{Cell, Format, write},
};

/// A seat is "display name|real name|student number|section", and a team has more members after " & ". A 0 is a missed round.
fn league(id: &str, players: &[&str], rounds: &[&[f64]]) -> GradedLeague {
    let (mut standings, mut closeness) = (Standings::default(), Closeness::default());
    for (round, numbers) in (1..).zip(rounds) {
        let numbers = numbers.iter().map(|&number| Guess::new(number).map(Numbers::one)).collect();
        let result = settle(&Settings::default(), round, numbers, None).unwrap();
        standings.record(&result);
        closeness.record(&result);
    }
    let part = |player: &str, at| player.split('|').nth(at).filter(|part| !part.is_empty()).map(String::from);
    let person = |player: &str| {
        let identity = Identity { real_name: part(player, 1), student_id: part(player, 2), ..Identity::default() };
        GradedPerson { id: format!("{id} {player}"), identity, section: part(player, 3) }
    };
    let seats = Vec::from_iter(players.iter().map(|player| GradedSeat {
        name: Name::lossy(&part(player, 0).unwrap()),
        people: player.split(" & ").map(person).collect(),
        hand_in: None,
    }));
    let rankings = standings.rankings(seats.iter().map(|seat| seat.name.clone()));
    GradedLeague { id: id.parse().unwrap(), played: standings.rounds(), is_finished: true, rankings, seats, closeness }
}

fn lines(leagues: &[GradedLeague]) -> Vec<String> {
    let sheet = String::from_utf8(write(Format::Csv, &of_leagues(leagues).rows()).unwrap()).unwrap();
    sheet.split_terminator("\r\n").map(String::from).collect()
}

#[test]
fn one_league_opens_in_excel_as_it_was_typed() {
    let players = ["owl|李雷|007", "=1+1|@Ada, B|202312345678", "bat", "absent||20231"];
    let rounds: [&[f64]; 4] = [&[10.0, 20.0, 30.0], &[5.0, 50.0, 50.0], &[1.0, 9.0, 0.0], &[0.0, 0.0, 3.0]];
    let expected = [
        "\u{feff}student_id,real_name,name,kind,rank,score,wins,played,participation,mean_percentile,tied_with_next,overall_percentile",
        "\"=\"\"007\"\"\",李雷,owl,player,1,3,3,3,75.00,100.00,yes,75.00",
        "\"=\"\"202312345678\"\"\",\"'@Ada, B\",'=1+1,player,2,0,0,3,75.00,25.00,yes,18.75",
        ",,bat,player,2,0,0,3,75.00,12.50,yes,8.33",
        "20231,,absent,player,2,0,0,0,0.00,,no,0.00",
    ];
    assert_eq!(lines(&[league("a", &players, &rounds)]), expected);
}

#[test]
fn the_sheet_says_who_is_in_which_section() {
    let monday = league("a", &["owl|Ada|1|Monday", "guest"], &[&[1.0, 9.0]]);
    let lines = lines(&[monday, league("b", &["bat|Bob|2|Friday"], &[])]);
    let sections: Vec<&str> = lines.iter().filter_map(|line| line.rsplit(',').next()).collect();
    assert_eq!(sections, ["section", "Monday", "Friday", ""]);
}

#[test]
fn several_leagues_are_matched_by_student_number_or_else_by_name() {
    let first = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Cy|3"], &[&[10.0, 20.0, 30.0]]);
    let second = league("b", &["BOB", "new|Ada Li|1"], &[&[1.0, 9.0], &[1.0, 9.0], &[1.0, 0.0]]);
    let lines = lines(&[first, second]);
    assert!(lines[0].contains("kind,rank,score,wins,played,participation,mean_percentile,a rank,a score,"));
    let expected = [
        "2,Bob,BOB,player,1,2,2,4,100.00,83.33,2,0,0,1,100.00,50.00,yes,1,2,2,3,100.00,100.00,yes,83.33,50.00,100.00",
        "1,Ada Li,new,player,2,1,1,3,75.00,33.33,1,1,1,1,100.00,100.00,yes,2,0,0,2,66.67,0.00,no,25.00,100.00,0.00",
        "3,Cy,elk,player,3,0,0,1,25.00,0.00,2,0,0,1,100.00,0.00,no,,,,,,,,0.00,0.00,",
    ];
    assert_eq!(lines[1..], expected);
}

#[test]
fn a_number_beside_different_names_matches_nobody() {
    let first = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Li, Cy|3"], &[]);
    let leagues = [first, league("b", &["ant|Bob|1", "cod|Zed|2", "eel|cy li|3"], &[])];
    let seats = |person: &Matched<'_>| {
        person.rows.iter().map(|rows| rows.first().map_or("-", |row| &row.name)).collect::<String>()
    };
    let mut people: Vec<String> = matching::people(&leagues).iter().map(seats).collect();
    people.sort();
    assert_eq!(people, ["-cod", "batant", "elkeel", "owl-"]);
}

#[test]
fn lists_from_different_systems_give_one_row_to_a_student() {
    let first = league("a", &["owl|Li, Ada|007", "bat|Wu, Bob|008", "elk|Cy Ng|009", "ant|Di Ho|010"], &[]);
    // A spreadsheet has dropped the zeros, one has no number, one has married, and one is a namesake.
    let mut leagues = [first, league("b", &["a|Ada Li|7", "b|Bob Wu|", "c|Cy Oz|", "d|Di Ho|011"], &[])];
    leagues.iter_mut().for_each(|league| league.seats[2].people[0].identity.login = Some("cy".to_owned()));
    let seats = |person: &Matched<'_>| person.rows.iter().flatten().map(|row| &*row.name).collect::<String>();
    let mut people: Vec<String> = matching::people(&leagues).iter().map(seats).collect();
    people.sort();
    assert_eq!(people, ["ant", "batb", "d", "elkc", "owla"]);
}

#[test]
fn a_name_that_fits_two_students_or_a_built_in_bot_matches_nobody() {
    let mut roster = league("a", &["random", "owl|王伟|1", "bat|王伟|2"], &[]);
    roster.rankings[0].builtin = true;
    let leagues = [league("b", &["王伟", "random"], &[]), roster];
    assert_eq!(matching::people(&leagues).len(), 5);
}

#[test]
fn a_person_is_one_row_whatever_becomes_of_her_name_or_seat() {
    let first = league("a", &["late", "bat"], &[&[1.0, 9.0]]);
    let mut second = league("b", &["bat", "renamed"], &[&[9.0, 1.0]]);
    second.seats[1].people = first.seats[0].people.clone();
    assert!(lines(&[first, second])[1].starts_with(",,renamed,player,1,2,2,2,"));

    let mut twice = league("a", &["owl|Ada|1", "bat|Bob|2", "elk|Ada|1", "Bob"], &[&[1.0, 9.0], &[0.0, 9.0, 1.0]]);
    twice.rankings.iter_mut().filter(|row| [0, 3].contains(&row.seat)).for_each(|row| row.status = SeatStatus::Removed);
    let lines = lines(&[twice]);
    assert_eq!(lines[1], "1,Ada,elk,player,1,2,2,2,100.00,100.00,yes,100.00");
    assert!(lines.len() == 4 && lines[3].starts_with(",,Bob,removed,"), "{lines:?}");
}

/// The built-in bot wins most. Then come the team, Cy and Di alike, and Eve, who played once. Fay never came.
fn class() -> Grades {
    let players = ["bot", "owls|Ada Li|007 & |Bob Wu|008", "c|Cy Ng|009", "d|Di Ho|", "e|Eve Oz|011", "f|Fay Ek|012"];
    let won_by = |seat: usize| [0, 1, 2, 3].map(|other| if other == seat { 20.0 } else { 90.0 }).to_vec();
    let mut rounds = [0, 0, 0, 1, 1, 2, 3].map(won_by);
    rounds[0].push(80.0);
    let mut league = league("a", &players, &rounds.each_ref().map(Vec::as_slice));
    league.rankings[0].builtin = true;
    of_leagues(&[league])
}

const SCALE: Scale = Scale { points: 10.0, floor: 6.0, by: Measure::Score };

#[test]
fn marks_lie_evenly_by_rank_and_a_team_takes_one_place() {
    let grades = class();
    let marks = |scale: Scale| Vec::from_iter(scale.marks(&grades).iter().map(|marked| marked.mark));
    assert_eq!(marks(SCALE), [10.0, 10.0, 8.67, 8.67, 6.0, 0.0]);
    assert_eq!(marks(Scale { by: Measure::Participation, floor: 0.0, ..SCALE }), [10.0, 10.0, 10.0, 10.0, 0.0, 0.0]);
    assert_eq!(marks(Scale { by: Measure::Percentile, ..SCALE })[4], 6.0, "one good round is not enough");

    let scale = |rounds: &[&[f64]]| {
        let grades = of_leagues(&[league("a", &["a", "b", "c"], rounds)]);
        Vec::from_iter(SCALE.marks(&grades).iter().map(|marked| marked.mark))
    };
    assert_eq!(scale(&[&[5.0, 5.0, 5.0]]), [10.0; 3]);
    assert_eq!(scale(&[&[20.0, 90.0, 90.0]]), [10.0, 6.0, 6.0]);
    for (points, floor) in [(0.0, 0.0), (f64::NAN, 0.0), (f64::INFINITY, 0.0), (10.0, 11.0), (10.0, -1.0)] {
        assert!(Scale { points, floor, ..SCALE }.check().is_err());
    }
}

fn filled(gradebook: &[u8], column: &str) -> Result<(Marks, Vec<u8>), String> {
    let marks = fill(gradebook, &Picks::default(), column, SCALE, &class()).map_err(|refusal| refusal.message)?;
    let file = BASE64_STANDARD.decode(&marks.file).unwrap();
    Ok((marks, file))
}

/// In these, `[before>after]` is all that changes.
const GRADEBOOKS: [&str; 9] = [
    "Student,ID,SIS User ID,Final (4),Cup (5),Current Score\n  Points Possible,,,1,10,\n\"Li, Ada\",1,007,3,[2>10],7\n\"Student, Test\",9,,,,\n",
    "Student,ID,SIS User ID,Cup 2 (4),[>Cup,]Current Score\r\n,,,Manual Posting,[>,]\r\n  Points Possible,,,1,[>10,](read only)\r\n\"Ho, Di\",1,,3,[>8.67,]7\r\n",
    "\"First name\",Surname,\"ID number\",\"Quiz: Cup (Real)\",\"Quiz: Cup (Feedback)\"\nCy,Ng,009,[->8.67],\"one\ntwo, \"\"x\"\"\"\nFay,Ek,,[->0],\n",
    "Prénom;\"Nom de famille\";\"Devoir\u{a0}: Cup (Brut)\";Total\nCy;Ng;[->8,67];7,50\nZoé;Ut;-;-",
    "\u{feff}OrgDefinedId,Cup Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\r\n#008,[>10],#\r\n",
    "OrgDefinedId,[>Cup Points Grade,]End-of-Line Indicator\n#008,[>10,]#\n#555,[>,]#\n",
    "\"Username\"\t\"Student ID\"\t\"Availability\"[>\t\"Cup\"]\r\"eoz\"\t\"011\"\t\"Yes\"[>\t\"6\"]\r",
    "Week 1\n\nname, id, cup, remark\nAda Li, 007[>,10]\n\nTotal: 1\n",
    "name[>,Cup]\nAda Li[>,10]\n",
];

#[test]
fn only_the_marks_change_in_a_gradebook() {
    let side = |gradebook: &str, is_after: bool| {
        let mut parts = gradebook.split(['[', ']']).zip([false, true].into_iter().cycle());
        String::from_iter(parts.by_ref().map(|(part, is_change)| match part.rsplit_once('>').filter(|_| is_change) {
            Some((before, after)) => [before, after][usize::from(is_after)],
            None => part,
        }))
    };
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for gradebook in GRADEBOOKS {
        let (before, after) = (side(gradebook, false), side(gradebook, true));
        assert_eq!(String::from_utf8(filled(before.as_bytes(), "Cup").unwrap().1).unwrap(), after);
        assert_eq!(filled(&utf16(&before), "Cup").unwrap().1, utf16(&after), "{before}");
    }
    let western =
        |mark: &str| [b"name,Cup [Total Pts: 10 Score] |77\nJos\xe9 M\xfcller,\nAda Li,", mark.as_bytes()].concat();
    assert_eq!(filled(&western(""), "cup").unwrap().1, western("10"));
}

#[test]
fn whoever_is_unmatched_is_listed_and_left() {
    let (marks, file) = filled(b"name,id,Cup\nA. Li,007,1\nBob Wu,555,2\nDi Ho,,3\nDi Ho,,4\n", "Cup").unwrap();
    assert_eq!(file, b"name,id,Cup\nA. Li,007,10\nBob Wu,555,2\nDi Ho,,3\nDi Ho,,4\n");
    assert_eq!((&*marks.marks[0].before, &*marks.marks[0].matched_by), ("1", "number"));
    assert_eq!(Vec::from_iter(marks.only_in_gradebook.iter().map(|student| student.row)), [3, 4, 5]);
    assert_eq!(Vec::from_iter(marks.not_in_gradebook.iter().map(|it| &*it.name)), ["owls", "c", "d", "e", "f"]);
}

#[test]
fn a_column_that_is_unclear_or_unsafe_is_refused() {
    for (gradebook, column, expected) in [
        ("id,Cup (1),Cup (2)\n007,,", "Cup", "Columns 2 (\"Cup (1)\") and 3"),
        ("id,name\n007,Ada", "Name", "Column 2 (\"name\") says who"),
        ("id\n007", "=1+1", "A spreadsheet would take"),
        ("id\n007", " ", "`column` must be"),
        ("id,a,Cup\n007,\"x\"y\",\n009,z\",", "Cup", "The mark for row"),
        ("id\n555", "Cup", "Nobody in this gradebook matches"),
        ("007,Ada", "Cup", "The gradebook has no header"),
    ] {
        let message = filled(gradebook.as_bytes(), column).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_workbook_stays_a_workbook_and_keeps_its_marker_last() {
    let rows = [["OrgDefinedId", "End-of-Line Indicator"], ["#007", "#"], ["#555", "#"]];
    let gradebook = write(Format::Xlsx, &rows.map(|row| row.map(Cell::text).to_vec())).unwrap();
    let Table { rows, .. } = Table::read("gradebook", &filled(&gradebook, "Cup").unwrap().1, None, None).unwrap();
    let expected = ["OrgDefinedId|Cup Points Grade|End-of-Line Indicator", "#007|10|#", "#555||#"];
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.cells.join("|"))), expected);
}

#[test]
fn a_workbook_keeps_its_total_in_place() {
    let rows = [
        ["Name", "ID number", "Institution", "Department", "Course total (Real)"],
        ["Ada Li", "007", "MIT", "CS", "14.5"],
    ];
    let gradebook = write(Format::Xlsx, &rows.map(|row| row.map(Cell::text).to_vec())).unwrap();
    let Table { rows, .. } = Table::read("gradebook", &filled(&gradebook, "Cup").unwrap().1, None, None).unwrap();
    let expected = ["Name|ID number|Institution|Department|Course total (Real)|Cup", "Ada Li|007|MIT|CS|14.5|10"];
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.cells.join("|"))), expected);
}
