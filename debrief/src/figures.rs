//! What the debrief knows of one player.

use std::collections::BTreeMap;

use gnumber_protocol::Name;
use serde::Serialize;

use crate::{round::ByKind, situation::Situations, what_if::Change};

/// One seat of a league.
#[derive(Clone, Debug, Serialize)]
pub struct Player {
    /// Counted from 0.
    pub seat: usize,
    /// Its display name.
    pub name: Name,
    pub(crate) rank: usize,
    /// Whether the organiser removed her. She is then ranked after all others.
    pub(crate) removed: bool,
    /// Its steps of reasoning: the median k in x = last G × factorᵏ, over its numbers that are no spike. It is
    /// infinite if most of them are 0.
    pub depth: Option<f64>,
    /// The rounds in which it played far above the crowd.
    pub spikes: u64,
    /// The seats in whose spike rounds it moved too, and won, far beyond chance.
    pub ready_for: Vec<usize>,
    pub(crate) wins: ByKind,
    /// From 1, where the two-stage model foretells its numbers exactly, to −1, where repeating its last ones does.
    pub(crate) two_stage_fit: Option<f64>,
    /// The seat that won most of her near misses.
    pub(crate) rival: Option<usize>,
    /// What advice is chosen from.
    #[serde(flatten)]
    pub figures: Figures,
}

/// Where one player's points went, in one league or added up over several.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub(crate) score: i64,
    pub(crate) played: u64,
    /// This includes the rounds before she joined.
    pub(crate) missed: u64,
    pub(crate) late: u64,
    /// The median of her nearer number ÷ G.
    pub(crate) ratio_to_g: Option<f64>,
    pub(crate) above_g: u64,
    pub(crate) below_g: u64,
    /// Spike rounds that she would have won without the surprise, and did not.
    pub(crate) lost_to_spikes: u64,
    /// Spike rounds that she won, and would not have won without the surprise.
    pub(crate) won_by_spikes: u64,
    /// Rounds in which she was farthest, under classic scoring.
    pub(crate) farthest: u64,
    /// Rounds in which only the winners were nearer.
    pub(crate) near_misses: u64,
    /// By seat: how many of her near misses it won.
    #[serde(skip)]
    pub(crate) rivals: BTreeMap<usize, u64>,
    #[serde(skip)]
    pub(crate) situations: Situations,
    pub(crate) what_if: [WhatIf; Change::ALL.len()],
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct WhatIf {
    pub(crate) change: Change,
    /// The points that it would have added, or cost.
    pub(crate) gain: i64,
    /// The sum of each round's gain squared. Its root is what luck alone would move the gain by.
    #[serde(skip)]
    pub(crate) squares: f64,
}

/// The seat that won most of a player's near misses.
#[derive(Clone, Copy)]
pub(crate) struct Rival {
    pub(crate) seat: usize,
    pub(crate) rounds: u64,
}

impl Default for Figures {
    fn default() -> Self {
        Self {
            score: 0,
            played: 0,
            missed: 0,
            late: 0,
            ratio_to_g: None,
            above_g: 0,
            below_g: 0,
            lost_to_spikes: 0,
            won_by_spikes: 0,
            farthest: 0,
            near_misses: 0,
            rivals: BTreeMap::new(),
            situations: Situations::default(),
            what_if: Change::ALL.map(|change| WhatIf { change, gain: 0, squares: 0.0 }),
        }
    }
}

impl Figures {
    /// Adds rounds of a league that she did not come to.
    pub fn miss(&mut self, rounds: u64) {
        self.missed += rounds;
    }

    /// Adds one of her leagues of a contest. `entrants` is by that league's seat.
    pub fn add(&mut self, other: &Self, entrants: &[Option<usize>]) {
        let weight = other.played as f64 / (self.played + other.played).max(1) as f64;
        self.ratio_to_g = match (self.ratio_to_g, other.ratio_to_g) {
            (Some(own), Some(other)) => Some(mean_of_ratios(own, other, weight)),
            (own, other) => own.or(other),
        };
        self.score += other.score;
        self.played += other.played;
        self.missed += other.missed;
        self.late += other.late;
        self.above_g += other.above_g;
        self.below_g += other.below_g;
        self.lost_to_spikes += other.lost_to_spikes;
        self.won_by_spikes += other.won_by_spikes;
        self.farthest += other.farthest;
        self.near_misses += other.near_misses;
        self.situations.add(&other.situations);
        for (&seat, rounds) in &other.rivals {
            if let Some(&Some(entrant)) = entrants.get(seat) {
                *self.rivals.entry(entrant).or_default() += rounds;
            }
        }
        for (own, other) in self.what_if.iter_mut().zip(&other.what_if) {
            own.gain += other.gain;
            own.squares += other.squares;
        }
    }

    /// Of equal rivals, it is the one in the first seat.
    pub(crate) fn rival(&self) -> Option<Rival> {
        self.rivals.iter().rev().map(|(&seat, &rounds)| Rival { seat, rounds }).max_by_key(|rival| rival.rounds)
    }
}

/// The geometric mean, with this `weight` on `other`. A league of zeros counts as a thousandth, or it would decide all.
fn mean_of_ratios(own: f64, other: f64, weight: f64) -> f64 {
    const LEAST_RATIO: f64 = 0.001;
    libm::pow(own.max(LEAST_RATIO), 1.0 - weight) * libm::pow(other.max(LEAST_RATIO), weight)
}
