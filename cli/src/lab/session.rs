//! Playing many leagues on all cores, until they are done or the user interrupts.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use anyhow::{Context, ensure};
use gnumber_protocol::limits;
use gnumber_runner::Launcher;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::usage::wrong_usage;

/// How far past a deadline that nobody asked for an answer still counts, so that a busy machine changes no result.
pub(crate) const USUAL_GRACE: Duration = Duration::from_secs(4);
/// With that grace, so many programs that each think for a whole second can share a core.
const PROGRAMS_A_CORE: usize = 4;
/// The most seats in all leagues together, since each one's outcome is kept.
const MOST_SEATS: usize = 10_000_000;
/// The most rounds × seats in a record, which is held in memory until its rankings are known.
const MOST_RECORDED: u64 = 10_000_000;

/// How one run of `sim` is carried out. None of it changes a result.
pub(crate) struct Session {
    pub(crate) launcher: Launcher,
    pub(crate) threads: Option<usize>,
    /// Whether the first league's rounds are kept, to be saved.
    pub(crate) keeps_record: bool,
}

/// What came of numbered pieces of work.
pub(super) struct Done<T> {
    /// From the first piece up to the first that failed.
    pub(super) results: Vec<T>,
    pub(super) failure: Option<anyhow::Error>,
}

impl Session {
    /// Refuses a run that cannot be played, or whose results would not fit in memory.
    pub(super) fn check_size(&self, seats: usize, rounds: u64, groups: usize, heats: usize) -> anyhow::Result<()> {
        let most_heats = MOST_SEATS / (seats * groups).max(1);
        let most_rounds = MOST_RECORDED / seats.max(1) as u64;
        let problem = if seats < 2 {
            "A league needs two bots or more. Add some with --bot SPEC or --field practice.".to_owned()
        } else if seats > limits::PLAYERS {
            format!("That makes {seats} seats, and a league has at most {}.", limits::PLAYERS)
        } else if heats > most_heats {
            format!("With this many bots, --repeat can be at most {most_heats}.")
        } else if self.keeps_record && rounds > most_rounds {
            format!("With this many bots, --record takes at most {most_rounds} rounds.")
        } else {
            return Ok(());
        };
        Err(wrong_usage(problem))
    }

    pub(super) fn check_not_interrupted(&self) -> anyhow::Result<()> {
        ensure!(!self.launcher.is_interrupted(), "Interrupted.");
        Ok(())
    }

    /// Does `work` for each number below `count`, several at once. Each piece runs this many `programs`.
    ///
    /// The pieces begin in order, so that a failure or an interruption loses only the last few.
    pub(super) fn in_order<T: Send>(
        &self,
        count: usize,
        programs: usize,
        work: impl Fn(usize) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Done<T>> {
        // Slow programs think side by side within a league, and too many of them would miss their deadlines.
        let programs_a_core = if self.launcher.has_grace() { PROGRAMS_A_CORE } else { 1 };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or((programs_a_core * cores).div_ceil(programs.max(1)).min(cores));
        let next = AtomicUsize::new(0);
        let has_failed = AtomicBool::new(false);
        let outcomes = Mutex::new(Vec::new());
        thread::scope(|scope| -> anyhow::Result<()> {
            for _ in 0..threads.min(count) {
                let spawned = thread::Builder::new().spawn_scoped(scope, || {
                    while !has_failed.load(Ordering::Relaxed) {
                        let number = next.fetch_add(1, Ordering::Relaxed);
                        if number >= count {
                            break;
                        }
                        let outcome = work(number);
                        // An interrupted program skips its rounds, so what came of it must not count.
                        let outcome = self.check_not_interrupted().and(outcome);
                        has_failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
                        outcomes.lock().push((number, outcome));
                    }
                });
                spawned.context("cannot start the threads")?;
            }
            Ok(())
        })?;

        let mut outcomes = outcomes.into_inner();
        outcomes.sort_by_key(|&(number, _)| number);
        let mut results = Vec::new();
        for (_, outcome) in outcomes {
            match outcome {
                Ok(result) => results.push(result),
                Err(failure) => return Ok(Done { results, failure: Some(failure) }),
            }
        }
        Ok(Done { results, failure: None })
    }
}

/// It shows only on a terminal.
pub(crate) fn progress_bar(rounds: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} rounds, {eta} left");
    ProgressBar::new(rounds).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
