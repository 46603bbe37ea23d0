//! Making, changing and deleting leagues.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode};
use gnumber_protocol::{ErrorCode, Refusal, Settings, answers::OwnLeague, quoted, text};
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::audience::Audience;
use crate::{
    api::{
        Answer, Json, Parts, Routes,
        answer::Done,
        extract::{JsonBody, LeaguePath, Organiser, Owner, Query},
    },
    league::{Change, LeagueHandle},
    model::Actor,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(create)).routes(routes!(retime, delete));
    routes.routes(routes!(again))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
struct NewLeague {
    #[serde(flatten)]
    settings: Settings,
    #[serde(flatten)]
    audience: Audience,
}

/// Make a league
#[utoipa::path(post, path = "/v1/leagues", tag = "organise", security(("organiser" = [])),
    request_body(content = NewLeague, example = json!({"id": "week-1", "bots": ["two-stage", "random:count=3"]})),
    responses((status = CREATED, body = OwnLeague)))]
async fn create(
    Organiser(actor): Organiser,
    State(parts): State<Parts>,
    JsonBody(mut fields): JsonBody<Map<String, Value>>,
) -> Answer<(StatusCode, Json<OwnLeague>)> {
    let audience = Audience::take(&mut fields)?;
    make(&parts, Settings::from_json(&fields)?, audience, &actor).await
}

async fn make(
    parts: &Parts,
    settings: Settings,
    audience: Audience,
    actor: &Actor,
) -> Answer<(StatusCode, Json<OwnLeague>)> {
    // First, so that a league that cannot be made does not turn the guests of `from` into students.
    parts.0.leagues.check_id_is_free(&settings.id).await?;
    let league = parts.0.leagues.create(settings, audience.class(parts, actor).await?, actor).await?;
    Ok((StatusCode::CREATED, Json(league.view().for_organiser())))
}

/// Run a league again
///
/// Makes a league with the same settings, players and tokens. The body has the new `id`, and any settings to change.
#[utoipa::path(post, path = "/v1/leagues/{id}/again", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body(content = NewLeague, example = json!({"id": "week-2"})), responses((status = CREATED, body = OwnLeague)))]
async fn again(
    Organiser(actor): Organiser,
    State(parts): State<Parts>,
    league: LeagueHandle,
    JsonBody(mut fields): JsonBody<Map<String, Value>>,
) -> Answer<(StatusCode, Json<OwnLeague>)> {
    let view = league.view();
    if view.record.transport.is_some() {
        let message =
            text!("A classic room cannot be run again. Make a new one with `gnumber league room`, or NewRoom.");
        return Err(Refusal::bad_request(message).into());
    }
    let mut audience = Audience::take(&mut fields)?;
    let has_players = view.course.is_some() || view.seats.players().next().is_some();
    if has_players && audience.course.is_none() {
        audience.from.get_or_insert(view.info.settings.id.to_string());
    }
    make(&parts, view.info.settings.clone().with(&fields)?, audience, &actor).await
}

/// The settings that can change in a league that exists.
#[derive(ToSchema)]
pub(super) struct Timing {
    pub(super) pace_ms: Option<u64>,
    pub(super) deadline_ms: Option<u64>,
}

impl Timing {
    pub(super) fn read(fields: &Map<String, Value>, current: Settings) -> Result<Self, Refusal> {
        let wanted = current.with(fields)?;
        if let Some(key) = fields.keys().find(|&key| key != "pace_ms" && key != "deadline_ms") {
            return Err(Refusal::bad_request(text!(
                "{key} cannot change once a league exists. Only `pace_ms` and `deadline_ms` can; for others, run the \
                 league again.",
                key = quoted(key)
            )));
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
    Organiser(actor): Organiser,
    league: LeagueHandle,
    JsonBody(fields): JsonBody<Map<String, Value>>,
) -> Answer<Json<OwnLeague>> {
    let Timing { pace_ms, deadline_ms } = Timing::read(&fields, league.view().info.settings.clone())?;
    league.change(actor, Change::Retime { pace_ms, deadline_ms }).await?;
    Ok(Json(league.view().for_organiser()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Confirmation {
    /// The id again.
    confirm: Option<String>,
}

impl Confirmation {
    pub(super) fn check(&self, id: &str) -> Result<(), Refusal> {
        let message = || text!("Deleting cannot be undone. To go ahead, add ?confirm={id}", id);
        if self.confirm.as_deref() == Some(id) { Ok(()) } else { Err(Refusal::bad_request(message())) }
    }
}

/// Delete a league and all its rounds
///
/// A course that was made for its players goes with the last of its leagues and contests.
#[utoipa::path(delete, path = "/v1/leagues/{id}", tag = "organise", params(LeaguePath, Confirmation),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn delete(
    _: Owner,
    State(leagues): State<Arc<Registry>>,
    LeaguePath { id }: LeaguePath,
    Query(confirmation): Query<Confirmation>,
) -> Answer<Json<Done>> {
    // A damaged league can be deleted. A damaged contest has no league of its id, and is refused as any contest is.
    if let Err(refusal) = leagues.league(&id).await
        && (refusal.code == ErrorCode::NotFound || !leagues.is_damaged(&id))
    {
        return Err(refusal.into());
    }
    confirmation.check(&id)?;
    leagues.delete(&id, None, Actor::Organiser).await?;
    Ok(Json(Done {}))
}
