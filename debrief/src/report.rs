//! The debrief as one page, and the parts of it that a terminal shows too.

use gnumber_protocol::{Locale, Text, factor_text, limits, text};

use crate::draw::{TextTable, element, note, page, section};
use crate::figures::Player;
use crate::league::Debrief;
use crate::screens::screens;
use crate::words::{percent, steps};

/// Of a crowd that is larger than any league, the table has so many.
const BEST_OF_A_CROWD: usize = 20;

/// Every screen and a table of the players, as one HTML page that needs no script or network.
pub fn report(debrief: &Debrief, locale: &Locale) -> String {
    let mut parts = Vec::from_iter(debrief.source_notes.iter().map(note));
    for screen in screens(debrief) {
        parts.push(section(screen.title, [element("p", "sentence").text(screen.sentence), screen.figure]));
    }
    if !debrief.players.is_empty() {
        parts.push(element("h2", "").text(text!("The players")));
        parts.push(debrief.player_table().element());
        parts.extend(debrief.notes().iter().map(note));
    }
    page(text!("Debrief of {league}", league = debrief.league), debrief.scope(), parts, locale)
}

impl Debrief {
    /// Which rounds it rests on, in a line.
    pub fn scope(&self) -> Text {
        let rounds = text!("{count} round" | "{count} rounds", count = self.played);
        let seats = text!("{count} seat" | "{count} seats", count = self.players.len());
        let factor = factor_text(self.factor);
        match (self.first_round, self.played) {
            (_, 0) => text!("No round has closed yet."),
            _ if self.players.is_empty() => text!("{rounds}, factor {factor}.", rounds, factor),
            (1, _) => text!("{rounds}, {seats}, factor {factor}.", rounds, seats, factor),
            (first, last) => {
                text!(
                    "Only the latest rounds, {first} to {last}. {seats}, factor {factor}.",
                    first,
                    last,
                    seats,
                    factor
                )
            }
        }
    }

    /// The main figures of each player, best first.
    pub fn player_table(&self) -> TextTable<Text> {
        let mut players = Vec::from_iter(&self.players);
        players.sort_by_key(|player| player.rank);
        if self.is_a_crowd() {
            players.truncate(BEST_OF_A_CROWD);
        }
        TextTable {
            header: vec![
                text!("a heading|Rank"),
                text!("a heading|Name"),
                text!("a heading|Score"),
                text!("a heading|Depth"),
                text!("a heading|Spikes"),
                text!("a heading|Above G"),
                text!("a count of second places|Second"),
                text!("a heading|Missed"),
            ],
            text_columns: vec![1],
            rows: players.into_iter().map(player_row).collect(),
        }
    }

    fn is_a_crowd(&self) -> bool {
        self.players.len() > limits::PLAYERS
    }

    /// How to read that table, and who was ready for whom.
    pub fn notes(&self) -> Vec<Text> {
        let mut notes = vec![Text::sentences([
            text!("Depth is how many times a player multiplied the last G by the factor, in a typical round."),
            text!("A depth below 0 is a number above the last G, and ∞ is the number 0."),
            text!("Spikes are rounds far above the crowd. Above G is how far the nearer number typically was above G."),
            text!("Second counts the rounds in which only the winners were nearer."),
        ])];
        if self.is_a_crowd() {
            let all = self.players.len();
            let shown = BEST_OF_A_CROWD;
            notes.push(text!(
                "These are the first {shown} of {all} players. The players' CSV has them all.",
                shown,
                all
            ));
        }
        for ready in &self.readiness {
            let rounds = text!("See rounds {rounds}.", rounds = Text::all_of(&ready.rounds));
            notes.push(Text::sentences([self.readiness_in_words(ready), rounds]));
        }
        notes
    }
}

fn player_row(player: &Player) -> Vec<String> {
    let figures = &player.figures;
    vec![
        player.rank.to_string(),
        player.name.to_string(),
        figures.score.to_string(),
        player.depth.map(steps).unwrap_or_default(),
        player.spikes.to_string(),
        figures.ratio_to_g.map(above_g).unwrap_or_default(),
        figures.near_misses.to_string(),
        figures.missed.to_string(),
    ]
}

fn above_g(ratio: f64) -> String {
    if ratio >= 100.0 { "> 100×".to_owned() } else { percent(ratio - 1.0) }
}
