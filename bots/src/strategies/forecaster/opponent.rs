//! All that is known about one seat. Rounds in which it pushes are modelled apart from those in which it does not.

use std::collections::VecDeque;

use gnumber_sdk::{Numbers, Rng, RngExt};
use rand::seq::IndexedRandom;

use super::clues::{Clues, MEMORY};
use super::habit::{Habit, Runs};
use super::track::{Sighting, Track};

/// With fewer like rounds than this to draw from, its latest rounds of that kind are added.
const FEWEST_EXAMPLES: usize = 12;
/// How often it takes its turn from another round than the rest do, which makes more rounds from few.
const MIXING: f32 = 0.5;

#[derive(Default)]
pub(super) struct Opponent {
    /// What it did in each round since it first played, newest first.
    turns: VecDeque<Option<Turn>>,
    absences: Runs,
    pushes: Habit,
    /// A track for each of its numbers, in ordinary rounds and then in rounds when it pushes.
    tracks: [Vec<Track>; 2],
}

struct Turn {
    pushed: bool,
    sightings: [Option<Sighting>; 2],
}

impl Opponent {
    /// Learns from a round that was played on `clues`, and gets ready for the one that will be played on `next`.
    pub(super) fn learn(&mut self, numbers: Option<Numbers>, has_won: bool, clues: &Clues, next: &Clues) {
        if numbers.is_none() && self.turns.is_empty() {
            return;
        }
        let turn = numbers.map(|numbers| self.learn_turn(numbers, clues));
        self.absences.learn(turn.is_none());
        self.turns.truncate(MEMORY - 1);
        self.turns.push_front(turn);
        self.pushes.prepare(&next.omens, has_won);
        let next_steps = [self.next_step(0), self.next_step(1)];
        for tracks in &mut self.tracks {
            for (track, next_step) in tracks.iter_mut().zip(next_steps) {
                track.prepare(next, next_step);
            }
        }
    }

    /// Where this one of its numbers would be after one more step like the last, if that is above 0. The tracks cannot
    /// tell: a number that walks up and down changes its track whenever it crosses the line of a push.
    fn next_step(&self, slot: usize) -> Option<f64> {
        let number = |age: usize| Some(self.turns.get(age)?.as_ref()?.sightings[slot]?.number);
        let next = 2.0 * number(0)? - number(1)?;
        (next > 0.0).then_some(next)
    }

    fn learn_turn(&mut self, numbers: Numbers, clues: &Clues) -> Turn {
        let pushed = numbers.iter().any(|number| number > clues.push_line);
        self.pushes.learn(pushed);
        let tracks = &mut self.tracks[usize::from(pushed)];
        while tracks.len() < numbers.count() {
            tracks.push(if pushed && tracks.is_empty() { Track::of_pushes() } else { Track::default() });
        }
        let mut ordered = [Some(numbers.first()), numbers.second()];
        // Some bots send their two numbers in either order.
        if let Some(second) = numbers.second() {
            let first_is_higher = pushed || tracks[0].expected() >= tracks[1].expected();
            if first_is_higher != (numbers.first() >= second) {
                ordered.reverse();
            }
        }
        let sightings = std::array::from_fn(|slot| Some(tracks.get_mut(slot)?.learn(ordered[slot]?, clues)));
        Turn { pushed, sightings }
    }

    /// Adds its numbers to each imagined round. Mostly it repeats what it did in the past round of that age, so
    /// that opponents who surprise together are imagined to.
    pub(super) fn imagine(
        &self,
        ages: &[usize],
        past: &VecDeque<Clues>,
        now: &Clues,
        rounds: &mut [Vec<f64>],
        rng: &mut Rng,
    ) {
        let Some(latest) = self.turns.front() else { return };
        let absence = self.absences.chance(if latest.is_some() { 0.0 } else { 0.7 });
        let examples = [false, true].map(|pushed| self.examples(pushed, ages));
        let push = match &examples {
            [_, pushes] if pushes.is_empty() => 0.0,
            [ordinary, _] if ordinary.is_empty() => 1.0,
            _ => self.pushes.chance(),
        };
        for (&age, round) in ages.iter().zip(rounds) {
            let luck = f64::from(rng.random::<f32>());
            if luck < absence {
                continue;
            }
            let pushed = luck - absence < push * (1.0 - absence);
            let examples = &examples[usize::from(pushed)];
            let same_round = self.turn(age, pushed).filter(|_| rng.random::<f32>() >= MIXING).map(|turn| (age, turn));
            let Some((age, turn)) = same_round.or_else(|| examples.choose(rng).copied()) else { continue };
            for (track, sighting) in self.tracks[usize::from(pushed)].iter().zip(turn.sightings.iter().flatten()) {
                round.push(track.replay(sighting, &past[age], now));
            }
        }
    }

    fn turn(&self, age: usize, pushed: bool) -> Option<&Turn> {
        self.turns.get(age)?.as_ref().filter(|turn| turn.pushed == pushed)
    }

    /// Its turns of one kind among the rounds of these `ages`, with their ages.
    fn examples(&self, pushed: bool, ages: &[usize]) -> Vec<(usize, &Turn)> {
        if self.tracks[usize::from(pushed)].is_empty() {
            return Vec::new();
        }
        let example = |age| Some((age, self.turn(age, pushed)?));
        let mut examples: Vec<_> = ages.iter().copied().filter_map(example).collect();
        let lacking = FEWEST_EXAMPLES.saturating_sub(examples.len());
        examples.extend((0..self.turns.len()).filter_map(example).take(lacking));
        examples
    }
}
