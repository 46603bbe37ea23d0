//! The rules of a hosted contest's time: who may hand in, and which jobs still matter.

use gnumber_engine::league::Phase;
use jiff::{SignedDuration, Timestamp};

use super::{
    ledger::Ledger,
    records::{Bot, LeaseRecord, Stage, Task},
};

/// The final waits this long after the last deadline, for what has arrived in time and is still being unpacked.
const TIME_TO_UNPACK: SignedDuration = SignedDuration::from_secs(5);

/// What hosted play needs to know of a contest, at one moment.
#[derive(Clone)]
pub(crate) struct Terms {
    pub(crate) phase: Phase,
    pub(crate) heats: u32,
    pub(crate) closed_heats: u32,
    pub(crate) group_size: usize,
    pub(crate) seed: u64,
    pub(crate) closes_at: Option<Timestamp>,
    /// Those that have not been removed.
    pub(crate) seats: Vec<usize>,
}

impl Terms {
    /// Until when this seat may hand in, unless the organiser starts the final sooner.
    pub(crate) fn deadline(&self, ledger: &Ledger, seat: usize) -> Option<Timestamp> {
        let extension = ledger.closing().extensions.get(&seat);
        self.closes_at.map(|closes_at| extension.map_or(closes_at, |&until| until.max(closes_at)))
    }

    pub(crate) fn is_open(&self, ledger: &Ledger, seat: usize, now: Timestamp) -> bool {
        self.phase == Phase::Waiting && self.deadline(ledger, seat).is_none_or(|deadline| now < deadline)
    }

    /// Whether the final should start by itself: everyone's time is up.
    pub(super) fn is_due(&self, ledger: &Ledger, now: Timestamp) -> bool {
        let now = now - TIME_TO_UNPACK;
        let is_past = self.phase == Phase::Waiting && self.closes_at.is_some_and(|closes_at| closes_at <= now);
        is_past && !self.seats.is_empty() && !self.seats.iter().any(|&seat| self.is_open(ledger, seat, now))
    }

    /// Whether a job's result would still be of use.
    pub(super) fn wants(&self, lease: &LeaseRecord) -> bool {
        match (&lease.task, self.phase) {
            (_, Phase::Finished) => false,
            (Task::League(Stage::Ladder { .. }, _), phase) => {
                phase == Phase::Waiting && lease.group_size == self.group_size
            }
            _ => true,
        }
    }

    pub(super) fn has_closed(&self, stage: Stage) -> bool {
        matches!(stage, Stage::Final { heat, .. } if heat <= self.closed_heats)
    }

    pub(crate) fn working_bots(&self, ledger: &Ledger) -> Vec<Bot> {
        self.seats.iter().filter_map(|&seat| ledger.playing(seat)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_keeps_one_seat_open_and_the_final_waiting() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let (phase, closes_at) = (Phase::Waiting, Some(at(100)));
        let mut terms =
            Terms { phase, heats: 1, closed_heats: 0, group_size: 4, seed: 0, closes_at, seats: vec![0, 1] };
        let mut ledger = Ledger::default();
        ledger.edit_closing(|closing| closing.extensions.extend([(1, at(200))]));
        let state = |terms: &Terms, now| {
            ([0, 1].map(|seat| terms.is_open(&ledger, seat, at(now))), terms.is_due(&ledger, at(now)))
        };
        assert_eq!(state(&terms, 99), ([true, true], false));
        assert_eq!(state(&terms, 100), ([false, true], false));
        assert_eq!(state(&terms, 200), ([false, false], false), "her last upload may still be on its way");
        assert_eq!(state(&terms, 205), ([false, false], true));
        terms.seats.pop();
        assert!(state(&terms, 105).1, "nobody waits for a removed player");
        terms.phase = Phase::Playing;
        assert_eq!(state(&terms, 0), ([false, false], false));
    }
}
