//! Models every opponent, draws a few hundred next rounds from the models, and plays what scores best over them.
//!
//! - `clues`: what bots are likely to base a number on, such as recent Gs and their means.
//! - `track` and `regression`: which clue one opponent's number follows, and how closely.
//! - `habit`: whether an opponent will push, or miss the round.
//! - `opponent`: those together, and the past rounds that they are resampled from.
//! - `reply`: the best numbers against the drawn rounds.
//! - `stirring`: when a spike now pays in the rounds after it.

mod clues;
mod habit;
mod opponent;
mod regression;
mod reply;
mod stirring;
mod track;

use std::collections::VecDeque;

use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, RngExt, RoundResult, Strategy};
use rand::seq::SliceRandom;

use self::clues::{Clues, MEMORY, Observer};
use self::opponent::Opponent;
use self::reply::Draw;
use self::stirring::{SPIKE, Stirring};
use super::{around, at_level, last_g};
use crate::Bot;
use crate::options::{BotOption, Kind};

const DRAWS: BotOption = BotOption::new("draws", Kind::Whole(8, 4096), 256.0, "how many next rounds it imagines");

pub(crate) const BOT: Bot = Bot {
    name: "forecaster",
    summary: || text!("Learns each opponent's rule, imagines many next rounds, and plays what wins most of them"),
    options: &[DRAWS],
    build: |options| Box::new(Forecaster::new(options.whole(&DRAWS))),
};

/// A round of this age is drawn a quarter as often as the last one.
const QUARTER_WEIGHT_AGE: f64 = 60.0;
/// Rounds whose unlikeness is below this are all much the same. Choosing among them would only shrink the sample.
const ALIKE: f64 = 0.1;

struct Forecaster {
    draws: usize,
    /// The last round that it has learnt from.
    learnt: u64,
    observer: Observer,
    /// The clues for the coming round.
    clues: Clues,
    /// The clues that each remembered round was played on, newest first.
    past: VecDeque<Clues>,
    /// By seat. Its own stays empty.
    opponents: Vec<Opponent>,
    stirring: Stirring,
}

impl Strategy for Forecaster {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        self.catch_up(history);
        if self.stirring.is_due(history) {
            return Move::One(SPIKE);
        }
        let draws = self.imagine(history, rng);
        reply::best(&draws, history.settings()).unwrap_or_else(|| {
            // No opponent has been seen yet.
            let level = if history.last().is_none() { 2 } else { 1 };
            around(at_level(last_g(history), level, history.factor()), 0.2, history, rng)
        })
    }
}

impl Forecaster {
    fn new(draws: usize) -> Self {
        let observer = Observer::default();
        Self {
            draws,
            learnt: 0,
            clues: Clues::opening(),
            observer,
            past: VecDeque::new(),
            opponents: Vec::new(),
            stirring: Stirring::default(),
        }
    }

    fn catch_up(&mut self, history: &History) {
        // It has been moved to another league.
        if history.round() <= self.learnt {
            *self = Self::new(self.draws);
        }
        let unseen = history.results().rev().take(MEMORY).take_while(|result| result.round > self.learnt).count();
        for result in history.results().skip(history.results().len() - unseen) {
            self.learn(result, history);
        }
    }

    fn learn(&mut self, result: &RoundResult, history: &History) {
        self.opponents.resize_with(self.opponents.len().max(result.numbers.len()), Opponent::default);
        let next_clues = self.observer.after(result, &self.clues, history.factor());
        for (seat, opponent) in self.opponents.iter_mut().enumerate().filter(|&(seat, _)| seat != history.seat()) {
            opponent.learn(result.numbers_of(seat), result.winners.contains(&seat), &self.clues, &next_clues);
        }
        self.past.truncate(MEMORY - 1);
        self.past.push_front(std::mem::replace(&mut self.clues, next_clues));
        self.learnt = result.round;
    }

    fn imagine(&self, history: &History, rng: &mut Rng) -> Vec<Draw> {
        let ages = self.rounds_like_now(rng);
        let capacity = self.opponents.len() * history.settings().numbers;
        let mut rounds: Vec<Vec<f64>> = ages.iter().map(|_| Vec::with_capacity(capacity)).collect();
        for opponent in &self.opponents {
            opponent.imagine(&ages, &self.past, &self.clues, &mut rounds, rng);
        }
        let settings = history.settings();
        let draw = |numbers| Draw::new(numbers, gnumber_engine::draw_wildcard(settings, rng), settings);
        rounds.into_iter().filter_map(draw).collect()
    }

    /// The age of a past round for each draw. Recent rounds, and those that began like this one, come up most.
    fn rounds_like_now(&self, rng: &mut Rng) -> Vec<usize> {
        let unlikeness: Vec<f64> = self.past.iter().map(|then| then.unlikeness(&self.clues)).collect();
        let mut sorted = unlikeness.clone();
        let Some(farthest) = sorted.len().checked_sub(1) else { return Vec::new() };
        let neighbours = 2 * sorted.len().isqrt();
        let reach = *sorted.select_nth_unstable_by(neighbours.min(farthest), f64::total_cmp).1 + ALIKE;
        let weight = |(age, unlikeness): (usize, &f64)| {
            let likeness = 1.0 / (1.0 + unlikeness / reach);
            let staleness = age as f64 + QUARTER_WEIGHT_AGE;
            likeness * likeness * likeness / (staleness * staleness)
        };
        let weights: Vec<f64> = unlikeness.iter().enumerate().map(weight).collect();
        // Evenly spaced draws follow the weights more closely than independent ones would.
        let step = weights.iter().sum::<f64>() / self.draws as f64;
        let mut ages = Vec::with_capacity(self.draws + 1);
        let mut owed = step * rng.random::<f64>();
        for (age, weight) in weights.into_iter().enumerate() {
            owed += weight;
            while owed >= step {
                owed -= step;
                ages.push(age);
            }
        }
        // Any part of the draws must be a fair sample too.
        ages.shuffle(rng);
        ages
    }
}
