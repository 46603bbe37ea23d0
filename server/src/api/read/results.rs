//! Rankings and closed rounds, for anyone.

use std::sync::Arc;

use axum::{extract::State, response::Response};
use gnumber_protocol::{Detail, MAIN_LEAGUE, Rankings, ResultsPage};
use serde::Deserialize;
use serde_json::json;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        answer::with_results,
        extract::{LeaguePath, Query},
    },
    league::{LeagueHandle, Span},
    registry::Registry,
};

const DEFAULT_LIMIT: u64 = 200;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(rankings)).routes(routes!(main_rankings)).routes(routes!(rounds))
}

/// A league's rankings
#[utoipa::path(get, path = "/v1/leagues/{id}/rankings", tag = "read", params(LeaguePath),
    responses((status = OK, body = Rankings)))]
async fn rankings(league: LeagueHandle) -> Json<Rankings> {
    let view = league.view();
    Json(Rankings::new(&view.info, view.rankings()))
}

/// The rankings of the league `main`
#[utoipa::path(get, path = "/rankings", tag = "read", responses((status = OK, body = Rankings)))]
async fn main_rankings(State(leagues): State<Arc<Registry>>) -> Answer<Json<Rankings>> {
    Ok(rankings(leagues.league(MAIN_LEAGUE).await?).await)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RoundsQuery {
    /// Start after this round: 0 by default.
    after: Option<u64>,
    /// At most this many: 200 by default. The list also stops at about 1 MB.
    limit: Option<u64>,
    detail: Option<Detail>,
}

/// Closed rounds, in order
#[utoipa::path(get, path = "/v1/leagues/{id}/rounds", tag = "read", params(LeaguePath, RoundsQuery),
    responses((status = OK, body = ResultsPage)))]
async fn rounds(league: LeagueHandle, Query(query): Query<RoundsQuery>) -> Answer<Response> {
    let span = Span::after(query.after.unwrap_or(0), query.detail.unwrap_or_default());
    let view = league.view();
    let lines = league.result_lines(&view, Span { limit: query.limit.unwrap_or(DEFAULT_LIMIT), ..span }).await?;
    Ok(with_results(&json!({"more": span.after + (lines.len() as u64) < view.info.played, "results": []}), &lines))
}
