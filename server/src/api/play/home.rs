//! Everything that one student's token opens.

use std::sync::Arc;

use axum::{Json, extract::State};
use gnumber_protocol::{
    ErrorCode, Refusal, SeatStatus, Standing,
    answers::{ContestStanding, Home, HomeContest, HomeLeague},
};
use utoipa_axum::routes;

use crate::{
    api::{Answer, Routes, extract::Bearer},
    contest::{Contest, Contests},
    league::Player,
    model::LeagueKind,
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
    Bearer(token): Bearer,
) -> Answer<Json<Home>> {
    let seats = match token {
        Some(token) => leagues.seats_of(token).await?,
        None => Vec::new(),
    };
    if seats.is_empty() {
        let message = "That token has no seat on this server. The organiser may have issued a new one: ask for it.";
        return Err(Refusal::new(ErrorCode::Unauthorized, message).into());
    }
    let mut home = Home { leagues: Vec::new(), contests: Vec::new() };
    for player in seats {
        if player.league.view().record.kind != LeagueKind::Contest {
            home.leagues.extend(in_league(&player));
        } else if let Ok(contest) = contests.of(player.league).await {
            home.contests.extend(in_contest(&contest, player.seat));
        }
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
        contest.rankings().rankings.into_iter().find(|row| row.seat == seat)?;
    let ranked = contest.roster.view().seats.players().count();
    Some(HomeContest { contest: contest.info(), seat, name, rank, ranked, score, leagues, status })
}
