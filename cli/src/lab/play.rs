//! Playing a plan's leagues, on all cores.

use std::{collections::BTreeMap, iter, sync::Mutex, thread, time::Duration};

use anyhow::{Context, ensure};
use gnumber_bots::Spec;
use gnumber_engine::Closeness;
use gnumber_protocol::{RoundResult, Standing};
use gnumber_runner::{Absent, Copy, Files, Launcher, Limits, Troubles};
use gnumber_sdk::{Arena, Strategy};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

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
    launcher: &'a Launcher,
    bar: ProgressBar,
    keeps_results: bool,
    not_started: Mutex<BTreeMap<usize, String>>,
}

/// A league that was played to its end.
struct Finished {
    rounds: u64,
    outcomes: Vec<Outcome>,
}

impl Plan {
    /// Each league has its own seed, so the outcome does not depend on `threads`. If `launcher` is interrupted, the plan
    /// is cut down to the heats that were finished.
    pub(crate) fn play(
        &mut self,
        launcher: &Launcher,
        threads: Option<usize>,
        keeps_results: bool,
    ) -> anyhow::Result<Played> {
        let bar = progress_bar(self.settings.rounds * self.leagues.len() as u64);
        let session = Session { plan: self, launcher, bar, keeps_results, not_started: Mutex::default() };
        // Programs already run side by side within a league, and more of them than cores would miss deadlines.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.unwrap_or(cores.div_ceil(self.programs_a_league().max(1)));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start the threads")?;

        // Leagues are begun in order, so that an interruption loses only the last heat or two.
        let (mut first, mut finished) = (FirstLeague::default(), Vec::from_iter(self.leagues.iter().map(|_| None)));
        let details = iter::once(Some(&mut first)).chain(iter::repeat_with(|| None));
        let leagues = self.leagues.iter().zip(details).zip(&mut finished).take_while(|_| !launcher.is_interrupted());
        pool.install(|| {
            leagues
                .par_bridge()
                .try_for_each(|((league, detail), place)| session.play(league, detail).map(|end| *place = end))
        })?;
        session.bar.finish_and_clear();
        let not_started = session.not_started.into_inner().unwrap_or_default();

        if let Some(unfinished) = finished.iter().position(Option::is_none) {
            self.repeat = self.leagues[unfinished].heat;
            ensure!(self.repeat > 0, "Interrupted before the first heat had ended, so there is nothing to save.");
            self.leagues.retain(|league| league.heat < self.repeat);
        }
        let finished = Vec::from_iter(finished.into_iter().take(self.leagues.len()).flatten());
        let rounds = finished.iter().map(|league| league.rounds).sum();
        let outcomes = finished.into_iter().map(|league| league.outcomes).collect();
        Ok(Played { outcomes, first, rounds, troubles: launcher.losses(), not_started })
    }

    pub(crate) fn heats(&self) -> usize {
        self.repeat
    }

    fn programs_a_league(&self) -> usize {
        self.leagues[0].seats.iter().filter(|&&entrant| !self.entrants[entrant].spec.is_builtin()).count()
    }
}

impl Session<'_> {
    /// None if it was interrupted.
    fn play(&self, league: &League, mut detail: Option<&mut FirstLeague>) -> anyhow::Result<Option<Finished>> {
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
            if self.launcher.is_interrupted() {
                return Ok(None);
            }
            if round % tick == 0 {
                self.bar.inc(tick);
            }
        }
        self.bar.inc(rounds % tick);

        let report = arena.report();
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
        Ok(Some(Finished { rounds: report.rounds, outcomes }))
    }

    fn strategy(&self, index: usize, copies: &mut Vec<Copy>) -> anyhow::Result<Box<dyn Strategy>> {
        let mut entrant = self.plan.entrants[index].clone();
        if let Some(submission) = self.plan.submissions.get(index) {
            return Ok(submission.program.start(self.launcher, &entrant.name, &submission.stderr).unwrap_or_else(
                |problem| {
                    if let Ok(mut not_started) = self.not_started.lock() {
                        not_started.entry(index).or_insert(problem.message);
                    }
                    Box::new(Absent)
                },
            ));
        }
        // A classic bot keeps its state in its folder, so where there are several leagues, each plays a fresh copy.
        if let Spec::Classic(folder) = &mut entrant.spec
            && self.plan.leagues.len() > 1
            && gnumber_runner::is_classic_bot(folder)
        {
            let files = Files::read_folder(folder, Limits { keeps_tool_folders: true, ..Limits::TRUSTED });
            let copy = files.with_context(|| format!("cannot copy {}", folder.display()))?.copy()?;
            *folder = copy.path();
            copies.push(copy);
        }
        self.launcher.strategy(&entrant).map_err(wrong_usage)
    }
}

/// It shows only on a terminal.
pub(crate) fn progress_bar(rounds: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} rounds, {eta} left");
    ProgressBar::new(rounds).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
