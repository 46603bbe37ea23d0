//! Commands, applied to the engine.

use std::sync::Arc;

use gnumber_engine::league::SeatKind;
use gnumber_protocol::{ErrorCode, Numbers, Refusal, Token, quoted};
use tokio::time::Instant;

use super::Desk;
use crate::{
    league::{
        Account, Actor, Change, Enrolment,
        command::{Applicant, Command},
        entry::unknown_token,
    },
    secret::TokenHash,
    store::{Action, LeagueKind, SeatRecord, Write},
};

impl Desk {
    pub(in crate::league) fn apply(&mut self, command: Command, now: Instant) -> Result<(), Refusal> {
        let now = now.into_std();
        let outcome = match command {
            Command::Join(applicant) => self.join(*applicant, now),
            Command::Arrive { token } => self.seat_of(&token).and_then(|seat| self.league.arrive(seat, now)),
            Command::Submit { token, round, numbers } => {
                self.seat_of(&token).and_then(|seat| self.submit(seat, round, numbers, now))
            }
            Command::Pass { token, round } => self.seat_of(&token).map(|seat| self.pass(seat, round)),
            Command::Rename { token, name } => self.seat_of(&token).and_then(|seat| self.league.rename(seat, name)),
            Command::Watch => {
                self.league.watch();
                Ok(())
            }
            Command::House { round, moves } => {
                for (seat, numbers) in moves {
                    match numbers {
                        Some(numbers) => drop(self.league.submit(seat, round, numbers, now)),
                        None => self.pass(seat, round),
                    }
                }
                Ok(())
            }
            Command::Change(change, actor) => self.change(*change, actor, now),
        };
        self.note_events();
        outcome
    }

    fn seat_of(&self, token: &TokenHash) -> Result<usize, Refusal> {
        self.roll.seat_of(token).ok_or_else(unknown_token)
    }

    fn join(&mut self, applicant: Applicant, now: std::time::Instant) -> Result<(), Refusal> {
        let Applicant { token, name, user } = applicant;
        let known = self.roll.seat_of(&token);
        let has_another_seat = user.is_some_and(|user| self.roll.seats_of_user(user).any(|seat| Some(seat) != known));
        // Where tokens are required an id proves nothing, so it cannot keep anyone out.
        if has_another_seat && !self.record.requires_tokens() {
            let message =
                "This uid has had another seat in this room. Ask the organiser, or get a new id from NewUser.";
            return Err(Refusal::new(ErrorCode::Unauthorized, message));
        }
        match known {
            Some(seat) => {
                let had_answered = self.league.has_answered(seat);
                self.league.arrive(seat, now)?;
                self.journal.is_progress_changed |= had_answered != self.league.has_answered(seat);
            }
            None => self.enrol(vec![Enrolment::joined(name?, token)])?,
        }
        if user.is_some() {
            let seat = self.seat_of(&token)?;
            self.roll.record_mut(seat).user = user;
            self.journal.seats.insert(seat);
        }
        Ok(())
    }

    fn submit(
        &mut self,
        seat: usize,
        round: u64,
        numbers: Result<Numbers, Refusal>,
        now: std::time::Instant,
    ) -> Result<(), Refusal> {
        let outcome = numbers.and_then(|numbers| self.league.submit(seat, round, numbers, now));
        if let (Err(refusal), Some(open)) = (&outcome, self.league.open_round())
            && refusal.code != ErrorCode::Late
            && !self.roll.members()[seat].record.account.has_refusal_in(open)
        {
            self.add_receipt(seat, |account| account.was_refused(open, refusal));
        }
        outcome
    }

    fn pass(&mut self, seat: usize, round: u64) {
        self.league.pass(seat, round);
        self.journal.is_progress_changed = true;
    }

