//! What one seat would have scored with other numbers, while everyone else kept theirs.
//!
//! `settle` would take a pass over all seats for each seat. This takes a search, and a test holds it to `settle`.

use gnumber_protocol::{Guess, Numbers, RoundResult, Scoring, Settings, Text, text};
use serde::Serialize;

use gnumber_engine::{Distance, LOSER_POINTS};

/// The `average` rule looks this far back, as the built-in bot does.
pub(crate) const AVERAGE_ROUNDS: usize = 5;

/// Another way to have played. The rules are named after the built-in bots that play them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Change {
    Lower,
    Higher,
    Last,
    LevelK,
    Average,
}

impl Change {
    pub(crate) const ALL: [Self; 5] = [Self::Lower, Self::Higher, Self::Last, Self::LevelK, Self::Average];

    pub(crate) fn in_words(self) -> Text {
        match self {
            Self::Lower => text!("your numbers × 0.9"),
            Self::Higher => text!("your numbers × 1.1"),
            Self::Last => text!("the last G"),
            Self::LevelK => text!("the last G × the factor"),
            Self::Average => text!("the mean of the last 5 Gs"),
        }
    }

    pub(crate) fn apply(self, own: Numbers, last_g: f64, mean_g: f64, settings: &Settings) -> Numbers {
        let first = self.apply_to(own.first(), last_g, mean_g, settings);
        match own.second() {
            Some(second) => Numbers::two(first, self.apply_to(second, last_g, mean_g, settings)),
            None => Numbers::one(first),
        }
    }

    fn apply_to(self, number: f64, last_g: f64, mean_g: f64, settings: &Settings) -> Guess {
        settings.range.nearest(match self {
            Self::Lower => 0.9 * number,
            Self::Higher => 1.1 * number,
            Self::Last => last_g,
            Self::LevelK => last_g * settings.factor,
            Self::Average => mean_g,
        })
    }
}

/// A round's numbers, arranged so that any one seat can be taken out.
pub(crate) struct Crowd {
    /// Every number, lowest first.
    pub(crate) sorted: Vec<f64>,
    /// The seat of each of those.
    seats: Vec<usize>,
    /// By seat: the sum of all other numbers. Taking 99 off the total would wipe out a crowd at 1e-20.
    others: Vec<f64>,
    count: f64,
    factor: f64,
    prize: i32,
    penalty: i32,
}

impl Crowd {
    pub(crate) fn new(result: &RoundResult, settings: &Settings) -> Self {
        let mut all = Vec::new();
        let mut sums = vec![0.0; result.numbers.len()];
        for (seat, sum) in sums.iter_mut().enumerate() {
            for number in result.numbers_of(seat).into_iter().flat_map(Numbers::iter) {
                all.push((number, seat));
                *sum += number;
            }
        }
        all.sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));
        let (sorted, seats): (Vec<f64>, Vec<usize>) = all.into_iter().unzip();
        let players = result.numbers.iter().flatten().count() as i32;
        let is_classic = settings.scoring == Scoring::Classic;
        Self {
            count: (sorted.len() + usize::from(result.wildcard.is_some())) as f64,
            sorted,
            seats,
            others: sums_of_the_others(&sums, result.wildcard.map_or(0.0, Guess::get)),
            factor: settings.factor,
            prize: if is_classic { players } else { 1 },
            penalty: if is_classic { LOSER_POINTS } else { 0 },
        }
    }

    /// The points of `seat`, had it played `numbers`.
    pub(crate) fn points(&self, seat: usize, numbers: Numbers) -> i32 {
        let all = 0..self.sorted.len();
        // A seat that plays alone gets no points.
        let Some(lowest) = self.first_of_others(all.clone(), seat) else { return 0 };
        let highest = self.first_of_others(all.clone().rev(), seat).unwrap_or(lowest);
        let g = self.factor * ((self.others[seat] + numbers.iter().sum::<f64>()) / self.count);
        let split = self.sorted.partition_point(|&number| number < g);
        let just_below = self.first_of_others((0..split).rev(), seat).unwrap_or(lowest);
        let just_above = self.first_of_others(split..all.end, seat).unwrap_or(highest);

        let mut wins = false;
        let mut loses = false;
        for number in numbers.iter() {
            let own = Distance::between(number, g);
            wins |= own <= Distance::between(just_below, g) && own <= Distance::between(just_above, g);
            loses |= own >= Distance::between(lowest, g) && own >= Distance::between(highest, g);
        }
        i32::from(wins) * self.prize + i32::from(loses) * self.penalty
    }

    /// The first number at these `indices` that is not `seat`'s own.
    fn first_of_others(&self, mut indices: impl Iterator<Item = usize>, seat: usize) -> Option<f64> {
        indices.find(|&index| self.seats[index] != seat).map(|index| self.sorted[index])
    }

    /// The seats nearest to `target`, in order. Those in `except`, which is in order too, are passed over.
    pub(crate) fn nearest_to(&self, target: f64, except: &[usize]) -> Vec<usize> {
        let mut least = None;
        let mut seats = Vec::new();
        for (&number, &seat) in self.sorted.iter().zip(&self.seats) {
            let distance = Distance::between(number, target);
            if least.is_some_and(|least| distance > least) || except.binary_search(&seat).is_ok() {
                continue;
            }
            if least != Some(distance) {
                least = Some(distance);
                seats.clear();
            }
            seats.push(seat);
        }
        seats.sort_unstable();
        seats.dedup();
        seats
    }
}

/// For each of `sums`, the wildcard plus all the others. It only adds: first those before each, then those after.
fn sums_of_the_others(sums: &[f64], wildcard: f64) -> Vec<f64> {
    let mut others = Vec::with_capacity(sums.len());
    let mut before = wildcard;
    for sum in sums {
        others.push(before);
        before += sum;
    }
    let mut after = 0.0;
    for (others, sum) in others.iter_mut().zip(sums).rev() {
        *others += after;
        after += sum;
    }
    others
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use gnumber_engine::settle;

    /// Few values give many ties, and a tiny `scale` gives a crowd that a spike could wipe out.
    fn guess(rng: &mut ChaCha8Rng, scale: f64) -> Guess {
        Guess::nearest(if rng.random_bool(0.1) { 99.0 } else { scale * f64::from(rng.random_range(1..9)) })
    }

    fn numbers(rng: &mut ChaCha8Rng, scale: f64, are_two: bool) -> Numbers {
        if are_two { Numbers::two(guess(rng, scale), guess(rng, scale)) } else { Numbers::one(guess(rng, scale)) }
    }

    #[test]
    fn a_changed_round_scores_as_the_rules_score_it() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..3000 {
            let mut settings = Settings::default();
            settings.scoring = if rng.random() { Scoring::Winner } else { Scoring::Classic };
            let scale = if rng.random_bool(0.3) { 1e-20 } else { 1.0 };
            let are_two = rng.random();
            let wildcard = rng.random_bool(0.15).then(|| guess(&mut rng, scale));
            let players = rng.random_range(1..=5);
            let mut played = Vec::from_iter((0..players).map(|_| Some(numbers(&mut rng, scale, are_two))));
            played.push(None);
            let crowd = Crowd::new(&settle(&settings, 1, played.clone(), wildcard).unwrap(), &settings);

            let seat = rng.random_range(0..players);
            let changed = numbers(&mut rng, scale, are_two);
            played[seat] = Some(changed);
            let result = settle(&settings, 1, played, wildcard).unwrap();
            assert_eq!(crowd.points(seat, changed), result.points[seat], "seat {seat} in {result:?}");
        }
    }
}
