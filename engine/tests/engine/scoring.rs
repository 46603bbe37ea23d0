//! What a round is worth.

use gnumber_engine::{Standings, settle};
use gnumber_protocol::{ErrorCode, Guess, RoundResult};
use proptest::prelude::*;
use serde_json::json;

use crate::table::{Table, name, numbers, seeded, settings};

fn scored(scoring: &str, row: &[&[f64]]) -> Option<RoundResult> {
    settle(&settings(json!({"scoring": scoring})), 1, row.iter().map(|seat| numbers(seat)).collect(), None)
}

#[test]
fn points_under_both_scorings() {
    type Case = (&'static str, &'static [&'static [f64]], &'static [i32], &'static [i32]);
    let cases: &[Case] = &[
        ("plain", &[&[30.0], &[20.0], &[10.0]], &[0, 0, 1], &[-2, 0, 3]),
        ("a shared win", &[&[25.0], &[25.0], &[90.0]], &[1, 1, 0], &[3, 3, -2]),
        ("all equal", &[&[7.0], &[7.0], &[7.0]], &[1, 1, 1], &[1, 1, 1]),
        ("no rounding", &[&[1e-20], &[2e-20], &[3e-20], &[99.0]], &[0, 0, 1, 0], &[0, 0, 4, -2]),
        ("subnormal", &[&[5e-324], &[1e-323], &[5e-324]], &[1, 0, 1], &[3, -2, 3]),
        ("an absent seat", &[&[10.0], &[], &[30.0]], &[1, 0, 0], &[2, 0, -2]),
        ("a lone player", &[&[], &[42.0, 1.0]], &[0, 0], &[0, 0]),
        ("nearest and farthest", &[&[15.0, 99.0], &[1.0, 2.0], &[3.0, 3.0]], &[1, 0, 0], &[1, 0, 0]),
        ("a win counts once", &[&[15.0, 15.0], &[1.0, 70.0]], &[1, 0], &[2, -2]),
    ];
    for (case, row, winner, classic) in cases {
        assert_eq!(&scored("winner", row).unwrap().points, winner, "{case}");
        assert_eq!(&scored("classic", row).unwrap().points, classic, "{case}");
    }
    assert_eq!(scored("winner", &[&[], &[]]), None);
}

#[test]
fn equal_distances_on_both_sides_of_g_both_win() {
    let row = [[5.0], [15.0], [40.0]].iter().map(|seat| numbers(seat)).collect();
    assert_eq!(settle(&settings(json!({"factor": 0.5})), 1, row, None).unwrap().winners, [0, 1]);
}

#[test]
fn two_thirds_of_whole_numbers_never_breaks_a_tie_by_rounding() {
    let textbook = settings(json!({"factor": "2/3", "range": "whole"}));
    // Two whole numbers tie only where G is a multiple of a half. Four numbers with the sum 3n give G = n/2.
    for halves in 0..=133 {
        let row = (0..4).map(|seat| numbers(&[f64::from((3 * halves + seat) / 4)])).collect();
        assert_eq!(settle(&textbook, 1, row, None).unwrap().g, f64::from(halves) / 2.0);
    }
}

#[test]
fn a_league_takes_the_numbers_of_its_range_and_a_refused_one_does_not_use_up_the_round() {
    for (range, refused, taken) in [("open", 0.0, 0.5), ("open", 100.0, 99.5), ("whole", 0.5, 0.0)] {
        let mut table = Table::running(0, 2, json!({"range": range}));
        assert_eq!(table.submit(0, 1, &[refused]), Err(ErrorCode::InvalidNumber));
        assert_eq!(table.submit(0, 1, &[taken]), Ok(()));
    }
    let mut table = Table::running(0, 2, json!({"range": "closed"}));
    (0..2).for_each(|seat| table.submit(seat, 1, &[0.0]).unwrap());
    assert_eq!((table.results[0].g, &table.results[0].points), (0.0, &vec![1, 1]));
}

#[test]
fn g_has_the_bits_that_python_gives() {
    // 0.618 * (math.fsum(xs) / len(xs)). Adding these from left to right gives other bits.
    let cases: [(&[f64], f64); 2] = [(&[0.1; 10], 0.0618), (&[64.0, 2f64.powi(-47), 1e-30], 13.184000000000003)];
    for (xs, g) in cases {
        assert_eq!(scored("winner", &xs.chunks(1).collect::<Vec<_>>()).unwrap().g, g);
    }
}

#[test]
fn a_wildcard_moves_g_and_cannot_win() {
    let result = settle(&settings(json!({})), 1, vec![numbers(&[1.0]), numbers(&[98.0])], Guess::new(21.0)).unwrap();
    assert_eq!((result.g, result.winners, result.points), (0.618 * 40.0, vec![0], vec![1, 0]));
}

#[test]
fn wildcards_come_as_often_as_the_setting_says() {
    let mut table = Table::running(0, 1, json!({"wildcard": 0.25}));
    (0..1000).for_each(|_| table.play([0]));
    let drawn = table.results.iter().filter(|result| result.wildcard.is_some()).count();
    assert!((200..300).contains(&drawn), "{drawn}");
}

#[test]
fn equal_scores_share_a_rank_and_are_listed_by_seat() {
    let mut standings = Standings::default();
    standings.record(&scored("winner", &[&[90.0], &[25.0], &[25.0]]).unwrap());
    let rows = standings.rankings((0..4).map(name));
    let places: Vec<_> = rows.iter().map(|row| (row.rank, row.seat, row.played)).collect();
    assert_eq!(places, [(1, 1, 1), (1, 2, 1), (3, 0, 1), (3, 3, 0)]);
}

fn any_number() -> impl Strategy<Value = f64> {
    prop_oneof![0.001..99.999, (1..100f64.to_bits()).prop_map(f64::from_bits), Just(12.5)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn neither_arrival_order_nor_seat_order_matters(
        (row, order) in prop::collection::vec(any_number(), 2..12).prop_flat_map(|row| {
            let order = Just(Vec::from_iter(0..row.len())).prop_shuffle();
            (Just(row), order)
        })
    ) {
        let expected = scored("classic", &row.chunks(1).collect::<Vec<_>>()).unwrap();
        let mut table = Table::running(0, row.len(), json!({"scoring": "classic"}));
        for &seat in &order {
            table.submit(seat, 1, &[row[seat]]).unwrap();
        }
        prop_assert_eq!(&table.results[0], &expected);

        let reseated = scored("classic", &order.iter().map(|&seat| &row[seat..=seat]).collect::<Vec<_>>()).unwrap();
        prop_assert_eq!(reseated.g, expected.g);
        prop_assert_eq!(reseated.points, order.iter().map(|&seat| expected.points[seat]).collect::<Vec<_>>());
    }

    #[test]
    fn a_replay_of_the_stored_rounds_gives_the_live_standings(
        moves in prop::collection::vec((0..4usize, any_number(), any_number(), 0..700u64), 0..150)
    ) {
        let mut table = Table::running(1, 3, json!({"scoring": "classic", "numbers": 2, "wildcard": 0.3}));
        for (seat, first, second, pause) in moves {
            table.submit(seat, table.league.played() + 1, &[first, second]).ok();
            table.wait(pause);
        }
        let mut replayed = Standings::default();
        for result in &table.results {
            let stored: RoundResult = serde_json::from_str(&serde_json::to_string(result).unwrap()).unwrap();
            replayed.record(&settle(table.league.settings(), stored.round, stored.numbers, stored.wildcard).unwrap());
        }
        prop_assert_eq!(&replayed, table.league.standings());
    }
}
