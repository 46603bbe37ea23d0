//! Seats that were ready for another's spikes far beyond chance.
//!
//! Winning in a spike round proves nothing: a bot that always plays high does that. What counts is that her number
//! jumped in just those rounds. So her jumps in the spiker's rounds are compared with her jumps in all others, by Mann
//! and Whitney's rank test.

use std::collections::BTreeMap;

use gnumber_protocol::{Text, text};
use serde::Serialize;

use crate::depth::log_of_g;
use crate::round::Round;
use crate::track::{NO_NUMBER, Track};

/// She must have jumped and won in this many of the spiker's rounds, and in this share of them.
const FEWEST_ROUNDS: usize = 8;
const LEAST_SHARE: f64 = 0.15;
/// In standard deviations. Chance passes 5 once in three million times, and a contest tests thousands of pairs.
const BEYOND_CHANCE: f64 = 5.0;
/// How often a jump in a spike round must beat one in another round. In a long league, 51% is beyond chance too.
const LEAST_LEAD: f64 = 0.75;
/// A smaller rise, as a logarithm, is no jump.
const LEAST_JUMP: f32 = 0.02;
/// The logarithm of 40. So high a number is a push of her own, and is not waiting for G.
const PUSH: f32 = 3.689;
/// Spikes have a rhythm if one public clue removes this share of the doubt about when they come.
const RHYTHM: f64 = 0.2;
const MOST_ROUNDS_LISTED: usize = 20;

/// One seat that was ready for one other. It is evidence for a person to weigh.
#[derive(Clone, Debug, Serialize)]
pub struct Readiness {
    /// The seat that was ready.
    pub seat: usize,
    /// The seat whose spikes it was ready for.
    pub spiker: usize,
    /// How many rounds the spiker spiked in.
    pub spikes: usize,
    /// In how many of those she jumped, and won.
    pub won: usize,
    /// The first of those rounds.
    pub rounds: Vec<u64>,
    /// Whether the spikes could be foreseen from the board, which makes being ready a skill.
    pub rhythm: bool,
}

impl Readiness {
    /// The evidence in two sentences, given the two names.
    pub fn in_words(&self, name: &str, spiker: &str) -> Text {
        let won = self.won;
        let spikes = self.spikes;
        let ready = text!("{name} moved up and won in {won} of {spiker}'s {spikes} spikes.", name, won, spiker, spikes);
        let rhythm = if self.rhythm {
            text!("They have a rhythm that anyone could learn.")
        } else {
            text!("They have no rhythm that the debrief can find.")
        };
        Text::sentences([ready, rhythm])
    }
}

pub(crate) fn find(rounds: &[Round], tracks: &[Track]) -> Vec<Readiness> {
    let log_medians = Vec::from_iter(rounds.iter().map(|round| log_of_g(round.median).map(|log| log as f32)));
    let mut found = Vec::new();
    for (spiker, Track { spikes, .. }) in tracks.iter().enumerate() {
        for (seat, mut won) in wins_by_seat(spikes, rounds) {
            if seat == spiker || !is_often(&won, spikes) {
                continue;
            }
            let jumps = jumps(&tracks[seat], &log_medians);
            won.retain(|&index| jumps[index].is_some_and(|jump| jump > 0.0));
            if is_often(&won, spikes) && (jumps_with(spikes, &jumps) || jumps_with(spikes, &first_jumps(spikes, jumps)))
            {
                found.push(Readiness {
                    seat,
                    spiker,
                    spikes: spikes.len(),
                    won: won.len(),
                    rounds: won.iter().take(MOST_ROUNDS_LISTED).map(|&index| rounds[index].number).collect(),
                    rhythm: has_rhythm(spikes, rounds),
                });
            }
        }
    }
    found
}

/// By seat: those of the `spikes` that it won. Rounds are given by their indices.
fn wins_by_seat(spikes: &[usize], rounds: &[Round]) -> BTreeMap<usize, Vec<usize>> {
    let mut wins = BTreeMap::<usize, Vec<usize>>::new();
    for &index in spikes {
        for &winner in &rounds[index].winners {
            wins.entry(winner).or_default().push(index);
        }
    }
    wins
}

fn is_often(won: &[usize], spikes: &[usize]) -> bool {
    won.len() >= FEWEST_ROUNDS && won.len() as f64 >= LEAST_SHARE * spikes.len() as f64
}

/// By round: how far she rose, both above her own last number and against the crowd. A push is no jump.
fn jumps(track: &Track, log_medians: &[Option<f32>]) -> Vec<Option<f32>> {
    let mut jumps = vec![None; log_medians.len()];
    let mut last = None;
    for (index, &height) in track.heights.iter().enumerate() {
        if height >= PUSH {
            jumps[index] = Some(0.0);
        } else if height != NO_NUMBER
            && let Some(crowd) = log_medians[index]
        {
            if let Some((last_height, last_crowd)) = last {
                let rise = height - last_height - f32::max(crowd - last_crowd, 0.0);
                jumps[index] = Some(if rise >= LEAST_JUMP { rise } else { 0.0 });
            }
            last = Some((height, crowd));
        }
    }
    jumps
}

