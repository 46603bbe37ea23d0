//! Start, pause, resume and stop. Repeating an order is harmless.

use axum::Json;
use gnumber_engine::league::Order;
use gnumber_protocol::answers::OwnLeague;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Routes,
        extract::{LeaguePath, Organiser},
    },
    league::{Change, LeagueHandle},
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(start)).routes(routes!(pause)).routes(routes!(resume)).routes(routes!(stop))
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
order_route!(stop, Order::Stop, "/v1/leagues/{id}/stop", "End the league, discarding the open round");
