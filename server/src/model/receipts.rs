//! What became of each of a seat's rounds.
//!
//! Most rounds go as the one before did, so an entry is stored only when that changes, or when a submission is late
//! or refused. A seat that plays every round, or none, costs nothing.

use std::{collections::HashMap, ops::RangeInclusive, time::Duration};

use gnumber_protocol::{Outcome, Receipt, Refusal};
use serde::{Deserialize, Serialize};

const REASON_CHARS: usize = 200;

/// A seat's running totals.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ReceiptTotals {
    pub(crate) late: u64,
    pub(crate) refused: u64,
    last_refused: u64,
    entries: u64,
    /// How its rounds have been going.
    pub(crate) usual: Outcome,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ReceiptEntry {
    pub(crate) number: u64,
    /// From this round on, rounds went as `usual`.
    from: u64,
    usual: Outcome,
    incident: Option<Receipt>,
}

impl Default for ReceiptTotals {
    fn default() -> Self {
        Self { late: 0, refused: 0, last_refused: 0, entries: 0, usual: Outcome::Played }
    }
}

impl ReceiptTotals {
    /// The closing `round` went otherwise than the one before.
    pub(crate) fn changed(&mut self, round: u64, outcome: Outcome) -> ReceiptEntry {
        self.usual = outcome;
        self.entry(round, None)
    }

    pub(crate) fn came_late(&mut self, open: u64, round: u64, by: Option<Duration>) -> ReceiptEntry {
        self.late += 1;
        let mut receipt = Receipt::new(round, Outcome::Late);
        receipt.late_ms = by.map(|by| (by.as_millis() as u64).max(1));
        self.entry(open, Some(receipt))
    }

    /// Only a round's first refusal is kept, so that a flood writes nothing.
    pub(crate) fn has_refusal_in(&self, round: u64) -> bool {
        self.last_refused >= round
    }

    pub(crate) fn was_refused(&mut self, open: u64, refusal: &Refusal) -> ReceiptEntry {
        self.refused += 1;
        self.last_refused = open;
        let mut receipt = Receipt::new(open, Outcome::Refused);
        receipt.reason = Some(refusal.message.shortened(REASON_CHARS));
        self.entry(open, Some(receipt))
    }

    fn entry(&mut self, from: u64, incident: Option<Receipt>) -> ReceiptEntry {
        self.entries += 1;
        ReceiptEntry { number: self.entries - 1, from, usual: self.usual, incident }
    }
}

/// The first round that these entries, oldest first, can still account for.
pub(crate) fn first_known(entries: &[ReceiptEntry]) -> u64 {
    entries.first().filter(|oldest| oldest.number > 0).map_or(1, |oldest| oldest.from + 1)
}

/// A receipt for each of these closed rounds.
pub(crate) fn expand(entries: &[ReceiptEntry], rounds: RangeInclusive<u64>) -> Vec<Receipt> {
    let mut incidents: HashMap<u64, Vec<&Receipt>> = HashMap::new();
    for incident in entries.iter().filter_map(|entry| entry.incident.as_ref()) {
        incidents.entry(incident.round).or_default().push(incident);
    }
    let receipt = |round| {
        let before = &entries[..entries.partition_point(|entry| entry.from <= round)];
        let mut receipt = Receipt::new(round, before.last().map_or(Outcome::Played, |entry| entry.usual));
        for incident in incidents.get(&round).into_iter().flatten() {
            if receipt.outcome != Outcome::Played {
                receipt.outcome = incident.outcome;
            }
            receipt.late_ms = receipt.late_ms.or(incident.late_ms);
            receipt.reason = receipt.reason.or_else(|| incident.reason.clone());
        }
        receipt
    };
    rounds.map(receipt).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_expand_to_a_receipt_a_round_even_once_the_oldest_are_gone() {
        use Outcome::{Late, Offline, Played, Refused, Silent};
        let mut totals = ReceiptTotals::default();
        let refusal = Refusal::bad_request("No.");
        let entries = [
            totals.was_refused(2, &refusal),
            totals.changed(3, Silent),
            totals.came_late(5, 3, Some(Duration::from_millis(40))),
            totals.was_refused(5, &refusal),
            totals.changed(7, Offline),
        ];
        let receipts = expand(&entries, first_known(&entries)..=8);
        let outcomes: Vec<_> = receipts.iter().map(|receipt| receipt.outcome).collect();
        assert_eq!(outcomes, [Played, Played, Late, Silent, Refused, Silent, Offline, Offline]);
        assert_eq!((receipts[1].reason.as_deref(), receipts[2].late_ms), (Some("No."), Some(40)));
        assert_eq!(expand(&entries[2..], first_known(&entries[2..])..=8), receipts[5..]);
    }
}
