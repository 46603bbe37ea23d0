//! Debriefs: a league's figures, screens and files, each player's advice, and a contest's pairs.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Json, Router,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
    routing::get,
};
use gnumber_engine::debrief::{Debrief, Figures, SCREEN_STYLE, Table, advice, report, screens};
use gnumber_engine::ranked;
use gnumber_protocol::{Refusal, quoted};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Debriefs, Routes,
        answer::{CSV, attachment},
        extract::{LeaguePath, Organiser, Query, SeatNumber, SeatPath},
    },
    contest::Contest,
    league::LeagueHandle,
    model::wire::to_json,
    net::off_thread,
    practice,
};

pub(super) fn routes() -> Routes {
    let headers = [(header::CONTENT_TYPE, "text/css; charset=utf-8"), (header::CACHE_CONTROL, "no-cache")];
    let style = Router::new().route("/assets/css/screens.css", get((headers, SCREEN_STYLE)));
    Routes::new()
        .routes(routes!(league_debrief))
        .routes(routes!(player_debrief))
        .routes(routes!(entrant_debrief))
        .routes(routes!(contest_debrief))
        .merge(style.into())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct DebriefQuery {
    /// `json` (the default), `html` for the report, `players.csv`, `rounds.csv`, or `screens` for the projector's page.
    format: Option<String>,
}

/// How a league's players reasoned
///
/// From the rounds that have closed. `players` has a row for each seat, with its `depth`, `spikes` and `ready_for`.
#[utoipa::path(get, path = "/v1/leagues/{id}/debrief", tag = "read", params(LeaguePath, DebriefQuery),
    responses((status = OK, description = "The debrief.",
        content((Object = "application/json"), (String = "text/html"), (String = "text/csv")))))]
async fn league_debrief(
    State(debriefs): State<Arc<Debriefs>>,
    league: LeagueHandle,
    Query(query): Query<DebriefQuery>,
) -> Answer<Response> {
    const JSON: &str = "application/json";
    let format = query.format.as_deref().unwrap_or("json");
    let (media_type, write): (_, fn(&Debrief) -> String) = match format {
        "json" => (JSON, |debrief| to_json(debrief)),
        "screens" => (JSON, |debrief| to_json(&json!({"screens": screens(debrief)}))),
        "html" => ("text/html; charset=utf-8", report),
        "players.csv" => (CSV, |debrief| Table::Players.csv(debrief)),
        "rounds.csv" => (CSV, |debrief| Table::Rounds.csv(debrief)),
        _ => {
            let message = format!("There is no format {}. Use json, html, players.csv or rounds.csv.", quoted(format));
            return Err(Refusal::bad_request(message).into());
        }
    };
    let debrief = debriefs.of(&league).await?;
    let _permit = league.services().cpu.browsing.permit().await;
    let body = off_thread(move || Ok(write(&debrief))).await?;
    Ok(match media_type {
        JSON => ([(header::CONTENT_TYPE, JSON)], body).into_response(),
        _ => attachment(&format!("{}-debrief.{format}", league.view().info.settings.id), media_type, body),
    })
}

/// Why a player wins or loses
///
/// `lines` are a few plain sentences, and the last is what to try next. `player` is its row of the league's debrief.
#[utoipa::path(get, path = "/v1/leagues/{id}/players/{seat}/debrief", tag = "read", params(LeaguePath, SeatPath),
    responses((status = OK, description = "The advice.", body = Object)))]
async fn player_debrief(
    State(debriefs): State<Arc<Debriefs>>,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
) -> Answer<Json<Value>> {
    let debrief = debriefs.of(&league).await?;
    let player = debrief.players.get(seat).ok_or_else(|| league.gone())?;
    let lines = [debrief.advice(seat), practice::verdict(&league.view(), seat)].concat();
    Ok(Json(json!({"lines": lines, "player": player})))
}

