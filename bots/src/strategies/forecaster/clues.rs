//! What is known before a round, in the forms that bots are likely to use.

use std::collections::VecDeque;

use gnumber_sdk::RoundResult;

use crate::strategies::{MIDDLE, all_numbers, median, two_stage, winning_number};

/// How many past rounds the forecaster remembers.
pub(super) const MEMORY: usize = 600;
/// How many anchors all opponents share.
pub(super) const SHARED: usize = 24;
/// The anchor that is always 1.
pub(super) const CONSTANT: usize = 0;
/// The anchor that is the last G.
pub(super) const LAST_G: usize = 1;
/// The anchors that a regression combines: the constant and those after it.
pub(super) const REGRESSORS: usize = 12;
/// How many signs of a coming push all opponents share.
pub(super) const OMENS: usize = 5;

const ALWAYS_A_PUSH: f64 = 40.0;
const SITUATION: usize = 5;
/// The rates of three exponential means of G.
const SMOOTHING: [f64; 3] = [0.5, 0.25, 0.1];

/// What was known before one round.
#[derive(Clone)]
pub(super) struct Clues {
    /// Values that a bot's number may be a multiple of. All are positive.
    pub(super) anchors: [f64; SHARED],
    pub(super) log_anchors: [f64; SHARED],
    /// A number above this is a push: meant to move G, not to be near it.
    pub(super) push_line: f64,
    /// Each is about 1 in size.
    pub(super) omens: [f64; OMENS],
    /// Rounds with like situations are likely to go alike.
    situation: [f64; SITUATION],
}

impl Clues {
    pub(super) fn opening() -> Self {
        let anchors = std::array::from_fn(|anchor| if anchor == CONSTANT { 1.0 } else { MIDDLE });
        let omens = [0.0; OMENS];
        let situation = [0.0; SITUATION];
        Self { anchors, log_anchors: anchors.map(libm::log), push_line: MIDDLE, omens, situation }
    }

    pub(super) fn unlikeness(&self, other: &Self) -> f64 {
        self.situation.iter().zip(&other.situation).map(|(a, b)| (a - b) * (a - b)).sum()
    }
}

/// `number`, made fit to divide by and to take the logarithm of.
pub(super) fn positive(number: f64) -> f64 {
    if number > 0.0 { number.min(1e3) } else { 5e-324 }
}

/// Follows the league, to give the clues for each round.
#[derive(Default)]
pub(super) struct Observer {
    /// Newest first.
    gs: VecDeque<f64>,
    smoothed: Option<[f64; 3]>,
}

impl Observer {
    /// The clues for the round after `result`, which was played on `before`.
    pub(super) fn after(&mut self, result: &RoundResult, before: &Clues, factor: f64) -> Clues {
        let g = positive(result.g);
        self.gs.truncate(MEMORY - 1);
        self.gs.push_front(g);
        let smoothed = self.smoothed.get_or_insert([g; 3]);
        for (value, rate) in smoothed.iter_mut().zip(SMOOTHING) {
            *value += rate * (g - *value);
        }
        let [quick, steady, slow] = *smoothed;

        let lag = |age: usize| self.gs[age.min(self.gs.len() - 1)];
        let latest = |count: usize| self.gs.iter().copied().take(count);
        let mean = |count: usize| latest(count).sum::<f64>() / latest(count).len() as f64;
        let middle = median(all_numbers(result)).unwrap_or(g);
        let unpushed = all_numbers(result).filter(|&number| number <= before.push_line);
        let (sum, count) = unpushed.fold((0.0, 0), |(sum, count), number| (sum + number, count + 1));
        let unpushed_mean = if count == 0 { middle } else { sum / f64::from(count) };
        let two_stage = two_stage::predict_mean(result, before.anchors[LAST_G], factor, || 0.55);
        let usual_g = median(latest(9)).unwrap_or(g);

        #[rustfmt::skip]
        let anchors = [
            1.0, g, lag(1), lag(2), lag(3), lag(4), mean(10), slow, middle, unpushed_mean,
            if two_stage > 0.0 { two_stage } else { g }, usual_g,
            mean(2), mean(3), mean(4), mean(5), mean(20), mean(50), mean(MEMORY), quick, steady,
            g * (g / lag(1)), winning_number(result), latest(5).fold(g, f64::min),
        ]
        .map(positive);

        let log = |number: f64| libm::log(positive(number));
        let log_ratio = |a: f64, b: f64| (log(a) - log(b)).clamp(-8.0, 8.0);
        let spread = |count: usize| log_ratio(latest(count).fold(g, f64::max), latest(count).fold(g, f64::min));
        let restlessness = |spread: f64| libm::log(spread + 0.01) + 1.0;
        let above_crowd = log_ratio(g, factor * unpushed_mean);
        Clues {
            anchors,
            log_anchors: anchors.map(log),
            push_line: (3.0 * g.max(mean(10)).max(middle)).min(ALWAYS_A_PUSH),
            omens: [
                restlessness(spread(2)),
                restlessness(spread(3)),
                restlessness(spread(5)),
                (2.0 * log_ratio(g, mean(10))).clamp(-2.0, 2.0),
                (2.0 * log_ratio(g, lag(1))).clamp(-2.0, 2.0),
            ],
            situation: [
                log_ratio(g, lag(1)),
                0.5 * log_ratio(lag(1), lag(2)),
                log_ratio(g, mean(10)),
                1.5 * above_crowd,
                0.5 * log(g).max(-12.0),
            ],
        }
    }
}
