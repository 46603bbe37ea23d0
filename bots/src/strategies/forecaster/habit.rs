//! The chance that an opponent does something, such as pushing, in the coming round.

use super::{clues::OMENS, regression::dot};

/// Longer runs are counted together.
const LONGEST_RUN: usize = 24;
/// How many rounds a prior chance is worth.
const PRIOR_ROUNDS: f64 = 2.0;
const SIGNS: usize = OMENS + 10;
/// The variance of each weight before anything is known.
const DOUBT: f64 = 0.2;
const FADING: f64 = 0.003;

/// How often runs of doing something, and of not doing it, have ended at each length. This catches "every fifth round"
/// and "until it has lost three times" as well as "gone for good".
#[derive(Clone, Default)]
pub(super) struct Runs {
    doing: bool,
    length: usize,
    /// By `doing` and `length`: the rounds that followed, and those of them in which it was done.
    counts: [[(f64, f64); LONGEST_RUN]; 2],
}

impl Runs {
    /// The chance, drawn toward `prior` where there is little to go on.
    pub(super) fn chance(&self, prior: f64) -> f64 {
        let (rounds, done) = self.counts[usize::from(self.doing)][self.length];
        (done + PRIOR_ROUNDS * prior) / (rounds + PRIOR_ROUNDS)
    }

    pub(super) fn learn(&mut self, did: bool) {
        let (rounds, done) = &mut self.counts[usize::from(self.doing)][self.length];
        *rounds = 0.98 * *rounds + 1.0;
        *done = 0.98 * *done + f64::from(did);
        self.length = if did == self.doing { (self.length + 1).min(LONGEST_RUN - 1) } else { 0 };
        self.doing = did;
    }
}

/// A logistic regression on the opponent's own record and the state of the league, fitted by a Kalman filter.
#[derive(Clone)]
pub(super) struct Habit {
    rounds: f64,
    /// A bit for each round, the latest lowest.
    record: u32,
    runs: Runs,
    long_rate: f64,
    short_rate: f64,
    signs: [f64; SIGNS],
    weights: [f64; SIGNS],
    covariance: [[f64; SIGNS]; SIGNS],
}

impl Default for Habit {
    fn default() -> Self {
        let mut covariance = [[0.0; SIGNS]; SIGNS];
        for (index, row) in covariance.iter_mut().enumerate() {
            row[index] = DOUBT;
        }
        let signs = [0.0; SIGNS];
        let weights = [0.0; SIGNS];
        Self {
            rounds: 0.0,
            record: 0,
            runs: Runs::default(),
            long_rate: 0.05,
            short_rate: 0.05,
            signs,
            weights,
            covariance,
        }
    }
}

fn log_odds(chance: f64) -> f64 {
    libm::log((chance + 1e-3) / (1.0 - chance + 1e-3))
}

impl Habit {
    pub(super) fn chance(&self) -> f64 {
        1.0 / (1.0 + libm::exp(-log_odds(self.long_rate) - dot(&self.weights, &self.signs)))
    }

    /// Reads the signs for the coming round.
    pub(super) fn prepare(&mut self, omens: &[f64; OMENS], has_won: bool) {
        let usual = log_odds(self.long_rate);
        let did = |age: u32| 2.0 * (f64::from(self.record >> age & 1) - self.long_rate);
        let won = 2.0 * f64::from(has_won);
        let own = [
            1.0,
            log_odds(self.runs.chance(self.long_rate)) - usual,
            log_odds(0.8 * self.short_rate + 0.2 * self.long_rate) - usual,
            did(0),
            did(1),
            did(2),
            did(3),
            did(4),
            won,
            won * did(0),
        ];
        self.signs[..OMENS].copy_from_slice(omens);
        self.signs[OMENS..].copy_from_slice(&own);
    }

    pub(super) fn learn(&mut self, did: bool) {
        let chance = self.chance();
        let outcome = f64::from(did);
        let spread = self.covariance.map(|row| dot(&row, &self.signs));
        let curvature = chance * (1.0 - chance);
        let damping = 1.0 / (1.0 + curvature * dot(&spread, &self.signs));
        for (index, row) in self.covariance.iter_mut().enumerate() {
            self.weights[index] += spread[index] * damping * (outcome - chance);
            for (cell, other) in row.iter_mut().zip(spread) {
                *cell -= spread[index] * other * curvature * damping;
            }
            // Habits change, so certainty fades back toward where it began.
            row[index] += FADING * (DOUBT - row[index]).max(0.0);
        }
        self.rounds += 1.0;
        self.long_rate += (outcome - self.long_rate) / (self.rounds + 1.0).min(200.0);
        self.short_rate += (outcome - self.short_rate) / (self.rounds + 1.0).min(10.0);
        self.record = self.record << 1 | u32::from(did);
        self.runs.learn(did);
    }
}
