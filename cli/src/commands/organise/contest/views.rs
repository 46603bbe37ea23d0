//! Commands that only look at a contest.

use std::collections::HashMap;

use gnumber_protocol::{
    LeagueId, Settings, State,
    answers::{
        ContestInfo, ContestLeagues, ContestRankings, ContestStanding, Contests, HandInRow, HandIns, Play, Roster,
        Slowest,
    },
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    commands::organise::{
        players::roster_cells,
        remote::{Remote, plain},
        status,
        views::settings_table,
    },
    table::{self, TIE_MARK, TIE_NOTE},
};

pub(super) fn list(remote: &Remote) -> anyhow::Result<()> {
    let answer = remote.call(remote.get("/v1/contests"))?;
    remote.print(&answer, |Contests { contests, .. }| {
        let mut rows = Vec::new();
        for ContestInfo { settings, state, played, seats, .. } in contests {
            let heats = format!("{played} of {}", settings.heats);
            rows.push(vec![settings.id.to_string(), state.to_string(), heats, seats.to_string()]);
        }
        table::columns(&["Contest", "State", "Heats", "Seats"], &[0, 1], rows)
    })
}

pub(super) fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let mut answer: Value = remote.call(remote.get(&remote.route(id, "")))?;
    let contest = ContestInfo::deserialize(&answer)?;
    let mut parts = vec![format!("{}\nBoard: {}", status::of_contest(&contest), remote.page(id)?)];
    if contest.settings.play == Play::Hosted && contest.state != State::Finished {
        let HandIns { players, runners, runner_problem, .. } =
            remote.call(remote.order(Method::GET, &remote.route(id, "/hand-ins"))?)?;
        if runners.is_empty() {
            parts.push(status::NO_RUNNER.to_owned());
        } else if contest.state == State::Waiting {
            parts.push(format!("The final will take about {}.", status::duration(contest.estimate_s * 1000)));
        }
        parts.extend(runner_problem.as_deref().map(plain));
        parts.extend(slow_bots(&players));
    }
    if matches!(contest.state, State::Running | State::Paused) {
        let Slowest { players } = remote.call(remote.order(Method::GET, &remote.route(id, "/slowest"))?)?;
        if !players.is_empty() {
            let rows = players.iter().map(|slow| vec![slow.name.to_string(), status::duration(slow.waited_ms)]);
            parts.push(table::columns(&["Who is slowing it", "Others waited"], &[0], rows));
        }
        answer["slowest"] = json!(players);
    }
    parts.push(settings_table(
        &answer,
        &["play", "heats", "group_size", "min_seats", "measure", "closes_at"],
        "Setting",
    ));
    let is_rule = |key: &&str| !matches!(*key, "id" | "close" | "start_when_players" | "entry" | "max_players");
    let rules = Vec::from_iter(Settings::KEYS.iter().copied().filter(is_rule));
    parts.push(settings_table(&answer["league"], &rules, "In each league"));
    remote.report(&answer, parts.join("\n\n"))
}

fn slow_bots(players: &[HandInRow]) -> Option<String> {
    let mut rows = Vec::new();
    for player in players {
        rows.extend(player.adds_to_final_ms.map(|ms| vec![player.name.to_string(), status::duration(ms)]));
    }
    (!rows.is_empty()).then(|| table::columns(&["Slow bot", "Adds to the final, at most"], &[0], rows))
}

fn standings(remote: &Remote, id: &LeagueId) -> anyhow::Result<Vec<ContestStanding>> {
    let ContestRankings { rankings, .. } = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    Ok(rankings)
}

pub(super) fn players(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let roster = remote.call(remote.order(Method::GET, &remote.route(id, "/roster"))?)?;
    let standings = standings(remote, id)?;
    remote.print(&roster, |Roster { players, .. }| {
        let mut rows = Vec::new();
        for player in players {
            let Some(standing) = standings.iter().find(|row| row.seat == player.seat) else { continue };
            let mut cells = roster_cells(&player);
            cells.push(standing.status.to_string());
            cells.push(standing.missed.to_string());
            cells.push(standing.excused.to_string());
            rows.push(cells);
        }
        let header = ["Seat", "Name", "Real name", "Student id", "Status", "Heats missed", "Excused"];
        table::columns(&header, &[1, 2, 3, 4], rows)
    })
}

pub(super) fn rankings(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let answer = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    remote.print(&answer, |ContestRankings { state, played, rankings, .. }| {
        let header = ["Rank", "Name", "Score", "", "95% interval", "Heats", "Missed", "Excused"];
        let mut parts = vec![format!("{id} is {state}, after heat {played}.")];
        parts.push(table::columns(&header, &[1, 3], rankings.iter().map(standing_cells)));
        if rankings.iter().any(|row| row.tied_with_next) {
            parts.push(format!("{TIE_MARK} {TIE_NOTE}"));
        }
        parts.join("\n\n")
    })
}

fn standing_cells(row: &ContestStanding) -> Vec<String> {
    vec![
        row.rank.to_string(),
        row.name.to_string(),
        format!("{:.2}", row.score),
        if row.tied_with_next { TIE_MARK.to_owned() } else { String::new() },
        row.score_interval.map(|[low, high]| format!("{low:.2} to {high:.2}")).unwrap_or_default(),
        row.leagues.to_string(),
        row.missed.to_string(),
        row.excused.to_string(),
    ]
}

pub(super) fn leagues(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let mut all = ContestLeagues { leagues: Vec::new(), more: true };
    while all.more {
        let after = all.leagues.last().map_or(0, |league| league.heat);
        let page: ContestLeagues = remote.call(remote.get(&remote.route(id, "/leagues")).query(&[("after", after)]))?;
        all.more = page.more;
        all.leagues.extend(page.leagues);
    }
    let standings = standings(remote, id)?;
    let names = HashMap::<_, _>::from_iter(standings.iter().map(|row| (row.seat, &*row.name)));
    let mut rows = Vec::new();
    for league in &all.leagues {
        let players = Vec::from_iter(league.entrants.iter().flatten().filter_map(|seat| names.get(seat).copied()));
        rows.push(vec![league.heat.to_string(), league.id.to_string(), league.state.to_string(), players.join(", ")]);
    }
    remote.report(&json!(all), table::columns(&["Heat", "League", "State", "Players"], &[1, 2, 3], rows))
}
