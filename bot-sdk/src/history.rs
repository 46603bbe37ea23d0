use std::collections::VecDeque;

use gnumber_protocol::{RoundResult, Settings};

/// The latest closed rounds of a league. One window can serve every bot in it.
#[derive(Clone, Debug, Default)]
pub struct Window {
    results: VecDeque<RoundResult>,
}

impl Window {
    /// How many rounds a strategy sees, so that a round costs the same however long the league.
    pub const ROUNDS: usize = 2000;

    /// Adds the next round, and forgets the oldest if the window is full.
    pub fn push(&mut self, result: RoundResult) {
        if self.results.len() == Self::ROUNDS {
            self.results.pop_front();
        }
        self.results.push_back(result);
    }

    /// The number of the last closed round, or 0.
    #[inline]
    pub fn played(&self) -> u64 {
        self.results.back().map_or(0, |result| result.round)
    }

    /// What the player in `seat` sees, in a league that now has `seats` seats.
    #[inline]
    pub fn seen_by<'a>(&'a self, seat: usize, seats: usize, settings: &'a Settings) -> History<'a> {
        History { window: self, settings, seat, seats, left_ms: settings.deadline_ms }
    }
}

/// All that a player knows when it chooses: the last 2000 rounds, its seat and the settings.
#[derive(Clone, Copy, Debug)]
pub struct History<'a> {
    window: &'a Window,
    settings: &'a Settings,
    seat: usize,
    seats: usize,
    left_ms: u64,
}

impl<'a> History<'a> {
    /// The round to be played, counted from 1.
    #[inline]
    pub fn round(&self) -> u64 {
        self.window.played() + 1
    }

    /// This player's index in each result's `numbers` and `points`.
    #[inline]
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// How many seats the league has now. Earlier results may have fewer.
    #[inline]
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// How long the round had left when it was announced. Offline, this is the league's `deadline_ms`.
    #[inline]
    pub fn left_ms(&self) -> u64 {
        self.left_ms
    }

    pub(crate) fn with_left_ms(self, left_ms: u64) -> Self {
        Self { left_ms, ..self }
    }

    /// The league's settings.
    #[inline]
    pub fn settings(&self) -> &'a Settings {
        self.settings
    }

    /// G is this times the mean: usually 0.618.
    #[inline]
    pub fn factor(&self) -> f64 {
        self.settings.factor
    }

    /// The closed rounds, oldest first. `.rev()` starts from the latest.
    #[inline]
    pub fn results(&self) -> impl DoubleEndedIterator<Item = &'a RoundResult> + ExactSizeIterator + Clone + use<'a> {
        self.window.results.iter()
    }

    /// The last closed round.
    #[inline]
    pub fn last(&self) -> Option<&'a RoundResult> {
        self.window.results.back()
    }

    /// G of each closed round, oldest first.
    #[inline]
    pub fn gs(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator + Clone + use<'a> {
        self.results().map(|result| result.g)
    }

    /// G of the last closed round.
    #[inline]
    pub fn last_g(&self) -> Option<f64> {
        self.last().map(|result| result.g)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strategy_sees_the_last_2000_rounds() {
        let mut window = Window::default();
        let settings = Settings::default();
        for round in 1..=2500 {
            let mut result = RoundResult::default();
            result.round = round;
            window.push(result);
        }
        let history = window.seen_by(0, 1, &settings);
        assert_eq!(history.results().map(|result| result.round).collect::<Vec<_>>(), Vec::from_iter(501..=2500));
        assert_eq!(history.round(), 2501);
    }
}
