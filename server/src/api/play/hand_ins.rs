//! A student's hand-ins. Only her team and the organisers can read them.

use std::{collections::BTreeSet, sync::Arc};

use axum::{
    body::HttpBody,
    extract::{Path, Request, State},
    http::{HeaderMap, header},
    response::Response,
};
use gnumber_protocol::{
    ErrorCode, Refusal, ToText,
    answers::{HandInHistory, LatestVersion, Version},
    runner::{BotReport, Installed, UPLOAD_BYTES},
    text,
};
use gnumber_sdk::starters::{self, Language};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Lang, Organisers, Routes, Uploads,
        answer::attachment,
        body::{drain, time_for},
        extract::{Bearer, JsonBody, LeaguePath, OwnEntrantSeat, Query, SeatPath},
        uploads::Received,
    },
    contest::{Contest, Contests, Sender, Upload, read_file},
    model::Actor,
    net::{Addresses, off_thread},
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(put_code, latest_code))
        .routes(routes!(choose_start))
        .routes(routes!(code_file))
        .routes(routes!(go_back))
        .routes(routes!(hand_in_history))
        .routes(routes!(league_log))
        .routes(routes!(runners))
        .routes(routes!(python_starter))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CodeQuery {
    /// Such as `bot.py` or `my-bot.zip`. Its ending says what it is.
    filename: String,
    /// The file to start, by its path in the zip. The choice is remembered for her later hand-ins.
    start: Option<String>,
}

/// Hand in a bot
///
/// The body is the file, of at most 16 MiB. A runner then checks it. Until it is ready, her last ready version plays.
#[utoipa::path(put, path = "/v1/contests/{id}/players/{seat}/code", tag = "play", params(LeaguePath, SeatPath, CodeQuery),
    security(("player" = []), ("organiser" = [])), request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = LatestVersion)))]
async fn put_code(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    State(organisers): State<Arc<Organisers>>,
    State(uploads): State<Arc<Uploads>>,
    Bearer(token): Bearer,
    Query(CodeQuery { filename, start }): Query<CodeQuery>,
    request: Request,
) -> Answer<Json<LatestVersion>> {
    let actor = organisers.find(token);
    let sender = Sender::of(actor.as_ref());
    let began = Timestamp::now();
    let _in_time = match contest.ask(move |state| state.begin_upload(seat, sender, began)).await {
        Ok(admitted) => admitted,
        Err(refusal) => {
            // It takes none of the room for uploads, where it could push out one that began in time.
            let size = request.body().size_hint().lower().min(UPLOAD_BYTES as u64);
            drain(request, time_for(size)).await;
            return Err(refusal.into());
        }
    };
    let Received { bytes, permit, claim: _claim, .. } =
        uploads.receive::<UPLOAD_BYTES>(&contest.services, request).await?;
    let remembered = contest.view().entrants[seat].chosen_start();
    let upload =
        off_thread(move || Upload::inspect(&filename, bytes, start, remembered).inspect(|_| drop(permit))).await?;
    store(contest, seat, upload, began, actor).await
}

async fn store(
    contest: Arc<Contest>,
    seat: usize,
    upload: Upload,
    began: Timestamp,
    actor: Option<Actor>,
) -> Answer<Json<LatestVersion>> {
    let hand_in = contest.ask(move |state| {
        let version = state.hand_in(seat, Sender::of(actor.as_ref()), upload, began)?;
        if let Some(actor) = actor {
            state.log(&text!("hand in version {version} of {seat}", version, seat = state.describe(seat)), &actor);
        }
        Ok(())
    });
    hand_in.await?;
    latest_code(OwnEntrantSeat(seat), contest).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Start {
    /// One of her latest version's `other_starts`.
    start: String,
}

/// Choose the file that is started
///
/// Her latest files become a new version, which is checked as any is.
#[utoipa::path(put, path = "/v1/contests/{id}/players/{seat}/start", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), request_body = Start, responses((status = OK, body = LatestVersion)))]
async fn choose_start(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    State(organisers): State<Arc<Organisers>>,
    Bearer(token): Bearer,
    JsonBody(Start { start }): JsonBody<Start>,
) -> Answer<Json<LatestVersion>> {
    contest.view().check_is_hosted()?;
    let latest = contest.view().entrants[seat].hand_ins.last().ok_or_else(nothing_handed_in)?.shown.clone();
    hand_in_again(contest, seat, latest, Some(start), organisers.find(token)).await
}

/// Go back to an older version
///
/// Its files become a new version, which is checked as any is. It must be one that has passed its check.
#[utoipa::path(post, path = "/v1/contests/{id}/players/{seat}/code/{version}/again", tag = "play",
    params(LeaguePath, SeatPath, ("version" = u32, Path)), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = LatestVersion)))]
async fn go_back(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    State(organisers): State<Arc<Organisers>>,
    Bearer(token): Bearer,
    Path((_, _, version)): Path<(String, String, String)>,
) -> Answer<Json<LatestVersion>> {
    let version = version.parse().map_err(|_| Refusal::bad_request(text!("A version is a number, such as 3.")))?;
    let older = contest.view().usable_version(seat, version)?.clone();
    hand_in_again(contest, seat, older.shown, older.chosen_start, organisers.find(token)).await
}

