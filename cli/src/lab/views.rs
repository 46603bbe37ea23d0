//! A summary as a table for people, and as a sheet.

use std::fmt;

use gnumber_engine::record::{id_cell, sheet};
use gnumber_protocol::steers_text;

use super::summary::{Row, Summary};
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
    pub(super) fn caption(&self) -> String {
        let Self { settings, seed, repeat, leagues, seats, .. } = *self;
        let (rounds, numbers) = (count(settings.rounds, "round"), count(settings.numbers, "number"));
        let heats = if leagues > repeat { format!(" in {}", count(repeat, "heat")) } else { String::new() };
        let (leagues, scoring) = (count(leagues, "league"), settings.scoring);
        format!("{leagues}{heats}: {rounds}, {seats} seats, {numbers} a seat, {scoring} scoring, seed {seed}.")
    }

    pub(super) fn header(&self) -> Vec<&'static str> {
        if self.repeat == 1 {
            vec!["Rank", "Name", "Score", "", "Won", "Percentile", "Played", "Bot"]
        } else {
            vec!["Rank", "Name", "Score", "", "95%", "Won", "95%", "First", "95%", "Percentile", "Played", "Bot"]
        }
    }

    pub(super) fn text_columns(&self) -> [usize; 3] {
        [1, 3, self.header().len() - 1]
    }

    pub(super) fn cells(&self, row: &Row) -> Vec<String> {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let range = |interval: Option<[f64; 2]>, scale: f64, decimals: usize| {
            interval.map(|[low, high]| format!("{:.decimals$} to {:.decimals$}", scale * low, scale * high))
        };
        let is_mean = self.leagues > 1;
        let cells = [
            Some(row.rank.to_string()),
            Some(row.name.to_string()),
            Some(format!("{:.*}", usize::from(is_mean), row.score)),
            Some(if row.tied_with_next { TIE_MARK } else { "" }.to_owned()),
            range(row.score_interval, 1.0, 0),
            Some(percent(row.win_share)),
            range(row.win_share_interval, 100.0, 1),
            (self.repeat > 1).then(|| format!("{:.0}%", 100.0 * row.first_share)),
            range(row.first_share_interval, 100.0, 0),
            Some(format!("{:.1}", row.overall_percentile)),
            Some(percent(self.played_share(row))),
            Some(if *row.name == row.bot { String::new() } else { harmless(&row.bot) }),
        ];
        cells.into_iter().flatten().collect()
    }

    fn played_share(&self, row: &Row) -> f64 {
        row.played / self.settings.rounds as f64
    }

    /// How to read the table, and what went wrong.
    pub(super) fn notes(&self) -> Vec<String> {
        let reading = if self.repeat == 1 {
            "Won and Played are shares of the rounds. To tell skill from luck, add --repeat 20."
        } else {
            "Score is the mean a league, Won and Played are shares of the rounds, and First of the leagues."
        };
        let ties = self.rankings.iter().any(|row| row.tied_with_next).then(|| format!("{TIE_MARK} {TIE_NOTE}"));
        let problems = self.rankings.iter().filter_map(|row| row.problem.clone());
        let skipped = self.skipped.iter().map(|skipped| format!("{} was left out. {}", skipped.name, skipped.problem));
        let notes =
            [reading, PERCENTILE_NOTE].map(str::to_owned).into_iter().chain(ties).chain(problems).chain(skipped);
        notes.map(|note| note.lines().map(harmless).collect::<Vec<_>>().join("\n")).collect()
    }

    /// CSV that Excel opens as it is, with a row for everything that was handed in.
    pub(crate) fn sheet(&self) -> String {
        let mut rows = vec![SHEET_HEADER.map(String::from).to_vec()];
        let text = |text: &str| id_cell(&harmless(text)).into_owned();
        let figure = |mean: f64, interval: Option<[f64; 2]>| {
            let end = |end: usize| interval.map_or(String::new(), |ends| format!("{:.4}", ends[end]));
            [format!("{mean:.4}"), end(0), end(1)]
        };
        for row in &self.rankings {
            let problem = text(row.problem.as_deref().unwrap_or_default());
            let cells = [
                [row.rank.to_string(), text(&row.name), text(&row.bot)].as_slice(),
                &figure(row.score, row.score_interval),
                &[if row.tied_with_next { "yes" } else { "no" }.to_owned()],
                &figure(row.win_share, row.win_share_interval),
                &figure(row.first_share, row.first_share_interval),
                &[format!("{:.4}", self.played_share(row)), self.repeat.to_string(), problem],
                &[format!("{:.2}", row.overall_percentile)],
            ]
            .concat();
            rows.push(cells);
        }
        for skipped in self.skipped {
            let mut cells = SHEET_HEADER.map(|_| String::new());
            let [_, name, bot, .., leagues, problem, _] = &mut cells;
            (*name, *bot) = (text(&skipped.name), text(&skipped.submission));
            (*leagues, *problem) = (0.to_string(), text(&skipped.problem));
            rows.push(cells.into());
        }
        sheet(rows)
    }
}

/// A file's name can hold characters that clear a terminal or turn a row around.
fn harmless(text: &str) -> String {
    text.replace(steers_text, " ")
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table =
            table::columns(&self.header(), &self.text_columns(), self.rankings.iter().map(|row| self.cells(row)));
        write!(f, "{}\n\n{table}\n\n{}", self.caption(), self.notes().join("\n"))
    }
}
