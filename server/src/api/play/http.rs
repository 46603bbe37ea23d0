//! Playing over HTTP: join, long-poll for a round, submit.

use std::{sync::Arc, time::Duration};

use axum::{Extension, extract::State, response::Response};
use gnumber_engine::league::SeatKind;
use gnumber_protocol::{
    Detail, Join, PRACTICE_DOOR, Refusal, ServerMessage, Submit, Turn, Welcome, answers::Handout, parse_object, text,
};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::websocket::serve_websocket;
use crate::{
    api::{
        Answer, Guard, Json, Lang, Parts, Routes, Seating,
        answer::with_results,
        extract::{Body, JsonBody, LeaguePath, Organiser, Query, Upgrade},
        roster::{RosterOf, TypedStudent},
    },
    league::{Player, Reader, Span, View},
    model::{LeagueKind, limits},
    net::Slot,
};

const DEFAULT_WAIT: Duration = Duration::from_secs(25);

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(join)).routes(routes!(next)).routes(routes!(submit));
    routes.routes(routes!(pass)).routes(routes!(websocket))
}

#[derive(Serialize, ToSchema)]
struct Joined {
    #[serde(flatten)]
    #[schema(value_type = Welcome)]
    welcome: ServerMessage,
    /// Only for the organiser: the player's own page, with the token in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
}

/// Join a league
///
/// The id `practice` makes a private league against built-in bots: go on with the id in the answer's `league`. With a
/// contest's token and no `seed`, that is the first of several heats at its table, played as a contest's are. With the
/// organiser's token, it adds a student to the league's course, whatever the league's `entry`. The body may then have
/// her `real_name`, `student_id` and `team` too.
#[utoipa::path(post, path = "/v1/leagues/{id}/players", tag = "play", params(LeaguePath),
    request_body(content = Join, example = json!({"name": "ada"})), responses((status = OK, body = Joined)))]
async fn join(
    State(seating): State<Arc<Seating>>,
    Extension(slot): Extension<Arc<Slot>>,
    LeaguePath { id }: LeaguePath,
    organiser: Answer<Organiser>,
    State(parts): State<Parts>,
    Body(body): Body,
) -> Answer<Json<Joined>> {
    let join: Join = parse_object(&body)?;
    Lang::prefer(join.lang.as_deref());
    if let Some(Organiser(actor)) = organiser.ok().filter(|_| id != PRACTICE_DOOR) {
        let league = seating.leagues.league(&id).await?;
        let student = parse_object::<TypedStudent>(&body)?.parse()?;
        let Handout { seat, token, link, .. } =
            parts.roster(RosterOf::League(league.clone())).add(student, actor).await?;
        let message =
            text!("She is in the course, but not in this league's section. Issue her token on the course's page.");
        let seat = seat.ok_or_else(|| Refusal::bad_request(message))?;
        return Ok(Json(Joined { welcome: seating.welcome(&league.view(), seat, token), link: Some(link) }));
    }
    let (player, token) = seating.join(&id, &join, slot.peer).await?;
    // The seat is now played over HTTP, so a stream that had it is replaced.
    player.presence.attach(None, join.attempt.as_ref())?;
    player.presence.note_request();
    Ok(Json(Joined { welcome: seating.welcome(&player.league.view(), player.seat, token), link: None }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct NextQuery {
    /// Send the results of the rounds after this one. By default, none are sent.
    after: Option<u64>,
    /// How long to wait for a round: 25000 by default, and at most 60000.
    wait_ms: Option<u64>,
    /// Sit this round out, and wait for the next. To tell a league not to wait for you, pass the round.
    skip: Option<u64>,
    detail: Option<Detail>,
}

/// Wait for a round to play
///
/// Answers once this seat has a round to play, or there are `more` results, or the league has finished. Otherwise it
/// answers after `wait_ms`, with `round` null.
#[utoipa::path(get, path = "/v1/leagues/{id}/next", tag = "play", params(LeaguePath, NextQuery),
    security(("player" = [])), responses((status = OK, body = Turn)))]
async fn next(State(guard): State<Arc<Guard>>, player: Player, Query(query): Query<NextQuery>) -> Answer<Response> {
    let _poll = player.presence.begin_poll()?;
    if player.league.view().seats.all()[player.seat].record.seat.kind == SeatKind::Reserved {
        player.arrive().await?;
    }
    // A practice league has no other player, so its next round would never come.
    if let Some(round) = query.skip.filter(|_| player.league.view().record.kind == LeagueKind::Practice) {
        player.pass(round).await?;
    }
    let span = Span::after(query.after.unwrap_or(u64::MAX), query.detail.unwrap_or_default()).by(Reader::Player);
    let round_in = |view: &View| view.round_for(player.seat).filter(|open| Some(open.round) != query.skip);
    let is_ready = |view: &View| view.is_finished() || round_in(view).is_some() || player.check(view).is_err();

    let mut view = player.league.view();
    let mut lines = player.league.result_lines(&view, span).await?;
    let has_more = |view: &View, sent: usize| span.after + (sent as u64) < view.info.played;
    if !is_ready(&view) && !has_more(&view, lines.len()) {
        let wait = query.wait_ms.map_or(DEFAULT_WAIT, Duration::from_millis).min(limits::POLL_WAIT);
        let mut views = player.league.subscribe();
        if timeout(wait, views.wait_for(|view| is_ready(view))).await.is_ok_and(|ready| ready.is_err()) {
            return Err(player.league.gone().into());
        }
        view = player.league.view();
        lines = player.league.result_lines(&view, span).await?;
    }
    if player.presence.polls_in_a_loop(view.info.played) {
        guard.charge_chatter(lines.iter().map(|line| line.len()).sum()).await;
    }
    player.check(&view)?;
    Ok(with_results(&Turn::new(&view.info, round_in(&view), has_more(&view, lines.len())), &lines))
}

/// A round's number.
#[derive(Serialize, Deserialize, ToSchema)]
struct Round {
    round: u64,
}

/// Play a round
///
/// Answers once the numbers are on disk. The first valid submission is final; the same one again is harmless.
#[utoipa::path(post, path = "/v1/leagues/{id}/submissions", tag = "play", params(LeaguePath),
    request_body(content = Submit, example = json!({"round": 1, "numbers": [12.5]})),
    security(("player" = [])), responses((status = OK, body = Round)))]
async fn submit(player: Player, Body(body): Body) -> Answer<Json<Round>> {
    let Submit { round, numbers, .. } = Submit::parse(&body)?;
    player.submit(round, numbers).await?;
    Ok(Json(Round { round }))
}

/// Sit a round out
///
/// Nobody waits for this seat in that round, so a practice league moves on.
#[utoipa::path(post, path = "/v1/leagues/{id}/passes", tag = "play", params(LeaguePath), request_body = Round,
    security(("player" = [])), responses((status = OK, body = Round)))]
async fn pass(player: Player, JsonBody(Round { round }): JsonBody<Round>) -> Answer<Json<Round>> {
    player.pass(round).await?;
    Ok(Json(Round { round }))
}

/// Play over WebSocket
///
/// The messages are those of the TCP port, one JSON object to a text message.
#[utoipa::path(get, path = "/v1/ws", tag = "play", responses((status = SWITCHING_PROTOCOLS, description = "Send `join`.")))]
async fn websocket(
    State(seating): State<Arc<Seating>>,
    State(guard): State<Arc<Guard>>,
    Extension(slot): Extension<Arc<Slot>>,
    Upgrade(upgrade): Upgrade,
) -> Response {
    serve_websocket(upgrade, seating, guard, slot)
}
