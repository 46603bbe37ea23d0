//! The grade sheet, to download.

use std::{collections::HashSet, sync::Arc};

use axum::{extract::State, response::Response};
use gnumber_protocol::Refusal;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Routes,
        answer::{CSV, attachment},
        extract::{Organiser, Query},
    },
    grades::{self, Closeness, GradedLeague},
    net::off_thread,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(grade_sheet))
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
async fn grade_sheet(
    _: Organiser,
    State(leagues): State<Arc<Registry>>,
    Query(query): Query<GradesQuery>,
) -> Answer<Response> {
    let mut seen = HashSet::new();
    let ids: Vec<_> = query.leagues.split(',').map(str::trim).filter(|id| !id.is_empty() && seen.insert(*id)).collect();
    let mut graded = Vec::new();
    for id in ids {
        let league = leagues.league(id).await?;
        let view = league.view();
        graded.push(GradedLeague {
            id: view.info.settings.id.clone(),
            played: view.info.played,
            rankings: view.rankings(),
            identities: view.seats.all().iter().map(|seat| seat.record.identity()).collect(),
            closeness: league.fold(&view, Closeness::default(), Closeness::record).await?,
        });
    }
    let name = match &graded[..] {
        [] => return Err(Refusal::bad_request("Name the leagues to grade: ?leagues=week-1,week-2").into()),
        [only] => format!("{}-grades.csv", only.id),
        _ => "grades.csv".to_owned(),
    };
    Ok(attachment(&name, CSV, off_thread(move || Ok(grades::sheet(&graded))).await?))
}
