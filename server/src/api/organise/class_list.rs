//! Seating a class from its list.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use axum::{Json, extract::State};
use gnumber_protocol::{
    ErrorCode, Name, Refusal, Token,
    answers::{Handout, Import, ListedStudent, SeatedStudent},
};
use gnumber_sheets::class_list::{self, CLASS_LIST_BYTES, Choices, ClassList, Picks, Remembered, Student};
use utoipa_axum::routes;

use crate::{
    api::{
        self, Answer, Routes,
        extract::{Body, LeaguePath, Organiser, Query},
    },
    contest::Contests,
    league::{Actor, Change, LeagueHandle, View},
    model::{Person, secret::new_token},
    net::off_thread,
    roster::{
        aliases,
        seating::{self, Place, Plan, Seated},
    },
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(preview)).routes(routes!(import))
}

pub(super) fn routes_without_seats() -> Routes {
    Routes::new().routes(routes!(read))
}

/// Show how a class list is understood
///
/// As the preview, for a league or a contest that is yet to be made.
#[utoipa::path(post, path = "/v1/roster/preview", tag = "organise", params(Picks, Choices),
    security(("organiser" = [])), responses((status = OK, body = Import)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn read(
    _: Organiser,
    Query(picks): Query<Picks>,
    Query(choices): Query<Choices>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Import>> {
    Ok(Json(off_thread(move || describe(&bytes, &picks, choices, &[])).await?))
}

/// Show what importing a class list would do
///
/// Takes the same as the import, and changes nothing. If the file is a table that cannot be imported as it is, the
/// answer still shows how it was read, and `problem` says what to pick or mend.
#[utoipa::path(post, path = "/{id}/roster/preview", tag = "organise", params(LeaguePath, Picks, Choices),
    security(("organiser" = [])), responses((status = OK, body = Import)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn preview(
    _: Organiser,
    league: LeagueHandle,
    Query(picks): Query<Picks>,
    Query(choices): Query<Choices>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Import>> {
    let seated = seated(&league.view())?;
    Ok(Json(off_thread(move || describe(&bytes, &picks, choices, &seated)).await?))
}

fn describe(bytes: &[u8], picks: &Picks, choices: Choices, seated: &[Seated]) -> Result<Import, Refusal> {
    let ClassList { table, students, notes, .. } = class_list::read(bytes, picks, choices, &Remembered::default())?;
    let mut answer = Import { table, notes, ..Import::default() };
    answer.problem = students.and_then(|all| plan(seated, &all, &mut answer)).err().map(|refusal| refusal.message);
    Ok(answer)
}

/// Import a class list
///
/// The body is the file as it was saved: .xlsx, .xls, .ods, CSV, TSV, or one name a line. Every new student gets a
/// seat, or nobody does. Those who have a seat keep it, with their tokens. The server keeps only hashes, so this is the
/// one time that the new tokens are shown.
#[utoipa::path(post, path = "/{id}/roster", tag = "organise", params(LeaguePath, Picks, Choices),
    security(("organiser" = [])), responses((status = OK, body = Import)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn import(
    Organiser(actor): Organiser,
    State(handouts): State<Arc<api::Handouts>>,
    State(contests): State<Arc<Contests>>,
    league: LeagueHandle,
    Query(picks): Query<Picks>,
    Query(choices): Query<Choices>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Import>> {
    let nobody = |refusal: Refusal| Refusal::new(refusal.code, format!("{refusal} Nobody was imported."));
    let ClassList { table, students, notes, .. } =
        off_thread(move || class_list::read(&bytes, &picks, choices, &Remembered::default())).await?;
    let students = students.map_err(nobody)?;
    let leagues = Arc::clone(&handouts.leagues);
    let roster = league.clone();
    let seat = async move {
        let (view, mut answer) = (league.view(), Import { table, notes, ..Import::default() });
        let plan = plan(&seated(&view)?, &students, &mut answer).map_err(nobody)?;
        let left = plan.missing.iter().map(|&(seat, _)| seat).filter(|_| choices.remove_missing);
        let mut changed_seats: BTreeSet<usize> = left.collect();
        answer.players = carry_out(&handouts, &league, &view, &students, plan, choices, actor).await?;
        // Those who join a team, or return after a removal.
        changed_seats.extend(answer.players.iter().map(|handout| handout.seat).filter(|&seat| seat < view.info.seats));
        Ok((answer, changed_seats))
    };
    // One at a time, or a double click would seat the class twice.
    let (mut answer, changed_seats) = leagues.exclusively(|_| seat).await?;
    for seat in changed_seats {
        // The new tokens must reach the teacher, whatever happens here.
        if let Err(refusal) = contests.follow(roster.clone(), seat).await {
            answer.notes.push(format!("The change to seat {seat} may wait for the next heat: {refusal}"));
        }
    }
    Ok(Json(answer))
}

fn seated(view: &View) -> Result<Vec<Seated>, Refusal> {
    if view.is_finished() {
        let message = "This has finished, and takes no more players. Run it again under a new id.";
        return Err(Refusal::new(ErrorCode::NotRunning, message));
    }
    let seated = view.seats.all().iter().map(|seat| Seated {
        name: seat.record.seat.name.clone(),
        people: seat.record.people.iter().map(|person| person.identity.clone()).collect(),
        is_removed: seat.record.seat.removed,
    });
    Ok(seated.collect())
}

/// Plans the seats, and describes the plan in `answer`.
fn plan(seated: &[Seated], students: &[Student], answer: &mut Import) -> Result<Plan, Refusal> {
    let mut plan = seating::plan(students, seated)?;
    let listed = |(student, &place): (&Student, &Place)| ListedStudent {
        row: student.line,
        name: match place {
            Place::Keeps(seat) | Place::Joins(seat) => Some(seated[seat].name.clone()),
            Place::New(index) => plan.new_seats[index].clone(),
        },
        identity: student.identity.clone(),
        new: !matches!(place, Place::Keeps(_)),
    };
    answer.students = students.iter().zip(&plan.places).map(listed).collect();
    let missing = plan.missing.iter().map(|&(seat, member)| (seat, &seated[seat].name, &seated[seat].people[member]));
    answer.missing = missing
        .map(|(seat, name, identity)| SeatedStudent { seat, name: name.clone(), identity: identity.clone() })
        .collect();
    answer.new_seats = plan.new_seats.len();
    answer.notes.append(&mut plan.notes);
    Ok(plan)
}

/// Returns the new students' handouts, in the list's order.
async fn carry_out(
    handouts: &api::Handouts,
    league: &LeagueHandle,
    view: &View,
    students: &[Student],
    plan: Plan,
    choices: Choices,
    actor: Actor,
) -> Result<Vec<Handout>, Refusal> {
    let taken = view.seats.all().iter().map(|seat| &seat.record.seat.name).chain(plan.new_seats.iter().flatten());
    let spare_names: Vec<Name> = aliases::fresh(taken).take(plan.new_seats.len()).collect();
    let names = plan.new_seats.into_iter().zip(spare_names).map(|(name, spare)| name.unwrap_or(spare));
    let mut new_seats: Vec<_> = names.map(|name| (name, Vec::new())).collect();
    let mut changed_seats = BTreeMap::<usize, Vec<Person>>::new();
    let people_of = |seat: usize| view.seats.all()[seat].record.people.clone();
    // From the back, so that taking a member out does not move the next one.
    for &(seat, member) in plan.missing.iter().rev().filter(|_| choices.remove_missing) {
        changed_seats.entry(seat).or_insert_with(|| people_of(seat)).remove(member);
    }
    let mut tokens: Vec<Token> = Vec::new();
    for (student, place) in students.iter().zip(plan.places) {
        let (identity, token) = (student.identity.clone(), new_token());
        match place {
            Place::Keeps(_) => continue,
            Place::New(index) => new_seats[index].1.push((identity, token.clone())),
            Place::Joins(seat) => {
                changed_seats
                    .entry(seat)
                    .or_insert_with(|| people_of(seat))
                    .push(Person::new(identity, (&token).into()));
            }
        }
        tokens.push(token);
    }

    // This goes first, since it is the only step that can be refused.
    if !new_seats.is_empty() {
        // Seats are public, and in the list's order they would tell who is who.
        let order = aliases::shuffled((0..new_seats.len()).collect());
        let shuffled: Vec<_> = order.into_iter().map(|index: usize| new_seats[index].clone()).collect();
        handouts.seat(league, &shuffled, actor.clone()).await?;
    }
    let emptied: Vec<usize> =
        changed_seats.extract_if(.., |_, people| people.is_empty()).map(|(seat, _)| seat).collect();
    let removal = (!emptied.is_empty()).then_some(Change::Remove(emptied));
    let changes: Vec<Change> =
        changed_seats.into_iter().map(|(seat, people)| Change::SetPeople { seat, people }).chain(removal).collect();
    for change in changes {
        league.change(actor.clone(), change).await?;
    }
    let view = league.view();
    tokens.into_iter().map(|token| handouts.of(&view, token)).collect()
}
