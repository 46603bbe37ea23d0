//! Leagues added up: each bot's figures, with 95% intervals.

use gnumber_engine::{contest::Place, mean_with_interval};
use gnumber_protocol::{Name, Settings, answers::Measure};
use gnumber_runner::Troubles;
use serde::{Serialize, Serializer};

use super::results::{Outcome, Results, Skipped};

pub(super) type Interval = Option<[f64; 2]>;

/// What `--json` prints.
#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    pub(super) settings: &'a Settings,
    pub(super) seed: u64,
    pub(super) measure: Measure,
    pub(super) repeat: usize,
    pub(super) leagues: usize,
    pub(super) seats: usize,
    /// The mean number of rounds a league.
    #[serde(serialize_with = "plainly")]
    played: f64,
    pub(super) rankings: Vec<Row>,
    pub(super) skipped: &'a [Skipped],
    troubles: &'a [Troubles],
    #[serde(skip)]
    pub(super) results: &'a Results,
}

/// One bot. `wins` and `played` are means a league, and `score` follows the measure. One heat gives no intervals.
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
    /// The heats in which it had a league.
    pub(super) leagues: usize,
    pub(super) tied_with_next: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) problem: Option<String>,
}

impl<'a> Summary<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        Self {
            settings: &results.settings,
            seed: results.seed,
            measure: results.measure,
            repeat: results.heats,
            leagues: results.leagues,
            seats: results.seats,
            played: results.rounds as f64 / results.leagues.max(1) as f64,
            rankings: results.places.iter().map(|place| row(results, place)).collect(),
            skipped: &results.skipped,
            troubles: &results.troubles,
            results,
        }
    }
}

/// A whole number is written as an integer, as in a server's rankings.
fn plainly<S: Serializer>(&number: &f64, out: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { out.serialize_i64(number as i64) } else { out.serialize_f64(number) }
}

fn row(results: &Results, place: &Place) -> Row {
    let contender = &results.contenders[place.seat];
    let heats = &contender.by_heat;
    let mean = Outcome::mean_of(heats);
    let rounds = results.settings.rounds as f64;
    let (_, wins_interval) = mean_with_interval(&Vec::from_iter(heats.iter().map(|outcome| outcome.wins)));
    let troubles = results.troubles.iter().find(|troubles| troubles.name == contender.name);
    Row {
        rank: place.rank,
        seat: place.seat,
        name: contender.name.clone(),
        bot: contender.description.clone(),
        score: place.score,
        score_interval: place.score_interval,
        wins: mean.wins,
        played: mean.played,
        win_share: mean.wins / rounds,
        win_share_interval: wins_interval.map(|[low, high]| [(low / rounds).max(0.0), (high / rounds).min(1.0)]),
        firsts: heats.iter().map(|outcome| outcome.first).sum(),
        first_share: mean.first,
        first_share_interval: (heats.len() > 1).then(|| wilson_interval(mean.first, heats.len() as f64)),
        overall_percentile: mean.percentile,
        leagues: place.leagues,
        tied_with_next: place.tied_with_next,
        problem: contender.problem.clone().or(troubles.map(Troubles::to_string)),
    }
}

/// The 95% interval of a share of `trials`. Unlike the usual one, it does not shrink to nothing at 0% and 100%.
fn wilson_interval(share: f64, trials: f64) -> [f64; 2] {
    let slack = 1.96 * 1.96 / trials;
    let centre = share + slack / 2.0;
    let margin = (slack * (share * (1.0 - share) + slack / 4.0)).sqrt();
    let low = (centre - margin) / (1.0 + slack);
    let high = (centre + margin) / (1.0 + slack);
    [low.clamp(0.0, share), high.clamp(share, 1.0)]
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
