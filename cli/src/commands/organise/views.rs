//! Commands that only look.

use gnumber_protocol::{
    Hold, LeagueId, LeagueInfo, Rankings, Settings,
    answers::{Action, Leagues, Log},
};
use reqwest::Method;
use serde_json::{Value, json};

use super::remote::{Remote, plain};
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
        vec![id.to_string(), league.state.to_string(), progress(&league), league.seats.to_string(), entry.to_string()]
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
        let settings = json!(league.settings);
        let row = |key: &&str| match &settings[key] {
            Value::Null => vec![key.to_string(), "none".to_owned()],
            value => vec![key.to_string(), plain(value.as_str().unwrap_or(&value.to_string()))],
        };
        let settings = table::columns(&["Setting", "Value"], &[0, 1], Settings::KEYS.iter().map(row));
        let room = league.room.map(|room| format!("Classic bots play it as room {room}.\n")).unwrap_or_default();
        format!("{}\n{room}Board: {page}\n\n{settings}", status(&league))
    })
}

fn progress(league: &LeagueInfo) -> String {
    match league.settings.rounds {
        0 => league.played.to_string(),
        rounds => format!("{} of {rounds}", league.played),
    }
}

/// Where a league stands, in a sentence or two.
pub(super) fn status(league: &LeagueInfo) -> String {
    let id = &league.settings.id;
    let play_on = format!("`gnumber league resume {id}` plays on without them.");
    let why = match league.hold {
        None => String::new(),
        Some(Hold::Store) => " The server cannot write to its database. Make room on the disk.".to_owned(),
        Some(Hold::NoSubmissions) => " No player has submitted.".to_owned(),
        Some(Hold::Quorum) => format!(" Too many players are missing; {play_on}"),
        Some(_) => format!(" It waits for the players to come back; {play_on}"),
    };
    format!("{id} is {}. Rounds played: {}. Seats: {}.{why}", league.state, progress(league), league.seats)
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
        table::columns(&["Time (UTC)", "After round", "Action"], &[0, 2], entries.into_iter().map(row))
    })
}

/// An RFC 3339 time, as "2000-01-01 00:00:00".
pub(super) fn to_the_second(time: &str) -> String {
    plain(time).replace('T', " ").chars().take("2000-01-01 00:00:00".len()).collect()
}
