use std::sync::Arc;

use axum::extract::State;
use gnumber_protocol::answers::{self, ContestInfo, ContestLeague, ContestLeagues, ContestRankings};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        extract::{LeaguePath, Query},
    },
    contest::{Contest, Contests},
    model::limits,
};

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(list_contests)).routes(routes!(show_contest));
    routes.routes(routes!(contest_rankings)).routes(routes!(contest_leagues))
}

/// The contests
#[utoipa::path(get, path = "/v1/contests", tag = "read", responses((status = OK, body = answers::Contests)))]
async fn list_contests(State(contests): State<Arc<Contests>>) -> Answer<Json<answers::Contests>> {
    Ok(Json(answers::Contests { contests: contests.list().await? }))
}

/// One contest
#[utoipa::path(get, path = "/v1/contests/{id}", tag = "read", params(LeaguePath), responses((status = OK, body = ContestInfo)))]
async fn show_contest(contest: Arc<Contest>) -> Json<ContestInfo> {
    Json(contest.info())
}

/// A contest's standings, over its closed heats
///
/// While a hosted contest waits, they are its ladder.
#[utoipa::path(get, path = "/v1/contests/{id}/rankings", tag = "read", params(LeaguePath),
    responses((status = OK, body = ContestRankings)))]
async fn contest_rankings(contest: Arc<Contest>) -> Json<ContestRankings> {
    Json(contest.view().rankings())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct LeaguesQuery {
    /// Start after this heat: 0 by default.
    after: Option<u32>,
    /// Only the leagues of the entrant in this seat.
    seat: Option<usize>,
}

/// A contest's leagues, by heat
///
/// While a hosted contest waits, they are those of its ladder, with heat 0.
#[utoipa::path(get, path = "/v1/contests/{id}/leagues", tag = "read", params(LeaguePath, LeaguesQuery),
    responses((status = OK, body = ContestLeagues)))]
async fn contest_leagues(contest: Arc<Contest>, Query(query): Query<LeaguesQuery>) -> Json<ContestLeagues> {
    let view = contest.view();
    let is_wanted = |league: &ContestLeague| query.seat.is_none() || league.entrants.contains(&query.seat);
    let ladder = if view.is_ladder() { view.ladder.leagues() } else { Vec::new() };
    let mut leagues = Vec::from_iter(ladder.iter().map(|group| view.league_row(group)).filter(is_wanted));
    let mut heats = view.shown_heats().skip(query.after.unwrap_or(0) as usize);
    while leagues.len() < limits::LEAGUES_PAGE
        && let Some(heat) = heats.next()
    {
        leagues.extend(heat.iter().map(|group| view.league_row(group)).filter(is_wanted));
    }
    Json(ContestLeagues { leagues, more: heats.next().is_some() })
}
