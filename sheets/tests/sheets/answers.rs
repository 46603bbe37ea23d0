//! Tables of answers, as teachers collect them.

use gnumber_engine::record::Record;
use gnumber_protocol::{ErrorCode, Locale};
use gnumber_sheets::{
    answers::{self, AnswerTable, Why, is_table},
    spreadsheet::{Cell, Format, write},
};
use proptest::prelude::*;

fn read(file: impl AsRef<[u8]>, query: &str) -> AnswerTable {
    answers::read(file.as_ref(), &serde_urlencoded::from_str(query).unwrap(), Locale::english()).unwrap()
}

/// Each round as "name=number" by seat, with "|" between rounds.
#[track_caller]
fn played(file: impl AsRef<[u8]>, query: &str) -> String {
    let mut game = read(file, query).game.unwrap();
    game.rankings.sort_by_key(|row| row.seat);
    let mut rounds = Vec::new();
    for result in &game.results {
        let answers = game.rankings.iter().filter_map(|row| Some((&row.name, result.numbers_of(row.seat)?.first())));
        rounds.push(Vec::from_iter(answers.map(|(name, number)| format!("{name}={number}"))).join(" "));
    }
    rounds.join(" | ")
}

fn notes(file: &str, query: &str) -> String {
    Vec::from_iter(read(file, query).notes.into_iter().map(String::from)).join("\n")
}

#[test]
fn one_round_reads_the_same_however_it_was_saved() {
    for file in [
        "name,guess\nada,0\nbo,35.5\ncy,100\n",
        "Week 1\nFactor;0,618\n\nName;Guess\nada;0\nbo;35,5\n;\ncy;100\n",
        "Timestamp,Name,\"Pick a number, 0 to 100\"\n2026/03/01 9:00,ada,0\n2026/03/01 9:01,bo,\"35,5\"\nlater,cy,100",
        "No.\t姓名\t数字\n1\tada\t０\n2\tbo\t３５．５\n3\tcy\t100\n",
        "Timestamp,Your name,Your guess (0-100)\n9:00,ada,0\n9:01,bo,35.5\n9:02,cy,100\n",
        "name,age,answer,why\nada,19,0,\"a; b; 7\"\nbo,22,35.5,\ncy,20,100,no idea\n",
    ] {
        assert_eq!(played(file, ""), "ada=0 bo=35.5 cy=100", "{file}");
    }
    assert_eq!(played("Ada Li 12\n李雷，35.5\n", "name_column=1"), "Ada Li=12 李雷=35.5");
}

#[test]
fn a_comma_is_decimal_in_one_column_and_a_delimiter_under_two_headings() {
    assert_eq!(played("guess\n1,35\n2,4\n", ""), "row 2=1.35 row 3=2.4");
    assert_eq!(played("1,35\n20\n", ""), "row 1=1.35 row 2=20");
    assert_eq!(played("id,guess\n1,35\n2,4\n", ""), "row 2=35 row 3=4");
    assert_eq!(played("1,35\n2,4\n3,9\n", ""), "row 1=35 row 2=4 row 3=9");
}

#[test]
fn nothing_doubtful_is_played_in_silence() {
    assert_eq!(played("name,guess\nada,\"1,000\"\nbo,20\ncy,5\n", ""), "bo=20 cy=5");
    assert!(notes("name,R1,R2,R3\nada,50,,10\nbo,40,,20\n", "").contains("in this order: \"1\", \"3\"."));
    assert!(read("name,guess\nada,50\n", "column=2&round_column=2").game.is_err());
}

#[test]
fn rounds_come_from_a_column_or_have_one_each() {
    let expected = "ada=50 bo=40 | ada=30 | ada=10 bo=20";
    for (file, query) in [
        ("round,name,guess\n1,ada,50\n10,ADA,10\n1.0,bo,40\n2,ada,30\n10,bo,20\n", ""),
        ("when,who,x\nMon,ada,50\nMon,bo,40\nTue,ada,30\nFri,bo,20\nFri,ada,10", "round_column=when&name_column=2"),
        ("Name,Round 1,Round 2,Round 3\nada,50,30,10\nbo,40,,20\nAverage,45,30,15\n", ""),
        ("Name,1,2,3\nada,50,30,10\nbo,40,,20\n", ""),
        ("name,a,b,c,age\nada,50,30,10,19\nbo,40,,20,23\n", "column=a..c"),
        ("name,c,b,a\nada,10,30,50\nbo,20,,40\n", "column=a,b,2"),
    ] {
        assert_eq!(played(file, query), expected, "{file}");
    }
    assert!(notes("round,guess\n0,5\n1,6\n", "").contains("counted from 1, in this order: \"0\", \"1\"."));
}

