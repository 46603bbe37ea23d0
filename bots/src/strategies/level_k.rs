//! Level 0 repeats the last G, and each further level is the best reply to a crowd one level below.

use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{NOISE, around, at_level, last_g, level_option};
use crate::{Bot, BotOption};

const K: BotOption = level_option(1.0);

pub(crate) const BOT: Bot = Bot {
    name: "level-k",
    summary: || text!("Thinks k steps ahead: plays the last G times the factor, k times over"),
    options: &[K, NOISE],
    build: |options| Box::new(LevelK { level: options.whole(&K), noise: options.real(&NOISE) }),
};

struct LevelK {
    level: usize,
    noise: f64,
}

impl Strategy for LevelK {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        around(at_level(last_g(history), self.level, history.factor()), self.noise, history, rng)
    }
}
