use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{each_number, uniform};
use crate::Bot;
use crate::options::{BotOption, Kind};

const LOW: BotOption = BotOption::new("low", Kind::Real(0.0, 100.0), 0.0, "one end of its range");
const HIGH: BotOption = BotOption::new("high", Kind::Real(0.0, 100.0), 100.0, "the other end");

pub(crate) const BOT: Bot = Bot {
    name: "random",
    summary: || text!("Plays any number in a range, which keeps G from dying away"),
    options: &[LOW, HIGH],
    build: |options| Box::new(Random { low: options.real(&LOW), high: options.real(&HIGH) }),
};

struct Random {
    low: f64,
    high: f64,
}

impl Strategy for Random {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        each_number(history, || uniform(self.low, self.high, rng))
    }
}
