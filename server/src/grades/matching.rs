//! Finds the same student in several leagues.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use gnumber_engine::Closeness;
use gnumber_protocol::{LeagueId, Name, SeatStatus, Standing};

use crate::model::{Identity, Person, PersonId};

/// A league as it stood after `played` rounds.
pub(crate) struct GradedLeague {
    pub(crate) id: LeagueId,
    pub(crate) played: u64,
    pub(crate) is_finished: bool,
    pub(crate) rankings: Vec<Standing>,
    /// By seat.
    pub(crate) seats: Vec<GradedSeat>,
    pub(crate) closeness: Closeness,
}

pub(crate) struct GradedSeat {
    /// Its own name, even where the rankings hide it.
    pub(crate) name: Name,
    /// Nobody for a built-in bot.
    pub(crate) people: Vec<Person>,
}

/// One student.
pub(super) struct Matched<'a> {
    pub(super) identity: Identity,
    /// Her rows of each league's rankings. She has two where she was removed and then given a new seat.
    pub(super) rows: Vec<Vec<&'a Standing>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Person(PersonId),
    StudentId(String),
    Name(String),
    Builtin(String),
}

/// "Ada Li" is also "LI, Ada" and "Ada", and "李雷" is "李 雷".
fn could_be_one_person(a: &str, b: &str) -> bool {
    let words = |name: &str| -> Vec<String> {
        name.split([' ', ',', '.', '-']).filter(|word| !word.is_empty()).map(|word| Name::lossy(word).key()).collect()
    };
    let (a, b) = (words(a), words(b));
    a.concat() == b.concat() || a.iter().all(|word| b.contains(word)) || b.iter().all(|word| a.contains(word))
}

/// The numbers that stand beside different real names, as those of lists that only count their rows do.
fn disputed_numbers(leagues: &[GradedLeague]) -> HashSet<String> {
    let mut names: HashMap<String, HashSet<&str>> = HashMap::new();
    for Person { identity, .. } in leagues.iter().flat_map(|league| &league.seats).flat_map(|seat| &seat.people) {
        if let (Some(number), Some(name)) = (identity.id_key(), &identity.real_name) {
            names.entry(number).or_default().insert(name);
        }
    }
    names.retain(|_, names| names.iter().any(|a| names.iter().any(|b| !could_be_one_person(a, b))));
    names.into_keys().collect()
}

/// Someone who was carried from league to league is known for sure. Others are matched by student number, or else by
/// name. A number or a name that fits two students matches neither.
pub(super) fn people(leagues: &[GradedLeague]) -> Vec<Matched<'_>> {
    let mut seats: Vec<(usize, &Standing, Option<PersonId>, Identity)> = Vec::new();
    for (index, league) in leagues.iter().enumerate() {
        for row in &league.rankings {
            let people = &league.seats[row.seat].people;
            seats.extend(people.iter().map(|person| (index, row, Some(person.id), person.identity.clone())));
            seats.extend(people.is_empty().then(|| (index, row, None, Identity::default())));
        }
    }
    let disputed = disputed_numbers(leagues);
    let number = |identity: &Identity| identity.id_key().filter(|number| !disputed.contains(number));
    // The best known come first, so that the order of the leagues changes nothing.
    let mut leagues_of: HashMap<Option<PersonId>, usize> = HashMap::new();
    seats.iter().for_each(|&(_, _, id, _)| *leagues_of.entry(id).or_default() += 1);
    seats.sort_by_cached_key(|(_, row, id, identity)| {
        (number(identity).is_none(), identity.real_name.is_none(), Reverse((leagues_of[id], row.played)))
    });

    let mut people: Vec<Matched<'_>> = Vec::new();
    let mut known: HashMap<Key, Vec<usize>> = HashMap::new();
    for (league, row, id, identity) in seats {
        let name = leagues[league].seats[row.seat].name.key();
        let display = if row.builtin { Key::Builtin(name) } else { Key::Name(name) };
        let keys = [number(&identity).map(Key::StudentId), identity.name_key().map(Key::Name), Some(display)];
        let has_room = |&person: &usize| {
            let is_removed = |row: &Standing| row.status == SeatStatus::Removed;
            // Anyone can join under another's name, so a seat without an identity is never a second one.
            let may_be_second =
                |other: &&Standing| identity != Identity::default() && (is_removed(other) || is_removed(row));
            people[person].rows[league].iter().all(may_be_second)
        };
        let only_fit = |key: &Key| {
            let mut fits = known.get(key)?.iter().copied().filter(has_room);
            fits.next().filter(|_| fits.next().is_none())
        };
        let own_key = id.map(Key::Person);
        let found = own_key.as_ref().and_then(only_fit).or_else(|| only_fit(keys.iter().flatten().next()?));
        let person = found.unwrap_or_else(|| {
            people.push(Matched { identity: identity.clone(), rows: vec![Vec::new(); leagues.len()] });
            people.len() - 1
        });
        people[person].rows[league].push(row);
        let own = &mut people[person].identity;
        let Identity { real_name, login, email, platform_id, .. } = identity;
        for (own, other) in [
            (&mut own.real_name, real_name),
            (&mut own.login, login),
            (&mut own.email, email),
            (&mut own.platform_id, platform_id),
        ] {
            *own = own.take().or(other);
        }
        for key in keys.into_iter().flatten().chain(own_key) {
            let owners = known.entry(key).or_default();
            if !owners.contains(&person) {
                owners.push(person);
            }
        }
    }
    people
}
