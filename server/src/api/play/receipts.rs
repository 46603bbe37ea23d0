use std::sync::Arc;

use gnumber_protocol::answers::{ContestReceipts, Receipts};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        extract::{LeaguePath, OwnEntrantSeat, OwnSeat, Query, SeatPath},
    },
    contest::Contest,
    league::LeagueHandle,
};

const DEFAULT_RECEIPTS: u64 = 200;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(receipts)).routes(routes!(contest_receipts))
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
    league: LeagueHandle,
    OwnSeat(seat): OwnSeat,
    Query(query): Query<ReceiptsQuery>,
) -> Answer<Json<Receipts>> {
    let limit = query.limit.unwrap_or(DEFAULT_RECEIPTS);
    let (receipts, more) = league.receipts(&league.view(), seat, query.after, limit).await?;
    Ok(Json(Receipts { receipts, more }))
}

/// What became of an entrant's rounds, heat by heat
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/receipts", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), responses((status = OK, body = ContestReceipts)))]
async fn contest_receipts(
    contest: Arc<Contest>,
    OwnEntrantSeat(seat): OwnEntrantSeat,
) -> Answer<Json<ContestReceipts>> {
    Ok(Json(ContestReceipts { heats: contest.receipts(seat).await? }))
}
