//! Leagues added up: each entrant's mean score, how sure it is, and her rank.

use std::collections::{BTreeMap, BTreeSet};

use gnumber_protocol::{Scoring, Settings};
use serde::{Deserialize, Serialize};

use crate::luck::{mean_with_interval, means_could_be_luck};
use crate::{rank::ranked, rules::LOSER_POINTS};

/// What is known of one entrant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores {
    /// Her points in each heat in which she had a league.
    pub by_heat: BTreeMap<u32, f64>,
    /// The heats that do not count for her.
    pub excused: BTreeSet<u32>,
    /// Someone who was removed is listed last.
    pub removed: bool,
}

/// One row of the standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// Equal scores share a rank: 1, 1, 3.
    pub rank: usize,
    /// Her seat in the contest.
    pub seat: usize,
    /// Her mean points over the heats that count for her, or 0 if none does.
    pub score: f64,
    /// Its 95% interval. One heat gives none.
    pub score_interval: Option<[f64; 2]>,
    /// The heats that count for her and in which she had a league.
    pub leagues: usize,
    /// The heats that count as 0 because she had none.
    pub missed: usize,
    /// The heats from which she is excused.
    pub excused: usize,
    /// Whether her lead over the next row could be luck.
    pub tied_with_next: bool,
}

/// The least and the most points that one of `seats` can get in a league.
pub fn possible_scores(settings: &Settings, seats: usize) -> [f64; 2] {
    let a_round = if settings.scoring == Scoring::Classic { [LOSER_POINTS.into(), seats as f64] } else { [0.0, 1.0] };
    a_round.map(|points| points * settings.rounds as f64)
}

/// The standings, best first, of `entrants`, which is by seat. No interval leaves `possible`.
///
/// Each of the first `closed_heats` counts as 0 for someone who had no league in it. A ladder has no heats to miss: it
/// passes 0, and numbers each entrant's leagues as it likes.
pub fn standings(entrants: &[Scores], closed_heats: u32, possible: [f64; 2]) -> Vec<Place> {
    let counted = Vec::from_iter(entrants.iter().map(|entrant| entrant.counted(closed_heats)));
    let place = |(seat, entrant): (usize, &Scores)| {
        let (score, interval) = mean_with_interval(&Vec::from_iter(counted[seat].values().copied()));
        let leagues = entrant.by_heat.keys().filter(|heat| !entrant.excused.contains(heat)).count();
        Place {
            rank: 1,
            seat,
            score,
            score_interval: interval.map(|ends| ends.map(|end| end.max(possible[0]).min(possible[1]))),
            leagues,
            missed: counted[seat].len() - leagues,
            excused: entrant.excused.len(),
            tied_with_next: false,
        }
    };
    let places = ranked(entrants.iter().enumerate().map(place), |place| (!entrants[place.seat].removed, place.score));
    let mut places = Vec::from_iter(places.into_iter().map(|(rank, place)| Place { rank, ..place }));
    for below in 1..places.len() {
        let (leader, other) = (places[below - 1].seat, places[below].seat);
        places[below - 1].tied_with_next =
            entrants[leader].removed == entrants[other].removed && could_be_luck(&counted[leader], &counted[other]);
    }
    places
}

impl Scores {
    fn counted(&self, closed_heats: u32) -> BTreeMap<u32, f64> {
        let mut counted: BTreeMap<u32, f64> = (1..=closed_heats).map(|heat| (heat, 0.0)).collect();
        counted.extend(&self.by_heat);
        counted.retain(|heat, _| !self.excused.contains(heat));
        counted
    }
}

/// Two who have the same heats may have shared leagues, so their lead is taken heat by heat.
fn could_be_luck(leader: &BTreeMap<u32, f64>, other: &BTreeMap<u32, f64>) -> bool {
    if leader.keys().eq(other.keys()) {
        let leads = Vec::from_iter(leader.values().zip(other.values()).map(|(leader, other)| leader - other));
        return mean_with_interval(&leads).1.is_none_or(|[low, _]| low <= 0.0);
    }
    means_could_be_luck(&Vec::from_iter(leader.values().copied()), &Vec::from_iter(other.values().copied()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSSIBLE: [f64; 2] = [0.0, 100.0];

    fn from_heat_one(points: &[f64]) -> Scores {
        Scores { by_heat: (1..).zip(points.iter().copied()).collect(), ..Scores::default() }
    }

    #[test]
    fn a_missed_heat_counts_as_zero_unless_it_is_excused() {
        let mut entrants = [from_heat_one(&[90.0]), from_heat_one(&[40.0, 40.0, 40.0])];
        let figures = |place: &Place| (place.seat, place.score, place.leagues, place.missed, place.excused);
        let table = |entrants: &[Scores]| Vec::from_iter(standings(entrants, 3, POSSIBLE).iter().map(figures));
        assert_eq!(table(&entrants), [(1, 40.0, 3, 0, 0), (0, 30.0, 1, 2, 0)]);
        entrants[0].excused.insert(2);
        assert_eq!(table(&entrants), [(0, 45.0, 1, 1, 1), (1, 40.0, 3, 0, 0)]);
        entrants[0].excused.extend([1, 3]);
        assert_eq!(table(&entrants), [(1, 40.0, 3, 0, 0), (0, 0.0, 0, 0, 3)]);
    }

    #[test]
    fn an_interval_holds_only_possible_scores() {
        let places = standings(&[from_heat_one(&[0.0, 7.0]), from_heat_one(&[100.0, 99.0])], 2, POSSIBLE);
        let [best, worst] = [0, 1].map(|row| places[row].score_interval.unwrap());
        assert_eq!((best[1], worst[0]), (100.0, 0.0));
    }

    #[test]
    fn a_ladder_compares_unequal_numbers_of_leagues() {
        let ladder =
            [&[50.0, 52.0, 51.0][..], &[20.0, 30.0, 25.0, 22.0], &[15.0, 28.0], &[3.0], &[]].map(from_heat_one);
        let places = standings(&ladder, 0, POSSIBLE);
        let rows = Vec::from_iter(places.iter().map(|place| (place.leagues, place.missed, place.tied_with_next)));
        assert_eq!(rows, [(3, 0, false), (4, 0, true), (2, 0, true), (1, 0, true), (0, 0, false)]);
    }

    #[test]
    fn equal_scores_share_a_rank_and_the_removed_come_last() {
        let mut entrants = [&[9.0, 9.0], &[1.0, 2.0], &[2.0, 1.0]].map(|points| from_heat_one(points));
        entrants[0].removed = true;
        let places = standings(&entrants, 2, POSSIBLE);
        let rows = Vec::from_iter(places.iter().map(|place| (place.rank, place.seat, place.tied_with_next)));
        assert_eq!(rows, [(1, 1, true), (1, 2, false), (3, 0, false)]);
    }
}
