//! Importing a class list.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use gnumber_protocol::{
    LeagueId,
    answers::{Identity, Import as Imported},
};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    handouts::TokenFile,
    remote::{Remote, plain},
};
use crate::{record_file::read_within, table, usage::wrong_usage};

const FIRST_STUDENTS_SHOWN: usize = 8;

#[derive(clap::Args)]
pub(super) struct Import {
    /// Its id
    id: LeagueId,
    /// .xlsx, .xls, .ods, CSV, TSV, or one name a line; - is standard input
    file: PathBuf,
    /// Remove those who have a seat and are not on this list; otherwise they are only named
    #[arg(long)]
    remove_missing: bool,
    #[command(flatten)]
    options: ImportOptions,
}

#[derive(clap::Args, Default, PartialEq, Serialize)]
pub(super) struct ImportOptions {
    /// Save the tokens and links as a new .csv or .xlsx file, instead of printing them
    #[arg(short, long, value_name = "FILE")]
    #[serde(skip)]
    out: Option<PathBuf>,
    /// Show how the class list is understood and who would be seated, and change nothing
    #[arg(long)]
    #[serde(skip)]
    dry_run: bool,
    /// Show real names on the board, where the list has no display name; otherwise one is made up
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    show_names: bool,
    /// Give each team of the class list one seat
    #[arg(long = "teams")]
    #[serde(rename = "teams", skip_serializing_if = "std::ops::Not::not")]
    wants_teams: bool,
    /// The column of teams; it implies --teams
    #[arg(long, value_name = "COLUMN")]
    #[serde(rename = "team")]
    team_column: Option<String>,
    /// The column of sections
    #[arg(long, value_name = "COLUMN")]
    #[serde(rename = "section")]
    section_column: Option<String>,
    /// The column of display names, which everyone sees
    #[arg(long, value_name = "COLUMN")]
    #[serde(rename = "display_name")]
    display_column: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    picks: Picks,
}

/// For a class list or a gradebook whose headings gnumber does not know.
#[derive(clap::Args, Default, PartialEq, Serialize)]
pub(super) struct Picks {
    /// The column of real names. A COLUMN is a heading, a number from 1, or none; two are given as GIVEN,FAMILY
    #[arg(long, value_name = "COLUMN")]
    #[serde(rename = "real_name")]
    name_column: Option<String>,
    /// The column of student numbers
    #[arg(long, value_name = "COLUMN")]
    #[serde(rename = "student_id")]
    number_column: Option<String>,
    /// The row that holds the headings; 0 if there is none
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// The sheet of a workbook [default: the first with known headings]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

/// An import whose files are in order, so that no token is made that cannot be saved.
pub(super) struct Importer {
    list: Vec<u8>,
    list_path: PathBuf,
    options: ImportOptions,
    remove_missing: bool,
    out: TokenFile,
}

impl Importer {
    /// For the commands that take `--roster`.
    pub(super) fn if_wanted(roster: Option<PathBuf>, options: ImportOptions) -> anyhow::Result<Option<Self>> {
        if roster.is_none() && options != ImportOptions::default() {
            return Err(wrong_usage(
                "--out, --dry-run, --show-names and the other flags for a class list go with --roster",
            ));
        }
        roster.map(|list| Self::new(&list, options)).transpose()
    }

    fn new(list_path: &Path, mut options: ImportOptions) -> anyhow::Result<Self> {
        let list = read_within(list_path, gnumber_server::CLASS_LIST_BYTES)?;
        let out = TokenFile::prepare(options.out.take())?;
        Ok(Self { list, list_path: list_path.into(), options, remove_missing: false, out })
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.options.dry_run
    }

    /// Prints what an import would do. Without an `id`, nobody is seated yet.
    pub(super) fn preview(&self, remote: &Remote, id: Option<&LeagueId>) -> anyhow::Result<()> {
        let path = id.map_or("/v1/roster/preview".to_owned(), |id| remote.route(id, "/roster/preview"));
        let answer = self.post(remote, &path)?;
        let imported = Imported::deserialize(&answer)?;
        let mut parts = vec![columns_read(&imported)];
        if imported.problem.is_none() {
            let summary = self.summary(&imported, ["to seat", "would be removed"]);
            parts
                .extend([first_students(&imported), format!("{summary} This was a dry run, and nothing has changed.")]);
        }
        remote.report(&answer, parts.join("\n\n"))?;
        imported.problem.map_or(Ok(()), |problem| Err(anyhow!(plain(&problem)).context(self.cannot_import())))
    }

    pub(super) fn send(&self, remote: &Remote, id: &LeagueId) -> anyhow::Result<Value> {
        self.post(remote, &remote.route(id, "/roster"))
    }

    fn post(&self, remote: &Remote, path: &str) -> anyhow::Result<Value> {
        let request = remote.order(Method::POST, path)?.query(&self.options);
        let request = request.query(&[("remove_missing", self.remove_missing)]).body(self.list.clone());
        remote.call(request).with_context(|| self.cannot_import())
    }

