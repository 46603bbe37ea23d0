//! Q-learning. The state is which way G moved in the last two rounds, and an action is one of a few fixed rules.

use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy};

use super::{last_g, legal, mean_g, pull};
use crate::Bot;
use crate::options::{BotOption, Kind};

const EXPLORE: BotOption =
    BotOption::new("explore", Kind::Real(0.0, 1.0), 0.1, "the share of rounds in which it tries any rule");

pub(crate) const BOT: Bot = Bot {
    name: "learner",
    summary: || text!("Learns by trial and error which of a few fixed rules wins after G rises or falls"),
    options: &[EXPLORE],
    build: |options| {
        Box::new(Learner { explore: options.real(&EXPLORE), values: [[HOPE; RULES]; STATES], tried: None })
    },
};

const RULES: usize = 7;
const STATES: usize = 4;
const LEARNING_RATE: f64 = 0.1;
const DISCOUNT: f64 = 0.5;
/// Every rule starts out looking good, so that each gets its turn.
const HOPE: f64 = 1.0;
const PUSH: f64 = 80.0;

struct Learner {
    explore: f64,
    values: [[f64; RULES]; STATES],
    tried: Option<Trial>,
}

struct Trial {
    round: u64,
    state: usize,
    rule: usize,
}

impl Strategy for Learner {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let rises = history.gs().rev().zip(history.gs().rev().skip(1)).take(2).map(|(g, before)| g > before);
        let state = rises.fold(0, |state, has_risen| 2 * state + usize::from(has_risen));
        let best_value = self.values[state].into_iter().fold(0.0, f64::max);
        if let Some((tried, last)) =
            self.tried.take().zip(history.last()).filter(|(tried, last)| tried.round == last.round)
        {
            let reward = f64::from(last.winners.contains(&history.seat()));
            let value = &mut self.values[tried.state][tried.rule];
            *value += LEARNING_RATE * (reward + DISCOUNT * best_value - *value);
        }
        let any = rng.random_range(0..RULES as u32) as usize;
        let better =
            |best: usize, rule: usize| if self.values[state][rule] > self.values[state][best] { rule } else { best };
        let rule = if rng.random::<f64>() < self.explore { any } else { (0..RULES).fold(any, better) };
        self.tried = Some(Trial { round: history.round(), state, rule });
        let (first, second) = apply(rule, history);
        Move::Two(legal(first), legal(second))
    }
}

fn apply(rule: usize, history: &History) -> (f64, f64) {
    let factor = history.factor();
    let g = last_g(history);
    let short = mean_g(history, 4);
    let long = mean_g(history, 12);
    match rule {
        0 => (g, 0.9 * g),
        1 => (factor * g, 0.8 * g),
        2 => (short, 1.1 * short),
        3 => (factor * short, 0.8 * short),
        4 => (long, 0.9 * long),
        5 => (factor * long, 1.2 * long),
        _ => (short + PUSH * pull(history), PUSH),
    }
}
