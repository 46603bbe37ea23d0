use gnumber_bots::{arena, fields};

use crate::table::strategy;

#[test]
fn g_stays_alive_in_every_field() {
    for field in fields() {
        let report = arena(field.name, 1).unwrap().play();
        let wins: u64 = report.rankings.iter().map(|row| row.wins).sum();
        assert!(report.rankings.len() == 20 && wins < 2200, "{} is mostly ties:\n{report}", field.name);
    }
}

#[test]
fn a_beginner_does_not_come_last_in_practice() {
    for beginner in ["last", "average", "level-k", "constant:value=20"] {
        let report = arena("practice", 1).unwrap().with("beginner", strategy(beginner)).play();
        assert!(report.of("beginner").rank <= 14, "{beginner}:\n{report}");
    }
}

#[test]
fn two_stage_leads_the_demo() {
    let report = arena("demo", 1).unwrap().play();
    assert!(report.of("two-stage").rank == 1 && !report.rankings[0].tied_with_next, "{report}");
}

#[test]
fn an_unknown_field_gets_the_list() {
    assert!(arena("nosy", 1).is_err_and(|error| error.to_string().contains("noisy")));
}
