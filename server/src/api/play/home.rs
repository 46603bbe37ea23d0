//! Everything that one student's token opens.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{
    ErrorCode, Refusal, SeatStatus, Standing,
    answers::{Home, HomeLeague},
};
use utoipa_axum::routes;

use crate::{
    api::{Answer, Routes, extract::Bearer},
    league::Player,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(home))
}

/// A student's leagues and contests, and her place in each
#[utoipa::path(get, path = "/v1/home", tag = "play", security(("player" = [])), responses((status = OK, body = Home)))]
async fn home(State(leagues): State<Arc<Registry>>, Bearer(token): Bearer) -> Answer<Json<Home>> {
    let seats = match token {
        Some(token) => leagues.seats_of(token).await?,
        None => Vec::new(),
    };
    if seats.is_empty() {
        let message = "That token has no seat on this server. The organiser may have issued a new one: ask for it.";
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    Ok(Json(Home { leagues: seats.iter().filter_map(in_league).collect() }))
}

fn in_league(player: &Player) -> Option<HomeLeague> {
    let view = player.league.view();
    let rankings = view.rankings();
    let ranked = rankings.iter().filter(|row| row.status != SeatStatus::Removed).count();
    let Standing { seat, name, rank, score, .. } = rankings.into_iter().find(|row| row.seat == player.seat)?;
    Some(HomeLeague { league: view.info.clone(), seat, name, rank, ranked, score })
}
