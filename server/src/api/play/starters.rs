//! Starter bots to download, with this server's address filled in.

use std::{
    io::{Cursor, Write},
    sync::Arc,
};

use axum::{
    extract::{Path, State, rejection::PathRejection},
    http::{HeaderMap, header},
    response::IntoResponse,
};
use gnumber_protocol::{Entry, ErrorCode, LeagueId, Refusal, ToText, Token};
use gnumber_sdk::starters::{self, Admission, File, Language, StarterError};
use serde::Deserialize;
use utoipa_axum::routes;
use zip::{CompressionMethod, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use crate::{
    api::{Answer, Lang, Organisers, Routes, Seating, answer::attachment, extract::Query, seating::Joinable},
    league::admission::unknown_token,
    net::Addresses,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(starter))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct StarterQuery {
    /// The league or contest that the bot plays in; `practice` by default.
    league: Option<String>,
}

/// A bot to start from
///
/// A zip file of a program that plays on this server, with one marked function to change. With `league` and a
/// player's token, it plays her seat. It follows `Accept-Language`.
#[utoipa::path(get, path = "/v1/starters/{language}", tag = "play",
    params(("language" = String, Path, description = "`python`, `rust`, `javascript`, `java`, `cpp`, `c` or `csharp`."), StarterQuery),
    responses((status = OK, description = "The starter's files", content_type = "application/zip")))]
async fn starter(
    State(addresses): State<Arc<Addresses>>,
    State(seating): State<Arc<Seating>>,
    State(organisers): State<Arc<Organisers>>,
    language: Result<Path<String>, PathRejection>,
    Query(query): Query<StarterQuery>,
    Lang(locale): Lang,
    headers: HeaderMap,
) -> Answer<impl IntoResponse> {
    let language: Language = (language.map(|Path(name)| name).unwrap_or_default().parse())
        .map_err(|error: StarterError| Refusal::new(ErrorCode::NotFound, error.to_text()))?;
    let mut league = query.league.filter(|id| !id.is_empty()).map(|id| id.parse::<LeagueId>()).transpose()?;

    // An organiser's token must never get into a file that is made to be handed round.
    let token = token_in(&headers).filter(|token| organisers.find(Some(token.into())).is_none());
    let mut admission = Admission::Name;
    if let Some(id) = &league {
        let target = seating.find(id).await;
        // No bot can join a hosted contest, so its starter practises, by the contest's rules.
        if matches!(&target, Ok(Joinable::Contest(contest)) if contest.view().is_hosted()) {
            league = None;
        }
        admission = admission_to(target, token)?;
    }

    let addresses = addresses.reached_at(headers.get(header::HOST).and_then(|host| host.to_str().ok()));
    let server = if language.speaks(&addresses.http_url) { &addresses.http_url } else { &addresses.tcp_url };
    let files = starters::files(language, Some(server), league.as_ref(), &admission, locale)
        .map_err(|error| Refusal::bad_request(error.to_text()))?;
    let zip = zip(&files).map_err(|error| Refusal::new(ErrorCode::Unavailable, error.to_string()))?;

    Ok(attachment(&format!("gnumber-{language}-bot.zip"), "application/zip", zip))
}

fn admission_to(target: Result<Joinable, Refusal>, token: Option<Token>) -> Result<Admission, Refusal> {
    let Some(token) = token else {
        return Ok(match target {
            Ok(Joinable::Contest(_)) => Admission::Roster,
            Ok(Joinable::League(league)) if league.view().info.settings.entry == Entry::Roster => Admission::Roster,
            // The league may be one that has yet to be made.
            _ => Admission::Name,
        });
    };
    let seat = match target? {
        Joinable::League(league) => league.view().seats.seat_of(&(&token).into()),
        Joinable::Contest(contest) => contest.view().seat_of((&token).into()),
    };
    seat.map(|_| Admission::Token(token)).ok_or_else(unknown_token)
}

fn token_in(headers: &HeaderMap) -> Option<Token> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Token::new(token.trim()))
}

/// Uncompressed: the largest starter is a few hundred kilobytes, and a download then costs no more than a copy.
fn zip(files: &[File]) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(&file.path, options)?;
        zip.write_all(file.text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
