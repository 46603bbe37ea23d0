//! Durable leagues over real sockets on loopback, measured beside the floor that the sockets and the disk set.
//!
//! The server is a process of its own, and every client shares this one's single thread.

mod archive;
mod args;
mod campus;
mod clients;
mod contest;
mod figures;
mod floor;
mod host;
mod long;
mod practice;
mod readers;
mod speed;
mod web;

use std::io::{self, Write};

use clap::ValueEnum;

pub(crate) use self::args::Args;
use self::{args::Part, figures::Row};
use crate::{signals, stderr::say};

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    rlimit::increase_nofile_limit(u64::MAX).ok();
    if let Some(players) = args.be_floor {
        return floor::serve(players);
    }
    if cfg!(debug_assertions) {
        say!("This is a debug build. For figures that mean something, build with --release.");
    }
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Dropping the work ends its servers and removes their files.
        tokio::select! {
            outcome = measure(&args) => outcome,
            () = signals::stop_requested()? => anyhow::bail!("stopped"),
        }
    })
}

async fn measure(args: &Args) -> anyhow::Result<()> {
    let mut report = serde_json::Map::new();
    for &part in &args.parts {
        let name = part.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        let usual = match part {
            Part::Speed => &[30, 200, 1000][..],
            Part::Groups => &[8],
            Part::Campus => &[50],
            Part::Archive => &[30],
            Part::Contest => &[120],
            Part::Practice => &[300],
            Part::Long | Part::Readers => &[200],
        };
        let mut rows: Vec<Row> = Vec::new();
        for players in args.players_or(usual) {
            say!("Measuring {name} with {players} players…");
            rows.extend(match part {
                Part::Speed => speed::measure(args, players).await?,
                Part::Groups => vec![speed::side_by_side(args, players).await?],
                Part::Long => vec![long::measure(args, players).await?],
                Part::Campus => vec![campus::measure(args, players).await?],
                Part::Archive => vec![archive::measure(args, players).await?],
                Part::Contest => vec![contest::measure(args, players).await?],
                Part::Practice => practice::measure(args, players).await?,
                Part::Readers => readers::measure(args, players).await?,
            });
        }
        if !args.json {
            writeln!(io::stdout(), "\n{}\n", figures::table(&rows))?;
        }
        report.insert(name, rows.iter().map(Row::to_json).collect());
    }
    if args.json {
        writeln!(io::stdout(), "{}", serde_json::Value::Object(report))?;
    }
    Ok(())
}
