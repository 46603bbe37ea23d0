use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{NOISE, around, at_level, level_option, mean_g, window_option};
use crate::{Bot, BotOption};

const WINDOW: BotOption = window_option(5.0);
const K: BotOption = level_option(0.0);

pub(crate) const BOT: Bot = Bot {
    name: "average",
    summary: || text!("Plays the mean of the latest Gs"),
    options: &[WINDOW, K, NOISE],
    build: |options| {
        Box::new(Average { window: options.whole(&WINDOW), level: options.whole(&K), noise: options.real(&NOISE) })
    },
};

struct Average {
    window: usize,
    level: usize,
    noise: f64,
}

impl Strategy for Average {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        around(at_level(mean_g(history, self.window), self.level, history.factor()), self.noise, history, rng)
    }
}
