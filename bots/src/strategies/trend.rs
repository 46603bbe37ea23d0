use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{NOISE, around, at_level, last_g, window_option};
use crate::{Bot, BotOption};

const WINDOW: BotOption = window_option(5.0);

pub(crate) const BOT: Bot = Bot {
    name: "trend",
    summary: || text!("Fits a line to the latest Gs and plays its next point"),
    options: &[WINDOW, NOISE],
    build: |options| Box::new(Trend { window: options.whole(&WINDOW), noise: options.real(&NOISE) }),
};

struct Trend {
    window: usize,
    noise: f64,
}

impl Strategy for Trend {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        around(next_on_line(history, self.window), self.noise, history, rng)
    }
}

/// The least-squares line through the last `window` Gs, one round on; a level-1 guess where it falls below zero.
fn next_on_line(history: &History, window: usize) -> f64 {
    let gs = history.gs().rev().take(window);
    let count = gs.len() as f64;
    if count < 2.0 {
        return last_g(history);
    }
    let middle_age = (count - 1.0) / 2.0;
    let (sum, moment) = gs
        .zip(0u32..)
        .fold((0.0, 0.0), |(sum, moment), (g, age)| (sum + g, moment + g * (middle_age - f64::from(age))));
    let slope = moment / (count * (count * count - 1.0) / 12.0);
    let next = sum / count + slope * (middle_age + 1.0);
    if next > 0.0 { next } else { at_level(last_g(history), 1, history.factor()) }
}
