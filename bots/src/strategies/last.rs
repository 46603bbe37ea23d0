use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{NOISE, around, last_g};
use crate::Bot;

pub(crate) const BOT: Bot = Bot {
    name: "last",
    summary: || text!("Plays the last G"),
    options: &[NOISE],
    build: |options| Box::new(Last { noise: options.real(&NOISE) }),
};

struct Last {
    noise: f64,
}

impl Strategy for Last {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        around(last_g(history), self.noise, history, rng)
    }
}
