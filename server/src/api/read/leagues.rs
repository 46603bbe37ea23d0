use std::sync::Arc;

use axum::extract::State;
use gnumber_protocol::answers::{Leagues, OwnLeague};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        extract::{LeaguePath, Organiser, Query},
    },
    league::{LeagueHandle, Services},
    model::limits,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list)).routes(routes!(show))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ListQuery {
    /// Start with the league that was made before the one with this id.
    before: Option<String>,
    /// At most this many: 1000 by default, and never more.
    limit: Option<usize>,
    /// Leave out the leagues that have finished.
    unfinished: Option<bool>,
}

/// The leagues, a page at a time
#[utoipa::path(get, path = "/v1/leagues", tag = "read", params(ListQuery), responses((status = OK, body = Leagues)))]
async fn list(
    State(services): State<Arc<Services>>,
    State(leagues): State<Arc<Registry>>,
    Query(query): Query<ListQuery>,
) -> Answer<Json<Leagues>> {
    let before = query.before.map(|id| id.parse::<gnumber_protocol::LeagueId>()).transpose()?;
    let limit = query.limit.unwrap_or(usize::MAX).min(limits::LEAGUES_PAGE);
    let _permit = services.cpu.browsing.permit().await;
    Ok(Json(leagues.list(before.as_deref(), query.unfinished != Some(true), limit).await?))
}

/// One league
///
/// With the organiser's token, it shows the join code too.
#[utoipa::path(get, path = "/v1/leagues/{id}", tag = "read", params(LeaguePath), responses((status = OK, body = OwnLeague)))]
async fn show(organiser: Answer<Organiser>, league: LeagueHandle) -> Json<OwnLeague> {
    let own = league.view().for_organiser();
    Json(OwnLeague { code: organiser.ok().and(own.code), ..own })
}
