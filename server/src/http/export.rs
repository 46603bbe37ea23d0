//! Files to download: a league's record, and the grade sheet.

use std::{collections::HashSet, sync::Arc};

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use gnumber_engine::record::Format;
use gnumber_protocol::Refusal;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    answer::Answer,
    extract::{League, LeaguePath, Organiser, Query},
};
use crate::{
    class::grades::{self, GradedLeague},
    connections::Slot,
    downloads::{self, off_thread},
    hub::Hub,
};

const CSV: &str = "text/csv; charset=utf-8";

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(export)).routes(routes!(grade_sheet))
}

/// `name` is made of league ids, which need no escaping.
fn attachment(name: &str, media_type: &str, body: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)], body.into()).into_response()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportQuery {
    /// `jsonl` (the default), `csv` or `classic`.
    format: Option<String>,
}

/// A league's record
///
/// Every round that has closed so far. `jsonl` has a `league` line, each `result` and a `rankings` line. `csv` has a
/// row for each seat that played each round. `classic` is the table of the classic offline game, and is refused for a
/// league with a wildcard or another factor than 0.618.
#[utoipa::path(get, path = "/v1/leagues/{id}/export", tag = "read", params(LeaguePath, ExportQuery),
    responses((status = OK, description = "The record.",
        content((String = "application/x-ndjson"), (String = "text/csv"), (String = "text/plain")))))]
async fn export(
    State(hub): State<Arc<Hub>>,
    Extension(slot): Extension<Arc<Slot>>,
    League(league): League,
    Query(query): Query<ExportQuery>,
) -> Answer<Response> {
    let format = query.format.map_or(Ok(Format::Jsonl), |format| format.parse())?;
    let media_type = match format {
        Format::Jsonl => "application/x-ndjson",
        Format::Csv => CSV,
        _ => "text/plain; charset=utf-8",
    };
    let name = format!("{}.{}", league.view().info.settings.id, format.extension());
    Ok(attachment(&name, media_type, Body::from_stream(downloads::export(&hub, league, format, slot.peer)?)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct GradesQuery {
    /// Ids with commas between them, such as `week-1,week-2`.
    leagues: String,
}

/// The grade sheet
///
/// CSV for Excel, with a row for each student: rank, score, participation and the mean percentile of distance to G.
/// Over several leagues, students are matched by student number, or else by name.
#[utoipa::path(get, path = "/v1/grades", tag = "organise", params(GradesQuery), security(("organiser" = [])),
    responses((status = OK, description = "The sheet.", body = String, content_type = "text/csv")))]
async fn grade_sheet(_: Organiser, State(hub): State<Arc<Hub>>, Query(query): Query<GradesQuery>) -> Answer<Response> {
    let mut seen = HashSet::new();
    let ids = query.leagues.split(',').map(str::trim).filter(|id| !id.is_empty() && seen.insert(*id));
    let leagues = ids.map(|id| hub.league(id)).collect::<Result<Vec<_>, _>>()?;
    let mut graded = Vec::new();
    for league in leagues {
        let view = league.view();
        graded.push(GradedLeague {
            id: view.info.settings.id.clone(),
            played: view.info.played,
            rankings: view.rankings(),
            identities: view.roll.members().iter().map(|member| member.record.identity.clone()).collect(),
            closeness: downloads::closeness(&league, &view).await?,
        });
    }
    let name = match &graded[..] {
        [] => return Err(Refusal::bad_request("Name the leagues to grade: ?leagues=week-1,week-2").into()),
        [only] => format!("{}-grades.csv", only.id),
        _ => "grades.csv".to_owned(),
    };
    Ok(attachment(&name, CSV, off_thread(move || Ok(grades::sheet(&graded))).await?))
}
