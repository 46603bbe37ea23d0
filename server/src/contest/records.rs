//! What is stored of a contest, and its SQL. Later versions must still read these, so a new field needs a default.

use std::{collections::BTreeMap, sync::Arc};

use gnumber_engine::league::Phase;
use gnumber_protocol::{LeagueId, answers::ContestSettings};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::query_as;

use crate::{
    model::{limits, wire::to_json},
    store::{Statement, Store, StoreError, Write, parse},
};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ContestRecord {
    /// From the start on, they have a `group_size`.
    pub(crate) settings: ContestSettings,
    pub(crate) phase: Phase,
    /// Decides the deal and nothing else, so the export can show it.
    pub(crate) seed: u64,
    /// How many heats have closed.
    pub(crate) played: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HeatRecord {
    pub(crate) number: u32,
    pub(crate) dealt: Timestamp,
    pub(crate) closed: Option<Timestamp>,
    /// The entrants who were dealt.
    pub(crate) present: Vec<usize>,
    /// Those of them who were still playing at its end. The next heat waits for them.
    pub(crate) stayed: Vec<usize>,
    pub(crate) groups: Vec<Group>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Its league.
    pub(crate) id: LeagueId,
    /// By the league's seat: the entrant for whom it counts. Built-in bots sit first.
    pub(crate) entrants: Vec<Option<usize>>,
    /// By the league's seat, once the heat has closed. With this copy, standings need no league to be loaded.
    pub(crate) scores: Vec<i64>,
}

/// The reasons, by entrant and heat.
pub(crate) type Excuses = BTreeMap<(usize, u32), String>;

impl HeatRecord {
    /// An entrant's group, by its index, and her seat in its league.
    pub(crate) fn find(&self, entrant: usize) -> Option<(usize, usize)> {
        let seat_in = |group: &Group| group.entrants.iter().position(|&other| other == Some(entrant));
        self.groups.iter().enumerate().find_map(|(index, group)| Some((index, seat_in(group)?)))
    }

    pub(super) fn write(&self, uid: &str) -> Write {
        let sql = "INSERT INTO heats VALUES ($1, $2, $3) ON CONFLICT (league, heat) DO UPDATE SET body = excluded.body";
        Statement::new(sql).text(uid).whole(self.number.into()).text(to_json(self)).into()
    }
}

impl Group {
    /// Each entrant, with her seat in the league.
    pub(crate) fn seats(&self) -> impl Iterator<Item = (usize, usize)> {
        self.entrants.iter().enumerate().filter_map(|(seat, &entrant)| Some((entrant?, seat)))
    }
}

impl ContestRecord {
    pub(super) fn write(&self, uid: &str) -> Write {
        let sql = "INSERT INTO contests VALUES ($1, $2) ON CONFLICT (league) DO UPDATE SET body = excluded.body";
        Statement::new(sql).text(uid).text(to_json(self)).into()
    }
}

/// Without a reason, it takes the excuse back.
pub(super) fn write_excuse(uid: &str, seat: usize, heat: u32, reason: Option<&str>) -> Write {
    let statement = |sql| Statement::new(sql).text(uid).whole(seat as i64).whole(heat.into());
    let excuse = "INSERT INTO excuses VALUES ($1, $2, $3, $4) \
                  ON CONFLICT (league, seat, heat) DO UPDATE SET reason = excluded.reason";
    match reason {
        Some(reason) => statement(excuse).text(reason).into(),
        None => statement("DELETE FROM excuses WHERE league = $1 AND seat = $2 AND heat = $3").into(),
    }
}

/// A contest, its heats in order, and its excuses.
pub(super) async fn read(
    store: &Store,
    uid: &str,
) -> Result<(ContestRecord, Vec<Arc<HeatRecord>>, Excuses), StoreError> {
    let bodies = async |sql: &'static str| store.rows::<(String,)>(query_as(sql).bind(uid)).await;
    let (record,) = bodies("SELECT body FROM contests WHERE league = $1").await?.pop().unwrap_or_default();
    let record: ContestRecord = parse("its record", record)?;
    let heats = bodies("SELECT body FROM heats WHERE league = $1 ORDER BY heat").await?;
    let heats = heats.iter().map(|(body,)| parse::<Arc<HeatRecord>>("a heat", body)).collect::<Result<Vec<_>, _>>()?;
    if let Some(lost) = (1..=record.played).find(|&n| heats.get(n as usize - 1).is_none_or(|heat| heat.number != n)) {
        return Err(StoreError::Damaged(format!("heat {lost} is missing")));
    }
    let excuses = store.rows(query_as("SELECT seat, heat, reason FROM excuses WHERE league = $1").bind(uid)).await?;
    let excuse = |(seat, heat, reason): (i64, i64, String)| ((seat as usize, heat as u32), reason);
    Ok((record, heats, excuses.into_iter().map(excuse).collect()))
}

/// The groups' leagues whose ids begin so. This needs no record of their contest, which may be damaged.
pub(super) async fn group_ids(store: &Store, start: &str) -> Result<Vec<(String,)>, StoreError> {
    let sql = "SELECT id FROM leagues WHERE kind = 'group' AND substr(id, 1, length($1)) = $1";
    store.rows(query_as(sql).bind(start)).await
}

/// The newest contests: each one's id, uid, record and seats.
pub(super) async fn list(store: &Store) -> Result<Vec<(String, String, String, i64)>, StoreError> {
    let sql = "SELECT id, leagues.league, contests.body, (SELECT count(*) FROM seats WHERE seats.league = leagues.league) \
               FROM contests JOIN leagues ON leagues.league = contests.league ORDER BY created_ns DESC LIMIT $1";
    store.rows(query_as(sql).bind(limits::CONTESTS_LISTED as i64)).await
}
