//! What one seat would have scored with other numbers, while everyone else kept theirs.
//!
//! `settle` would take a pass over all seats for each seat. This takes a search, and a test holds it to `settle`.

use gnumber_protocol::{Guess, Numbers, RoundResult, Scoring, Settings};
use serde::Serialize;

use gnumber_engine::{Distance, LOSER_POINTS};

/// The `average` rule looks this far back, as the built-in bot does.
pub(super) const AVERAGE_ROUNDS: usize = 5;

/// Another way to have played. The rules are named after the built-in bots that play them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Change {
    Lower,
    Higher,
    Last,
    LevelK,
    Average,
}

impl Change {
    pub(super) const ALL: [Self; 5] = [Self::Lower, Self::Higher, Self::Last, Self::LevelK, Self::Average];

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Lower => "your numbers × 0.9",
            Self::Higher => "your numbers × 1.1",
            Self::Last => "the last G",
            Self::LevelK => "the last G × the factor",
            Self::Average => "the mean of the last 5 Gs",
        }
    }

    pub(super) fn apply(self, own: Numbers, last_g: f64, mean_g: f64, factor: f64) -> Numbers {
        let change = |number: f64| {
            Guess::nearest(match self {
                Self::Lower => 0.9 * number,
                Self::Higher => 1.1 * number,
                Self::Last => last_g,
                Self::LevelK => last_g * factor,
                Self::Average => mean_g,
            })
        };
        let first = change(own.first());
        own.second().map_or(Numbers::one(first), |second| Numbers::two(first, change(second)))
    }
}

/// A round's numbers, arranged so that any one seat can be taken out.
pub(super) struct Crowd {
    /// Every number, lowest first.
    pub(super) sorted: Vec<f64>,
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
    pub(super) fn new(result: &RoundResult, settings: &Settings) -> Self {
        let of_seat = |seat: usize| result.numbers_of(seat).into_iter().flat_map(Numbers::iter);
        let all = (0..result.numbers.len()).flat_map(|seat| of_seat(seat).map(move |number| (number, seat)));
        let mut all = Vec::from_iter(all);
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        let mut others = vec![0.0; result.numbers.len()];
        let (mut before, mut after) = (result.wildcard.map_or(0.0, Guess::get), 0.0);
        for (rising, falling) in (0..others.len()).zip((0..others.len()).rev()) {
            others[rising] += before;
            others[falling] += after;
            before += of_seat(rising).sum::<f64>();
            after += of_seat(falling).sum::<f64>();
        }
        let players = result.numbers.iter().flatten().count() as i32;
        let (prize, penalty) = if settings.scoring == Scoring::Classic { (players, LOSER_POINTS) } else { (1, 0) };
        let count = (all.len() + usize::from(result.wildcard.is_some())) as f64;
        let (sorted, seats) = all.into_iter().unzip();
        Self { sorted, seats, others, count, factor: settings.factor, prize, penalty }
    }

    /// The points of `seat`, had it played `numbers`.
    pub(super) fn points(&self, seat: usize, numbers: Numbers) -> i32 {
        let g = self.factor * ((self.others[seat] + numbers.iter().sum::<f64>()) / self.count);
        let from_g = |number: f64| Distance::between(number, g);
        let is_other = |index: &usize| self.seats[*index] != seat;
        let (all, split) = (0..self.sorted.len(), self.sorted.partition_point(|&number| number < g));
        let nearest = [(0..split).rfind(is_other), (split..all.end).find(is_other)];
        let farthest = [all.clone().find(is_other), all.clone().rfind(is_other)];
        let distances =
            |indices: [Option<usize>; 2]| indices.into_iter().flatten().map(|index| from_g(self.sorted[index]));
        if farthest[0].is_none() {
            return 0;
        }
        let wins = numbers.iter().any(|own| distances(nearest).all(|other| from_g(own) <= other));
        let loses =
            self.penalty != 0 && numbers.iter().any(|own| distances(farthest).all(|other| from_g(own) >= other));
        i32::from(wins) * self.prize + i32::from(loses) * self.penalty
    }

    /// The seats nearest to `target`, of those that `may_be` allows, in the order of the seats.
    pub(super) fn nearest_to(&self, target: f64, may_be: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut least, mut seats) = (None, Vec::new());
        for (&number, &seat) in self.sorted.iter().zip(&self.seats) {
            let distance = Distance::between(number, target);
            if least.is_some_and(|least| distance > least) || !may_be(seat) {
                continue;
            }
            if least.replace(distance) != Some(distance) {
                seats.clear();
            }
            seats.push(seat);
        }
        seats.sort_unstable();
        seats.dedup();
        seats
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use gnumber_engine::settle;

    #[test]
    fn a_changed_round_scores_as_the_rules_score_it() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for case in 0..3000 {
            let mut settings = Settings::default();
            settings.scoring = [Scoring::Winner, Scoring::Classic][case % 2];
            // Few values give many ties, and the tiny ones a crowd that a spike could wipe out.
            let scale = [1.0, 1.0, 1e-20][case % 3];
            let mut guess =
                || Guess::nearest(if rng.random_bool(0.1) { 99.0 } else { scale * f64::from(rng.random_range(1..9)) });
            let wildcard = (case % 7 == 0).then(&mut guess);
            let mut numbers = || if case % 4 < 2 { Numbers::one(guess()) } else { Numbers::two(guess(), guess()) };
            let mut played = Vec::from_iter((0..1 + case % 5).map(|_| Some(numbers())).chain([None]));
            let crowd = Crowd::new(&settle(&settings, 1, played.clone(), wildcard).unwrap(), &settings);
            let (seat, changed) = (case / 5 % (played.len() - 1), numbers());
            played[seat] = Some(changed);
            let result = settle(&settings, 1, played, wildcard).unwrap();
            assert_eq!(crowd.points(seat, changed), result.points[seat], "seat {seat} in {result:?}");
        }
    }
}
