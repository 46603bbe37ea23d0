//! Who has a seat. What the organiser does here returns its words for the log.

use std::collections::HashSet;

use gnumber_engine::league::{Phase, SeatKind};
use gnumber_protocol::{ErrorCode, Refusal, quoted};

use super::LeagueState;
use crate::{
    league::Enrolment,
    model::{NewToken, Person, SeatRecord, receipts::ReceiptTotals},
};

impl LeagueState {
    pub(super) fn enrol(&mut self, seats: Vec<Enrolment>) -> Result<(), Refusal> {
        let first = self.league.seat(seats.iter().map(|seat| (seat.name.clone(), seat.kind)).collect())?;
        self.journal.has_new_seats = true;
        for (seat, Enrolment { people, secret, .. }) in self.league.seats()[first..].iter().zip(seats) {
            let (receipts, secret) = (ReceiptTotals::default(), secret.filter(|_| self.record.keeps_tokens()));
            if !people.is_empty() {
                self.journal.people.insert(self.seats.all().len());
            }
            self.seats.push(SeatRecord { seat: seat.clone(), people, receipts, alias: None, secret });
        }
        Ok(())
    }

    pub(super) fn invite(&mut self, seats: Vec<Enrolment>) -> Result<String, Refusal> {
        let mut tokens = seats.iter().flat_map(|seat| &seat.people).filter_map(|person| person.token);
        if tokens.any(|token| self.seats.seat_of(&token).is_some()) {
            return Err(Refusal::bad_request("Another seat has that token. Leave it out to get a new one."));
        }
        if self.league.phase() == Phase::Finished {
            let message = "This has finished, and takes no more players. Run it again under a new id.";
            return Err(Refusal::new(ErrorCode::NotRunning, message));
        }
        let action = match seats.as_slice() {
            [only] => format!("add {}", quoted(&only.name)),
            _ => format!("add {} players", seats.len()),
        };
        let mut removed: Vec<usize> =
            (0..self.seats.all().len()).filter(|&seat| self.league.seats()[seat].removed).collect();
        let (mut new, mut returning) = (Vec::new(), Vec::new());
        for enrolment in seats {
            let had_it = |&seat: &usize| enrolment.people.iter().any(|person| self.same_in(seat, person).is_some());
            match removed.iter().position(had_it) {
                Some(found) => returning.push((removed.remove(found), enrolment)),
                None => new.push(enrolment),
            }
        }
        let players: Vec<_> = new.iter().map(|seat| (seat.name.clone(), seat.kind)).collect();
        self.league.check_room(&players, returning.len())?;
        self.enrol(new)?;
        returning.into_iter().for_each(|(seat, enrolment)| self.reinstate(seat, enrolment));
        Ok(action)
    }

    fn same_in(&self, seat: usize, person: &Person) -> Option<&Person> {
        self.seats.all()[seat].record.people.iter().find(|earlier| earlier.identity.is_same(&person.identity))
    }

    /// She is the same person as before, with her score. If the new name is taken, she keeps her old one.
    pub(super) fn reinstate(&mut self, seat: usize, Enrolment { name, mut people, secret, .. }: Enrolment) {
        for person in &mut people {
            person.id = self.same_in(seat, person).map_or(person.id, |earlier| earlier.id);
        }
        self.league.reinstate(seat);
        self.league.rename(seat, name).ok();
        self.set_people(seat, people);
        self.keep_secret(seat, secret);
    }

    pub(super) fn remove(&mut self, seats: &[usize]) -> Result<String, Refusal> {
        // The highest goes first, so that a seat that does not exist is refused before anything has changed.
        let mut highest_first = seats.to_vec();
        highest_first.sort_unstable_by(|a, b| b.cmp(a));
        for seat in highest_first {
            self.league.remove(seat)?;
            let people = self.seats.all()[seat].record.people.iter();
            self.set_people(seat, people.map(|person| Person { token: None, ..person.clone() }).collect());
            self.keep_secret(seat, None);
        }
        Ok(format!("remove {}", seats.iter().map(|&seat| self.describe(seat)).collect::<Vec<_>>().join(", ")))
    }

    /// None if nobody here is concerned.
    pub(super) fn reissue(&mut self, tokens: &[NewToken]) -> Option<String> {
        let (mut changed, mut given) = (Vec::new(), HashSet::new());
        for (seat, record) in self.seats.clone().players() {
            let (mut people, mut is_changed) = (record.people.clone(), false);
            for (member, person) in people.iter_mut().enumerate() {
                // A token can open only one seat of a league.
                let Some(new) = tokens.iter().position(|new| new.is_for(person)).filter(|&new| given.insert(new))
                else {
                    continue;
                };
                if person.token.replace((&tokens[new].token).into()) == person.token {
                    continue;
                }
                is_changed = true;
                if member == 0 {
                    self.keep_secret(seat, Some(tokens[new].token.clone()));
                }
            }
            if is_changed {
                self.set_people(seat, people);
                changed.push(seat);
            }
        }
        match changed[..] {
            [] => None,
            [only] => Some(format!("reissue the token of {}", self.describe(only))),
            _ => Some(format!("reissue the tokens of {} seats", changed.len())),
        }
    }

    pub(super) fn check_player(&self, seat: usize) -> Result<(), Refusal> {
        let is_player =
            self.league.seats().get(seat).is_some_and(|seat| seat.kind != SeatKind::Builtin && !seat.removed);
        let message = || format!("Seat {seat} has no outside player. See the roster.");
        if is_player { Ok(()) } else { Err(Refusal::new(ErrorCode::NotFound, message())) }
    }

    pub(super) fn set_people(&mut self, seat: usize, people: Vec<Person>) {
        self.seats.set_people(seat, people);
        self.journal.seats.insert(seat);
        self.journal.people.insert(seat);
    }

    /// Where the alias is the credential it stays, so that a bot that was put out does not take a new seat by itself.
    fn keep_secret(&mut self, seat: usize, token: Option<gnumber_protocol::Token>) {
        if self.record.keeps_tokens() {
            let record = self.seats.record_mut(seat);
            (record.secret, record.alias) = (token, None);
        }
    }

    pub(super) fn describe(&self, seat: usize) -> String {
        format!("seat {seat} ({})", self.league.seats().get(seat).map_or_else(String::new, |seat| quoted(&seat.name)))
    }
}
