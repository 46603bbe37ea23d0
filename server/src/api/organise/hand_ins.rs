//! The hand-ins of a whole class.

use std::{
    io::{self, Seek, Write},
    sync::Arc,
};

use axum::{
    body::Body,
    extract::{Path, Request, State},
    response::Response,
};
use bytes::Bytes;
use gnumber_protocol::{
    ErrorCode, Refusal, Text,
    answers::{HandIns, Identity, ImportedCode, ImportedSubmission},
    runner::PlayedJob,
    text,
};
use gnumber_runner::{Download, Limits, Submission};
use jiff::Timestamp;
use serde::Deserialize;
use tokio_util::io::ReaderStream;
use utoipa::ToSchema;
use utoipa_axum::routes;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use gnumber_sheets::class_list::Directory;

use crate::{
    api::{
        Answer, Json, Routes, Uploads,
        answer::{Done, attachment},
        extract::{EntrantSeat, JsonBody, LeaguePath, Organiser, SeatPath},
        uploads::Received,
    },
    contest::{Contest, ContestView, Entrant, Sender, Upload, read_file, refusal_of},
    model::limits,
    net::off_thread,
};

/// The name of each file that comes from a download.
const IMPORTED: &str = "submission.zip";

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(hand_ins))
        .routes(routes!(all_code, import_code))
        .routes(routes!(extend, end_extension))
        .routes(routes!(played_job))
}

/// Who has handed in, and what failed
#[utoipa::path(get, path = "/v1/contests/{id}/hand-ins", tag = "organise", params(LeaguePath),
    security(("organiser" = [])), responses((status = OK, body = HandIns)))]
async fn hand_ins(_: Organiser, contest: Arc<Contest>) -> Answer<Json<HandIns>> {
    contest.view().check_is_hosted()?;
    Ok(Json(contest.ask(|state| Ok(state.overview())).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Extension {
    /// In RFC 3339, such as `2026-03-09T18:00:00+01:00`.
    until: String,
}

/// Give one seat more time to hand in
///
/// The final waits for her. Everyone else's hand-ins close at `closes_at` all the same.
#[utoipa::path(put, path = "/v1/contests/{id}/players/{seat}/extension", tag = "organise", params(LeaguePath, SeatPath),
    security(("organiser" = [])), request_body = Extension, responses((status = OK, body = Done)))]
async fn extend(
    Organiser(actor): Organiser,
    EntrantSeat(seat): EntrantSeat,
    contest: Arc<Contest>,
    JsonBody(Extension { until }): JsonBody<Extension>,
) -> Answer<Json<Done>> {
    let no_time = |_| Refusal::bad_request(text!("Give `until` with its time zone, as in 2026-03-09T18:00:00+01:00."));
    let until = until.parse().map_err(no_time)?;
    contest.ask(move |state| state.extend(seat, Some(until), &actor)).await?;
    Ok(Json(Done {}))
}

/// Take an extension back
#[utoipa::path(delete, path = "/v1/contests/{id}/players/{seat}/extension", tag = "organise",
    params(LeaguePath, SeatPath), security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn end_extension(
    Organiser(actor): Organiser,
    EntrantSeat(seat): EntrantSeat,
    contest: Arc<Contest>,
) -> Answer<Json<Done>> {
    contest.ask(move |state| state.extend(seat, None, &actor)).await?;
    Ok(Json(Done {}))
}

/// What a runner was given for one league
///
/// `gnumber contest replay` plays it again from this. The answer may change in any release.
#[utoipa::path(get, path = "/v1/contests/{id}/leagues/{league}/job", tag = "organise",
    params(LeaguePath, ("league" = String, Path)), security(("organiser" = [])), responses((status = OK, body = Object)))]
async fn played_job(
    _: Organiser,
    contest: Arc<Contest>,
    Path((_, league)): Path<(String, String)>,
) -> Answer<Json<PlayedJob>> {
    Ok(Json(contest.view().played_job(&league)?))
}

/// Everyone's code
///
/// A zip file with a folder for each seat. It holds the version that plays, or else her latest.
#[utoipa::path(get, path = "/v1/contests/{id}/code", tag = "organise", params(LeaguePath),
    security(("organiser" = [])), responses((status = OK, content_type = "application/zip")))]
