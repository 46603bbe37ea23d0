//! The teacher's sheets: grades, marks in a platform's gradebook, and tokens.

use std::{collections::HashSet, sync::Arc};

use axum::{extract::State, response::Response};
use gnumber_engine::Closeness;
use gnumber_protocol::{
    Name, Refusal,
    answers::{Handout, Marks},
    parse_object, text,
};
use gnumber_sheets::{
    class_list::{CLASS_LIST_BYTES, Picks},
    grades::{self, GradedContest, GradedLeague, GradedPerson, GradedSeat, Grades, Measure, Scale},
    spreadsheet::{self, Cell, Format},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Json, Routes,
        answer::attachment,
        extract::{Body, Organiser, Query},
    },
    contest::{Contest, Contests},
    league::{LeagueHandle, View},
    model::Person,
    net::off_thread,
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(grade_sheet)).routes(routes!(fill_marks)).routes(routes!(token_sheet))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Graded {
    /// Ids with commas between them, such as `week-1,week-2`.
    #[serde(default)]
    leagues: String,
    /// A contest's id, instead.
    contest: Option<String>,
}

impl Graded {
    fn ids(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.contest
            .as_ref()
            .unwrap_or(&self.leagues)
            .split(',')
            .map(str::trim)
            .filter(|id| !id.is_empty() && seen.insert(*id))
            .collect()
    }

    async fn grades(
        &self,
        leagues: &Registry,
        contests: &Contests,
        wants_percentiles: bool,
    ) -> Result<Grades, Refusal> {
        let ids = self.ids();
        if ids.is_empty() || self.contest.is_some() && (ids.len() > 1 || !self.leagues.is_empty()) {
            let message = text!("Name the leagues to grade, or one contest: ?leagues=week-1,week-2 or ?contest=final");
            return Err(Refusal::bad_request(message));
        }
        if self.contest.is_some() {
            return of_contest(&*contests.contest(ids[0]).await?, leagues, wants_percentiles).await;
        }
        let mut graded = Vec::new();
        for id in ids {
            let league = leagues.league(id).await?;
            let view = league.view();
            graded.push(GradedLeague {
                id: view.info.settings.id.clone(),
                section: view.record.class.as_ref().and_then(|class| class.section.clone()),
                played: view.info.played,
                is_finished: view.is_finished(),
                rankings: view.rankings(),
                seats: seats_of(&view),
                closeness: closeness(&league, &view, wants_percentiles).await?,
            });
        }
        off_thread(move || Ok(grades::of_leagues(&graded))).await
    }
}

async fn of_contest(contest: &Contest, leagues: &Registry, wants_percentiles: bool) -> Result<Grades, Refusal> {
    let view = contest.view();
    let mut seats = Vec::new();
    for entrant in view.entrants.iter() {
        let hand_in = entrant.playing().map(|hand_in| hand_in.content().to_owned());
        seats.push(graded_seat(&entrant.occupant.name, &entrant.occupant.people, hand_in));
    }
    let mut graded = GradedContest::new(view.rankings(), seats, view.settings().league.rounds);
    for group in Vec::from_iter(view.closed_groups()) {
        let league = leagues.league(&group.id).await?;
        let league_view = league.view();
        let closeness = closeness(&league, &league_view, wants_percentiles).await?;
        for (entrant, seat) in group.seats().filter(|&(entrant, _)| !view.is_excused(entrant, group.heat)) {
            let played = league_view.standings.tally(seat).played;
            graded.add(entrant, (seat, played, league_view.info.played), &closeness);
        }
    }
    graded.grades()
}

/// It takes every round to work out, so it is left empty unless it is wanted. A damaged league is refused either way.
async fn closeness(league: &LeagueHandle, view: &View, is_wanted: bool) -> Result<Closeness, Refusal> {
    if is_wanted {
        league.fold(view, Closeness::default(), Closeness::record).await
    } else {
        league.check_whole(view).await.map(|()| Closeness::default())
    }
}

fn seats_of(view: &View) -> Vec<GradedSeat> {
    view.seats.all().iter().map(|seat| graded_seat(&seat.record.seat.name, &seat.record.people, None)).collect()
}

