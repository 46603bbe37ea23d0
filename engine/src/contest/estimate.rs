//! One entrant's score from her heats, and how far luck could move it.
//!
//! The middle half is a trimmed mean. Its variance is Yuen's: each heat that is left out stands in as the nearest one
//! that is kept, and only the kept heats count as evidence. With nothing left out, these are Student's and Welch's tests.

use std::collections::BTreeMap;

use gnumber_protocol::answers::Measure;

use crate::luck::{student_t_975, variance_of_mean};

pub(super) struct Estimate {
    pub(super) score: f64,
    /// The heats whose mean is the score.
    pub(super) kept_heats: Vec<u32>,
    /// By heat: her points, brought within the range of the kept heats.
    clamped: BTreeMap<u32, f64>,
    /// Whether her heats differ although the kept ones do not. Those then say nothing of her luck.
    hides_its_spread: bool,
}

impl Estimate {
    pub(super) fn new(points: &BTreeMap<u32, f64>, measure: Measure) -> Self {
        let left_out = match measure {
            Measure::Middle => points.len() / 4,
            Measure::Mean => 0,
        };
        let mut heats = Vec::from_iter(points.keys().copied());
        heats.sort_by(|a, b| points[a].total_cmp(&points[b]));
        let kept_heats = heats[left_out..heats.len() - left_out].to_vec();
        let (Some(worst), Some(best)) = (kept_heats.first(), kept_heats.last()) else {
            return Self { score: 0.0, kept_heats, clamped: BTreeMap::new(), hides_its_spread: false };
        };
        let total: f64 = kept_heats.iter().map(|heat| points[heat]).sum();
        let clamped: BTreeMap<_, _> =
            points.iter().map(|(&heat, value)| (heat, value.clamp(points[worst], points[best]))).collect();
        let hides_its_spread = points[worst] == points[best] && clamped != *points;
        Self { score: total / kept_heats.len() as f64, kept_heats, clamped, hides_its_spread }
    }

    /// The 95% interval. One heat gives none.
    pub(super) fn interval(&self) -> Option<[f64; 2]> {
        let margin =
            self.variance().filter(|_| !self.hides_its_spread)?.sqrt() * student_t_975(self.kept_heats.len() - 1);
        Some([self.score - margin, self.score + margin])
    }

    pub(super) fn lead_could_be_luck(&self, other: &Self) -> bool {
        let Some(variance) = self.variance_of_lead(other) else { return true };
        let freedom = self.kept_heats.len().min(other.kept_heats.len()) - 1;
        self.score - other.score <= student_t_975(freedom) * variance.sqrt()
    }

    fn variance(&self) -> Option<f64> {
        variance_of_mean(&Vec::from_iter(self.clamped.values().copied()), self.kept_heats.len())
    }

    /// Two who have the same heats met the same built-in bots, and perhaps each other, so their lead is taken heat by heat.
    fn variance_of_lead(&self, other: &Self) -> Option<f64> {
        if !self.clamped.keys().eq(other.clamped.keys()) {
            return Some(self.variance()? + other.variance()?);
        }
        let leads = Vec::from_iter(self.clamped.iter().map(|(heat, own)| own - other.clamped[heat]));
        variance_of_mean(&leads, self.kept_heats.len())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn middle(points: impl IntoIterator<Item = f64>) -> Estimate {
        Estimate::new(&(1..).zip(points).collect(), Measure::Middle)
    }

    /// Twenty heats around 50 + `skill`. One in ten is a windfall or a disaster.
    fn lucky_heats(skill: f64, rng: &mut ChaCha8Rng) -> Estimate {
        middle((0..20).map(|_| {
            let spread = if rng.random_bool(0.1) { 200.0 } else { 20.0 };
            50.0 + skill + rng.random_range(-spread..spread)
        }))
    }

    #[test]
    fn the_middle_leaves_out_a_quarter_at_each_end_rounded_down() {
        assert_eq!(middle([1.0, 2.0, 300.0]).score, 101.0);
        assert_eq!(middle([300.0, 4.0, 0.0, 2.0]).score, 3.0);
        let seven = middle([300.0, 1.0, 2.0, -50.0, 3.0, 4.0, 10.0]);
        assert_eq!(seven.score, 4.0);
        assert_eq!(seven.kept_heats, [2, 3, 5, 6, 7]);
    }

    #[test]
    fn a_heat_that_is_left_out_does_not_widen_the_interval() {
        let plain = middle([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        let helped = middle([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 300.0, 300.0]);
        assert_eq!(plain.interval(), helped.interval());
        // Clamped, the heats are 3, 3, 3, 4, 5, 6, 6 and 6. Their squares add up to 14, and four are kept.
        let [_, high] = plain.interval().unwrap();
        assert!((high - 4.5 - 3.182 * f64::sqrt(14.0 / 12.0)).abs() < 1e-12, "{high}");
    }

    #[test]
    fn heats_that_differ_never_give_an_interval_of_no_width() {
        assert_eq!(middle([1.0, 1.0, 0.0, 1.0]).interval(), None);
        assert_eq!(middle([1.0; 4]).interval(), Some([1.0, 1.0]));
    }

    #[test]
    fn the_interval_holds_the_true_score_95_times_in_100() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut held = 0;
        for _ in 0..2000 {
            let [low, high] = lucky_heats(0.0, &mut rng).interval().unwrap();
            held += usize::from((low..high).contains(&50.0));
        }
        assert!((1860..=1940).contains(&held), "{held}");
    }

    #[test]
    fn equals_are_tied_95_times_in_100_and_a_better_bot_is_not() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut equals_tied = 0;
        let mut better_tied = 0;
        for _ in 0..1000 {
            let one = lucky_heats(0.0, &mut rng);
            let other = lucky_heats(0.0, &mut rng);
            equals_tied += usize::from(one.lead_could_be_luck(&other) && other.lead_could_be_luck(&one));
            better_tied += usize::from(lucky_heats(30.0, &mut rng).lead_could_be_luck(&one));
        }
        assert!((930..=980).contains(&equals_tied), "{equals_tied}");
        assert!(better_tied <= 30, "{better_tied}");
    }
}
