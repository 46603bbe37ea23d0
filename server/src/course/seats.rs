//! Which seats a class has, and who is in each.

use std::collections::{HashMap, HashSet};

use gnumber_protocol::Name;

use super::students::{Course, Exception};
use crate::model::{Class, Holder, Owner, Person};

/// A seat as the course has it now.
#[derive(Clone, PartialEq)]
pub(crate) struct Occupant {
    pub(crate) name: Name,
    /// What class lists and platforms call it, if it is a team.
    pub(crate) team_title: Option<String>,
    /// Those who play it. A removed seat keeps them all, so that the organiser can see whose it was.
    pub(crate) people: Vec<Person>,
    pub(crate) is_removed: bool,
}

impl Course {
    pub(crate) fn occupant(&self, class: &Class, holder: &Holder) -> Occupant {
        let (own_name, is_team_removed) = match holder.owner {
            Owner::Student(student) => (&self.students[student].name, false),
            Owner::Team(team) => (&self.teams[team].name, self.teams[team].removed),
        };
        let old_name = holder.students.iter().find_map(|&student| match self.exception(class, student) {
            Some(Exception::Named(name)) => Some(name),
            _ => None,
        });
        Occupant {
            name: old_name.unwrap_or(own_name).clone(),
            team_title: match holder.owner {
                Owner::Student(_) => None,
                Owner::Team(team) => Some(self.teams[team].title.clone()),
            },
            people: self.shown(class, holder).into_iter().map(|student| self.person(student).clone()).collect(),
            is_removed: is_team_removed || !holder.students.iter().any(|&student| self.plays_in(class, student)),
        }
    }

    /// The students who are an occupant's `people`.
    pub(crate) fn shown(&self, class: &Class, holder: &Holder) -> Vec<usize> {
        let playing = Vec::from_iter(holder.students.iter().copied().filter(|&student| self.plays_in(class, student)));
        if playing.is_empty() { holder.students.clone() } else { playing }
    }

    /// Brings the seats of something unfinished up to date with the teams and the sections, and returns those who
    /// need a new seat.
    ///
    /// A new team takes over the seat of one of its members, so that her score and her code are not lost. The seat is
    /// hers again once the team is gone. Where there is a choice, the earliest in `seated` is taken.
    pub(crate) fn regroup(&self, class: &Class, mut seated: Vec<&mut Holder>) -> Vec<Holder> {
        let all_wanted = self.holders(class);
        let owners: HashSet<Owner> = all_wanted.iter().map(|holder| holder.owner).collect();
        let mut seat_of = HashMap::new();
        for (seat, holder) in seated.iter_mut().enumerate() {
            holder.students.clear();
            seat_of.entry(holder.owner).or_insert(seat);
            if let Some(student) = holder.lent_by.filter(|_| !owners.contains(&holder.owner)) {
                seat_of.entry(Owner::Student(student)).or_insert(seat);
            }
        }
        let mut newcomers = Vec::new();
        for wanted in all_wanted {
            let seat_of_student = |&student: &usize| Some((*seat_of.get(&Owner::Student(student))?, student));
            if let Some(&seat) = seat_of.get(&wanted.owner) {
                let lent_by = seated[seat].lent_by.filter(|_| seated[seat].owner == wanted.owner);
                *seated[seat] = Holder { lent_by, ..wanted };
            } else if let Some((seat, student)) = wanted.students.iter().filter_map(seat_of_student).min() {
                *seated[seat] = Holder { lent_by: Some(student), ..wanted };
            } else if !self.occupant(class, &wanted).is_removed {
                newcomers.push(wanted);
            }
        }
        newcomers
    }

    /// A seat for each team of a class, and for each of its students who is in none.
    fn holders(&self, class: &Class) -> Vec<Holder> {
        let mut holders = Vec::new();
        let mut places = HashMap::new();
        for number in self.students_of(class) {
            let owner = self.students[number].team.map_or(Owner::Student(number), Owner::Team);
            let place = *places.entry(owner).or_insert(holders.len());
            if place == holders.len() {
                holders.push(Holder::new(owner, Vec::new()));
            }
            holders[place].students.push(number);
        }
        holders
    }

    /// With those who have been removed.
    pub(super) fn students_of(&self, class: &Class) -> impl Iterator<Item = usize> {
        (0..self.students.len())
            .filter(|&student| class.section.is_none() || self.person(student).section == class.section)
    }

    pub(super) fn plays_in(&self, class: &Class, student: usize) -> bool {
        !self.students[student].removed && self.exception(class, student) != Some(&Exception::Absent)
    }

    fn exception(&self, class: &Class, student: usize) -> Option<&Exception> {
        self.students[student].exceptions.get(class.old_roster.as_ref()?)
    }

    /// Whether the course has everyone whom a stored seat names.
    pub(crate) fn knows(&self, holder: &Holder) -> bool {
        let knows_owner = match holder.owner {
            Owner::Student(student) => student < self.students.len(),
            Owner::Team(team) => team < self.teams.len(),
        };
        knows_owner && holder.students.iter().all(|&student| student < self.students.len())
    }

    /// The seat that a guest has once she has become a student. None while she is a guest.
    pub(crate) fn holder_for(&self, guest: &Person) -> Option<Holder> {
        let student = self.students.iter().position(|student| student.person.id == guest.id)?;
        Some(Holder::new(Owner::Student(student), vec![student]))
    }
}
