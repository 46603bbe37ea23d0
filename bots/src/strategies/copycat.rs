use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{MIDDLE, NOISE, around, at_level, level_option, winning_number};
use crate::{Bot, BotOption};

const K: BotOption = level_option(0.0);

pub(crate) const BOT: Bot = Bot {
    name: "copycat",
    summary: || text!("Plays the number that won the last round"),
    options: &[K, NOISE],
    build: |options| Box::new(Copycat { level: options.whole(&K), noise: options.real(&NOISE) }),
};

struct Copycat {
    level: usize,
    noise: f64,
}

impl Strategy for Copycat {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let winner = history.last().map_or(MIDDLE, winning_number);
        around(at_level(winner, self.level, history.factor()), self.noise, history, rng)
    }
}
