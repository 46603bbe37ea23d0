//! Who gave each answer of a table.

use std::collections::HashMap;

use gnumber_engine::record::Row;
use gnumber_protocol::{Locale, Name, Text, limits::NAME_CHARS, quoted, text};

use super::limits::first_few;

pub(super) struct Seats<'a> {
    /// By seat.
    pub(super) names: Vec<Name>,
    /// By a name's key: the seats of all who have that name.
    namesakes: HashMap<String, Vec<usize>>,
    /// By a name's first seat and a round: how many answers were given under that name.
    answered: HashMap<(usize, usize), usize>,
    /// By round: how many seats have been filled in turn.
    filled: HashMap<usize, usize>,
    /// The rows in which a name came once more than ever before in one round.
    repeats: Vec<(usize, Name)>,
    locale: &'a Locale,
}

impl<'a> Seats<'a> {
    pub(super) fn new(locale: &'a Locale) -> Self {
        Self {
            names: Vec::new(),
            namesakes: HashMap::new(),
            answered: HashMap::new(),
            filled: HashMap::new(),
            repeats: Vec::new(),
            locale,
        }
    }

    /// A name that comes twice in a round may be two people, so each answer gets a seat.
    pub(super) fn by_name(&mut self, name: &str, row: &Row, round: usize) -> usize {
        let name = Name::lossy(name);
        let seats = self.namesakes.entry(name.key()).or_default();
        if seats.is_empty() {
            seats.push(self.names.len());
            self.names.push(name.clone());
        }
        let answered = self.answered.entry((seats[0], round)).or_default();
        *answered += 1;
        if *answered > seats.len() {
            seats.push(self.names.len());
            self.names.push(numbered(&name, *answered));
            self.repeats.push((row.line, name));
        }
        seats[*answered - 1]
    }

    /// A new seat, which is called after its row.
    pub(super) fn by_row(&mut self, row: &Row) -> usize {
        self.names.push(Name::lossy(&text!("a player without a name|row {row}", row = row.line).worded(self.locale)));
        self.names.len() - 1
    }

    /// The first seat that has no answer in this round yet.
    pub(super) fn in_turn(&mut self, row: &Row, round: usize) -> usize {
        let filled = self.filled.entry(round).or_default();
        let seat = *filled;
        *filled += 1;
        if seat < self.names.len() { seat } else { self.by_row(row) }
    }

    pub(super) fn note_on_repeats(&self) -> Option<Text> {
        let named = |(row, name): &(usize, Name)| text!("row {row} ({holds})", row, holds = quoted(name));
        let rows = first_few(self.repeats.iter().map(named));
        (!rows.is_empty()).then(|| {
            text!(
                "A name comes again within a round, and counts as another player: {rows}. Delete any second tries.",
                rows
            )
        })
    }
}

fn numbered(name: &str, number: usize) -> Name {
    let ending = format!(" ({number})");
    let start = String::from_iter(name.chars().take(NAME_CHARS - ending.len()));
    Name::lossy(&(start + &ending))
}
