//! Everything that one student's token opens.

use std::sync::Arc;

use axum::extract::State;
use gnumber_protocol::{
    ErrorCode, Refusal, SeatStatus, Standing,
    answers::{ContestStanding, Home, HomeContest, HomeLeague},
    text,
};
use utoipa_axum::routes;

use crate::{
    api::{Answer, Json, Routes, extract::Bearer},
    contest::{Contest, Contests},
    league::{Player, Services},
    registry::Registry,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(home))
}

/// A student's leagues and contests, and her place in each
#[utoipa::path(get, path = "/v1/home", tag = "play", security(("player" = [])), responses((status = OK, body = Home)))]
async fn home(
    State(leagues): State<Arc<Registry>>,
    State(contests): State<Arc<Contests>>,
    State(services): State<Arc<Services>>,
    Bearer(token): Bearer,
) -> Answer<Json<Home>> {
    let message = text!("That token has no seat on this server. The organiser may have issued a new one: ask for it.");
    let unknown = Refusal::new(ErrorCode::Unauthorized, message);
    let Some(token) = token else { return Err(unknown.into()) };
    let home = Home {
        leagues: leagues.seats_of(token).await?.iter().filter_map(in_league).collect(),
        contests: contests
            .seats_of(token)
            .await?
            .iter()
            .filter_map(|(contest, seat)| in_contest(contest, *seat))
            .collect(),
    };
    // A student's link works from the start of her course, before there is anything to play.
    if home.leagues.is_empty() && home.contests.is_empty() && !services.courses.has_student(token).await? {
        return Err(unknown.into());
    }
    Ok(Json(home))
}

fn in_league(player: &Player) -> Option<HomeLeague> {
    let view = player.league.view();
    let rankings = view.rankings();
    let ranked = rankings.iter().filter(|row| row.status != SeatStatus::Removed).count();
    let Standing { seat, name, rank, score, .. } = rankings.into_iter().find(|row| row.seat == player.seat)?;
    Some(HomeLeague { league: view.info.clone(), seat, name, rank, ranked, score })
}

fn in_contest(contest: &Contest, seat: usize) -> Option<HomeContest> {
    let ContestStanding { name, rank, score, leagues, status, .. } =
        contest.view().rankings().rankings.into_iter().find(|row| row.seat == seat)?;
    let ranked = contest.view().players().count();
    Some(HomeContest { contest: contest.info(), seat, name, rank, ranked, score, leagues, status })
}
