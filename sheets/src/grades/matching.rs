//! Finds the same student in several leagues.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use gnumber_engine::Closeness;
use gnumber_protocol::{LeagueId, Name, SeatStatus, Standing, answers::Identity};

use crate::class_list::{Clue, clues, may_be_namesakes};

/// A league to grade, as it stands now.
pub struct GradedLeague {
    /// It heads the league's columns in a sheet of several.
    pub id: LeagueId,
    /// How many rounds have closed.
    pub played: u64,
    /// If not, the teacher is told that the results may change.
    pub is_finished: bool,
    /// As on the board, with a row for every seat.
    pub rankings: Vec<Standing>,
    /// By seat.
    pub seats: Vec<GradedSeat>,
    /// It may be left empty where no percentile is wanted.
    pub closeness: Closeness,
}

/// A seat of a league, or an entrant of a contest.
pub struct GradedSeat {
    /// Its own name, even where the rankings hide it.
    pub name: Name,
    /// One student, a team, or nobody for a built-in bot.
    pub people: Vec<GradedPerson>,
    /// In a hosted contest, the SHA-256 of the hand-in that plays.
    pub hand_in: Option<String>,
}

/// One of those who play a seat.
#[derive(Clone)]
pub struct GradedPerson {
    /// Any text that is the same wherever she plays, and is nobody else's.
    pub id: String,
    /// It is empty for a guest who joined by name.
    pub identity: Identity,
    /// The part of her course that she attends.
    pub section: Option<String>,
}

/// One student.
pub(super) struct Matched<'a> {
    pub(super) identity: Identity,
    pub(super) section: Option<String>,
    /// Her rows of each league's rankings. She has two where she was removed and then given a new seat.
    pub(super) rows: Vec<Vec<&'a Standing>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Person(String),
    Clue((Clue, String)),
    DisplayName(String),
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
    for GradedPerson { identity, .. } in leagues.iter().flat_map(|league| &league.seats).flat_map(|seat| &seat.people) {
        if let (Some(number), Some(name)) = (identity.id_key(), &identity.real_name) {
            names.entry(number).or_default().insert(name);
        }
    }
    names.retain(|_, names| names.iter().any(|a| names.iter().any(|b| !could_be_one_person(a, b))));
    names.into_keys().collect()
}

/// Someone who was carried from league to league is known for sure. Others are matched as in a gradebook, and
/// in an open league by their display names. A clue that fits two students matches neither.
pub(super) fn people(leagues: &[GradedLeague]) -> Vec<Matched<'_>> {
    let mut seats: Vec<(usize, &Standing, Option<&GradedPerson>, Identity)> = Vec::new();
    for (index, league) in leagues.iter().enumerate() {
        for row in &league.rankings {
            let people = &league.seats[row.seat].people;
            seats.extend(people.iter().map(|person| (index, row, Some(person), person.identity.clone())));
            seats.extend(people.is_empty().then(|| (index, row, None, Identity::default())));
        }
    }
    let disputed = disputed_numbers(leagues);
    let trusted = |identity: &Identity| {
        let is_disputed = identity.id_key().is_some_and(|number| disputed.contains(&number));
        Identity { student_id: identity.student_id.clone().filter(|_| !is_disputed), ..identity.clone() }
    };
    // The best known come first, so that the order of the leagues changes nothing.
    let mut leagues_of: HashMap<Option<&str>, usize> = HashMap::new();
    seats.iter().for_each(|&(_, _, who, _)| *leagues_of.entry(who.map(|who| &*who.id)).or_default() += 1);
    seats.sort_by_cached_key(|(_, row, who, identity)| {
        let surest = clues(&trusted(identity)).first().map(|&(clue, _)| clue);
        (
            surest.is_none(),
            surest,
            identity.real_name.is_none(),
            Reverse((leagues_of[&who.map(|who| &*who.id)], row.played)),
        )
    });

    let mut people: Vec<Matched<'_>> = Vec::new();
    let mut known: HashMap<Key, Vec<usize>> = HashMap::new();
    for (league, row, who, identity) in seats {
        let (name, trusted) = (&leagues[league].seats[row.seat].name, trusted(&identity));
        let display = if row.builtin { Key::Builtin(name.key()) } else { Key::DisplayName(name.key()) };
        let keys = Vec::from_iter(
            who.map(|who| Key::Person(who.id.clone())).into_iter().chain(clues(&trusted).into_iter().map(Key::Clue)),
        );
        // In an open league, students are told to play under their own names.
        let as_real_name = Identity { real_name: (!row.builtin).then(|| name.to_string()), ..Identity::default() };
        let as_real_name = clues(&as_real_name).pop().map(Key::Clue);
        let last_resorts = [&display].into_iter().chain(&as_real_name).filter(|_| trusted == Identity::default());
        let has_room = |&person: &usize| {
            let is_removed = |row: &Standing| row.status == SeatStatus::Removed;
            // Anyone can join under another's name, so a seat without an identity is never a second one.
            let may_be_second =
                |other: &&Standing| identity != Identity::default() && (is_removed(other) || is_removed(row));
            people[person].rows[league].iter().all(may_be_second)
        };
        let only_fit = |key: &Key| {
            // A team's members may share an address, and those who come later are not known yet.
            let is_her = |&person: &usize| match (key, &people[person].identity) {
                (Key::Clue((Clue::Account, _)), known) => may_be_namesakes(known, &trusted),
                (Key::Clue((clue, _)), known) => clue.is_enough(known, &trusted),
                _ => true,
            };
            let mut fits = known.get(key)?.iter().copied().filter(has_room).filter(is_her);
            fits.next().filter(|_| fits.next().is_none())
        };
        let found = keys.iter().chain(last_resorts).find_map(only_fit);
        let person = found.unwrap_or_else(|| {
            people.push(Matched { identity: identity.clone(), section: None, rows: vec![Vec::new(); leagues.len()] });
            people.len() - 1
        });
        people[person].rows[league].push(row);
        people[person].section = people[person].section.take().or_else(|| who?.section.clone());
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
        for key in keys.into_iter().chain([display]) {
            let owners = known.entry(key).or_default();
            if !owners.contains(&person) {
                owners.push(person);
            }
        }
    }
    people
}
