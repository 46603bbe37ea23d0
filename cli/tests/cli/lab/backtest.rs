use serde_json::json;

use super::{Desk, row, rows};

/// Two bots play 10 and 30 twice over, so G is 12.36 until another joins.
const TABLE: &str = "2\t5\n12.36\t10\t10\t30\t30\n12.36\t10\t10\t30\t30\n";

#[test]
fn the_new_number_moves_g() {
    let desk = Desk::new();
    desk.write("match.txt", TABLE);
    // 12 is nearest to the recorded G, but takes it to 10.712.
    let answer = desk.json("backtest match.txt --bot constant:value=12");
    assert_eq!(["bot-1", "bot-2", "constant"].map(|name| row(&answer, name)["score"].clone()), [6, -4, 0]);
    assert!(desk.text("backtest match.txt --bot last").contains("cannot react"));
}

#[test]
fn the_bot_is_shown_the_recorded_history() {
    let desk = Desk::new();
    desk.write("match.txt", TABLE);
    // Its opening 30.9 takes G to 14.6. Shown 12.36, it plays 7.64 and loses to 10; shown 14.6 it would win with 9.03.
    assert_eq!(row(&desk.json("backtest match.txt --bot level-k"), "level-k")["wins"], 0);
}

#[test]
fn a_bot_can_join_a_record_that_has_its_namesake() {
    let desk = Desk::new();
    desk.text("sim --bot forecaster:draws=16 --field level-k --rounds 30 --record r.jsonl");
    let answer = desk.json("backtest r.jsonl --bot forecaster:draws=16");
    let added = row(&answer, "forecaster-2");
    assert_eq!([&added["seat"], &added["played"]], [21, 30]);
}

#[test]
fn a_broken_record_is_refused() {
    let desk = Desk::new();
    desk.write("cut.txt", &TABLE[..30]);
    desk.fails("backtest cut.txt --bot last", 1, "Line 3");
    desk.fails("backtest cut.txt --bot lost", 2, "`last`");
}

#[test]
fn in_her_own_seat_the_same_bot_plays_the_same_league() {
    let desk = Desk::new();
    let played = desk.json("sim --bot median --field class --rounds 40 --wildcard 0.2 --record r.jsonl");
    let again = desk.json("backtest r.jsonl --bot median --seat Median");
    assert_eq!(again["taken"]["changed_rounds"], 0);
    assert_eq!(row(&again, "median")["score"], row(&played, "median")["score"]);
    assert_eq!(rows(&again).len(), 21);
}

#[test]
fn another_bot_in_her_seat_replaces_her_numbers_and_stops_at_the_round() {
    let desk = Desk::new();
    desk.write("match.txt", TABLE);
    // Her 30 becomes 5, which takes G to 4.635.
    let answer = desk.json("backtest match.txt --bot constant:value=5 --seat 1 --until 1");
    assert_eq!(answer["result"]["numbers"], json!([[10.0, 10.0], [5.0, 5.0]]));
    assert_eq!([&answer["played"], &row(&answer, "bot-2")["score"], &answer["taken"]["recorded_score"]], [1, 2, -2]);
    let text = desk.text("backtest match.txt --bot constant:value=5 --seat bot-2 --until 2");
    assert!(text.contains("Round 2: G = 4.63") && text.contains("differs in 2 rounds, first in round 1"), "{text}");
}

#[test]
fn a_seat_or_a_round_that_the_record_lacks_is_refused() {
    let desk = Desk::new();
    desk.write("match.txt", TABLE);
    desk.fails("backtest match.txt --bot last --seat 2", 2, "a seat from 0 to 1");
    desk.fails("backtest match.txt --bot last --until 3", 2, "--until 2 or less");
    desk.fails("backtest match.txt --bot last:count=2 --seat 0", 2, "one --bot");
}
