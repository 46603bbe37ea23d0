//! One round as a whole: its crowd, its spikes, and how deep its numbers were.

use std::collections::VecDeque;

use gnumber_protocol::{Guess, RoundResult, Text, text};
use serde::Serialize;

use crate::depth::{self, DEPTHS, DepthScale, log_of_g};

/// Stands in for the last G in round 1.
pub(crate) const FIRST_ANCHOR: f64 = 50.0;
/// The usual lift is the median over this many past rounds.
const USUAL_ROUNDS: usize = 20;
/// A spike round's G is higher by this share than the usual lift would have made it.
const SURPRISE: f64 = 0.1;
/// A win that more seats share says nothing about any of them.
const MOST_NAMED_WINNERS: usize = 3;

/// What kind of round it was. In real leagues somebody plays high in every round, so only more than usual counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Calm,
    Spike,
    AfterSpike,
}

/// A count for each [`Kind`] of round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct ByKind {
    pub(crate) calm: u64,
    pub(crate) spike: u64,
    pub(crate) after_spike: u64,
}

impl ByKind {
    pub(crate) fn count(&mut self, kind: Kind) {
        match kind {
            Kind::Calm => self.calm += 1,
            Kind::Spike => self.spike += 1,
            Kind::AfterSpike => self.after_spike += 1,
        }
    }

    pub(crate) fn of(self, kind: Kind) -> u64 {
        match kind {
            Kind::Calm => self.calm,
            Kind::Spike => self.spike,
            Kind::AfterSpike => self.after_spike,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Round {
    pub(crate) number: u64,
    pub(crate) g: f64,
    /// None once G has collapsed.
    pub(crate) log_g: Option<f64>,
    /// The G before this round.
    pub(crate) anchor: f64,
    /// None where depth has no meaning.
    pub(crate) depth_scale: Option<DepthScale>,
    /// The mean and the median are of the players' numbers, without a wildcard.
    pub(crate) mean: f64,
    pub(crate) median: f64,
    pub(crate) wildcard: Option<f64>,
    pub(crate) kind: Kind,
    /// In a spike round: the seat whose number rose most, unless the wildcard did more.
    pub(crate) maker: Option<usize>,
    /// Where G would have been with only the usual lift from spikes.
    pub(crate) unsurprised_g: f64,
    /// Empty if many shared the win.
    pub(crate) winners: Vec<usize>,
    /// How many numbers were at each of the [`DEPTHS`].
    pub(crate) depths: [u32; DEPTHS],
}

impl Round {
    /// Whether `number` is far above the crowd: more than 10 above twice the highest of this G, the last and the median.
    pub(crate) fn is_spike(&self, number: f64) -> bool {
        number > 10.0 + 2.0 * self.g.max(self.anchor).max(self.median)
    }

    /// The percentage of its numbers at each of the [`DEPTHS`], unless depth has no meaning here.
    pub(crate) fn depth_shares(&self) -> Option<[u32; DEPTHS]> {
        depth::shares(self.depths)
    }

    pub(crate) fn name(&self) -> Text {
        text!("Round {round}", round = self.number)
    }
}

/// The middle of `values`, which it reorders.
pub(crate) fn median<T: Copy + Into<f64>>(values: &mut [T]) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    let is_even = values.len().is_multiple_of(2);
    let (_, &mut low, above) = values.select_nth_unstable_by(middle, |&a, &b| f64::total_cmp(&a.into(), &b.into()));
    let low = low.into();
    let high = if is_even { above.iter().map(|&value| value.into()).fold(f64::INFINITY, f64::min) } else { low };
    Some(f64::midpoint(low, high))
}

/// What has to be remembered of the last rounds to describe the next.
#[derive(Default)]
pub(crate) struct Recent {
    /// By how much spikes and wildcards raised G, newest first.
    lifts: VecDeque<f64>,
    /// By seat: its highest number in its last round that was no spike round.
    highest: Vec<f64>,
    was_spike: bool,
}

impl Recent {
    /// `sorted` holds every player's numbers, lowest first.
    pub(crate) fn describe(&mut self, result: &RoundResult, sorted: &[f64], anchor: f64, factor: f64) -> Round {
        let depth_scale = DepthScale::new(anchor, factor);
        let mut round = Round {
            number: result.round,
            g: result.g,
            log_g: log_of_g(result.g),
            anchor,
            depth_scale,
            mean: sorted.iter().sum::<f64>() / sorted.len() as f64,
            median: f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2]),
            wildcard: result.wildcard.map(Guess::get),
            kind: if self.was_spike { Kind::AfterSpike } else { Kind::Calm },
            maker: None,
            unsurprised_g: result.g,
            winners: if result.winners.len() <= MOST_NAMED_WINNERS { result.winners.clone() } else { Vec::new() },
            depths: depth_scale.map(|scale| scale.count(sorted)).unwrap_or_default(),
        };

        let lift = lift_from_spikes(&round, sorted, factor);
        let surprise = lift - self.expected_lift();
        self.lifts.push_front(lift);
        self.lifts.truncate(USUAL_ROUNDS);

        let unsurprised_g = (result.g - surprise).max(0.0);
        self.was_spike = surprise > SURPRISE * unsurprised_g;
        self.highest.resize(self.highest.len().max(result.numbers.len()), 0.0);
        if self.was_spike {
            round.kind = Kind::Spike;
            round.unsurprised_g = unsurprised_g;
            round.maker = self.maker(result, &round);
        } else {
            for (seat, number) in highest_numbers(result) {
                self.highest[seat] = number;
            }
        }
        round
    }

    fn expected_lift(&self) -> f64 {
        let usual = median(&mut Vec::from(self.lifts.clone())).unwrap_or(0.0);
        // The median takes ten rounds to notice a new habit, so what happened twice in a row is expected too.
        match (self.lifts.front(), self.lifts.get(1)) {
            (Some(last), Some(&before)) => usual.max(last.min(before)),
            _ => usual.max(0.0),
        }
    }

    /// The seat whose spike rose most above its usual number, unless the wildcard rose more above the crowd.
    fn maker(&self, result: &RoundResult, round: &Round) -> Option<usize> {
        let mut maker = None;
        let mut greatest_rise = f64::NEG_INFINITY;
        for (seat, number) in highest_numbers(result) {
            let rise = number - self.highest[seat];
            if round.is_spike(number) && rise > greatest_rise {
                maker = Some(seat);
                greatest_rise = rise;
            }
        }
        match round.wildcard {
            Some(wildcard) if round.is_spike(wildcard) && wildcard - round.median > greatest_rise => None,
            _ => maker,
        }
    }
}

/// How much lower G would be if every spike had been the median.
fn lift_from_spikes(round: &Round, sorted: &[f64], factor: f64) -> f64 {
    let mut numbers = 0.0;
    let mut excess = 0.0;
    for &number in sorted.iter().chain(&round.wildcard) {
        numbers += 1.0;
        if round.is_spike(number) {
            excess += number - round.median;
        }
    }
    factor * excess / numbers
}

/// Each seat that played, with the higher of its numbers.
fn highest_numbers(result: &RoundResult) -> impl Iterator<Item = (usize, f64)> {
    (0..result.numbers.len()).filter_map(|seat| Some((seat, result.numbers_of(seat)?.iter().fold(0.0, f64::max))))
}
