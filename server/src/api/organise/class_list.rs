//! Seating a class from its list.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{
    Name, Refusal,
    answers::{Handout, Handouts},
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        self, Answer, Routes,
        extract::{Body, LeaguePath, Organiser, Query},
    },
    league::{Actor, LeagueHandle, View},
    model::{Identity, secret::new_token},
    net::off_thread,
    registry::Registry,
    roster::{
        aliases,
        list::{self, CLASS_LIST_BYTES, ClassList, Seated, Student},
    },
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(import))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ImportQuery {
    /// Use the real name where the list gives no display name. By default, one is made up.
    show_names: Option<bool>,
}

/// Import a class list
///
/// The body is the file as it was saved: CSV or TSV with a header, or one name a line. Every student gets a seat, or
/// nobody does. The server keeps only hashes, so this is the one time that the tokens are shown.
#[utoipa::path(post, path = "/{id}/roster", tag = "organise", params(LeaguePath, ImportQuery),
    security(("organiser" = [])), responses((status = OK, body = Handouts)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn import(
    Organiser(actor): Organiser,
    State(leagues): State<Arc<Registry>>,
    State(handouts): State<Arc<api::Handouts>>,
    league: LeagueHandle,
    Query(query): Query<ImportQuery>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Handouts>> {
    let ClassList { mut students, notes } = off_thread(move || list::read(&bytes)).await?;
    if query.show_names == Some(true) {
        list::show_real_names(&mut students);
    }
    // One at a time, or a double click would seat the class twice.
    let players = leagues.exclusively(|_| async move { enrol(&handouts, &league, students, actor).await }).await?;
    Ok(Json(Handouts { players, notes }))
}

fn seated(view: &View) -> Vec<Seated> {
    let records = view.seats.all().iter().map(|seat| &seat.record);
    let seated = records.map(|record| Seated {
        name: record.seat.name.clone(),
        identity: if record.seat.removed { Identity::default() } else { record.identity() },
    });
    seated.collect()
}

async fn enrol(
    handouts: &api::Handouts,
    league: &LeagueHandle,
    students: Vec<Student>,
    actor: Actor,
) -> Result<Vec<Handout>, Refusal> {
    let seated = seated(&league.view());
    list::check_new(&students, &seated)?;
    let taken = seated.iter().map(|seat| &seat.name).chain(students.iter().filter_map(|student| student.name.as_ref()));
    let spare_names: Vec<Name> = aliases::fresh(taken).take(students.len()).collect();
    let seat =
        |(student, spare): (Student, Name)| (student.name.unwrap_or(spare), vec![(student.identity, new_token())]);
    let seats: Vec<_> = students.into_iter().zip(spare_names).map(seat).collect();

    // Seats are public, and in the list's order they would tell who is who.
    let shuffled: Vec<_> =
        aliases::shuffled((0..seats.len()).collect()).into_iter().map(|index: usize| seats[index].clone()).collect();
    handouts.seat(league, &shuffled, actor).await?;
    let view = league.view();
    seats.into_iter().flat_map(|(_, people)| people).map(|(_, token)| handouts.of(&view, token)).collect()
}
