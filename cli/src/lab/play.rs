//! Playing a plan's leagues, on all cores.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::Context;
use gnumber_bots::{Runner, Spec, Troubles};
use gnumber_engine::Closeness;
use gnumber_protocol::{RoundResult, Standing};
use gnumber_sdk::{Arena, History, Move, Rng, Strategy};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use tempfile::TempDir;

use super::folder::copy_folder;
use super::plan::{League, Plan};
use crate::usage::wrong_usage;

/// How far past a deadline that nobody asked for an answer still counts, so that a busy machine changes no result.
pub(crate) const USUAL_GRACE: Duration = Duration::from_secs(4);
/// Enough for a chart, however long the league.
const MOST_MOMENTS: u64 = 2000;
/// Moving the bar every round would take longer than a round of built-in bots.
const ROUNDS_A_TICK: u64 = 100;

pub(crate) struct Played {
    /// By league, then by seat.
    pub(super) outcomes: Vec<Vec<Outcome>>,
    pub(crate) first: FirstLeague,
    /// In all leagues together. A round that every seat misses does not count.
    pub(super) rounds: u64,
    pub(super) troubles: Vec<Troubles>,
    /// By entrant: why a submission could not be started.
    pub(super) not_started: BTreeMap<usize, String>,
}

/// How one seat did in one league.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) score: f64,
    pub(super) wins: f64,
    pub(super) played: f64,
    /// In which a missed round counts as 0.
    pub(super) percentile: f64,
    /// 1 or 0, or a fraction where a heat's leagues are averaged.
    pub(super) first: f64,
}

/// The one league that is kept in detail.
#[derive(Default)]
pub(crate) struct FirstLeague {
    pub(super) rankings: Vec<Standing>,
    pub(super) moments: Vec<Moment>,
    /// Only where a record was asked for.
    pub(super) results: Vec<RoundResult>,
}

pub(super) struct Moment {
    pub(super) round: u64,
    pub(super) g: f64,
    /// By seat.
    pub(super) scores: Vec<i64>,
}

struct Session<'a> {
    plan: &'a Plan,
    runner: Runner,
    bar: ProgressBar,
    keeps_results: bool,
    rounds: AtomicU64,
    not_started: Mutex<BTreeMap<usize, String>>,
}

impl Plan {
    /// Each league has its own seed, so the outcome does not depend on `threads`.
    pub(crate) fn play(&self, runner: Runner, threads: Option<usize>, keeps_results: bool) -> anyhow::Result<Played> {
        let bar = progress_bar(self.settings.rounds * self.leagues.len() as u64);
        let session = Session {
            plan: self,
            runner,
            bar,
            keeps_results,
            rounds: AtomicU64::new(0),
            not_started: Mutex::default(),
        };
        // Programs already run side by side within a league, and more of them than cores would miss deadlines.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.unwrap_or(cores.div_ceil(self.programs_a_league().max(1)));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start the threads")?;

        let mut first = FirstLeague::default();
        let (of_first, of_others) = pool.install(|| {
            let others = || self.leagues[1..].par_iter().map(|league| session.play(league, None)).collect();
            rayon::join::<_, _, _, anyhow::Result<Vec<_>>>(|| session.play(&self.leagues[0], Some(&mut first)), others)
        });
        session.bar.finish_and_clear();
        let outcomes = std::iter::once(of_first?).chain(of_others?).collect();
        let not_started = session.not_started.into_inner().unwrap_or_default();
        Ok(Played {
            outcomes,
            first,
            rounds: session.rounds.into_inner(),
            troubles: session.runner.losses(),
            not_started,
        })
    }

    fn programs_a_league(&self) -> usize {
        self.leagues[0].seats.iter().filter(|&&entrant| !self.entrants[entrant].spec.is_builtin()).count()
    }
}

impl Session<'_> {
    fn play(&self, league: &League, mut detail: Option<&mut FirstLeague>) -> anyhow::Result<Vec<Outcome>> {
        // Declared before the arena, so that the programs have ended when their folders go.
        let mut copies = Vec::new();
        let mut arena = Arena::new(self.plan.settings.clone(), league.seed);
        for &index in &league.seats {
            let (entrant, strategy) = (&self.plan.entrants[index], self.strategy(index, &mut copies)?);
            let seat = if entrant.spec.is_builtin() { Arena::with } else { Arena::with_slow };
            arena = seat(arena, &entrant.name, strategy);
        }

        let rounds = self.plan.settings.rounds;
        let tick = if self.plan.programs_a_league() > 0 { 1 } else { ROUNDS_A_TICK };
        let (mut scores, mut closeness) = (vec![0; league.seats.len()], Closeness::default());
        for round in 1..=rounds {
            let result = arena.play_round().inspect(|result| closeness.record(result));
            if let (Some(result), Some(detail)) = (result, &mut detail) {
                scores.iter_mut().zip(&result.points).for_each(|(score, &points)| *score += i64::from(points));
                if round % rounds.div_ceil(MOST_MOMENTS) == 0 {
                    detail.moments.push(Moment { round: result.round, g: result.g, scores: scores.clone() });
                }
                detail.results.extend(self.keeps_results.then(|| result.clone()));
            }
            if round % tick == 0 {
                self.bar.inc(tick);
            }
        }
        self.bar.inc(rounds % tick);

        let report = arena.report();
        self.rounds.fetch_add(report.rounds, Ordering::Relaxed);
        let rankings = report.rankings;
        let mut outcomes = vec![Outcome::default(); rankings.len()];
        for row in &rankings {
            let first = f64::from(row.rank == 1 && row.wins > 0);
            let percentile = closeness.of(row.seat).overall().unwrap_or(0.0);
            outcomes[row.seat] = Outcome {
                score: row.score as f64,
                wins: row.wins as f64,
                played: row.played as f64,
                percentile,
                first,
            };
        }
        if let Some(detail) = detail {
            detail.rankings = rankings;
        }
        Ok(outcomes)
    }

    /// Bots keep state in their folders, so where there are several leagues, each plays a fresh copy.
    fn strategy(&self, index: usize, copies: &mut Vec<TempDir>) -> anyhow::Result<Box<dyn Strategy>> {
        let mut entrant = self.plan.entrants[index].clone();
        let mut new_folder = || {
            let folder = TempDir::with_prefix("gnumber-").context("cannot make a temporary folder")?;
            let path = folder.path().to_owned();
            copies.push(folder);
            anyhow::Ok(path)
        };
        let Some(submission) = self.plan.submissions.get(index) else {
            if let Spec::Classic(folder) = &mut entrant.spec
                && self.plan.leagues.len() > 1
                && gnumber_bots::is_classic_bot(folder)
            {
                let copy = new_folder()?;
                copy_folder(folder, &copy)?;
                *folder = copy;
            }
            return self.runner.strategy(&entrant).map_err(wrong_usage);
        };
        let copy = new_folder()?;
        let started = submission.copy_into(&copy).and_then(|()| {
            match &mut entrant.spec {
                Spec::Classic(folder) => *folder = copy,
                _ => entrant.folder = Some(copy),
            }
            Ok(self.runner.strategy(&entrant)?)
        });
        Ok(started.unwrap_or_else(|error| {
            if let Ok(mut not_started) = self.not_started.lock() {
                not_started.entry(index).or_insert_with(|| format!("{error:#}"));
            }
            Box::new(Absent)
        }))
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
