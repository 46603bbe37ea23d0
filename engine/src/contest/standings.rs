//! Leagues added up: each entrant's score, how sure it is, and her rank.

use std::collections::{BTreeMap, BTreeSet};

use gnumber_protocol::{Scoring, Settings, answers::Measure};
use serde::{Deserialize, Serialize};

use super::estimate::Estimate;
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
pub struct Place {
    /// Equal scores share a rank: 1, 1, 3.
    pub rank: usize,
    /// Her seat in the contest.
    pub seat: usize,
    /// The contest's measure of the heats that count for her, or 0 if none does.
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
    let rounds = settings.rounds as f64;
    match settings.scoring {
        Scoring::Classic => [f64::from(LOSER_POINTS) * rounds, seats as f64 * rounds],
        _ => [0.0, rounds],
    }
}

/// The standings, best first, of `entrants`, which is by seat. No interval leaves `possible`.
///
/// Each of the first `closed_heats` counts as 0 for someone who had no league in it.
pub fn standings(measure: Measure, entrants: &[Scores], closed_heats: u32, possible: [f64; 2]) -> Vec<Place> {
    let [least, most] = possible;
    let mut estimates = Vec::new();
    let mut places = Vec::new();
    for (seat, entrant) in entrants.iter().enumerate() {
        let counted = entrant.counted(closed_heats);
        let estimate = Estimate::new(&counted, measure);
        let leagues = entrant.by_heat.keys().filter(|heat| !entrant.excused.contains(heat)).count();
        places.push(Place {
            rank: 1,
            seat,
            score: estimate.score,
            score_interval: estimate.interval().map(|[low, high]| [low.max(least), high.min(most)]),
            leagues,
            missed: counted.len() - leagues,
            excused: entrant.excused.len(),
            tied_with_next: false,
        });
        estimates.push(estimate);
    }
    let places = ranked(places, |place| (!entrants[place.seat].removed, place.score));
    let mut places = Vec::from_iter(places.into_iter().map(|(rank, place)| Place { rank, ..place }));
    for below in 1..places.len() {
        let leader = places[below - 1].seat;
        let other = places[below].seat;
        places[below - 1].tied_with_next = entrants[leader].removed == entrants[other].removed
            && estimates[leader].lead_could_be_luck(&estimates[other]);
    }
    places
}

impl Scores {
    /// The heats whose mean is her score, worst first.
    pub fn kept_heats(&self, measure: Measure, closed_heats: u32) -> Vec<u32> {
        Estimate::new(&self.counted(closed_heats), measure).kept_heats
    }

    fn counted(&self, closed_heats: u32) -> BTreeMap<u32, f64> {
        let mut counted: BTreeMap<u32, f64> = (1..=closed_heats).map(|heat| (heat, 0.0)).collect();
        counted.extend(&self.by_heat);
        counted.retain(|heat, _| !self.excused.contains(heat));
        counted
    }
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
        let table =
            |entrants: &[Scores]| Vec::from_iter(standings(Measure::Mean, entrants, 3, POSSIBLE).iter().map(figures));
        assert_eq!(table(&entrants), [(1, 40.0, 3, 0, 0), (0, 30.0, 1, 2, 0)]);
        entrants[0].excused.insert(2);
        assert_eq!(table(&entrants), [(0, 45.0, 1, 1, 1), (1, 40.0, 3, 0, 0)]);
        entrants[0].excused.extend([1, 3]);
        assert_eq!(table(&entrants), [(1, 40.0, 3, 0, 0), (0, 0.0, 0, 0, 3)]);
    }

    #[test]
    fn an_interval_holds_only_possible_scores() {
        let places =
            standings(Measure::Mean, &[from_heat_one(&[0.0, 7.0]), from_heat_one(&[100.0, 99.0])], 2, POSSIBLE);
        assert_eq!(places[0].score_interval.unwrap()[1], 100.0);
        assert_eq!(places[1].score_interval.unwrap()[0], 0.0);
    }

    #[test]
    fn a_ladder_compares_unequal_numbers_of_leagues() {
        let ladder =
            [&[50.0, 52.0, 51.0][..], &[20.0, 30.0, 25.0, 22.0], &[15.0, 28.0], &[3.0], &[]].map(from_heat_one);
        let places = standings(Measure::Mean, &ladder, 0, POSSIBLE);
        let rows = Vec::from_iter(places.iter().map(|place| (place.leagues, place.missed, place.tied_with_next)));
        assert_eq!(rows, [(3, 0, false), (4, 0, true), (2, 0, true), (1, 0, true), (0, 0, false)]);
    }

    #[test]
    fn equal_scores_share_a_rank_and_the_removed_come_last() {
        let mut entrants = [&[9.0, 9.0], &[1.0, 2.0], &[2.0, 1.0]].map(|points| from_heat_one(points));
        entrants[0].removed = true;
        let places = standings(Measure::Mean, &entrants, 2, POSSIBLE);
        let rows = Vec::from_iter(places.iter().map(|place| (place.rank, place.seat, place.tied_with_next)));
        assert_eq!(rows, [(1, 1, true), (1, 2, false), (3, 0, false)]);
    }
}
