//! Whether one seat's lead over another could be luck.
//!
//! Rounds are correlated, so the league is cut into blocks of rounds, and the lead is compared with its spread when
//! those blocks are resampled with replacement. That spread has a closed form, so nothing is drawn at random.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Tally;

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

    pub(crate) fn note(&mut self, rounds: u64, tallies: &[Tally]) {
        if !rounds.is_multiple_of(self.rounds_each()) {
            return;
        }
        let scores = Arc::make_mut(&mut self.scores);
        scores.push(tallies.iter().map(|tally| tally.score).collect());
        if scores.len() == MOST_BLOCKS {
            *scores = scores.iter().skip(1).step_by(2).cloned().collect();
            self.merges += 1;
        }
    }

    /// Whether the 95% interval of `leader`'s lead over `other` reaches zero.
    pub(crate) fn could_be_luck(&self, leader: usize, other: usize, lead: i64, rounds: u64) -> bool {
        if lead == 0 || self.scores.len() < FEWEST_BLOCKS {
            return true;
        }
        let (mut lead_before, mut squares) = (0.0, 0.0);
        for scores in self.scores.iter() {
            let score = |seat: usize| scores.get(seat).copied().unwrap_or(0) as f64;
            let lead_after = score(leader) - score(other);
            squares += (lead_after - lead_before) * (lead_after - lead_before);
            lead_before = lead_after;
        }
        let blocks = self.scores.len() as f64;
        let block_variance = (squares - lead_before * lead_before / blocks) / (blocks - 1.0);
        // The unfinished block counts as if it spread like the others, and never as less than one point.
        let variance = (block_variance * rounds as f64 / self.rounds_each() as f64).max(1.0);
        lead as f64 <= student_t_975(blocks - 1.0) * variance.sqrt()
    }
}

/// The 97.5th percentile of Student's t, by its series in 1/freedom: within 0.005 from 9 degrees of freedom up.
fn student_t_975(freedom: f64) -> f64 {
    1.96 + 2.372 / freedom + 2.823 / (freedom * freedom)
}
