//! In real classes the level of G drifts over a league, as those who hold it up change their numbers.

use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy};

use super::{last_g, legal, uniform};
use crate::Bot;
use crate::options::{BotOption, Kind};

const STEP: BotOption = BotOption::new("step", Kind::Real(0.0, 100.0), 1.0, "how far its number moves in a round");
const TURN: BotOption =
    BotOption::new("turn", Kind::Real(0.0, 1.0), 0.02, "the share of rounds in which it turns back");

pub(crate) const BOT: Bot = Bot {
    name: "wanderer",
    summary: || text!("Walks its number up and down between 0 and 100, which makes G drift"),
    options: &[STEP, TURN],
    build: |options| Box::new(Wanderer { step: options.real(&STEP), turn: options.real(&TURN), number: None }),
};

struct Wanderer {
    /// Negative on the way down.
    step: f64,
    turn: f64,
    number: Option<f64>,
}

impl Strategy for Wanderer {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let before = self.number.unwrap_or_else(|| uniform(0.0, 100.0, rng));
        if rng.random::<f64>() < self.turn || !(0.0..100.0).contains(&(before + self.step)) {
            self.step = -self.step;
        }
        let number = legal(before + self.step);
        self.number = Some(number);
        Move::Two(number, legal(last_g(history)))
    }
}
