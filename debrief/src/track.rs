//! One seat, followed through the rounds.

use gnumber_protocol::Numbers;

use crate::depth::log_of_g;
use crate::figures::Figures;
use crate::round::{ByKind, Round, median};
use gnumber_engine::two_stage::Levels;

/// The middle of the range from which the two-stage bot draws how much of an offset carries over.
const DAMPING: f64 = 0.55;
/// Stands for the logarithm of a number that was not played.
pub(crate) const NO_NUMBER: f32 = f32::NEG_INFINITY;
/// Stands for the logarithm of 0. That of the least number above 0 is −744.
const HEIGHT_OF_ZERO: f32 = -745.0;

/// Logarithms are kept as `f32`, which halves the memory, and still tells 1e-300 from 1.001e-300.
#[derive(Clone, Default)]
pub(crate) struct Track {
    pub(crate) figures: Figures,
    pub(crate) wins: ByKind,
    /// The indices of the rounds in which she spiked.
    pub(crate) spikes: Vec<usize>,
    /// By round: the logarithm of her highest number.
    pub(crate) heights: Vec<f32>,
    depths: Vec<f32>,
    log_ratios: Vec<f32>,
    /// Her numbers of the last round, except spikes.
    last: [Option<f64>; 2],
    model_error: f64,
    repeat_error: f64,
}

impl Track {
    pub(crate) fn miss(&mut self) {
        self.figures.missed += 1;
        self.heights.push(NO_NUMBER);
        self.last = [None; 2];
    }

    pub(crate) fn play(&mut self, numbers: Numbers, has_won: bool, round: &Round, levels: &Levels) {
        self.figures.played += 1;
        if numbers.iter().any(|number| round.is_spike(number)) {
            self.spikes.push(self.heights.len());
        }
        let mut height = NO_NUMBER;
        let mut nearer = f64::INFINITY;
        let mut log_of_nearer = 0.0;
        for (slot, number) in numbers.iter().enumerate() {
            let log = libm::log(number);
            height = height.max(log as f32).max(HEIGHT_OF_ZERO);
            if (number - round.g).abs() < (nearer - round.g).abs() {
                nearer = number;
                log_of_nearer = log;
            }
            if round.is_spike(number) {
                self.last[slot] = None;
                continue;
            }
            if let Some(scale) = round.depth_scale {
                self.depths.push(scale.depth_of_log(log) as f32);
            }
            if let Some(last) = self.last[slot].replace(number) {
                self.model_error += (number - levels.next_number(last, DAMPING)).abs();
                self.repeat_error += (number - last).abs();
            }
        }
        self.heights.push(height);
        self.figures.situations.count(round, has_won, nearer > round.g);
        if let Some(log_g) = round.log_g {
            self.log_ratios.push((log_of_nearer - log_g) as f32);
            self.figures.above_g += u64::from(nearer > round.g);
            self.figures.below_g += u64::from(nearer < round.g);
        }
    }

    pub(crate) fn depth(&mut self) -> Option<f64> {
        median(&mut self.depths).map(in_thousandths)
    }

    pub(crate) fn ratio_to_g(&mut self) -> Option<f64> {
        median(&mut self.log_ratios).map(|log| in_thousandths(libm::exp(log)))
    }

    /// The share of the worse forecast's error that the better one removes: above 0 if the model is the better.
    pub(crate) fn two_stage_fit(&self) -> Option<f64> {
        let worse = self.model_error.max(self.repeat_error);
        log_of_g(worse).map(|_| in_thousandths((self.repeat_error - self.model_error) / worse))
    }
}

/// Adding 0 turns −0 into 0.
fn in_thousandths(value: f64) -> f64 {
    (1000.0 * value).round() / 1000.0 + 0.0
}
