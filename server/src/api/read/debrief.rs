//! Debriefs: a league's figures, screens and files, each player's advice, and a contest's pairs.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use axum::{
    Router,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
    routing::get,
};
use gnumber_debrief::{Debrief, Figures, SCREEN_STYLE, Screen, Table, advice, report, screens};
use gnumber_protocol::{
    ErrorCode, Locale, Refusal, Text,
    answers::{ContestPairs, Pair, PairEvidence},
    quoted, text,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Debriefs, Json, Lang, Routes,
        answer::{CSV, attachment},
        extract::{EntrantSeat, LeaguePath, Organiser, Query, SeatNumber, SeatPath},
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

#[derive(Serialize)]
struct Screens {
    screens: Vec<Screen>,
}

/// How a league's players reasoned
///
/// From the rounds that have closed. `players` has a row for each seat, with its `depth`, `spikes` and `ready_for`.
/// `opening` has round 1's `count`, `mean`, `median` and `g`.
#[utoipa::path(get, path = "/v1/leagues/{id}/debrief", tag = "read", params(LeaguePath, DebriefQuery),
    responses((status = OK, description = "The debrief.",
        content((Object = "application/json"), (String = "text/html"), (String = "text/csv")))))]
async fn league_debrief(
    State(debriefs): State<Arc<Debriefs>>,
    league: LeagueHandle,
    Lang(locale): Lang,
    Query(query): Query<DebriefQuery>,
) -> Answer<Response> {
    const JSON: &str = "application/json";
    let format = query.format.as_deref().unwrap_or("json");
    let (media_type, write): (_, fn(&Debrief, &'static Locale) -> String) = match format {
        "json" => (JSON, |debrief, _| to_json(debrief)),
        "screens" => (JSON, |debrief, locale| to_json(&locale.word(Screens { screens: screens(debrief) }))),
        "html" => ("text/html; charset=utf-8", report),
        "players.csv" => (CSV, |debrief, _| Table::Players.csv(debrief)),
        "rounds.csv" => (CSV, |debrief, _| Table::Rounds.csv(debrief)),
        _ => {
            let message = text!(
                "There is no format {format}. Use json, html, players.csv or rounds.csv.",
                format = quoted(format)
            );
            return Err(Refusal::bad_request(message).into());
        }
    };
    let debrief = debriefs.of(&league).await?;
    let _permit = league.services().cpu.browsing.permit().await;
    let body = off_thread(move || Ok(write(&debrief, locale))).await?;
    Ok(match media_type {
        JSON => ([(header::CONTENT_TYPE, JSON)], body).into_response(),
        _ => attachment(&format!("{}-debrief.{format}", league.view().info.settings.id), media_type, body),
    })
}

#[derive(Serialize, ToSchema)]
struct Advice {
    /// A few plain sentences. The last is what to try next.
    lines: Vec<Text>,
    /// In a league: the player's row of the league's debrief.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    player: Option<Value>,
    /// In a contest: how many leagues it rests on. They are those of the closed heats, or on a ladder those that count now.
    #[serde(skip_serializing_if = "Option::is_none")]
    leagues: Option<usize>,
}

/// Why a player wins or loses
#[utoipa::path(get, path = "/v1/leagues/{id}/players/{seat}/debrief", tag = "read", params(LeaguePath, SeatPath),
    responses((status = OK, body = Advice)))]
async fn player_debrief(
    State(debriefs): State<Arc<Debriefs>>,
    league: LeagueHandle,
    SeatNumber(seat): SeatNumber,
) -> Answer<Json<Advice>> {
    let debrief = debriefs.of(&league).await?;
    let player = debrief.players.get(seat).ok_or_else(|| league.gone())?;
    let mut lines = debrief.advice(seat);
    lines.extend(practice::verdict(&league.view(), seat));
    Ok(Json(Advice { lines, player: Some(json!(player)), leagues: None }))
}

/// Why an entrant wins or loses, over her leagues
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/debrief", tag = "read", params(LeaguePath, SeatPath),
    responses((status = OK, body = Advice)))]
