//! Commands that only look at a contest.

use gnumber_protocol::{
    LeagueId, Settings, State,
    answers::{
        ContestInfo, ContestLeague, ContestLeagues, ContestRankings, ContestStanding, Contests, Roster, RosterRow,
        Slowest,
    },
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    commands::organise::{players::roster_cells, remote::Remote, status, views::settings_table},
    table::{self, TIE_MARK, TIE_NOTE},
};

pub(super) fn list(remote: &Remote) -> anyhow::Result<()> {
    let row = |ContestInfo { settings, state, played, seats, .. }| {
        vec![settings.id.to_string(), state.to_string(), format!("{played} of {}", settings.heats), seats.to_string()]
    };
    remote.print(&remote.call(remote.get("/v1/contests"))?, |Contests { contests }| {
        table::columns(&["Contest", "State", "Heats", "Seats"], &[0, 1], contests.into_iter().map(row))
    })
}

pub(super) fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let mut answer: Value = remote.call(remote.get(&remote.route(id, "")))?;
    let contest = ContestInfo::deserialize(&answer)?;
    let mut parts = vec![format!("{}\nBoard: {}", status::of_contest(&contest), remote.page(id)?)];
    if matches!(contest.state, State::Running | State::Paused) {
        let Slowest { players } = remote.call(remote.order(Method::GET, &remote.route(id, "/slowest"))?)?;
        let rows = players.iter().map(|slow| vec![slow.name.to_string(), status::duration(slow.waited_ms)]);
        parts
            .extend((!players.is_empty()).then(|| table::columns(&["Who is slowing it", "Others waited"], &[0], rows)));
        answer["slowest"] = json!(players);
    }
    parts.push(settings_table(&answer, &["play", "heats", "group_size", "closes_at"], "Setting"));
    let is_rule = |key: &&str| !matches!(*key, "id" | "start_when_players" | "entry" | "max_players");
    let rules = Vec::from_iter(Settings::KEYS.iter().copied().filter(is_rule));
    parts.push(settings_table(&answer["league"], &rules, "In each league"));
    remote.report(&answer, parts.join("\n\n"))
}

/// By seat.
fn standings(remote: &Remote, id: &LeagueId) -> anyhow::Result<Vec<ContestStanding>> {
    let ContestRankings { mut rankings, .. } = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    rankings.sort_by_key(|row| row.seat);
    Ok(rankings)
}

pub(super) fn players(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let roster = remote.call(remote.order(Method::GET, &remote.route(id, "/roster"))?)?;
    let standings = standings(remote, id)?;
    let row = |(player, standing): (&RosterRow, ContestStanding)| {
        let facts = [standing.status.to_string(), standing.missed.to_string(), standing.excused.to_string()];
        roster_cells(player).into_iter().chain(facts).collect()
    };
    remote.print(&roster, |Roster { players, .. }| {
        let header = ["Seat", "Name", "Real name", "Student id", "Status", "Heats missed", "Excused"];
        table::columns(&header, &[1, 2, 3, 4], players.iter().zip(standings).map(row))
    })
}

pub(super) fn rankings(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let row = |row: &ContestStanding| {
        let (score, mark) = (format!("{:.2}", row.score), if row.tied_with_next { TIE_MARK } else { "" });
        let interval = row.score_interval.map(|[low, high]| format!("{low:.2} to {high:.2}")).unwrap_or_default();
        let cells: [&dyn ToString; 8] =
            [&row.rank, &row.name, &score, &mark, &interval, &row.leagues, &row.missed, &row.excused];
        cells.map(ToString::to_string).to_vec()
    };
    let answer = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    remote.print(&answer, |ContestRankings { state, played, rankings, .. }| {
        let header = ["Rank", "Name", "Mean score", "", "95% interval", "Heats", "Missed", "Excused"];
        let table = table::columns(&header, &[1, 3], rankings.iter().map(row));
        let note = rankings.iter().any(|row| row.tied_with_next).then(|| format!("\n\n{TIE_MARK} {TIE_NOTE}"));
        format!("{id} is {state}, after heat {played}.\n\n{table}{}", note.unwrap_or_default())
    })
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
    let row = |league: &ContestLeague| {
        let names: Vec<&str> = league.entrants.iter().filter_map(|&seat| Some(&*standings.get(seat?)?.name)).collect();
        vec![league.heat.to_string(), league.id.to_string(), league.state.to_string(), names.join(", ")]
    };
    let table = table::columns(&["Heat", "League", "State", "Players"], &[1, 2, 3], all.leagues.iter().map(row));
    remote.report(&json!(all), table)
}
