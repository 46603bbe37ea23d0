//! A summary as a table for people, as a sheet, and as a report.

use std::fmt;

use gnumber_debrief::{Race, ScoreBar, Simulation, TextTable};
use gnumber_engine::record::{id_cell, sheet};
use gnumber_protocol::{answers::Measure, steers_text};

use super::results::Skipped;
use super::summary::{Interval, Row, Summary};
use crate::table::{self, TIE_MARK, TIE_NOTE, count};

const PERCENTILE_NOTE: &str =
    "Percentile is the share of the others who were farther from G, in a mean round. A missed round counts as 0.";

const SHEET_HEADER: [&str; 17] = [
    "rank",
    "name",
    "bot",
    "score",
    "score_low",
    "score_high",
    "tied_with_next",
    "win_share",
    "win_share_low",
    "win_share_high",
    "first_share",
    "first_share_low",
    "first_share_high",
    "played_share",
    "leagues",
    "problem",
    "overall_percentile",
];

impl Summary<'_> {
    /// What was played, in a line.
    fn caption(&self) -> String {
        let Self { settings, seed, repeat, leagues, seats, .. } = *self;
        let heats = if leagues > repeat { format!(" in {}", count(repeat, "heat")) } else { String::new() };
        let leagues = count(leagues, "league");
        let rounds = count(settings.rounds, "round");
        let numbers = count(settings.numbers, "number");
        format!(
            "{leagues}{heats}: {rounds}, {seats} seats, {numbers} a seat, {} scoring, seed {seed}.",
            settings.scoring
        )
    }

    fn has_intervals(&self) -> bool {
        self.repeat > 1
    }

    fn table(&self) -> TextTable {
        let header = if self.has_intervals() {
            vec!["Rank", "Name", "Score", "", "95%", "Won", "95%", "First", "95%", "Percentile", "Played", "Bot"]
        } else {
            vec!["Rank", "Name", "Score", "", "Won", "Percentile", "Played", "Bot"]
        };
        let text_columns = vec![1, 3, header.len() - 1];
        TextTable { header, text_columns, rows: self.rankings.iter().map(|row| self.cells(row)).collect() }
    }

    fn cells(&self, row: &Row) -> Vec<String> {
        let decimals = if self.leagues > 1 { 1 } else { 0 };
        let mark = if row.tied_with_next { TIE_MARK } else { "" };
        let mut cells =
            vec![row.rank.to_string(), row.name.to_string(), format!("{:.decimals$}", row.score), mark.to_owned()];
        if self.has_intervals() {
            cells.push(range(row.score_interval, 1.0, 0));
            cells.push(percent(row.win_share));
            cells.push(range(row.win_share_interval, 100.0, 1));
            cells.push(format!("{:.0}%", 100.0 * row.first_share));
            cells.push(range(row.first_share_interval, 100.0, 0));
        } else {
            cells.push(percent(row.win_share));
        }
        cells.push(format!("{:.1}", row.overall_percentile));
        cells.push(percent(self.played_share(row)));
        cells.push(if *row.name == row.bot { String::new() } else { harmless(&row.bot) });
        cells
    }

    fn played_share(&self, row: &Row) -> f64 {
        row.played / self.settings.rounds as f64
    }

    /// How to read the table, and what went wrong.
    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.has_intervals() {
            notes.push(match self.measure {
                Measure::Mean => "Score is the mean a league.".to_owned(),
                Measure::Middle => {
                    "Score is the mean a league, without the best and the worst quarter of them.".to_owned()
                }
            });
            notes.push("Won and Played are shares of the rounds, and First of the leagues.".to_owned());
        } else {
            notes.push("Won and Played are shares of the rounds. To tell skill from luck, add --repeat 20.".to_owned());
        }
        notes.push(PERCENTILE_NOTE.to_owned());
        let contenders = &self.results.contenders;
        let hand_ins = contenders.iter().filter(|contender| contender.from_lineup.is_none()).count();
        if 0 < hand_ins && hand_ins < contenders.len() {
            notes.push("The bots from --bot and --field come after all hand-ins, whatever their scores.".to_owned());
        }
        if self.rankings.iter().any(|row| row.tied_with_next) {
            notes.push(format!("{TIE_MARK} {TIE_NOTE}"));
        }
        for problem in self.rankings.iter().filter_map(|row| row.problem.as_deref()) {
            notes.push(harmless_lines(problem));
        }
        for skipped in self.skipped {
            notes.push(harmless_lines(&format!("{} was left out. {}", skipped.name, skipped.problem)));
        }
        notes
    }

    /// One HTML page with charts.
    pub(crate) fn report(&self) -> String {
        let mut bars = Vec::new();
        for row in &self.rankings {
            bars.push(ScoreBar { name: row.name.clone(), score: row.score, interval: row.score_interval });
        }
        let first = self.results.first.as_ref();
        let no_race = Race::default();
        let simulation = Simulation {
            caption: self.caption(),
            score_title: if self.has_intervals() { "Score, with 95% intervals" } else { "Score" },
            bars,
            table: self.table(),
            notes: self.notes(),
            leagues: self.leagues,
            race: first.map_or(&no_race, |first| &first.race),
            rankings: first.map_or(&[], |first| &first.rankings),
        };
        simulation.report()
    }

    /// CSV that Excel opens as it is, with a row for everything that was handed in.
    pub(crate) fn sheet(&self) -> String {
        let mut rows = vec![Vec::from_iter(SHEET_HEADER.iter().map(ToString::to_string))];
        rows.extend(self.rankings.iter().map(|row| self.sheet_row(row)));
        rows.extend(self.skipped.iter().map(skipped_row));
        sheet(rows)
    }

    fn sheet_row(&self, row: &Row) -> Vec<String> {
        let mut cells = vec![row.rank.to_string(), text_cell(&row.name), text_cell(&row.bot)];
        cells.extend(figure_cells(row.score, row.score_interval));
        cells.push(if row.tied_with_next { "yes" } else { "no" }.to_owned());
        cells.extend(figure_cells(row.win_share, row.win_share_interval));
        cells.extend(figure_cells(row.first_share, row.first_share_interval));
        cells.push(format!("{:.4}", self.played_share(row)));
        cells.push(row.leagues.to_string());
        cells.push(text_cell(row.problem.as_deref().unwrap_or_default()));
        cells.push(format!("{:.2}", row.overall_percentile));
        cells
    }
}

