//! Making and running contests. The routes about their players are those of a league.

use std::sync::Arc;

use axum::{
    extract::{Path, State, rejection::PathRejection},
    http::StatusCode,
};
use gnumber_engine::league::Order;
use gnumber_protocol::{
    Refusal,
    answers::{ContestInfo, ContestSettings, Handout, Slowest},
};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    audience::Audience,
    leagues::{Confirmation, Timing},
};
use crate::{
    api::{
        Answer, Json, Parts, Routes,
        answer::Done,
        extract::{EntrantSeat, JsonBody, LeaguePath, Organiser, Owner, Query, SeatPath},
        roster::{Roster, TypedStudent},
    },
    contest::{self, Contest, Contests},
    course::Course,
    model::secret::SEEDS,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_contest))
        .routes(routes!(retime_contest, delete_contest))
        .routes(routes!(start_contest))
        .routes(routes!(pause_contest))
        .routes(routes!(resume_contest))
        .routes(routes!(stop_contest))
        .routes(routes!(excuse, take_excuse_back))
        .routes(routes!(slowest))
}

/// Its path begins with `/{id}`.
pub(super) fn entrant_route() -> Routes {
    Routes::new().routes(routes!(add_entrant))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
struct NewContest {
    #[serde(flatten)]
    settings: ContestSettings,
    #[serde(flatten)]
    audience: Audience,
    /// Whether each entrant's code in the contest `from` is handed in here too.
    with_code: Option<bool>,
    /// The deal and every league follow from it. By default the server draws one, which nobody can know beforehand.
    seed: Option<u64>,
}

/// Make a contest
///
/// Only `id` is required. Without `course` or `from`, it gets a course of its own.
#[utoipa::path(post, path = "/v1/contests", tag = "organise", security(("organiser" = [])),
    request_body(content = NewContest, example = json!({"id": "final", "heats": 20, "from": "week-3"})),
    responses((status = CREATED, body = ContestInfo)))]
async fn create_contest(
    Organiser(actor): Organiser,
    State(parts): State<Parts>,
    JsonBody(mut fields): JsonBody<Map<String, Value>>,
) -> Answer<(StatusCode, Json<ContestInfo>)> {
    let audience = Audience::take(&mut fields)?;
    let with_code = fields.remove("with_code") == Some(Value::Bool(true));
    let seed = fields.remove("seed").filter(|seed| !seed.is_null()).map(|seed| parse_seed(&seed)).transpose()?;
    let settings = contest::settings::read(&fields)?;
    parts.0.leagues.check_id_is_free(&settings.id).await?;

    let courses = &parts.0.services.courses;
    let (class, course) = match audience.class(&parts, &actor).await? {
        Some(class) => class,
        None => {
            let course = courses.create(Course::implicit(settings.id.clone()), &actor).await?;
            (course.everyone(), course)
        }
    };
    let course_uid = course.uid.clone();
    let created = parts.0.contests.create(settings, seed, (class, course), &actor).await;
    if created.is_err() {
        courses.delete_if_unused(&course_uid).await?;
    }
    let contest = created?;
    if let Some(id) = audience.from.filter(|_| with_code && contest.view().is_hosted())
        && let Some(earlier) = parts.0.contests.find(&id).await?
    {
        let contest = Arc::clone(&contest);
        let copy = async move { contest.copy_code_from(&earlier.view(), actor).await };
        parts.0.services.to_the_end(copy).await?;
    }
    Ok((StatusCode::CREATED, Json(contest.info())))
}

fn parse_seed(value: &Value) -> Result<u64, Refusal> {
    let message = format!("`seed` must be a whole number from 0 to {}.", SEEDS - 1);
    value.as_u64().filter(|&seed| seed < SEEDS).ok_or_else(|| Refusal::bad_request(message).in_field("seed"))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct StartQuery {
    /// Start although that ends a student's extension.
    #[serde(default)]
    confirm: bool,
}

/// Close the hand-ins, or deal heat 1 once its players are there
#[utoipa::path(post, path = "/v1/contests/{id}/start", tag = "organise", params(LeaguePath, StartQuery),
    security(("organiser" = [])), responses((status = OK, body = ContestInfo)))]
