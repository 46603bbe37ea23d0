//! The organiser's way to make a room: the only way to make one that requires tokens.

use std::{ops::RangeInclusive, sync::Arc};

use axum::{Extension, Json, http::StatusCode};
use gnumber_protocol::{
    LeagueId, Refusal, Token,
    answers::{MadeRoom, RoomTeam},
    quoted, text,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    call::{Classic, served},
    plan::Plan,
    room::Maker,
    rooms::NewRoom,
};
use crate::{
    api::{
        Answer, Routes,
        extract::{JsonBody, Organiser},
    },
    course::{Course, NewStudent},
    model::{Identity, secret},
};

/// Shorter than a token may be, because secrets that a course has already handed out are.
const SECRET_CHARS: RangeInclusive<usize> = 6..=256;

pub(crate) fn routes(classic: Option<Arc<Classic>>) -> Routes {
    Routes::new().routes(routes!(create_room)).layer(Extension(classic))
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct RoomRequest {
    /// Its id as a league. By default, `room-` and its number.
    id: Option<LeagueId>,
    /// 1 (the default) or 2 a player.
    numbers: Option<u32>,
    /// Seconds a round, from 3 to 200; 60 by default.
    duration: Option<u32>,
    /// 0 (the default) is endless.
    rounds: u32,
    /// A cap of at most 200, built-in bots included; 0 (the default) is none.
    max_players: u32,
    /// Built-in bots to seat.
    bots: Vec<String>,
    /// Whether a submission must be signed with its seat's secret. It must if there are `teams`.
    tokens: bool,
    /// The first seats. Add more as to any league with a roster: a seat's token is its secret.
    teams: Vec<RoomTeam>,
}

/// Make a classic room
///
/// Needs `serve --classic`. The room waits to be started, like any league. The answer's `room` is its `roomid`.
#[utoipa::path(post, path = "/v1/rooms", tag = "organise", security(("organiser" = [])),
    request_body(content = RoomRequest, example = json!({"numbers": 2, "rounds": 400, "teams": [{"name": "ada"}]})),
    responses((status = CREATED, body = MadeRoom)))]
async fn create_room(
    Organiser(actor): Organiser,
    Extension(classic): Extension<Option<Arc<Classic>>>,
    JsonBody(request): JsonBody<RoomRequest>,
) -> Answer<(StatusCode, Json<MadeRoom>)> {
    let classic = served(classic)?;
    let RoomRequest { id, numbers, duration, rounds, max_players, bots, tokens, mut teams } = request;
    let plan = Plan {
        numbers,
        duration,
        user_count: max_players,
        round_count: rounds,
        manually_start: true,
        requires_tokens: tokens || !teams.is_empty(),
        bots,
    };
    let courses = &classic.rooms.services.courses;
    let mut course = None;
    if !teams.is_empty() {
        let course_id = id.clone().map_or_else(|| "room".parse(), Ok)?;
        course = Some(courses.create(course_of(course_id, &mut teams)?, &actor).await?);
    }
    let room = NewRoom { actor, id, course: course.clone(), ..NewRoom::new(plan, Maker::Organiser) };
    let room = classic.rooms.make(room).await;
    if let Some(course) = course.filter(|_| room.is_err()) {
        courses.delete_if_unused(&course.uid).await?;
    }
    let room = room?;
    Ok((StatusCode::CREATED, Json(MadeRoom { league: room.league.view().info.clone(), teams })))
}

/// A course that has each team as one student. A team that has no secret is given one.
fn course_of(id: LeagueId, teams: &mut [RoomTeam]) -> Result<Course, Refusal> {
    let mut course = Course::implicit(id);
    course.keeps_tokens = true;
    for team in teams {
        let token = team.secret.as_ref().map_or_else(secret::new_token, |given| Token::new(given.expose().trim()));
        let name = quoted(&team.name);
        if !SECRET_CHARS.contains(&token.expose().chars().count()) {
            let (least, most) = SECRET_CHARS.into_inner();
            let message = text!(
                "The secret of {name} must have {least} to {most} characters. Leave it out to get one.",
                name,
                least,
                most
            );
            return Err(Refusal::bad_request(message));
        }
        if course.student_with((&token).into()).is_some() {
            let message = text!(
                "The secret of {name} is another team's too, so each could play for the other. Leave it out to get \
                 one.",
                name
            );
            return Err(Refusal::bad_request(message));
        }
        team.secret = Some(token.clone());
        let name = Some(team.name.clone());
        course.add(
            NewStudent { name, identity: Identity::default(), section: None, team: None, token },
            &course.everyone(),
        )?;
    }
    Ok(course)
}
