//! New tokens for players. A student has one token, so a new one works in all her leagues and contests.

use std::{collections::HashSet, sync::Arc};

use gnumber_protocol::{
    ErrorCode, Refusal, Token,
    answers::{Handout, Handouts},
    parse_object, text,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        extract::{Body, LeaguePath, Organiser, Query, SeatPath},
        roster::{Roster, RosterOf, RosterSeat},
    },
    league::Change,
    model::{Actor, NewToken, Person, secret::new_token},
};

/// Room for the tokens of the largest class.
const TOKENS_BYTES: usize = 1 << 20;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(reissue_all)).routes(routes!(check_tokens))
}

pub(super) fn seat_route() -> Routes {
    Routes::new().routes(routes!(reissue))
}

/// Those who are to get new tokens.
#[derive(Default)]
pub(super) struct Recipients {
    pub(super) students: Vec<usize>,
    pub(super) guests: Vec<Person>,
}

impl Recipients {
    fn add_seat(&mut self, roster: &Roster, seat: RosterSeat) {
        match seat.holder.zip(roster.class()) {
            _ if seat.occupant.is_removed => {}
            Some((holder, (class, course))) => self.students.extend(course.shown(&class, &holder)),
            None => self.guests.extend(seat.occupant.people),
        }
    }

    pub(super) async fn reissue(self, roster: Roster, actor: Actor) -> Result<Vec<Handout>, Refusal> {
        let services = Arc::clone(&roster.services);
        services.to_the_end(async move { self.reissue_now(&roster, actor).await }).await
    }

    async fn reissue_now(self, roster: &Roster, actor: Actor) -> Result<Vec<Handout>, Refusal> {
        let mut handouts = Vec::new();
        let mut tokens = Vec::new();
        if !self.students.is_empty() {
            let students = self.students.clone();
            let (course, new) = roster.change(actor.clone(), move |course, _| Ok(course.reissue(&students))).await?;
            for (&student, new) in self.students.iter().zip(&new) {
                handouts.push(roster.handout_for(&course, student, new.token.clone()));
            }
            tokens = new;
        }
        let guests: Arc<[_]> = self.guests.into_iter().map(|person| NewToken { person, token: new_token() }).collect();
        // A practice league is in no lookup, so the league that was named is told directly.
        if let Some(league) = roster.league().filter(|_| !guests.is_empty()) {
            league.change(actor.clone(), Change::Reissue(Arc::clone(&guests))).await?;
        }
        // Anyone may have brought her old token to an open league, where it must not go on working.
        tokens.extend(guests.iter().cloned());
        roster.leagues.reissue(tokens.into(), &actor).await?;
        for guest in guests.iter() {
            handouts.push(roster.handout(None, guest.token.clone())?);
        }
        Ok(handouts)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MemberQuery {
    /// Which of a team's members, counted from 0 as in the roster. By default, the first.
    member: Option<usize>,
}

/// Issue a new token for a player
///
/// The old one stops working. The server keeps only a hash, so this is the one time that the token is shown.
#[utoipa::path(post, path = "/{id}/players/{seat}/token", tag = "organise", params(LeaguePath, SeatPath, MemberQuery),
    security(("organiser" = [])), responses((status = OK, body = Handout)))]
async fn reissue(
    Organiser(actor): Organiser,
    roster: Roster,
    path: SeatPath,
    Query(MemberQuery { member }): Query<MemberQuery>,
) -> Answer<Json<Handout>> {
    let mut seats = roster.seats();
    let seat = path.among(seats.len())?;
    let mut everyone = Recipients::default();
    everyone.add_seat(&roster, seats.swap_remove(seat));
    let member = member.unwrap_or(0);
    let recipient = Recipients {
        students: Vec::from_iter(everyone.students.get(member).copied()),
        guests: Vec::from_iter(everyone.guests.get(member).cloned()),
    };
    let message = text!("Seat {seat} has no such player, so there is no token. See the roster.", seat);
    let handout = recipient.reissue(roster, actor).await?.pop();
    Ok(Json(handout.ok_or_else(|| Refusal::new(ErrorCode::NotFound, message))?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ChosenStudents {
    /// By their numbers in the course.
    students: Option<Vec<usize>>,
}

/// Issue a new token for every player
///
/// With `students` in the body, only for those.
#[utoipa::path(post, path = "/{id}/tokens", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body = Option<ChosenStudents>, responses((status = OK, body = Handouts)))]
async fn reissue_all(Organiser(actor): Organiser, roster: Roster, Body(body): Body) -> Answer<Json<Handouts>> {
    let chosen = if body.is_empty() { None } else { parse_object::<ChosenStudents>(&body)?.students };
    let mut recipients = Recipients::default();
    match (chosen, &roster.of) {
        (Some(chosen), _) => {
            let (_, course) = roster.draft()?;
            let mut seen = HashSet::new();
            for student in chosen.into_iter().filter(|&student| seen.insert(student)) {
                recipients.students.push(course.find_student(&student.to_string())?);
            }
        }
        (None, RosterOf::Course(course)) => recipients.students.extend(course.active()),
        (None, _) => {
            for seat in roster.seats() {
                recipients.add_seat(&roster, seat);
            }
        }
    }
    Ok(Json(Handouts { players: recipients.reissue(roster, actor).await?, notes: Vec::new() }))
}

#[derive(Deserialize, ToSchema)]
struct Tokens {
    tokens: Vec<Token>,
}

#[derive(Serialize, ToSchema)]
struct LiveTokens {
    /// In the same order.
    live: Vec<bool>,
}

/// Which of these tokens still work
#[utoipa::path(post, path = "/{id}/tokens/check", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body = Tokens, responses((status = OK, body = LiveTokens)))]
async fn check_tokens(_: Organiser, roster: Roster, Body(body): Body<TOKENS_BYTES>) -> Answer<Json<LiveTokens>> {
    let Tokens { tokens } = parse_object(&body)?;
    let mut of_students = HashSet::new();
    if let Some((_, course)) = roster.class() {
        of_students.extend(course.active().flat_map(|student| course.person(student).tokens()));
    }
    let is_live = |token: &Token| of_students.contains(&token.into()) || roster.seat_of(token.into()).is_some();
    Ok(Json(LiveTokens { live: tokens.iter().map(is_live).collect() }))
}
