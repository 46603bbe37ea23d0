//! Rounds that the organiser closes. Their deadline works as in a league that closes by the clock.

use std::time::{Duration, Instant};

use gnumber_protocol::{Close, ErrorCode, Refusal, Text, text};

use super::{League, Phase, closing::OVERSLEPT};

impl League {
    /// Whether a round waits for the organiser even when everyone has answered.
    pub fn is_closed_by_organiser(&self) -> bool {
        self.settings.close == Close::Organiser
    }

    /// Scores the open round now, whoever is missing. Once the league has paused or finished, a repeat is harmless.
    ///
    /// # Errors
    /// `not_running`, if the league has not started or nobody has answered.
    pub fn close_round(&mut self, now: Instant) -> Result<(), Refusal> {
        let refusal = |message: Text| Refusal::new(ErrorCode::NotRunning, message);
        let round = self.next_round();
        // Built-in bots answer at once, so without this a stray key would score a round before anyone has read it.
        let is_answered = self.round.has_numbers() && (self.has_outside_answer() || !self.expects_outsiders());
        match self.phase {
            Phase::Waiting => Err(refusal(text!("Cannot close a round of a league that is waiting. Start it first."))),
            Phase::Playing | Phase::Paused if is_answered => {
                self.close(now);
                Ok(())
            }
            Phase::Playing => {
                Err(refusal(text!("Nobody has answered round {round}, so there is nothing to score.", round))
                    .because("no_answers")
                    .in_round(round))
            }
            Phase::Paused | Phase::Finished => Ok(()),
        }
    }

    /// Has the open round close when its players were told that it would, in `left`, although it was interrupted. They
    /// get at least `patience_ms` to come back, and never more than a whole round.
    pub fn keep_deadline(&mut self, left: Duration, now: Instant) {
        self.restart_clock(now);
        self.round.spent = self.longest().saturating_sub(left.max(self.patience()).max(OVERSLEPT));
    }
}
