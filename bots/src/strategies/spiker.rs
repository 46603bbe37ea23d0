use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy};

use super::{HEIGHT, NOISE, around, at_level, chance_option, last_g, legal, level_option};
use crate::{Bot, BotOption};

const CHANCE: BotOption = chance_option(0.05);
const K: BotOption = level_option(1.0);

pub(crate) const BOT: Bot = Bot {
    name: "spiker",
    summary: || text!("Plays like level-k, but now and then throws in a high number to upset the others"),
    options: &[CHANCE, HEIGHT, K, NOISE],
    build: |options| {
        Box::new(Spiker {
            chance: options.real(&CHANCE),
            height: legal(options.real(&HEIGHT)),
            level: options.whole(&K),
            noise: options.real(&NOISE),
        })
    },
};

struct Spiker {
    chance: f64,
    height: f64,
    level: usize,
    noise: f64,
}

impl Strategy for Spiker {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        if rng.random::<f64>() < self.chance {
            return Move::One(self.height);
        }
        around(at_level(last_g(history), self.level, history.factor()), self.noise, history, rng)
    }
}
