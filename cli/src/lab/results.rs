//! What is kept of the leagues that were played.

use anyhow::{anyhow, ensure};
use gnumber_bots::Entrant;
use gnumber_debrief::Race;
use gnumber_engine::Closeness;
use gnumber_engine::contest::{Place, Scores};
use gnumber_protocol::{Name, RoundResult, Settings, Standing, answers::Measure};
use gnumber_runner::Troubles;
use serde::Serialize;

use super::lineup::{Lineup, check_has_played};

pub(crate) struct Results {
    pub(super) settings: Settings,
    pub(super) seed: u64,
    pub(super) measure: Measure,
    /// The seats of each league.
    pub(super) seats: usize,
    /// The heats that were played to their end, and the leagues and rounds in them.
    pub(super) heats: usize,
    pub(super) leagues: usize,
    pub(super) rounds: u64,
    /// The hand-ins, if there are any, and then the lineup.
    pub(super) contenders: Vec<Contender>,
    /// Best first. A `seat` is an index into `contenders`.
    pub(super) places: Vec<Place>,
    pub(super) first: Option<Detail>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) troubles: Vec<Troubles>,
    /// Why fewer heats were played than were asked for.
    pub(super) failure: Option<anyhow::Error>,
}

/// A bot that gets a row in the rankings.
pub(super) struct Contender {
    pub(super) name: Name,
    /// Its spec, or the name that it was handed in under.
    pub(super) description: String,
    /// None for a hand-in.
    pub(super) from_lineup: Option<Entrant>,
    pub(super) by_heat: Vec<Outcome>,
    /// What went wrong with it, apart from its [`Troubles`].
    pub(super) problem: Option<String>,
}

/// Something in the folder that is no bot, or cannot be compiled here. It still gets a row in the sheet.
#[derive(Serialize)]
pub(super) struct Skipped {
    pub(super) name: Name,
    pub(super) submission: String,
    pub(super) problem: String,
}

/// How one seat did in one league, or on average in the leagues of one heat.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) score: f64,
    pub(super) wins: f64,
    pub(super) played: f64,
    /// A missed round counts as 0 in it.
    pub(super) percentile: f64,
    /// 1 if it ranked first, and otherwise 0.
    pub(super) first: f64,
}

/// One league that was played to its end.
pub(super) struct League {
    /// A round that every seat missed does not count.
    pub(super) rounds: u64,
    /// By seat.
    pub(super) outcomes: Vec<Outcome>,
    /// Only the first league has it.
    pub(super) detail: Option<Box<Detail>>,
}

/// What the report and the record show of one league.
pub(super) struct Detail {
    pub(super) settings: Settings,
    pub(super) rankings: Vec<Standing>,
    pub(super) race: Race,
    /// None unless a record was asked for.
    pub(super) results: Option<Vec<RoundResult>>,
}

/// Follows a league's rounds, and becomes a [`League`].
#[derive(Default)]
pub(super) struct Scorekeeper {
    rounds: u64,
    closeness: Closeness,
    detail: Option<Box<Detail>>,
}

impl Scorekeeper {
    pub(super) fn with_detail(settings: &Settings, keeps_record: bool) -> Self {
        let detail = Detail {
            settings: settings.clone(),
            rankings: Vec::new(),
            race: Race::new(settings.rounds),
            results: keeps_record.then(Vec::new),
        };
        Self { detail: Some(Box::new(detail)), ..Self::default() }
    }

    pub(super) fn record(&mut self, result: &RoundResult) {
        self.rounds += 1;
        self.closeness.record(result);
        if let Some(detail) = &mut self.detail {
            detail.race.record(result);
            if let Some(results) = &mut detail.results {
                results.push(result.clone());
            }
        }
    }

    pub(super) fn finish(mut self, rankings: Vec<Standing>) -> League {
        let mut outcomes = vec![Outcome::default(); rankings.len()];
        for row in &rankings {
            outcomes[row.seat] = Outcome {
                score: row.score as f64,
                wins: row.wins as f64,
                played: row.played as f64,
                percentile: self.closeness.of(row.seat).overall().unwrap_or(0.0),
                first: f64::from(row.rank == 1 && row.wins > 0),
            };
        }
        if let Some(detail) = &mut self.detail {
            detail.rankings = rankings;
        }
        League { rounds: self.rounds, outcomes, detail: self.detail }
    }
}

impl Outcome {
    pub(super) fn mean_of(outcomes: &[Self]) -> Self {
        let mut total = Self::default();
        for outcome in outcomes {
            total.score += outcome.score;
            total.wins += outcome.wins;
            total.played += outcome.played;
            total.percentile += outcome.percentile;
            total.first += outcome.first;
        }
        let count = outcomes.len().max(1) as f64;
        Self {
            score: total.score / count,
            wins: total.wins / count,
            played: total.played / count,
            percentile: total.percentile / count,
            first: total.first / count,
        }
    }
}

impl Contender {
    /// One for each seat of the lineup, with no heats yet.
    pub(super) fn all_of(lineup: &Lineup) -> Vec<Self> {
        let mut contenders = Vec::new();
        for (entrant, description) in lineup.entrants.iter().zip(lineup.descriptions()) {
            let name = entrant.name.clone();
            let from_lineup = Some(entrant.clone());
            contenders.push(Self { name, description, from_lineup, by_heat: Vec::new(), problem: None });
        }
        contenders
    }

    pub(super) fn scores(&self) -> Scores {
        Scores { by_heat: (1..).zip(self.by_heat.iter().map(|outcome| outcome.score)).collect(), ..Scores::default() }
    }
}

impl Results {
    /// Fails if the rankings cannot be what the user was after, who asked for this many heats.
    pub(crate) fn check_complete(self, heats: usize) -> anyhow::Result<()> {
        match self.failure {
            Some(failure) if self.heats == 0 => return Err(failure),
            Some(failure) => {
                return Err(anyhow!("{failure:#} These results are from {} of the {heats} heats.", self.heats));
            }
            None => {}
        }
        ensure!(self.rounds > 0, "No bot played a single round.");
        for contender in &self.contenders {
            if let Some(entrant) = &contender.from_lineup
                && contender.by_heat.iter().all(|outcome| outcome.played == 0.0)
            {
                check_has_played(entrant, &self.troubles)?;
            }
        }
        Ok(())
    }
}
