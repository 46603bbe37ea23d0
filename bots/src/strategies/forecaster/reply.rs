//! The numbers that score best over a set of imagined rounds.
//!
//! With all other numbers fixed, G = base + pull·x in one's own number x. So in each round the values of x that win
//! form an interval, as do those that avoid being farthest, and one sweep over the intervals' ends finds the best x.

use gnumber_sdk::{Guess, Move, Range, Scoring, Settings};

use crate::strategies::legal;

/// The other numbers that a first search tries beside a guess, as shares of the way from the best lone guess to 100.
const PUSHES: [f64; 6] = [0.04, 0.12, 0.27, 0.47, 0.72, 0.999];
/// How many of those go on to the full search.
const FINALISTS: usize = 3;
/// The summit is where the points are within this share of their range from the top.
const SUMMIT: f64 = 0.2;
/// What a farthest seat loses under classic scoring.
const PENALTY: i32 = 2;

/// One imagined round, without one's own numbers.
pub(super) struct Draw {
    /// The opponents' numbers, in rising order.
    numbers: Vec<f64>,
    /// How far G moves when a number grows by 1.
    pull: f64,
    /// 1 / pull, 1 / (1 − pull) and 1 / (1 − 2·pull), since each draw is searched many times.
    reciprocals: [f64; 3],
    /// The opponents' sum, with any wildcard.
    sum: f64,
    prize: i32,
    penalty: i32,
}

/// From the first to the second, both included. It is empty if they are the wrong way round.
type Span = (f64, f64);

fn overlap(a: Span, b: Span) -> Span {
    (a.0.max(b.0), a.1.min(b.1))
}

const ANYWHERE: Span = (0.0, 100.0);

impl Draw {
    pub(super) fn new(mut numbers: Vec<f64>, wildcard: Option<Guess>, settings: &Settings) -> Option<Self> {
        numbers.first()?;
        numbers.sort_unstable_by_key(|number| number.to_bits());
        let count = numbers.len() + settings.numbers + usize::from(wildcard.is_some());
        let sum = numbers.iter().sum::<f64>() + wildcard.map_or(0.0, Guess::get);
        let seats = numbers.len().div_ceil(settings.numbers.max(1)) as i32 + 1;
        let (prize, penalty) = if settings.scoring == Scoring::Classic { (seats, PENALTY) } else { (1, 0) };
        let pull = settings.factor / count as f64;
        let reciprocals = [pull, 1.0 - pull, (1.0 - 2.0 * pull).max(1e-9)].map(f64::recip);
        Some(Self { numbers, pull, reciprocals, sum, prize, penalty })
    }

    /// The opponents' numbers next below and next above `number`, or infinities.
    fn neighbours(&self, number: f64) -> Span {
        let above = self.numbers.partition_point(|&other| other < number);
        let below = above.checked_sub(1).map_or(f64::NEG_INFINITY, |below| self.numbers[below]);
        (below, self.numbers.get(above).copied().unwrap_or(f64::INFINITY))
    }

    /// Adds the points that each x would earn beside the own number `partner`, give or take a constant.
    fn add_points(&self, partner: Option<f64>, tally: &mut Tally) {
        let [leverage, to_own_g, stretch] = self.reciprocals;
        let base = self.pull * (self.sum + partner.unwrap_or(0.0));
        // x is nearer than an opponent's number while it lies between that number and this mirror image of it.
        let mirror = |number: f64| (2.0 * base - number) * stretch;
        // The x that takes G to halfway between the partner and an opponent's number.
        let halfway = |partner: f64, number: f64| (0.5 * (partner + number) - base) * leverage;

        // The x that equals its own G always wins, so the numbers on either side of it set the limits.
        let (below, above) = self.neighbours(base * to_own_g);
        let wins = overlap((below, above), (mirror(above), mirror(below)));
        tally.add(wins, self.prize);
        if let Some(partner) = partner {
            let (below, above) = self.neighbours(partner);
            let partner_wins = (halfway(partner, below), halfway(partner, above));
            tally.add(partner_wins, self.prize);
            tally.add(overlap(wins, partner_wins), -self.prize);
        }
        if self.penalty > 0 {
            let lowest = self.numbers[0];
            let highest = self.numbers[self.numbers.len() - 1];
            let partner_is_safe = match partner {
                Some(partner) if partner >= highest => (halfway(partner, lowest), 100.0),
                Some(partner) if partner <= lowest => (0.0, halfway(partner, highest)),
                _ => ANYWHERE,
            };
            let is_safe = (lowest.min(mirror(highest)), highest.max(mirror(lowest)));
            tally.add(overlap(is_safe, partner_is_safe), self.penalty);
        }
    }
}

/// Points as a step function of x.
#[derive(Default)]
struct Tally {
    /// Where the points change, as the bits of x, and by how much.
    steps: Vec<(u64, i32)>,
    at_zero: i32,
}

impl Tally {
    fn add(&mut self, span: Span, points: i32) {
        if !(span.0 <= span.1 && span.0 < 100.0 && span.1 > 0.0) {
            return;
        }
        if span.0 > 0.0 {
            self.steps.push((span.0.to_bits(), points));
        } else {
            self.at_zero += points;
        }
        if span.1 < 100.0 {
            self.steps.push((span.1.to_bits() + 1, -points));
        }
    }

