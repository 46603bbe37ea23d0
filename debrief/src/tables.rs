//! The debrief as tables for a spreadsheet.

use gnumber_engine::record::{id_cell, sheet};

use crate::figures::Player;
use crate::league::Debrief;
use crate::round::{Kind, Round};

const PLAYER_COLUMNS: &str = "seat name rank score played missed late depth spikes ready_for ratio_to_g above_g below_g \
    wins_calm wins_spike wins_after_spike lost_to_spikes won_by_spikes farthest near_misses rival rival_rounds \
    two_stage_fit gain_lower gain_higher gain_last gain_level_k gain_average";
const ROUND_COLUMNS: &str =
    "round g mean median wildcard kind spike_by depth_higher depth_0 depth_1 depth_2 depth_3 depth_4_or_more";

/// A table for a class that does its own analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// A row for each seat.
    Players,
    /// A row for each round.
    Rounds,
}

impl Table {
    /// CSV that Excel opens as it is.
    pub fn csv(self, debrief: &Debrief) -> String {
        match self {
            Self::Players => csv(PLAYER_COLUMNS, debrief.players.iter().map(player_cells)),
            Self::Rounds => csv(ROUND_COLUMNS, debrief.rounds.iter().map(round_cells)),
        }
    }
}

fn csv(columns: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let header = Vec::from_iter(columns.split(' ').map(String::from));
    sheet(std::iter::once(header).chain(rows))
}

/// A number as JSON spells it, so that 1e-300 does not take 300 digits.
fn real(value: f64) -> String {
    serde_json::json!(value).to_string()
}

fn player_cells(player: &Player) -> Vec<String> {
    let figures = &player.figures;
    let rival = figures.rival();
    let mut cells = vec![
        player.seat.to_string(),
        id_cell(&player.name).into_owned(),
        player.rank.to_string(),
        figures.score.to_string(),
        figures.played.to_string(),
        figures.missed.to_string(),
        figures.late.to_string(),
        player.depth.filter(|depth| depth.is_finite()).map(real).unwrap_or_default(),
        player.spikes.to_string(),
        Vec::from_iter(player.ready_for.iter().map(usize::to_string)).join(" "),
        figures.ratio_to_g.map(real).unwrap_or_default(),
        figures.above_g.to_string(),
        figures.below_g.to_string(),
        player.wins.calm.to_string(),
        player.wins.spike.to_string(),
        player.wins.after_spike.to_string(),
        figures.lost_to_spikes.to_string(),
        figures.won_by_spikes.to_string(),
        figures.farthest.to_string(),
        figures.near_misses.to_string(),
        rival.map(|rival| rival.seat.to_string()).unwrap_or_default(),
        rival.map_or(0, |rival| rival.rounds).to_string(),
        player.two_stage_fit.map(real).unwrap_or_default(),
    ];
    cells.extend(figures.what_if.iter().map(|what_if| what_if.gain.to_string()));
    cells
}

fn round_cells(round: &Round) -> Vec<String> {
    let kind = match round.kind {
        Kind::Calm => "calm",
        Kind::Spike => "spike",
        Kind::AfterSpike => "after_spike",
    };
    let spike_by = match round.maker {
        Some(seat) => seat.to_string(),
        None if round.kind == Kind::Spike => "wildcard".to_owned(),
        None => String::new(),
    };
    let mut cells = vec![
        round.number.to_string(),
        real(round.g),
        real(round.mean),
        real(round.median),
        round.wildcard.map(real).unwrap_or_default(),
        kind.to_owned(),
        spike_by,
    ];
    cells.extend(round.depths.iter().map(u32::to_string));
    cells
}
