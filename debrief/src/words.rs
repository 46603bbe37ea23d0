//! Figures as a sentence says them.

/// A guess or a G, to three digits. It may be as small as 5e-324.
pub(crate) fn number(value: f64) -> String {
    if value != 0.0 && value < 0.001 {
        return format!("{value:.0e}");
    }
    let decimals = [10.0, 1.0, 0.1, 0.01].into_iter().filter(|&limit| value < limit).count() + 1;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", (100.0 * share).round() + 0.0)
}

/// A depth, to one decimal.
pub(crate) fn steps(depth: f64) -> String {
    format!("{:.1}", (10.0 * depth).round() / 10.0 + 0.0)
}

/// "1 round", "2 rounds"
pub(crate) fn count(amount: u64, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// "ada, bo and cy"
pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_three_digits_at_any_size() {
        let numbers = [0.0, 5e-324, 0.00123, 0.5, 4.567, 30.9, 50.0].map(super::number);
        assert_eq!(numbers, ["0", "5e-324", "0.00123", "0.5", "4.57", "30.9", "50"]);
    }
}
