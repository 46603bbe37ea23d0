//! What the organiser can do to a contest. Each change is stored in one commit with its line in the log.

use std::sync::Arc;

use gnumber_engine::league::{Order, Phase};
use gnumber_protocol::{ErrorCode, Refusal, Text, ToText, steers_text, text};

use super::state::ContestState;
use crate::model::{Actor, limits, state_in};

impl ContestState {
    /// Repeating an order is harmless.
    pub(crate) fn order(&mut self, order: Order, actor: &Actor) -> Result<(), Refusal> {
        let before = self.view.record.phase;
        let refuse = |fix: Text| {
            let message =
                text!("Cannot {order} a contest that is {state}. {fix}", order, state = state_in(before), fix);
            Err(Refusal::new(ErrorCode::NotRunning, message))
        };
        let phase = match (order, before) {
            (Order::Start, Phase::Waiting | Phase::Playing) | (Order::Resume, Phase::Playing | Phase::Paused) => {
                Phase::Playing
            }
            (Order::Pause, Phase::Playing | Phase::Paused) => Phase::Paused,
            (Order::Stop, _) => Phase::Finished,
            (_, Phase::Waiting) => return refuse(text!("Start it first.")),
            (_, Phase::Finished) => return refuse(text!("Make a new one from its roster.")),
            _ => return refuse(text!("Use resume.")),
        };
        if before == Phase::Waiting && phase == Phase::Playing {
            self.start()?;
        }
        // A second click on resume after a pause finds nothing held, and so shuts nobody out.
        let is_stuck = self.view.is_held || self.missing_runner().is_some();
        self.is_released = order == Order::Resume && before == Phase::Playing && is_stuck;
        if self.is_released {
            self.play_anywhere.extend(self.bots_that_fail_everywhere());
        }
        if before == Phase::Waiting {
            self.record_mut().obstacle = None;
        }
        self.set_phase(phase);
        self.log(&order.to_text(), actor);
        Ok(())
    }

    fn start(&mut self) -> Result<(), Refusal> {
        let players = self.view.players().count();
        if players == 0 {
            let message = text!("This contest has no entrants yet. Import a class list, or add players.");
            return Err(Refusal::new(ErrorCode::NotRunning, message));
        }
        if !self.view.is_hosted() {
            self.schedule_mut().begin(players, Vec::new());
        } else if !self.may_have_bots() {
            let message = text!("Nobody has handed in a bot that works, so everyone would score 0. Wait for hand-ins.");
            return Err(Refusal::new(ErrorCode::NotRunning, message).because("no_bots"));
        }
        Ok(())
    }

    /// Changes `pace_ms` and `deadline_ms`, in the open heat too. The caller has checked their ranges.
    pub(crate) fn retime(&mut self, pace_ms: Option<u64>, deadline_ms: Option<u64>, actor: &Actor) {
        let rules = &mut self.schedule_mut().settings.league;
        rules.pace_ms = pace_ms.unwrap_or(rules.pace_ms);
        rules.deadline_ms = deadline_ms.unwrap_or(rules.deadline_ms);
        let action = text!(
            "set pace_ms to {pace_ms} and deadline_ms to {deadline_ms}",
            pace_ms = rules.pace_ms,
            deadline_ms = rules.deadline_ms
        );
        self.log(&action, actor);
    }

    /// Has a heat not count for an entrant. Without a reason, it takes that back.
    pub(crate) fn excuse(
        &mut self,
        seat: usize,
        heat: u32,
        reason: Option<&str>,
        actor: &Actor,
    ) -> Result<(), Refusal> {
        let heats = self.view.settings().heats;
        if !(1..=heats).contains(&heat) {
            let message = text!("There is no such heat. They count from 1 to {heats}.", heats);
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        let reason = reason.map(|reason| reason.replace(steers_text, " ").trim().to_owned());
        if reason.as_ref().is_some_and(|reason| !(1..=limits::REASON_CHARS).contains(&reason.chars().count())) {
            let message = text!("Give a `reason` of 1 to {most} characters.", most = limits::REASON_CHARS);
            return Err(Refusal::bad_request(message).in_field("reason"));
        }
        self.unsaved.excuse(seat, heat, reason.as_deref());
        let who = self.describe(seat);
        let excuses = Arc::make_mut(&mut self.view.excuses);
        let action = match reason {
            Some(reason) => {
                excuses.insert((seat, heat), reason.clone());
                text!("excuse {who} from heat {heat}: {reason}", who, heat, reason)
            }
            None => {
                excuses.remove(&(seat, heat));
                text!("take back the excuse of {who} from heat {heat}", who, heat)
            }
        };
        self.log(&action, actor);
        Ok(())
    }
}
