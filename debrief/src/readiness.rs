//! Seats that were ready for another's spikes far beyond chance.
//!
//! Winning in a spike round proves nothing: a bot that always plays high does that. What counts is that her number
//! jumped in just those rounds. So her jumps in the spiker's rounds are compared with her jumps in all others, by Mann
//! and Whitney's rank test.

use std::collections::BTreeMap;

use serde::Serialize;

use super::round::{Round, log_of_g};
use super::track::{NO_NUMBER, Track};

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
#[non_exhaustive]
pub struct Readiness {
    /// Who was ready.
    pub seat: usize,
    /// Whose spikes.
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
    pub fn in_words(&self, name: &str, spiker: &str) -> String {
        let rhythm =
            if self.rhythm { "a rhythm that anyone could learn" } else { "no rhythm that the debrief can find" };
        format!("{name} moved up and won in {} of {spiker}'s {} spikes. They have {rhythm}.", self.won, self.spikes)
    }
}

pub(super) fn find(rounds: &[Round], tracks: &[Track]) -> Vec<Readiness> {
    let log_medians = Vec::from_iter(rounds.iter().map(|round| log_of_g(round.median).map(|log| log as f32)));
    let mut found = Vec::new();
    for (spiker, Track { spikes, .. }) in tracks.iter().enumerate() {
        let is_enough = |won: usize| won >= FEWEST_ROUNDS && won as f64 >= LEAST_SHARE * spikes.len() as f64;
        let mut wins = BTreeMap::<usize, Vec<usize>>::new();
        for index in spikes.iter().map(|&index| index as usize) {
            rounds[index].winners.iter().for_each(|&winner| wins.entry(winner).or_default().push(index));
        }
        for (seat, mut won) in wins.into_iter().filter(|(seat, won)| *seat != spiker && is_enough(won.len())) {
            let jumps = jumps(&tracks[seat], &log_medians);
            won.retain(|&index| jumps[index].is_some_and(|jump| jump > 0.0));
            // In the second of two spikes in a row she is high already, so the test is also made without such rounds.
            let mut first_jumps = jumps.clone();
            spikes.iter().for_each(|&index| _ = first_jumps.get_mut(index as usize + 1).map(Option::take));
            if is_enough(won.len()) && (jumps_with(spikes, &jumps) || jumps_with(spikes, &first_jumps)) {
                let listed = won.iter().take(MOST_ROUNDS_LISTED).map(|&index| rounds[index].number).collect();
                let rhythm = has_rhythm(spikes, rounds);
                found.push(Readiness { seat, spiker, spikes: spikes.len(), won: won.len(), rounds: listed, rhythm });
            }
        }
    }
    found
}

/// By round: how far she rose, both above her own last number and against the crowd. A push is no jump.
fn jumps(track: &Track, log_medians: &[Option<f32>]) -> Vec<Option<f32>> {
    let mut last = None;
    let jump = |(&height, &crowd): (&f32, &Option<f32>)| {
        if height >= PUSH {
            return Some(0.0);
        }
        let crowd = crowd.filter(|_| height != NO_NUMBER)?;
        let (last_height, last_crowd) = last.replace((height, crowd))?;
        let rise = height - last_height - (crowd - last_crowd).max(0.0);
        Some(if rise >= LEAST_JUMP { rise } else { 0.0 })
    };
    track.heights.iter().zip(log_medians).map(jump).collect()
}

fn jumps_with(spikes: &[u32], jumps: &[Option<f32>]) -> bool {
    let (mut during, mut otherwise) = (Vec::new(), Vec::new());
    for (index, jump) in (0..).zip(jumps) {
        if spikes.binary_search(&index).is_ok() { &mut during } else { &mut otherwise }.extend(*jump);
    }
    otherwise.sort_unstable_by(f32::total_cmp);
    let beaten = |jump: &f32| {
        (otherwise.partition_point(|other| other < jump) + otherwise.partition_point(|other| other <= jump)) as f64
            / 2.0
    };
    let (m, n) = (during.len() as f64, otherwise.len() as f64);
    let lead = during.iter().map(beaten).sum::<f64>() / (m * n);
    m * n > 0.0 && lead >= LEAST_LEAD && lead - 0.5 >= BEYOND_CHANCE * ((m + n + 1.0) / (12.0 * m * n)).sqrt()
}

/// The clues are the rounds since the last spike, how high G was, and how much it had moved in the last few rounds.
fn has_rhythm(spikes: &[u32], rounds: &[Round]) -> bool {
    let since_last =
        |index: u32| spikes[..spikes.partition_point(|&spike| spike < index)].last().map_or(0, |last| index - last);
    let movement = |span: usize| {
        let at = |index: usize| {
            let gs = rounds[index.saturating_sub(span)..=index].iter().map(|round| round.anchor);
            gs.clone().fold(0.0, f64::max) / gs.fold(f64::MAX, f64::min).max(f64::MIN_POSITIVE)
        };
        tenths(&Vec::from_iter((0..rounds.len()).map(at)))
    };
    let height = tenths(&Vec::from_iter(rounds.iter().map(|round| round.anchor)));
    let gaps = Vec::from_iter((0..rounds.len() as u32).map(since_last));
    let clues = [gaps, height, movement(1), movement(2), movement(3), movement(4)];
    let whole = doubt(spikes.len() as f64, rounds.len() as f64);
    clues.iter().any(|clue| {
        let mut by_value = BTreeMap::<u32, (f64, f64)>::new();
        clue.iter().for_each(|&value| by_value.entry(value).or_default().1 += 1.0);
        spikes.iter().for_each(|&index| by_value.entry(clue[index as usize]).or_default().0 += 1.0);
        // Each value of a clue explains a little by luck, so it costs 1, as in Akaike's criterion.
        by_value.values().map(|&(spikes, rounds)| doubt(spikes, rounds) + 1.0).sum::<f64>() <= (1.0 - RHYTHM) * whole
    })
}

/// For each value, which tenth of them all it is in.
fn tenths(values: &[f64]) -> Vec<u32> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    values.iter().map(|value| (10 * sorted.partition_point(|other| other < value) / values.len()) as u32).collect()
}

/// The entropy of which `spikes` of the `rounds` they are.
fn doubt(spikes: f64, rounds: f64) -> f64 {
    [spikes, rounds - spikes]
        .into_iter()
        .filter(|&count| count > 0.0)
        .map(|count| count * libm::log(rounds / count))
        .sum()
}
