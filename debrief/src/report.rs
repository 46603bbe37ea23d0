//! The debrief as files: one page that needs no script or network, and tables for a spreadsheet.

use super::element::element;
use super::figures::Player;
use super::league::Debrief;
use super::readiness::Readiness;
use super::round::{Kind, Round};
use super::screens::{SCREEN_STYLE, screens};
use super::words::{count, list, percent, steps};
use gnumber_engine::record::{id_cell, sheet};

const PAGE_STYLE: &str = include_str!("report.css");
const COLUMNS_EXPLAINED: &str = "Depth is how many times a player multiplied the last G by the factor, in a typical \
    round. Spikes are rounds far above the crowd. Above G is how far the nearer number typically was above G. Second \
    counts the rounds in which only the winners were nearer.";

/// Every screen, and a table of the players.
pub fn report(debrief: &Debrief) -> String {
    let title = format!("Debrief of {}", debrief.league);
    let mut main = vec![element("h1", "").text(&title), element("p", "").text(debrief.scope())];
    for screen in screens(debrief) {
        let heading = [element("h2", "").text(screen.title), element("p", "sentence").text(screen.sentence)];
        main.push(element("section", "screen").with(heading).with([screen.figure]));
    }
    let (header, rows) = debrief.player_table();
    let head = element("thead", "").with([element("tr", "").with(header.map(|cell| element("th", "").text(cell)))]);
    let row = |cells: Vec<String>| element("tr", "").with(cells.iter().map(|cell| element("td", "").text(cell)));
    let table = element("table", "").with([head, element("tbody", "").with(rows.into_iter().map(row))]);
    main.extend([element("h2", "").text("The players"), element("div", "wide").with([table])]);
    main.extend(debrief.notes().iter().map(|note| element("p", "note").text(note)));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         {}\n<style>{PAGE_STYLE}{SCREEN_STYLE}</style>\n{}\n</html>\n",
        element("title", "").text(title),
        element("main", "").with(main)
    )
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

    /// The main figures of each player, best first, under their headings.
    pub fn player_table(&self) -> ([&'static str; 8], Vec<Vec<String>>) {
        let mut players = Vec::from_iter(&self.players);
        players.sort_by_key(|player| player.rank);
        let gap = |ratio: f64| if ratio >= 100.0 { "over 100×".to_owned() } else { percent(ratio - 1.0) };
        let cells = |Player { rank, name, depth, spikes, figures, .. }: &Player| {
            let (depth, gap) = (depth.map(steps).unwrap_or_default(), figures.ratio_to_g.map(gap).unwrap_or_default());
            let cells: [&dyn ToString; 8] =
                [rank, name, &figures.score, &depth, spikes, &gap, &figures.near_misses, &figures.missed];
            cells.map(ToString::to_string).to_vec()
        };
        let header = ["Rank", "Name", "Score", "Depth", "Spikes", "Above G", "Second", "Missed"];
        (header, players.into_iter().map(cells).collect())
    }

    /// How to read that table, and who was ready for whom.
    pub fn notes(&self) -> Vec<String> {
        let ready = |ready: &Readiness| format!("{} See rounds {}.", self.in_words(ready), list(&ready.rounds));
        std::iter::once(COLUMNS_EXPLAINED.to_owned()).chain(self.readiness.iter().map(ready)).collect()
    }
}

/// A table for a class that does its own analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// A row for each seat.
    Players,
    /// A row for each round.
    Rounds,
}

const PLAYER_COLUMNS: &str = "seat name rank score played missed late depth spikes ready_for ratio_to_g above_g below_g \
    wins_calm wins_spike wins_after_spike lost_to_spikes won_by_spikes farthest near_misses rival rival_rounds \
    two_stage_fit gain_lower gain_higher gain_last gain_level_k gain_average";
const ROUND_COLUMNS: &str =
    "round g mean median wildcard kind spike_by depth_higher depth_0 depth_1 depth_2 depth_3 depth_4_or_more";

impl Table {
    /// CSV that Excel opens as it is.
    pub fn csv(self, debrief: &Debrief) -> String {
        let header = |columns: &str| std::iter::once(Vec::from_iter(columns.split(' ').map(String::from)));
        match self {
            Self::Players => sheet(header(PLAYER_COLUMNS).chain(debrief.players.iter().map(player_cells))),
            Self::Rounds => sheet(header(ROUND_COLUMNS).chain(debrief.rounds.iter().map(round_cells))),
        }
    }
}

/// As JSON spells it, so that 1e-300 does not take 300 digits.
fn real(value: Option<f64>) -> String {
    value.map(|value| serde_json::json!(value).to_string()).unwrap_or_default()
}

fn player_cells(player: &Player) -> Vec<String> {
    let (figures, whole) = (&player.figures, |count: u64| count.to_string());
    let (rival, rival_rounds) = figures.rival().map(|(seat, rounds)| (seat.to_string(), rounds)).unwrap_or_default();
    let ready_for = Vec::from_iter(player.ready_for.iter().map(usize::to_string)).join(" ");
    [
        &[
            player.seat.to_string(),
            id_cell(&player.name).into_owned(),
            player.rank.to_string(),
            figures.score.to_string(),
        ][..],
        &[figures.played, figures.missed, figures.late].map(whole),
        &[real(player.depth), whole(player.spikes), ready_for, real(figures.ratio_to_g)],
        &[figures.above_g, figures.below_g].map(whole),
        &player.wins.all().map(whole),
        &[figures.lost_to_spikes, figures.won_by_spikes, figures.farthest, figures.near_misses].map(whole),
        &[rival, whole(rival_rounds), real(player.two_stage_fit)],
        &figures.what_if.map(|other| other.gain.to_string()),
    ]
    .concat()
}

fn round_cells(round: &Round) -> Vec<String> {
    let (kind, maker) = match round.kind {
        Kind::Calm => ("calm", String::new()),
        Kind::Spike => ("spike", round.maker.map_or("wildcard".to_owned(), |seat| seat.to_string())),
        Kind::AfterSpike => ("after_spike", String::new()),
    };
    let mut cells = vec![round.number.to_string()];
    cells.extend([round.g, round.mean, round.median].map(|value| real(Some(value))));
    cells.extend([real(round.wildcard), kind.to_owned(), maker]);
    cells.extend(round.depths.map(|count| count.to_string()));
    cells
}
