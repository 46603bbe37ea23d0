//! The debrief as one page, and the parts of it that a terminal shows too.

use crate::draw::{TextTable, element, note, page, section};
use crate::figures::Player;
use crate::league::Debrief;
use crate::screens::screens;
use crate::words::{count, list, percent, steps};

const COLUMNS_EXPLAINED: &str = "Depth is how many times a player multiplied the last G by the factor, in a typical \
    round. Spikes are rounds far above the crowd. Above G is how far the nearer number typically was above G. Second \
    counts the rounds in which only the winners were nearer.";

/// Every screen and a table of the players, as one HTML page that needs no script or network.
pub fn report(debrief: &Debrief) -> String {
    let mut parts = Vec::new();
    for screen in screens(debrief) {
        parts.push(section(&screen.title, [element("p", "sentence").text(screen.sentence), screen.figure]));
    }
    parts.push(element("h2", "").text("The players"));
    parts.push(debrief.player_table().element());
    parts.extend(debrief.notes().iter().map(note));
    page(&format!("Debrief of {}", debrief.league), &debrief.scope(), parts)
}

impl Debrief {
    /// Which rounds it rests on, in a line.
    pub fn scope(&self) -> String {
        let seats = count(self.players.len() as u64, "seat");
        match (self.first_round, self.played) {
            (_, 0) => "No round has closed yet.".to_owned(),
            (1, played) => format!("{}, {seats}, factor {}.", count(played, "round"), self.factor),
            (first, played) => format!("Only the latest rounds, {first} to {played}. {seats}, factor {}.", self.factor),
        }
    }

    /// The main figures of each player, best first.
    pub fn player_table(&self) -> TextTable {
        let mut players = Vec::from_iter(&self.players);
        players.sort_by_key(|player| player.rank);
        TextTable {
            header: vec!["Rank", "Name", "Score", "Depth", "Spikes", "Above G", "Second", "Missed"],
            text_columns: vec![1],
            rows: players.into_iter().map(player_row).collect(),
        }
    }

    /// How to read that table, and who was ready for whom.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![COLUMNS_EXPLAINED.to_owned()];
        for ready in &self.readiness {
            notes.push(format!("{} See rounds {}.", self.readiness_in_words(ready), list(&ready.rounds)));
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
    if ratio >= 100.0 { "over 100×".to_owned() } else { percent(ratio - 1.0) }
}
