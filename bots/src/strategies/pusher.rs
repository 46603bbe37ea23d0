//! A push is a high number that moves G to where only the pusher expects it. With two numbers, the other one waits
//! there. With one, the push gives up its round and only unsettles the next.

use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy};

use super::{HEIGHT, MIDDLE, NOISE, around, chance_option, legal, pull};
use crate::{Bot, BotOption};

const CHANCE: BotOption = chance_option(0.3);

/// How many rounds its idea of the others' numbers rests on.
const MEMORY: usize = 3;

pub(crate) const BOT: Bot = Bot {
    name: "pusher",
    summary: || text!("Moves G with a high number, and aims its second number at where G then lands"),
    options: &[CHANCE, HEIGHT, NOISE],
    build: |options| {
        Box::new(Pusher {
            chance: options.real(&CHANCE),
            height: legal(options.real(&HEIGHT)),
            noise: options.real(&NOISE),
        })
    },
};

struct Pusher {
    chance: f64,
    height: f64,
    noise: f64,
}

impl Strategy for Pusher {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let unpushed = g_without_own_pushes(history, self.height);
        if rng.random::<f64>() >= self.chance {
            return around(unpushed, self.noise, history, rng);
        }
        Move::Two(self.height, legal(unpushed + self.height * pull(history)))
    }
}

/// The mean of the latest Gs, less what this seat's own pushes added to them.
fn g_without_own_pushes(history: &History, height: f64) -> f64 {
    let results = history.results().rev().take(MEMORY);
    let count = results.len();
    let unpushed = results.map(|result| {
        let has_pushed = result.numbers_of(history.seat()).is_some_and(|own| own.first() == height);
        if has_pushed { (result.g - height * pull(history)).max(0.0) } else { result.g }
    });
    if count == 0 { MIDDLE * history.factor() } else { unpushed.sum::<f64>() / count as f64 }
}
