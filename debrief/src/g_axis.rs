//! The side of a chart of G over the rounds. G may stay near 30, or fall to 1e-300.

use crate::draw::{Axis, Element};
use crate::words::number;

/// G gets a logarithmic scale where its usual value is this many times smaller than its largest.
const LOG_SCALE_FROM: f64 = 50.0;
/// A G that has died away is drawn at this height.
const LEAST_G: f64 = 1e-300;

#[derive(Clone, Copy)]
pub(crate) enum GAxis {
    Linear(Axis),
    /// Its values are powers of ten.
    Logarithmic(Axis),
}

impl GAxis {
    /// An axis for these Gs. A linear one may leave out the first `falling` of them, which would flatten the rest.
    pub(crate) fn holding(gs: &[f64], falling: usize) -> Self {
        let largest = gs.iter().copied().fold(0.0, f64::max);
        // Whole numbers can bring G to exactly 0, which a linear axis shows better.
        let above_zero = gs.iter().copied().filter(|&g| g > 0.0);
        let small = above_zero.clone().filter(|&g| g * LOG_SCALE_FROM < largest).count();
        if 2 * small > gs.len() {
            let lowest = above_zero.map(power_of).fold(0.0, f64::min);
            // G is at most 100, so a whole step above 1 could be mostly empty.
            return Self::Logarithmic(Axis { high: 2.0, ..Axis::holding(lowest, 2.0, 1.0) });
        }
        let later = gs.iter().copied().skip(falling).fold(0.0, f64::max);
        Self::Linear(Axis::holding(0.0, if later > 0.0 { later } else { largest }, 0.01))
    }

    pub(crate) fn holds(self, g: f64) -> bool {
        !matches!(self, Self::Linear(axis) if g > axis.high)
    }

    pub(crate) fn y(self, g: f64) -> f64 {
        match self {
            Self::Linear(axis) => axis.y(g),
            Self::Logarithmic(axis) => axis.y(power_of(g)),
        }
    }

    pub(crate) fn up_the_side(self) -> Vec<Element> {
        match self {
            Self::Linear(axis) => axis.up_the_side(),
            Self::Logarithmic(axis) => axis.up_the_side_as(|power| number(libm::pow(10.0, power))),
        }
    }
}

fn power_of(g: f64) -> f64 {
    libm::log10(g.max(LEAST_G))
}
