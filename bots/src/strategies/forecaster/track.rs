//! One of an opponent's numbers, followed from round to round as a multiple of some anchor.

use super::clues::{CONSTANT, Clues, LAST_G, REGRESSORS, SHARED, positive};
use super::regression::{self, Regression};

/// The anchors that only this track has: its last two numbers, its last number moved along with G, its last step
/// taken again, and its regression.
const OWN: usize = 5;
const ANCHORS: usize = SHARED + OWN;
const FITTED: usize = ANCHORS - 1;

/// How many earlier ratios each new one is compared with.
const RECENT: usize = 32;
/// Logarithms of ratios this close come from one rule, printed to six decimals or so.
const SAME_RATIO: f32 = 2e-6;
/// Gaps far below this count alike toward the scatter, so that a few repeats do not outweigh all else.
const BLUR: f32 = 5e-3;
/// The weight of a new round in the scatter, once there have been many.
const SLOWEST_RATE: f64 = 0.03;

#[derive(Clone)]
pub(super) struct Track {
    seen: usize,
    last: [f64; 2],
    last_over_g: f64,
    regression: Regression,
    /// For each anchor, the logarithms of number / anchor in the latest rounds.
    ratios: [[f32; RECENT]; ANCHORS],
    /// For each anchor, how widely those have been scattered.
    scatter: [f64; ANCHORS],
    steadiest: usize,
    /// The own anchors for the coming round.
    own: [f64; OWN],
}

/// A number that was played, and what could explain it.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) number: f64,
    own: [f64; OWN],
    /// An anchor that it has been the very same multiple of before. Bots that switch among fixed rules show this way.
    rule: Option<u8>,
}

impl Default for Track {
    fn default() -> Self {
        Self {
            seen: 0,
            last: [1.0; 2],
            last_over_g: 1.0,
            regression: Regression::default(),
            ratios: [[0.0; RECENT]; ANCHORS],
            scatter: [0.0; ANCHORS],
            steadiest: LAST_G,
            own: [1.0; OWN],
        }
    }
}

fn anchor(index: usize, clues: &Clues, own: &[f64; OWN]) -> f64 {
    if index < SHARED { clues.anchors[index] } else { own[index - SHARED] }
}

impl Track {
    /// A track of pushes, which are fixed amounts until they prove otherwise.
    pub(super) fn of_pushes() -> Self {
        Self { steadiest: CONSTANT, ..Self::default() }
    }

    /// Gets ready for the round that will be played on `clues`. Its last step would take it to `next_step`.
    pub(super) fn prepare(&mut self, clues: &Clues, next_step: Option<f64>) {
        let moved_with_g = positive(self.last_over_g * clues.anchors[LAST_G]);
        let fitted = self.regression.predict(&self.inputs(clues));
        let fitted = if fitted > 0.0 { positive(fitted) } else { moved_with_g };
        self.own = [self.last[0], self.last[1], moved_with_g, next_step.unwrap_or(self.last[0]), fitted];
    }

    fn inputs(&self, clues: &Clues) -> [f64; regression::INPUTS] {
        std::array::from_fn(
            |input| if input < REGRESSORS { clues.anchors[input] } else { self.last[input - REGRESSORS] },
        )
    }

    /// Roughly its next number.
    pub(super) fn expected(&self) -> f64 {
        self.own[FITTED - SHARED]
    }

    pub(super) fn learn(&mut self, number: f64, clues: &Clues) -> Sighting {
        // Some leagues allow 0, which has no logarithm and cannot serve as an anchor.
        let number = positive(number);
        if self.seen == 0 {
            self.last = [number; 2];
            self.own = [clues.anchors[self.steadiest]; OWN];
        }
        let rule = self.compare_ratios(number, clues);
        let sighting = Sighting { number, own: self.own, rule };
        self.regression.learn(&self.inputs(clues), number);
        self.last = [number, self.last[0]];
        self.last_over_g = number / clues.anchors[LAST_G];
        self.seen += 1;
        sighting
    }

    /// Notes how well each anchor explains `number`, and returns one that explains it exactly.
    fn compare_ratios(&mut self, number: f64, clues: &Clues) -> Option<u8> {
        let log_number = libm::log(number);
        let known = self.seen.min(RECENT);
        let mut repeats = [0; ANCHORS];
        let mut scatter = [0.0; ANCHORS];
        for (index, earlier) in self.ratios.iter_mut().enumerate() {
            let log_anchor =
                if index < SHARED { clues.log_anchors[index] } else { libm::log(self.own[index - SHARED]) };
            let ratio = (log_number - log_anchor) as f32;
            let mut log_gaps = 0;
            for before in &earlier[..known] {
                let gap = (ratio - before).abs();
                repeats[index] += u32::from(gap < SAME_RATIO);
                // A float's bits grow as its logarithm does, which is near enough and far quicker.
                log_gaps += (gap + BLUR).to_bits() >> 8;
            }
            scatter[index] = f64::from(log_gaps) / (known.max(1) << 15) as f64;
            earlier[self.seen % RECENT] = ratio;
        }
        if known == 0 {
            return None;
        }
        let rate = (3.0 / (self.seen as f64 + 2.0)).max(SLOWEST_RATE);
        for (old, new) in self.scatter.iter_mut().zip(scatter) {
            *old += rate * (new - *old);
        }
        let steadier = |a: &usize, b: &usize| self.scatter[*a].total_cmp(&self.scatter[*b]);
        if self.seen >= 2 {
            self.steadiest = (0..ANCHORS).min_by(steadier).unwrap_or(LAST_G);
        }
        let most_repeated = (0..FITTED).min_by(|a, b| repeats[*b].cmp(&repeats[*a]).then(steadier(a, b)));
        most_repeated.filter(|&index| repeats[index] > 0).map(|index| index as u8)
    }

    /// What it would play now, if it did again what it did in the round of `sighting`.
    pub(super) fn replay(&self, sighting: &Sighting, then: &Clues, now: &Clues) -> f64 {
        let index = sighting.rule.map_or(self.steadiest, usize::from);
        let multiple = sighting.number / anchor(index, then, &sighting.own);
        (multiple * anchor(index, now, &self.own)).clamp(5e-324, 100.0)
    }
}
