//! Importing a class list.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use gnumber_protocol::{
    LeagueId,
    answers::{Handouts, Identity, Import as Imported, RowRead, TableRead},
};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    handouts::TokenFile,
    remote::{Remote, is_answer_lost, plain, refusal_in},
};
use crate::{record_file::read_within, stderr::say, table, usage::wrong_usage};

const FIRST_STUDENTS_SHOWN: usize = 8;
const CELL_CHARS_SHOWN: usize = 30;

#[derive(clap::Args)]
pub(super) struct Import {
    /// Its id
    pub(super) id: LeagueId,
    /// .xlsx, .xls, .ods, CSV, TSV, or one name a line; - is standard input
    file: PathBuf,
    /// Remove the students who are not on this list; otherwise they are only named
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
        let list = read_within(list_path, gnumber_sheets::class_list::CLASS_LIST_BYTES)?;
        let out = TokenFile::prepare(options.out.take())?;
        Ok(Self { list, list_path: list_path.into(), options, remove_missing: false, out })
    }

    pub(super) fn of_command(args: Import) -> anyhow::Result<Self> {
        Ok(Self { remove_missing: args.remove_missing, ..Self::new(&args.file, args.options)? })
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.options.dry_run
    }

    /// Prints what an import would do, as the route at `path` tells it.
    pub(super) fn preview(&self, remote: &Remote, path: &str) -> anyhow::Result<()> {
        let answer = self.post(remote, path)?;
        let imported = Imported::deserialize(&answer)?;
        let mut parts = vec![columns_read(&imported)];
        if imported.problem.is_none() {
            parts.push(first_students(&imported));
            parts.push(format!("{} This was a dry run, and nothing has changed.", self.summary(&imported)));
        }
        remote.report(&answer, parts.join("\n\n"))?;
        match imported.problem {
            Some(problem) => {
                Err(anyhow!(plain(&problem.message)).context(self.cannot_import(problem.field.as_deref())))
            }
            None => Ok(()),
        }
    }

    /// Imports into what has just been made. If that fails it is deleted, so that the same command works again.
    pub(super) fn send_or_delete(&self, remote: &Remote, id: &LeagueId) -> anyhow::Result<Value> {
        let error = match self.send(remote, id) {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        let undo = remote.order(Method::DELETE, &remote.route(id, ""))?.query(&[("confirm", &**id)]);
        let outcome = if remote.call::<Value>(undo).is_ok() { "was not created" } else { "was created" };
        Err(error.context(format!("{id} {outcome}")))
    }

    fn send(&self, remote: &Remote, id: &LeagueId) -> anyhow::Result<Value> {
        let before = Imported::deserialize(self.post(remote, &remote.route(id, "/roster/preview"))?)?;
        match self.post(remote, &remote.route(id, "/roster")) {
            Err(error) if is_answer_lost(&error) => say!("The answer to the import was lost. Asking again."),
            outcome => return outcome,
        }
        self.send_again(remote, id, &before).map_err(|error| {
            let reissue = format!("gnumber {} reissue {id}", remote.kind);
            anyhow!(
                "{error:#}\nIf the students were seated, their tokens were lost with the answer. Make new ones with \
                 `{reissue} WHO` for one student, or `{reissue} --all --out tokens.csv` for everyone."
            )
        })
    }

    /// Repeats an import whose answer was lost. The tokens of those who were new `before` it are replaced, since
    /// nobody has seen them.
    fn send_again(&self, remote: &Remote, id: &LeagueId, before: &Imported) -> anyhow::Result<Value> {
        let mut imported = Imported::deserialize(self.post(remote, &remote.route(id, "/roster"))?)?;
        let mut students = Vec::new();
        for (now, earlier) in imported.students.iter_mut().zip(&before.students) {
            now.new = earlier.new;
            if earlier.new || imported.players.iter().any(|player| player.student == now.student) {
                students.extend(now.student);
            }
        }
        imported.new_seats = before.new_seats;
        if !students.is_empty() {
            let request = remote.order(Method::POST, &remote.route(id, "/tokens"))?;
            let Handouts { players, .. } = remote.call(request.json(&json!({"students": students})))?;
            imported.players = players;
        }
        Ok(json!(imported))
    }

    fn post(&self, remote: &Remote, path: &str) -> anyhow::Result<Value> {
        let request = remote.order(Method::POST, path)?.query(&self.options);
        let request = request.query(&[("remove_missing", self.remove_missing)]).body(self.list.clone());
        remote.call(request).map_err(|error| {
            let field = refusal_in(&error).and_then(|refusal| refusal.field.as_deref());
            let context = self.cannot_import(field);
            error.context(context)
        })
    }

    /// `field` is the one that the server found fault with.
    fn cannot_import(&self, field: Option<&str>) -> String {
        let see = field.and_then(flag_for).map(|flag| format!(" (see {flag})")).unwrap_or_default();
        format!("cannot import {}{see}", self.list_path.display())
    }

    /// Saves the tokens if asked to, and returns what to print.
    pub(super) fn hand_out(self, remote: &Remote, answer: &Value) -> anyhow::Result<String> {
        let imported = Imported::deserialize(answer)?;
        let summary = self.summary(&imported);
        if imported.players.is_empty() {
            let kind = remote.kind;
            return Ok(format!(
                "{summary} There are no new tokens. For a lost one, see `gnumber {kind} reissue --help`."
            ));
        }
        Ok(self.out.hand_out(remote, &imported.players, &summary))
    }

    fn summary(&self, imported: &Imported) -> String {
        let mut lines = Vec::from_iter(imported.notes.iter().map(|note| format!("Note: {}", plain(note))));
        let columns = &imported.table.columns;
        if !imported.table.teams
            && columns.team.is_some()
            && ![columns.display_name, columns.section].contains(&columns.team)
        {
            lines.push("To ask for teams, add --teams.".to_owned());
        }
        let new = Vec::from_iter(imported.students.iter().filter(|student| student.new));
        let kept = imported.students.len() - new.len();
        if kept > 0 {
            for student in &new {
                lines.push(format!("New: {}", who(&student.identity, student.name.as_deref())));
            }
            lines.push(format!("Students who keep their seats and tokens: {kept}."));
        }
        for student in &imported.missing {
            lines.push(format!("Not on this list: {}", who(&student.identity, Some(&student.name))));
        }
        if !imported.missing.is_empty() {
            let fate = match (self.remove_missing, self.is_dry_run()) {
                (false, _) => "keep their seats, unless you add --remove-missing",
                (true, true) => "would be removed",
                (true, false) => "were removed",
            };
            lines.push(format!("Those who are not on this list {fate}."));
        }
        let seated = if self.is_dry_run() { "to seat" } else { "seated" };
        let count = new.len().max(imported.players.len());
        let seats = if imported.table.teams { format!(" New seats: {}.", imported.new_seats) } else { String::new() };
        lines.push(format!("Students {seated}: {count}.{seats}"));
        lines.join("\n")
    }
}