    fn cannot_import(&self) -> String {
        format!("cannot import {}", self.list_path.display())
    }

    /// Saves the tokens if asked to, and returns what to print.
    pub(super) fn hand_out(self, remote: &Remote, answer: &Value) -> anyhow::Result<String> {
        let imported = Imported::deserialize(answer)?;
        let summary = self.summary(&imported, ["seated", "were removed"]);
        Ok(if imported.players.is_empty() { summary } else { self.out.hand_out(remote, &imported.players, &summary) })
    }

    fn summary(&self, imported: &Imported, [seated, removed]: [&str; 2]) -> String {
        let Imported { players, notes, students, missing, new_seats, .. } = imported;
        let mut lines: Vec<String> = notes.iter().map(|note| format!("Note: {}", plain(note))).collect();
        let kept = students.iter().filter(|student| !student.new).count();
        let new = students.iter().filter(|student| student.new);
        if kept > 0 {
            lines
                .extend(new.clone().map(|student| format!("New: {}", who(&student.identity, student.name.as_deref()))));
            lines.push(format!("Students who keep their seats and tokens: {kept}."));
        }
        if !missing.is_empty() {
            lines.extend(missing.iter().map(|it| format!("Not on this list: {}", who(&it.identity, Some(&it.name)))));
            let fate = if self.remove_missing { removed } else { "keep their seats, unless you add --remove-missing" };
            lines.push(format!("Those who are not on this list {fate}."));
        }
        let count = new.count().max(players.len());
        let seats = if imported.table.teams { format!(" New seats: {new_seats}.") } else { String::new() };
        lines.push(format!("Students {seated}: {count}.{seats}"));
        lines.join("\n")
    }
}

/// A student's real name and number, or else her display name.
pub(super) fn who(identity: &Identity, name: Option<&str>) -> String {
    let known: Vec<&str> =
        [&identity.real_name, &identity.student_id].into_iter().filter_map(Option::as_deref).collect();
    plain(&if known.is_empty() { name.unwrap_or_default().to_owned() } else { known.join(", ") })
}

/// Each column of the file, with its first cells and what it is read as.
fn columns_read(Imported { table, students, .. }: &Imported) -> String {
    const CELL_CHARS: usize = 30;
    let columns = &table.columns;
    let header = table.top.iter().find(|row| row.row == table.header_row);
    let start = students.first().map_or(table.header_row + 1, |student| student.row);
    let first_rows: Vec<_> = table.top.iter().filter(|row| row.row >= start).take(3).collect();
    let column = |number: usize| {
        let roles = [
            (columns.real_name.contains(&number), "real name"),
            (columns.student_id == Some(number), "student number"),
            (columns.section == Some(number), "section"),
            (columns.display_name == Some(number), "display name (public)"),
            (columns.team == Some(number) && table.teams, "team (public)"),
        ];
        let roles: Vec<&str> = roles.into_iter().filter_map(|(has_it, role)| has_it.then_some(role)).collect();
        let cells = [header].into_iter().chain(first_rows.iter().copied().map(Some));
        let cells = cells.map(|row| row.and_then(|row| row.cells.get(number - 1)).map_or("", String::as_str));
        let cells = cells.map(|cell| plain(&cell.chars().take(CELL_CHARS).collect::<String>()));
        [number.to_string(), roles.join(", ")].into_iter().chain(cells).collect()
    };
    let rows: Vec<String> = first_rows.iter().map(|row| format!("Row {}", row.row)).collect();
    let heading = header.map_or("No header".to_owned(), |row| format!("Heading (row {})", row.row));
    let titles: Vec<&str> =
        ["Column", "Read as", &heading].into_iter().chain(rows.iter().map(String::as_str)).collect();
    table::columns(&titles, &[1, 2, 3, 4, 5], (1..=table.width).map(column))
}

fn first_students(imported: &Imported) -> String {
    let rows = imported.students.iter().take(FIRST_STUDENTS_SHOWN).map(|student| {
        let texts = [student.identity.real_name.as_deref(), student.identity.student_id.as_deref()];
        let texts = texts.into_iter().chain([student.name.as_deref().or(Some("(made up)"))]);
        std::iter::once(student.row.to_string()).chain(texts.map(|text| plain(text.unwrap_or_default()))).collect()
    });
    let more = imported.students.len().checked_sub(FIRST_STUDENTS_SHOWN).filter(|&more| more > 0);
    let more = more.map(|more| format!("\nand {more} more")).unwrap_or_default();
    table::columns(&["Row", "Real name", "Student id", "On the board"], &[1, 2, 3], rows) + &more
}

pub(super) fn import(remote: &Remote, args: Import) -> anyhow::Result<()> {
    let importer = Importer { remove_missing: args.remove_missing, ..Importer::new(&args.file, args.options)? };
    if importer.is_dry_run() {
        return importer.preview(remote, Some(&args.id));
    }
    let seated = importer.send(remote, &args.id)?;
    remote.report(&seated, importer.hand_out(remote, &seated)?)
}
