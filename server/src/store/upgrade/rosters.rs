//! The rosters of 0.2.0. Each league had a copy of its students, and a contest's roster was a league that never played.

use std::collections::{HashMap, HashSet};

use gnumber_protocol::{Name, Token, answers::Identity};
use serde_json::Value;
use sqlx::{AnyConnection, query_as, query_scalar};
use uuid::Uuid;

use crate::model::Person;

pub(super) struct OldLeague {
    pub(super) uid: String,
    pub(super) id: String,
    pub(super) created_ns: i64,
    pub(super) body: Value,
    pub(super) seats: Vec<OldSeat>,
}

pub(super) struct OldSeat {
    pub(super) body: Value,
    pub(super) name: Name,
    pub(super) is_removed: bool,
    /// Whether its league's log says that it was given a new token.
    pub(super) was_reissued: bool,
    pub(super) people: Vec<Person>,
}

impl OldLeague {
    /// None if it cannot be read.
    pub(super) async fn read(connection: &mut AnyConnection, uid: String) -> sqlx::Result<Option<Self>> {
        let row = query_as("SELECT id, created_ns, body FROM leagues WHERE league = $1").bind(&uid);
        let (id, created_ns, body): (String, i64, String) = row.fetch_one(&mut *connection).await?;
        let seats = query_as("SELECT seat, body FROM seats WHERE league = $1 ORDER BY seat").bind(&uid);
        let seats: Vec<(i64, String)> = seats.fetch_all(connection).await?;
        let is_whole = seats.iter().zip(0..).all(|((seat, _), expected)| *seat == expected);
        let seats: Option<Vec<OldSeat>> = seats.iter().map(|(_, body)| OldSeat::parse(body)).collect();
        let body = serde_json::from_str(&body).ok().filter(|body: &Value| body.is_object() && is_whole);
        Ok(body.zip(seats).map(|(body, seats)| Self { uid, id, created_ns, body, seats }))
    }

    async fn mark_reissued(&mut self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        let log = query_scalar("SELECT body FROM actions WHERE league = $1").bind(&self.uid);
        let log: Vec<String> = log.fetch_all(connection).await?;
        for (number, seat) in self.seats.iter_mut().enumerate() {
            let action = format!(r#""action":"reissue the token of seat {number} "#);
            seat.was_reissued = log.iter().any(|line| line.contains(&action));
        }
        Ok(())
    }

    pub(super) fn is_contest(&self) -> bool {
        self.body["kind"] == "contest"
    }

    fn has_roster(&self) -> bool {
        self.body["settings"]["entry"] == "roster"
    }

    pub(super) fn keeps_tokens(&self) -> bool {
        self.has_roster() && !self.body["room"].is_null()
    }
}

impl OldSeat {
    fn parse(body: &str) -> Option<Self> {
        let body: Value = serde_json::from_str(body).ok()?;
        let name = serde_json::from_value(body["seat"]["name"].clone()).ok()?;
        let mut people: Vec<Person> = serde_json::from_value(body["people"].clone()).ok()?;
        if let Some((first, secret)) = people.first_mut().zip(body["secret"].as_str()) {
            first.secret = Some(Token::new(secret));
        }
        Some(Self { name, is_removed: body["seat"]["removed"].as_bool()?, was_reissued: false, people, body })
    }

    fn was_made_by_organiser(&self) -> bool {
        self.body["seat"]["kind"] == "reserved"
            || self.people.iter().any(|person| person.identity != Identity::default())
    }
}

/// The leagues and contests that have students, oldest first. The seats of their guests have no people here.
pub(super) async fn read(connection: &mut AnyConnection) -> sqlx::Result<Vec<OldLeague>> {
    let sql = "SELECT league FROM leagues WHERE kind IN ('ordinary', 'contest') ORDER BY created_ns, id";
    let mut leagues = Vec::new();
    for uid in query_scalar(sql).fetch_all(&mut *connection).await? {
        leagues.extend(OldLeague::read(connection, uid).await?);
    }
    let mut listed = HashSet::new();
    let mut seats_of = HashMap::<Uuid, usize>::new();
    for person in leagues.iter().flat_map(|league| &league.seats).flat_map(|seat| &seat.people) {
        *seats_of.entry(person.id).or_default() += 1;
        if person.identity != Identity::default() {
            listed.insert(person.id);
        }
    }
    for league in &mut leagues {
        league.mark_reissued(connection).await?;
        let has_roster = league.has_roster();
        // In 0.1.0, a student who took her token to an open league has the same id there. Students of any class may
        // have done that, which must not join their courses into one. A seat that was carried over has her real name.
        let is_everyones = league.id == "main";
        for seat in &mut league.seats {
            let was_carried = !is_everyones
                && seat.people.iter().any(|person| seats_of[&person.id] > 1 && !listed.contains(&person.id));
            if !has_roster && !was_carried && !seat.was_made_by_organiser() {
                seat.people.clear();
            }
        }
    }
    leagues.retain(|league| league.is_contest() || league.seats.iter().any(|seat| !seat.people.is_empty()));
    Ok(leagues)
}
