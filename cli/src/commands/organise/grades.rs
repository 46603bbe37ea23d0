//! The grade sheet, and marks in a learning platform's gradebook.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_protocol::{
    LeagueId,
    answers::{Marks, NamedStudent},
    quoted,
};
use gnumber_sheets::class_list::CLASS_LIST_BYTES;
use reqwest::Method;
use serde::Serialize;
use serde_json::json;

use super::{
    download::{Target, draft_of, sheet_format},
    import::{Picks, flag_for, who},
    remote::{Kind, Remote, plain, refusal_in},
};
use crate::{record_file::read_within, table, usage::wrong_usage};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Its id, or those of several leagues
    #[arg(required = true, value_delimiter = ',', value_name = "ID")]
    ids: Vec<LeagueId>,
    /// Write to this file, once the whole of it has come. The grade sheet may end in .csv or .xlsx, and a filled gradebook
    /// in .csv or as the gradebook does
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    marking: Marking,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Marks")]
struct Marking {
    /// Fill marks into a copy of this gradebook, as the learning platform exported it. Without --out, only show them
    #[arg(long, value_name = "FILE", requires = "column")]
    #[serde(skip)]
    into: Option<PathBuf>,
    /// The column for the marks; it is added if the gradebook lacks it
    #[arg(long, value_name = "HEADING", requires = "into")]
    column: Option<String>,
    /// The best mark [default: what the gradebook says that the column is worth]
    #[arg(long, value_name = "X", requires = "into")]
    points: Option<f64>,
    /// The lowest mark of those who played [default: half the points]
    #[arg(long, value_name = "X", requires = "into")]
    floor: Option<f64>,
    /// What the marks follow; in the percentile, a missed round counts as 0 [default: score]
    #[arg(long, value_parser = ["score", "rank", "percentile", "participation"], requires = "into")]
    by: Option<String>,
    /// Show the marks, and write no file
    #[arg(long, requires = "into")]
    #[serde(skip)]
    dry_run: bool,
    #[command(flatten)]
    #[serde(flatten)]
    picks: Picks,
}

pub(super) fn run(remote: &Remote, Args { ids, out, marking }: Args) -> anyhow::Result<()> {
    let ids: Vec<&str> = ids.iter().map(|id| &**id).collect();
    if remote.kind != Kind::League && ids.len() > 1 {
        return Err(wrong_usage("a contest is graded by itself, so give one id"));
    }
    let graded = [(if remote.kind == Kind::League { "leagues" } else { "contest" }, ids.join(","))];
    let Some(gradebook) = &marking.into else {
        if marking.picks != Picks::default() {
            return Err(wrong_usage("columns and sheets are picked in a gradebook, so add --into FILE"));
        }
        let request = remote.order(Method::GET, "/v1/grades")?.query(&graded);
        let format = out.as_deref().map_or(Ok("csv"), sheet_format)?;
        return Target { out }.receive(remote, request.query(&[("format", format)]));
    };
    let out = out.filter(|_| !marking.dry_run);
    let bytes = read_within(gradebook, CLASS_LIST_BYTES)?;
    let request = remote.order(Method::POST, "/v1/gradebook")?.query(&graded).query(&marking).body(bytes);
    let marks: Marks = remote.call(request).map_err(|error| cannot_fill(gradebook, error))?;

    let mut answer = json!(marks);
    answer["file"] = json!(out.as_ref().map(|out| out.display().to_string()));
    answer["csv"] = json!(null);
    let ending = match &out {
        None => "Nothing was written. To save these marks, give --out FILE without --dry-run.".to_owned(),
        Some(out) => {
            let for_platform = save(&marks, gradebook, out)?;
            answer["csv"] = json!(for_platform.as_ref().map(|path| path.display().to_string()));
            what_to_upload(&marks, out, for_platform.as_deref())
        }
    };
    remote.report(&answer, format!("{}\n{ending}", describe(&marks)))
}

fn cannot_fill(gradebook: &Path, error: anyhow::Error) -> anyhow::Error {
    let flag = match refusal_in(&error).and_then(|refusal| refusal.field.as_deref()) {
        Some("column") => Some("--column"),
        Some("points") => Some("--points"),
        Some("floor") => Some("--floor"),
        field => field.and_then(flag_for),
    };
    let see = flag.map(|flag| format!(" (see {flag})")).unwrap_or_default();
    error.context(format!("cannot fill {}{see}", gradebook.display()))
}

