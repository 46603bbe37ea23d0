//! Finds the same student in several leagues.

use std::collections::{HashMap, HashSet};

use gnumber_engine::Closeness;
use gnumber_protocol::{LeagueId, Name, Standing};

use crate::model::Identity;

/// A league as it stood after `played` rounds.
pub(crate) struct GradedLeague {
    pub(crate) id: LeagueId,
    pub(crate) played: u64,
    pub(crate) rankings: Vec<Standing>,
    /// By seat.
    pub(crate) identities: Vec<Identity>,
    pub(crate) closeness: Closeness,
}

/// One student, with a row of the rankings for each league that it was in.
pub(super) struct Person<'a> {
    pub(super) identity: Identity,
    pub(super) rows: Vec<Option<&'a Standing>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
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
    for identity in leagues.iter().flat_map(|league| &league.identities) {
        if let (Some(number), Some(name)) = (identity.id_key(), &identity.real_name) {
            names.entry(number).or_default().insert(name);
        }
    }
    names.retain(|_, names| names.iter().any(|a| names.iter().any(|b| !could_be_one_person(a, b))));
    names.into_keys().collect()
}

/// Matches by student number, or else by name. A number or a name that fits two students matches neither.
pub(super) fn people(leagues: &[GradedLeague]) -> Vec<Person<'_>> {
    let mut seats: Vec<(usize, &Standing, Identity)> = Vec::new();
    for (index, league) in leagues.iter().enumerate() {
        let identity = |row: &Standing| league.identities.get(row.seat).cloned().unwrap_or_default();
        seats.extend(league.rankings.iter().map(|row| (index, row, identity(row))));
    }
    let disputed = disputed_numbers(leagues);
    let number = |identity: &Identity| identity.id_key().filter(|number| !disputed.contains(number));
    // The best known come first, so that the order of the leagues cannot change who is matched.
    seats.sort_by_cached_key(|(_, row, identity)| {
        (number(identity).is_none(), identity.real_name.is_none(), std::cmp::Reverse(row.played))
    });

    let mut people: Vec<Person<'_>> = Vec::new();
    let mut known: HashMap<Key, Vec<usize>> = HashMap::new();
    for (league, row, identity) in seats {
        let display = if row.builtin { Key::Builtin(row.name.key()) } else { Key::Name(row.name.key()) };
        let keys = [number(&identity).map(Key::StudentId), identity.name_key().map(Key::Name), Some(display)];
        let best_key = keys.iter().flatten().next();
        let fits = best_key.and_then(|key| known.get(key)).into_iter().flatten();
        let mut fits = fits.copied().filter(|&person| people[person].rows[league].is_none());
        let person = match (fits.next(), fits.next()) {
            (Some(only), None) => only,
            _ => {
                people.push(Person { identity: identity.clone(), rows: vec![None; leagues.len()] });
                people.len() - 1
            }
        };
        people[person].rows[league] = Some(row);
        let real_name = &mut people[person].identity.real_name;
        *real_name = real_name.take().or(identity.real_name);
        for key in keys.into_iter().flatten() {
            let owners = known.entry(key).or_default();
            if !owners.contains(&person) {
                owners.push(person);
            }
        }
    }
    people
}
