//! `compare`: two bots play the same leagues, each without the other, until the answer is clear.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use anyhow::ensure;
use gnumber_bots::Table;
use gnumber_engine::contest::compare;
use gnumber_protocol::answers::Comparison;
use gnumber_runner::{Troubles, Worker};
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::{candidate::Candidate, session::Session};
use crate::stderr::say;

/// Where there is no terminal to draw on, progress is a line this often.
const SAY_EVERY: Duration = Duration::from_secs(2);

/// What is to be compared, and when to stop.
pub(crate) struct Pairs {
    pub(crate) old: Candidate,
    pub(crate) new: Candidate,
    pub(crate) table: Table,
    pub(crate) seed: u64,
    pub(crate) most_leagues: usize,
    /// A smaller difference, as a share of the old bot's points, is not worth more leagues.
    pub(crate) margin: f64,
}

pub(crate) struct Findings {
    pub(crate) comparison: Comparison,
    pub(crate) troubles: Vec<Troubles>,
    /// Why it ended early. The comparison holds all the same.
    pub(crate) failure: Option<anyhow::Error>,
}

/// The points of both bots in one league, and what went wrong.
struct Pair {
    points: [f64; 2],
    troubles: Vec<Troubles>,
}

/// Takes leagues as they end, and counts them in the order in which they were drawn. So the threads change no result.
struct Tally {
    early: BTreeMap<usize, Pair>,
    points: Vec<[f64; 2]>,
    troubles: BTreeMap<String, Troubles>,
    is_settled: bool,
    bar: ProgressBar,
    said_at: Instant,
}

impl Pairs {
    pub(crate) fn play(&self, session: &Session, worker: &Worker) -> anyhow::Result<Findings> {
        self.old.check(self.table.rules(), worker, &session.launcher)?;
        self.new.check(self.table.rules(), worker, &session.launcher)?;
        let tally = Mutex::new(Tally::new(self.most_leagues));
        let done = session.in_order(self.most_leagues, 1, |index| {
            if !tally.lock().is_settled {
                let pair = self.play_pair(index, session, worker)?;
                tally.lock().add(index, pair, self.margin);
            }
            Ok(())
        })?;

        let Tally { points, troubles, is_settled, bar, .. } = tally.into_inner();
        bar.finish_and_clear();
        match done.failure {
            Some(failure) if points.is_empty() => Err(failure),
            failure => Ok(Findings {
                comparison: compare(&points),
                troubles: troubles.into_values().chain(session.launcher.losses()).collect(),
                failure: failure.filter(|_| !is_settled),
            }),
        }
    }

    fn play_pair(&self, index: usize, session: &Session, worker: &Worker) -> anyhow::Result<Pair> {
        let league = self.table.league(self.seed, index as u32 + 1);
        let mut pair = Pair { points: [0.0; 2], troubles: Vec::new() };
        for (points, candidate) in pair.points.iter_mut().zip([&self.old, &self.new]) {
            let played = candidate.play(league.clone(), worker, &session.launcher);
            // An interrupted program skips its rounds, so what came of it must not count.
            session.check_not_interrupted()?;
            let played = played?;
            // A bot that does not start must not be called worse, nor its rival better.
            ensure!(index > 0 || played.standing.played > 0, "{} never played a round.", candidate.title);
            *points = played.standing.score as f64;
            pair.troubles.extend(played.troubles.filter(|troubles| troubles.rounds_lost > 0));
        }
        Ok(pair)
    }
}

impl Tally {
    fn new(most_leagues: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            early: BTreeMap::new(),
            points: Vec::new(),
            troubles: BTreeMap::new(),
            is_settled: false,
            bar: ProgressBar::new(most_leagues as u64).with_style(style),
            said_at: Instant::now(),
        }
    }

    fn add(&mut self, index: usize, pair: Pair, margin: f64) {
        self.early.insert(index, pair);
        while !self.is_settled
            && let Some(pair) = self.early.remove(&self.points.len())
        {
            self.points.push(pair.points);
            for troubles in pair.troubles {
                let total = self.troubles.entry(troubles.name.to_string());
                total.and_modify(|total| total.add(&troubles)).or_insert(troubles);
            }
            let comparison = compare(&self.points);
            self.is_settled = comparison.is_settled(margin);
            self.show(&comparison);
        }
    }

    fn show(&mut self, Comparison { leagues, old, new, interval, .. }: &Comparison) {
        let mut line = format!("League {leagues}: old {old:.1}, new {new:.1}");
        if let Some([low, high]) = interval {
            line += &format!(", difference {low:+.1} to {high:+.1}");
        }
        if !self.bar.is_hidden() {
            self.bar.set_message(line);
            self.bar.inc(1);
        } else if *leagues == 1 || self.said_at.elapsed() >= SAY_EVERY {
            say!("{line}");
            self.said_at = Instant::now();
        }
    }
}
