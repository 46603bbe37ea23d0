//! Leagues added up: each bot's means, with 95% intervals.

use anyhow::ensure;
use gnumber_bots::{Entrant, Spec};
use gnumber_engine::contest::{Place, Scores, possible_scores, standings};
use gnumber_engine::mean_with_interval;
use gnumber_protocol::{Name, Settings};
use gnumber_runner::{Cause, Troubles};
use serde::{Serialize, Serializer};

use super::play::{Outcome, Played};
use super::{plan::Plan, submissions::Skipped};

type Interval = Option<[f64; 2]>;

/// What `--json` prints.
#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    pub(super) settings: &'a Settings,
    pub(super) seed: u64,
    pub(super) repeat: usize,
    pub(super) leagues: usize,
    pub(super) seats: usize,
    /// The mean number of rounds a league.
    #[serde(serialize_with = "plainly")]
    played: f64,
    pub(super) rankings: Vec<Row>,
    pub(super) skipped: &'a [Skipped],
    troubles: &'a [Troubles],
}

/// One bot. `score`, `wins` and `played` are means a league, and one league gives no intervals.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) rank: usize,
    /// Its place in the lineup, which is its seat unless groups are drawn.
    seat: usize,
    pub(super) name: Name,
    /// Its spec, or the name that it was handed in under.
    pub(super) bot: String,
    #[serde(serialize_with = "plainly")]
    pub(super) score: f64,
    pub(super) score_interval: Interval,
    #[serde(serialize_with = "plainly")]
    wins: f64,
    #[serde(serialize_with = "plainly")]
    pub(super) played: f64,
    #[serde(serialize_with = "plainly")]
    pub(super) win_share: f64,
    pub(super) win_share_interval: Interval,
    #[serde(serialize_with = "plainly")]
    pub(super) firsts: f64,
    #[serde(serialize_with = "plainly")]
    pub(super) first_share: f64,
    pub(super) first_share_interval: Interval,
    pub(super) overall_percentile: f64,
    pub(super) tied_with_next: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) problem: Option<String>,
}

impl<'a> Summary<'a> {
    pub(crate) fn new(plan: &'a Plan, played: &'a Played) -> Self {
        let heats = outcomes_by_entrant(plan, played);
        let scores = |heats: &Vec<Outcome>| Scores {
            by_heat: (1..).zip(heats.iter().map(|outcome| outcome.score)).collect(),
            ..Scores::default()
        };
        let possible = possible_scores(&plan.settings, plan.seats());
        let places = standings(&Vec::from_iter(heats.iter().map(scores)), plan.repeat as u32, possible);
        let mut rows = Vec::from_iter(places.iter().map(|place| row(plan, played, place, &heats[place.seat])));
        // One league gives one score each, so only its rounds can tell whether a lead is luck.
        if plan.leagues.len() == 1 {
            rows.iter_mut()
                .zip(&played.first.rankings)
                .for_each(|(row, seat)| row.tied_with_next = seat.tied_with_next);
        }
        Self {
            settings: &plan.settings,
            seed: plan.seed,
            repeat: plan.repeat,
            leagues: plan.leagues.len(),
            seats: plan.seats(),
            played: played.rounds as f64 / plan.leagues.len() as f64,
            rankings: rows,
            skipped: &plan.skipped,
            troubles: &played.troubles,
        }
    }

    /// Fails if the table cannot be what the user was after.
    pub(crate) fn check_attendance(&self, plan: &Plan) -> anyhow::Result<()> {
        ensure!(self.played > 0.0, "No bot played a single round.");
        let mut absent = self.rankings.iter().filter(|row| row.played == 0.0 && row.seat >= plan.submissions.len());
        absent.try_for_each(|row| check_has_played(&plan.entrants[row.seat], self.troubles))
    }
}

/// For a bot that was named with `--bot` and played no round. A classic bot that ran and failed has merely lost.
pub(crate) fn check_has_played(entrant: &Entrant, losses: &[Troubles]) -> anyhow::Result<()> {
    let mut failures = losses.iter().filter(|lost| lost.name == entrant.name).flat_map(|lost| &lost.failures);
    let has_run = failures.all(|failure| failure.cause != Cause::NotStarted);
    ensure!(matches!(entrant.spec, Spec::Classic(_)) && has_run, "{} never played a round.", entrant.name);
    Ok(())
}

