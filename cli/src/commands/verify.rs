use std::io::{BufRead, Write};
use std::path::PathBuf;

use gnumber_engine::contest::verify::{Verified, verify};
use gnumber_engine::record::{Format, Mismatch, RecordText};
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
    let (rankings, record) = (record.verify()?, &record.outline);
    let (id, rounds, seats) = (&record.settings.id, record.rounds, record.names.len());
    let text = if record.format == Format::Classic {
        format!("a classic table, {rounds} rounds, {seats} seats. Every G recomputes within 1e-12.")
    } else {
        format!("{id}, {rounds} rounds, {seats} seats. Every round and the rankings recompute exactly.")
    };
    let json = json!({"verified": true, "format": record.format.to_string(), "played": rounds, "rankings": rankings});
    Ok(Verdict { text, json })
}

fn contest(source: impl BufRead) -> anyhow::Result<Verdict> {
    let Verified { contest, leagues, standings, .. } = verify(source)?;
    let (id, heats, entrants) = (&contest.id, contest.played, contest.entrants.len());
    let excuses: usize = standings.iter().map(|place| place.excused).sum();
    let sizes = [count(heats, "heat"), count(leagues, "league"), count(entrants, "entrant"), count(excuses, "excuse")];
    let text =
        format!("the contest {id}, {}. Every league, the deal and the standings recompute exactly.", sizes.join(", "));
    let mut rankings = json!(standings);
    for (row, place) in standings.iter().enumerate() {
        rankings[row]["name"] = json!(contest.entrants[place.seat].name);
    }
    let json =
        json!({"verified": true, "format": "contest", "played": heats, "leagues": leagues, "rankings": rankings});
    Ok(Verdict { text, json })
}
