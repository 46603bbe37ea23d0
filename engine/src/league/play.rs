//! Taking a seat's answer to a round.

use std::time::{Duration, Instant};

use gnumber_protocol::{ErrorCode, Numbers, Refusal, Text, text};

use super::{Event, League, Phase};

impl League {
    /// Plays `numbers` in `round`. The first valid submission is final, and sending it again changes nothing.
    ///
    /// # Errors
    /// The refusal that the player should get. Any submission for a closed round is `late`: the league does not
    /// remember old numbers, so its caller must tell a repeat from the stored result.
    pub fn submit(&mut self, seat: usize, round: u64, numbers: Numbers, now: Instant) -> Result<(), Refusal> {
        self.check_seat(seat)?;
        let open = self.next_round();
        let earlier = self.round.numbers[seat].filter(|_| round == open);
        let refusal = if numbers.count() != self.settings.numbers {
            let sent = format!("{numbers:?}");
            let message = match self.settings.numbers {
                1 => text!("You sent {sent}, but this league takes one number, as in [12.5].", sent),
                _ => text!("You sent {sent}, but this league takes two, as in [12.5, 30].", sent),
            };
            Refusal::new(ErrorCode::InvalidNumber, message)
        } else if let Some(refusal) = numbers.iter().find_map(|number| self.settings.range.check(number).err()) {
            refusal
        } else if (1..open).contains(&round) {
            self.late(seat, round, now)
        } else if earlier == Some(numbers) {
            return Ok(());
        } else if let Some(refusal) = self.not_running() {
            refusal
        } else if round != open {
            let message = text!(
                "Round {round} is not open; round {open} is. Send the `round` that the server sent.",
                round,
                open
            );
            let refusal = Refusal::new(ErrorCode::WrongRound, message);
            if round > open { refusal.for_now() } else { refusal }
        } else if earlier.is_some() {
            let message = text!("You have played round {round}, and that is final. Wait for the next `round`.", round);
            Refusal::new(ErrorCode::AlreadySubmitted, message)
        } else {
            self.give_the_others_time(now);
            self.round.numbers[seat] = Some(numbers);
            self.events.push(Event::Accepted { seat, numbers });
            return Ok(());
        };
        Err(refusal.in_round(round))
    }

    /// Sits the open round out: the seat is present, but not waited for. A pass for any other round means nothing.
    pub fn pass(&mut self, seat: usize, round: u64) {
        if self.open_round() == Some(round) && self.check_seat(seat).is_ok() {
            self.round.passed[seat] = true;
        }
    }

    /// Whether this seat has played or passed the open round.
    pub fn has_answered(&self, seat: usize) -> bool {
        self.round.numbers.get(seat).is_some_and(|numbers| numbers.is_some() || self.round.passed[seat])
    }

    fn not_running(&self) -> Option<Refusal> {
        let refusal = |message| Refusal::new(ErrorCode::NotRunning, message);
        match self.phase {
            Phase::Playing => None,
            Phase::Waiting => {
                Some(refusal(text!("The league has not started. Wait for a `round`, then submit.")).for_now())
            }
            Phase::Paused => {
                Some(refusal(text!("The league is paused. Wait for the `round` to come again.")).for_now())
            }
            Phase::Finished => Some(refusal(text!("The league has finished. Read its rankings, or join another."))),
        }
    }

    fn late(&mut self, seat: usize, round: u64, now: Instant) -> Refusal {
        let by = self.time_since_close(round, now);
        let attendance = &mut self.attendance[seat];
        if round > attendance.answered.max(attendance.late) && round >= self.seats[seat].first_round {
            attendance.late = round;
            self.events.push(Event::Late { seat, round, by });
        }
        self.offer_grace(seat, now);
        let cause = match by {
            Some(by) => {
                text!("Round {round} closed {ms} ms before your numbers arrived.", round, ms = by.as_millis().max(1))
            }
            None => {
                text!("Round {round} closed earlier; the league has played {played}.", round, played = self.played())
            }
        };
        let fix = text!(
            "Answer only the newest `round`, within its `left_ms` (at most {longest}).",
            longest = self.longest().as_millis()
        );
        Refusal::new(ErrorCode::Late, Text::sentences([cause, fix]))
    }

    fn time_since_close(&self, round: u64, now: Instant) -> Option<Duration> {
        let rounds_ago = usize::try_from(self.played() - round).ok()?;
        self.close_times.iter().nth_back(rounds_ago).map(|&closed| now.saturating_duration_since(closed))
    }
}
