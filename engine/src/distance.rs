/// How far a number is from G, without rounding, so that 3e-20 is nearer to 15 than 2e-20 is.
// The rounded difference and its error add up to the true one, and so compare in this order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Distance {
    rounded: f64,
    error: f64,
}

impl Distance {
    /// The distance between two finite numbers, neither negative.
    #[inline]
    pub fn between(a: f64, b: f64) -> Self {
        let (high, low) = if a > b { (a, b) } else { (b, a) };
        let rounded = high - low;
        // Dekker's fast two-sum, exact because `high` is the larger.
        Self { rounded, error: (high - rounded) - low }
    }
}
