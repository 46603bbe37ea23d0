//! How near to G each seat usually is, for the many who seldom win a round.

use std::{cmp::Ordering, ops::Add};

use gnumber_engine::Distance;
use gnumber_protocol::RoundResult;

/// A seat's percentiles of distance to G, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Percentiles {
    sum: f64,
    rounds: u64,
}

impl Percentiles {
    pub(super) fn mean(self) -> Option<f64> {
        (self.rounds > 0).then(|| self.sum / self.rounds as f64)
    }
}

impl Add for Percentiles {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, rounds: self.rounds + other.rounds }
    }
}

/// Every seat's percentiles. A round's is the share of the other players who were farther from G, a tie counting half.
#[derive(Clone, Debug, Default)]
pub(crate) struct Closeness(Vec<Percentiles>);

impl Closeness {
    pub(crate) fn record(&mut self, result: &RoundResult) {
        let order = |a: &Distance, b: &Distance| a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let nearest = |seat: usize| {
            let distances = result.numbers_of(seat)?.iter().map(|number| Distance::between(number, result.g));
            Some((distances.min_by(order)?, seat))
        };
        let mut players: Vec<(Distance, usize)> = (0..result.numbers.len()).filter_map(nearest).collect();
        if players.len() < 2 {
            return;
        }
        players.sort_unstable_by(|a, b| order(&a.0, &b.0));
        self.0.resize(self.0.len().max(result.numbers.len()), Percentiles::default());
        let mut farther = players.len();
        for tied in players.chunk_by(|a, b| a.0 == b.0) {
            farther -= tied.len();
            let beaten = farther as f64 + (tied.len() - 1) as f64 / 2.0;
            let round = Percentiles { sum: 100.0 * beaten / (players.len() - 1) as f64, rounds: 1 };
            for &(_, seat) in tied {
                self.0[seat] = self.0[seat] + round;
            }
        }
    }

    pub(super) fn of(&self, seat: usize) -> Percentiles {
        self.0.get(seat).copied().unwrap_or_default()
    }
}
