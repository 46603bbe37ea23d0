use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::ensure;
use gnumber_server::{Backup, back_up};

use super::serve::DatabaseArg;

#[derive(clap::Args)]
#[command(after_help = "The server may go on running. To restore, stop it and start it with --db and the copy. \
                        For PostgreSQL, use pg_dump.")]
pub(crate) struct Args {
    /// A new file, or a folder for a file named after the time
    #[arg(default_value = ".")]
    to: PathBuf,
    #[command(flatten)]
    database: DatabaseArg,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    let backup = back_up(&args.database.or_default()?, &args.to).await?;
    let Backup { file, leagues, rounds, missing, .. } = &backup;
    if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&backup)?)?;
    } else if missing.is_empty() {
        writeln!(io::stdout(), "Saved {} (leagues: {leagues}, rounds: {rounds}).", file.display())?;
    }
    ensure!(
        missing.is_empty(),
        "the database is damaged: {}. {} has all the rest. Keep your older backups, which may have what is missing",
        missing.join("; "),
        file.display()
    );
    Ok(())
}