async fn hand_in_again(
    contest: Arc<Contest>,
    seat: usize,
    earlier: Version,
    start: Option<String>,
    actor: Option<Actor>,
) -> Answer<Json<LatestVersion>> {
    let sender = Sender::of(actor.as_ref());
    let began = Timestamp::now();
    let _in_time = contest.ask(move |state| state.begin_upload(seat, sender, began)).await?;
    let file = read_file(&contest.services.store, &earlier.sha256).await?;
    let permit = contest.services.cpu.bulk.permit().await;
    let inspect = move || Upload::inspect(&earlier.filename, file.into(), start, None).inspect(|_| drop(permit));
    store(contest, seat, off_thread(inspect).await?, began, actor).await
}

fn nothing_handed_in() -> Refusal {
    Refusal::new(ErrorCode::NotFound, text!("Nothing has been handed in. PUT the file here, with ?filename=bot.py."))
}

/// Her latest hand-in, and what came of its check
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/code", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), responses((status = OK, body = LatestVersion)))]
async fn latest_code(OwnEntrantSeat(seat): OwnEntrantSeat, contest: Arc<Contest>) -> Answer<Json<LatestVersion>> {
    let HandInHistory { versions, playing, .. } = contest.view().history(seat)?;
    let mut version = versions.into_iter().next().ok_or_else(nothing_handed_in)?;
    let report = contest.report_of_check(seat, version.version).await?;
    version.problem = report.problem;
    Ok(Json(LatestVersion { version, log: report.log, playing }))
}

/// The file of one version
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/code/{version}", tag = "play",
    params(LeaguePath, SeatPath, ("version" = u32, Path)), security(("player" = []), ("organiser" = [])),
    responses((status = OK, content_type = "application/octet-stream")))]
async fn code_file(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    Path((_, _, wanted)): Path<(String, String, String)>,
) -> Answer<Response> {
    let versions = contest.view().history(seat)?.versions;
    let unknown = || {
        Refusal::new(ErrorCode::NotFound, text!("There is no such version. She has {count}.", count = versions.len()))
    };
    let version = versions.iter().find(|version| version.version.to_string() == wanted).ok_or_else(unknown)?;
    let file = read_file(&contest.services.store, &version.sha256).await?;
    let name = version.filename.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
    Ok(attachment(&name, "application/octet-stream", file))
}

/// Her versions, and her latest leagues
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/hand-ins", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), responses((status = OK, body = HandInHistory)))]
async fn hand_in_history(OwnEntrantSeat(seat): OwnEntrantSeat, contest: Arc<Contest>) -> Answer<Json<HandInHistory>> {
    Ok(Json(contest.view().history(seat)?))
}

#[derive(Serialize, ToSchema)]
struct LeagueReport {
    /// Her seat in that league.
    seat: usize,
    #[serde(flatten)]
    report: BotReport,
}

/// What her bot printed in one league, whole and by round
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/logs/{league}", tag = "play",
    params(LeaguePath, SeatPath, ("league" = String, Path)), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = LeagueReport)))]
async fn league_log(
    OwnEntrantSeat(seat): OwnEntrantSeat,
    contest: Arc<Contest>,
    Path((_, _, league)): Path<(String, String, String)>,
) -> Answer<Json<LeagueReport>> {
    let view = contest.view();
    let group = view.leagues_played_by(seat).into_iter().find(|group| *group.id == league);
    let Some(in_league) = group.and_then(|group| group.seat_of(seat)) else {
        let message = text!("Her bot has played no such league. The ladder forgets those that no longer count.");
        return Err(Refusal::new(ErrorCode::NotFound, message).into());
    };
    Ok(Json(LeagueReport { seat: in_league, report: contest.report_of_league(seat, &league).await? }))
}

#[derive(Serialize, ToSchema)]
struct Runners {
    /// How many are there now.
    runners: usize,
    /// Each has a `name` and a `version`, as the packages do.
    languages: BTreeSet<Installed>,
    /// Those that every runner with Python has.
    python_packages: Vec<Installed>,
}

/// What the runners can play
#[utoipa::path(get, path = "/v1/runners", tag = "read", responses((status = OK, body = Runners)))]
async fn runners(State(contests): State<Arc<Contests>>) -> Json<Runners> {
    let runners = Vec::from_iter(contests.runners.all().iter().map(|runner| runner.info.clone()));
    let with_python = runners.iter().filter(|runner| runner.languages.iter().any(|language| language.name == "python"));
    let common = with_python.map(|runner| runner.python_packages.clone()).reduce(|mut common, packages| {
        common.retain(|package| packages.iter().any(|other| other.name == package.name));
        common
    });
    let languages = runners.iter().flat_map(|runner| runner.languages.clone()).collect();
    Json(Runners { runners: runners.len(), languages, python_packages: common.unwrap_or_default() })
}

/// The Python starter's one file, to be edited in a page
#[utoipa::path(get, path = "/v1/starters/python/bot.py", tag = "pages",
    responses((status = OK, body = String, content_type = "text/plain")))]
async fn python_starter(
    State(addresses): State<Arc<Addresses>>,
    Lang(locale): Lang,
    headers: HeaderMap,
) -> Answer<String> {
    let addresses = addresses.reached_at(headers.get(header::HOST).and_then(|host| host.to_str().ok()));
    let files = starters::files(Language::Python, Some(&addresses.http_url), None, &starters::Admission::Name, locale);
    let files = files.map_err(|error| Refusal::bad_request(error.to_text()))?;
    Ok(files.into_iter().filter(|file| file.path == Language::Python.bot_file()).map(|file| file.text).collect())
}
