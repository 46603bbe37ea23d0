//! One round as a whole: its crowd, its spikes, and how deep its numbers were.

use std::collections::VecDeque;

use gnumber_protocol::{Guess, RoundResult};
use serde::Serialize;

/// Stands in for the last G in round 1.
pub(super) const FIRST_ANCHOR: f64 = 50.0;
/// The depths by which numbers are counted. The first is above the last G, and holds the spikes too.
pub(super) const DEPTHS: [&str; 6] = ["higher", "0 steps", "1 step", "2 steps", "3 steps", "4 or more"];
/// Below this, floats are too coarse for a ratio to mean anything.
const LEAST_G: f64 = 1e-300;
/// The usual lift is the median over this many past rounds.
const USUAL_ROUNDS: usize = 20;
/// A spike round's G is higher by this share than the usual lift would have made it.
const SURPRISE: f64 = 0.1;
/// A win that more seats share says nothing about any of them.
const MOST_NAMED_WINNERS: usize = 3;

/// What kind of round it was. In real leagues somebody plays high in every round, so only more than usual counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Calm,
    Spike,
    AfterSpike,
}

/// A count for each [`Kind`] of round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(super) struct ByKind {
    pub(super) calm: u64,
    pub(super) spike: u64,
    pub(super) after_spike: u64,
}

impl ByKind {
    pub(super) fn count(&mut self, kind: Kind) {
        *match kind {
            Kind::Calm => &mut self.calm,
            Kind::Spike => &mut self.spike,
            Kind::AfterSpike => &mut self.after_spike,
        } += 1;
    }

    pub(super) fn all(self) -> [u64; 3] {
        [self.calm, self.spike, self.after_spike]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Round {
    pub(super) number: u64,
    pub(super) g: f64,
    /// The G before this round.
    pub(super) anchor: f64,
    /// Of the players' numbers, without a wildcard.
    pub(super) mean: f64,
    pub(super) median: f64,
    pub(super) wildcard: Option<f64>,
    pub(super) kind: Kind,
    /// In a spike round: the seat whose number rose most, unless the wildcard did more.
    pub(super) maker: Option<usize>,
    /// Where G would have been with only the usual lift from spikes.
    pub(super) unsurprised_g: f64,
    /// Empty if many shared the win.
    pub(super) winners: Vec<usize>,
    /// How many numbers were at each of the [`DEPTHS`].
    pub(super) depths: [u32; DEPTHS.len()],
}

impl Round {
    /// Whether `number` is far above the crowd: more than 10 above twice the highest of this G, the last and the median.
    pub(super) fn is_spike(&self, number: f64) -> bool {
        number > 10.0 + 2.0 * self.g.max(self.anchor).max(self.median)
    }

    /// The k in number = anchor × factorᵏ, from the number's logarithm.
    pub(super) fn depth_scale(&self, factor: f64) -> Option<impl Fn(f64) -> f64 + use<>> {
        let (log_anchor, log_factor) = (log_of_g(self.anchor)?, libm::log(factor));
        (factor < 1.0).then_some(move |log_number: f64| (log_number - log_anchor) / log_factor)
    }

    /// The share of its numbers at each of the [`DEPTHS`], unless depth has no meaning here.
    pub(super) fn depth_shares(&self) -> Option<[f64; DEPTHS.len()]> {
        let numbers: u32 = self.depths.iter().sum();
        (numbers > 0).then(|| self.depths.map(|count| f64::from(count) / f64::from(numbers)))
    }
}

/// Nothing, once G has collapsed.
pub(super) fn log_of_g(g: f64) -> Option<f64> {
    (g >= LEAST_G).then(|| libm::log(g))
}

/// The middle of `values`, which it reorders.
pub(super) fn median<T: Copy + Into<f64>>(values: &mut [T]) -> Option<f64> {
    let order = |a: &T, b: &T| f64::total_cmp(&(*a).into(), &(*b).into());
    let (middle, is_even) = (values.len().checked_sub(1)? / 2, values.len().is_multiple_of(2));
    let (_, &mut low, above) = values.select_nth_unstable_by(middle, order);
    let high = above.iter().copied().min_by(order).filter(|_| is_even).unwrap_or(low);
    Some(f64::midpoint(low.into(), high.into()))
}

/// What has to be remembered of the last rounds to describe the next.
#[derive(Default)]
pub(super) struct Recent {
    /// By how much spikes and wildcards raised G.
    lifts: VecDeque<f64>,
    /// By seat: its highest number in its last round that was no spike round.
    highest: Vec<f64>,
    was_spike: bool,
}

impl Recent {
    /// `sorted` holds every player's numbers, lowest first.
    pub(super) fn describe(&mut self, result: &RoundResult, sorted: &[f64], anchor: f64, factor: f64) -> Round {
        let wildcard = result.wildcard.map(Guess::get);
        let mut round = Round {
            number: result.round,
            g: result.g,
            anchor,
            mean: sorted.iter().sum::<f64>() / sorted.len() as f64,
            median: f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2]),
            wildcard,
            kind: if self.was_spike { Kind::AfterSpike } else { Kind::Calm },
            maker: None,
            unsurprised_g: result.g,
            winners: if result.winners.len() <= MOST_NAMED_WINNERS { result.winners.clone() } else { Vec::new() },
            depths: Default::default(),
        };
        if let Some(depth) = round.depth_scale(factor) {
            for &number in sorted {
                round.depths
                    [(depth(libm::log(number)).round() + 1.0).clamp(0.0, DEPTHS.len() as f64 - 1.0) as usize] += 1;
            }
        }

        let spikes = sorted.iter().copied().chain(wildcard).filter(|&number| round.is_spike(number));
        let excess: f64 = spikes.map(|spike| spike - round.median).sum();
        let lift = factor * excess / (sorted.len() + usize::from(wildcard.is_some())) as f64;
        // The median takes ten rounds to notice a new habit, so what happened twice in a row is expected too.
        let twice = self.lifts.front().zip(self.lifts.get(1)).map_or(0.0, |(last, before)| last.min(*before));
        let surprise = lift - median(&mut Vec::from(self.lifts.clone())).unwrap_or(0.0).max(twice);
        self.lifts.push_front(lift);
        self.lifts.truncate(USUAL_ROUNDS);

        let highest = result.numbers.iter().enumerate();
        let highest = highest.filter_map(|(seat, numbers)| Some((seat, (*numbers)?.iter().fold(0.0, f64::max))));
        self.highest.resize(self.highest.len().max(result.numbers.len()), 0.0);
        self.was_spike = surprise > SURPRISE * (result.g - surprise).max(0.0);
        if self.was_spike {
            let rises = highest.map(|(seat, number)| (Some(seat), number, number - self.highest[seat]));
            let rises = rises.chain(wildcard.map(|number| (None, number, number - round.median)));
            // Of equal rises, `max_by` takes the last.
            let greatest = rises.rev().filter(|rise| round.is_spike(rise.1)).max_by(|a, b| a.2.total_cmp(&b.2));
            round.maker = greatest.and_then(|(seat, ..)| seat);
            (round.kind, round.unsurprised_g) = (Kind::Spike, (result.g - surprise).max(0.0));
        } else {
            highest.for_each(|(seat, number)| self.highest[seat] = number);
        }
        round
    }
}
