use std::{io::Write, path::PathBuf};

use gnumber_bots::{Spec, lineup, number_namesakes};
use gnumber_engine::{Standings, record::recorded_rankings};
use gnumber_runner::Absent;
use gnumber_sdk::Arena;
use serde_json::json;

use crate::lab::{USUAL_GRACE, check_has_played, progress_bar};
use crate::{programs::Programs, record_file::read_record, stderr::say, table, usage::wrong_usage};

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
    let text = read_record(&args.file)?;
    let record = &text.outline;
    anyhow::ensure!(record.rounds > 0, "{} has no rounds to play again.", args.file.display());
    if let Err(mismatch) = text.verify() {
        say!("warning: the record does not verify, and is used as it is. {mismatch}");
    }

    let launcher = args.programs.launcher().refuse_late_answers(USUAL_GRACE);
    let mut arena = Arena::new(record.settings.clone(), args.seed);
    let mut names = record.names.clone();
    for name in &names {
        arena = arena.with(name, Absent);
    }
    number_namesakes(&mut entrants, &names);
    for entrant in &entrants {
        arena = arena.with(&entrant.name, launcher.strategy(entrant).map_err(wrong_usage)?);
        names.push(entrant.name.clone());
    }
    let mut standings = Standings::default();
    let bar = progress_bar(record.rounds);
    for recorded in text.results() {
        if let Some(result) = arena.replay_round(&recorded) {
            standings.record(&result);
        }
        bar.inc(1);
    }
    bar.finish_and_clear();

    // The arena knows whose numbers it refused, and only the record knows who was removed.
    let mut known = arena.report().rankings;
    known.retain(|row| row.seat >= record.names.len());
    known.extend(record.rankings.iter().flatten().cloned());
    let rankings = recorded_rankings(&standings, &names, &known);
    let added = Vec::from_iter(rankings.iter().filter(|row| row.seat >= record.names.len()));
    let played = standings.rounds();
    let troubles = launcher.losses();

    let mut out = std::io::stdout().lock();
    if args.json {
        let added = Vec::from_iter(added.iter().map(|row| &row.name));
        let answer =
            json!({"played": played, "added": added, "note": CAVEAT, "rankings": rankings, "troubles": troubles});
        writeln!(out, "{answer}")?;
    } else {
        writeln!(out, "{}\n", table::rankings(&rankings))?;
        for row in &added {
            let share = 100.0 * row.wins as f64 / played as f64;
            writeln!(out, "{} ranks {} of {}, and wins {share:.1}% of the rounds.", row.name, row.rank, names.len())?;
        }
        for troubles in &troubles {
            writeln!(out, "{troubles}")?;
        }
        writeln!(out, "{CAVEAT}")?;
    }
    for row in added.iter().filter(|row| row.played == 0) {
        check_has_played(&entrants[row.seat - record.names.len()], &troubles)?;
    }
    Ok(())
}
