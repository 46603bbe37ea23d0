//! Who has a seat: built-in bots, guests, and the students of the league's course.

use std::{collections::HashSet, sync::Arc};

use gnumber_engine::league::{Phase, SeatKind, check_room};
use gnumber_protocol::{Name, Refusal, Text, limits::NAME_CHARS, quoted, text};

use super::LeagueState;
use crate::{
    course::{Course, CourseNews},
    league::Enrolment,
    model::{Class, Holder, LeagueKind, NewToken, Person, SeatRecord, receipts::ReceiptTotals},
};

impl LeagueState {
    pub(super) fn enrol(&mut self, seats: Vec<Enrolment>) -> Result<(), Refusal> {
        let first = self.league.seat(seats.iter().map(|seat| (seat.name.clone(), seat.kind)).collect())?;
        self.journal.has_new_seats = true;
        for (seat, Enrolment { guest, holder, is_benched, .. }) in (first..).zip(seats) {
            if is_benched {
                self.league.bench(seat);
            }
            if guest.is_some() {
                self.journal.guests.insert(seat);
            }
            self.seats.push(SeatRecord {
                seat: self.league.seats()[seat].clone(),
                holder,
                people: Vec::from_iter(guest),
                receipts: ReceiptTotals::default(),
                alias: None,
            });
        }
        Ok(())
    }

    /// Has a new league belong to a course, and seats its class.
    pub(crate) fn with_class(mut self, class: Class, course: Arc<Course>) -> Result<Self, Refusal> {
        check_room(
            self.record.settings.max_players,
            self.seats.all().len() + course.regroup(&class, Vec::new()).len(),
        )?;
        self.join_course(class, CourseNews { course, action: None });
        Ok(self)
    }

    pub(super) fn join_course(&mut self, class: Class, news: CourseNews) {
        Arc::make_mut(&mut self.record).class = Some(class);
        self.journal.is_record_changed = true;
        self.follow(news);
    }

    /// Shows the seats as the course now has them. Only a new seat or a new member of one is stored here.
    pub(super) fn follow(&mut self, CourseNews { course, action }: CourseNews) {
        let is_stale = self.course.as_ref().is_some_and(|own| own.revision >= course.revision);
        let Some(class) = self.record.class.clone().filter(|class| class.course == course.uid && !is_stale) else {
            return;
        };
        let seats_before = self.seats.all().len();
        self.enrol_guests(&course);
        let newcomers = self.regroup(&course, &class);
        // Removals come first, since they may make room.
        let is_changed = self.show_occupants(&course, &class);
        for holder in newcomers {
            if let Err(refusal) = self.enrol(vec![Enrolment::student(holder)]) {
                tracing::warn!(league = %self.id(), %refusal, "a student of its course gets no seat");
                break;
            }
        }
        self.note_events();
        let has_newcomers = self.seats.all().len() > seats_before;
        if has_newcomers {
            self.show_occupants(&course, &class);
        }
        self.course = Some(course);
        self.journal.is_view_changed = true;
        if let Some((action, actor)) = action.filter(|_| is_changed || has_newcomers)
            && self.record.kind == LeagueKind::Ordinary
        {
            self.log(&action, self.league.played(), &actor);
        }
    }

    /// A guest whom the course has adopted keeps her seat, as a student.
    fn enrol_guests(&mut self, course: &Course) {
        for seat in 0..self.seats.all().len() {
            let guest = self.seats.all()[seat].record.guest();
            if let Some(holder) = guest.and_then(|guest| course.holder_for(guest)) {
                self.seats.record_mut(seat).holder = Some(holder);
                self.journal.seats.insert(seat);
                self.journal.guests.insert(seat);
            }
        }
    }

    /// Returns those who need a new seat. A finished league stays as it was.
    fn regroup(&mut self, course: &Course, class: &Class) -> Vec<Holder> {
        if self.league.phase() == Phase::Finished {
            return Vec::new();
        }
        let mut holders = Vec::from_iter(self.seats.all().iter().map(|seat| seat.record.holder.clone()));
        let newcomers = course.regroup(class, holders.iter_mut().flatten().collect());
        for (seat, holder) in holders.into_iter().enumerate() {
            if holder != self.seats.all()[seat].record.holder {
                self.seats.record_mut(seat).holder = holder;
                self.journal.seats.insert(seat);
            }
        }
        // A contest decides who sits in its leagues.
        if self.record.kind == LeagueKind::Ordinary { newcomers } else { Vec::new() }
    }

