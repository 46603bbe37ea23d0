//! The ladder: each entrant's latest leagues with her present code.
//!
//! Nothing here looks at all the leagues, so that one more league costs little more in a large class.

use std::{collections::HashMap, sync::Arc};

use super::{group::Group, standings::Scores};

/// A copy is cheap, and shares whatever has not changed.
#[derive(Clone, Debug, Default)]
pub struct Ladder {
    /// By entrant: the leagues that count for her, oldest first.
    counted: Vec<Arc<Vec<Arc<Group>>>>,
}

impl Ladder {
    /// The leagues that count for an entrant, oldest first.
    pub fn of(&self, entrant: usize) -> &[Arc<Group>] {
        self.counted.get(entrant).map_or(&[], |leagues| leagues)
    }

    /// Whether a league counts for an entrant.
    pub fn counts(&self, group: &Group, entrant: usize) -> bool {
        self.of(entrant).iter().any(|counted| counted.number == group.number)
    }

    /// Every league that counts for someone, oldest first.
    pub fn leagues(&self) -> Vec<Arc<Group>> {
        let mut leagues = Vec::from_iter(self.counted.iter().flat_map(|leagues| leagues.iter().cloned()));
        leagues.sort_by_key(|group| group.number);
        leagues.dedup_by_key(|group| group.number);
        leagues
    }

    /// Has a played league count for `entrants`, who each keep their latest `most`.
    ///
    /// Returns the leagues that now count for nobody.
    pub fn add(&mut self, group: Arc<Group>, entrants: &[usize], most: usize) -> Vec<Arc<Group>> {
        let mut dropped = vec![Arc::clone(&group)];
        for &entrant in entrants {
            self.counted.resize(self.counted.len().max(entrant + 1), Arc::default());
            let leagues = Arc::make_mut(&mut self.counted[entrant]);
            let place = leagues.partition_point(|earlier| earlier.number < group.number);
            leagues.insert(place, Arc::clone(&group));
            dropped.extend(leagues.drain(..leagues.len().saturating_sub(most)));
        }
        self.counting_for_nobody(dropped)
    }

    /// Has an entrant start from no leagues, as new code does. Returns the leagues that now count for nobody.
    pub fn restart(&mut self, entrant: usize) -> Vec<Arc<Group>> {
        let dropped = self.counted.get_mut(entrant).map(std::mem::take).unwrap_or_default();
        self.counting_for_nobody(dropped.to_vec())
    }

    fn counting_for_nobody(&self, mut groups: Vec<Arc<Group>>) -> Vec<Arc<Group>> {
        groups.sort_by_key(|group| group.number);
        groups.dedup_by_key(|group| group.number);
        groups.retain(|group| !group.members().any(|entrant| self.counts(group, entrant)));
        groups
    }

    /// For each of this many entrants, her points in the leagues that count for her.
    pub fn scores(&self, entrants: usize) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); entrants];
        for (entrant, scores) in scores.iter_mut().enumerate() {
            for group in self.of(entrant) {
                scores.by_heat.insert(group.number as u32, group.score_of(entrant).unwrap_or_default() as f64);
            }
        }
        scores
    }

    /// Who plays league `number`, among `candidates`. None if each has `most` leagues, with those that are `running`.
    ///
    /// Whoever has the fewest comes first, so new code is on the ladder after one league. Then come others who need
    /// leagues, and among equals those whom the chosen have met least, so that a score is against the whole class.
    pub fn next(
        &self,
        candidates: &[usize],
        running: &[&Group],
        number: usize,
        group_size: usize,
        most: usize,
    ) -> Option<Vec<usize>> {
        let mut running_with = HashMap::<usize, Vec<&Group>>::new();
        for &group in running {
            for entrant in group.members() {
                running_with.entry(entrant).or_default().push(group);
            }
        }
        let mut waiting = Vec::new();
        for &entrant in candidates {
            let leagues = self.of(entrant).len() + running_with.get(&entrant).map_or(0, Vec::len);
            waiting.push(Candidate { entrant, leagues: leagues.min(most) });
        }
        if waiting.iter().all(|candidate| candidate.leagues == most) {
            return None;
        }
        // Equals take turns, or the first seats would be in every league.
        waiting.rotate_left(number * group_size % candidates.len());

        let mut chosen = Vec::new();
        let mut meetings = vec![0_usize; candidates.iter().max()? + 1];
        while chosen.len() < group_size && !waiting.is_empty() {
            let priority = |&index: &usize| {
                let Candidate { entrant, leagues } = waiting[index];
                (leagues == most, meetings[entrant] + leagues)
            };
            let entrant = waiting.remove((0..waiting.len()).min_by_key(priority)?).entrant;
            let counted = self.of(entrant).iter().map(Arc::as_ref);
            for group in counted.chain(running_with.get(&entrant).into_iter().flatten().copied()) {
                for other in group.members() {
                    if let Some(count) = meetings.get_mut(other) {
                        *count += 1;
                    }
                }
            }
            chosen.push(entrant);
        }
        Some(chosen)
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    entrant: usize,
    leagues: usize,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const GROUP_SIZE: usize = 4;
    const MOST: usize = 10;

    /// Plays until the ladder rests, and returns how many leagues that took.
    fn fill(ladder: &mut Ladder, class: &[usize], first_number: usize) -> usize {
        let mut number = first_number;
        while let Some(members) = ladder.next(class, &[], number, GROUP_SIZE, MOST) {
            let entrants = members.iter().copied().map(Some).collect();
            let group = Group { heat: 0, number, id: "cup".parse().unwrap(), entrants, result: None };
            ladder.add(Arc::new(group), &members, MOST);
            number += 1;
        }
        number - first_number
    }

    fn opponents(ladder: &Ladder, entrant: usize) -> usize {
        BTreeSet::from_iter(ladder.of(entrant).iter().flat_map(|group| group.members())).len() - 1
    }

    #[test]
    fn it_fills_with_few_leagues_and_everyone_meets_most_of_the_class() {
        let class = Vec::from_iter(0..24);
        let mut ladder = Ladder::default();
        let leagues = fill(&mut ladder, &class, 0);
        assert!((60..=63).contains(&leagues), "{leagues}");
        for entrant in class {
            assert_eq!(ladder.of(entrant).len(), MOST);
            assert!(opponents(&ladder, entrant) >= 18, "{entrant} met {}", opponents(&ladder, entrant));
        }
    }

    #[test]
    fn new_code_is_played_first_and_against_the_whole_class() {
        let class = Vec::from_iter(0..24);
        let mut ladder = Ladder::default();
        let played = fill(&mut ladder, &class, 0);
        ladder.restart(5);
        assert_eq!(ladder.next(&class, &[], played, GROUP_SIZE, MOST).unwrap()[0], 5);
        assert_eq!(fill(&mut ladder, &class, played), MOST);
        assert!(opponents(&ladder, 5) >= 18, "{}", opponents(&ladder, 5));
    }

    #[test]
    fn a_league_is_dropped_once_it_counts_for_nobody() {
        let mut ladder = Ladder::default();
        fill(&mut ladder, &[0, 1], 0);
        assert!(ladder.restart(0).is_empty());
        assert_eq!(ladder.restart(1).len(), MOST);
        assert!(ladder.leagues().is_empty());
    }
}
