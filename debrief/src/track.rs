//! One seat, followed through the rounds.

use gnumber_protocol::Numbers;

use super::figures::Figures;
use super::round::{ByKind, Round, log_of_g, median};
use gnumber_engine::two_stage::Levels;

/// The middle of the range from which the two-stage bot draws how much of an offset carries over.
const DAMPING: f64 = 0.55;
/// Stands for the logarithm of a number that was not played.
pub(super) const NO_NUMBER: f32 = f32::NEG_INFINITY;

/// Logarithms are kept as `f32`, which halves the memory, and still tells 1e-300 from 1.001e-300.
#[derive(Clone, Default)]
pub(super) struct Track {
    pub(super) figures: Figures,
    pub(super) wins: ByKind,
    /// The indices of the rounds in which she spiked.
    pub(super) spikes: Vec<u32>,
    /// By round: the logarithm of her highest number.
    pub(super) heights: Vec<f32>,
    depths: Vec<f32>,
    log_ratios: Vec<f32>,
    /// Her numbers of the last round, except spikes.
    last: [Option<f64>; 2],
    model_error: f64,
    repeat_error: f64,
}

/// What all seats share in one round.
pub(super) struct Setting<'a, D> {
    pub(super) round: &'a Round,
    pub(super) depth: Option<D>,
    pub(super) log_g: Option<f64>,
    pub(super) levels: Levels,
}

impl Track {
    pub(super) fn miss(&mut self) {
        self.figures.missed += 1;
        self.heights.push(NO_NUMBER);
        self.last = [None; 2];
    }

    pub(super) fn play(&mut self, numbers: Numbers, setting: &Setting<impl Fn(f64) -> f64>) {
        let Setting { round, depth, log_g, levels } = setting;
        self.figures.played += 1;
        if numbers.iter().any(|number| round.is_spike(number)) {
            self.spikes.push(self.heights.len() as u32);
        }
        let mut nearer = None::<(f64, f64)>;
        let mut height = NO_NUMBER;
        for (slot, number) in numbers.iter().enumerate() {
            let log = libm::log(number);
            height = height.max(log as f32);
            if nearer.is_none_or(|(nearer, _)| (number - round.g).abs() < (nearer - round.g).abs()) {
                nearer = Some((number, log));
            }
            let plain = Some(number).filter(|&number| !round.is_spike(number));
            self.depths.extend(plain.and(depth.as_ref()).map(|depth| depth(log) as f32));
            if let Some((last, number)) = std::mem::replace(&mut self.last[slot], plain).zip(plain) {
                self.model_error += (number - levels.next_number(last, DAMPING)).abs();
                self.repeat_error += (number - last).abs();
            }
        }
        if let Some(((number, log), log_g)) = nearer.zip(*log_g) {
            self.log_ratios.push((log - log_g) as f32);
            self.figures.above_g += u64::from(number > round.g);
            self.figures.below_g += u64::from(number < round.g);
        }
        self.heights.push(height);
    }

    pub(super) fn depth(&mut self) -> Option<f64> {
        median(&mut self.depths).map(in_thousandths)
    }

    pub(super) fn ratio_to_g(&mut self) -> Option<f64> {
        median(&mut self.log_ratios).map(|log| in_thousandths(libm::exp(log)))
    }

    /// The share of the worse forecast's error that the better one removes: above 0 if the model is the better.
    pub(super) fn two_stage_fit(&self) -> Option<f64> {
        let worse = self.model_error.max(self.repeat_error);
        log_of_g(worse).map(|_| in_thousandths((self.repeat_error - self.model_error) / worse))
    }
}

/// Adding 0 turns −0 into 0.
fn in_thousandths(value: f64) -> f64 {
    (1000.0 * value).round() / 1000.0 + 0.0
}
