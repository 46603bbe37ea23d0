use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{around, legal, mean_g, pull, uniform, window_option};
use crate::Bot;
use crate::options::{BotOption, Kind};

const WINDOW: BotOption = window_option(3.0);
const CALM: BotOption =
    BotOption::new("calm", Kind::Real(0.0, 10.0), 0.2, "G is calm while it stays within this share of its mean");

pub(crate) const BOT: Bot = Bot {
    name: "ambusher",
    summary: || text!("Plays the mean of the latest Gs, and pushes whenever they have been calm"),
    options: &[WINDOW, CALM],
    build: |options| Box::new(Ambusher { window: options.whole(&WINDOW), calm: options.real(&CALM) }),
};

struct Ambusher {
    window: usize,
    calm: f64,
}

impl Strategy for Ambusher {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let mean = mean_g(history, self.window);
        let mut latest = history.gs().rev().take(self.window);
        if latest.len() == self.window && latest.all(|g| (g - mean).abs() <= self.calm * mean) {
            let push = uniform(75.0, 99.0, rng);
            return Move::Two(push, legal(mean + (push - mean) * pull(history)));
        }
        around(mean, 0.05, history, rng)
    }
}
