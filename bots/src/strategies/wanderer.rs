//! In real classes the level of G drifts over a league, as those who hold it up change their numbers.

use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{last_g, legal, uniform};
use crate::Bot;
use crate::options::{BotOption, Kind};

const STEP: BotOption =
    BotOption::new("step", Kind::Real(0.0, 100.0), 5.0, "the most that its number moves in a round");

pub(crate) const BOT: Bot = Bot {
    name: "wanderer",
    summary: "Moves its number a little each round, anywhere from 0 to 100, which makes G drift",
    options: &[STEP],
    build: |options| Box::new(Wanderer { step: options.real(&STEP), number: None }),
};

struct Wanderer {
    step: f64,
    number: Option<f64>,
}

impl Strategy for Wanderer {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let moved = self.number.unwrap_or_else(|| uniform(0.0, 100.0, rng)) + uniform(-self.step, self.step, rng);
        // It bounces off both ends.
        let number = 100.0 - (100.0 - moved.abs()).abs();
        self.number = Some(number);
        Move::Two(legal(number), legal(last_g(history)))
    }
}
