//! Closed rounds as the charts want them. A chart point's size follows the seats that scored, not the seats that played.

use std::collections::{BTreeMap, BTreeSet};

use gnumber_protocol::{Detail, Numbers, Refusal, RoundResult, Scoring};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        Answer, Json,
        extract::{LeaguePath, Query},
    },
    league::{LeagueHandle, Reader, Span, View},
};

/// Chart points in one answer. It also ends where a list of the same results would.
pub(super) const PAGE: u64 = 2000;

/// A closed round, without everyone's numbers.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct ChartPoint {
    pub(super) round: u64,
    g: f64,
    /// Every seat that won or whose score changed is in one of these.
    awards: Vec<Award>,
    /// What the seat that was asked for played, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<f64>>)]
    numbers: Option<Numbers>,
}

/// Seats that fared alike.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
struct Award {
    points: i32,
    won: bool,
    /// Under classic scoring: they were farthest from G.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    lost: bool,
    seats: Vec<usize>,
}

impl ChartPoint {
    pub(super) fn new(result: &RoundResult, seat: Option<usize>) -> Self {
        let [won, lost] = [&result.winners, &result.losers].map(|seats| seats.iter().collect::<BTreeSet<_>>());
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (seat, &points) in result.points.iter().enumerate() {
            if points != 0 || won.contains(&seat) {
                alike.entry((points, won.contains(&seat), lost.contains(&seat))).or_default().push(seat);
            }
        }
        Self {
            round: result.round,
            g: result.g,
            awards: alike.into_iter().map(|((points, won, lost), seats)| Award { points, won, lost, seats }).collect(),
            numbers: seat.and_then(|seat| result.numbers_of(seat)),
        }
    }

    /// Under `winner` scoring a summary tells the points too, and with 200 players it is fifty times less to read.
    fn of_winner_scoring(summary: &RoundResult) -> Self {
        let award = (!summary.winners.is_empty()).then(|| Award {
            points: 1,
            won: true,
            lost: false,
            seats: summary.winners.clone(),
        });
        Self { round: summary.round, g: summary.g, awards: award.into_iter().collect(), numbers: None }
    }
}

/// A page of the chart points after a round. It is empty only if `view` has no such round.
pub(super) async fn read(
    league: &LeagueHandle,
    view: &View,
    after: u64,
    limit: u64,
    seat: Option<usize>,
    reader: Reader,
) -> Result<Vec<ChartPoint>, Refusal> {
    let is_summary_enough = seat.is_none() && view.info.settings.scoring == Scoring::Winner;
    let detail = if is_summary_enough { Detail::Summary } else { Detail::Full };
    let results = league.results(view, Span { limit, ..Span::after(after, detail).by(reader) }).await?;
    let point =
        |result| if is_summary_enough { ChartPoint::of_winner_scoring(result) } else { ChartPoint::new(result, seat) };
    Ok(results.iter().map(point).collect())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ChartQuery {
    /// Start after this round: 0 by default.
    after: Option<u64>,
    /// At most this many, and never more than 2000.
    limit: Option<u64>,
    /// Add this seat's numbers.
    seat: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ChartPoints {
    /// In order, without gaps.
    marks: Vec<ChartPoint>,
    more: bool,
}

/// G and the points of closed rounds, for charts
#[utoipa::path(get, path = "/v1/leagues/{id}/marks", tag = "pages", params(LeaguePath, ChartQuery),
    responses((status = OK, body = ChartPoints)))]
pub(super) async fn marks(league: LeagueHandle, Query(query): Query<ChartQuery>) -> Answer<Json<ChartPoints>> {
    let view = league.view();
    let limit = query.limit.unwrap_or(PAGE).clamp(1, PAGE);
    let marks = read(&league, &view, query.after.unwrap_or(0), limit, query.seat, Reader::Anyone).await?;
    let more = marks.last().is_some_and(|last| last.round < view.info.played);
    Ok(Json(ChartPoints { marks, more }))
}

#[cfg(test)]
mod tests {
    use gnumber_engine::settle;
    use gnumber_protocol::{Guess, Settings};
    use serde_json::json;

    use super::*;

    fn round(scoring: Scoring, numbers: &[f64]) -> RoundResult {
        let mut settings = Settings::default();
        settings.scoring = scoring;
        settle(&settings, 1, numbers.iter().map(|&x| Some(Numbers::one(Guess::nearest(x)))).collect(), None).unwrap()
    }

    #[test]
    fn a_summary_gives_the_points_that_the_rules_do() {
        for numbers in [&[10.0][..], &[30.0, 20.0, 10.0], &[5.0, 40.0, 5.0]] {
            let result = round(Scoring::Winner, numbers);
            assert_eq!(ChartPoint::of_winner_scoring(&result.summary()), ChartPoint::new(&result, None));
        }
    }

    #[test]
    fn a_win_that_is_worth_nothing_is_still_a_win() {
        let point = ChartPoint::new(&round(Scoring::Classic, &[7.0, 7.0]), Some(1));
        assert_eq!(json!(point.awards), json!([{"points": 0, "won": true, "lost": true, "seats": [0, 1]}]));
        assert_eq!(json!(point.numbers), json!([7.0]));
    }
}
