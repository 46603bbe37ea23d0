//! The kind of bot that a good student writes to beat `forecaster`. The tests and the example `measure` share it.
//!
//! It finds the steadiest of nine anchors for each opponent, puts the latest rounds on today's anchors, and plays the
//! number that would have won most of them. It is made for one number a seat, and for opponents who never miss a round.

use std::collections::VecDeque;

use gnumber_sdk::{History, Move, Rng, RoundResult, Strategy};

const ANCHORS: usize = 9;
type Anchors = [f64; ANCHORS];

/// One way to write it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variant {
    /// How many rounds it looks back.
    window: usize,
    /// How much a round weighs beside the one after it.
    keep: f64,
    /// Whether a number is its anchor plus an offset, or a multiple of it.
    adds: bool,
    /// Whether steadiness is judged by the median deviation, or by the variance.
    is_robust: bool,
}

pub(crate) const CHALLENGERS: [Variant; 4] = [
    Variant { window: 80, keep: 0.97, adds: false, is_robust: false },
    Variant { window: 80, keep: 0.98, adds: true, is_robust: false },
    Variant { window: 40, keep: 0.95, adds: true, is_robust: true },
    Variant { window: 150, keep: 0.99, adds: false, is_robust: true },
];

pub(crate) struct Challenger {
    variant: Variant,
    /// Each seat's anchors for the coming round.
    anchors: Vec<Anchors>,
    /// By round, newest first, and by seat: how its number stood to each anchor.
    offsets: VecDeque<Vec<Anchors>>,
}

impl Strategy for Challenger {
    fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
        let Some(last) = history.last() else { return Move::One(20.0) };
        self.learn(last, history);
        if self.offsets.len() < 4 {
            return Move::One(last.g);
        }
        let mut rounds = vec![Vec::new(); self.offsets.len()];
        for seat in (0..self.anchors.len()).filter(|&seat| seat != history.seat()) {
            let index = self.steadiest_anchor(seat);
            let anchor = self.anchors[seat][index];
            for (round, offsets) in rounds.iter_mut().zip(&self.offsets) {
                let offset = offsets[seat][index];
                let number = if self.variant.adds { anchor + offset } else { anchor * libm::exp(offset) };
                round.push(number.clamp(1e-9, 99.9));
            }
        }
        Move::One(self.best_against(&rounds, history.factor()))
    }
}

impl Challenger {
    pub(crate) fn new(variant: Variant) -> Self {
        Self { variant, anchors: Vec::new(), offsets: VecDeque::new() }
    }

    fn learn(&mut self, last: &RoundResult, history: &History) {
        let numbers = Vec::from_iter(last.numbers.iter().flatten().map(|numbers| numbers.first()));
        if !self.anchors.is_empty() {
            let offset = |number: f64, anchor: f64| {
                if self.variant.adds { number - anchor } else { libm::log(number / anchor) }
            };
            let seats = numbers.iter().zip(&self.anchors);
            let offsets = seats.map(|(&number, anchors)| anchors.map(|anchor| offset(number, anchor))).collect();
            self.offsets.push_front(offsets);
            self.offsets.truncate(self.variant.window);
        }
        let mean = |count: usize| history.gs().rev().take(count).sum::<f64>() / history.gs().len().min(count) as f64;
        let winner = numbers[last.winners[0]];
        let middle = median(numbers.clone());
        let anchors = |&own: &f64| [1.0, last.g, mean(2), mean(3), mean(5), mean(10), winner, middle, own];
        self.anchors = numbers.iter().map(anchors).collect();
    }

    fn steadiest_anchor(&self, seat: usize) -> usize {
        let scatter: Anchors = std::array::from_fn(|anchor| {
            let offsets = Vec::from_iter(self.offsets.iter().map(|round| round[seat][anchor]));
            if self.variant.is_robust { median_deviation(&offsets) } else { variance(&offsets) }
        });
        (0..ANCHORS).min_by(|&a, &b| scatter[a].total_cmp(&scatter[b])).expect("there are nine")
    }

    /// Of the numbers that hit G in one of the `rounds`, the one that wins most of them.
    fn best_against(&self, rounds: &[Vec<f64>], factor: f64) -> f64 {
        let pull = factor / self.anchors.len() as f64;
        let bases = Vec::from_iter(rounds.iter().map(|others| pull * others.iter().sum::<f64>()));
        let score = |number: f64| {
            let mut score = 0.0;
            let mut weight = 1.0;
            for (others, base) in rounds.iter().zip(&bases) {
                let g = base + pull * number;
                if others.iter().all(|other| (other - g).abs() > (number - g).abs()) {
                    score += weight;
                }
                weight *= self.variant.keep;
            }
            score
        };
        let scored = bases.iter().map(|base| base / (1.0 - pull)).map(|number| (score(number), number));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("it has seen rounds").1
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

fn median_deviation(values: &[f64]) -> f64 {
    let middle = median(values.to_vec());
    median(values.iter().map(|value| (value - middle).abs()).collect())
}

fn variance(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count
}
