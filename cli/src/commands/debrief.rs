use std::{io::Write, path::PathBuf};

use anyhow::ensure;
use gnumber_debrief::{Debrief, Debriefer, Player, Table, report, screens};
use gnumber_engine::Standings;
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

type Render = fn(&Debrief) -> String;

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let outputs: [(_, Render); 3] = [
        (args.report.as_deref(), report),
        (args.players_csv.as_deref(), |debrief| Table::Players.csv(debrief)),
        (args.rounds_csv.as_deref(), |debrief| Table::Rounds.csv(debrief)),
    ];
    let paths = Vec::from_iter(outputs.iter().filter_map(|(path, _)| *path));
    let input = args.file.canonicalize().ok();
    let is_overwritten = paths.iter().any(|path| input.is_some() && path.canonicalize().ok() == input);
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
    for (path, write) in outputs {
        path.map(|path| files::save(path, write(&debrief).as_bytes())).transpose()?;
    }
    Ok(printed?)
}

fn work_out(record: &RecordText) -> Debrief {
    let outline = &record.outline;
    let computed = record.verify().unwrap_or_else(|mismatch| {
        say!("warning: the record does not verify, and is used as it is. {mismatch}");
        let mut standings = Standings::default();
        record.results().for_each(|result| standings.record(&result));
        standings.rankings(outline.names.iter().cloned())
    });
    // Only a server's own rankings say which missed rounds were late.
    let mut debriefer = Debriefer::new(&outline.settings, outline.rounds, outline.rankings.clone().unwrap_or(computed));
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
    let (header, rows) = debrief.player_table();
    parts.push(table::columns(&header, &[1], rows));
    parts.extend(debrief.notes());
    parts.push("For one player's advice, add --player NAME. For the charts, add --report FILE.".to_owned());
    parts.join("\n\n")
}
