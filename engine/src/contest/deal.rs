//! Who meets whom in a heat.
//!
//! The entrants are shuffled into groups. Then random pairs change places, unless that brings together people who have
//! met more often. Exports are checked against this code, so it must give the same groups for ever.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The most heats of a served contest.
pub const MOST_HEATS: u32 = 1000;

const SWAPS_AN_ENTRANT: usize = 60;
/// A small contest is cheap to deal, and an uneven deal shows most there.
const FEWEST_SWAPS: usize = 2000;
/// Judging a swap takes longer in a larger group, so this limits swaps × group size.
const MOST_WORK: usize = 1_000_000;

/// Deals one heat after another, and remembers who has met.
#[derive(Clone, Debug)]
pub(super) struct Dealer {
    seed: u64,
    group_size: usize,
    order: Vec<usize>,
    /// By entrant: her place in `order`.
    places: HashMap<usize, usize>,
    /// Between places, not entrants.
    meetings: Meetings,
}

impl Dealer {
    /// Those who are not in `order` come after the others, by seat.
    pub(super) fn new(seed: u64, group_size: usize, order: Vec<usize>) -> Self {
        let places = order.iter().copied().zip(0..).collect();
        Self { seed, group_size, order, places, meetings: Meetings::default() }
    }

    pub(super) fn order(&self) -> &[usize] {
        &self.order
    }

    pub(super) fn deal(&mut self, heat: u32, present: &[usize]) -> Vec<Vec<usize>> {
        let mut groups = deal(self.seed, heat, &self.places_of(present), self.group_size, &self.meetings);
        self.meetings.add(&groups);
        for place in groups.iter_mut().flatten() {
            *place = self.order.get(*place).copied().unwrap_or_else(|| *place - self.order.len());
        }
        groups
    }

    /// Takes note of a heat that was dealt earlier.
    pub(super) fn remember(&mut self, groups: &[Vec<usize>]) {
        let groups = Vec::from_iter(groups.iter().map(|group| self.places_of(group)));
        self.meetings.add(&groups);
    }

    pub(super) fn forget_meetings(&mut self) {
        self.meetings = Meetings::default();
    }

    fn places_of(&self, entrants: &[usize]) -> Vec<usize> {
        entrants.iter().map(|entrant| self.places.get(entrant).copied().unwrap_or(self.order.len() + entrant)).collect()
    }
}

/// What the earlier heats of a contest were like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meetings {
    /// `pairs[a][b]`, for b below a, is how often the two were in one group.
    pairs: Vec<Vec<u32>>,
    /// By entrant: how often her group was smaller than others, and so had one more filler.
    short_groups: Vec<u32>,
}

impl Meetings {
    /// Adds the groups of one heat.
    pub fn add(&mut self, groups: &[Vec<usize>]) {
        let entrants = groups.iter().flatten().max().map_or(0, |last| last + 1).max(self.pairs.len());
        self.pairs.extend((self.pairs.len()..entrants).map(|entrant| vec![0; entrant]));
        self.short_groups.resize(entrants, 0);
        let largest = groups.iter().map(Vec::len).max().unwrap_or(0);
        for group in groups {
            for &a in group {
                self.short_groups[a] += u32::from(group.len() < largest);
                group.iter().filter(|&&b| b < a).for_each(|&b| self.pairs[a][b] += 1);
            }
        }
    }

    /// How often two entrants have been in one group.
    pub fn between(&self, a: usize, b: usize) -> u32 {
        let (high, low) = if a > b { (a, b) } else { (b, a) };
        if high < self.pairs.len() && low < high { self.pairs[high][low] } else { 0 }
    }

    /// How much of the past is repeated if `entrant` takes the place of `leaver` in `group`.
    fn repeats(&self, entrant: usize, group: &[usize], leaver: usize, largest: usize) -> u64 {
        let mut repeats = 0;
        for &other in group {
            if other != leaver {
                repeats += u64::from(self.between(entrant, other));
            }
        }
        let short_groups = self.short_groups.get(entrant).filter(|_| group.len() < largest);
        repeats + u64::from(short_groups.copied().unwrap_or(0))
    }
}