    /// The x at the highest points, and those points. The very top is partly luck of the draws, so x is the centre of
    /// mass of the summit.
    fn peak(mut self) -> (f64, i32) {
        self.steps.extend([(0, self.at_zero), (100f64.to_bits(), 0)]);
        self.steps.sort_unstable_by_key(|&(at, _)| at);
        let mut points = 0;
        let stretch = |pair: &[(u64, i32)]| {
            points += pair[0].1;
            (pair[0].0 < pair[1].0).then(|| (f64::from_bits(pair[0].0), f64::from_bits(pair[1].0 - 1), points))
        };
        let stretches: Vec<(f64, f64, i32)> = self.steps.windows(2).filter_map(stretch).collect();
        let points_at = |index: usize| stretches[index].2;
        let top = (0..stretches.len()).max_by_key(|&index| points_at(index)).unwrap_or_default();
        let highest = points_at(top);
        let lowest = (0..stretches.len()).map(points_at).min().unwrap_or_default();

        let height = |index: usize| f64::from(points_at(index) - highest) + SUMMIT * f64::from(highest - lowest);
        let is_on_summit = |index: &usize| height(*index) > 0.0;
        let summit = (0..top).rev().take_while(is_on_summit).chain((top..stretches.len()).take_while(is_on_summit));
        // Measured from the top and as a share of it, so that nothing underflows while G is tiny.
        let origin = legal(stretches[top].0.midpoint(stretches[top].1));
        let mut mass = 0.0;
        let mut moment = 0.0;
        for index in summit {
            let (from, to, _) = stretches[index];
            let weight = height(index) * height(index) * ((to - from) / origin);
            mass += weight;
            moment += weight * ((from.midpoint(to) - origin) / origin);
        }
        let centre = origin + origin * (moment / mass);
        (if Range::Open.contains(centre) { centre } else { origin }, highest)
    }
}

/// The best number beside `partner`, and the points that the two earn.
fn best_beside(partner: Option<f64>, draws: &[Draw]) -> (f64, i32) {
    let mut tally = Tally { steps: Vec::with_capacity(4 * draws.len()), at_zero: 0 };
    for draw in draws {
        draw.add_points(partner, &mut tally);
    }
    tally.peak()
}

/// The best move against `draws`, if there are any.
pub(super) fn best(draws: &[Draw], settings: &Settings) -> Option<Move> {
    draws.first()?;
    if settings.numbers != 2 {
        return Some(Move::One(best_beside(None, draws).0));
    }
    // Part of the draws picks a few promising partners, and all of them decide among those.
    let part = &draws[..draws.len().div_ceil(3)];
    let (alone, _) = best_beside(None, part);
    let pushes = PUSHES.map(|share| alone + share * (100.0 - alone));
    let with_reply = |partner: f64, draws| {
        let (number, points) = best_beside(Some(partner), draws);
        // Between equals, the higher partner is the better: it leaves the others farther behind.
        (points, Guess::nearest(partner), Guess::nearest(number))
    };
    let mut pairs: Vec<_> =
        [0.01 * alone, alone].into_iter().chain(pushes).map(|partner| with_reply(partner, part)).collect();
    pairs.sort_unstable();
    let finalists = pairs.iter().rev().take(FINALISTS).map(|&(_, partner, _)| with_reply(partner.get(), draws));
    let number = finalists.max()?.2.get();
    let (partner, _) = best_beside(Some(number), draws);
    Some(Move::Two(number, partner))
}

#[cfg(test)]
mod tests {
    use gnumber_sdk::{Numbers, RngExt, seeded_rng};

    use super::*;

    /// What the engine gives the first seat.
    fn true_points(settings: &Settings, own: &[f64], others: &[f64]) -> i32 {
        let seats = [own].into_iter().chain(others.chunks(settings.numbers)).map(|seat| Numbers::try_from(seat).ok());
        gnumber_engine::settle(settings, 1, seats.collect(), None).unwrap().points[0]
    }

    #[test]
    fn the_intervals_give_the_points_that_the_engine_gives() {
        let mut rng = seeded_rng(1, 0);
        let mut settings = Settings::default();
        for case in 0..4000 {
            settings.numbers = 1 + case % 2;
            settings.scoring = [Scoring::Winner, Scoring::Classic][case / 2 % 2];
            settings.factor = rng.random_range(0.3..1.0);
            let mut numbers = |count| (0..count).map(|_| rng.random_range(0.001..100.0)).collect::<Vec<f64>>();
            let own = numbers(settings.numbers);
            let others = numbers(settings.numbers * (1 + case / 4 % 4));

            let draw = Draw::new(others.clone(), None, &settings).unwrap();
            let mut tally = Tally::default();
            draw.add_points(own.get(1).copied(), &mut tally);
            let steps = tally.steps.iter().filter(|&&(at, _)| at <= own[0].to_bits());
            let points = tally.at_zero + steps.map(|&(_, change)| change).sum::<i32>() - draw.penalty;
            assert_eq!(points, true_points(&settings, &own, &others), "{own:?} against {others:?}");
        }
    }
}
