//! Courses and their students. The routes about class lists, tokens and the log are those of a league.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    http::StatusCode,
};
use gnumber_protocol::{
    LeagueId,
    answers::{CourseInfo, Courses, Handout, StudentChange, Students, TeamChange},
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{leagues::Confirmation, tokens::Recipients};
use crate::{
    api::{
        Answer, Json, Routes,
        answer::Done,
        extract::{JsonBody, LeaguePath, Organiser, Owner, Query},
        roster::{Roster, TypedStudent},
    },
    contest::Contests,
    course::Course,
    league::Services,
    model::Actor,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_courses, create_course)).routes(routes!(show_course, delete_course))
}

/// Their paths begin with `/{id}`.
pub(super) fn student_routes() -> Routes {
    Routes::new()
        .routes(routes!(list_students, add_student))
        .routes(routes!(change_student))
        .routes(routes!(reissue_for_student))
        .routes(routes!(change_team))
}

/// The courses
#[utoipa::path(get, path = "/v1/courses", tag = "organise", security(("organiser" = [])),
    responses((status = OK, body = Courses)))]
async fn list_courses(_: Organiser, State(services): State<Arc<Services>>) -> Answer<Json<Courses>> {
    let mut courses = Vec::new();
    for course in services.courses.all().await? {
        courses.push(services.courses.info(&course).await?);
    }
    Ok(Json(Courses { courses }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewCourse {
    id: String,
}

/// Make a course
#[utoipa::path(post, path = "/v1/courses", tag = "organise", security(("organiser" = [])), request_body = NewCourse,
    responses((status = CREATED, body = CourseInfo)))]
async fn create_course(
    Organiser(actor): Organiser,
    State(services): State<Arc<Services>>,
    JsonBody(NewCourse { id }): JsonBody<NewCourse>,
) -> Answer<(StatusCode, Json<CourseInfo>)> {
    let course = services.courses.create(Course::new(id.parse::<LeagueId>()?), &actor).await?;
    Ok((StatusCode::CREATED, Json(services.courses.info(&course).await?)))
}

/// One course, with its leagues and contests
#[utoipa::path(get, path = "/v1/courses/{id}", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = CourseInfo)))]
async fn show_course(
    _: Organiser,
    State(services): State<Arc<Services>>,
    LeaguePath { id }: LeaguePath,
) -> Answer<Json<CourseInfo>> {
    let course = services.courses.named(&id).await?;
    Ok(Json(services.courses.info(&course).await?))
}

/// Delete a course
///
/// Its students' names, numbers and code go with it, and so do all its leagues and contests.
#[utoipa::path(delete, path = "/v1/courses/{id}", tag = "organise", params(LeaguePath, Confirmation),
    security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn delete_course(
    _: Owner,
    State(services): State<Arc<Services>>,
    State(leagues): State<Arc<Registry>>,
    State(contests): State<Arc<Contests>>,
    LeaguePath { id }: LeaguePath,
    Query(confirmation): Query<Confirmation>,
) -> Answer<Json<Done>> {
    let courses = Arc::clone(&services.courses);
    let uid = courses.uid_of(&id).await?;
    confirmation.check(&id)?;
    // The course itself goes last, so that a deletion that was cut short can be done again.
    let delete = async move {
        let contents = courses.contents(&uid).await?;
        for contest in contents.contests {
            contests.delete(&contest).await?;
        }
        for league in contents.leagues {
            leagues.delete(&league, None, Actor::Organiser).await?;
        }
        Ok(courses.delete(&uid).await?)
    };
    services.to_the_end(delete).await?;
    Ok(Json(Done {}))
}

/// The students and the teams of a course
#[utoipa::path(get, path = "/{id}/students", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = Students)))]
async fn list_students(_: Organiser, roster: Roster) -> Answer<Json<Students>> {
    let (_, course) = roster.draft()?;
    Ok(Json(course.rows()))
}

/// Add a student
///
/// She gets a seat in every league and contest of the course that has not finished. This is the one time that her token
/// is shown. If a removed student has her number, that one comes back, with a new token.
#[utoipa::path(post, path = "/{id}/students", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body = TypedStudent, responses((status = OK, body = Handout)))]
async fn add_student(
    Organiser(actor): Organiser,
    roster: Roster,
    JsonBody(student): JsonBody<TypedStudent>,
) -> Answer<Json<Handout>> {
    Ok(Json(roster.add(student.parse()?, actor).await?))
}

/// Correct, move, remove or restore a student
///
/// A change of team or section holds for what has not finished. The others hold everywhere.
#[utoipa::path(patch, path = "/{id}/students/{student}", tag = "organise", params(LeaguePath, ("student" = usize, Path)),
    security(("organiser" = [])), request_body = StudentChange, responses((status = OK, body = Done)))]
async fn change_student(
    Organiser(actor): Organiser,
    roster: Roster,
    Path((_, student)): Path<(String, String)>,
    JsonBody(change): JsonBody<StudentChange>,
) -> Answer<Json<Done>> {
    roster
        .change(actor, move |course, _| Ok((course.change_student(course.find_student(&student)?, change)?, ())))
        .await?;
    Ok(Json(Done {}))
}

/// Issue a new token for a student
///
/// The old one stops working. The server keeps only a hash, so this is the one time that the token is shown.
#[utoipa::path(post, path = "/{id}/students/{student}/token", tag = "organise",
    params(LeaguePath, ("student" = usize, Path)), security(("organiser" = [])), responses((status = OK, body = Handout)))]
async fn reissue_for_student(
    Organiser(actor): Organiser,
    roster: Roster,
    Path((_, student)): Path<(String, String)>,
) -> Answer<Json<Handout>> {
    let (_, course) = roster.draft()?;
    let recipient = Recipients { students: vec![course.find_student(&student)?], guests: Vec::new() };
    Ok(Json(recipient.reissue(roster, actor).await?.remove(0)))
}

/// Rename, remove or restore a team
#[utoipa::path(patch, path = "/{id}/teams/{team}", tag = "organise", params(LeaguePath, ("team" = usize, Path)),
    security(("organiser" = [])), request_body = TeamChange, responses((status = OK, body = Done)))]
async fn change_team(
    Organiser(actor): Organiser,
    roster: Roster,
    Path((_, team)): Path<(String, String)>,
    JsonBody(change): JsonBody<TeamChange>,
) -> Answer<Json<Done>> {
    roster.change(actor, move |course, _| Ok((course.change_team(course.find_team(&team)?, change)?, ()))).await?;
    Ok(Json(Done {}))
}
