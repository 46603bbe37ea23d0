//! The grade sheet, and marks in a learning platform's gradebook.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_protocol::{LeagueId, answers::Marks, quoted};
use reqwest::Method;
use serde::Serialize;
use serde_json::json;

use super::{
    download::{Target, draft_of, sheet_format},
    import::{Picks, who},
    remote::{Kind, Remote, plain},
};
use crate::{record_file::read_within, table, usage::wrong_usage};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Its id, or those of several leagues
    #[arg(required = true, value_delimiter = ',', value_name = "ID")]
    ids: Vec<LeagueId>,
    /// Write to this file, once the whole of it has come. The grade sheet may end in .csv or .xlsx
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    marking: Marking,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Marks")]
struct Marking {
    /// Fill marks into a copy of this gradebook, as the learning platform exported it. Without --out, only show them
    #[arg(long, value_name = "FILE", requires_all = ["column", "points"])]
    #[serde(skip)]
    into: Option<PathBuf>,
    /// The column for the marks; it is added if the gradebook lacks it
    #[arg(long, value_name = "HEADING", requires = "into")]
    column: Option<String>,
    /// The mark of the first place
    #[arg(long, value_name = "X", requires = "into")]
    points: Option<f64>,
    /// The mark of the last who played [default: 0]
    #[arg(long, value_name = "X", requires = "into")]
    floor: Option<f64>,
    /// What to rank by; in the percentile, a missed round counts as 0 [default: score]
    #[arg(long, value_parser = ["score", "percentile", "participation"], requires = "into")]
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
    let bytes = read_within(gradebook, gnumber_server::CLASS_LIST_BYTES)?;
    let out = out.filter(|_| !marking.dry_run);
    let draft = out.as_deref().map(|out| check_copy(gradebook, out).and_then(|()| draft_of(out))).transpose()?;
    let request = remote.order(Method::POST, "/v1/gradebook")?.query(&graded).query(&marking).body(bytes);
    let mut marks: Marks = remote.call(request).with_context(|| format!("cannot fill {}", gradebook.display()))?;
    let file = BASE64_STANDARD.decode(std::mem::take(&mut marks.file))?;

    let mut ending = "Nothing was written. To save these marks, give --out FILE without --dry-run.".to_owned();
    if let Some((mut draft, out)) = draft.zip(out.as_deref()) {
        let cannot_write = || format!("cannot write {}; is it open?", out.display());
        draft.write_all(&file).and_then(|()| Ok(draft.persist(out)?)).with_context(cannot_write)?;
        ending = format!("Wrote {}. Upload it to the platform.", out.display());
    }
    let mut answer = json!(marks);
    answer["file"] = json!(out.map(|out| out.display().to_string()));
    remote.report(&answer, format!("{}\n{ending}", describe(&marks)))
}

/// The copy is the same kind of file as the gradebook, and never the gradebook itself.
fn check_copy(gradebook: &Path, out: &Path) -> anyhow::Result<()> {
    if fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(gradebook).is_ok_and(|gradebook| gradebook == out)) {
        return Err(wrong_usage("the gradebook is never overwritten. Give --out another name"));
    }
    let ending = |path: &Path| Some(path.extension()?.to_str()?.to_lowercase());
    let is_workbook = |ending: &String| ["xlsx", "ods"].contains(&ending.as_str());
    match (ending(gradebook), ending(out)) {
        (Some(own), Some(other)) if own != other && (is_workbook(&own) || is_workbook(&other)) => {
            Err(wrong_usage(format!("the copy is the same kind of file as the gradebook. End its name in .{own}")))
        }
        _ => Ok(()),
    }
}

fn describe(marks: &Marks) -> String {
    let rows = marks.marks.iter().map(|mark| {
        let rank = mark.rank.map_or("never played".to_owned(), |rank| rank.to_string());
        let (student, name) = (who(&mark.student.identity, None), mark.name.to_string());
        vec![
            mark.student.row.to_string(),
            student,
            name,
            mark.matched_by.clone(),
            rank,
            plain(&mark.before),
            mark.mark.to_string(),
        ]
    });
    let header = ["Row", "Student", "Played as", "Matched by", "Rank", "Before", "Mark"];
    let mut lines = vec![table::columns(&header, &[1, 2, 3], rows), String::new()];
    lines.extend(marks.notes.iter().map(|note| format!("Note: {}", plain(note))));
    lines.extend(
        marks.only_in_gradebook.iter().map(|student| {
            format!("No match, so left as it was: row {}, {}", student.row, who(&student.identity, None))
        }),
    );
    lines.extend(marks.not_in_gradebook.iter().map(|student| {
        format!(
            "Not found in the gradebook: {}, whose mark is {}",
            who(&student.identity, Some(&student.name)),
            student.mark
        )
    }));
    let kind = if marks.new_column { "the new column" } else { "the column" };
    lines.push(format!("Marks in {kind} {}: {}.", quoted(&marks.column), marks.marks.len()));
    lines.join("\n")
}
