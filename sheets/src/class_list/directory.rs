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
            Self::Account => !differ(number, a, b) || may_be_namesakes(a, b),
            Self::Name | Self::Letters => !IDS.iter().any(|id| differ(*id, a, b)),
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
        let (people, mut by_clue) = (Vec::from_iter(people), HashMap::<_, Vec<usize>>::new());
        for (index, person) in people.iter().enumerate() {
            let mut words = words_of(person);
            let rotations = (0..words.len()).map(|_| {
                words.rotate_left(1);
                (Clue::Letters, words.concat())
            });
            for clue in clues(person).into_iter().chain(rotations) {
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
        let all: Vec<Found> = list.into_iter().map(|wanted| self.search(wanted)).collect();
        let mut claims = vec![Vec::new(); self.people.len()];
        for found in &all {
            if let Found::One(index, clue) = *found {
                claims[index].push(clue);
            }
        }
        let settled = |found| match found {
            Found::One(index, clue) if claims[index].iter().any(|&other| other < clue) => Found::Nobody,
            Found::One(index, clue) if claims[index].iter().filter(|&&other| other == clue).count() > 1 => {
                Found::Several
            }
            found => found,
        };
        all.into_iter().map(settled).collect()
    }

    fn search(&self, wanted: &Identity) -> Found {
        let squashed = wanted.real_name.clone().filter(|name| name.chars().all(char::is_lowercase));
        let mut outcome = Found::Nobody;
        for key in clues(wanted).into_iter().chain(squashed.map(|name| (Clue::Letters, name))) {
            let clue = key.0;
            let owners = self.by_clue.get(&key).into_iter().flatten();
            let mut fits = owners.filter(|&&index| clue.is_enough(self.people[index], wanted));
            match (fits.next(), fits.next()) {
                (Some(&only), None) => return Found::One(only, clue),
                (Some(_), Some(_)) => outcome = Found::Several,
                (None, _) => {}
            }
        }
        outcome
    }
}

/// Whether two people's names have a word in common, or one name is not known.
pub fn may_be_namesakes(a: &Identity, b: &Identity) -> bool {
    let (a, b) = (words_of(a), words_of(b));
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
    let name = Some((Clue::Name, words_of(person).concat())).filter(|(_, name)| !name.is_empty());
    ids.into_iter().filter_map(|(clue, id)| Some((clue, id?.to_lowercase()))).chain(name).collect()
}

type Id = fn(&Identity) -> Option<&str>;
const IDS: [Id; 4] = [number, |it| it.platform_id.as_deref(), |it| it.login.as_deref(), |it| it.email.as_deref()];

/// The student number, unless another id only stands in for it.
fn number(person: &Identity) -> Option<&str> {
    let Identity { student_id, platform_id, login, email, .. } = person;
    student_id.as_deref().filter(|_| ![platform_id, login, email].contains(&student_id))
}

/// Whether both have this id, and neither's is any id of the other's. A spreadsheet may have dropped leading zeros.
fn differ(id: Id, a: &Identity, b: &Identity) -> bool {
    let plain = |text: &str| text.trim_start_matches('0').to_lowercase();
    let has = |person, text| IDS.iter().filter_map(|id| id(person)).any(|own| plain(own) == plain(text));
    id(a).zip(id(b)).is_some_and(|(of_a, of_b)| !has(b, of_a) && !has(a, of_b))
}

/// "Orlov, Mira" has the words of "Mira Orlov", in the same order.
fn words_of(person: &Identity) -> Vec<String> {
    let name = person.real_name.as_deref().unwrap_or_default();
    let name = name.split_once(',').map_or(name.into(), |(family, given)| join_names(given.trim(), family.trim()));
    let words = name.split([' ', ',', '.', '-', '\'', '’']).filter(|word| !word.is_empty());
    words.map(|word| Name::lossy(word).key()).collect()
}
