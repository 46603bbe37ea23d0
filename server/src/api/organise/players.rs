//! The seats of a league or a contest: who they are, and what the organiser can do to them.

use gnumber_protocol::{
    Name,
    answers::{self, Log, RosterRow},
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        answer::Done,
        extract::{JsonBody, LeaguePath, Organiser, SeatPath},
        roster::{Roster, RosterSeat, check_name_is_free},
    },
    league::Change,
    model::Actor,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(roster)).routes(routes!(rename, remove)).routes(routes!(restore))
}

pub(super) fn log_route() -> Routes {
    Routes::new().routes(routes!(log))
}

/// Every seat, with real names and student numbers
#[utoipa::path(get, path = "/{id}/roster", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = answers::Roster)))]
async fn roster(_: Organiser, roster: Roster) -> Json<answers::Roster> {
    // In this order, so that the course has everyone whom the seats name.
    let seats = roster.seats();
    let class = roster.class();
    let mut players = Vec::new();
    for (seat, RosterSeat { holder, occupant }) in seats.into_iter().enumerate() {
        let members = Vec::from_iter(occupant.people.into_iter().map(|person| person.identity));
        let students = class.as_ref().zip(holder.as_ref()).map(|((class, course), holder)| course.shown(class, holder));
        players.push(RosterRow {
            seat,
            name: occupant.name,
            identity: members.first().cloned().unwrap_or_default(),
            builtin: holder.is_none() && members.is_empty(),
            members,
            students: students.unwrap_or_default(),
            removed: occupant.is_removed,
        });
    }
    Json(answers::Roster {
        code: roster.league().and_then(|league| league.view().record.code.clone()),
        course: class.as_ref().map(|(_, course)| course.id.clone()),
        section: class.and_then(|(class, _)| class.section),
        players,
    })
}

#[derive(Deserialize, ToSchema)]
pub(super) struct NewName {
    pub(super) name: String,
}

/// Rename a player
///
/// A student or a team is renamed in the whole course.
#[utoipa::path(patch, path = "/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), request_body = NewName, responses((status = OK, body = Done)))]
async fn rename(
    Organiser(actor): Organiser,
    roster: Roster,
    path: SeatPath,
    JsonBody(NewName { name }): JsonBody<NewName>,
) -> Answer<Json<Done>> {
    let seats = roster.seats();
    let seat = path.among(seats.len())?;
    let name: Name = name.parse()?;
    if let Some(league) = roster.league().filter(|_| seats[seat].holder.is_none()) {
        league.change(actor, Change::Rename { seat, name }).await?;
    } else if let Some(owner) = seats[seat].holder.as_ref().map(|holder| holder.owner) {
        roster.check_is_open_to_orders()?;
        check_name_is_free(&seats, &name)?;
        roster.change(actor, move |course, _| Ok((course.rename(owner, name)?, ()))).await?;
    }
    Ok(Json(Done {}))
}

/// Remove a player
///
/// A student or a team is removed from the whole course. Her token stops working, and she is listed last in the
/// rankings, without her name. Nothing is lost: `restore` undoes it.
#[utoipa::path(delete, path = "/{id}/players/{seat}", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn remove(Organiser(actor): Organiser, roster: Roster, path: SeatPath) -> Answer<Json<Done>> {
    set_removed(&roster, &path, true, actor).await
}

/// Undo a removal
///
/// She has her token, her name and her scores back, also in what has finished.
#[utoipa::path(post, path = "/{id}/players/{seat}/restore", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn restore(Organiser(actor): Organiser, roster: Roster, path: SeatPath) -> Answer<Json<Done>> {
    set_removed(&roster, &path, false, actor).await
}

async fn set_removed(roster: &Roster, path: &SeatPath, is_removed: bool, actor: Actor) -> Answer<Json<Done>> {
    let mut seats = roster.seats();
    let seat = path.among(seats.len())?;
    if let Some(holder) = seats.swap_remove(seat).holder {
        roster.check_is_open_to_orders()?;
        let change = roster.change(actor, move |course, class| {
            let action = if is_removed { course.remove(holder.owner) } else { course.restore_seat(class, &holder)? };
            Ok((action, ()))
        });
        change.await?;
    } else if let Some(league) = roster.league() {
        league.change(actor, Change::SetRemoved { seat, is_removed }).await?;
    }
    Ok(Json(Done {}))
}

/// What the organiser has done here
#[utoipa::path(get, path = "/{id}/log", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Log)))]
async fn log(_: Organiser, roster: Roster) -> Answer<Json<Log>> {
    Ok(Json(Log { entries: roster.services.store.actions(&roster.uid()).await? }))
}
