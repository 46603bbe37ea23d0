//! New tokens for players. A person has one token, so a new one works in all her leagues and contests.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{
    ErrorCode, Refusal, Token,
    answers::{Handout, Handouts},
    parse_object,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        self, Answer, Routes,
        extract::{Body, LeaguePath, Organiser, Query, SeatNumber, SeatPath},
    },
    league::LeagueHandle,
};

/// Room for the tokens of the largest class.
const TOKENS_BYTES: usize = 1 << 20;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(reissue)).routes(routes!(reissue_all)).routes(routes!(check_tokens))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MemberQuery {
    /// Which of a team's members, counted from 0 as in the roster. By default, the first.
    member: Option<usize>,
}

/// Issue a new token for a player
///
/// The old one stops working. The server keeps only a hash, so this is the one time that the token is shown.
#[utoipa::path(post, path = "/{id}/players/{seat}/token", tag = "organise", params(LeaguePath, SeatPath, MemberQuery),
    security(("organiser" = [])), responses((status = OK, body = Handout)))]
async fn reissue(
    Organiser(actor): Organiser,
    State(handouts): State<Arc<api::Handouts>>,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
    Query(MemberQuery { member }): Query<MemberQuery>,
) -> Answer<Json<Handout>> {
    let person = league.view().seats.all()[seat].record.people.get(member.unwrap_or(0)).cloned();
    let person = person.filter(|person| person.token.is_some()).ok_or_else(|| {
        Refusal::new(
            ErrorCode::NotFound,
            format!("Seat {seat} has no such player, so there is no token. See the roster."),
        )
    })?;
    Ok(Json(handouts.reissue(league, vec![person], actor).await?.remove(0)))
}

/// Issue a new token for every player
#[utoipa::path(post, path = "/{id}/tokens", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Handouts)))]
async fn reissue_all(
    Organiser(actor): Organiser,
    State(handouts): State<Arc<api::Handouts>>,
    league: LeagueHandle,
) -> Answer<Json<Handouts>> {
    let people = league.view().seats.players().flat_map(|(_, seat)| seat.people.clone()).collect();
    Ok(Json(Handouts { players: handouts.reissue(league, people, actor).await?, notes: Vec::new() }))
}

#[derive(Deserialize, ToSchema)]
struct Tokens {
    tokens: Vec<Token>,
}

#[derive(Serialize, ToSchema)]
struct LiveTokens {
    /// In the same order.
    live: Vec<bool>,
}

/// Which of these tokens still open a seat
#[utoipa::path(post, path = "/{id}/tokens/check", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body = Tokens, responses((status = OK, body = LiveTokens)))]
async fn check_tokens(_: Organiser, league: LeagueHandle, Body(body): Body<TOKENS_BYTES>) -> Answer<Json<LiveTokens>> {
    let (Tokens { tokens }, view) = (parse_object(&body)?, league.view());
    Ok(Json(LiveTokens { live: tokens.iter().map(|token| view.seats.seat_of(&token.into()).is_some()).collect() }))
}
