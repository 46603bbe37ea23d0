//! Whether a new bot is better than an old one, from leagues that each played in the same seat.
//!
//! Student's interval is right only if it is looked at once: looking after each of 500 leagues would call equal bots
//! different about half the time. This one is a confidence sequence, which holds at all looks together. It inverts the
//! t-test's likelihood ratio, averaged over effects that are normally distributed. That ratio is a martingale, so by
//! Ville's inequality it ever reaches 20 at most one time in twenty.

use gnumber_protocol::answers::{Comparison, Verdict};

use crate::luck::mean_of;

const FALSE_ALARMS: f64 = 0.05;
/// The weight, in leagues, of the belief that the effect is small. The interval is at its best near 8 times as many.
const PRIOR_LEAGUES: f64 = 10.0;

/// Each pair is the old and the new bot's points in one league. Call it as often as you like, and stop at any time.
///
/// Pairs must come in the order in which their leagues were drawn: those that end first may be a bot's worst.
pub fn compare(pairs: &[[f64; 2]]) -> Comparison {
    let old = Vec::from_iter(pairs.iter().map(|[old, _]| *old));
    let new = Vec::from_iter(pairs.iter().map(|[_, new]| *new));
    let gains = Vec::from_iter(pairs.iter().map(|[old, new]| new - old));
    let difference = mean_of(&gains);
    let squares = Vec::from_iter(gains.iter().map(|gain| (gain - difference) * (gain - difference)));
    let margin = margin_in_deviations(pairs.len()).map(|deviations| deviations * mean_of(&squares).sqrt());
    let interval = margin.map(|margin| [difference - margin, difference + margin]);
    let verdict = match interval {
        Some([low, _]) if low > 0.0 => Verdict::Better,
        Some([_, high]) if high < 0.0 => Verdict::Worse,
        _ => Verdict::Unclear,
    };
    Comparison { verdict, difference, interval, old: mean_of(&old), new: mean_of(&new), leagues: pairs.len() }
}

/// None while no difference could be told from luck.
///
/// With n leagues, a prior of c, a standard deviation s and a mean that is d from the truth, the ratio is
/// √(c / (n + c)) · (1 − n / (n + c) · d² / (s² + d²)) ^ (−n / 2). This solves it for d / s.
fn margin_in_deviations(leagues: usize) -> Option<f64> {
    let leagues = leagues as f64;
    let weight = leagues / (leagues + PRIOR_LEAGUES);
    let root = libm::pow(FALSE_ALARMS * FALSE_ALARMS * (1.0 - weight), 1.0 / leagues);
    let share = (1.0 - root) / weight;
    (share < 1.0).then(|| (share / (1.0 - share)).sqrt())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Looks after every league, until it is settled.
    fn watched(margin: f64, mut league: impl FnMut() -> [f64; 2]) -> Comparison {
        let mut pairs = Vec::new();
        loop {
            pairs.push(league());
            let comparison = compare(&pairs);
            if comparison.is_settled(margin) || pairs.len() == 200 {
                return comparison;
            }
        }
    }

    fn bell(rng: &mut ChaCha8Rng) -> f64 {
        rng.random_range(10.0..30.0) + rng.random_range(10.0..30.0)
    }

    fn windfalls(rng: &mut ChaCha8Rng) -> f64 {
        if rng.random_bool(0.05) { 250.0 } else { bell(rng) }
    }

    fn rare_wins(rng: &mut ChaCha8Rng) -> f64 {
        f64::from(rng.random_bool(0.1))
    }

    #[test]
    fn equal_bots_are_called_different_at_most_one_time_in_twenty() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for points in [bell, windfalls, rare_wins] {
            let verdicts = (0..400).map(|_| watched(0.0, || [points(&mut rng), points(&mut rng)]).verdict);
            let alarms = verdicts.filter(|&verdict| verdict != Verdict::Unclear).count();
            assert!(alarms <= 20, "{alarms}");
        }
    }

    #[test]
    fn a_tenth_more_points_is_found_either_way_round() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for (factors, verdict) in [([1.0, 1.1], Verdict::Better), ([1.1, 1.0], Verdict::Worse)] {
            let mut league = || factors.map(|factor| factor * bell(&mut rng));
            let found = (0..100).filter(|_| watched(Comparison::USUAL_MARGIN, &mut league).verdict == verdict).count();
            assert!(found >= 90, "{found}");
        }
    }

    #[test]
    fn at_the_edge_of_the_interval_the_likelihood_ratio_is_twenty() {
        let gains = Vec::from_iter((0..40).map(|league| f64::from(league % 7)));
        let [low, _] = compare(&Vec::from_iter(gains.iter().map(|&gain| [0.0, gain]))).interval.unwrap();
        let sum: f64 = gains.iter().map(|gain| gain - low).sum();
        let squares: f64 = gains.iter().map(|gain| (gain - low).powi(2)).sum();
        let ratio = f64::sqrt(10.0 / 50.0) * (1.0 - sum * sum / (50.0 * squares)).powi(-20);
        assert!((ratio - 20.0).abs() < 1e-9, "{ratio}");
    }

    #[test]
    fn a_few_leagues_prove_nothing() {
        for leagues in 0..10 {
            assert_eq!(compare(&vec![[0.0, 300.0]; leagues]).interval, None);
        }
        let same = watched(Comparison::USUAL_MARGIN, || [40.0, 40.0]);
        assert_eq!((same.verdict, same.leagues), (Verdict::Unclear, 30));
    }
}
