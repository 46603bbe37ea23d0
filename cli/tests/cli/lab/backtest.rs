use super::{Desk, row};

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
