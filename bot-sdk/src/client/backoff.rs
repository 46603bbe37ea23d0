use std::time::Duration;

use rand::RngExt;

use crate::Rng;

const FIRST: Duration = Duration::from_millis(25);
const LONGEST: Duration = Duration::from_secs(2);

/// Pauses that double while nothing works, and differ between bots so that a class does not return all at once.
pub(super) struct Backoff {
    failures: u32,
    jitter: Rng,
}

impl Backoff {
    pub(super) fn new(jitter: Rng) -> Self {
        Self { failures: 0, jitter }
    }

    pub(super) fn failures(&self) -> u32 {
        self.failures
    }

    pub(super) fn reset(&mut self) {
        self.failures = 0;
    }

    /// None after a first failure, which is most often an idle connection that was closed.
    pub(super) fn next_pause(&mut self) -> Duration {
        let doublings = self.failures.checked_sub(1);
        self.failures = self.failures.saturating_add(1);
        let longest = doublings.map_or(Duration::ZERO, |doublings| LONGEST.min(FIRST * (1 << doublings.min(10))));
        longest.mul_f64(self.jitter.random_range(0.5..=1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_to_two_seconds_at_most() {
        let mut backoff = Backoff::new(crate::seeded_rng(1, 0));
        let pauses: Vec<Duration> = (0..100).map(|_| backoff.next_pause()).collect();
        assert!(pauses[0].is_zero() && pauses[1] <= FIRST);
        assert!(pauses[8..].iter().all(|pause| (LONGEST / 2..=LONGEST).contains(pause)));
        backoff.reset();
        assert!(backoff.next_pause().is_zero());
    }
}
