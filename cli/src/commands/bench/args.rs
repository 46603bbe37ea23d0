use std::{path::PathBuf, time::Duration};

use anyhow::Context;
use clap::ValueEnum;
use gnumber_protocol::limits;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to measure
    #[arg(default_value = "speed")]
    pub(super) parts: Vec<Part>,
    /// Players in a league [default: 30,200,1000 for speed, 8 for groups, 50 for campus, 30 for archive, 120 for contest, 300 students for practice, otherwise 200]
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=limits::PLAYERS as i64))]
    pub(super) players: Vec<u16>,
    /// How long each measurement lasts [default: 2 for speed and groups, otherwise 20]
    #[arg(long, value_parser = seconds)]
    pub(super) seconds: Option<Duration>,
    /// For speed and groups: how many turns each contender gets; the median is shown
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..=100))]
    pub(super) repeat: u16,
    /// For long: how many rounds to play; for practice, too, if fewer than 1700
    #[arg(long, default_value_t = 17_000, value_parser = clap::value_parser!(u32).range(20..=10_000_000))]
    pub(super) rounds: u32,
    /// For campus: how many leagues to run at once
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u16).range(1..=900))]
    pub(super) leagues: u16,
    /// A folder on the disk to measure [default: the temporary folder, which some systems keep in memory]
    #[arg(long, value_name = "FOLDER")]
    pub(super) dir: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Be the floor's server, for this many players
    #[arg(long, hide = true)]
    pub(super) be_floor: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Part {
    /// Rounds a second at pace 0, over TCP and HTTP, beside the floor
    Speed,
    /// Twenty small leagues at pace 0, side by side, beside one alone
    Groups,
    /// A round's cost and the memory at the start and the end of a long league, and a restart
    Long,
    /// Many leagues at a round a second, with spectators
    Campus,
    /// A paced league while a class refreshes the rankings or downloads exports
    Readers,
    /// The start, the idle memory and the first page of the list, with 10,000 finished leagues
    Archive,
    /// The default contest, beside its leagues simply run side by side
    Contest,
    /// One practice on a quiet server, and then a graded league while a class practises
    Practice,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number from 0.1 to 3600")
}

impl Args {
    pub(super) fn players_or(&self, usual: &[usize]) -> Vec<usize> {
        if self.players.is_empty() { usual.to_vec() } else { self.players.iter().map(|&count| count.into()).collect() }
    }

    pub(super) fn seconds_or(&self, usual: u64) -> Duration {
        self.seconds.unwrap_or(Duration::from_secs(usual))
    }

    pub(super) fn scratch(&self) -> anyhow::Result<tempfile::TempDir> {
        let folder = self.dir.clone().unwrap_or_else(std::env::temp_dir);
        tempfile::tempdir_in(&folder).with_context(|| format!("cannot write in {}; choose a --dir", folder.display()))
    }
}
