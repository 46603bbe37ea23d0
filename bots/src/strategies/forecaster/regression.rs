//! Least squares that forgets slowly, weighs errors relative to the number, and discounts outliers.

use super::clues::REGRESSORS;

/// The shared regressors, and the track's own last two numbers.
pub(super) const INPUTS: usize = REGRESSORS + 2;

/// An error this many times the usual one counts half.
const OUTLIER: f64 = 3.0;
/// How much of the earlier rounds is kept with each new one.
const KEEP: f64 = 0.99;
/// The pull of the weights toward zero, in usual errors squared: an exact rule is soon fitted exactly.
const RIDGE: f64 = 10.0;

type Row = [f64; INPUTS];

#[derive(Clone)]
pub(super) struct Regression {
    /// The weighted sums of input × input (the lower triangle) and of input × number.
    products: [Row; INPUTS],
    targets: Row,
    weights: Row,
    /// The usual relative error.
    error: f64,
}

impl Default for Regression {
    fn default() -> Self {
        Self { products: [[0.0; INPUTS]; INPUTS], targets: [0.0; INPUTS], weights: [0.0; INPUTS], error: 0.3 }
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Regression {
    pub(super) fn predict(&self, inputs: &Row) -> f64 {
        dot(&self.weights, inputs)
    }

    pub(super) fn learn(&mut self, inputs: &Row, number: f64) {
        let predicted = self.predict(inputs);
        let size = number.max(predicted);
        let error = ((number - predicted) / size).abs();
        let surprise = error / (OUTLIER * self.error);
        let trust = 1.0 / (1.0 + surprise * surprise);
        self.error = (self.error + 0.1 * (error.min(4.0 * self.error) - self.error)).max(1e-5);

        // Once G has all but died, the constant input would be beyond any scale.
        let row = inputs.map(|input| (input / size).min(1e4));
        for (index, input) in row.iter().enumerate() {
            for (product, other) in self.products[index][..=index].iter_mut().zip(&row) {
                *product = KEEP * *product + trust * input * other;
            }
            self.targets[index] = KEEP * self.targets[index] + trust * input * (number / size);
        }
        self.solve(RIDGE * self.error * self.error);
    }

    /// Solves (products + ridge) × weights = targets, by Cholesky's method.
    fn solve(&mut self, ridge: f64) {
        let mut lower = [[0.0; INPUTS]; INPUTS];
        let mut inverse_diagonal = [0.0; INPUTS];
        let mut weights = self.targets;
        for row in 0..INPUTS {
            for column in 0..row {
                let known = dot(&lower[row][..column], &lower[column][..column]);
                lower[row][column] = (self.products[row][column] - known) * inverse_diagonal[column];
            }
            let rest = self.products[row][row] * (1.0 + 1e-10) - dot(&lower[row][..row], &lower[row][..row]);
            inverse_diagonal[row] = 1.0 / (rest.max(0.0) + ridge).sqrt();
            weights[row] = (weights[row] - dot(&lower[row][..row], &weights[..row])) * inverse_diagonal[row];
        }
        for row in (0..INPUTS).rev() {
            let known: f64 = (row + 1..INPUTS).map(|below| lower[below][row] * weights[below]).sum();
            weights[row] = (weights[row] - known) * inverse_diagonal[row];
        }
        if weights.iter().all(|weight| weight.is_finite()) {
            self.weights = weights;
        }
    }
}
