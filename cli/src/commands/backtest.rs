use std::{collections::HashSet, io::Write, path::PathBuf};

use gnumber_bots::{Spec, lineup};
use gnumber_protocol::{Name, limits};
use gnumber_sdk::Arena;
use serde_json::json;

use crate::lab::{Absent, Programs, progress_bar};
use crate::{record_file::read_record, table, usage::wrong_usage};

const CAVEAT: &str = "Recorded opponents cannot react to the new bot, so a backtest flatters it.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A JSON Lines export or a classic table; - is standard input
    file: PathBuf,
    /// The bot that takes one more seat: a built-in one, cmd:COMMAND or classic:FOLDER
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    bots: Vec<Spec>,
    /// Decides all that the bot draws at random
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    programs: Programs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut entrants = lineup(&args.bots).map_err(wrong_usage)?;
    let record = read_record(&args.file)?;
    anyhow::ensure!(!record.results.is_empty(), "{} has no rounds to play again.", args.file.display());
    if let Err(mismatch) = record.verify() {
        eprintln!("warning: the record does not verify, and is used as it is. {mismatch}");
    }

    let runner = args.programs.runner();
    let empty = Arena::new(record.settings.clone(), args.seed);
    let mut arena = record.names.iter().fold(empty, |arena, name| arena.with(name, Absent));
    let mut taken: HashSet<String> = record.names.iter().map(Name::key).collect();
    for entrant in &mut entrants {
        entrant.name = unused_name(&entrant.name, &mut taken);
        arena = arena.with(&entrant.name, runner.strategy(entrant).map_err(wrong_usage)?);
    }
    let bar = progress_bar(record.results.len() as u64);
    for result in &record.results {
        arena.replay_round(result);
        bar.inc(1);
    }
    bar.finish_and_clear();

    let (report, troubles) = (arena.report(), runner.troubles());
    let added = || report.rankings.iter().filter(|row| row.seat >= record.names.len());
    let mut out = std::io::stdout().lock();
    if args.json {
        let added: Vec<_> = added().map(|row| &row.name).collect();
        let (played, rankings) = (report.rounds, &report.rankings);
        let answer =
            json!({"played": played, "added": added, "note": CAVEAT, "rankings": rankings, "troubles": troubles});
        return Ok(writeln!(out, "{answer}")?);
    }
    writeln!(out, "{}\n", table::rankings(&report.rankings))?;
    for row in added() {
        let (seats, share) = (report.rankings.len(), 100.0 * row.wins as f64 / report.rounds as f64);
        writeln!(out, "{} ranks {} of {seats}, and wins {share:.1}% of the rounds.", row.name, row.rank)?;
    }
    troubles.iter().try_for_each(|troubles| writeln!(out, "{troubles}"))?;
    Ok(writeln!(out, "{CAVEAT}")?)
}

/// `name`, unless a recorded seat has it.
fn unused_name(name: &Name, taken: &mut HashSet<String>) -> Name {
    let stem: String = name.chars().take(limits::NAME_CHARS - "-added-9999".len()).collect();
    let numbered = (2..).map(|number| format!("{stem}-added-{number}"));
    let candidates = [name.to_string(), format!("{stem}-added")].into_iter().chain(numbered);
    candidates.map(|text| Name::lossy(&text)).find(|name| taken.insert(name.key())).unwrap_or_else(|| name.clone())
}
