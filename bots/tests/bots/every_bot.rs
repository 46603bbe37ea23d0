//! What holds for every bot in the catalogue, now and later.

use gnumber_bots::catalogue;
use gnumber_sdk::{Guess, Move, Range, RngExt, Scoring, seeded_rng};

use crate::table::{Table, strategy};

/// Plays `spec` in seat 0 while the others play extremes, miss rounds and join late.
fn moves_in_rough_league(spec: &str, mut table: Table, seed: u64) -> Vec<Move> {
    let mut bot = strategy(spec);
    let mut rng = seeded_rng(seed, 1);
    let mut moves = Vec::new();
    for round in 0..70 {
        let chosen = table.ask(&mut bot, 0, seed + round);
        let own = chosen.numbers(&table.settings).unwrap_or_else(|error| panic!("{spec}, round {round}: {error}"));
        moves.push(chosen);
        let range = table.settings.range;
        let mut draw = || match round / 10 {
            0 | 4 => 0.0,
            1 => 100.0,
            2 => [Guess::MIN.get(), 1e-300, 1e-9, 3.0, Guess::MAX.get()][rng.random_range(0..5)],
            _ => rng.random_range(0.001..20.0),
        };
        let mut seats = vec![own.filter(|_| round % 7 > 1).map_or(vec![], |own| own.iter().collect())];
        for seat in 1..2 + round / 12 {
            let is_absent = seat > 1 && (round + seat) % 3 == 0;
            seats.push(
                (0..if is_absent { 0 } else { table.settings.numbers }).map(|_| range.nearest(draw()).get()).collect(),
            );
        }
        table.play(&seats.iter().map(Vec::as_slice).collect::<Vec<_>>());
    }
    moves
}

#[test]
fn numbers_are_always_legal() {
    for bot in catalogue() {
        for (numbers, factor, scoring, range) in [
            (1, 0.618, Scoring::Winner, Range::Open),
            (2, 0.618, Scoring::Classic, Range::Open),
            (2, 1.0, Scoring::Winner, Range::Open),
            (1, 1e-300, Scoring::Classic, Range::Open),
            (1, 2.0 / 3.0, Scoring::Winner, Range::Whole),
            (2, 0.618, Scoring::Classic, Range::Closed),
        ] {
            let mut table = Table::with_numbers(numbers);
            table.settings.factor = factor;
            table.settings.scoring = scoring;
            table.settings.range = range;
            assert!(!moves_in_rough_league(bot.name, table, 1).contains(&Move::Skip), "{}", bot.name);
        }
    }
}

#[test]
fn numbers_are_legal_when_g_has_died_or_the_bot_is_alone_or_new() {
    for bot in catalogue() {
        for numbers in [1, 2] {
            let mut tables = [(); 3].map(|()| Table::with_numbers(numbers));
            tables[0].had_gs(&[5e-324, 0.0, 5e-324]);
            for _ in 0..30 {
                tables[1].play(&[&[5e-324; 2][..numbers]; 3]);
                tables[2].play(&[&[40.0; 2][..numbers]]);
            }
            for (table, seat) in tables.iter().flat_map(|table| [(table, 0), (table, 9)]) {
                let chosen = table.ask(&mut strategy(bot.name), seat, 1);
                assert!(matches!(chosen.numbers(&table.settings), Ok(Some(_))), "{}: {chosen:?}", bot.name);
            }
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_play() {
    for bot in catalogue() {
        let play = || moves_in_rough_league(bot.name, Table::with_numbers(2), 7);
        assert_eq!(play(), play(), "{}", bot.name);
    }
}

#[test]
fn defaults_can_be_written_out() {
    for bot in catalogue() {
        let pairs =
            bot.options.iter().filter_map(|option| Some(format!("{}={}", option.name, option.default_value()?)));
        let spelt_out = format!("{}:{}", bot.name, pairs.collect::<Vec<_>>().join(","));
        let play = |spec| moves_in_rough_league(spec, Table::default(), 3);
        assert_eq!(play(&spelt_out), play(bot.name), "{spelt_out}");
    }
}
