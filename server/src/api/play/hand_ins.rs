//! A student's hand-ins. Only her team and the organisers can read them.

use std::{collections::BTreeSet, sync::Arc};

use axum::{
    Json,
    extract::{Path, Request, State},
    response::Response,
};
use gnumber_protocol::{
    ErrorCode, Refusal,
    answers::{HandInHistory, LatestVersion},
    runner::{BotReport, Installed, UPLOAD_BYTES},
};
use gnumber_sdk::starters::{self, Language};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Organisers, Routes, Uploads,
        answer::attachment,
        extract::{Bearer, LeaguePath, OwnSeat, Query, SeatPath},
        uploads::Received,
    },
    contest::{
        Contest,
        hosted::{
            Hosting,
            hand_ins::{Sender, Upload, admit, check_subject, hand_in, read_file, read_report},
        },
    },
    net::off_thread,
};

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(put_code, latest_code)).routes(routes!(code_file));
    let routes = routes.routes(routes!(hand_in_history)).routes(routes!(league_log));
    routes.routes(routes!(runners)).routes(routes!(python_starter))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CodeQuery {
    /// Such as `bot.py` or `my-bot.zip`. Its ending says what it is.
    filename: String,
}

/// Hand in a bot
///
/// The body is the file, of at most 16 MiB. A runner then checks it. Until it is ready, her last ready version plays.
#[utoipa::path(put, path = "/v1/contests/{id}/players/{seat}/code", tag = "play", params(LeaguePath, SeatPath, CodeQuery),
    security(("player" = []), ("organiser" = [])), request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = LatestVersion)))]
#[expect(clippy::too_many_arguments, reason = "each is an extractor")]
async fn put_code(
    OwnSeat(seat): OwnSeat,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
    State(organisers): State<Arc<Organisers>>,
    State(uploads): State<Arc<Uploads>>,
    Bearer(token): Bearer,
    Query(CodeQuery { filename }): Query<CodeQuery>,
    request: Request,
) -> Answer<Json<LatestVersion>> {
    let actor = organisers.find(token);
    let sender = if actor.is_some() { Sender::Organiser } else { Sender::Entrant };
    // The body is read first, because most clients take no answer until they have sent it.
    let Received { bytes, arrived, permit, claim: _claim, .. } =
        uploads.receive::<UPLOAD_BYTES>(contest.roster.services(), request).await?;
    hosting.with(&contest, move |ledger, terms| admit(ledger, terms, seat, sender, arrived)).await?;
    let upload = off_thread(move || Upload::inspect(&filename, bytes).inspect(|_| drop(permit))).await?;
    let store = hosting.with(&contest, move |ledger, terms| {
        admit(ledger, terms, seat, sender, arrived)?;
        Ok(hand_in(ledger, seat, upload, arrived).version)
    });
    let version = store.await?;
    if let Some(actor) = actor {
        contest.log_about(seat, &format!("hand in version {version}"), actor).await?;
    }
    latest_code(OwnSeat(seat), contest, State(hosting)).await
}

/// Her latest hand-in, and what came of its check
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/code", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), responses((status = OK, body = LatestVersion)))]
async fn latest_code(
    OwnSeat(seat): OwnSeat,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
) -> Answer<Json<LatestVersion>> {
    let HandInHistory { versions, playing, .. } = hosting.history(&contest, seat).await?;
    let nothing =
        || Refusal::new(ErrorCode::NotFound, "Nothing has been handed in. PUT the file here, with ?filename=bot.py.");
    let mut version = versions.into_iter().next().ok_or_else(nothing)?;
    let report = read_report(&contest, &check_subject(version.version), seat).await?;
    version.problem = report.problem;
    Ok(Json(LatestVersion { version, log: report.log, playing }))
}

/// The file of one version
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/code/{version}", tag = "play",
    params(LeaguePath, SeatPath, ("version" = u32, Path)), security(("player" = []), ("organiser" = [])),
    responses((status = OK, content_type = "application/octet-stream")))]
async fn code_file(
    OwnSeat(seat): OwnSeat,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
    Path((_, _, wanted)): Path<(String, String, String)>,
) -> Answer<Response> {
    let versions = hosting.history(&contest, seat).await?.versions;
    let unknown =
        || Refusal::new(ErrorCode::NotFound, format!("There is no such version. She has {}.", versions.len()));
    let version = versions.iter().find(|version| version.version.to_string() == wanted).ok_or_else(unknown)?;
    let file = read_file(&contest.roster.services().store, &version.sha256).await?;
    let name = version.filename.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
    Ok(attachment(&name, "application/octet-stream", file))
}

/// Her versions, and her latest leagues
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/hand-ins", tag = "play", params(LeaguePath, SeatPath),
    security(("player" = []), ("organiser" = [])), responses((status = OK, body = HandInHistory)))]
async fn hand_in_history(
    OwnSeat(seat): OwnSeat,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
) -> Answer<Json<HandInHistory>> {
    Ok(Json(hosting.history(&contest, seat).await?))
}

/// Her bot's stderr in one league
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/logs/{league}", tag = "play",
    params(LeaguePath, SeatPath, ("league" = String, Path)), security(("player" = []), ("organiser" = [])),
    responses((status = OK, description = "`problem` and `log`", body = Object)))]
async fn league_log(
    OwnSeat(seat): OwnSeat,
    contest: Arc<Contest>,
    State(hosting): State<Arc<Hosting>>,
    Path((_, _, league)): Path<(String, String, String)>,
) -> Answer<Json<BotReport>> {
    let has_played = hosting.with(&contest, move |ledger, _| {
        let hers = ledger
            .leagues()
            .values()
            .find(|played| *played.id == league && played.results().any(|(bot, _)| bot.seat == seat));
        let message = "Her bot has played no such league. The ladder forgets those that no longer count.";
        hers.map(|played| played.id.clone()).ok_or_else(|| Refusal::new(ErrorCode::NotFound, message))
    });
    Ok(Json(read_report(&contest, &has_played.await?, seat).await?))
}

#[derive(Serialize, ToSchema)]
struct Runners {
    /// How many are there now.
    runners: usize,
    /// Each has a `name` and a `version`, as the packages do.
    #[schema(value_type = Vec<Object>)]
    languages: BTreeSet<Installed>,
    /// Those that every runner with Python has.
    #[schema(value_type = Vec<Object>)]
    python_packages: Vec<Installed>,
}

/// What the runners can play
#[utoipa::path(get, path = "/v1/runners", tag = "read", responses((status = OK, body = Runners)))]
async fn runners(State(hosting): State<Arc<Hosting>>) -> Json<Runners> {
    let runners = hosting.runners.all();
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
async fn python_starter() -> String {
    let files = starters::files(Language::Python, None, None, &starters::Admission::Name).unwrap_or_default();
    files.into_iter().filter(|file| file.path == Language::Python.bot_file()).map(|file| file.text).collect()
}