/// The flag that sets a field of an import's query.
pub(super) fn flag_for(field: &str) -> Option<&'static str> {
    Some(match field {
        "real_name" => "--name-column",
        "student_id" => "--number-column",
        "display_name" => "--display-column",
        "team" => "--team-column",
        "teams" => "--teams",
        "section" => "--section-column",
        "header_row" => "--header-row",
        "sheet" => "--sheet",
        _ => return None,
    })
}

/// A student's real name and number, or else her display name.
pub(super) fn who(identity: &Identity, name: Option<&str>) -> String {
    let known = Vec::from_iter(identity.real_name.iter().chain(&identity.student_id).map(String::as_str));
    if known.is_empty() { plain(name.unwrap_or_default()) } else { plain(&known.join(", ")) }
}

/// Each column of the file, with its first cells and what it is read as.
fn columns_read(Imported { table, students, .. }: &Imported) -> String {
    let header = table.top.iter().find(|row| row.row == table.header_row);
    let start = students.first().map_or(table.header_row + 1, |student| student.row);
    let first_rows = Vec::from_iter(table.top.iter().filter(|row| row.row >= start).take(3));

    let mut titles = vec!["Column".to_owned(), "Read as".to_owned()];
    titles.push(header.map_or("No header".to_owned(), |row| format!("Heading (row {})", row.row)));
    titles.extend(first_rows.iter().map(|row| format!("Row {}", row.row)));
    let mut lines = Vec::new();
    for column in 1..=table.width {
        let mut cells = vec![column.to_string(), read_as(table, column)];
        cells.push(header.map(|row| start_of_cell(row, column)).unwrap_or_default());
        cells.extend(first_rows.iter().map(|row| start_of_cell(row, column)));
        lines.push(cells);
    }
    table::columns(&Vec::from_iter(titles.iter().map(String::as_str)), &[1, 2, 3, 4, 5], lines)
}

fn read_as(table: &TableRead, column: usize) -> String {
    let columns = &table.columns;
    let roles = [
        (columns.real_name.contains(&column), "real name"),
        (columns.student_id == Some(column), "student number"),
        (columns.section == Some(column), "section"),
        (columns.display_name == Some(column), "display name (public)"),
        (columns.team == Some(column) && table.teams, "team (public)"),
    ];
    Vec::from_iter(roles.into_iter().filter_map(|(has_it, role)| has_it.then_some(role))).join(", ")
}

fn start_of_cell(row: &RowRead, column: usize) -> String {
    let cell = row.cells.get(column - 1).map_or("", String::as_str);
    plain(&String::from_iter(cell.chars().take(CELL_CHARS_SHOWN)))
}

fn first_students(imported: &Imported) -> String {
    let mut rows = Vec::new();
    for student in imported.students.iter().take(FIRST_STUDENTS_SHOWN) {
        rows.push(vec![
            student.row.to_string(),
            plain(student.identity.real_name.as_deref().unwrap_or_default()),
            plain(student.identity.student_id.as_deref().unwrap_or_default()),
            student.name.as_deref().unwrap_or("(made up)").to_owned(),
        ]);
    }
    let table = table::columns(&["Row", "Real name", "Student id", "On the board"], &[1, 2, 3], rows);
    match imported.students.len().saturating_sub(FIRST_STUDENTS_SHOWN) {
        0 => table,
        more => format!("{table}\nand {more} more"),
    }
}

pub(super) fn run(remote: &Remote, args: Import) -> anyhow::Result<()> {
    let id = args.id.clone();
    let importer = Importer::of_command(args)?;
    if importer.is_dry_run() {
        return importer.preview(remote, &remote.route(&id, "/roster/preview"));
    }
    let answer = importer.send(remote, &id)?;
    remote.report(&answer, importer.hand_out(remote, &answer)?)
}
