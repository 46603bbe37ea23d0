use fsum::FSum;

/// The true sum, rounded once, as Python's `math.fsum` gives it.
pub(crate) fn exact_sum(numbers: impl Iterator<Item = f64> + Clone) -> f64 {
    // Two floats hold the sum exactly unless the numbers differ vastly in size, and they are several times quicker.
    let (high, low, is_exact) = numbers.clone().fold((0.0, 0.0, true), |(high, low, is_exact), number| {
        let (high, carry) = add_with_error(high, number);
        let (low, lost) = add_with_error(low, carry);
        (high, low, is_exact & (lost == 0.0))
    });
    if is_exact { high + low } else { FSum::with_all(numbers).value() }
}

/// Knuth's two-sum: the rounded sum, and what the rounding left out.
#[inline]
fn add_with_error(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part_of_b = sum - a;
    (sum, (a - (sum - part_of_b)) + (b - part_of_b))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_tiny_number_can_break_a_tie_in_the_rounding() {
        let half_step = f64::EPSILON / 2.0;
        assert_eq!(exact_sum([1.0, half_step].into_iter()), 1.0);
        assert_eq!(exact_sum([1.0, half_step, 5e-324].into_iter()), 1.0 + f64::EPSILON);
    }

    #[test]
    fn the_quick_way_gives_the_same_bits_as_the_general_one() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for spread in (0..1100).flat_map(|spread| [spread, spread % 70]) {
            let numbers: Vec<f64> =
                (0..30).map(|_| libm::ldexp(rng.random(), 6 - rng.random_range(0..=spread))).collect();
            assert_eq!(exact_sum(numbers.iter().copied()), FSum::with_all(&numbers).value(), "{numbers:?}");
        }
    }
}