    pub(super) fn enrol(&mut self, seats: Vec<Enrolment>) -> Result<(), Refusal> {
        let first = self.league.seat(seats.iter().map(|seat| (seat.name.clone(), seat.kind)).collect())?;
        self.journal.has_new_seats = true;
        for (seat, Enrolment { token, identity, secret, .. }) in self.league.seats()[first..].iter().zip(seats) {
            let (account, secret) = (Account::default(), secret.filter(|_| self.record.requires_tokens()));
            self.roll.push(SeatRecord { seat: seat.clone(), token, identity, account, user: None, secret });
        }
        Ok(())
    }

    fn change(&mut self, change: Change, actor: Actor, now: std::time::Instant) -> Result<(), Refusal> {
        let action = match change {
            Change::Order(order) => {
                self.league.order(order, now)?;
                order.to_string()
            }
            Change::Retime { pace_ms, deadline_ms } => {
                let settings = self.league.settings();
                let (pace_ms, deadline_ms) =
                    (pace_ms.unwrap_or(settings.pace_ms), deadline_ms.unwrap_or(settings.deadline_ms));
                self.league.retime(pace_ms, deadline_ms, now)?;
                format!("set pace_ms to {pace_ms} and deadline_ms to {deadline_ms}")
            }
            Change::Enrol(seats) => {
                if seats.iter().filter_map(|seat| seat.token).any(|token| self.roll.seat_of(&token).is_some()) {
                    return Err(Refusal::bad_request("Another seat has that token. Leave it out to get a new one."));
                }
                let action = match seats.as_slice() {
                    [only] => format!("add {}", quoted(&only.name)),
                    _ => format!("add {} players", seats.len()),
                };
                self.enrol(seats)?;
                action
            }
            Change::Rename { seat, name } => {
                let action = format!("rename {} to {}", self.describe(seat), quoted(&name));
                self.league.rename(seat, name)?;
                action
            }
            Change::Remove { seat } => {
                self.league.remove(seat)?;
                self.replace_token(seat, None);
                format!("remove {}", self.describe(seat))
            }
            Change::Reissue { seat, token } => {
                if !self.league.seats().get(seat).is_some_and(|seat| seat.kind != SeatKind::Builtin && !seat.removed) {
                    let message = format!("Seat {seat} has no outside player, so it has no token. See the roster.");
                    return Err(Refusal::new(ErrorCode::NotFound, message));
                }
                self.replace_token(seat, Some(token));
                format!("reissue the token of {}", self.describe(seat))
            }
            Change::Delete => {
                self.journal.is_deleted = true;
                "delete".to_owned()
            }
        };
        self.log(action, actor);
        Ok(())
    }

    /// An open room remembers the seat's id, so that a bot that was put out does not take a new seat by itself.
    fn replace_token(&mut self, seat: usize, token: Option<Token>) {
        self.roll.set_token(seat, token.as_ref().map(TokenHash::from));
        if self.record.requires_tokens() {
            let record = self.roll.record_mut(seat);
            (record.secret, record.user) = (token, None);
        }
        self.journal.seats.insert(seat);
    }

    fn describe(&self, seat: usize) -> String {
        format!("seat {seat} ({})", self.league.seats().get(seat).map_or_else(String::new, |seat| quoted(&seat.name)))
    }

    pub(super) fn log(&mut self, action: String, actor: Actor) {
        let (who, action) = match actor {
            Actor::Organiser => ("organiser", action),
            Actor::Server => ("upkeep", format!("{action} (by the server itself)")),
            Actor::ClassicUser => ("classic", format!("{action} (by a user of the classic API)")),
        };
        let record = Arc::make_mut(&mut self.record);
        if record.kind != LeagueKind::Practice {
            tracing::info!(league = %record.settings.id, action, "{who}");
        }
        record.actions += 1;
        let action = Action { time: jiff::Timestamp::now(), played: self.league.played(), action };
        self.journal.writes.push(Write::Action { league: Arc::clone(&self.uid), number: record.actions, action });
        self.journal.is_record_changed = true;
    }
}
