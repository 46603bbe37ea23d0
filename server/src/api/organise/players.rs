//! A league's players: who they are, what became of their rounds, and what the organiser can do to them.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{
    ErrorCode, Name, Refusal,
    answers::{Handout, Receipts, Roster, RosterRow},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Routes,
        answer::Done,
        extract::{Bearer, JsonBody, LeaguePath, Organiser, Query, SeatNumber, SeatPath},
    },
    league::{Change, LeagueHandle},
    model::secret,
    net::Addresses,
};

const DEFAULT_RECEIPTS: u64 = 200;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(roster)).routes(routes!(rename, remove));
    routes.routes(routes!(reissue)).routes(routes!(receipts))
}

/// Every seat, with real names and student numbers
#[utoipa::path(get, path = "/v1/leagues/{id}/roster", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Roster)))]
async fn roster(_: Organiser, league: LeagueHandle) -> Json<Roster> {
    let view = league.view();
    let players = view.seats.all().iter().enumerate().map(|(seat, served)| RosterRow {
        seat,
        name: served.record.seat.name.clone(),
        identity: served.record.identity.clone(),
        builtin: served.is_builtin(),
        removed: served.record.seat.removed,
    });
    Json(Roster { code: view.record.code.clone(), players: players.collect() })
}

#[derive(Deserialize, ToSchema)]
struct NewName {
    name: String,
}

/// Rename a player
#[utoipa::path(patch, path = "/v1/leagues/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), request_body = NewName, responses((status = OK, body = Done)))]
async fn rename(
    Organiser(actor): Organiser,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
    JsonBody(NewName { name }): JsonBody<NewName>,
) -> Answer<Json<Done>> {
    league.change(actor, Change::Rename { seat, name: name.parse::<Name>()? }).await?;
    Ok(Json(Done {}))
}

/// Remove a player
///
/// Its token stops working. Its score stays in the rankings, and its seat is not reused.
#[utoipa::path(delete, path = "/v1/leagues/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn remove(Organiser(actor): Organiser, league: LeagueHandle, SeatNumber(seat): SeatNumber) -> Answer<Json<Done>> {
    league.change(actor, Change::Remove { seat }).await?;
    Ok(Json(Done {}))
}

/// Issue a new token for a seat
///
/// The old one stops working. The server keeps only a hash, so this is the one time that the token is shown.
#[utoipa::path(post, path = "/v1/leagues/{id}/players/{seat}/token", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = Handout)))]
async fn reissue(
    Organiser(actor): Organiser,
    State(addresses): State<Arc<Addresses>>,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
) -> Answer<Json<Handout>> {
    let token = secret::new_token();
    league.change(actor, Change::Reissue { seat, token: token.clone() }).await?;
    let view = league.view();
    let record = &view.seats.all()[seat].record;
    let link = addresses.personal_link(&view.info.settings.id, &token);
    Ok(Json(Handout { seat, name: record.seat.name.clone(), identity: record.identity.clone(), token, link }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReceiptsQuery {
    /// Start after this round. By default, the latest rounds are sent.
    after: Option<u64>,
    /// At most this many: 200 by default, and never more than 2000.
    limit: Option<u64>,
}

/// What became of a seat's rounds
#[utoipa::path(get, path = "/v1/leagues/{id}/players/{seat}/receipts", tag = "play",
    params(LeaguePath, SeatPath, ReceiptsQuery), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = Receipts)))]
async fn receipts(
    organiser: Answer<Organiser>,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
    Bearer(token): Bearer,
    Query(query): Query<ReceiptsQuery>,
) -> Answer<Json<Receipts>> {
    let view = league.view();
    if organiser.is_err() && token.and_then(|token| view.seats.seat_of(&token)) != Some(seat) {
        let message = "Receipts are for the seat's player and the organiser. Send `Authorization: Bearer TOKEN`.";
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    let (receipts, more) = league.receipts(&view, seat, query.after, query.limit.unwrap_or(DEFAULT_RECEIPTS)).await?;
    Ok(Json(Receipts { receipts, more }))
}
