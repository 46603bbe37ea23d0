//! Durable leagues over real sockets on loopback, measured beside the floor that the sockets and the disk set.
//!
//! The server is a process of its own, and every client shares this one's single thread.

mod campus;
mod clients;
mod figures;
mod floor;
mod host;
mod long;
mod readers;
mod speed;
mod web;

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use anyhow::Context;
use clap::ValueEnum;
use gnumber_protocol::limits;

use self::figures::Row;
use crate::{signals, stderr::say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to measure
    #[arg(default_value = "speed")]
    parts: Vec<Part>,
    /// Players in a league [default: 30,200,1000 for speed, 50 for campus, otherwise 200]
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=limits::PLAYERS as i64))]
    players: Vec<u16>,
    /// How long each measurement lasts [default: 2 for speed, otherwise 20]
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// For speed: how many turns each contender gets; the median is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=100))]
    repeat: u16,
    /// For long: how many rounds to play
    #[arg(long, default_value_t = 17_000, value_parser = clap::value_parser!(u32).range(20..=10_000_000))]
    rounds: u32,
    /// For campus: how many leagues to run at once
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=900))]
    leagues: u16,
    /// A folder on the disk to measure [default: the temporary folder, which some systems keep in memory]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Be the floor's server, for this many players
    #[arg(long, hide = true)]
    be_floor: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Rounds a second at pace 0, over TCP and HTTP, beside the floor
    Speed,
    /// A round's cost and the memory at the start and the end of a long league, and a restart
    Long,
    /// Many leagues at a round a second, with spectators
    Campus,
    /// A paced league while a class refreshes the rankings or downloads exports
    Readers,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number from 0.1 to 3600")
}

impl Args {
    fn players_or(&self, usual: &[usize]) -> Vec<usize> {
        if self.players.is_empty() { usual.to_vec() } else { self.players.iter().map(|&count| count.into()).collect() }
    }

    fn seconds_or(&self, usual: u64) -> Duration {
        self.seconds.unwrap_or(Duration::from_secs(usual))
    }

    fn scratch(&self) -> anyhow::Result<tempfile::TempDir> {
        let folder = self.dir.clone().unwrap_or_else(std::env::temp_dir);
        tempfile::tempdir_in(&folder).with_context(|| format!("cannot write in {}; choose a --dir", folder.display()))
    }
}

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
            Part::Campus => &[50],
            Part::Long | Part::Readers => &[200],
        };
        let mut rows: Vec<Row> = Vec::new();
        for players in args.players_or(usual) {
            say!("Measuring {name} with {players} players…");
            rows.extend(match part {
                Part::Speed => speed::measure(args, players).await?,
                Part::Long => vec![long::measure(args, players).await?],
                Part::Campus => vec![campus::measure(args, players).await?],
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
