//! Rounds added up into rankings.

use gnumber_protocol::{Name, RoundResult, Standing};
use serde::{Deserialize, Serialize};

use crate::{luck::Blocks, rank::ranked};

/// One seat's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The sum of its points.
    pub score: i64,
    /// The rounds in which it was nearest.
    pub wins: u64,
    /// The rounds in which it had numbers.
    pub played: u64,
    /// The rounds in which it had a seat and no numbers.
    pub missed: u64,
}

/// Every seat's totals. Its size does not grow with the rounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    rounds: u64,
    tallies: Vec<Tally>,
    blocks: Blocks,
}

impl Standings {
    /// Adds the next round.
    pub fn record(&mut self, result: &RoundResult) {
        if self.tallies.len() < result.numbers.len() {
            self.tallies.resize(result.numbers.len(), Tally::default());
        }
        for ((tally, numbers), &points) in self.tallies.iter_mut().zip(&result.numbers).zip(&result.points) {
            tally.score += i64::from(points);
            tally.played += u64::from(numbers.is_some());
            tally.missed += u64::from(numbers.is_none());
        }
        for &seat in &result.winners {
            if let Some(tally) = self.tallies.get_mut(seat) {
                tally.wins += 1;
            }
        }
        self.rounds += 1;
        self.blocks.note(self.rounds, self.tallies.iter().map(|tally| tally.score));
    }

    /// How many rounds have been added.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// A seat's totals: zeros if it joined after the last round.
    pub fn tally(&self, seat: usize) -> Tally {
        self.tallies.get(seat).copied().unwrap_or_default()
    }

    /// The rankings of the seats with these names, best first. Equal scores share a rank and are listed by seat.
    pub fn rankings(&self, names: impl IntoIterator<Item = Name>) -> Vec<Standing> {
        self.rankings_without(names, |_| false)
    }

    /// The same, with the seats that have been removed from the game after all the others.
    pub fn rankings_without(
        &self,
        names: impl IntoIterator<Item = Name>,
        is_removed: impl Fn(usize) -> bool,
    ) -> Vec<Standing> {
        let row = |(seat, name)| {
            let mut row = Standing::new(seat, name);
            Tally { score: row.score, wins: row.wins, played: row.played, missed: row.missed } = self.tally(seat);
            row
        };
        let with_rank = |(rank, mut row): (usize, Standing)| {
            row.rank = rank;
            row
        };
        let rows = ranked(names.into_iter().enumerate().map(row), |row| (!is_removed(row.seat), row.score));
        let mut rows: Vec<Standing> = rows.into_iter().map(with_rank).collect();
        for below in 1..rows.len() {
            let above = below - 1;
            let lead = rows[above].score - rows[below].score;
            let leader = rows[above].seat;
            let other = rows[below].seat;
            rows[above].tied_with_next =
                is_removed(leader) == is_removed(other) && self.blocks.could_be_luck(leader, other, lead);
        }
        rows
    }
}
