//! What `sim` and `backtest` are made of. A [`Plan`] is played, and what was played is put into a [`Summary`].

mod charts;
mod compiler;
pub(crate) mod files;
pub(crate) mod html;
mod plan;
mod play;
pub(crate) mod submissions;
mod summary;
mod views;

use std::time::Duration;

use anyhow::ensure;
use gnumber_bots::{Cause, Entrant, Spec, Troubles};
use gnumber_sdk::{History, Move, Rng, Strategy};
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use self::{plan::Plan, summary::Summary};

/// How far past a deadline that nobody asked for an answer still counts, so that a busy machine changes no result.
pub(crate) const USUAL_GRACE: Duration = Duration::from_secs(4);

/// For a bot that was named with `--bot` and played no round. A classic bot that ran and failed has merely lost.
pub(crate) fn excuse_absence(entrant: &Entrant, losses: &[Troubles]) -> anyhow::Result<()> {
    let mut failures = losses.iter().filter(|lost| lost.name == entrant.name).flat_map(|lost| &lost.failures);
    let has_run = failures.all(|failure| failure.cause != Cause::NotStarted);
    ensure!(matches!(entrant.spec, Spec::Classic(_)) && has_run, "{} never played a round.", entrant.name);
    Ok(())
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