fn graded_seat(name: &Name, people: &[Person], hand_in: Option<String>) -> GradedSeat {
    let people = people.iter().map(|person| GradedPerson {
        id: person.id.to_string(),
        identity: person.identity.clone(),
        section: person.section.clone(),
    });
    GradedSeat { name: name.clone(), people: people.collect(), hand_in }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FormatQuery {
    /// By default, CSV for Excel.
    #[serde(default)]
    #[param(inline)]
    format: Format,
}

async fn sheet(name: &str, format: Format, rows: Vec<Vec<Cell>>) -> Answer<Response> {
    let file = off_thread(move || spreadsheet::write(format, &rows)).await?;
    Ok(attachment(&format!("{name}.{}", format.extension()), format.media_type(), file))
}

/// The grade sheet
///
/// A row for each student: rank, score, participation and percentiles of distance to G. Each member of a team has a row.
#[utoipa::path(get, path = "/v1/grades", tag = "organise", params(Graded, FormatQuery), security(("organiser" = [])),
    responses((status = OK, description = "The sheet.", body = String, content_type = "text/csv")))]
async fn grade_sheet(
    _: Organiser,
    State(leagues): State<Arc<Registry>>,
    State(contests): State<Arc<Contests>>,
    Query(graded): Query<Graded>,
    Query(FormatQuery { format }): Query<FormatQuery>,
) -> Answer<Response> {
    let rows = graded.grades(&leagues, &contests, true).await?.rows();
    let name = if let [only] = graded.ids()[..] { format!("{only}-grades") } else { "grades".to_owned() };
    sheet(&name, format, rows).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ColumnQuery {
    /// The heading of the column to fill, with or without what the platform adds around it. If there is none, it is added.
    column: String,
}

/// Fill marks into a gradebook
///
/// The body is a learning platform's export of its gradebook. The answer has the same file with the marks in it, and
/// a workbook also as CSV. It says who got what, who gets no mark and who was not matched. The server keeps nothing.
#[utoipa::path(post, path = "/v1/gradebook", tag = "organise", params(Graded, ColumnQuery, Scale, Picks),
    security(("organiser" = [])), responses((status = OK, body = Marks)),
    request_body(content = String, content_type = "text/csv", example = "student id,name\n007,Ada Lovelace\n"))]
async fn fill_marks(
    _: Organiser,
    State(leagues): State<Arc<Registry>>,
    State(contests): State<Arc<Contests>>,
    Query(graded): Query<Graded>,
    (Query(ColumnQuery { column }), Query(scale), Query(picks)): (Query<ColumnQuery>, Query<Scale>, Query<Picks>),
    Body(bytes): Body<CLASS_LIST_BYTES>,
) -> Answer<Json<Marks>> {
    scale.check()?;
    let grades = graded.grades(&leagues, &contests, scale.by == Measure::Percentile).await?;
    Ok(Json(off_thread(move || grades::fill(&bytes, &picks, &column, scale, &grades)).await?))
}

#[derive(Deserialize, ToSchema)]
struct TokenSheet {
    players: Vec<Handout>,
}

/// Tokens as a sheet
///
/// The body has the `players` of an import, since the server keeps no tokens. The sheet has a row for each.
#[utoipa::path(post, path = "/v1/tokens/sheet", tag = "organise", params(FormatQuery), security(("organiser" = [])),
    request_body = TokenSheet,
    responses((status = OK, description = "The sheet.", body = String, content_type = "text/csv")))]
async fn token_sheet(
    _: Organiser,
    Query(FormatQuery { format }): Query<FormatQuery>,
    Body(body): Body<CLASS_LIST_BYTES>,
) -> Answer<Response> {
    let TokenSheet { players } = parse_object(&body)?;
    let has_emails = players.iter().any(|player| player.identity.email.is_some());
    let row = |cells: [&str; 6]| cells[..5 + usize::from(has_emails)].iter().map(|text| Cell::text(text)).collect();
    let rows = players.iter().map(|Handout { name, identity, token, link, .. }| {
        let [real_name, student_id, email] =
            [&identity.real_name, &identity.student_id, &identity.email].map(|it| it.as_deref().unwrap_or_default());
        row([name, real_name, student_id, token.expose(), link, email])
    });
    let header = row(["name", "real_name", "student_id", "token", "link", "email"]);
    sheet("tokens", format, std::iter::once(header).chain(rows).collect()).await
}
