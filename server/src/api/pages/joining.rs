//! What a phone needs to find its way to a seat.

use std::sync::Arc;

use axum::{Json, extract::State, http::header, response::IntoResponse};
use gnumber_protocol::Refusal;
use qrcode::{QrCode, render::svg};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{Answer, extract::LeaguePath},
    league::{LeagueHandle, Player},
    net::Addresses,
};

/// A QR code of the page for playing by hand
///
/// It never holds the join code.
#[utoipa::path(get, path = "/v1/leagues/{id}/qr.svg", tag = "pages", params(LeaguePath),
    responses((status = OK, content_type = "image/svg+xml", body = String)))]
pub(super) async fn qr_code(
    State(addresses): State<Arc<Addresses>>,
    league: LeagueHandle,
) -> Answer<impl IntoResponse> {
    let address = format!("{}/play", addresses.league_url(&league.view().info.settings.id));
    let code = QrCode::new(address)
        .map_err(|_| Refusal::bad_request("The server's address is too long for a QR code. Shorten --public-url."))?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()))
}

#[derive(Serialize, ToSchema)]
pub(super) struct OwnSeat {
    seat: usize,
}

/// The seat that a token belongs to
///
/// Unlike a join, this does not replace the seat's connection.
#[utoipa::path(get, path = "/v1/leagues/{id}/seat", tag = "pages", params(LeaguePath), security(("player" = [])),
    responses((status = OK, body = OwnSeat)))]
pub(super) async fn own_seat(player: Player) -> Json<OwnSeat> {
    Json(OwnSeat { seat: player.seat })
}