async fn all_code(_: Organiser, contest: Arc<Contest>) -> Answer<Response> {
    let no_room = |error: io::Error| {
        Refusal::new(ErrorCode::Unavailable, text!("Cannot write the zip file: {error}.", error = error.to_string()))
    };
    let view = contest.view();
    view.check_is_hosted()?;
    // It is written to disk, since a class's code may not fit in memory.
    let mut zip = ZipWriter::new(tempfile::tempfile().map_err(no_room)?);
    for (seat, entrant) in Vec::from_iter(view.players()) {
        let Some(code) = entrant.code() else { continue };
        let path = format!("{seat}-{}/{}", folder_of(entrant), code.shown.filename);
        let file = read_file(&contest.services.store, &code.shown.sha256).await?;
        let add = move || {
            zip.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            zip.write_all(&file).map(|()| zip)
        };
        zip = off_thread(move || add().map_err(no_room)).await?;
    }
    let mut file = zip.finish().map_err(|error| no_room(error.into()))?;
    file.rewind().map_err(no_room)?;
    let body = Body::from_stream(ReaderStream::new(tokio::fs::File::from_std(file)));
    Ok(attachment(&format!("{}-code.zip", view.settings().id), "application/zip", body))
}

/// What follows the seat in the name of her folder, such as `frost-wren-20231234`: her display name and her number.
fn folder_of(entrant: &Entrant) -> String {
    let number = entrant.occupant.people.first().and_then(|person| person.identity.student_id.clone());
    let parts = Vec::from_iter([entrant.occupant.name.to_string()].into_iter().chain(number));
    parts.join("-").chars().take(56).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

/// Import a learning platform's download of submissions
///
/// The body is its zip file, of at most 64 MiB. Each submission that fits exactly one student becomes her next version,
/// unless she has handed in those files before.
#[utoipa::path(post, path = "/v1/contests/{id}/code", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body(content = String, content_type = "application/zip"), responses((status = OK, body = ImportedCode)))]
async fn import_code(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    State(uploads): State<Arc<Uploads>>,
    request: Request,
) -> Answer<Json<ImportedCode>> {
    let Received { bytes, permit, claim: _claim, .. } =
        uploads.receive::<{ limits::DOWNLOAD_BYTES }>(&contest.services, request).await?;
    let view = contest.view();
    view.check_is_hosted()?;
    let found = off_thread(move || split(&bytes, &view).inspect(|_| drop(permit))).await?;
    let import = contest.ask(move |state| {
        // Everyone is let in before anyone is stored, so that nobody is half imported.
        for seat in found.iter().filter_map(|(row, _)| row.seat) {
            drop(state.begin_upload(seat, Sender::Organiser, Timestamp::now())?);
        }
        let mut submissions = Vec::new();
        for (mut row, upload) in found {
            if let Some((seat, upload)) = row.seat.zip(upload) {
                let entrant = Arc::clone(&state.view().entrants[seat]);
                row.note = why_not_new(&entrant, &upload);
                if row.note.is_none() {
                    row.changed = state.hand_in(seat, Sender::Organiser, upload, Timestamp::now()).is_ok();
                    row.note = what_is_replaced(&entrant).filter(|_| row.changed);
                }
            }
            submissions.push(row);
        }
        let changed = submissions.iter().filter(|row| row.changed).count();
        state.log(&text!("import {changed} of {count} submissions", changed, count = submissions.len()), &actor);
        Ok(submissions)
    });
    Ok(Json(ImportedCode { submissions: import.await? }))
}

/// A download that is imported again must not put a student's old code over what she has handed in since.
fn why_not_new(entrant: &Entrant, upload: &Upload) -> Option<Text> {
    let same = entrant.hand_ins.iter().rfind(|earlier| upload.has_files_of(earlier))?.shown.version;
    let latest = entrant.hand_ins.len();
    Some(if same as usize == latest {
        text!("It is the same as her latest version, {same}.", same)
    } else {
        text!("It is the same as her version {same}. Her newer version {latest} is kept.", same, latest)
    })
}

/// A download does not say reliably when she submitted, so only the teacher can tell which of the two is newer.
fn what_is_replaced(entrant: &Entrant) -> Option<Text> {
    let own = &entrant.code().filter(|code| code.shown.filename != IMPORTED)?.shown;
    Some(text!(
        "It replaces her version {version}, which she handed in here at {handed_in}. If that one is newer, hand it \
         in again for her.",
        version = own.version,
        handed_in = own.handed_in
    ))
}

/// Each submission, with its files unless it is left out.
fn split(zip: &Bytes, view: &ContestView) -> Result<Vec<(ImportedSubmission, Option<Upload>)>, Refusal> {
    let download = Download::from_zip(zip).map_err(refusal_of)?;
    let seats = seats_of(download.submissions(), view);
    let mut room = limits::DOWNLOAD_BYTES;
    let mut found = Vec::new();
    for (submission, &seat) in download.submissions().iter().zip(&seats) {
        let upload = match seat {
            None => Err(Refusal::bad_request(text!(
                "It fits nobody on the roster, or several students. Hand it in for the right one."
            ))),
            Some(_) if seats.iter().filter(|&&other| other == seat).count() > 1 => {
                Err(Refusal::bad_request(text!("Another one is for the same student or team. Hand the right one in.")))
            }
            Some(seat) => pack(&download, submission, &view.entrants[seat], &mut room),
        };
        let problem = upload.as_ref().err().map(|refusal| refusal.message.clone());
        found.push((
            ImportedSubmission { title: submission.title.clone(), seat, problem, changed: false, note: None },
            upload.ok(),
        ));
    }
    Ok(found)
}

/// `room` is how many bytes the whole download may still unpack to.
fn pack(download: &Download, submission: &Submission, entrant: &Entrant, room: &mut usize) -> Result<Upload, Refusal> {
    let file = download.files(submission, Limits::UPLOAD).map_err(refusal_of)?.zip();
    let too_much = || Refusal::bad_request(text!("The download unpacks to too much. Import it in parts."));
    *room = room.checked_sub(file.len()).ok_or_else(too_much)?;
    Upload::inspect(IMPORTED, file.into(), None, entrant.chosen_start())
}

/// By submission: the seat of the one student whom it fits.
fn seats_of(submissions: &[Submission], view: &ContestView) -> Vec<Option<usize>> {
    let mut people = Vec::new();
    for (seat, entrant) in view.players() {
        people.extend(entrant.occupant.people.iter().map(|person| (seat, &person.identity)));
    }
    let directory = Directory::new(people.iter().map(|&(_, identity)| identity));
    let seat_of = |identity: &Identity| directory.find(identity).map(|person| people[person].0);
    let mut seats = Vec::new();
    for submission in submissions {
        let author = author_of(submission);
        let seat = by_own_folder(submission, view)
            .or_else(|| seat_of(&author))
            .or_else(|| by_team(&author, view))
            .or_else(|| by_student_number(submission, &people))
            .or_else(|| seat_of(&in_any_order(&author)));
        seats.push(seat);
    }
    seats
}

/// Our own download starts each folder with a seat, which may be one of another contest.
fn by_own_folder(submission: &Submission, view: &ContestView) -> Option<usize> {
    let (_, folder) = submission.title.split_once('-').filter(|(seat, _)| seat.parse::<usize>().is_ok())?;
    the_only(view.players().filter(|(_, entrant)| folder_of(entrant) == folder).map(|(seat, _)| seat))
}

fn by_team(author: &Identity, view: &ContestView) -> Option<usize> {
    let name = letters_of(author.real_name.as_deref()?);
    let teams = view.players().filter_map(|(seat, entrant)| Some((seat, entrant.occupant.team_title.as_deref()?)));
    the_only(teams.filter(|(_, title)| letters_of(title) == name).map(|(seat, _)| seat))
}

fn by_student_number(submission: &Submission, people: &[(usize, &Identity)]) -> Option<usize> {
    let numbers = people.iter().filter_map(|(seat, person)| Some((*seat, person.student_id.as_deref()?)));
    the_only(numbers.filter(|(_, number)| submission.mentions(number)).map(|(seat, _)| seat))
}

/// Some sites put the family name first. A name that is written as Canvas writes it is looked up in any order.
fn in_any_order(author: &Identity) -> Identity {
    Identity { real_name: author.real_name.as_deref().map(letters_of), ..Identity::default() }
}

fn letters_of(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The seat, if they are all the same.
fn the_only(mut seats: impl Iterator<Item = usize>) -> Option<usize> {
    let first = seats.next()?;
    seats.all(|seat| seat == first).then_some(first)
}

fn author_of(Submission { title, real_name, login, platform_id, .. }: &Submission) -> Identity {
    // A plain folder may be named after her name, her number or her login.
    let plain = (real_name.is_none() && login.is_none() && platform_id.is_none()).then(|| title.clone());
    Identity {
        real_name: real_name.clone().or(plain.clone()),
        student_id: plain.clone(),
        login: login.clone().or(plain),
        platform_id: platform_id.clone(),
        ..Identity::default()
    }
}
