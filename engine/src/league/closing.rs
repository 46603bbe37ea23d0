//! When a round closes, and when it is held instead.

use std::time::{Duration, Instant};

use gnumber_protocol::Hold;

use super::{
    Event, League, Phase, SeatKind,
    state::{Held, Round},
};
use crate::{draw_wildcard, settle};

/// A tick this long after the deadline means that the server was asleep, and numbers may be waiting in its sockets.
pub(super) const OVERSLEPT: Duration = Duration::from_millis(500);
const CLOSE_TIMES_KEPT: usize = 2000;

impl League {
    /// Starts the league, or closes or holds the open round, if it is time. Call it after commands, and at
    /// [`next_tick`](Self::next_tick).
    pub fn tick(&mut self, now: Instant) {
        if self.phase == Phase::Waiting && self.has_enough_players() {
            self.start(now);
        }
        if self.phase != Phase::Playing {
            return;
        }
        while self.round.first_awaited < self.seats.len() && !self.awaits(self.round.first_awaited) {
            self.round.first_awaited += 1;
        }
        if self.closes_by_clock() {
            return self.tick_by_clock(now);
        }
        if self.round.held.is_none() && !self.is_complete() && now >= self.ordinary_deadline() {
            let overslept = now > self.ordinary_deadline() + OVERSLEPT && self.expects_outsiders();
            if let Some(reason) = self.shortfall().or(overslept.then_some(Hold::Suspended)) {
                self.begin_hold(reason);
            }
        }
        // Sleeping through the wait for stragglers starts it again.
        let is_due_a_wait = |held: Held| held.until.is_none_or(|until| now > until + OVERSLEPT);
        if self.round.held.is_some_and(is_due_a_wait) && self.shortfall().is_none() {
            let until = Some(now + self.longest().max(self.patience()));
            self.round.held = self.round.held.map(|held| Held { until, ..held });
        }
        if self.next_tick().is_some_and(|due| now >= due) {
            self.close(now);
        }
    }

    /// When the open round is due to close or be held; none while only a command can move the league on.
    pub fn next_tick(&self) -> Option<Instant> {
        let earliest = self.round.opened + Duration::from_millis(self.settings.pace_ms);
        match self.phase {
            Phase::Playing if self.is_complete() => Some(earliest),
            Phase::Playing => self.deadline().map(|deadline| deadline.max(earliest)),
            _ => None,
        }
    }

    /// The latest that the open round will close; none while it is held without end.
    pub fn deadline(&self) -> Option<Instant> {
        match self.round.held {
            None => Some(self.ordinary_deadline()),
            Some(held) => held.until.into_iter().chain(held.released.filter(|_| self.round.has_numbers())).min(),
        }
    }

    /// Why the open round is held.
    pub fn hold(&self) -> Option<Hold> {
        self.round.held.filter(|_| self.phase == Phase::Playing).map(|held| held.reason)
    }

    /// Counts the open round's time from `now`, so that time spent storing the last result is not the players'.
    pub fn restart_clock(&mut self, now: Instant) {
        self.round.opened = now;
    }

    pub(super) fn longest(&self) -> Duration {
        Duration::from_millis(self.settings.deadline_ms.max(self.settings.pace_ms))
    }

    pub(super) fn ordinary_deadline(&self) -> Instant {
        self.round.opened + self.longest().saturating_sub(self.round.spent)
    }

    /// Asks for the open round again after an interruption, which must cost no outside player the round.
    pub(super) fn reopen(&mut self, reason: Hold, now: Instant) {
        self.restart_clock(now);
        self.round.spent = Duration::ZERO;
        self.round.held = None;
        self.round.passed.fill(false);
        self.round.first_awaited = 0;
        if !self.closes_by_clock() && self.expects_outsiders() {
            self.begin_hold(reason);
        }
        self.events.push(Event::Opened);
    }

    fn begin_hold(&mut self, reason: Hold) {
        self.round.held = Some(Held { reason, until: None, released: None });
        self.events.push(Event::Changed);
    }

    fn has_enough_players(&self) -> bool {
        let joined = || self.seats.iter().filter(|seat| seat.kind == SeatKind::Joined && !seat.removed).count();
        self.settings.start_when_players.is_some_and(|wanted| joined() >= wanted)
    }

    pub(super) fn has_outside_answer(&self) -> bool {
        (0..self.seats.len()).any(|seat| self.seats[seat].is_outside() && self.has_answered(seat))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.round.first_awaited == self.seats.len()
            && self.may_close_early()
            && if self.closes_by_clock() { self.is_entered() } else { self.round.has_numbers() }
    }

    pub(super) fn expects_outsiders(&self) -> bool {
        self.seats.iter().any(|seat| seat.is_outside() && !seat.benched)
    }

    /// Why the round cannot close with the answers that it has.
    fn shortfall(&self) -> Option<Hold> {
        let outside = || (0..self.seats.len()).filter(|&seat| self.seats[seat].is_outside());
        if !self.round.has_numbers() || (self.expects_outsiders() && !self.has_outside_answer()) {
            return Some(Hold::NoSubmissions);
        }
        let played = self.played();
        let regulars = || outside().filter(|&seat| played > 0 && self.attendance[seat].answered == played);
        let back = regulars().filter(|&seat| self.has_answered(seat)).count();
        let all = regulars().count();
        // Dividing keeps 7 of 25 at a quorum of 0.28, where multiplying would round up past 7.
        (all > 0 && (back as f64 / all as f64) < self.settings.quorum).then_some(Hold::Quorum)
    }

    pub(super) fn close(&mut self, now: Instant) {
        let charge = match self.round.held {
            None if self.closes_by_clock() => None,
            None => Some(now.saturating_duration_since(self.round.opened).min(self.longest())),
            Some(Held { released: Some(_), .. }) => Some(Duration::MAX),
            // These holds begin only after a whole ordinary round, which counts.
            Some(Held { reason: Hold::NoSubmissions | Hold::Quorum, .. }) => Some(self.longest()),
            Some(_) => None,
        };
        self.take_attendance(charge, now);
        let round = std::mem::replace(&mut self.round, Round::new(self.seats.len(), now));
        let passed =
            (0..self.seats.len()).filter(|&seat| round.passed[seat] && round.numbers[seat].is_none()).collect();
        let wildcard = draw_wildcard(&self.settings, &mut self.wildcards);
        let result = settle(&self.settings, self.next_round(), round.numbers, wildcard)
            .expect("a round without numbers is held, and never due to close");
        self.standings.record(&result);
        if self.close_times.len() == CLOSE_TIMES_KEPT {
            self.close_times.pop_front();
        }
        self.close_times.push_back(now);
        self.events.push(Event::Closed { result, passed });
        if self.played() == self.settings.rounds {
            return self.enter(Phase::Finished);
        }
        if self.is_closed_by_organiser() {
            return self.enter(Phase::Paused);
        }
        if round.held.is_some() {
            self.events.push(Event::Changed);
        }
        self.events.push(Event::Opened);
    }
}
