use std::{io::Write, path::PathBuf};

use anyhow::ensure;
use gnumber_debrief::{Debrief, Debriefer, Player, Table, TextTable, report, screens};
use gnumber_engine::record::RecordText;
use gnumber_protocol::{Name, nearest, quoted};

use crate::{lab::files, record_file::read_record, stderr::say, table, usage::wrong_usage};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gnumber debrief week-1.jsonl --report week-1.html
  gnumber debrief week-1.jsonl --player ada")]
pub(crate) struct Args {
    /// A league's JSON Lines export or a classic table; - is standard input
    file: PathBuf,
    /// Say why this player wins or loses, and what to try next
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    player: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Save one HTML page with charts, which needs no network and prints well
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Save a CSV table with a row for each seat
    #[arg(long, value_name = "FILE")]
    players_csv: Option<PathBuf>,
    /// Save a CSV table with a row for each round
    #[arg(long, value_name = "FILE")]
    rounds_csv: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let paths = [args.report.as_deref(), args.players_csv.as_deref(), args.rounds_csv.as_deref()];
    let paths = Vec::from_iter(paths.into_iter().flatten());
    let input = args.file.canonicalize().ok();
    let is_overwritten = input.is_some() && paths.iter().any(|path| path.canonicalize().ok() == input);
    ensure!(!is_overwritten, wrong_usage("That would overwrite the record. Give the output another name."));
    files::check_writable(&paths)?;

    let debrief = work_out(&read_record(&args.file)?);
    let text = match &args.player {
        Some(name) => debrief.advice(find(&debrief, name)?.seat).join("\n"),
        None if args.json => serde_json::to_string(&debrief)?,
        None => overview(&debrief),
    };
    // A closed pipe must not cost the files.
    let printed = writeln!(std::io::stdout(), "{text}");
    if let Some(path) = &args.report {
        files::save(path, report(&debrief).as_bytes())?;
    }
    if let Some(path) = &args.players_csv {
        files::save(path, Table::Players.csv(&debrief).as_bytes())?;
    }
    if let Some(path) = &args.rounds_csv {
        files::save(path, Table::Rounds.csv(&debrief).as_bytes())?;
    }
    Ok(printed?)
}

fn work_out(record: &RecordText) -> Debrief {
    let rankings = record.verify().unwrap_or_else(|mismatch| {
        say!("warning: the record does not verify, and is used as it is. {mismatch}");
        record.rankings()
    });
    let mut debriefer = Debriefer::new(&record.outline.settings, record.outline.rounds, rankings);
    for mut result in record.results() {
        // In a record that does not verify, G can be any number, and no chart has room for 1e308.
        result.g = result.g.clamp(0.0, 100.0);
        debriefer.record(&result);
    }
    debriefer.finish()
}

fn find<'a>(debrief: &'a Debrief, name: &str) -> anyhow::Result<&'a Player> {
    let key = Name::lossy(name).key();
    debrief.players.iter().find(|player| player.name.key() == key).ok_or_else(|| {
        let hint = nearest(name, debrief.players.iter().map(|player| &*player.name));
        let hint = hint.map_or(String::new(), |name| format!(" Did you mean {}?", quoted(name)));
        wrong_usage(format!("The record has no player {}.{hint}", quoted(name)))
    })
}

fn overview(debrief: &Debrief) -> String {
    let mut parts = vec![debrief.scope()];
    parts.extend(screens(debrief).iter().map(|screen| format!("{}\n  {}", screen.title, screen.sentence)));
    let TextTable { header, text_columns, rows } = debrief.player_table();
    parts.push(table::columns(&header, &text_columns, rows));
    parts.extend(debrief.notes());
    parts.push("For one player's advice, add --player NAME. For the charts, add --report FILE.".to_owned());
    parts.join("\n\n")
}
