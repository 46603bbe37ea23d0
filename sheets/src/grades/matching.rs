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
    /// The one section that it is for. Those without a seat in such a league have not missed it.
    pub section: Option<String>,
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

/// One person in one seat, or a built-in bot.
struct Appearance<'a> {
    league: usize,
    row: &'a Standing,
    name: &'a Name,
    person: Option<&'a GradedPerson>,
    /// Her identity, without a number that someone else has too.
    trusted: Identity,
}

/// What a student is recognised by.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Person(String),
    Clue((Clue, String)),
    DisplayName(String),
    Builtin(String),
}

/// A course's student is known for sure. Others are matched as in a gradebook, and in an open league by their display
/// names. A clue that fits two students matches neither.
pub(super) fn people(leagues: &[GradedLeague]) -> Vec<Matched<'_>> {
    let mut known = Known { leagues: leagues.len(), people: Vec::new(), owners: HashMap::new() };
    for appearance in best_known_first(appearances(leagues)) {
        known.add(&appearance);
    }
    known.people
}

fn appearances(leagues: &[GradedLeague]) -> Vec<Appearance<'_>> {
    let disputed = disputed_numbers(leagues);
    let mut all = Vec::new();
    for (index, league) in leagues.iter().enumerate() {
        for row in &league.rankings {
            let GradedSeat { name, people, .. } = &league.seats[row.seat];
            if people.is_empty() {
                all.push(Appearance { league: index, row, name, person: None, trusted: Identity::default() });
            }
            for person in people {
                let mut trusted = person.identity.clone();
                if trusted.id_key().is_some_and(|number| disputed.contains(&number)) {
                    trusted.student_id = None;
                }
                all.push(Appearance { league: index, row, name, person: Some(person), trusted });
            }
        }
    }
    all
}

/// In this order, the order of the leagues changes nothing.
fn best_known_first(mut appearances: Vec<Appearance<'_>>) -> Vec<Appearance<'_>> {
    let mut counts: HashMap<Option<&String>, usize> = HashMap::new();
    for appearance in &appearances {
        *counts.entry(appearance.person.map(|person| &person.id)).or_default() += 1;
    }
    appearances.sort_by_cached_key(|Appearance { row, person, trusted, .. }| {
        let surest_clue = clues(trusted).first().map(|&(clue, _)| clue);
        let count = counts[&person.map(|person| &person.id)];
        (surest_clue.is_none(), surest_clue, trusted.real_name.is_none(), Reverse((count, row.played)))
    });
    appearances
}

/// The numbers that stand beside different real names, as those of lists that only count their rows do.
fn disputed_numbers(leagues: &[GradedLeague]) -> HashSet<String> {
    let mut names: HashMap<String, HashSet<&str>> = HashMap::new();
    for person in leagues.iter().flat_map(|league| &league.seats).flat_map(|seat| &seat.people) {
        if let Some(number) = person.identity.id_key()
            && let Some(name) = &person.identity.real_name
        {
            names.entry(number).or_default().insert(name);
        }
    }
    names.retain(|_, names| names.iter().any(|a| names.iter().any(|b| !could_be_one_person(a, b))));
    names.into_keys().collect()
}

/// "Ada Li" is also "LI, Ada" and "Ada", and "李雷" is "李 雷".
fn could_be_one_person(a: &str, b: &str) -> bool {
    let a = words(a);
    let b = words(b);
    a.concat() == b.concat() || a.iter().all(|word| b.contains(word)) || b.iter().all(|word| a.contains(word))
}

fn words(name: &str) -> Vec<String> {
    name.split([' ', ',', '.', '-']).filter(|word| !word.is_empty()).map(|word| Name::lossy(word).key()).collect()
}

impl Appearance<'_> {
    /// Surest first.
    fn keys(&self) -> Vec<Key> {
        let id = self.person.map(|person| Key::Person(person.id.clone()));
        id.into_iter().chain(clues(&self.trusted).into_iter().map(Key::Clue)).collect()
    }

    fn display_key(&self) -> Key {
        if self.row.builtin { Key::Builtin(self.name.key()) } else { Key::DisplayName(self.name.key()) }
    }

    fn is_nameless(&self) -> bool {
        self.person.is_none_or(|person| person.identity == Identity::default())
    }
}

/// The students who have been seen so far.
struct Known<'a> {
    leagues: usize,
    people: Vec<Matched<'a>>,
    owners: HashMap<Key, Vec<usize>>,
}

impl<'a> Known<'a> {
    fn add(&mut self, appearance: &Appearance<'a>) {
        let index = self.find(appearance).unwrap_or_else(|| {
            let identity = appearance.person.map(|person| person.identity.clone()).unwrap_or_default();
            self.people.push(Matched { identity, section: None, rows: vec![Vec::new(); self.leagues] });
            self.people.len() - 1
        });
        let matched = &mut self.people[index];
        matched.rows[appearance.league].push(appearance.row);
        if let Some(GradedPerson { identity, section, .. }) = appearance.person {
            fill_in(&mut matched.identity.real_name, &identity.real_name);
            fill_in(&mut matched.identity.login, &identity.login);
            fill_in(&mut matched.identity.email, &identity.email);
            fill_in(&mut matched.identity.platform_id, &identity.platform_id);
            fill_in(&mut matched.section, section);
        }
        for key in appearance.keys().into_iter().chain([appearance.display_key()]) {
            let owners = self.owners.entry(key).or_default();
            if !owners.contains(&index) {
                owners.push(index);
            }
        }
    }

    fn find(&self, appearance: &Appearance<'_>) -> Option<usize> {
        let mut keys = appearance.keys();
        if appearance.trusted == Identity::default() {
            keys.push(appearance.display_key());
            // In an open league, students are told to play under their own names.
            if !appearance.row.builtin {
                let as_real_name = Identity { real_name: Some(appearance.name.to_string()), ..Identity::default() };
                keys.extend(clues(&as_real_name).into_iter().map(Key::Clue));
            }
        }
        for key in &keys {
            let mut owners = self.owners.get(key).cloned().unwrap_or_default();
            owners.retain(|&index| self.people[index].could_be(appearance, key));
            if let [only] = owners[..] {
                return Some(only);
            }
        }
        None
    }
}

impl Matched<'_> {
    /// Whether an `appearance` that has this `key` in common with her may be hers.
    fn could_be(&self, appearance: &Appearance<'_>, key: &Key) -> bool {
        // She has a second seat in a league only after a removal. Anyone can join under another's name, so a seat
        // without an identity is never a second one.
        let has_room = self.rows[appearance.league].iter().all(|other| {
            !appearance.is_nameless() && [other.status, appearance.row.status].contains(&SeatStatus::Removed)
        });
        let section = appearance.person.and_then(|person| person.section.as_ref());
        let is_in_other_section = section.zip(self.section.as_ref()).is_some_and(|(one, other)| one != other);
        let agrees = match key {
            // A team's members may share an address, and those who come later are not known yet.
            Key::Clue((Clue::Account, _)) => may_be_namesakes(&self.identity, &appearance.trusted),
            Key::Clue((Clue::Name, _)) if is_in_other_section => false,
            Key::Clue((clue, _)) => clue.is_enough(&self.identity, &appearance.trusted),
            Key::Person(_) | Key::DisplayName(_) | Key::Builtin(_) => true,
        };
        has_room && agrees
    }
}

fn fill_in(own: &mut Option<String>, other: &Option<String>) {
    if own.is_none() {
        own.clone_from(other);
    }
}
