use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::legal;
use crate::Bot;
use crate::options::{BotOption, Kind};

const VALUE: BotOption = BotOption::new("value", Kind::Real(0.0, 100.0), 10.0, "its number");

pub(crate) const BOT: Bot = Bot {
    name: "constant",
    summary: || text!("Always plays the same number"),
    options: &[VALUE],
    build: |options| Box::new(Constant(legal(options.real(&VALUE)))),
};

struct Constant(f64);

impl Strategy for Constant {
    fn choose(&mut self, _history: &History, _rng: &mut Rng) -> Move {
        Move::One(self.0)
    }
}