/// A whole number is written as an integer, as in a server's rankings.
fn plainly<S: Serializer>(&number: &f64, out: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { out.serialize_i64(number as i64) } else { out.serialize_f64(number) }
}

/// By entrant, then by heat. A bot that plays in every league of a heat gets their mean.
fn outcomes_by_entrant(plan: &Plan, played: &Played) -> Vec<Vec<Outcome>> {
    let mut totals = vec![vec![Outcome::default(); plan.repeat]; plan.entrants.len()];
    for (league, outcomes) in plan.leagues.iter().zip(&played.outcomes) {
        for (&entrant, outcome) in league.seats.iter().zip(outcomes).rev().skip(league.stand_ins) {
            totals[entrant][league.heat].combine(outcome, |total, more| total + more);
        }
    }
    let leagues_a_heat = (plan.leagues.len() / plan.repeat) as f64;
    for total in totals[plan.submissions.len()..].iter_mut().flatten() {
        total.combine(&Outcome::default(), |total, _| total / leagues_a_heat);
    }
    totals
}

impl Outcome {
    fn combine(&mut self, other: &Self, with: impl Fn(f64, f64) -> f64) {
        self.score = with(self.score, other.score);
        self.wins = with(self.wins, other.wins);
        self.played = with(self.played, other.played);
        self.percentile = with(self.percentile, other.percentile);
        self.first = with(self.first, other.first);
    }
}

fn row(plan: &Plan, played: &Played, place: &Place, heats: &[Outcome]) -> Row {
    let index = place.seat;
    let estimate = |figure: fn(&Outcome) -> f64| mean_with_interval(&Vec::from_iter(heats.iter().map(figure)));
    let (wins, wins_interval) = estimate(|outcome| outcome.wins);
    let share = |wins: f64| (wins / plan.settings.rounds as f64).clamp(0.0, 1.0);
    let firsts: f64 = heats.iter().map(|outcome| outcome.first).sum();
    let first_share = firsts / heats.len() as f64;
    let entrant = &plan.entrants[index];
    let troubles = played.troubles.iter().find(|troubles| troubles.name == entrant.name);
    let not_started =
        played.not_started.get(&index).map(|cause| format!("{} could not be started: {cause}", entrant.name));
    Row {
        rank: place.rank,
        seat: index,
        name: entrant.name.clone(),
        bot: plan.submissions.get(index).map_or_else(|| entrant.spec.to_string(), |handed_in| handed_in.title.clone()),
        score: place.score,
        score_interval: place.score_interval,
        wins,
        played: estimate(|outcome| outcome.played).0,
        win_share: share(wins),
        win_share_interval: wins_interval.map(|ends| ends.map(share)),
        firsts,
        first_share,
        first_share_interval: (heats.len() > 1).then(|| wilson_interval(first_share, heats.len() as f64)),
        overall_percentile: estimate(|outcome| outcome.percentile).0,
        tied_with_next: place.tied_with_next,
        problem: not_started.or(troubles.map(Troubles::to_string)),
    }
}

/// The 95% interval of a share of `trials`. Unlike the usual one, it does not shrink to nothing at 0% and 100%.
fn wilson_interval(share: f64, trials: f64) -> [f64; 2] {
    let slack = 1.96 * 1.96 / trials;
    let margin = (slack * (share * (1.0 - share) + slack / 4.0)).sqrt();
    let end = |margin: f64| (share + slack / 2.0 + margin) / (1.0 + slack);
    [end(-margin).clamp(0.0, share), end(margin).clamp(share, 1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_places_get_wilsons_interval() {
        let in_thousandths = |share, trials| wilson_interval(share, trials).map(|end| (1000.0 * end).round());
        assert_eq!(in_thousandths(1.0, 20.0), [839.0, 1000.0]);
        assert_eq!(in_thousandths(0.5, 100.0), [404.0, 596.0]);
    }
}
