//! What runners call. Both ends are ours, so the bodies may change in any release, and are not described here.

use std::sync::Arc;

use axum::extract::{Path, State};
use bytes::Bytes;
use gnumber_protocol::{
    Refusal,
    runner::{JobResult, LeaseOffer, LeaseRequest},
};
use utoipa_axum::routes;

use super::{
    Answer, Json, Routes,
    answer::Done,
    extract::{Body, JsonBody, Runner},
};
use crate::{contest::Contests, league::Services, model::limits, net::off_thread};

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(take_lease)).routes(routes!(renew_lease));
    routes.routes(routes!(finish_lease, give_lease_back)).routes(routes!(fetch_code))
}

/// Wait for a job
#[utoipa::path(post, path = "/v1/runner/leases", tag = "runner", security(("runner" = [])), request_body = Object,
    responses((status = OK, description = "A lease, or null if there is no work", body = Object)))]
async fn take_lease(
    _: Runner,
    State(contests): State<Arc<Contests>>,
    JsonBody(request): JsonBody<LeaseRequest>,
) -> Answer<Json<LeaseOffer>> {
    Ok(Json(contests.lease(request).await?))
}

/// Keep a lease
#[utoipa::path(post, path = "/v1/runner/leases/{lease}/renew", tag = "runner", security(("runner" = [])),
    params(("lease" = String, Path)), responses((status = OK, body = Done)))]
async fn renew_lease(
    _: Runner,
    State(contests): State<Arc<Contests>>,
    Path(lease): Path<String>,
) -> Answer<Json<Done>> {
    contests.renew(lease).await?;
    Ok(Json(Done {}))
}

/// Return a job's result
///
/// A league's record is recomputed, and refused if it does not follow from the rules.
#[utoipa::path(put, path = "/v1/runner/leases/{lease}", tag = "runner", security(("runner" = [])),
    params(("lease" = String, Path)), request_body = Object, responses((status = OK, body = Done)))]
async fn finish_lease(
    _: Runner,
    State(contests): State<Arc<Contests>>,
    Path(lease): Path<String>,
    Body(body): Body<{ limits::RESULT_BYTES }>,
) -> Answer<Json<Done>> {
    let unreadable =
        |error| Refusal::bad_request(format!("That is no result ({error}). Has the runner the server's version?"));
    let result = off_thread(move || serde_json::from_slice::<JobResult>(&body).map_err(unreadable)).await?;
    contests.finish(lease, result).await?;
    Ok(Json(Done {}))
}

/// Give a job back undone
#[utoipa::path(delete, path = "/v1/runner/leases/{lease}", tag = "runner", security(("runner" = [])),
    params(("lease" = String, Path)), responses((status = OK, body = Done)))]
async fn give_lease_back(
    _: Runner,
    State(contests): State<Arc<Contests>>,
    Path(lease): Path<String>,
) -> Answer<Json<Done>> {
    contests.give_back(lease).await?;
    Ok(Json(Done {}))
}

/// A hand-in's file
#[utoipa::path(get, path = "/v1/runner/code/{sha256}", tag = "runner", security(("runner" = [])),
    params(("sha256" = String, Path)), responses((status = OK, content_type = "application/octet-stream")))]
async fn fetch_code(
    _: Runner,
    State(contests): State<Arc<Contests>>,
    State(services): State<Arc<Services>>,
    Path(sha256): Path<String>,
) -> Answer<Bytes> {
    Ok(contests.file_of_job(&services.store, &sha256).await?)
}
