//! Commands that only look.

use gnumber_protocol::{
    LeagueId, LeagueInfo, Rankings, Settings,
    answers::{Action, Leagues, Log},
};
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    remote::{Kind, Remote, plain},
    status,
};
use crate::table;

pub(super) fn list(remote: &Remote) -> anyhow::Result<()> {
    let mut all: Leagues = remote.call(remote.get("/v1/leagues"))?;
    while let Some(last) = all.leagues.last().filter(|_| all.more) {
        let page: Leagues = remote.call(remote.get("/v1/leagues").query(&[("before", &last.settings.id)]))?;
        all.more = page.more;
        all.leagues.extend(page.leagues);
    }
    let row = |league: LeagueInfo| {
        let Settings { id, entry, .. } = &league.settings;
        vec![
            id.to_string(),
            league.state.to_string(),
            status::rounds_played(&league),
            league.seats.to_string(),
            entry.to_string(),
        ]
    };
    remote.print(&json!(all), |Leagues { leagues, damaged, .. }| {
        let table =
            table::columns(&["League", "State", "Rounds", "Seats", "Entry"], &[0, 1, 4], leagues.into_iter().map(row));
        damaged
            .iter()
            .fold(table, |text, league| format!("{text}\nDamaged: {}. {}", plain(&league.id), plain(&league.problem)))
    })
}

pub(super) fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let (league, page) = (remote.call(remote.get(&remote.route(id, "")))?, remote.page(id)?);
    remote.print(&league, |league: LeagueInfo| {
        let settings = settings_table(&json!(league.settings), Settings::KEYS, "Setting");
        let room = league.room.map(|room| format!("Classic bots play it as room {room}.\n")).unwrap_or_default();
        format!("{}\n{room}Board: {page}\n\n{settings}", status::of_league(&league))
    })
}

pub(super) fn settings_table(settings: &Value, keys: &[&str], heading: &str) -> String {
    let row = |key: &&str| match &settings[key] {
        Value::Null => vec![key.to_string(), "none".to_owned()],
        value => vec![key.to_string(), plain(value.as_str().unwrap_or(&value.to_string()))],
    };
    table::columns(&[heading, "Value"], &[0, 1], keys.iter().map(row))
}

pub(super) fn rankings(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    remote.print(
        &remote.call(remote.get(&remote.route(id, "/rankings")))?,
        |Rankings { state, played, rankings, .. }| {
            format!("{id} is {state}, after round {played}.\n\n{}", table::rankings(&rankings))
        },
    )
}

pub(super) fn log(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let row = |entry: Action| vec![to_the_second(&entry.time), entry.played.to_string(), plain(&entry.action)];
    remote.print(&remote.call(remote.order(Method::GET, &remote.route(id, "/log"))?)?, |Log { entries }| {
        let after = if remote.kind == Kind::League { "After round" } else { "After heat" };
        table::columns(&["Time (UTC)", after, "Action"], &[0, 2], entries.into_iter().map(row))
    })
}

/// An RFC 3339 time, as "2000-01-01 00:00:00".
pub(super) fn to_the_second(time: &str) -> String {
    plain(time).replace('T', " ").chars().take("2000-01-01 00:00:00".len()).collect()
}