/// Writes the filled gradebook to `out`. If that is a workbook, which its platform would not import, also writes it
/// as CSV, and returns that file's path.
fn save(marks: &Marks, gradebook: &Path, out: &Path) -> anyhow::Result<Option<PathBuf>> {
    if let Some(csv) = marks.csv.as_ref().filter(|_| ends_in(out, &["csv"])) {
        write_copy(gradebook, out, csv)?;
        return Ok(None);
    }
    let Some(file) = &marks.file else {
        return Err(wrong_usage("an Excel 2003 workbook is filled as CSV. End the name of --out in .csv"));
    };
    let is_workbook = marks.csv.is_some();
    if let Some(own) = gradebook.extension().and_then(|own| own.to_str())
        && out.extension().is_some_and(|other| !other.eq_ignore_ascii_case(own))
        && (is_workbook || ends_in(out, &["xlsx", "ods"]))
    {
        let or_csv = if is_workbook { " or .csv" } else { "" };
        return Err(wrong_usage(format!(
            "the copy is the same kind of file as the gradebook. End its name in .{own}{or_csv}"
        )));
    }
    write_copy(gradebook, out, file)?;
    let Some((platform, csv)) = marks.platform.as_ref().zip(marks.csv.as_ref()) else { return Ok(None) };
    let stem = out.file_stem().unwrap_or_default().to_string_lossy();
    let platform: String = platform.chars().filter(char::is_ascii_alphabetic).collect();
    let for_platform = out.with_file_name(format!("{stem}-for-{}.csv", platform.to_lowercase()));
    write_copy(gradebook, &for_platform, csv)?;
    Ok(Some(for_platform))
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn write_copy(gradebook: &Path, out: &Path, base64: &str) -> anyhow::Result<()> {
    if fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(gradebook).is_ok_and(|gradebook| gradebook == out)) {
        return Err(wrong_usage("the gradebook is never overwritten. Give --out another name"));
    }
    let bytes = BASE64_STANDARD.decode(base64)?;
    let mut draft = draft_of(out)?;
    let written = draft.write_all(&bytes).and_then(|()| Ok(draft.persist(out)?));
    written.with_context(|| format!("cannot write {}; is it open?", out.display()))?;
    Ok(())
}

fn what_to_upload(marks: &Marks, out: &Path, for_platform: Option<&Path>) -> String {
    let is_workbook = marks.csv.is_some() && !ends_in(out, &["csv"]);
    let out = out.display();
    match (marks.platform.as_deref().map(plain), for_platform) {
        (Some(platform), Some(csv)) => {
            format!("Wrote {out} and {0}. Upload {0} to {platform}, which imports CSV.", csv.display())
        }
        (Some(platform), None) => format!("Wrote {out}. Upload it to {platform}."),
        (None, _) if is_workbook => format!("Wrote {out}. For a learning platform, end the name of --out in .csv."),
        (None, _) => format!("Wrote {out}."),
    }
}

fn describe(marks: &Marks) -> String {
    let rows = marks.marks.iter().map(|mark| {
        vec![
            mark.student.row.to_string(),
            who(&mark.student.identity, None),
            mark.name.to_string(),
            plain(&mark.matched_by),
            mark.rank.map_or("never played".to_owned(), |rank| rank.to_string()),
            mark.result.map(|result| format!("{result:.2}")).unwrap_or_default(),
            plain(&mark.before),
            mark.mark.to_string(),
        ]
    });
    let header = ["Row", "Student", "Played as", "Matched by", "Rank", "Result", "Before", "Mark"];
    let mut lines = vec![table::columns(&header, &[1, 2, 3], rows), String::new()];
    for note in &marks.notes {
        lines.push(format!("Note: {}", plain(note)));
    }
    for students in &marks.same_hand_ins {
        lines
            .push(format!("The same file was handed in by: {}", Vec::from_iter(students.iter().map(named)).join("; ")));
    }
    for unmarked in &marks.unmarked {
        let row = unmarked.row.map(|row| format!("row {row}, ")).unwrap_or_default();
        lines.push(format!("No mark for {row}{}: {}", named(&unmarked.student), plain(&unmarked.reason)));
    }
    for student in &marks.only_in_gradebook {
        lines.push(format!("No match, so left as it was: row {}, {}", student.row, who(&student.identity, None)));
    }
    for unwritten in &marks.not_in_gradebook {
        lines.push(format!(
            "Not found in the gradebook: {}, whose mark is {}",
            named(&unwritten.student),
            unwritten.mark
        ));
    }
    let kind = if marks.new_column { "the new column" } else { "the column" };
    lines.push(format!("Marks in {kind} {}: {}.", quoted(&marks.column), marks.marks.len()));
    lines.join("\n")
}

fn named(student: &NamedStudent) -> String {
    who(&student.identity, Some(&student.name))
}
