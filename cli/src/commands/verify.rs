use std::io::{BufRead, Write};
use std::path::PathBuf;

use gnumber_engine::contest::verify::{Verified, verify};
use gnumber_engine::record::{Format, Mismatch, RecordText};
use gnumber_protocol::SeatStatus;
use serde_json::{Value, json};

use crate::{
    record_file::{RecordFile, open_record},
    table::count,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The JSON Lines export of a league or a contest, or a classic table; - is standard input
    file: PathBuf,
    /// Print one JSON object, with the recomputed rankings
    #[arg(long)]
    json: bool,
}

/// What was verified, for people and for programs.
struct Verdict {
    text: String,
    json: Value,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    let verdict = open_record(&args.file).and_then(|file| match file {
        RecordFile::League(record) => league(&record),
        RecordFile::Contest(source) => contest(source),
    });
    match &verdict {
        Ok(verdict) if args.json => writeln!(out, "{}", verdict.json)?,
        Ok(verdict) => writeln!(out, "Verified: {}", verdict.text)?,
        Err(error) if args.json => {
            let round = match error.downcast_ref() {
                Some(Mismatch::Round { round, .. }) => Some(round),
                _ => None,
            };
            writeln!(out, "{}", json!({"verified": false, "round": round, "message": format!("{error:#}")}))?;
        }
        Err(_) => {}
    }
    verdict.map(drop)
}

fn league(record: &RecordText) -> anyhow::Result<Verdict> {
    let rankings = record.verify()?;
    let outline = &record.outline;
    let size = format!("{} rounds, {} seats", outline.rounds, outline.names.len());
    let mut text = if outline.format == Format::Classic {
        format!("a classic table, {size}. Every G recomputes within 1e-12.")
    } else {
        format!("{}, {size}. Every round and the rankings recompute exactly.", outline.settings.id)
    };
    text += &removals(rankings.iter().filter(|row| row.status == SeatStatus::Removed).count());
    let format = outline.format.to_string();
    let json = json!({"verified": true, "format": format, "played": outline.rounds, "rankings": rankings});
    Ok(Verdict { text, json })
}

fn contest(source: impl BufRead) -> anyhow::Result<Verdict> {
    let Verified { contest, leagues, standings } = verify(source)?;
    let excuses: usize = standings.iter().map(|place| place.excused).sum();
    let mut text = format!(
        "the contest {}, {}, {}, {}, {}.",
        contest.id,
        count(contest.played, "heat"),
        count(leagues, "league"),
        count(contest.entrants.len(), "entrant"),
        count(excuses, "excuse"),
    );
    let is_deal_checked = contest.seed.is_some();
    text += if is_deal_checked {
        " Every league, the deal and the standings recompute exactly."
    } else {
        " Every league and the standings recompute exactly. The deal could not be checked yet, because its seed is \
         secret until the contest has finished. Export it again then."
    };
    text += &removals(contest.entrants.iter().filter(|entrant| entrant.removed).count());
    let mut rankings = json!(standings);
    for (row, place) in standings.iter().enumerate() {
        rankings[row]["name"] = json!(contest.entrants[place.seat].name);
    }
    let json = json!({
        "verified": true,
        "format": "contest",
        "played": contest.played,
        "leagues": leagues,
        "deal_checked": is_deal_checked,
        "rankings": rankings,
    });
    Ok(Verdict { text, json })
}

/// No round shows a removal, and it changes the ranks, so the reader is told.
fn removals(players: usize) -> String {
    if players == 0 {
        return String::new();
    }
    format!(" The record marks {} as removed, and so ranked last.", count(players, "player"))
}
