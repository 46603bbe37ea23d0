//! A contest's latest heat in one answer, so that its page need not watch a dozen leagues.

use std::sync::Arc;

use axum::extract::State;
use gnumber_protocol::{LeagueInfo, Standing};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        Answer, Json,
        extract::{LeaguePath, Query},
    },
    contest::Contest,
    registry::Registry,
};

/// What a projector has room for.
const MOST_GROUPS: usize = 12;
const MOST_LEADERS: usize = 14;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct GroupsQuery {
    /// An entrant's seat in the contest. Her group comes first.
    seat: Option<usize>,
    /// An earlier heat, to show in place of the latest.
    heat: Option<u32>,
}

#[derive(Default, Serialize, ToSchema)]
pub(super) struct LatestGroups {
    /// The open heat, or else the last closed one. Null before the first.
    heat: Option<u32>,
    /// At most 12.
    groups: Vec<LiveGroup>,
    /// How many groups are left out.
    more: usize,
}

#[derive(Serialize, ToSchema)]
struct LiveGroup {
    /// Counted from 1.
    number: usize,
    league: LeagueInfo,
    /// The first 14 rows, and that entrant's.
    rankings: Vec<Standing>,
    /// That entrant's seat in this league, if it is hers.
    you: Option<usize>,
}

/// The groups of a contest's latest heat, with their rankings
#[utoipa::path(get, path = "/v1/contests/{id}/groups", tag = "pages", params(LeaguePath, GroupsQuery),
    responses((status = OK, description = "The groups as they stand.", body = LatestGroups)))]
pub(super) async fn latest_groups(
    State(leagues): State<Arc<Registry>>,
    contest: Arc<Contest>,
    Query(query): Query<GroupsQuery>,
) -> Answer<Json<LatestGroups>> {
    let view = contest.view();
    let wanted =
        view.shown_heats().filter(|groups| groups.iter().all(|it| query.heat.is_none_or(|heat| heat == it.heat)));
    let Some(heat) = wanted.last().map(<[_]>::to_vec) else { return Ok(Json(Default::default())) };
    let seat_in = |index: usize| heat[index].seat_of(query.seat?);
    let mut order = Vec::from_iter(0..heat.len());
    order.sort_by_key(|&index| seat_in(index).is_none());

    let mut groups = Vec::new();
    for &index in order.iter().take(MOST_GROUPS) {
        // A heat is stored before its leagues are made.
        let Ok(league) = leagues.league(&heat[index].id).await else { continue };
        let view = league.view();
        let you = seat_in(index);
        let rows = view.rankings().into_iter().enumerate();
        let rankings = rows.filter(|(place, row)| *place < MOST_LEADERS || Some(row.seat) == you).map(|(_, row)| row);
        groups.push(LiveGroup { number: index + 1, league: view.info.clone(), rankings: rankings.collect(), you });
    }
    Ok(Json(LatestGroups {
        heat: heat.first().map(|group| group.heat),
        groups,
        more: order.len().saturating_sub(MOST_GROUPS),
    }))
}
