//! How near to G each seat usually is. It tells apart the many who seldom win a round.

use std::{cmp::Ordering, ops::Add};

use gnumber_protocol::RoundResult;

use crate::distance::Distance;

/// One seat's percentiles, added up over the rounds of one league or several.
///
/// A round's percentile is the share of the other players who were farther from G, a tie counting half. A round that
/// the seat played alone has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Percentiles {
    sum: f64,
    compared: u64,
    missed: u64,
}

impl Percentiles {
    /// For someone who played none of so many rounds.
    pub fn absent(rounds: u64) -> Self {
        Self { missed: rounds, ..Self::default() }
    }

    /// The mean over the rounds that it played. A bot can keep a lucky one by quitting.
    pub fn mean(self) -> Option<f64> {
        (self.compared > 0).then(|| self.sum / self.compared as f64)
    }

    /// The mean in which a missed round counts as 0, so that quitting gains nothing.
    pub fn overall(self) -> Option<f64> {
        Self { compared: self.compared + self.missed, ..self }.mean()
    }
}

impl Add for Percentiles {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, compared: self.compared + other.compared, missed: self.missed + other.missed }
    }
}

/// Every seat's [`Percentiles`] in one league.
#[derive(Clone, Debug, Default)]
pub struct Closeness {
    rounds: u64,
    seats: Vec<Percentiles>,
}

impl Closeness {
    /// Adds the next round.
    pub fn record(&mut self, result: &RoundResult) {
        self.seats.resize(self.seats.len().max(result.numbers.len()), Percentiles::absent(self.rounds));
        self.rounds += 1;
        let order = |a: &Distance, b: &Distance| a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let mut players = Vec::with_capacity(self.seats.len());
        for (seat, percentiles) in self.seats.iter_mut().enumerate() {
            let numbers = result.numbers_of(seat).into_iter().flat_map(|numbers| numbers.iter());
            match numbers.map(|number| Distance::between(number, result.g)).min_by(order) {
                Some(nearest) => players.push((nearest, percentiles)),
                None => percentiles.missed += 1,
            }
        }
        let mut farther = players.len();
        if farther < 2 {
            return;
        }
        let others = (farther - 1) as f64;
        players.sort_unstable_by(|a, b| order(&a.0, &b.0));
        for tied in players.chunk_by_mut(|a, b| a.0 == b.0) {
            farther -= tied.len();
            let beaten = farther as f64 + (tied.len() - 1) as f64 / 2.0;
            for (_, percentiles) in tied {
                percentiles.sum += 100.0 * beaten / others;
                percentiles.compared += 1;
            }
        }
    }

    /// A seat's percentiles. It has missed the rounds before it joined.
    pub fn of(&self, seat: usize) -> Percentiles {
        self.seats.get(seat).copied().unwrap_or(Percentiles::absent(self.rounds))
    }

    /// The percentiles of someone who had these seats one after another, or none.
    pub fn of_seats(&self, seats: impl IntoIterator<Item = usize>) -> Percentiles {
        seats.into_iter().fold(Percentiles::absent(self.rounds), |total, seat| {
            let both = total + self.of(seat);
            Percentiles { missed: both.missed.saturating_sub(self.rounds), ..both }
        })
    }
}

#[cfg(test)]
mod tests {
    use gnumber_protocol::{Guess, Numbers, Settings};

    use super::*;
    use crate::rules::settle;

    fn after(rounds: Vec<Vec<Option<Numbers>>>) -> Closeness {
        let mut closeness = Closeness::default();
        for numbers in rounds {
            closeness.record(&settle(&Settings::default(), 1, numbers, None).unwrap());
        }
        closeness
    }

    #[test]
    fn the_nearer_of_two_numbers_counts_and_distances_are_exact() {
        let two = |a, b| Some(Numbers::two(Guess::nearest(a), Guess::nearest(b)));
        let closeness = after(vec![vec![two(1e-20, 99.0), two(99.0, 3e-20), two(2e-20, 2e-20)]]);
        assert_eq!([0, 1, 2].map(|seat| closeness.of(seat).mean()), [Some(0.0), Some(100.0), Some(50.0)]);
    }

    #[test]
    fn quitting_keeps_the_mean_and_loses_the_overall_percentile() {
        let rounds: [&[f64]; 4] = [&[10.0, 50.0], &[0.0, 5.0], &[0.0, 5.0, 50.0], &[0.0, 5.0, 5.0]];
        let closeness = after(
            rounds
                .map(|round| round.iter().map(|&x| Guess::new(x).filter(|_| x > 0.0).map(Numbers::one)).collect())
                .into(),
        );
        let both = |seat| (closeness.of(seat).mean(), closeness.of(seat).overall());
        assert_eq!(both(0), (Some(100.0), Some(25.0)));
        assert_eq!(both(1), (Some(50.0), Some(50.0)), "a round played alone does not count");
        assert_eq!(both(2), (Some(25.0), Some(12.5)), "the rounds before it joined are missed");
        assert_eq!(both(3), (None, Some(0.0)));
    }
}
