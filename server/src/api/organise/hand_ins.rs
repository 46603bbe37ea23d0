//! The hand-ins of a whole class.

use std::{
    io::{self, Seek, Write},
    sync::Arc,
};

use axum::{
    Json,
    body::Body,
    extract::{Request, State},
    response::Response,
};
use bytes::Bytes;
use futures_util::stream;
use gnumber_protocol::{
    ErrorCode, Refusal,
    answers::{HandIns, Identity, ImportedCode, ImportedSubmission},
};
use gnumber_runner::{Download, Limits, Submission};
use jiff::Timestamp;
use serde::Deserialize;
use tokio::io::AsyncReadExt;
use utoipa::ToSchema;
use utoipa_axum::routes;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use gnumber_sheets::class_list::Directory;

use crate::{
    api::{
        Answer, Routes, Uploads,
        answer::{Done, attachment},
        extract::{JsonBody, LeaguePath, Organiser, SeatNumber, SeatPath},
        uploads::Received,
    },
    contest::{
        Contest,
        hosted::{
            Hosting,
            hand_ins::{Sender, Upload, admit, hand_in, read_file, refusal_of},
        },
    },
    league::View,
    model::{SeatRecord, limits},
    net::off_thread,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(hand_ins))
        .routes(routes!(all_code, import_code))
        .routes(routes!(extend, end_extension))
}

/// Who has handed in, and what failed
#[utoipa::path(get, path = "/v1/contests/{id}/hand-ins", tag = "organise", params(LeaguePath),
    security(("organiser" = [])), responses((status = OK, body = HandIns)))]
async fn hand_ins(_: Organiser, contest: Arc<Contest>, State(hosting): State<Arc<Hosting>>) -> Answer<Json<HandIns>> {
    Ok(Json(hosting.overview(&contest).await?))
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
    SeatNumber(seat): SeatNumber,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
    JsonBody(Extension { until }): JsonBody<Extension>,
) -> Answer<Json<Done>> {
    let no_time = |_| Refusal::bad_request("Give `until` with its time zone, as in 2026-03-09T18:00:00+01:00.");
    hosting.extend(&contest, seat, Some(until.parse().map_err(no_time)?), actor).await?;
    Ok(Json(Done {}))
}

/// Take an extension back
#[utoipa::path(delete, path = "/v1/contests/{id}/players/{seat}/extension", tag = "organise",
    params(LeaguePath, SeatPath), security(("organiser" = [])), responses((status = OK, body = Done)))]
async fn end_extension(
    Organiser(actor): Organiser,
    SeatNumber(seat): SeatNumber,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
) -> Answer<Json<Done>> {
    hosting.extend(&contest, seat, None, actor).await?;
    Ok(Json(Done {}))
}

/// Everyone's code
///
/// A zip file with a folder for each seat. It holds the version that plays, or else her latest.
#[utoipa::path(get, path = "/v1/contests/{id}/code", tag = "organise", params(LeaguePath),
    security(("organiser" = [])), responses((status = OK, content_type = "application/zip")))]
async fn all_code(_: Organiser, contest: Arc<Contest>, State(hosting): State<Arc<Hosting>>) -> Answer<Response> {
    let no_room =
        |error: io::Error| Refusal::new(ErrorCode::Unavailable, format!("Cannot write the zip file: {error}."));
    let (roster, store) = (contest.roster.view(), &contest.roster.services().store);
    let seats = Vec::from_iter(roster.seats.players().map(|(seat, _)| seat));
    let versions = hosting.with(&contest, |ledger, _| {
        let chosen = |seat| ledger.playing(seat).map(|bot| ledger.version(bot)).or(ledger.versions(seat).last());
        Ok(Vec::from_iter(seats.into_iter().filter_map(|seat| Some((seat, chosen(seat)?.clone())))))
    });
    // On disk, since a class's code may not fit in memory.
    let mut zip = ZipWriter::new(tempfile::tempfile().map_err(no_room)?);
    for (seat, version) in versions.await? {
        let path = format!("{}/{}", folder_of(seat, &roster.seats.all()[seat].record), version.filename);
        let file = read_file(store, &version.sha256).await?;
        let add = move || {
            zip.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            zip.write_all(&file).map(|()| zip)
        };
        zip = off_thread(move || add().map_err(no_room)).await?;
    }
    let mut file = zip.finish().map_err(|error| no_room(error.into()))?;
    file.rewind().map_err(no_room)?;
    let pieces = stream::try_unfold(tokio::fs::File::from_std(file), async |mut file| {
        let mut piece = Vec::with_capacity(1 << 16);
        io::Result::Ok((file.read_buf(&mut piece).await? > 0).then_some((piece, file)))
    });
    Ok(attachment(&format!("{}-code.zip", roster.info.settings.id), "application/zip", Body::from_stream(pieces)))
}

