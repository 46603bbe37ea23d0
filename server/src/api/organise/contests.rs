//! Making and running contests. The routes about their rosters are those of a league.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::StatusCode,
};
use gnumber_engine::league::Order;
use gnumber_protocol::{
    Join, Refusal,
    answers::{ContestInfo, ContestSettings, Handout, Slowest},
};
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::leagues::{Confirmation, Timing};
use crate::{
    api::{
        Answer, Handouts, Routes,
        answer::Done,
        extract::{Body, JsonBody, LeaguePath, Organiser, Owner, Query, SeatNumber, SeatPath},
    },
    contest::{self, Contest, Contests, hosted::Hosting},
    league::Enrolment,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    let orders = [routes!(start_contest), routes!(pause_contest), routes!(resume_contest), routes!(stop_contest)];
    let routes = orders.into_iter().fold(Routes::new(), Routes::routes);
    let routes = routes.routes(routes!(create_contest)).routes(routes!(retime_contest, delete_contest));
    routes.routes(routes!(add_entrant)).routes(routes!(excuse, take_excuse_back)).routes(routes!(slowest))
}

/// Make a contest
///
/// Only `id` is required. With `from`, the id of a league or a contest, it gets the same players, with their tokens.
#[utoipa::path(post, path = "/v1/contests", tag = "organise", security(("organiser" = [])),
    request_body(content = ContestSettings, example = json!({"id": "final", "heats": 20, "from": "week-3"})),
    responses((status = CREATED, body = ContestInfo)))]
async fn create_contest(
    Organiser(actor): Organiser,
    State(contests): State<Arc<Contests>>,
    State(leagues): State<Arc<Registry>>,
    JsonBody(mut fields): JsonBody<Map<String, Value>>,
) -> Answer<(StatusCode, Json<ContestInfo>)> {
    let seats = match fields.remove("from") {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::String(id)) => {
            let earlier = leagues.league_or_roster(&id).await?.view();
            earlier.seats.players().map(|(_, seat)| Enrolment::carried(seat)).collect()
        }
        Some(_) => return Err(Refusal::bad_request("`from` must be the id of a league or a contest.").into()),
    };
    let contest = contests.create(contest::settings::read(&fields)?, seats, &actor).await?;
    Ok((StatusCode::CREATED, Json(contest.info())))
}

#[rustfmt::skip] // It would indent the attribute further on every run.
macro_rules! order_route {
    ($name:ident, $order:expr, $path:literal, $summary:literal) => {
        #[utoipa::path(post, path = $path, summary = $summary, tag = "organise", params(LeaguePath),
            security(("organiser" = [])), responses((status = OK, body = ContestInfo)))]
        async fn $name(Organiser(actor): Organiser, contest: Arc<Contest>) -> Answer<Json<ContestInfo>> {
            contest.order($order, actor).await?;
            Ok(Json(contest.info()))
        }
    };
}

order_route!(start_contest, Order::Start, "/v1/contests/{id}/start", "Deal heat 1, once its players are there");
order_route!(pause_contest, Order::Pause, "/v1/contests/{id}/pause", "Pause the open heat, and deal no other");
order_route!(resume_contest, Order::Resume, "/v1/contests/{id}/resume", "End a pause, or play on without the missing");
order_route!(stop_contest, Order::Stop, "/v1/contests/{id}/stop", "End the contest, discarding the open heat");

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
struct ContestTiming {
    pace_ms: Option<u64>,
    deadline_ms: Option<u64>,
    /// Only while the contest waits. With null, it no longer starts by itself.
    closes_at: Option<String>,
}

/// Change when a contest starts, or the pace or the deadline of its leagues
#[utoipa::path(patch, path = "/v1/contests/{id}", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body = ContestTiming, responses((status = OK, body = ContestInfo)))]
async fn retime_contest(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    JsonBody(mut fields): JsonBody<Map<String, Value>>,
) -> Answer<Json<ContestInfo>> {
    let closes_at = fields.remove("closes_at").as_ref().map(contest::settings::closing_time).transpose()?;
    let Timing { pace_ms, deadline_ms } = Timing::read(&fields, contest.view().record.settings.league.clone())?;
    if let Some(time) = closes_at {
        contest.close_at(time, actor.clone()).await?;
    }
    if !fields.is_empty() {
        contest.retime(pace_ms, deadline_ms, actor).await?;
    }
    Ok(Json(contest.info()))
}

/// Delete a contest and all its leagues
#[utoipa::path(delete, path = "/v1/contests/{id}", tag = "organise", params(LeaguePath, Confirmation),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn delete_contest(
    _: Owner,
    State(contests): State<Arc<Contests>>,
    State(hosting): State<Arc<Hosting>>,
    LeaguePath { id }: LeaguePath,
    Query(confirmation): Query<Confirmation>,
) -> Answer<Json<Done>> {
    confirmation.check(&id)?;
    hosting.wind_up(&id).await?;
    contests.delete(&id).await?;
    Ok(Json(Done {}))
}

/// Add an entrant
///
/// The body has her `name`, and may have her `real_name` and `student_id`. This is the one time that her token is shown.
#[utoipa::path(post, path = "/v1/contests/{id}/players", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body(content = Join, example = json!({"name": "ada"})), responses((status = OK, body = Handout)))]
async fn add_entrant(
    Organiser(actor): Organiser,
    State(handouts): State<Arc<Handouts>>,
    contest: Arc<Contest>,
    Body(body): Body,
) -> Answer<Json<Handout>> {
    let handout = handouts.add_player(contest.roster.clone(), &body, actor).await?;
    // She may be returning after a removal. Her token must reach the teacher, whatever happens here.
    contest.follow_roster(handout.seat).await.ok();
    Ok(Json(handout))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct HeatPath {
    /// The heat, counted from 1.
    heat: u32,
}

/// What is no number is no heat, as 0 is none.
fn heat_in(path: Result<Path<HeatPath>, PathRejection>) -> u32 {
    path.map_or(0, |Path(HeatPath { heat })| heat)
}

#[derive(Deserialize, ToSchema)]
struct Excuse {
    /// She can read it, and so can the organisers. Nobody else can.
    reason: String,
}

/// Excuse an entrant from a heat
///
/// The heat then does not count for her, and nothing else changes.
#[utoipa::path(put, path = "/v1/contests/{id}/players/{seat}/excuses/{heat}", tag = "organise",
    params(LeaguePath, SeatPath, HeatPath), security(("organiser" = [])), request_body = Excuse,
    responses((status = OK, body = Done)))]
async fn excuse(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    SeatNumber(seat): SeatNumber,
    path: Result<Path<HeatPath>, PathRejection>,
    JsonBody(Excuse { reason }): JsonBody<Excuse>,
) -> Answer<Json<Done>> {
    contest.excuse(seat, heat_in(path), Some(reason), actor).await?;
    Ok(Json(Done {}))
}

/// Take an excuse back
#[utoipa::path(delete, path = "/v1/contests/{id}/players/{seat}/excuses/{heat}", tag = "organise",
    params(LeaguePath, SeatPath, HeatPath), security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn take_excuse_back(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    SeatNumber(seat): SeatNumber,
    path: Result<Path<HeatPath>, PathRejection>,
) -> Answer<Json<Done>> {
    contest.excuse(seat, heat_in(path), None, actor).await?;
    Ok(Json(Done {}))
}

/// Who is slowing a contest
#[utoipa::path(get, path = "/v1/contests/{id}/slowest", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Slowest)))]
async fn slowest(_: Organiser, contest: Arc<Contest>) -> Json<Slowest> {
    Json(Slowest { players: contest.slowest() })
}
