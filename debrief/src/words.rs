//! Figures as a sentence says them.

/// A guess or a G, to three digits. It may be as small as 5e-324.
pub(crate) fn number(value: f64) -> String {
    if value != 0.0 && value < 0.001 {
        return format!("{value:.0e}");
    }
    let decimals = [10.0, 1.0, 0.1, 0.01].into_iter().filter(|&limit| value < limit).count() + 1;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A guess as its player typed it, so that she knows it again. A bot's long one is rounded.
pub(crate) fn exact(value: f64) -> String {
    const MOST_TYPED_CHARS: usize = 7;
    Some(value.to_string()).filter(|typed| typed.len() <= MOST_TYPED_CHARS).unwrap_or_else(|| number(value))
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", (100.0 * share).round() + 0.0)
}

/// A depth, to one decimal. That of the number 0 is infinite.
pub(crate) fn steps(depth: f64) -> String {
    if depth.is_infinite() { "∞".to_owned() } else { format!("{:.1}", (10.0 * depth).round() / 10.0 + 0.0) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_three_digits_at_any_size() {
        let numbers = [0.0, 5e-324, 0.00123, 0.5, 4.567, 30.9, 50.0].map(super::number);
        assert_eq!(numbers, ["0", "5e-324", "0.00123", "0.5", "4.57", "30.9", "50"]);
    }
}
