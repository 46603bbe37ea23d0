//! Listing, making and deleting leagues.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use gnumber_protocol::{LeagueInfo, Refusal, Settings, quoted};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{Answer, Done},
    extract::{JsonBody, League, LeaguePath, Organiser, Query},
};
use crate::{
    hub::Hub,
    league::{Actor, Change, Enrolment, LeagueHandle},
    store::{Action, LeagueKind},
};

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(list, create)).routes(routes!(show, retime, delete));
    routes.routes(routes!(again)).routes(routes!(log))
}

/// A league, as the organiser sees it.
#[derive(Serialize, ToSchema)]
pub(super) struct OwnLeague {
    #[serde(flatten)]
    league: LeagueInfo,
    /// The join code, where `entry` is `code`.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

impl OwnLeague {
    pub(super) fn of(league: &LeagueHandle, organiser: Option<Organiser>) -> Json<Self> {
        let view = league.view();
        Json(Self { league: view.info.clone(), code: organiser.and_then(|_| view.record.code.clone()) })
    }
}

#[derive(Serialize, ToSchema)]
struct Leagues {
    /// Newest first. Practice leagues are not listed.
    leagues: Vec<LeagueInfo>,
}

/// Every league
#[utoipa::path(get, path = "/v1/leagues", tag = "read", responses((status = OK, body = Leagues)))]
async fn list(State(hub): State<Arc<Hub>>) -> Json<Leagues> {
    Json(Leagues {
        leagues: hub.leagues(LeagueKind::Ordinary).iter().map(|league| league.view().info.clone()).collect(),
    })
}

/// One league
///
/// With the organiser's token, it shows the join code too.
#[utoipa::path(get, path = "/v1/leagues/{id}", tag = "read", params(LeaguePath), responses((status = OK, body = OwnLeague)))]
async fn show(organiser: Answer<Organiser>, League(league): League) -> Json<OwnLeague> {
    OwnLeague::of(&league, organiser.ok())
}

/// Make a league
#[utoipa::path(post, path = "/v1/leagues", tag = "organise", security(("organiser" = [])),
    request_body(content = Settings, example = json!({"id": "week-1", "bots": ["two-stage", "random:count=3"]})),
    responses((status = CREATED, body = OwnLeague)))]
async fn create(
    organiser: Organiser,
    State(hub): State<Arc<Hub>>,
    JsonBody(fields): JsonBody<Map<String, Value>>,
) -> Answer<(StatusCode, Json<OwnLeague>)> {
    let league = hub.create(Settings::from_json(&fields)?, Vec::new()).await?;
    Ok((StatusCode::CREATED, OwnLeague::of(&league, Some(organiser))))
}

/// Run a league again
///
/// Makes a league with the same settings, players and tokens. The body has the new `id`, and any settings to change.
#[utoipa::path(post, path = "/v1/leagues/{id}/again", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body(content = Settings, example = json!({"id": "week-2"})), responses((status = CREATED, body = OwnLeague)))]
async fn again(
    organiser: Organiser,
    State(hub): State<Arc<Hub>>,
    League(league): League,
    JsonBody(fields): JsonBody<Map<String, Value>>,
) -> Answer<(StatusCode, Json<OwnLeague>)> {
    let view = league.view();
    if view.info.room.is_some() {
        let message = "A classic room cannot be run again. Make a new one with `gnumber league room`, or NewRoom.";
        return Err(Refusal::bad_request(message).into());
    }
    let records = view.roll.members().iter().map(|member| &member.record);
    let seats =
        records.filter_map(|old| Some(Enrolment::reserved(old.seat.name.clone(), old.token?, old.identity.clone())));
    let league = hub.create(view.info.settings.clone().with(&fields)?, seats.collect()).await?;
    Ok((StatusCode::CREATED, OwnLeague::of(&league, Some(organiser))))
}

/// The settings that can change in a league that exists.
#[derive(ToSchema)]
struct Timing {
    pace_ms: Option<u64>,
    deadline_ms: Option<u64>,
}

impl Timing {
    fn read(fields: &Map<String, Value>, current: Settings) -> Result<Self, Refusal> {
        let wanted = current.with(fields)?;
        if let Some(key) = fields.keys().find(|&key| key != "pace_ms" && key != "deadline_ms") {
            let fix = "Only `pace_ms` and `deadline_ms` can; for others, run the league again.";
            return Err(Refusal::bad_request(format!("{} cannot change once a league exists. {fix}", quoted(key))));
        }
        let given = |key, value| fields.contains_key(key).then_some(value);
        Ok(Self { pace_ms: given("pace_ms", wanted.pace_ms), deadline_ms: given("deadline_ms", wanted.deadline_ms) })
    }
}

/// Change the pace or the deadline
///
/// The open round's clock starts again, with the whole of the new deadline.
#[utoipa::path(patch, path = "/v1/leagues/{id}", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body = Timing, responses((status = OK, body = OwnLeague)))]
async fn retime(
    organiser: Organiser,
    League(league): League,
    JsonBody(fields): JsonBody<Map<String, Value>>,
) -> Answer<Json<OwnLeague>> {
    let Timing { pace_ms, deadline_ms } = Timing::read(&fields, league.view().info.settings.clone())?;
    league.change(Change::Retime { pace_ms, deadline_ms }).await?;
    Ok(OwnLeague::of(&league, Some(organiser)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Confirmation {
    /// The league's id again.
    confirm: Option<String>,
}

/// Delete a league and all its rounds
#[utoipa::path(delete, path = "/v1/leagues/{id}", tag = "organise", params(LeaguePath, Confirmation),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn delete(
    _: Organiser,
    State(hub): State<Arc<Hub>>,
    League(league): League,
    Query(Confirmation { confirm }): Query<Confirmation>,
) -> Answer<Json<Done>> {
    let id = league.view().info.settings.id.clone();
    if confirm.as_deref() != Some(&id) {
        return Err(Refusal::bad_request(format!("Deleting cannot be undone. To go ahead, add ?confirm={id}")).into());
    }
    hub.delete(league, Actor::Organiser).await?;
    Ok(Json(Done {}))
}

#[derive(Serialize, ToSchema)]
struct Log {
    /// Oldest first.
    entries: Vec<Action>,
}

/// What the organiser has done to a league
#[utoipa::path(get, path = "/v1/leagues/{id}/log", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Log)))]
async fn log(_: Organiser, League(league): League) -> Answer<Json<Log>> {
    Ok(Json(Log { entries: league.actions().await? }))
}
