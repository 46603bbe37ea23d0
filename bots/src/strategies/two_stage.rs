//! Dongliang He's strategy, which led a 1700-round class league. docs/strategies.md derives it.

use gnumber_engine::two_stage::Levels;
use gnumber_protocol::text;
use gnumber_sdk::{History, Move, Range, Rng, RoundResult, Strategy};

use super::{MIDDLE, all_numbers, at_level, each_number, uniform};
use crate::Bot;
use crate::options::{BotOption, Kind};

const DAMPING: BotOption = BotOption::without_default(
    "damping",
    Kind::Real(0.0, 1.0),
    "how much of a player's offset from its level carries over; by default drawn from 0.35 to 0.75",
);
const CORRECT: BotOption = BotOption::new("correct", Kind::Switch, 1.0, "whether it allows for its own pull on G");

pub(crate) const BOT: Bot = Bot {
    name: "two-stage",
    summary: || text!("Guesses how many steps ahead each player thinks, then allows for its own pull on G"),
    options: &[DAMPING, CORRECT],
    build: |options| Box::new(TwoStage { damping: options.given(&DAMPING), corrects: options.is_on(&CORRECT) }),
};

struct TwoStage {
    damping: Option<f64>,
    corrects: bool,
}

impl Strategy for TwoStage {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let Some(last) = history.last() else {
            return each_number(history, || at_level(MIDDLE, 2, history.factor()));
        };
        let multiplier = if self.corrects { allowing_for_own_pull(history, last) } else { history.factor() };
        let g_before = history.gs().nth_back(1).unwrap_or(MIDDLE);
        each_number(history, || {
            let damping = || self.damping.unwrap_or_else(|| uniform(0.35, 0.75, rng));
            let number = multiplier * predict_mean(last, g_before, history.factor(), damping);
            if Range::Open.contains(number) { number } else { history.factor() * last.g }
        })
    }
}

/// Stage one: each number stays at the level that it was nearest to, and keeps the share `damping` of its offset.
pub(super) fn predict_mean(last: &RoundResult, g_before: f64, factor: f64, mut damping: impl FnMut() -> f64) -> f64 {
    let levels = Levels::new(g_before, last.g, factor);
    let mut sum = 0.0;
    let mut count = 0.0;
    for number in all_numbers(last) {
        sum += levels.next_number(number, damping());
        count += 1.0;
    }
    sum / count
}

/// Stage two: with T numbers in all, k of them its own, x = f·(k·x + raw·(T − k)) / T gives x = raw × this.
fn allowing_for_own_pull(history: &History, last: &RoundResult) -> f64 {
    let other_seats = last.numbers.iter().enumerate().filter(|&(seat, _)| seat != history.seat());
    let others = other_seats.filter_map(|(_, numbers)| numbers.map(|numbers| numbers.count())).sum::<usize>() as f64;
    let own = history.settings().numbers as f64;
    history.factor() * others / (others + own - own * history.factor())
}