/// Such as `3-frost-wren-20231234`: the seat, the name on the board, and her student number.
fn folder_of(seat: usize, record: &SeatRecord) -> String {
    let numbers = record.people.iter().take(1).filter_map(|person| person.identity.student_id.clone());
    let parts = Vec::from_iter([seat.to_string(), record.seat.name.to_string()].into_iter().chain(numbers));
    parts.join("-").chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

/// Import a learning platform's download of submissions
///
/// The body is its zip file, of at most 64 MiB. Each submission that fits exactly one student becomes her next version.
#[utoipa::path(post, path = "/v1/contests/{id}/code", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    request_body(content = String, content_type = "application/zip"), responses((status = OK, body = ImportedCode)))]
async fn import_code(
    Organiser(actor): Organiser,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
    State(uploads): State<Arc<Uploads>>,
    request: Request,
) -> Answer<Json<ImportedCode>> {
    let upload = uploads.receive::<{ limits::DOWNLOAD_BYTES }>(contest.roster.services(), request);
    let (Received { bytes, permit, claim: _claim, .. }, roster) = (upload.await?, contest.roster.view());
    let found = off_thread(move || split(&bytes, &roster).inspect(|_| drop(permit))).await?;
    let import = hosting.with(&contest, |ledger, terms| {
        let now = Timestamp::now();
        // Everyone is let in before anyone is stored, so that nobody is half imported.
        for (row, _) in &found {
            row.seat.map_or(Ok(()), |seat| admit(ledger, terms, seat, Sender::Organiser, now))?;
        }
        let store = |(row, upload): (ImportedSubmission, Option<Upload>)| {
            row.seat.zip(upload).map(|(seat, upload)| hand_in(ledger, seat, upload, now));
            row
        };
        Ok(Vec::from_iter(found.into_iter().map(store)))
    });
    let submissions = import.await?;
    let taken = submissions.iter().filter(|row| row.problem.is_none()).count();
    contest.log(format!("import {taken} of {} submissions", submissions.len()), Vec::new(), actor).await?;
    Ok(Json(ImportedCode { submissions }))
}

/// Each submission, with its files unless it is left out.
fn split(zip: &Bytes, roster: &View) -> Result<Vec<(ImportedSubmission, Option<Upload>)>, Refusal> {
    let download = Download::from_zip(zip).map_err(refusal_of)?;
    let seats = seats_of(download.submissions(), roster);
    let mut room = limits::DOWNLOAD_BYTES;
    let take = |(submission, seat): (&Submission, &Result<usize, &str>)| {
        let upload = seat.map_err(Refusal::bad_request).and_then(|seat| {
            if seats.iter().filter(|&&other| other == Ok(seat)).count() > 1 {
                return Err(Refusal::bad_request(
                    "Another one is for the same student or team. Hand the right one in.",
                ));
            }
            let file = download.files(submission, Limits::UPLOAD).map_err(refusal_of)?.zip();
            let too_much = || Refusal::bad_request("The download unpacks to too much. Import it in parts.");
            room = room.checked_sub(file.len()).ok_or_else(too_much)?;
            Upload::inspect("submission.zip", file.into())
        });
        let problem = upload.as_ref().err().map(|refusal| refusal.message.clone());
        (ImportedSubmission { title: submission.title.clone(), seat: seat.ok(), problem }, upload.ok())
    };
    Ok(download.submissions().iter().zip(&seats).map(take).collect())
}

/// By submission: the seat of the one student whom it fits, or why there is none.
fn seats_of(submissions: &[Submission], roster: &View) -> Vec<Result<usize, &'static str>> {
    let people =
        roster.seats.players().flat_map(|(seat, record)| record.people.iter().map(move |person| (seat, person)));
    let people = Vec::from_iter(people);
    let author = |Submission { title, real_name, login, platform_id, .. }: &Submission| {
        // A plain folder may be named after her name, her number or her login.
        let plain = (real_name.is_none() && login.is_none() && platform_id.is_none()).then(|| title.clone());
        Identity {
            real_name: real_name.clone().or(plain.clone()),
            student_id: plain.clone(),
            login: login.clone().or(plain),
            platform_id: platform_id.clone(),
            ..Identity::default()
        }
    };
    let directory = Directory::new(people.iter().map(|(_, person)| &person.identity));
    let unsure = "It fits nobody on the roster, or several students. Hand it in for the right one.";
    submissions.iter().map(|submission| Ok(people[directory.find(&author(submission)).ok_or(unsure)?].0)).collect()
}
