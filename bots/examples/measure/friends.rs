//! Two students who have agreed their numbers.

use gnumber_engine::contest::Group;
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy, seeded_rng};

/// In secret rounds one plays a secret high number, and the other waits where that takes G.
#[derive(Clone, Copy)]
pub(crate) struct Pact {
    /// The one who gains, and her helper.
    pub(crate) friends: [usize; 2],
    /// The share of the rounds.
    pub(crate) chance: f64,
    /// Whether a secret coin decides each time who helps whom.
    pub(crate) takes_turns: bool,
}

impl Pact {
    pub(crate) fn meets_in(&self, group: &Group) -> bool {
        self.friends.iter().all(|&friend| group.seat_of(friend).is_some())
    }

    /// `honest`, but for the secret rounds.
    pub(crate) fn sworn(self, member: usize, seed: u64, honest: Box<dyn Strategy>) -> Box<dyn Strategy> {
        let secret = seeded_rng(seed, u64::from(u32::MAX));
        Box::new(Friend { pact: self, is_helper: member == self.friends[1], honest, secret, lifts: Vec::new() })
    }
}

struct Friend {
    pact: Pact,
    is_helper: bool,
    honest: Box<dyn Strategy>,
    secret: Rng,
    /// By round: how far the two raised G.
    lifts: Vec<f64>,
}

impl Strategy for Friend {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let honest = self.honest.choose(history, rng);
        let is_secret = self.secret.random_bool(self.pact.chance);
        let height = self.secret.random_range(40.0..99.0);
        let is_swapped = self.secret.random_bool(0.5) && self.pact.takes_turns;
        let unlifted =
            Vec::from_iter(history.gs().rev().zip(self.lifts.iter().rev()).take(3).map(|(g, lift)| g - lift));
        let calm_g = (unlifted.iter().sum::<f64>() / unlifted.len().max(1) as f64).max(0.01);
        let factor = history.factor();
        let numbers = history.settings().numbers as f64;
        let lift = factor * (height - calm_g) / (numbers * (history.seats() as f64 - factor));
        self.lifts.push(if is_secret { lift } else { 0.0 });
        match (is_secret, self.is_helper != is_swapped) {
            (false, _) => honest,
            (true, true) => Move::Two(height, calm_g),
            (true, false) => Move::Two(calm_g + lift, 0.95 * (calm_g + lift)),
        }
    }
}
