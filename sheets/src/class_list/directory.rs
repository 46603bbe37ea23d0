//! Finding the same person in another list: by number, then by login or e-mail, and by name only where it fits one.

use std::collections::HashMap;

use gnumber_protocol::{Name, answers::Identity};

use super::cells::join_names;

/// What two entries have in common, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clue {
    /// The student number.
    Number,
    /// A learning platform's own id.
    PlatformId,
    /// A login or an e-mail address. Many schools use one for the other.
    Account,
    /// The real name, in either order.
    Name,
    /// "orlovmira", as Canvas writes it in a file's name.
    Letters,
}

impl Clue {
    /// Whether two entries that have this in common are one person, for all else that they say.
    pub(crate) fn is_enough(self, a: &Identity, b: &Identity) -> bool {
        match self {
            Self::Number | Self::PlatformId => true,
            // A team may have given one address for all its members.
            Self::Account => !differ(a, number(a), b, number(b)) || may_be_namesakes(a, b),
            Self::Name | Self::Letters => !ids(a).into_iter().zip(ids(b)).any(|(of_a, of_b)| differ(a, of_a, b, of_b)),
        }
    }
}

/// The outcome of looking someone up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// Her index, and what she was recognised by.
    One(usize, Clue),
    /// She cannot be told from someone else.
    Several,
    /// No entry fits her.
    Nobody,
}

/// People, ready to be looked up by what another list says of them.
pub struct Directory<'a> {
    people: Vec<&'a Identity>,
    by_clue: HashMap<(Clue, String), Vec<usize>>,
}

impl<'a> Directory<'a> {
    /// Lookups answer with an index into `people`.
    pub fn new(people: impl IntoIterator<Item = &'a Identity>) -> Self {
        let people = Vec::from_iter(people);
        let mut by_clue: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, person) in people.iter().enumerate() {
            let mut her_clues = clues(person);
            // Any of her names may be the family name, which Canvas puts first.
            let mut words = words_of(person);
            for _ in 0..words.len() {
                words.rotate_left(1);
                her_clues.push((Clue::Letters, words.concat()));
            }
            for clue in her_clues {
                let owners = by_clue.entry(clue).or_default();
                if owners.last() != Some(&index) {
                    owners.push(index);
                }
            }
        }
        Self { people, by_clue }
    }

    /// The index of the one person who fits.
    pub fn find(&self, wanted: &Identity) -> Option<usize> {
        if let Found::One(index, _) = self.search(wanted) { Some(index) } else { None }
    }

    /// Finds each of a list's people. Where two of them fit one person here, only a surer clue counts.
    pub fn find_each<'b>(&self, list: impl IntoIterator<Item = &'b Identity>) -> Vec<Found> {
        let mut all: Vec<Found> = list.into_iter().map(|wanted| self.search(wanted)).collect();
        let mut claims = vec![Vec::new(); self.people.len()];
        for found in &all {
            if let Found::One(index, clue) = *found {
                claims[index].push(clue);
            }
        }
        for found in &mut all {
            let Found::One(index, clue) = *found else { continue };
            if claims[index].iter().any(|&other| other < clue) {
                *found = Found::Nobody;
            } else if claims[index].iter().filter(|&&other| other == clue).count() > 1 {
                *found = Found::Several;
            }
        }
        all
    }

    fn search(&self, wanted: &Identity) -> Found {
        let mut keys = clues(wanted);
        if let Some(letters) = wanted.real_name.as_ref().filter(|name| name.chars().all(char::is_lowercase)) {
            keys.push((Clue::Letters, letters.clone()));
        }
        let mut outcome = Found::Nobody;
        for key in keys {
            let clue = key.0;
            let mut owners = self.by_clue.get(&key).cloned().unwrap_or_default();
            owners.retain(|&index| clue.is_enough(self.people[index], wanted));
            match owners[..] {
                [] => {}
                [only] => return Found::One(only, clue),
                _ => outcome = Found::Several,
            }
        }
        outcome
    }
}

/// Whether two people's names have a word in common, or one name is not known.
pub fn may_be_namesakes(a: &Identity, b: &Identity) -> bool {
    let a = words_of(a);
    let b = words_of(b);
    a.is_empty() || b.is_empty() || a.concat() == b.concat() || a.iter().any(|word| b.contains(word))
}

/// What she can be known by, surest first.
pub(crate) fn clues(person: &Identity) -> Vec<(Clue, String)> {
    let Identity { student_id, platform_id, login, email, .. } = person;
    let ids = [
        (Clue::Number, number(person)),
        (Clue::PlatformId, platform_id.as_deref()),
        (Clue::Account, login.as_deref()),
        (Clue::Account, email.as_deref()),
        // A login is often the student number, and stands in for it in lists that have none.
        (Clue::Account, student_id.as_deref().filter(|_| student_id != platform_id)),
    ];
    let mut clues: Vec<_> = ids.into_iter().filter_map(|(clue, id)| Some((clue, id?.to_lowercase()))).collect();
    let name = words_of(person).concat();
    if !name.is_empty() {
        clues.push((Clue::Name, name));
    }
    clues
}

fn ids(person: &Identity) -> [Option<&str>; 4] {
    [number(person), person.platform_id.as_deref(), person.login.as_deref(), person.email.as_deref()]
}

/// The student number, unless another id only stands in for it.
fn number(person: &Identity) -> Option<&str> {
    let Identity { student_id, platform_id, login, email, .. } = person;
    student_id.as_deref().filter(|_| ![platform_id, login, email].contains(&student_id))
}

/// Whether both have an id of one kind, and neither's is any id of the other's.
fn differ(a: &Identity, id_of_a: Option<&str>, b: &Identity, id_of_b: Option<&str>) -> bool {
    id_of_a.zip(id_of_b).is_some_and(|(id_of_a, id_of_b)| !has_id(b, id_of_a) && !has_id(a, id_of_b))
}

/// A spreadsheet may have dropped the zeros at its start.
fn has_id(person: &Identity, id: &str) -> bool {
    let id = id.trim_start_matches('0').to_lowercase();
    ids(person).into_iter().flatten().any(|own| own.trim_start_matches('0').to_lowercase() == id)
}

/// "Orlov, Mira" has the words of "Mira Orlov", in the same order.
fn words_of(person: &Identity) -> Vec<String> {
    let name = person.real_name.as_deref().unwrap_or_default();
    let name = name.split_once(',').map_or(name.into(), |(family, given)| join_names(given.trim(), family.trim()));
    let words = name.split([' ', ',', '.', '-', '\'', '’']).filter(|word| !word.is_empty());
    words.map(|word| Name::lossy(word).key()).collect()
}
