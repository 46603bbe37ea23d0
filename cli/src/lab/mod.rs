//! What `sim` and `backtest` are made of. A [`Plan`] is played, and what was played is put into a [`Summary`].

mod charts;
pub(crate) mod files;
pub(crate) mod html;
mod plan;
mod play;
pub(crate) mod submissions;
mod summary;
mod views;

use gnumber_bots::Runner;
use gnumber_sdk::{History, Move, Rng, Strategy};
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use self::{plan::Plan, summary::Summary};

/// The flags for bots that are other programs.
#[derive(clap::Args)]
pub(crate) struct Programs {
    /// The interpreter for classic bots and handed-in Python
    #[arg(long, value_name = "PATH", default_value = Runner::PYTHON)]
    python: String,
}

impl Programs {
    pub(crate) fn runner(&self) -> Runner {
        Runner::default().python(self.python())
    }

    /// Bots run in their own folders, where a relative path would lead nowhere.
    fn python(&self) -> String {
        let absolute = self.python.contains(std::path::is_separator).then(|| std::path::absolute(&self.python));
        absolute.and_then(Result::ok).map_or_else(|| self.python.clone(), |path| path.display().to_string())
    }
}

/// Holds a seat and never plays.
pub(crate) struct Absent;

impl Strategy for Absent {
    fn choose(&mut self, _history: &History, _rng: &mut Rng) -> Move {
        Move::Skip
    }
}

/// It shows only on a terminal.
pub(crate) fn progress_bar(rounds: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} rounds, {eta} left");
    ProgressBar::new(rounds).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
