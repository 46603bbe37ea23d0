use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{around, last_g, median, window_option};
use crate::{Bot, BotOption};

const WINDOW: BotOption = window_option(100.0);

pub(crate) const BOT: Bot = Bot {
    name: "analog",
    summary: || text!("Finds the past rounds most like the last two, and plays the G that followed them"),
    options: &[WINDOW],
    build: |options| Box::new(Analog { window: options.whole(&WINDOW) }),
};

const NEIGHBOURS: usize = 5;

struct Analog {
    window: usize,
}

impl Strategy for Analog {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let newest_first: Vec<f64> = history.gs().rev().take(self.window).collect();
        let unlikeness = |then: &[f64]| 2.0 * (then[1] - newest_first[0]).abs() + (then[2] - newest_first[1]).abs();
        let mut sequels: Vec<(f64, f64)> = newest_first.windows(3).map(|then| (unlikeness(then), then[0])).collect();
        sequels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let usual = median(sequels.iter().take(NEIGHBOURS).map(|&(_, g)| g));
        around(usual.unwrap_or_else(|| last_g(history)), 0.02, history, rng)
    }
}
