//! The players: who they are, what the organiser can do to them, and the log of it.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{
    Name,
    answers::{Log, Roster, RosterRow},
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Routes,
        answer::Done,
        extract::{JsonBody, LeaguePath, Organiser, SeatNumber, SeatPath},
    },
    contest::Contests,
    league::{Change, LeagueHandle},
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(roster)).routes(routes!(rename, remove)).routes(routes!(log))
}

/// Every seat, with real names and student numbers
#[utoipa::path(get, path = "/{id}/roster", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Roster)))]
async fn roster(_: Organiser, league: LeagueHandle) -> Json<Roster> {
    let view = league.view();
    let players = view.seats.all().iter().enumerate().map(|(seat, served)| RosterRow {
        seat,
        name: served.record.seat.name.clone(),
        identity: served.record.identity(),
        members: served.record.people.iter().map(|person| person.identity.clone()).collect(),
        builtin: served.is_builtin(),
        removed: served.record.seat.removed,
    });
    Json(Roster { code: view.record.code.clone(), players: players.collect() })
}

#[derive(Deserialize, ToSchema)]
pub(super) struct NewName {
    pub(super) name: String,
}

/// Rename a player
#[utoipa::path(patch, path = "/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), request_body = NewName, responses((status = OK, body = Done)))]
async fn rename(
    State(contests): State<Arc<Contests>>,
    Organiser(actor): Organiser,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
    JsonBody(NewName { name }): JsonBody<NewName>,
) -> Answer<Json<Done>> {
    league.change(actor, Change::Rename { seat, name: name.parse::<Name>()? }).await?;
    contests.follow(league, seat).await?;
    Ok(Json(Done {}))
}

/// Remove a player
///
/// Her token stops working. She is listed last in the rankings, without her name. If she is added again with
/// the same student number, she gets her seat and her score back.
#[utoipa::path(delete, path = "/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn remove(
    State(contests): State<Arc<Contests>>,
    Organiser(actor): Organiser,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
) -> Answer<Json<Done>> {
    league.change(actor, Change::Remove(vec![seat])).await?;
    contests.follow(league, seat).await?;
    Ok(Json(Done {}))
}

/// What the organiser has done here
#[utoipa::path(get, path = "/{id}/log", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Log)))]
async fn log(State(contests): State<Arc<Contests>>, _: Organiser, league: LeagueHandle) -> Answer<Json<Log>> {
    Ok(Json(Log { entries: contests.actions(league).await? }))
}
