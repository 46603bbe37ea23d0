//! Reading what a program printed.

use gnumber_protocol::{Guess, Settings, Text, quoted, text};
use gnumber_sdk::Move;

/// The first line of `output`, without a byte order mark or a line end.
pub(super) fn first_line(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output);
    text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default().to_owned()
}

/// A `cmd:` bot's line: its move, what is wrong with an attempt at one, or none for a line that is no attempt.
pub(crate) fn of_command(line: &str) -> Option<Result<Move, Text>> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_numeric = |word: &&str| word.trim_matches(['[', ']', '(', ')', ',']).replace(',', "").parse::<f64>().is_ok();
    let is_nothing = |word: &str| matches!(word, "None" | "null" | "undefined");
    match words[..] {
        [word] if word.eq_ignore_ascii_case("skip") => Some(Ok(Move::Skip)),
        [word] if is_numeric(&word) || is_nothing(word) => Some(number(word).map(Move::One)),
        [first, second] if words.iter().all(is_numeric) => Some(two(first, second)),
        [_, _, _, ..] if words.iter().all(is_numeric) => {
            Some(Err(text!("It printed {count} numbers. Print one, or two with a space between.", count = words.len())))
        }
        _ => None,
    }
}

/// A classic bot's first line, as strictly as the contest's own runner read it.
pub(crate) fn of_classic(line: &str) -> Result<Move, Text> {
    let mut fields = line.split('\t');
    match (fields.next(), fields.next()) {
        (Some(first), Some(second)) => two(first, second),
        _ => {
            Err(text!("Its first line is {line}. It must be two numbers with a tab between them.", line = quoted(line)))
        }
    }
}

/// The move, unless a league with these settings would refuse it.
pub(super) fn in_range(chosen: Move, settings: &Settings) -> Result<Move, Text> {
    chosen.numbers(settings).map(|_| chosen).map_err(|refusal| refusal.message)
}

fn two(first: &str, second: &str) -> Result<Move, Text> {
    Ok(Move::Two(number(first)?, number(second)?))
}

fn number(word: &str) -> Result<f64, Text> {
    word.parse().map(Guess::get).map_err(|refusal| refusal.message)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_commands_line_is_a_move_a_mistake_or_chatter() {
        for (line, expected) in [("12.5", Move::One(12.5)), (" 1e-7\t50 ", Move::Two(1e-7, 50.0)), ("skip", Move::Skip)]
        {
            assert_eq!(of_command(line), Some(Ok(expected)));
        }
        for (line, fix) in [
            ("12,5", "decimal comma"),
            ("nan", "NaN"),
            ("101", "range"),
            ("None", "not a number"),
            ("1 2 3", "3 numbers"),
        ] {
            assert!(of_command(line).unwrap().unwrap_err().contains(fix), "{line}");
        }
        for line in ["", "thinking", "G was 12.5", "round 5"] {
            assert_eq!(of_command(line), None);
        }
    }

    #[test]
    fn a_classic_line_needs_two_legal_numbers_and_a_tab() {
        for output in ["10\t20", "10\t20\r\nmore", "\u{feff}10.0 \t 2e1\tignored\n"] {
            assert_eq!(of_classic(&first_line(output.as_bytes())), Ok(Move::Two(10.0, 20.0)), "{output:?}");
        }
        for output in ["", "10", "10 20", "10\t-1", "101\t20", "10\t", "\n10\t20", "1,5\t20"] {
            assert!(of_classic(&first_line(output.as_bytes())).is_err(), "{output:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whatever_is_read_as_a_move_is_legal(line in r"[-+0-9eE.,\t nainf\[\]\x00\x1bé]{0,12}") {
            let mut settings = gnumber_sdk::Settings::default();
            settings.numbers = 2;
            settings.range = gnumber_sdk::Range::Closed;
            for answer in of_command(&line).into_iter().chain([of_classic(&line)]) {
                match answer {
                    Ok(chosen) => prop_assert!(chosen.numbers(&settings).is_ok()),
                    Err(message) => prop_assert!(!message.contains(char::is_control)),
                }
            }
        }
    }
}
