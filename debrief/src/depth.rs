//! Steps of reasoning: how many times the last G was multiplied by the factor to reach a number.

use std::cmp::Reverse;

use gnumber_protocol::{Text, text};

/// Numbers are counted as higher than the last G, as 0 to 3 steps below it, or as deeper.
pub(crate) const DEPTHS: usize = 6;
/// A chart ends here. No number of steps reaches 0, so its depth is infinite.
pub(crate) const DEEPEST_DRAWN: f64 = 6.0;
/// Below this, floats are too coarse for a ratio to mean anything.
const LEAST_G: f64 = 1e-300;

/// The logarithm, unless G has collapsed.
pub(crate) fn log_of_g(g: f64) -> Option<f64> {
    (g >= LEAST_G).then(|| libm::log(g))
}

/// Turns a number into its steps of reasoning: the k in number = anchor × factorᵏ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthScale {
    log_anchor: f64,
    log_factor: f64,
}

impl DepthScale {
    pub(crate) fn new(anchor: f64, factor: f64) -> Option<Self> {
        let log_anchor = log_of_g(anchor)?;
        (factor < 1.0).then(|| Self { log_anchor, log_factor: libm::log(factor) })
    }

    pub(crate) fn depth_of(self, number: f64) -> f64 {
        self.depth_of_log(libm::log(number))
    }

    pub(crate) fn depth_of_log(self, log_number: f64) -> f64 {
        (log_number - self.log_anchor) / self.log_factor
    }

    /// How many of `numbers` are at each of the [`DEPTHS`].
    pub(crate) fn count(self, numbers: &[f64]) -> [u32; DEPTHS] {
        let mut counts = [0; DEPTHS];
        for &number in numbers {
            let index = self.depth_of(number).round() + 1.0;
            counts[index.clamp(0.0, DEPTHS as f64 - 1.0) as usize] += 1;
        }
        counts
    }
}

/// Of one of the [`DEPTHS`].
pub(crate) fn name(index: usize) -> Text {
    match index {
        0 => text!("a depth|higher"),
        _ if index == DEPTHS - 1 => text!("a depth|4 or more"),
        _ => text!("{count} step" | "{count} steps", count = index - 1),
    }
}

/// Whole percentages that add up to 100: those with the largest remainders are rounded up. None if all counts are 0.
pub(crate) fn shares(counts: [u32; DEPTHS]) -> Option<[u32; DEPTHS]> {
    let total = counts.iter().sum::<u32>();
    if total == 0 {
        return None;
    }
    let mut shares = counts.map(|count| 100 * count / total);
    let mut by_remainder = Vec::from_iter(0..DEPTHS);
    by_remainder.sort_by_key(|&index| Reverse(100 * counts[index] % total));
    let missing = 100 - shares.iter().sum::<u32>();
    for &index in &by_remainder[..missing as usize] {
        shares[index] += 1;
    }
    Some(shares)
}

/// It adds the rounded [`shares`], so that a class that adds them up gets the same.
pub(crate) fn two_or_more(shares: [u32; DEPTHS]) -> u32 {
    let [_higher, _no_step, _one_step, deeper @ ..] = shares;
    deeper.iter().sum()
}
