//! Leagues to try a bot in, and histories made by hand.

use gnumber_bots::{Spec, lineup, seat};
use gnumber_sdk::{Arena, Move, Numbers, Scoring, Settings, Strategy, Window, seeded_rng};

pub(crate) fn strategy(spec: &str) -> Box<dyn Strategy> {
    lineup(&[spec.parse().expect(spec)]).expect(spec)[0].strategy().expect(spec)
}

pub(crate) fn specs(text: &str) -> Vec<Spec> {
    text.split(' ').map(|spec| spec.parse().expect(spec)).collect()
}

pub(crate) fn arena(opponents: &[Spec], numbers: usize, scoring: Scoring, rounds: u64) -> Arena {
    let mut settings = Settings::default();
    (settings.numbers, settings.scoring, settings.rounds) = (numbers, scoring, rounds);
    seat(Arena::new(settings, 1), opponents).expect("built-in bots")
}

#[derive(Default)]
pub(crate) struct Table {
    pub(crate) settings: Settings,
    window: Window,
    seats: usize,
}

impl Table {
    pub(crate) fn with_numbers(numbers: usize) -> Self {
        let mut table = Self::default();
        table.settings.numbers = numbers;
        table
    }

    /// Adds a round with these numbers by seat; an empty slice is an absent seat.
    pub(crate) fn play(&mut self, seats: &[&[f64]]) -> &mut Self {
        let numbers = seats.iter().map(|&numbers| Numbers::try_from(numbers).ok()).collect();
        let result = gnumber_engine::settle(&self.settings, self.window.played() + 1, numbers, None);
        self.window.push(result.expect("somebody played"));
        self.seats = seats.len();
        self
    }

    /// Adds rounds of which only G is known, as in a summary.
    pub(crate) fn had_gs(&mut self, gs: &[f64]) -> &mut Self {
        for &g in gs {
            let mut result = gnumber_sdk::RoundResult::default();
            (result.round, result.g) = (self.window.played() + 1, g);
            self.window.push(result);
        }
        self
    }

    pub(crate) fn ask(&self, strategy: &mut dyn Strategy, seat: usize, seed: u64) -> Move {
        let history = self.window.seen_by(seat, self.seats.max(seat + 1), &self.settings);
        strategy.choose(&history, &mut seeded_rng(seed, 0))
    }

    #[track_caller]
    pub(crate) fn expect(&self, spec: &str, seat: usize, wanted: &[f64]) {
        let chosen = self.ask(&mut strategy(spec), seat, 1);
        let numbers: Vec<f64> = chosen.numbers(&self.settings).expect(spec).expect(spec).iter().collect();
        let is_close = |(got, wanted): (&f64, &f64)| (got - wanted).abs() <= 1e-11 * wanted;
        assert!(numbers.len() == wanted.len() && numbers.iter().zip(wanted).all(is_close), "{spec}: {numbers:?}");
    }
}
