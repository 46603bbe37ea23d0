//! What a hand-in printed in each round. If that is too much, every round keeps its beginning.

use std::collections::BTreeMap;

use gnumber_protocol::runner::{PRINTED_BYTES, Printed};

/// The most that is kept of one round.
pub(super) const ROUND_BYTES: usize = 4000;
/// A traceback says its cause last, so the first few rounds with an error are never shortened.
const ERRORS_KEPT_WHOLE: usize = 4;
const CUT: &str = "…";

#[derive(Clone, Debug)]
pub(crate) struct ByRound {
    texts: BTreeMap<u64, String>,
    bytes: usize,
    /// How much of a round is kept. It falls as the rounds add up.
    round_bytes: usize,
    kept_whole: Vec<u64>,
}

impl Default for ByRound {
    fn default() -> Self {
        Self { texts: BTreeMap::new(), bytes: 0, round_bytes: ROUND_BYTES, kept_whole: Vec::new() }
    }
}

impl ByRound {
    pub(super) fn add(&mut self, round: u64, text: &str, has_error: bool) {
        if text.is_empty() {
            return;
        }
        if has_error && self.kept_whole.len() < ERRORS_KEPT_WHOLE {
            self.kept_whole.push(round);
        }
        let most = if self.kept_whole.contains(&round) { ROUND_BYTES } else { self.round_bytes };
        let kept = self.texts.entry(round).or_default();
        self.bytes -= kept.len();
        kept.push_str(text);
        shorten(kept, most);
        self.bytes += kept.len();
        self.shrink_to(PRINTED_BYTES);
    }

    /// Adds what another start of the same program printed.
    pub(super) fn append(&mut self, other: Self) {
        for (round, text) in &other.texts {
            self.add(*round, text, other.kept_whole.contains(round));
        }
    }

    /// In the order of the rounds, with at most `most_bytes` of text in all.
    pub(crate) fn within(mut self, most_bytes: usize) -> Vec<Printed> {
        self.shrink_to(most_bytes);
        let texts = self.texts.into_iter().filter(|(_, text)| !text.is_empty());
        texts.map(|(round, text)| Printed { round, text }).collect()
    }

    fn shrink_to(&mut self, most_bytes: usize) {
        while self.bytes > most_bytes && self.round_bytes > 0 {
            self.round_bytes = self.round_bytes * 7 / 8;
            for (round, text) in &mut self.texts {
                if !self.kept_whole.contains(round) {
                    shorten(text, self.round_bytes);
                }
            }
            self.bytes = self.texts.values().map(String::len).sum();
        }
    }
}

fn shorten(text: &mut String, most_bytes: usize) {
    if text.len() > most_bytes {
        let room = most_bytes.saturating_sub(CUT.len());
        let beginning = &text[..text.floor_char_boundary(room)];
        *text = if room == 0 { String::new() } else { format!("{beginning}{CUT}") };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_talkative_bot_keeps_the_beginning_of_every_round_and_all_of_its_traceback() {
        let mut by_round = ByRound::default();
        let traceback = format!("{}NameError\n", "  File\n".repeat(200));
        for round in 1..=300 {
            by_round.add(round, &format!("round {round}: {}", "é".repeat(500)), false);
        }
        by_round.add(301, &traceback, true);
        let printed = by_round.within(PRINTED_BYTES);
        assert!(printed.iter().map(|it| it.text.len()).sum::<usize>() <= PRINTED_BYTES);
        for (round, kept) in (1..=300).zip(&printed) {
            assert!(kept.text.starts_with(&format!("round {round}: éé")) && kept.text.ends_with("é…"), "{kept:?}");
        }
        assert_eq!(printed[300], Printed { round: 301, text: traceback });
    }
}
