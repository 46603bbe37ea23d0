//! Who is who on the old rosters of one course.
//!
//! A person kept her id only where her seat was carried over. A latecomer who was added to each league by itself, and
//! a student who left one team for another, were a new person each time. Each of those is an entry here.

use std::collections::{BTreeSet, HashMap};

use gnumber_protocol::answers::Identity;
use uuid::Uuid;

use super::{
    rosters::{OldLeague, OldSeat},
    sets::Sets,
};
use crate::model::{Holder, Owner, Person};

pub(super) struct Students {
    pub(super) all: Vec<NewStudent>,
    /// By an entry's id: its student.
    numbers: HashMap<Uuid, usize>,
    /// By an entry's id: the owner of its seats.
    owners: HashMap<Uuid, Owner>,
    /// By a roster's uid and a student: the owner of the seat that she plays there.
    playing: HashMap<(String, usize), Owner>,
}

pub(super) struct NewStudent {
    pub(super) person: Person,
    /// That of her newest seat.
    pub(super) team: Option<usize>,
}

struct Entry<'a> {
    /// As she was last seen.
    person: Person,
    /// The uids of the rosters on which she plays.
    rosters: BTreeSet<&'a str>,
    was_reissued: bool,
}

impl Students {
    /// The rosters come oldest first.
    pub(super) fn of(rosters: &[&OldLeague]) -> Self {
        let mut all = Vec::new();
        let mut numbers = HashMap::new();
        for hers in by_student(entries(rosters)) {
            numbers.extend(hers.iter().map(|entry| (entry.person.id, all.len())));
            all.push(NewStudent { person: one_person(hers), team: None });
        }
        let owners = owners(rosters, &numbers);

        let mut playing = HashMap::new();
        let mut has_played = vec![false; all.len()];
        for roster in rosters {
            for seat in &roster.seats {
                for person in &seat.people {
                    let student = numbers[&person.id];
                    let owner = owners[&person.id];
                    if !seat.is_removed {
                        playing.insert((roster.uid.clone(), student), owner);
                        has_played[student] = true;
                    } else if has_played[student] {
                        continue;
                    }
                    all[student].team = if let Owner::Team(team) = owner { Some(team) } else { None };
                }
            }
        }
        Self { all, numbers, owners, playing }
    }

    /// None for a built-in bot and for a guest. A removed seat does not keep a student who has another on `roster`.
    pub(super) fn holder_of(&self, seat: &OldSeat, roster: &str) -> Option<Holder> {
        let owner = *seat.people.iter().find_map(|person| self.owners.get(&person.id))?;
        let mut students =
            Vec::from_iter(seat.people.iter().filter_map(|person| self.numbers.get(&person.id).copied()));
        students.retain(|&student| self.playing.get(&(roster.to_owned(), student)).is_none_or(|hers| *hers == owner));
        Some(Holder::new(owner, students))
    }
}

/// In the order in which they first appear.
fn entries<'a>(rosters: &[&'a OldLeague]) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut places = HashMap::new();
    for &roster in rosters {
        for seat in &roster.seats {
            for person in &seat.people {
                let place = *places.entry(person.id).or_insert(entries.len());
                if place == entries.len() {
                    entries.push(Entry { person: person.clone(), rosters: BTreeSet::new(), was_reissued: false });
                }
                let entry = &mut entries[place];
                merge(&mut entry.person, person);
                entry.was_reissued |= seat.was_reissued;
                if !seat.is_removed {
                    entry.rosters.insert(&*roster.uid);
                }
            }
        }
    }
    entries
}

/// Entries are one student if they have one number, or else one real name, and never play on the same roster.
fn by_student(entries: Vec<Entry<'_>>) -> Vec<Vec<Entry<'_>>> {
    let mut students: Vec<Vec<Entry<'_>>> = Vec::new();
    let mut namesakes = HashMap::<Option<String>, Vec<usize>>::new();
    for entry in entries {
        let identity = &entry.person.identity;
        let earlier = namesakes.entry(identity.id_key().or_else(|| identity.name_key())).or_default();
        let same = earlier.iter().copied().find(|&student| {
            let hers = &students[student];
            hers.iter()
                .all(|other| other.person.identity.is_same(identity) && other.rosters.is_disjoint(&entry.rosters))
        });
        if let Some(student) = same {
            students[student].push(entry);
        } else {
            earlier.push(students.len());
            students.push(vec![entry]);
        }
    }
    students
}

/// Every token of hers goes on working, but for one that was replaced.
///
/// 0.1.0 replaced a token in one league only, and the others kept it. It may have been stolen, so it must not open
/// that league again.
fn one_person(mut entries: Vec<Entry<'_>>) -> Person {
    if entries.iter().any(|entry| entry.was_reissued) {
        for Entry { person, .. } in entries.iter_mut().filter(|entry| !entry.was_reissued) {
            // An id from 0.1.0 is the start of the token's hash.
            let id = person.id.simple().to_string();
            person.token = person.token.filter(|token| !token.to_hex().starts_with(&id));
        }
    }
    let mut student = entries[0].person.clone();
    for later in &entries[1..] {
        merge(&mut student, &later.person);
    }
    student
}

/// Adds what a later roster knows of a student.
fn merge(student: &mut Person, later: &Person) {
    for token in later.tokens() {
        if !student.has_token(token) {
            student.other_tokens.extend(student.token.replace(token));
        }
    }
    student.secret = later.secret.clone().or(student.secret.take());
    if later.identity != Identity::default() {
        student.identity = later.identity.clone();
    }
}

/// By an entry's id. Seats have one owner if they share an entry, or else a student and a name.
fn owners(rosters: &[&OldLeague], numbers: &HashMap<Uuid, usize>) -> HashMap<Uuid, Owner> {
    let seats = Vec::from_iter(rosters.iter().flat_map(|roster| &roster.seats));
    let mut same_owner = Sets::new(seats.len());
    let mut first_with_entry = HashMap::new();
    let mut first_with_name = HashMap::new();
    for (index, seat) in seats.iter().enumerate() {
        for person in &seat.people {
            same_owner.join(*first_with_entry.entry(person.id).or_insert(index), index);
            same_owner.join(*first_with_name.entry((numbers[&person.id], seat.name.key())).or_insert(index), index);
        }
    }

    let mut owners = HashMap::new();
    let mut teams = 0;
    for set in same_owner.all() {
        let ids = Vec::from_iter(set.into_iter().flat_map(|index| &seats[index].people).map(|person| person.id));
        let Some(first) = ids.first().map(|id| numbers[id]) else { continue };
        let is_team = ids.iter().any(|id| numbers[id] != first);
        let owner = if is_team { Owner::Team(teams) } else { Owner::Student(first) };
        teams += usize::from(is_team);
        owners.extend(ids.into_iter().map(|id| (id, owner)));
    }
    owners
}
