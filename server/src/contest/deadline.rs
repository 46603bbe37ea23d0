//! `closes_at` and extensions: who may hand in, and when a contest starts by itself. These rules are handed the time.

use gnumber_engine::league::{Order, Phase};
use gnumber_protocol::{ErrorCode, Refusal, Text, quoted, text};
use jiff::{SignedDuration, Timestamp};

use super::{records::Obstacle, state::ContestState, view::ContestView};
use crate::model::Actor;

/// A deadline that is noticed later than this has passed while the server's machine was asleep.
const LATEST_NOTICE: SignedDuration = SignedDuration::from_mins(2);

impl ContestView {
    pub(super) fn closes_at(&self) -> Option<Timestamp> {
        self.settings().closes_at.as_ref()?.parse().ok()
    }

    /// Until when this seat may hand in, unless the organiser starts the final sooner.
    pub(super) fn deadline(&self, seat: usize) -> Option<Timestamp> {
        let closes_at = self.closes_at()?;
        Some(self.record.extensions.get(&seat).map_or(closes_at, |&until| until.max(closes_at)))
    }

    pub(super) fn takes_hand_ins(&self, seat: usize, now: Timestamp) -> bool {
        let has_missed_one = self.record.obstacle == Some(Obstacle::MissedDeadline);
        let closed_until = if has_missed_one { self.record.watched_until } else { now };
        self.record.phase == Phase::Waiting && self.deadline(seat).is_none_or(|deadline| deadline > closed_until)
    }

    /// The first deadline that the server has not seen pass.
    pub(super) fn next_deadline(&self) -> Option<Timestamp> {
        let is_watching = self.record.phase == Phase::Waiting && self.record.obstacle.is_none();
        let closes_at = self.closes_at().filter(|_| is_watching)?;
        let extended = self.extensions_after(closes_at).map(|(_, until)| until);
        extended.chain([closes_at]).filter(|&deadline| deadline > self.record.watched_until).min()
    }

    /// Nobody waits for a removed player.
    fn extensions_after(&self, time: Timestamp) -> impl Iterator<Item = (usize, Timestamp)> {
        let extensions = self.record.extensions.iter().map(|(&seat, &until)| (seat, until));
        extensions.filter(move |&(seat, until)| {
            until > time && self.entrants.get(seat).is_some_and(|entrant| !entrant.occupant.is_removed)
        })
    }
}

impl ContestState {
    /// Refuses to start while that would end someone's extension.
    pub(crate) fn check_no_extension_ends(&self, now: Timestamp) -> Result<(), Refusal> {
        let Some(closes_at) = self.view.closes_at().filter(|_| self.view.is_ladder()) else { return Ok(()) };
        let extended = self.view.extensions_after(now.max(closes_at));
        let names = Vec::from_iter(extended.map(|(seat, _)| self.view.entrants[seat].occupant.name.to_string()));
        if names.is_empty() {
            return Ok(());
        }
        let who = Text::list(names.iter().map(|name| quoted(name)));
        let message = text!("Starting now would end the extension of {who}. Wait for that, or confirm the start.", who);
        Err(Refusal::new(ErrorCode::NotRunning, message).because("extensions").with("names", names))
    }

    /// Changes `closes_at`, or without a time drops it.
    pub(crate) fn close_at(&mut self, time: Option<String>, actor: &Actor) -> Result<(), Refusal> {
        if self.view.record.phase != Phase::Waiting {
            return Err(Refusal::new(
                ErrorCode::NotRunning,
                text!("`closes_at` can change only until the contest starts."),
            ));
        }
        let action = time.as_ref().map_or(text!("drop closes_at"), |time| text!("set closes_at to {time}", time));
        self.schedule_mut().settings.closes_at = time;
        let record = self.record_mut();
        record.watched_until = Timestamp::now();
        record.obstacle = None;
        self.log(&action, actor);
        Ok(())
    }

    /// Lets one seat hand in until a later time. Without a time, it takes that back.
    pub(crate) fn extend(&mut self, seat: usize, until: Option<Timestamp>, actor: &Actor) -> Result<(), Refusal> {
        self.view.check_is_hosted()?;
        if self.view.record.phase != Phase::Waiting {
            return Err(Refusal::new(ErrorCode::NotRunning, text!("The final has started, so hand-ins are closed.")));
        }
        let no_deadline = text!("This contest has no `closes_at`, so everyone may hand in until you start it.");
        let closes_at = self.view.closes_at().ok_or_else(|| Refusal::bad_request(no_deadline))?;
        let who = self.describe(seat);
        match until {
            Some(until) if until <= closes_at => {
                let message = text!("`until` must be later than the time at which the contest closes.");
                return Err(Refusal::bad_request(message).in_field("until"));
            }
            Some(until) => {
                self.record_mut().extensions.insert(seat, until);
                self.log(&text!("extend to {until} the time of {who}", until = until.to_string(), who), actor);
            }
            None => {
                self.record_mut().extensions.remove(&seat);
                self.log(&text!("take back the extension of {who}", who), actor);
            }
        }
        Ok(())
    }

    /// Starts the contest once everyone's time is up, unless that would cost someone her mark.
    pub(super) fn watch_deadlines(&mut self, now: Timestamp) {
        if let Some(deadline) = self.view.next_deadline().filter(|&deadline| deadline <= now) {
            let was_away = self.loaded.is_some_and(|loaded| loaded > deadline) || now > deadline + LATEST_NOTICE;
            if was_away && self.view.is_hosted() {
                let action =
                    text!("keep hand-ins open, since none could be taken at {time}", time = deadline.to_string());
                return self.wait_for_organiser(Obstacle::MissedDeadline, action);
            }
            self.record_mut().watched_until = now;
        }
        let is_watching = self.view.record.phase == Phase::Waiting && self.view.record.obstacle.is_none();
        if !is_watching || self.view.closes_at().is_none() || self.view.next_deadline().is_some() {
            return;
        }
        if self.order(Order::Start, &Actor::Server).is_ok() {
            return;
        }
        if self.view.is_hosted() {
            self.wait_for_bots();
        } else {
            // Otherwise it would start with the first entrant who is added.
            self.schedule_mut().settings.closes_at = None;
            self.log(&text!("drop `closes_at`, since there are no entrants"), &Actor::Server);
        }
    }

    pub(super) fn wait_for_bots(&mut self) {
        self.wait_for_organiser(Obstacle::NoBots, text!("put off the final, since nobody has a bot that works"));
    }

    fn wait_for_organiser(&mut self, obstacle: Obstacle, action: Text) {
        self.set_phase(Phase::Waiting);
        self.record_mut().obstacle = Some(obstacle);
        self.log(&action, &Actor::Server);
    }
}
