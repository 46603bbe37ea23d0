//! A league's players: who they are, what became of their rounds, and what the organiser can do to them.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{ErrorCode, Name, Receipt, Refusal, Token};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{Answer, Done},
    extract::{Bearer, JsonBody, League, LeaguePath, Organiser, Query, Seat, SeatPath},
};
use crate::{hub::Hub, league::Change, secret, store::Identity};

const DEFAULT_RECEIPTS: u64 = 200;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(roster)).routes(routes!(rename, remove));
    routes.routes(routes!(reissue)).routes(routes!(receipts))
}

#[derive(Serialize, ToSchema)]
struct Roster {
    /// The join code, where `entry` is `code`.
    code: Option<String>,
    players: Vec<RosterRow>,
}

#[derive(Serialize, ToSchema)]
struct RosterRow {
    seat: usize,
    name: Name,
    #[serde(flatten)]
    identity: Identity,
    builtin: bool,
    removed: bool,
}

/// Every seat, with real names and student numbers
#[utoipa::path(get, path = "/v1/leagues/{id}/roster", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Roster)))]
async fn roster(_: Organiser, League(league): League) -> Json<Roster> {
    let view = league.view();
    let players = view.roll.members().iter().enumerate().map(|(seat, member)| RosterRow {
        seat,
        name: member.record.seat.name.clone(),
        identity: member.record.identity.clone(),
        builtin: member.is_builtin(),
        removed: member.record.seat.removed,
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
    _: Organiser,
    League(league): League,
    Seat(seat): Seat,
    JsonBody(NewName { name }): JsonBody<NewName>,
) -> Answer<Json<Done>> {
    league.change(Change::Rename { seat, name: name.parse::<Name>()? }).await?;
    Ok(Json(Done {}))
}

/// Remove a player
///
/// Its token stops working. Its score stays in the rankings, and its seat is not reused.
#[utoipa::path(delete, path = "/v1/leagues/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn remove(_: Organiser, League(league): League, Seat(seat): Seat) -> Answer<Json<Done>> {
    league.change(Change::Remove { seat }).await?;
    Ok(Json(Done {}))
}

#[derive(Serialize, ToSchema)]
struct NewToken {
    seat: usize,
    name: Name,
    token: Token,
    /// The player's own page, with the token in it.
    link: String,
}

/// Issue a new token for a seat
///
/// The old one stops working. The server keeps only a hash, so this is the one time that the token is shown.
#[utoipa::path(post, path = "/v1/leagues/{id}/players/{seat}/token", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = NewToken)))]
async fn reissue(
    _: Organiser,
    State(hub): State<Arc<Hub>>,
    League(league): League,
    Seat(seat): Seat,
) -> Answer<Json<NewToken>> {
    let token = secret::new_token();
    league.change(Change::Reissue { seat, token: token.clone() }).await?;
    let view = league.view();
    let link = hub.addresses.personal_link(&view.info.settings.id, &token);
    Ok(Json(NewToken { seat, name: view.roll.members()[seat].record.seat.name.clone(), token, link }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReceiptsQuery {
    /// Start after this round. By default, the latest rounds are sent.
    after: Option<u64>,
    /// At most this many: 200 by default, and never more than 2000.
    limit: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct Receipts {
    /// One for each closed round, oldest first.
    receipts: Vec<Receipt>,
    more: bool,
}

/// What became of a seat's rounds
#[utoipa::path(get, path = "/v1/leagues/{id}/players/{seat}/receipts", tag = "play",
    params(LeaguePath, SeatPath, ReceiptsQuery), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = Receipts)))]
async fn receipts(
    State(hub): State<Arc<Hub>>,
    League(league): League,
    Seat(seat): Seat,
    Bearer(token): Bearer,
    Query(query): Query<ReceiptsQuery>,
) -> Answer<Json<Receipts>> {
    let view = league.view();
    if !token.is_some_and(|token| hub.is_organiser(token) || view.roll.seat_of(&token) == Some(seat)) {
        let message = "Receipts are for the seat's player and the organiser. Send `Authorization: Bearer TOKEN`.";
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    let (receipts, more) = league.receipts(&view, seat, query.after, query.limit.unwrap_or(DEFAULT_RECEIPTS)).await?;
    Ok(Json(Receipts { receipts, more }))
}
