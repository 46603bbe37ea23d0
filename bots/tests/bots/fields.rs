use gnumber_bots::{Field, Spec, arena, fields};
use gnumber_sdk::Scoring;

use crate::table::{self, strategy};

#[test]
fn g_stays_alive_in_every_field() {
    // `champion` is a class with `forecaster`, which is slow in a debug build.
    for field in fields().iter().filter(|field| field.name != "champion") {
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

#[test]
fn the_seed_decides_who_is_in_a_class_and_changes_no_other_field() {
    for field in fields() {
        let specs = |seed| Vec::from_iter(field.drawn(seed).iter().map(ToString::to_string));
        assert_eq!(specs(1), specs(1));
        assert_eq!(specs(1) != specs(2), ["class", "champion"].contains(&field.name), "{}", field.name);
        assert!((0..50).all(|seed| field.drawn(seed).iter().map(Spec::count).sum::<usize>() == 20));
    }
}

#[test]
fn no_constant_comes_in_the_top_third_of_a_class() {
    let class = Field::named("class").unwrap().specs();
    for (numbers, scoring) in [(1, Scoring::Winner), (2, Scoring::Classic)] {
        for value in [5, 7, 9, 12] {
            let constant = strategy(&format!("constant:value={value}"));
            let report = table::arena(&class, numbers, scoring, 600).with("mine", constant).play();
            assert!(report.of("mine").rank > 7, "{value}:\n{report}");
        }
    }
}
