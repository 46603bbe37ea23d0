//! The kinds of round that advice tells apart, and how a player does in each.

use gnumber_protocol::{Text, text};

use crate::round::{Kind, Round};

/// Some leagues have no spikes, so calm rounds are parted by the way that G went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Situation {
    Spike,
    AfterSpike,
    Rising,
    Falling,
}

impl Situation {
    pub(crate) const ALL: [Self; 4] = [Self::Spike, Self::AfterSpike, Self::Rising, Self::Falling];

    pub(crate) fn of(round: &Round) -> Self {
        match round.kind {
            Kind::Spike => Self::Spike,
            Kind::AfterSpike => Self::AfterSpike,
            Kind::Calm if round.g > round.anchor => Self::Rising,
            Kind::Calm => Self::Falling,
        }
    }

    pub(crate) fn in_words(self) -> Text {
        match self {
            Self::Spike => text!("rounds with a spike"),
            Self::AfterSpike => text!("rounds just after a spike"),
            Self::Rising => text!("calm rounds in which G rose"),
            Self::Falling => text!("calm rounds in which G did not rise"),
        }
    }
}

/// A player's rounds of one kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) played: u64,
    pub(crate) won: u64,
    /// Those that she did not win, and in which her nearer number was above G.
    pub(crate) lost_above_g: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, other: Self) {
        self.played += other.played;
        self.won += other.won;
        self.lost_above_g += other.lost_above_g;
    }

    pub(crate) fn share_won(self) -> f64 {
        self.won as f64 / self.played as f64
    }
}

/// A player's tally for each [`Situation`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Situations([Tally; Situation::ALL.len()]);

impl Situations {
    pub(crate) fn count(&mut self, round: &Round, has_won: bool, is_above_g: bool) {
        let tally = Tally { played: 1, won: has_won.into(), lost_above_g: (!has_won && is_above_g).into() };
        self.0[Situation::of(round) as usize].add(tally);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            own.add(other);
        }
    }

    pub(crate) fn total(&self) -> Tally {
        let mut total = Tally::default();
        for tally in self.0 {
            total.add(tally);
        }
        total
    }

    /// The kind in which her share of wins is furthest below her usual one, measured against what luck does in so many
    /// rounds. So 0 of 2 is not weaker than 10 of 200. One who did equally well in every kind that she played has none.
    pub(crate) fn weakest(&self) -> Option<(Situation, Tally)> {
        let total = self.total();
        let shortfall = |tally: Tally| (total.share_won() - tally.share_won()) * (tally.played as f64).sqrt();
        let played = Situation::ALL.into_iter().zip(self.0).filter(|(_, tally)| tally.played > 0);
        let weakest = played.max_by(|(_, a), (_, b)| shortfall(*a).total_cmp(&shortfall(*b)));
        weakest.filter(|&(_, tally)| shortfall(tally) > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each kind's rounds as won and played.
    fn weakest(kinds: [(u64, u64); 4]) -> Option<Situation> {
        let tallies = kinds.map(|(won, played)| Tally { played, won, lost_above_g: 0 });
        Situations(tallies).weakest().map(|(situation, _)| situation)
    }

    #[test]
    fn a_kind_is_weakest_only_if_she_wins_less_of_it_than_usual() {
        assert_eq!(weakest([(0, 0), (0, 0), (1, 10), (27, 30)]), Some(Situation::Rising));
        assert_eq!(weakest([(0, 0), (0, 0), (0, 0), (27, 30)]), None);
        assert_eq!(weakest([(0, 0), (0, 0), (9, 10), (27, 30)]), None);
        assert_eq!(weakest([(0, 5), (0, 5), (0, 5), (0, 5)]), None);
        assert_eq!(weakest([(5, 5), (5, 5), (5, 5), (5, 5)]), None);
    }
}