async fn entrant_debrief(
    State(debriefs): State<Arc<Debriefs>>,
    contest: Arc<Contest>,
    EntrantSeat(entrant): EntrantSeat,
) -> Answer<Json<Advice>> {
    let view = contest.view();
    let mut figures = Figures::default();
    let mut leagues = 0;
    let mut groups = Vec::from_iter(view.ladder.of(entrant));
    for (dealt, heat) in view.schedule.closed_heats().iter().zip(1..) {
        match dealt.iter().find(|group| group.seat_of(entrant).is_some()) {
            _ if view.is_excused(entrant, heat) => {}
            Some(group) => groups.push(group),
            None => figures.miss(view.settings().league.rounds),
        }
    }
    for group in groups {
        let findings = match debriefs.findings(&contest, &group.id).await {
            // A newer league has just taken its place.
            Err(refusal) if refusal.code == ErrorCode::NotFound && view.is_ladder() => continue,
            findings => findings?,
        };
        if let Some(own) = group.seat_of(entrant).and_then(|seat| findings.figures.get(seat)) {
            figures.add(own, &group.entrants);
            leagues += 1;
        }
    }
    let mut lines = advice(&figures, |seat| view.entrants[seat].public_name(seat));
    if view.is_ladder() {
        // A newer version may still be in its check, or have failed it, so she is told which one this is about.
        match view.ladder.of(entrant).last().and_then(|group| group.version_of(entrant)) {
            _ if leagues == 0 => lines = vec![text!("Your present code has played no league on the ladder yet.")],
            Some(version) => lines.insert(0, text!("This is about version {version} of your code.", version)),
            None => {}
        }
    }
    if leagues > 1 {
        let scope = if view.is_ladder() {
            text!("These figures add up your latest {leagues} leagues on the ladder.", leagues)
        } else {
            text!("These figures add up your {leagues} leagues.", leagues)
        };
        lines.insert(0, scope);
    }
    Ok(Json(Advice { lines, player: None, leagues: Some(leagues) }))
}

/// The pairs of a contest in which one was ready for the other's spikes
///
/// This is evidence for a person to weigh, and changes no score.
#[utoipa::path(get, path = "/v1/contests/{id}/debrief", tag = "organise", params(LeaguePath), security(("organiser" = [])),
    responses((status = OK, body = ContestPairs)))]
async fn contest_debrief(
    _: Organiser,
    State(debriefs): State<Arc<Debriefs>>,
    contest: Arc<Contest>,
) -> Answer<Json<ContestPairs>> {
    let view = contest.view();
    let mut evidence = BTreeMap::<(usize, usize), Vec<PairEvidence>>::new();
    for group in Vec::from_iter(view.closed_groups()) {
        for ready in &debriefs.findings(&contest, &group.id).await?.readiness {
            // Built-in bots have no friends.
            let Some(&Some(seat)) = group.entrants.get(ready.seat) else { continue };
            let Some(&Some(spiker)) = group.entrants.get(ready.spiker) else { continue };
            let name = view.entrants[seat].public_name(seat);
            let spiker_name = view.entrants[spiker].public_name(spiker);
            evidence.entry((seat, spiker)).or_default().push(PairEvidence {
                id: group.id.clone(),
                heat: group.heat,
                spikes: ready.spikes,
                won: ready.won,
                rounds: ready.rounds.clone(),
                rhythm: ready.rhythm,
                sentence: ready.in_words(&name, &spiker_name),
            });
        }
    }
    let mut found = Vec::new();
    for ((seat, spiker), leagues) in evidence {
        let together = view.closed_groups().filter(|group| group.seat_of(seat).and(group.seat_of(spiker)).is_some());
        found.push(Pair {
            seat,
            name: view.entrants[seat].public_name(seat),
            spiker,
            spiker_name: view.entrants[spiker].public_name(spiker),
            met: together.map(|group| group.heat).collect(),
            leagues,
        });
    }
    found.sort_by_key(|pair| Reverse(pair.leagues.len()));
    let (skilled, pairs) = found.into_iter().partition(|pair| pair.leagues.iter().all(|league| league.rhythm));
    Ok(Json(ContestPairs { played: view.schedule.played(), pairs, skilled }))
}
