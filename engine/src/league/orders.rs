//! What the organiser can tell a league to do.

use std::time::{Duration, Instant};

use gnumber_protocol::{ErrorCode, Hold, Refusal, Text, ToText, text};

use super::{
    Event, League, Phase,
    state::{Held, Round},
};

/// An organiser's order. Repeating one is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Opens round 1.
    Start,
    /// Stops the clock. Accepted numbers stand.
    Pause,
    /// Ends a pause, or has a held league play on without the missing seats.
    Resume,
    /// Ends the league. The open round is scored where the organiser closes rounds, and otherwise discarded.
    Stop,
}

impl ToText for Order {
    fn to_text(&self) -> Text {
        match self {
            Self::Start => text!("an order|start"),
            Self::Pause => text!("an order|pause"),
            Self::Resume => text!("an order|resume"),
            Self::Stop => text!("an order|stop"),
        }
    }
}

impl League {
    /// Carries out an order.
    ///
    /// # Errors
    /// `not_running`, if the league's state rules it out.
    pub fn order(&mut self, order: Order, now: Instant) -> Result<(), Refusal> {
        match (order, self.phase) {
            (Order::Start, Phase::Playing) | (Order::Pause, Phase::Paused) | (Order::Stop, Phase::Finished) => {}
            (Order::Start, Phase::Waiting) => self.start(now),
            (Order::Pause, Phase::Playing) => self.enter(Phase::Paused),
            (Order::Resume, Phase::Playing) => self.release(now),
            (Order::Resume, Phase::Paused) => {
                self.enter(Phase::Playing);
                self.reopen(Hold::Pause, now);
            }
            (Order::Stop, _) => {
                if self.is_closed_by_organiser() && self.is_entered() {
                    self.close(now);
                }
                self.round = Round::new(self.seats.len(), now);
                self.enter(Phase::Finished);
            }
            (_, phase) => {
                let fix = match phase {
                    Phase::Waiting => text!("Start it first."),
                    Phase::Finished => text!("Run it again under a new id."),
                    Phase::Paused | Phase::Playing => text!("Use resume."),
                };
                let message = text!("Cannot {order} a league that is {state}. {fix}", order, state = self.state(), fix);
                return Err(Refusal::new(ErrorCode::NotRunning, message));
            }
        }
        Ok(())
    }

    /// Changes `pace_ms` and `deadline_ms`. The open round's clock starts again, with the whole of the new deadline.
    ///
    /// # Errors
    /// `bad_request`, if either is out of range.
    pub fn retime(&mut self, pace_ms: u64, deadline_ms: u64, now: Instant) -> Result<(), Refusal> {
        let mut settings = self.settings.clone();
        (settings.pace_ms, settings.deadline_ms) = (pace_ms, deadline_ms);
        settings.validate()?;
        if settings != self.settings {
            self.settings = settings;
            self.restart_clock(now);
            self.round.spent = Duration::ZERO;
            self.round.held = self.round.held.map(|held| Held { until: None, ..held });
            self.events.push(Event::Changed);
        }
        Ok(())
    }

    pub(super) fn start(&mut self, now: Instant) {
        self.enter(Phase::Playing);
        self.restart_clock(now);
        self.events.push(Event::Opened);
    }

    fn release(&mut self, now: Instant) {
        let Some(held) = self.round.held else { return };
        let deadline = self.ordinary_deadline();
        let released = match held.reason {
            // A second click on resume must not bench a class that has had no time to answer.
            Hold::Pause if now < deadline => self.has_outside_answer().then_some(deadline),
            _ => Some(now),
        };
        self.round.held = Some(Held { released, ..held });
    }

    /// A round that was released while it was empty gets a whole deadline from its first numbers, however late they
    /// come. Otherwise the first player back would have it to herself.
    pub(super) fn give_the_others_time(&mut self, now: Instant) {
        if let Some(held @ Held { released: Some(_), .. }) = self.round.held
            && !self.round.has_numbers()
        {
            self.round.held = Some(Held { released: Some(now + self.longest()), ..held });
        }
    }
}
