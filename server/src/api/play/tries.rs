//! A student's tries. Only her team and the organisers can begin or read them.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    response::Response,
};
use gnumber_protocol::runner::BotReport;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes, Uploads,
        answer::attachment,
        extract::{JsonBody, LeaguePath, OwnEntrantSeat, OwnTry, Query, SeatPath, TryPath},
        uploads::Received,
    },
    contest::{Contest, TryInfo, Upload},
    model::limits,
    net::off_thread,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(try_code))
        .routes(routes!(compare_versions))
        .routes(routes!(try_info))
        .routes(routes!(stop_try))
        .routes(routes!(try_output))
        .routes(routes!(try_record))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TryQuery {
    /// Such as `bot.py`. Its ending says what it is.
    filename: String,
}

/// Try a bot without handing it in
///
/// The body is the file, of at most 256 KiB. It and her present version play the same leagues against built-in bots.
/// This replaces her last try, and makes no version.
#[utoipa::path(post, path = "/v1/contests/{id}/players/{seat}/tries", tag = "play", params(LeaguePath, SeatPath, TryQuery),
    security(("player" = []), ("organiser" = [])), request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = TryInfo)))]
async fn try_code(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    State(uploads): State<Arc<Uploads>>,
    Query(TryQuery { filename }): Query<TryQuery>,
    request: Request,
) -> Answer<Json<TryInfo>> {
    let Received { bytes, permit, claim: _claim, .. } =
        uploads.receive::<{ limits::TRY_FILE_BYTES }>(&contest.services, request).await?;
    let remembered = contest.view().entrants[seat].chosen_start();
    let upload =
        off_thread(move || Upload::inspect(&filename, bytes, None, remembered).inspect(|_| drop(permit))).await?;
    Ok(Json(contest.ask(move |state| state.try_code(seat, upload)).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TwoVersions {
    old: u32,
    /// The verdict is said of this one.
    new: u32,
}

/// Compare two of her versions
///
/// It is a try, and is read as one. The verdict is worked out as that of `gnumber compare` is.
#[utoipa::path(post, path = "/v1/contests/{id}/players/{seat}/comparisons", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), request_body = TwoVersions, responses((status = OK, body = TryInfo)))]
async fn compare_versions(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    JsonBody(TwoVersions { old, new }): JsonBody<TwoVersions>,
) -> Answer<Json<TryInfo>> {
    Ok(Json(contest.ask(move |state| state.compare_versions(seat, old, new)).await?))
}

/// What a try has found so far
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/tries/{uid}", tag = "play",
    params(LeaguePath, SeatPath, TryPath), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = TryInfo)))]
async fn try_info(OwnTry { contest, seat, uid }: OwnTry) -> Answer<Json<TryInfo>> {
    Ok(Json(contest.ask(move |state| state.try_info(seat, &uid)).await?))
}

/// Play no more leagues of a try
#[utoipa::path(post, path = "/v1/contests/{id}/players/{seat}/tries/{uid}/stop", tag = "play",
    params(LeaguePath, SeatPath, TryPath), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = TryInfo)))]
async fn stop_try(OwnTry { contest, seat, uid }: OwnTry) -> Answer<Json<TryInfo>> {
    Ok(Json(contest.ask(move |state| state.stop_try(seat, &uid)).await?))
}

/// What the new bot printed in the first league of a try
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/tries/{uid}/output", tag = "play",
    params(LeaguePath, SeatPath, TryPath), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = BotReport)))]
async fn try_output(OwnTry { contest, seat, uid }: OwnTry) -> Answer<Json<BotReport>> {
    Ok(Json(contest.first_league_of_try(seat, uid).await?.report.clone()))
}

/// The record of that league
///
/// It is a JSON Lines export, in which her bot has the last seat.
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/tries/{uid}/record", tag = "play",
    params(LeaguePath, SeatPath, TryPath), security(("player" = []), ("organiser" = [])),
    responses((status = OK, content_type = "application/x-ndjson")))]
async fn try_record(OwnTry { contest, seat, uid }: OwnTry) -> Answer<Response> {
    let record = contest.first_league_of_try(seat, uid).await?.record()?;
    Ok(attachment("try.jsonl", "application/x-ndjson", record))
}