fn skipped_row(skipped: &Skipped) -> Vec<String> {
    let mut cells = Vec::new();
    for column in SHEET_HEADER {
        cells.push(match column {
            "name" => text_cell(&skipped.name),
            "bot" => text_cell(&skipped.submission),
            "leagues" => "0".to_owned(),
            "problem" => text_cell(&skipped.problem),
            _ => String::new(),
        });
    }
    cells
}

fn figure_cells(figure: f64, interval: Interval) -> [String; 3] {
    match interval {
        Some([low, high]) => [format!("{figure:.4}"), format!("{low:.4}"), format!("{high:.4}")],
        None => [format!("{figure:.4}"), String::new(), String::new()],
    }
}

fn text_cell(text: &str) -> String {
    id_cell(&harmless(text)).into_owned()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn range(interval: Interval, scale: f64, decimals: usize) -> String {
    let Some([low, high]) = interval else { return String::new() };
    format!("{:.decimals$} to {:.decimals$}", scale * low, scale * high)
}

/// A file's name can hold characters that clear a terminal or turn a row around.
fn harmless(text: &str) -> String {
    text.replace(steers_text, " ")
}

fn harmless_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(harmless)).join("\n")
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TextTable { header, text_columns, rows } = self.table();
        let table = table::columns(&header, &text_columns, rows);
        write!(f, "{}\n\n{table}\n\n{}", self.caption(), self.notes().join("\n"))
    }
}