#[test]
fn what_gives_no_answer_is_counted_and_named() {
    let file = "round,name,guess\n1,ada,20\n1,bo,\n1,cy,ten\n1,di,101\n1,ed,NaN\n,flo,5\n1,gus,35,5\n1,Mean,20\n";
    let game = read(file, "").game.unwrap();
    let left_out = Vec::from_iter(game.left_out.iter().map(|cell| (cell.row, cell.why)));
    assert_eq!(left_out[..4], [3, 4, 5, 6].map(|row| (row, Why::NoLegalNumber)));
    assert_eq!(left_out[4..], [(7, Why::NoRound), (8, Why::SplitNumber), (9, Why::Summary)]);
    let expected = "Left out 4 answers that are no legal number: row 3 (empty), row 4 (\"ten\"), row 5 (\"101\"),";
    assert!(notes(file, "").contains(expected), "{}", notes(file, ""));
    assert_eq!(played("guess\n0\n2.5\n7\n", "range=whole"), "row 2=0 row 4=7");
    assert!(notes(&format!("guess\n5\n{}", "x\n".repeat(25)), "column=1").contains("row 12 (\"x\") and 15 more."));
}

#[test]
fn namesakes_both_count_and_rows_without_names_are_not_tied_together() {
    let file = "name,guess\nWei,10\nwei,20\n,30\n";
    assert_eq!(played(file, ""), "Wei=10 wei (2)=20 row 4=30");
    assert!(notes(file, "").contains("counts as another player: row 3 (\"wei\")"));

    let game = read("round,guess\n1,10\n1,20\n2,30\n", "").game.unwrap();
    assert!(!game.follows_players && game.record().is_err());
    assert_eq!([game.results[0].g, game.results[1].g], [0.618 * 15.0, 0.618 * 30.0]);
}

#[test]
fn a_workbook_is_scored_with_her_factor_and_its_record_verifies() {
    let row = |name: &str, number| vec![Cell::text(name), Cell::Number(number, 0)];
    let rows = [vec![Cell::text("Name"), Cell::text("Pick")], row("ada", 0.0), row("bo", 20.0), row("cy", 100.0)];
    let workbook = write(Format::Xlsx, &rows).unwrap();
    assert!(is_table(&workbook));
    let record = Record::parse(&read(workbook, "factor=1/2").game.unwrap().record().unwrap()).unwrap();
    assert_eq!((record.results[0].g, &*record.verify().unwrap()[0].name), (20.0, "bo"));
}

#[test]
fn what_is_unclear_is_asked_with_the_field_that_answers_it() {
    let two = "age,x\n19,35\n25,40\n";
    for (file, query, field, words) in [
        (two, "", "column", "Several columns hold numbers: 1 (\"age\"), 2 (\"x\")."),
        (two, "column=y", "column", "There is no column \"y\""),
        (two, "column=1,2&round_column=1", "round_column", "Pick either"),
        (two, "column=x&factor=3/2", "factor", "at most 1"),
        (two, "header_row=9", "header_row", "Row 9 is empty"),
        ("name,guess\nada,3\n", "column=name", "column", "holds no legal number"),
        ("ada\nbo\n", "", "column", "No column holds"),
    ] {
        let Err(refusal) = read(file, query).game else { panic!("{query} is accepted") };
        assert!(refusal.field.as_deref() == Some(field) && refusal.message.contains(words), "{refusal:?}");
    }
}

#[test]
fn a_table_past_the_limits_is_refused() {
    for file in ["1\n".repeat(100_001), format!("1{}2", ",".repeat(3_000_001))] {
        let refusal = answers::read(file.as_bytes(), &Default::default(), Locale::english()).err().unwrap();
        assert_eq!(refusal.code, ErrorCode::TooLarge);
    }
    let own_rounds = String::from_iter((0..1001).map(|row| format!("{row},p{row},5\n")));
    let refusal = read(format!("round,name,guess\n{own_rounds}"), "").game.err().unwrap();
    assert!(refusal.message.contains("1001 players and 1001 rounds"));
}

#[test]
fn a_record_is_not_taken_for_a_table_even_if_it_is_cut_off() {
    for record in ["{\"type\":\"league\"", "", "2\t5\n12.36\t10\t10\t30\t30\n", "Match\n2 5\n12.36 10 10 30"] {
        assert!(!is_table(record.as_bytes()), "{record}");
    }
    for table in ["id,guess\n1,35\n2,40\n", "1;35\n2;40,5\n", "35\n"] {
        assert!(is_table(table.as_bytes()), "{table}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_cell_is_an_answer_or_is_named(
        file in "((round|name|guess|Mean|R1|[0-9]{1,3}|\"|é)?[,;\n]){0,30}",
        query in "(column=(1|2|3|guess|1,2|3\\.\\.1|none))?(&round_column=[1-3])?(&header_row=[0-2])?",
    ) {
        let picks = serde_urlencoded::from_str(&query).unwrap();
        if let Ok(AnswerTable { game: Ok(game), table, .. }) = answers::read(file.as_bytes(), &picks, Locale::english()) {
            let answers: usize = game.results.iter().map(|result| result.numbers.iter().flatten().count()).sum();
            prop_assert_eq!((answers + game.left_out.len()) % table.answer_columns.len(), 0);
            prop_assert_eq!(game.rankings.iter().map(|row| row.played).sum::<u64>(), answers as u64);
        }
    }
}
