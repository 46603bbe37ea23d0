//! Start, pause, resume, close and stop.

use gnumber_engine::league::Order;
use gnumber_protocol::answers::OwnLeague;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        extract::{LeaguePath, Organiser},
    },
    league::{Change, LeagueHandle},
};

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(start)).routes(routes!(pause)).routes(routes!(resume));
    routes.routes(routes!(close)).routes(routes!(stop))
}

#[rustfmt::skip] // It would indent the attribute further on every run.
macro_rules! order_route {
    ($name:ident, $order:expr, $path:literal, $summary:literal) => {
        #[utoipa::path(post, path = $path, summary = $summary, tag = "organise", params(LeaguePath),
            security(("organiser" = [])), responses((status = OK, body = OwnLeague)))]
        async fn $name(Organiser(actor): Organiser, league: LeagueHandle) -> Answer<Json<OwnLeague>> {
            league.change(actor, Change::Order($order)).await?;
            Ok(Json(league.view().for_organiser()))
        }
    };
}

order_route!(start, Order::Start, "/v1/leagues/{id}/start", "Open round 1");
order_route!(pause, Order::Pause, "/v1/leagues/{id}/pause", "Stop the clock");
order_route!(
    resume,
    Order::Resume,
    "/v1/leagues/{id}/resume",
    "End a pause, or play on without a held round's missing seats"
);
order_route!(
    stop,
    Order::Stop,
    "/v1/leagues/{id}/stop",
    "End the league; only with `close` = `organiser` is the open round scored"
);

/// Score the open round now
///
/// With `close` = `organiser`, the league is then paused on that result, and `resume` opens the next round. A round
/// that nobody has answered cannot be closed.
#[utoipa::path(post, path = "/v1/leagues/{id}/close", tag = "organise", params(LeaguePath),
    security(("organiser" = [])), responses((status = OK, body = OwnLeague)))]
async fn close(Organiser(actor): Organiser, league: LeagueHandle) -> Answer<Json<OwnLeague>> {
    league.change(actor, Change::Close).await?;
    Ok(Json(league.view().for_organiser()))
}
