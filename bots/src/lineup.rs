//! From specs to named seats.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gnumber_protocol::{Name, limits, text};
use gnumber_sdk::{Arena, Strategy};

use crate::{Spec, SpecError};

/// One seat's bot.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Unique in its lineup.
    pub name: Name,
    /// What it plays, without `count`.
    pub spec: Spec,
}

impl Entrant {
    /// A seat under a name of the caller's choice.
    pub fn new(name: Name, spec: &Spec) -> Self {
        Self { name, spec: spec.single() }
    }

    /// A fresh strategy, which remembers nothing.
    ///
    /// # Errors
    /// If the bot is a program, which only `gnumber-runner` starts. A built-in bot never fails.
    pub fn strategy(&self) -> Result<Box<dyn Strategy>, SpecError> {
        match &self.spec {
            Spec::Builtin(builtin) => Ok((builtin.bot.build)(&builtin.options)),
            program => Err(SpecError::new(text!(
                "`{program}` is a program, and only built-in bots can be seated.",
                program = program.to_string()
            ))),
        }
    }
}

/// A seat for each bot of `specs`, in order. Bots that would share a name are numbered: `random-1`, `random-2`.
///
/// The same specs always give the same lineup.
///
/// # Errors
/// If they add up to more than 2000 seats.
pub fn lineup(specs: &[Spec]) -> Result<Vec<Entrant>, SpecError> {
    let seats: usize = specs.iter().map(Spec::count).sum();
    if seats > limits::PLAYERS {
        return Err(SpecError::new(text!(
            "That makes {seats} bots, and a league seats at most {most}.",
            seats,
            most = limits::PLAYERS
        )));
    }
    let entrant = |spec: &Spec| Entrant::new(plain_name(spec), spec);
    let mut entrants: Vec<_> = specs.iter().flat_map(|spec| vec![entrant(spec); spec.count()]).collect();
    number_namesakes(&mut entrants, &[]);
    Ok(entrants)
}

/// `arena`, with the [`lineup`] of these built-in bots seated.
///
/// # Errors
/// If one of them is a program, or there are more than 2000.
pub fn seat(arena: Arena, specs: &[Spec]) -> Result<Arena, SpecError> {
    lineup(specs)?.iter().try_fold(arena, |arena, entrant| Ok(arena.with(&entrant.name, entrant.strategy()?)))
}

fn plain_name(spec: &Spec) -> Name {
    match spec {
        Spec::Builtin(builtin) => Name::lossy(builtin.bot.name),
        // The script in `python3 ada.py --fast`, or else the program.
        Spec::Command(command) => {
            let words = || command.split_whitespace().map(|word| Path::new(word.trim_matches(['"', '\''])));
            let is_script = |path: &&Path| {
                path.extension().is_some_and(|end| end.to_string_lossy().starts_with(char::is_alphabetic))
            };
            let file = words().rfind(is_script).or_else(|| words().next());
            Name::lossy(&file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy())
        }
        Spec::Classic(folder) => Name::lossy(&folder.file_name().unwrap_or("classic".as_ref()).to_string_lossy()),
    }
}

/// Numbers the entrants that share a name with one another, or with one of the `seated`, who count as number 1.
pub fn number_namesakes(entrants: &mut [Entrant], seated: &[Name]) {
    let mut uses = HashMap::<String, usize>::new();
    for name in entrants.iter().map(|entrant| &entrant.name).chain(seated) {
        *uses.entry(name.key()).or_default() += 1;
    }
    let mut taken: HashSet<String> = uses.keys().cloned().collect();
    let mut last_numbers: HashMap<String, usize> = seated.iter().map(|name| (name.key(), 1)).collect();
    for entrant in entrants.iter_mut().filter(|entrant| uses[&entrant.name.key()] > 1) {
        let number = last_numbers.entry(entrant.name.key()).or_default();
        let stem: String = entrant.name.chars().take(limits::NAME_CHARS - "-9999".len()).collect();
        while !taken.insert(entrant.name.key()) {
            *number += 1;
            entrant.name = Name::lossy(&format!("{stem}-{number}"));
        }
    }
}