/// The jumps without each round that follows a spike. In the second of two spikes in a row, she is high already.
fn first_jumps(spikes: &[usize], mut jumps: Vec<Option<f32>>) -> Vec<Option<f32>> {
    for &index in spikes {
        if let Some(next) = jumps.get_mut(index + 1) {
            *next = None;
        }
    }
    jumps
}

/// Whether her jumps in the rounds of the `spikes` beat those in the others, far beyond chance.
fn jumps_with(spikes: &[usize], jumps: &[Option<f32>]) -> bool {
    let mut during = Vec::new();
    let mut otherwise = Vec::new();
    for (index, &jump) in jumps.iter().enumerate() {
        if spikes.binary_search(&index).is_ok() {
            during.extend(jump);
        } else {
            otherwise.extend(jump);
        }
    }
    otherwise.sort_unstable_by(f32::total_cmp);
    let mut beaten = 0.0;
    for &jump in &during {
        let lower = otherwise.partition_point(|&other| other < jump);
        let equal = otherwise.partition_point(|&other| other <= jump) - lower;
        beaten += lower as f64 + equal as f64 / 2.0;
    }
    let comparisons = during.len() as f64 * otherwise.len() as f64;
    let lead = beaten / comparisons;
    let deviation_by_chance = ((during.len() + otherwise.len() + 1) as f64 / (12.0 * comparisons)).sqrt();
    comparisons > 0.0 && lead >= LEAST_LEAD && lead - 0.5 >= BEYOND_CHANCE * deviation_by_chance
}

/// The clues are the rounds since the last spike, how high G was, and how much it had moved in the last few rounds.
fn has_rhythm(spikes: &[usize], rounds: &[Round]) -> bool {
    let last_gs = Vec::from_iter(rounds.iter().map(|round| round.anchor));
    let mut clues = vec![rounds_since_a_spike(spikes, rounds.len()), tenths(&last_gs)];
    for span in 1..=4 {
        clues.push(tenths(&movements(&last_gs, span)));
    }
    let without_a_clue = doubt(spikes.len(), rounds.len());
    clues.iter().any(|clue| doubt_given(clue, spikes) <= (1.0 - RHYTHM) * without_a_clue)
}

/// By round. It is 0 until there has been a spike.
fn rounds_since_a_spike(spikes: &[usize], rounds: usize) -> Vec<usize> {
    let mut gaps = Vec::new();
    for index in 0..rounds {
        let earlier = &spikes[..spikes.partition_point(|&spike| spike < index)];
        gaps.push(earlier.last().map_or(0, |last| index - last));
    }
    gaps
}

/// For each G, the highest ÷ the lowest of it and the `span` before it.
fn movements(gs: &[f64], span: usize) -> Vec<f64> {
    let mut movements = Vec::new();
    for index in 0..gs.len() {
        let latest = &gs[index.saturating_sub(span)..=index];
        let highest = latest.iter().copied().fold(0.0, f64::max);
        let lowest = latest.iter().copied().fold(f64::MAX, f64::min);
        movements.push(highest / lowest.max(f64::MIN_POSITIVE));
    }
    movements
}

/// For each value, which tenth of them all it is in.
fn tenths(values: &[f64]) -> Vec<usize> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    values.iter().map(|value| 10 * sorted.partition_point(|other| other < value) / values.len()).collect()
}

/// The doubt that is left about the `spikes`, for someone who knows each round's `clue`.
fn doubt_given(clue: &[usize], spikes: &[usize]) -> f64 {
    let mut rounds_by_value = BTreeMap::<usize, usize>::new();
    let mut spikes_by_value = BTreeMap::<usize, usize>::new();
    for &value in clue {
        *rounds_by_value.entry(value).or_default() += 1;
    }
    for &index in spikes {
        *spikes_by_value.entry(clue[index]).or_default() += 1;
    }
    let mut left = 0.0;
    for (value, &rounds) in &rounds_by_value {
        // Each value of a clue explains a little by luck, so it costs 1, as in Akaike's criterion.
        left += doubt(spikes_by_value.get(value).copied().unwrap_or(0), rounds) + 1.0;
    }
    left
}

/// The entropy of which of so many `rounds` are the `spikes`.
fn doubt(spikes: usize, rounds: usize) -> f64 {
    let mut entropy = 0.0;
    for count in [spikes, rounds - spikes] {
        if count > 0 {
            entropy += count as f64 * libm::log(rounds as f64 / count as f64);
        }
    }
    entropy
}
