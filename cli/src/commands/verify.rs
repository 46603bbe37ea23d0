use std::{io::Write, path::PathBuf};

use gnumber_engine::record::{Format, Mismatch};
use serde_json::json;

use crate::record_file::read_record;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A JSON Lines export or a classic table; - is standard input
    file: PathBuf,
    /// Print one JSON object, with the recomputed rankings
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    let verified = read_record(&args.file).and_then(|record| Ok((record.verify()?, record.outline)));
    let (rankings, record) = match verified {
        Err(error) if args.json => {
            let round = match error.downcast_ref() {
                Some(Mismatch::Round { round, .. }) => Some(round),
                _ => None,
            };
            writeln!(out, "{}", json!({"verified": false, "round": round, "message": format!("{error:#}")}))?;
            return Err(error);
        }
        verified => verified?,
    };
    let (rounds, seats) = (record.rounds, record.names.len());
    if args.json {
        let format = record.format.to_string();
        writeln!(out, "{}", json!({"verified": true, "format": format, "played": rounds, "rankings": rankings}))?;
    } else if record.format == Format::Classic {
        writeln!(out, "Verified: a classic table, {rounds} rounds, {seats} seats. Every G recomputes within 1e-12.")?;
    } else {
        let id = &record.settings.id;
        writeln!(
            out,
            "Verified: {id}, {rounds} rounds, {seats} seats. Every round and the rankings recompute exactly."
        )?;
    }
    Ok(())
}
