//! One file per strategy, and what they share.

pub(crate) mod ambusher;
pub(crate) mod analog;
pub(crate) mod average;
pub(crate) mod constant;
pub(crate) mod copycat;
pub(crate) mod forecaster;
pub(crate) mod last;
pub(crate) mod learner;
pub(crate) mod level_k;
pub(crate) mod median;
pub(crate) mod pusher;
pub(crate) mod random;
pub(crate) mod spiker;
pub(crate) mod trend;
pub(crate) mod two_stage;
pub(crate) mod wanderer;

use gnumber_sdk::{Guess, History, Move, Rng, RngExt, RoundResult};

use crate::options::{BotOption, Kind};

/// Stands in for G before the first round.
const MIDDLE: f64 = 50.0;

const NOISE: BotOption =
    BotOption::new("noise", Kind::Real(0.0, 1.0), 0.0, "strays at random by up to this share of its number");

const fn level_option(default: f64) -> BotOption {
    BotOption::new("k", Kind::Whole(0, 50), default, "how many times it multiplies by the factor")
}

fn last_g(history: &History) -> f64 {
    history.last_g().unwrap_or(MIDDLE)
}

/// `number` × factor^`level`. Unlike `powi`, this gives the same bits on every machine.
fn at_level(number: f64, level: usize, factor: f64) -> f64 {
    (0..level).fold(number, |number, _| number * factor)
}

fn uniform(low: f64, high: f64, rng: &mut Rng) -> f64 {
    let share: f64 = rng.random();
    low + (high - low) * share
}

fn legal(number: f64) -> f64 {
    Guess::nearest(number).get()
}

/// Calls `draw` for each number that the league wants, and makes each legal.
fn each_number(history: &History, mut draw: impl FnMut() -> f64) -> Move {
    let first = legal(draw());
    if history.settings().numbers == 2 { Move::Two(first, legal(draw())) } else { Move::One(first) }
}

/// Plays `target`, give or take the share `noise` of it.
fn around(target: f64, noise: f64, history: &History, rng: &mut Rng) -> Move {
    each_number(history, || if noise == 0.0 { target } else { target * uniform(1.0 - noise, 1.0 + noise, rng) })
}

const fn window_option(default: f64) -> BotOption {
    BotOption::new("window", Kind::Whole(1, gnumber_sdk::Window::ROUNDS), default, "how many rounds it looks back")
}

const fn chance_option(default: f64) -> BotOption {
    BotOption::new("chance", Kind::Real(0.0, 1.0), default, "the share of rounds in which it plays high")
}

const HEIGHT: BotOption = BotOption::new("height", Kind::Real(0.0, 100.0), 99.0, "its high number");

fn mean_g(history: &History, window: usize) -> f64 {
    let gs = history.gs().rev().take(window);
    match gs.len() {
        0 => MIDDLE,
        count => gs.sum::<f64>() / count as f64,
    }
}

/// How far G moves when one number grows by 1.
fn pull(history: &History) -> f64 {
    history.factor() / (history.seats().max(1) * history.settings().numbers) as f64
}

fn all_numbers(result: &RoundResult) -> impl Iterator<Item = f64> {
    result.numbers.iter().flatten().flat_map(|numbers| numbers.iter())
}

/// The number nearest to G, or G itself where the numbers are not known.
fn winning_number(result: &RoundResult) -> f64 {
    all_numbers(result).min_by(|a, b| (a - result.g).abs().total_cmp(&(b - result.g).abs())).unwrap_or(result.g)
}

/// The upper one, where two are in the middle.
fn median(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let mut numbers: Vec<f64> = numbers.collect();
    let middle = numbers.len() / 2;
    (!numbers.is_empty()).then(|| *numbers.select_nth_unstable_by(middle, f64::total_cmp).1)
}
