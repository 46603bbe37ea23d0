//! Whether one seat's lead over another could be luck.
//!
//! Rounds are correlated, so a league is cut into blocks of rounds. If two seats were equally good, each block's
//! lead might as well have gone the other way, so the whole lead is compared with its spread when the blocks are
//! resampled with random signs. That spread has a closed form, so nothing is drawn at random.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// At this many blocks, neighbours are merged. So there are 20 to 39, however long the league.
const MOST_BLOCKS: usize = 40;
/// With fewer blocks than this, no lead means anything.
const FEWEST_BLOCKS: usize = 10;

/// Every seat's score at the end of each block. Shared, because standings are copied for readers every round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blocks {
    merges: u32,
    scores: Arc<Vec<Arc<[i64]>>>,
}

impl Blocks {
    fn rounds_each(&self) -> u64 {
        1 << self.merges
    }

    pub(crate) fn note(&mut self, rounds: u64, scores_now: impl Iterator<Item = i64>) {
        if !rounds.is_multiple_of(self.rounds_each()) {
            return;
        }
        let scores = Arc::make_mut(&mut self.scores);
        scores.push(scores_now.collect());
        if scores.len() == MOST_BLOCKS {
            *scores = scores.iter().skip(1).step_by(2).cloned().collect();
            self.merges += 1;
        }
    }

    /// Whether `leader`'s lead over `other` is within what luck gives 95% of the time.
    pub(crate) fn could_be_luck(&self, leader: usize, other: usize, lead: i64) -> bool {
        if self.scores.len() < FEWEST_BLOCKS {
            return true;
        }
        let lead_at = |scores: &Arc<[i64]>| {
            let score = |seat: usize| scores.get(seat).copied().unwrap_or(0);
            score(leader) - score(other)
        };
        // The rounds since the last full block are a block too.
        let mut lead_before = 0;
        let mut variance = 0.0;
        for lead_after in self.scores.iter().map(lead_at).chain([lead]) {
            let gain = (lead_after - lead_before) as f64;
            variance += gain * gain;
            lead_before = lead_after;
        }
        lead as f64 <= student_t_975(self.scores.len() - 1) * variance.sqrt()
    }
}

/// The mean of independent samples, such as a bot's scores in many leagues, and its 95% interval.
///
/// Fewer than two samples give no interval.
pub fn mean_with_interval(samples: &[f64]) -> (f64, Option<[f64; 2]>) {
    let mean = mean_of(samples);
    let Some(variance) = variance_of_mean(samples, samples.len()) else { return (mean, None) };
    let margin = student_t_975(samples.len() - 1) * variance.sqrt();
    (mean, Some([mean - margin, mean + margin]))
}

pub(crate) fn mean_of(samples: &[f64]) -> f64 {
    // `sum` would give -0 for no samples.
    samples.iter().fold(0.0, |sum, sample| sum + sample) / samples.len().max(1) as f64
}

/// The variance of the mean of `samples`, of which only so many are `evidence`. Fewer than two give none.
pub(crate) fn variance_of_mean(samples: &[f64], evidence: usize) -> Option<f64> {
    let mean = mean_of(samples);
    let squares: f64 = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum();
    (evidence > 1).then(|| squares / (evidence - 1) as f64 / evidence as f64)
}

/// The 97.5th percentile of Student's t. Past the table, its series in 1/freedom is within 0.005.
pub(crate) fn student_t_975(freedom: usize) -> f64 {
    const TABLE: [f64; 8] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306];
    let inverse = 1.0 / freedom as f64;
    TABLE.get(freedom - 1).copied().unwrap_or(1.96 + 2.372 * inverse + 2.823 * inverse * inverse)
}

#[cfg(test)]
mod tests {
    use gnumber_protocol::{Name, RoundResult};
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Standings;

    /// Whether two seats come out tied when `points` gives each round's points.
    fn is_tied(rounds: u64, mut points: impl FnMut(u64) -> [i32; 2]) -> bool {
        let mut standings = Standings::default();
        let mut result = RoundResult::default();
        result.numbers = vec![None; 2];
        for round in 1..=rounds {
            result.points = points(round).into();
            standings.record(&result);
        }
        standings.rankings(["a", "b"].map(Name::lossy))[0].tied_with_next
    }

    #[test]
    fn equal_seats_are_tied_though_wins_come_in_streaks() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut first_wins = true;
        let mut streaky = |_| {
            first_wins ^= rng.random_bool(0.05);
            [i32::from(first_wins), i32::from(!first_wins)]
        };
        // A test that took the rounds as independent would tie only a third of these.
        let ties = (0..200).filter(|_| is_tied(1700, &mut streaky)).count();
        assert!(ties >= 180, "{ties}");
    }

    #[test]
    fn winning_six_rounds_in_ten_is_no_luck() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        assert!((0..20).all(|_| !is_tied(1700, |_| if rng.random_bool(0.6) { [1, 0] } else { [0, 1] })));
    }

    #[test]
    fn a_few_wins_prove_nothing_wherever_they_fall() {
        assert!(is_tied(1700, |round| [if round == 1700 { 21 } else { 0 }, 0]));
        assert!(is_tied(1700, |round| [i32::from(round % 400 == 0), 0]));
        assert!(is_tied(5, |_| [1, 0]));
        assert!(!is_tied(12, |_| [1, 0]));
    }

    #[test]
    fn intervals_follow_students_t() {
        assert_eq!(mean_with_interval(&[7.0]), (7.0, None));
        assert_eq!(mean_with_interval(&[-1.0, 1.0]), (0.0, Some([-12.706, 12.706])));
        let (mean, interval) = mean_with_interval(&Vec::from_iter((1..=20).map(f64::from)));
        assert!(mean == 10.5 && (interval.unwrap()[1] - 13.2688).abs() < 0.001, "{interval:?}");
    }
}
