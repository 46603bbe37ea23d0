//! Rounds that close by the clock alone, with no quorum, holds or benching.

use std::time::{Duration, Instant};

use gnumber_protocol::Entry;

use super::{Closing, Event, League, closing::OVERSLEPT};

impl League {
    /// Someone is following the open round, so a league that closes by the clock counts it even if only built-in bots enter it.
    pub fn watch(&mut self) {
        self.round.is_watched = true;
    }

    pub(super) fn closes_by_clock(&self) -> bool {
        self.closing != Closing::Quorum || self.is_closed_by_organiser()
    }

    /// Whether a round that has every seat's answer need not wait for its deadline.
    pub(super) fn may_close_early(&self) -> bool {
        match self.closing {
            _ if self.is_closed_by_organiser() => false,
            Closing::Quorum => true,
            Closing::Clock => false,
            Closing::ClockOrFull => {
                self.settings.entry == Entry::Roster || self.seats_taken() >= self.settings.max_players
            }
        }
    }

    pub(super) fn tick_by_clock(&mut self, now: Instant) {
        let Some(due) = self.next_tick().filter(|&due| now >= due) else { return };
        let overslept = now > due + OVERSLEPT && !self.is_complete();
        if self.is_entered() && !overslept {
            self.close(now);
        } else {
            self.restart_clock(now);
            self.round.spent = Duration::ZERO;
            // A server that was a second late must not add a day to a homework.
            if overslept && self.is_closed_by_organiser() {
                self.keep_deadline(Duration::ZERO, now);
            }
            self.events.push(Event::Opened);
        }
    }

    /// Built-in bots do not play on while nobody is there, which would fill the store.
    pub(super) fn is_entered(&self) -> bool {
        let has_only_bots_to_wait_for = self.is_closed_by_organiser() && !self.expects_outsiders();
        self.round.has_numbers() && (self.round.is_watched || self.has_outside_answer() || has_only_bots_to_wait_for)
    }
}
