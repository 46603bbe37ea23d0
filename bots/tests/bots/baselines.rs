use gnumber_sdk::{Move, Scoring};

use crate::table::{Table, arena, specs, strategy};

#[test]
fn followers_play_their_formula() {
    let mut table = Table::default();
    table.had_gs(&[90.0, 16.0, 13.0, 10.0]);
    for (spec, wanted) in [
        ("constant:value=7.5", 7.5),
        ("last", 10.0),
        ("level-k", 6.18),
        ("level-k:k=2", 3.81924),
        ("average:window=3", 13.0),
        ("average:window=2000,k=1", 32.25 * 0.618),
        ("trend:window=3", 7.0),
        ("trend:window=4", 6.18),
        ("spiker:chance=0", 6.18),
        ("spiker:chance=1,height=80", 80.0),
    ] {
        table.expect(spec, 0, &[wanted]);
    }
}

#[test]
fn draws_fill_their_range() {
    let mut table = Table::default();
    table.had_gs(&[25.0]);
    for spec in ["random:low=20,high=30", "last:noise=0.2"] {
        let moves: Vec<Move> = (0..200).map(|seed| table.ask(&mut strategy(spec), 0, seed)).collect();
        let count = |low, high| moves.iter().filter(|m| matches!(m, Move::One(x) if (low..high).contains(x))).count();
        assert!(count(20.0, 30.0) == 200 && count(20.0, 21.0) > 0 && count(29.0, 30.0) > 0, "{spec}");
    }
}

#[test]
fn a_pusher_aims_at_where_its_push_takes_g() {
    let mut table = Table::with_numbers(2);
    table.play(&[&[10.0, 10.0], &[10.0, 10.0]]);
    table.expect("pusher:chance=1,height=80", 0, &[80.0, 6.18 + 0.618 * 80.0 / 4.0]);
}

#[test]
fn crowd_watchers_read_the_last_round() {
    let mut table = Table::default();
    table.play(&[&[2.0], &[9.0], &[20.0], &[4.0], &[60.0]]).play(&[&[2.0], &[7.0], &[13.0], &[4.0], &[74.0]]);
    table.expect("copycat", 0, &[13.0]);
    table.expect("median:k=1", 0, &[7.0 * 0.618]);
}

fn first_number(spec: &str, gs: &[f64]) -> f64 {
    let mut table = Table::default();
    let chosen = table.had_gs(gs).ask(&mut strategy(spec), 0, 1);
    chosen.numbers(&table.settings).expect(spec).expect(spec).first()
}

#[test]
fn an_ambusher_waits_for_calm() {
    assert!(first_number("ambusher", &[30.0, 5.0, 5.5, 5.0]) >= 75.0);
    assert!(first_number("ambusher", &[5.0, 5.0, 9.0, 5.0]) < 7.0);
}

#[test]
fn analog_continues_a_cycle() {
    assert!((first_number("analog", &[4.0, 20.0, 9.0].repeat(10)) - 4.0).abs() < 0.1);
}

#[test]
fn a_learner_beats_one_that_only_explores() {
    let wins = |learner| {
        let opponents = specs("constant:value=20,count=15 average:noise=0.2,count=2");
        arena(&opponents, 1, Scoring::Winner, 1000).with("it", strategy(learner)).play().of("it").wins as f64
    };
    let learning = wins("learner");
    let exploring = wins("learner:explore=1");
    assert!(learning > 1.5 * exploring, "{learning} against {exploring}");
}
