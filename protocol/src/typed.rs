//! Numbers and factors as people write them.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::{Refusal, quoted, text};

/// A factor that is a fraction with at most this denominator is shown as one.
const LARGEST_DENOMINATOR: u32 = 1000;
/// A factor that is no longer than this in decimals, such as 0.618, is shown in them.
const SHORT_DECIMAL: usize = "0.123456".len();

/// A finite number in the digits of any script, with a decimal point or comma.
pub fn typed_number(text: &str) -> Option<f64> {
    in_ascii(text).replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

/// A factor, written as a decimal such as `0.618` or as a fraction such as `2/3`.
///
/// # Errors
/// `bad_request`, unless it is above 0 and at most 1.
pub fn parse_factor(text: &str) -> Result<f64, Refusal> {
    let factor = match text.split_once(['/', '／', '⁄']) {
        Some((above, below)) => typed_number(above).zip(typed_number(below)).map(|(above, below)| above / below),
        None => typed_number(text),
    };
    factor.filter(|&factor| is_factor(factor)).ok_or_else(|| {
        let message =
            text!("`factor` must be above 0 and at most 1, such as 0.618 or 2/3, not {text}.", text = quoted(text));
        Refusal::bad_request(message).in_field("factor")
    })
}

pub(crate) fn is_factor(factor: f64) -> bool {
    factor > 0.0 && factor <= 1.0
}

/// A factor as people say it: `0.618`, or `2/3`. [`parse_factor`] reads it back to the same bits.
pub fn factor_text(factor: f64) -> String {
    let decimal = factor.to_string();
    if decimal.len() <= SHORT_DECIMAL {
        return decimal;
    }
    for below in (2..=LARGEST_DENOMINATOR).map(f64::from) {
        let above = (factor * below).round();
        if above / below == factor {
            return format!("{above}/{below}");
        }
    }
    format!("{factor:?}")
}

/// The trimmed text, with the digits and signs of other scripts and keyboards replaced by those that Rust reads.
pub(crate) fn in_ascii(text: &str) -> String {
    let is_direction_mark = |c: &char| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}');
    let plain = |c| match c {
        '．' | '。' | '٫' => '.',
        '，' => ',',
        '－' | '−' => '-',
        '＋' => '+',
        _ if c.is_ascii() => c,
        _ => ascii_digit(c).unwrap_or(c),
    };
    text.chars().filter(|c| !is_direction_mark(c)).map(plain).collect::<String>().trim().to_owned()
}

/// Unicode keeps each script's digits in a row from 0 to 9. Some rows follow one another directly.
fn ascii_digit(digit: char) -> Option<char> {
    let is_digit = |c: &char| c.general_category() == GeneralCategory::DecimalNumber;
    let place = ('\0'..=digit).rev().take_while(is_digit).count().checked_sub(1)?;
    char::from_digit((place % 10) as u32, 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_any_script_are_numbers() {
        for text in ["29.5", " 29,5 ", "２９．５", "29。5", "\u{200f}٢٩٫٥", "۲۹.۵", "२९.५", "๒๙.๕", "𝟤𝟫.𝟧", "2.95e1"]
        {
            assert_eq!(typed_number(text), Some(29.5), "{text}");
        }
        for text in ["", "2²", "Ⅻ", "½", "1,2,3", "1 2", "NaN", "inf", "1e999"] {
            assert_eq!(typed_number(text), None, "{text}");
        }
    }

    #[test]
    fn a_factor_reads_as_it_was_written() {
        for text in ["2/3", "1/3", "5/7", "0.618", "0.5", "1", "0.6666667", "1e-300"] {
            assert_eq!(factor_text(parse_factor(text).unwrap()), text);
        }
        assert_eq!(parse_factor("２ ／ ３"), Ok(2.0 / 3.0));
        for text in ["3/2", "0/3", "2/0", "0/0", "2/", "1/2/3", "-0.5", "two thirds"] {
            assert!(parse_factor(text).is_err(), "{text}");
        }
    }
}
