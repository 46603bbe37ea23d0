use gnumber_sdk::Move;

use crate::table::{Table, strategy};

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
