//! Commands that only look.

use gnumber_protocol::{
    LeagueId, LeagueInfo, Rankings, Settings,
    answers::{Leagues, Log},
    factor_text,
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
    remote.print(&json!(all), |Leagues { leagues, damaged, .. }| {
        let header = ["League", "State", "Rounds", "Seats", "Entry"];
        let mut lines = vec![table::columns(&header, &[0, 1, 4], leagues.iter().map(league_cells))];
        for league in damaged {
            lines.push(format!("Damaged: {}. {}", plain(&league.id), plain(&league.problem)));
        }
        lines.join("\n")
    })
}

fn league_cells(league: &LeagueInfo) -> Vec<String> {
    vec![
        league.settings.id.to_string(),
        league.state.to_string(),
        status::rounds_played(league),
        league.seats.to_string(),
        league.settings.entry.to_string(),
    ]
}

pub(super) fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let league = remote.call(remote.get(&remote.route(id, "")))?;
    let page = remote.page(id)?;
    remote.print(&league, |league: LeagueInfo| {
        let settings = settings_table(&json!(league.settings), Settings::KEYS, "Setting");
        let room = league.room.map(|room| format!("Classic bots play it as room {room}.\n")).unwrap_or_default();
        format!("{}\n{room}Board: {page}\n\n{settings}", status::of_league(&league))
    })
}

pub(super) fn settings_table(settings: &Value, keys: &[&str], heading: &str) -> String {
    let mut rows = Vec::new();
    for &key in keys {
        let value = match &settings[key] {
            Value::Null if key == "group_size" => "by the size of the class".to_owned(),
            Value::Null => "none".to_owned(),
            Value::String(text) => plain(text),
            Value::Number(factor) if key == "factor" => factor.as_f64().map(factor_text).unwrap_or_default(),
            other => plain(&other.to_string()),
        };
        rows.push(vec![key.to_owned(), value]);
    }
    table::columns(&[heading, "Value"], &[0, 1], rows)
}

pub(super) fn rankings(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let answer = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    remote.print(&answer, |Rankings { state, played, rankings, .. }| {
        format!("{id} is {state}, after round {played}.\n\n{}", table::rankings(&rankings))
    })
}

pub(super) fn log(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let answer = remote.call(remote.order(Method::GET, &remote.route(id, "/log"))?)?;
    let header: &[&str] = match remote.kind {
        Kind::Course => &["Time (UTC)", "Action"],
        Kind::League => &["Time (UTC)", "After round", "Action"],
        Kind::Contest => &["Time (UTC)", "After heat", "Action"],
    };
    remote.print(&answer, |Log { entries }| {
        let mut rows = Vec::new();
        for entry in entries {
            let mut cells = vec![to_the_second(&entry.time)];
            if remote.kind != Kind::Course {
                cells.push(entry.played.to_string());
            }
            cells.push(plain(&entry.action));
            rows.push(cells);
        }
        table::columns(header, &[0, header.len() - 1], rows)
    })
}

/// An RFC 3339 time, as "2000-01-01 00:00:00".
pub(super) fn to_the_second(time: &str) -> String {
    plain(time).replace('T', " ").chars().take("2000-01-01 00:00:00".len()).collect()
}
