use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{MIDDLE, NOISE, all_numbers, around, at_level, level_option, median};
use crate::{Bot, BotOption};

const K: BotOption = level_option(0.0);

pub(crate) const BOT: Bot = Bot {
    name: "median",
    summary: || text!("Plays the middle number of the last round, which no spike can move"),
    options: &[K, NOISE],
    build: |options| Box::new(Median { level: options.whole(&K), noise: options.real(&NOISE) }),
};

struct Median {
    level: usize,
    noise: f64,
}

impl Strategy for Median {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let middle = history.last().and_then(|last| median(all_numbers(last))).unwrap_or(MIDDLE);
        around(at_level(middle, self.level, history.factor()), self.noise, history, rng)
    }
}
