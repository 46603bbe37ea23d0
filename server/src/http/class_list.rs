//! Seating a class from its list.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{Name, Refusal, Token};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    answer::Answer,
    extract::{Body, League, LeaguePath, Organiser, Query},
};
use crate::{
    class::{
        aliases,
        list::{self, CLASS_LIST_BYTES, ClassList, Seated, Student},
    },
    downloads::off_thread,
    hub::Hub,
    league::{Change, Enrolment, LeagueHandle, View},
    secret::new_token,
    store::Identity,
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

#[derive(Serialize, ToSchema)]
struct Handouts {
    /// In the list's order.
    players: Vec<Handout>,
    /// What to check: the rows that were skipped, and any encoding or column that was guessed.
    notes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Handout {
    seat: usize,
    /// The display name.
    name: Name,
    #[serde(flatten)]
    identity: Identity,
    token: Token,
    /// The player's own page, with the token in it.
    link: String,
}

/// Import a class list
///
/// The body is the file as it was saved: CSV or TSV with a header, or one name a line. Every student gets a seat, or
/// nobody does. The server keeps only hashes, so this is the one time that the tokens are shown.
#[utoipa::path(post, path = "/v1/leagues/{id}/roster", tag = "organise", params(LeaguePath, ImportQuery),
    security(("organiser" = [])), responses((status = OK, body = Handouts)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn import(
    _: Organiser,
    State(hub): State<Arc<Hub>>,
    League(league): League,
    Query(query): Query<ImportQuery>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Handouts>> {
    let ClassList { mut students, notes } = off_thread(move || list::read(&bytes)).await?;
    if query.show_names == Some(true) {
        list::show_real_names(&mut students);
    }
    // One at a time, or a double click would seat the class twice.
    let players = hub.exclusively(|hub| async move { enrol(&hub, &league, students).await }).await?;
    Ok(Json(Handouts { players, notes }))
}

fn seated(view: &View) -> Vec<Seated> {
    let records = view.roll.members().iter().map(|member| &member.record);
    let seated = records.map(|record| Seated {
        name: record.seat.name.clone(),
        identity: if record.seat.removed { Identity::default() } else { record.identity.clone() },
    });
    seated.collect()
}

async fn enrol(hub: &Hub, league: &LeagueHandle, students: Vec<Student>) -> Result<Vec<Handout>, Refusal> {
    let view = league.view();
    let seated = seated(&view);
    list::check_new(&students, &seated)?;
    let taken = seated.iter().map(|seat| &seat.name).chain(students.iter().filter_map(|student| student.name.as_ref()));
    let spare_names: Vec<Name> = aliases::fresh(taken).take(students.len()).collect();
    let handout = |(student, spare_name): (Student, Name)| {
        let token = new_token();
        let link = hub.addresses.personal_link(&view.info.settings.id, &token);
        Handout { seat: 0, name: student.name.unwrap_or(spare_name), identity: student.identity, token, link }
    };
    let mut handouts: Vec<Handout> = students.into_iter().zip(spare_names).map(handout).collect();

    // Seats are public, and in the list's order they would tell who is who.
    let order = aliases::shuffled((0..handouts.len()).collect());
    let enrolment = |&index: &usize| {
        let Handout { name, token, identity, .. } = &handouts[index];
        Enrolment::invited(name.clone(), token, identity.clone())
    };
    league.change(Change::Enrol(order.iter().map(enrolment).collect())).await?;
    for handout in &mut handouts {
        handout.seat = league.player((&handout.token).into())?.seat;
    }
    Ok(handouts)
}