/// The groups of one heat: as few as hold everyone in `present`, with sizes that differ by at most one.
///
/// The order of `present` does not matter. The caller brings each group up to `group_size` with fillers, because
/// wins come cheaper in a smaller league.
pub fn deal(seed: u64, heat: u32, present: &[usize], group_size: usize, earlier: &Meetings) -> Vec<Vec<usize>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(heat.into());
    // `rand` may change how it shuffles or picks from a range, but not ChaCha's own numbers.
    let mut below = |count: usize| ((u64::from(rng.next_u32()) * count as u64) >> 32) as usize;

    let mut order = present.to_vec();
    order.sort_unstable();
    order.dedup();
    (1..order.len()).for_each(|last| order.swap(last, below(last + 1)));
    let count = order.len().div_ceil(group_size.max(1));
    let group = |first: usize| Vec::from_iter(order[first..].iter().step_by(count).copied());
    let mut groups: Vec<Vec<usize>> = (0..count).map(group).collect();
    if count < 2 {
        return groups;
    }

    let largest = groups[0].len();
    for _ in 0..(SWAPS_AN_ENTRANT * order.len()).max(FEWEST_SWAPS).min(MOST_WORK / largest) {
        let x = below(order.len());
        let y = below(order.len());
        let Ok([here, there]) = groups.get_disjoint_mut([x % count, y % count]) else { continue };
        let a = here[x / count];
        let b = there[y / count];
        let now = earlier.repeats(a, here, a, largest) + earlier.repeats(b, there, b, largest);
        let swapped = earlier.repeats(b, here, a, largest) + earlier.repeats(a, there, b, largest);
        if swapped <= now {
            here[x / count] = b;
            there[y / count] = a;
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(seed: u64, heats: u32, group_size: usize, present: impl Fn(u32) -> Vec<usize>) -> Meetings {
        let mut meetings = Meetings::default();
        for heat in 1..=heats {
            meetings.add(&deal(seed, heat, &present(heat), group_size, &meetings));
        }
        meetings
    }

    fn spread(counts: impl Iterator<Item = u32> + Clone) -> u32 {
        counts.clone().max().unwrap() - counts.min().unwrap()
    }

    #[test]
    fn everyone_present_is_dealt_once_into_groups_of_nearly_one_size() {
        for (entrants, group_size) in (0..14).flat_map(|entrants| [1, 2, 4, 10, 50].map(|size| (entrants, size))) {
            let present = Vec::from_iter((0..entrants).map(|entrant| 3 * entrant));
            let groups = deal(1, 1, &present, group_size, &Meetings::default());
            let mut dealt = groups.concat();
            dealt.sort_unstable();
            assert_eq!((dealt, groups.len()), (present, entrants.div_ceil(group_size)));
            assert!(groups.iter().all(|group| group.len() <= group_size && group.len() + 1 >= groups[0].len()));
        }
    }

    #[test]
    fn pairs_meet_about_equally_often_though_one_entrant_quits() {
        for seed in 0..12 {
            let meetings = play(seed, 10, 4, |heat| Vec::from_iter(usize::from(heat > 2)..11));
            let pairs = (1..11).flat_map(|a| (1..a).map(move |b| (a, b)));
            assert!(spread(pairs.map(|(a, b)| meetings.between(a, b))) <= 3, "seed {seed}");
            assert!(spread(meetings.short_groups[1..].iter().copied()) <= 3, "seed {seed}");
        }
    }

    #[test]
    fn among_a_thousand_nobody_meets_twice_in_the_first_heats() {
        let meetings = play(1, 3, 10, |_| Vec::from_iter(0..1000));
        assert_eq!(meetings.pairs.iter().flatten().max(), Some(&1));
    }

    #[test]
    fn the_deal_never_changes_since_saved_exports_are_checked_against_it() {
        let earlier = play(7, 2, 3, |_| Vec::from_iter(0..8));
        assert_eq!(deal(7, 3, &[7, 6, 5, 4, 3, 2, 1, 0], 3, &earlier), [vec![0, 5, 6], vec![7, 1, 3], vec![4, 2]]);
    }
}
