//! What a phone needs to find its way to a seat.

use std::sync::Arc;

use axum::{extract::State, http::header, response::IntoResponse};
use gnumber_protocol::{Close, Refusal, Submit, text};
use qrcode::{QrCode, render::svg};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    api::{
        Answer, Json,
        extract::{JsonBody, LeaguePath, Organiser},
    },
    league::{LeagueHandle, Player},
    net::{Addresses, off_thread},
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
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], qr_svg(&address)?))
}

/// A QR code of a student's home page
///
/// It holds no token.
#[utoipa::path(get, path = "/v1/home/qr.svg", tag = "pages",
    responses((status = OK, description = "The picture.", content_type = "image/svg+xml", body = String)))]
pub(super) async fn home_qr_code(State(addresses): State<Arc<Addresses>>) -> Answer<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], qr_svg(&format!("{}/home", addresses.http_url))?))
}

fn qr_svg(address: &str) -> Result<String, Refusal> {
    let too_long = |_| Refusal::bad_request(text!("The address is too long for a QR code. Shorten --public-url."));
    Ok(QrCode::new(address).map_err(too_long)?.render::<svg::Color>().build())
}

#[derive(Deserialize, ToSchema)]
pub(super) struct QrTexts {
    texts: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct QrCodes {
    /// In the same order.
    svgs: Vec<String>,
}

/// QR codes for the players' slips
#[utoipa::path(post, path = "/v1/qr", tag = "pages", security(("organiser" = [])), request_body = QrTexts,
    responses((status = OK, body = QrCodes)))]
pub(super) async fn qr_codes(_: Organiser, JsonBody(QrTexts { texts }): JsonBody<QrTexts>) -> Answer<Json<QrCodes>> {
    let svgs = off_thread(move || texts.iter().map(|text| qr_svg(text)).collect()).await?;
    Ok(Json(QrCodes { svgs }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct OwnSeat {
    seat: usize,
    /// What it has sent for the round that closes next. Only where `close` is `organiser`.
    #[serde(skip_serializing_if = "Option::is_none")]
    sent: Option<Submit>,
}

/// The seat that a token belongs to
///
/// Unlike a join, this does not replace the seat's connection.
#[utoipa::path(get, path = "/v1/leagues/{id}/seat", tag = "pages", params(LeaguePath), security(("player" = [])),
    responses((status = OK, body = OwnSeat)))]
pub(super) async fn own_seat(player: Player) -> Answer<Json<OwnSeat>> {
    let view = player.league.view();
    // A person may come back to a homework on another device. A bot knows what it sent, and a token that has leaked
    // should not give that away.
    let numbers = match view.info.settings.close {
        Close::Organiser => player.league.own_numbers(&view, player.seat).await?,
        Close::Auto => None,
    };
    let sent = numbers.map(|numbers| Submit::new(view.info.played + 1, numbers));
    Ok(Json(OwnSeat { seat: player.seat, sent }))
}
