//! Importing a class list into a course.

use gnumber_protocol::{Refusal, answers::Import, text};
use gnumber_sheets::class_list::{self, CLASS_LIST_BYTES, Choices, ClassList, Picks};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        extract::{Body, LeaguePath, Organiser, Query},
        roster::{Roster, RosterOf},
    },
    course::{Course, Imported},
    model::Class,
    net::off_thread,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(preview)).routes(routes!(import))
}

pub(super) fn routes_without_course() -> Routes {
    Routes::new().routes(routes!(read))
}

/// Show how a class list is understood
///
/// As the preview, for a course, a league or a contest that is yet to be made.
#[utoipa::path(post, path = "/v1/roster/preview", tag = "organise", params(Picks, Choices),
    security(("organiser" = [])), responses((status = OK, body = Import)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn read(
    _: Organiser,
    Query(picks): Query<Picks>,
    Query(choices): Query<Choices>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Import>> {
    let course = Course::new("preview".parse()?);
    Ok(Json(off_thread(move || try_out(&bytes, &picks, choices, course.everyone(), course, None)).await?))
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
    roster: Roster,
    Query(picks): Query<Picks>,
    Query(choices): Query<Choices>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Import>> {
    roster.check_is_open_to_orders()?;
    let (class, course) = roster.draft()?;
    Ok(Json(off_thread(move || try_out(&bytes, &picks, choices, class, course, Some(&roster))).await?))
}

fn try_out(
    bytes: &[u8],
    picks: &Picks,
    choices: Choices,
    class: Class,
    mut course: Course,
    roster: Option<&Roster>,
) -> Result<Import, Refusal> {
    let list = class_list::read(bytes, picks, choices, &course.last_import)?;
    let as_read = Import { table: list.table.clone(), notes: list.notes.clone(), ..Import::default() };
    let before = course.student_count();
    Ok(match carry_out(list, choices, &mut course, &class, roster) {
        Ok(Imported { mut answer, .. }) => {
            for row in &mut answer.students {
                row.student.take_if(|student| *student >= before);
            }
            answer
        }
        Err(problem) => Import { problem: Some(problem), ..as_read },
    })
}

/// Import a class list
///
/// The body is the file as it was saved: .xlsx, .xls, .ods, CSV, TSV, or one name a line. Every new student joins the
/// course, or nobody does. The others keep their tokens, and get the list's real names, teams and sections. The server
/// keeps only hashes, so this is the one time that the new tokens are shown.
#[utoipa::path(post, path = "/{id}/roster", tag = "organise", params(LeaguePath, Picks, Choices),
    security(("organiser" = [])), responses((status = OK, body = Import)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn import(
    Organiser(actor): Organiser,
    roster: Roster,
    Query(picks): Query<Picks>,
    Query(choices): Query<Choices>,
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Import>> {
    roster.check_is_open_to_orders()?;
    let remembered = roster.class().map(|(_, course)| course.last_import.clone()).unwrap_or_default();
    let list = off_thread(move || class_list::read(&bytes, &picks, choices, &remembered)).await?;
    let target = roster.clone();
    let change = roster.change(actor, move |course, class| {
        let nobody =
            |refusal: Refusal| Refusal { message: text!("{refusal} Nobody was imported.", refusal), ..refusal };
        let imported = carry_out(list, choices, course, class, Some(&target)).map_err(nobody)?;
        course.is_implicit &= !matches!(target.of, RosterOf::Course(_));
        let action = text!(
            "import {students} students, {new} of them new",
            students = imported.answer.students.len(),
            new = imported.tokens.len()
        );
        Ok((action, imported))
    });
    let (course, Imported { mut answer, tokens }) = change.await?;
    answer.players = tokens.into_iter().map(|(student, token)| roster.handout_for(&course, student, token)).collect();
    for league in roster.leagues.unfinished().iter().map(|league| league.view()) {
        if league.course.as_ref().is_some_and(|own| own.uid == course.uid) && league.has_unseated_students() {
            let id = &league.info.settings.id;
            answer.notes.push(text!("The league \"{id}\" is full, so some students have no seat in it.", id));
        }
    }
    Ok(Json(answer))
}

fn carry_out(
    list: ClassList,
    choices: Choices,
    course: &mut Course,
    class: &Class,
    roster: Option<&Roster>,
) -> Result<Imported, Refusal> {
    let ClassList { table, students, notes, remembered } = list;
    let before = course.student_count();
    let mut imported = course.import(&students?, &table, class, choices.remove_missing)?;
    roster.map_or(Ok(()), |roster| roster.check_newcomers_fit(course, class, before))?;
    course.last_import = remembered;
    imported.answer.table = table;
    imported.answer.notes.splice(..0, notes);
    Ok(imported)
}