    /// Returns whether anything has changed.
    fn show_occupants(&mut self, course: &Course, class: &Class) -> bool {
        let others = self.names_of_others();
        let mut changes = Vec::new();
        for seat in 0..self.seats.all().len() {
            let record = &self.seats.all()[seat].record;
            let Some(holder) = &record.holder else { continue };
            let occupant = course.occupant(class, holder);
            let name = distinct(occupant.name, seat, &others);
            if name != record.seat.name
                || occupant.is_removed != record.seat.removed
                || occupant.people != record.people
            {
                let record = self.seats.record_mut(seat);
                // A classic bot that was put out, or whose secret was replaced, no longer stands for this seat.
                let has_new_people = !record.people.is_empty() && occupant.people != record.people;
                if (occupant.is_removed || has_new_people) && record.alias.take().is_some() {
                    self.journal.seats.insert(seat);
                }
                record.seat.name = name.clone();
                record.seat.removed = occupant.is_removed;
                record.people = occupant.people;
                changes.push((seat, name, occupant.is_removed));
            }
        }
        if changes.is_empty() {
            return false;
        }
        self.league.show_as(changes);
        self.seats.index_tokens();
        self.journal.are_people_changed = true;
        true
    }

    /// The keys of the names of the built-in bots and the guests, which the course knows nothing of.
    fn names_of_others(&self) -> HashSet<String> {
        let others = self.seats.all().iter().filter(|seat| seat.record.holder.is_none());
        others.map(|seat| seat.record.seat.name.key()).collect()
    }

    /// Removes a guest or a built-in bot, or brings it back. Returns the words for the log.
    pub(super) fn set_removed(&mut self, seat: usize, is_removed: bool) -> Result<Text, Refusal> {
        self.league.set_removed(seat, is_removed)?;
        self.note_events();
        self.seats.index_tokens();
        let name = self.describe(seat);
        Ok(if is_removed { text!("remove {name}", name) } else { text!("restore {name}", name) })
    }

    /// Gives new tokens to the guests among these people. Returns the words for the log, unless there are none.
    pub(super) fn reissue(&mut self, tokens: &[NewToken]) -> Option<Text> {
        let mut unused = Vec::from_iter(tokens);
        let mut changed = Vec::new();
        for seat in 0..self.seats.all().len() {
            let Some(guest) = self.seats.all()[seat].record.guest().cloned() else { continue };
            // A token can open only one seat of a league.
            let Some(new) = unused.extract_if(.., |new| new.is_for(&guest)).next() else { continue };
            let token = Some((&new.token).into());
            if guest.token != token {
                self.seats.record_mut(seat).people = vec![Person { token, ..guest }];
                self.journal.seats.insert(seat);
                self.journal.guests.insert(seat);
                changed.push(seat);
            }
        }
        self.seats.index_tokens();
        match changed[..] {
            [] => None,
            [only] => Some(text!("reissue the token of {name}", name = self.describe(only))),
            _ => Some(text!("reissue the tokens of {count} seats", count = changed.len())),
        }
    }

    /// Stops waiting for those who have yet to come to their seats. They can still come and play.
    pub(super) fn bench_absent(&mut self) {
        for seat in 0..self.league.seats().len() {
            if self.league.seats()[seat].kind == SeatKind::Reserved {
                self.league.bench(seat);
            }
        }
    }

    pub(super) fn describe(&self, seat: usize) -> Text {
        text!(
            "seat {seat} ({name})",
            seat,
            name = self.league.seats().get(seat).map_or_else(String::new, |seat| quoted(&seat.name))
        )
    }
}

/// A student's name, with her seat after it if a guest or a built-in bot of this league has it too.
fn distinct(name: Name, seat: usize, others: &HashSet<String>) -> Name {
    if others.is_empty() || !others.contains(&name.key()) {
        return name;
    }
    let suffix = format!(" (seat {seat})");
    Name::lossy(&format!("{:.length$}{suffix}", &*name, length = NAME_CHARS - suffix.len()))
}