async fn start_contest(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    Query(StartQuery { confirm }): Query<StartQuery>,
) -> Answer<Json<ContestInfo>> {
    let start = contest.ask(move |state| {
        if !confirm {
            state.check_no_extension_ends(Timestamp::now())?;
        }
        state.order(Order::Start, &actor)
    });
    start.await?;
    Ok(Json(contest.info()))
}

#[rustfmt::skip] // It would indent the attribute further on every run.
macro_rules! order_route {
    ($name:ident, $order:expr, $path:literal, $summary:literal) => {
        #[utoipa::path(post, path = $path, summary = $summary, tag = "organise", params(LeaguePath),
            security(("organiser" = [])), responses((status = OK, body = ContestInfo)))]
        async fn $name(Organiser(actor): Organiser, contest: Arc<Contest>) -> Answer<Json<ContestInfo>> {
            contest.ask(move |state| state.order($order, &actor)).await?;
            Ok(Json(contest.info()))
        }
    };
}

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
    let Timing { pace_ms, deadline_ms } = Timing::read(&fields, contest.view().settings().league.clone())?;
    let retime = contest.ask(move |state| {
        if let Some(time) = closes_at {
            state.close_at(time, &actor)?;
        }
        if !fields.is_empty() {
            state.retime(pace_ms, deadline_ms, &actor);
        }
        Ok(())
    });
    retime.await?;
    Ok(Json(contest.info()))
}

/// Delete a contest and all its leagues
#[utoipa::path(delete, path = "/v1/contests/{id}", tag = "organise", params(LeaguePath, Confirmation),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn delete_contest(
    _: Owner,
    State(contests): State<Arc<Contests>>,
    LeaguePath { id }: LeaguePath,
    Query(confirmation): Query<Confirmation>,
) -> Answer<Json<Done>> {
    confirmation.check(&id)?;
    contests.delete(&id).await?;
    Ok(Json(Done {}))
}

/// Add an entrant
///
/// She joins the contest's course. This is the one time that her token is shown.
#[utoipa::path(post, path = "/{id}/players", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body(content = TypedStudent, example = json!({"name": "ada"})), responses((status = OK, body = Handout)))]
async fn add_entrant(
    Organiser(actor): Organiser,
    roster: Roster,
    JsonBody(student): JsonBody<TypedStudent>,
) -> Answer<Json<Handout>> {
    Ok(Json(roster.add(student.parse()?, actor).await?))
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
    EntrantSeat(seat): EntrantSeat,
    path: Result<Path<HeatPath>, PathRejection>,
    JsonBody(Excuse { reason }): JsonBody<Excuse>,
) -> Answer<Json<Done>> {
    let heat = heat_in(path);
    contest.ask(move |state| state.excuse(seat, heat, Some(&reason), &actor)).await?;
    Ok(Json(Done {}))
}

/// Take an excuse back
#[utoipa::path(delete, path = "/v1/contests/{id}/players/{seat}/excuses/{heat}", tag = "organise",
    params(LeaguePath, SeatPath, HeatPath), security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn take_excuse_back(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    EntrantSeat(seat): EntrantSeat,
    path: Result<Path<HeatPath>, PathRejection>,
) -> Answer<Json<Done>> {
    let heat = heat_in(path);
    contest.ask(move |state| state.excuse(seat, heat, None, &actor)).await?;
    Ok(Json(Done {}))
}

/// Who is slowing a contest
#[utoipa::path(get, path = "/v1/contests/{id}/slowest", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Slowest)))]
async fn slowest(_: Organiser, contest: Arc<Contest>) -> Answer<Json<Slowest>> {
    Ok(Json(Slowest { players: contest.ask(|state| Ok(state.slowest())).await? }))
}
