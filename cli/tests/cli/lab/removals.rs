//! Exports that 0.2.0 wrote after players had been removed. The leader of the league is one of them.

use super::{Desk, row, rows};

const LEAGUE: &str = include_str!("../../releases/0.2.0/league-with-removals.jsonl");
const CONTEST: &str = include_str!("../../releases/0.2.0/contest-with-a-removal.jsonl");

#[test]
fn a_league_verifies_and_its_removed_leader_is_ranked_after_the_others_by_every_command() {
    let desk = Desk::new();
    desk.write("r.jsonl", LEAGUE);
    assert!(desk.text("verify r.jsonl").contains("marks 2 players as removed"));
    let verified = desk.json("verify r.jsonl");
    assert_eq!(row(&verified, "removed-3")["score"], 3);
    assert_eq!(row(&verified, "removed-3")["rank"], 3);

    let debrief = desk.run("debrief r.jsonl");
    assert!(debrief.stderr.is_empty(), "{}", String::from_utf8_lossy(&debrief.stderr));
    assert_eq!(desk.json("debrief r.jsonl")["players"][3]["rank"], 3);

    let backtest = desk.json("backtest r.jsonl --bot constant:value=25");
    assert_eq!(rows(&backtest)[3]["name"], "removed-3");
    assert!(rows(&backtest)[3]["score"].as_i64() > rows(&backtest)[2]["score"].as_i64());
}

#[test]
fn a_removal_excuses_no_other_change() {
    let desk = Desk::new();
    for (from, to) in [("\"score\":3", "\"score\":4"), ("\"rank\":3", "\"rank\":1"), ("\"removed\"", "\"online\"")] {
        desk.write("r.jsonl", &LEAGUE.replacen(from, to, 1));
        desk.fails("verify r.jsonl", 1, "rankings do not follow");
    }
}

#[test]
fn a_removed_leader_may_still_be_first_as_in_the_exports_of_0_1_0() {
    let desk = Desk::new();
    desk.text("sim --bot constant:value=10 constant:value=90 --rounds 2 --record r.jsonl");
    desk.write("r.jsonl", &desk.read("r.jsonl").replacen("\"offline\"", "\"removed\"", 1));
    assert_eq!(row(&desk.json("verify r.jsonl"), "constant-1")["rank"], 2);
}

#[test]
fn a_contest_verifies_by_the_mean_that_it_was_played_with() {
    let desk = Desk::new();
    desk.write("c.jsonl", CONTEST);
    assert!(desk.text("verify c.jsonl").contains("the deal and the standings recompute exactly"));
    desk.write("c.jsonl", &CONTEST.replacen("\"group_size\"", "\"measure\":\"middle\",\"group_size\"", 1));
    desk.fails("verify c.jsonl", 1, "the standings have");
}

#[test]
fn a_contest_whose_seed_is_still_secret_says_that_its_deal_was_not_checked() {
    let desk = Desk::new();
    desk.write("c.jsonl", &CONTEST.replacen("\"seed\"", "\"hidden\"", 1));
    assert!(desk.text("verify c.jsonl").contains("could not be checked yet"));
    assert_eq!(desk.json("verify c.jsonl")["deal_checked"], false);
}