/// Why an entrant wins or loses, over her leagues
///
/// `lines` are a few plain sentences, and the last is what to try next. `leagues` is how many they rest on.
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/debrief", tag = "read", params(LeaguePath, SeatPath),
    responses((status = OK, description = "The advice.", body = Object)))]
async fn entrant_debrief(
    State(debriefs): State<Arc<Debriefs>>,
    contest: Arc<Contest>,
    SeatNumber(entrant): SeatNumber,
) -> Answer<Json<Value>> {
    let (view, mut figures, mut leagues) = (contest.view(), Figures::default(), 0);
    for heat in view.closed_heats().iter().filter(|heat| !view.excuses.contains_key(&(entrant, heat.number))) {
        let Some((index, seat)) = heat.find(entrant) else {
            figures.miss(view.record.settings.league.rounds);
            continue;
        };
        let group = &heat.groups[index];
        if let Some(own) = debriefs.findings(&contest, &group.id).await?.figures.get(seat) {
            figures.add(own, &group.entrants);
            leagues += 1;
        }
    }
    let roster = contest.roster.view();
    let lines = advice(&figures, |seat| roster.seats.all()[seat].record.public_name(seat));
    Ok(Json(json!({"lines": lines, "leagues": leagues})))
}

/// The pairs of a contest in which one was ready for the other's spikes
///
/// This is evidence for a person to weigh, and changes no score. Each pair has `met`, the heats that the two shared, and
/// `leagues`, with the rounds to look at. A pair is in `skilled`, and not in `pairs`, if the spikes always had a
/// rhythm that anyone could learn.
#[utoipa::path(get, path = "/v1/contests/{id}/debrief", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, description = "The pairs, most leagues first.", body = Object)))]
async fn contest_debrief(
    _: Organiser,
    State(debriefs): State<Arc<Debriefs>>,
    contest: Arc<Contest>,
) -> Answer<Json<Value>> {
    let (view, roster) = (contest.view(), contest.roster.view());
    let name = |seat: usize| roster.seats.all()[seat].record.public_name(seat);
    let mut evidence = BTreeMap::<[usize; 2], Vec<Value>>::new();
    let groups = view.closed_heats().iter().flat_map(|heat| heat.groups.iter().map(|group| (heat.number, group)));
    for (heat, group) in Vec::from_iter(groups) {
        for ready in &debriefs.findings(&contest, &group.id).await?.readiness {
            // Built-in bots have no friends.
            let [Some(&Some(seat)), Some(&Some(spiker))] =
                [ready.seat, ready.spiker].map(|seat| group.entrants.get(seat))
            else {
                continue;
            };
            evidence.entry([seat, spiker]).or_default().push(json!({
                "id": group.id, "heat": heat, "spikes": ready.spikes, "won": ready.won, "rounds": ready.rounds,
                "rhythm": ready.rhythm, "sentence": ready.in_words(&name(seat), &name(spiker)),
            }));
        }
    }
    let pair = |([seat, spiker], leagues): ([usize; 2], Vec<Value>)| {
        let together = view.closed_heats().iter().filter(|heat| {
            heat.find(seat).is_some_and(|(index, _)| heat.groups[index].entrants.contains(&Some(spiker)))
        });
        let met = Vec::from_iter(together.map(|heat| heat.number));
        json!({"seat": seat, "name": name(seat), "spiker": spiker, "spiker_name": name(spiker), "met": met, "leagues": leagues})
    };
    let most_first = ranked(evidence, |(_, leagues)| leagues.len()).into_iter().map(|(_, found)| found);
    let (skilled, pairs): (Vec<_>, _) =
        most_first.partition(|(_, leagues)| leagues.iter().all(|league| league["rhythm"] == true));
    let [pairs, skilled] = [pairs, skilled].map(|found| Vec::from_iter(found.into_iter().map(pair)));
    Ok(Json(json!({"played": view.record.played, "pairs": pairs, "skilled": skilled})))
}
