//! A contest of 0.2.0 was spread over its roster's league and the tables `heats`, `hosted_leagues` and `closings`.

use std::collections::BTreeMap;

use gnumber_engine::contest::{Group, GroupResult, Meetings, Seed, deal};
use gnumber_protocol::{LeagueId, Text};
use jiff::Timestamp;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, query, query_as, query_scalar, raw_sql};

use super::{courses::Classes, rosters::OldLeague};
use crate::model::{Class, Holder, secret::new_seed, wire::to_json};

#[derive(Deserialize)]
struct OldRecord {
    settings: Value,
    phase: String,
    seed: u64,
    played: u32,
}

#[derive(Deserialize)]
struct OldHeat {
    number: u32,
    dealt: Timestamp,
    closed: Option<Timestamp>,
    stayed: Vec<usize>,
    groups: Vec<OldGroup>,
}

#[derive(Deserialize)]
struct OldGroup {
    id: LeagueId,
    entrants: Vec<Option<usize>>,
    scores: Vec<i64>,
}

#[derive(Deserialize)]
struct OldHostedLeague {
    id: LeagueId,
    stage: OldStage,
    bots: Vec<Option<OldBot>>,
    scores: Vec<i64>,
    problems: BTreeMap<usize, Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldStage {
    Ladder { number: usize },
    Final { heat: u32, group: usize },
}

#[derive(Clone, Copy, Deserialize)]
struct OldBot {
    seat: usize,
    version: u32,
}

#[derive(Default, Deserialize)]
struct OldClosing {
    extensions: BTreeMap<usize, Timestamp>,
    finalists: Option<Vec<usize>>,
}

struct OldContest {
    record: OldRecord,
    heats: Vec<OldHeat>,
    hosted_leagues: Vec<OldHostedLeague>,
    closing: OldClosing,
}

pub(super) async fn convert(
    connection: &mut AnyConnection,
    rosters: &[OldLeague],
    classes: &Classes,
) -> sqlx::Result<()> {
    // Only a contest that has this row can be deleted, and its seats hold real names.
    let add_missing = "INSERT INTO contests (league, body) SELECT league, '' FROM leagues \
                       WHERE kind = 'contest' AND league NOT IN (SELECT league FROM contests)";
    raw_sql(add_missing).execute(&mut *connection).await?;
    let name_all =
        "UPDATE contests SET id = coalesce((SELECT id FROM leagues WHERE leagues.league = contests.league), league)";
    raw_sql(name_all).execute(&mut *connection).await?;
    for roster in rosters {
        let Some((class, holders)) = classes.get(&roster.uid) else { continue };
        // Even a contest that cannot be read then goes when its course is deleted.
        let update = query("UPDATE contests SET course = $2 WHERE league = $1").bind(&roster.uid).bind(&class.course);
        update.execute(&mut *connection).await?;
        if let Some(holders) = holders
            && let Some(contest) = OldContest::read(connection, &roster.uid).await?
        {
            contest.store(connection, roster, class, holders).await?;
        }
    }
    raw_sql("DELETE FROM leagues WHERE kind = 'contest'").execute(&mut *connection).await?;
    for table in ["heats", "hosted_leagues", "closings"] {
        // What is left belongs to a damaged contest, and someone may still want to mend that by hand.
        let left: i64 =
            query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {table}"))).fetch_one(&mut *connection).await?;
        if left == 0 {
            raw_sql(AssertSqlSafe(format!("DROP TABLE {table}"))).execute(&mut *connection).await?;
        }
    }
    Ok(())
}

/// None if any row cannot be read.
async fn bodies<T: DeserializeOwned>(
    connection: &mut AnyConnection,
    table: &str,
    uid: &str,
) -> sqlx::Result<Option<Vec<T>>> {
    let sql = AssertSqlSafe(format!("SELECT body FROM {table} WHERE league = $1"));
    let bodies: Vec<String> = query_scalar(sql).bind(uid).fetch_all(connection).await?;
    Ok(bodies.iter().map(|body| serde_json::from_str(body).ok()).collect())
}

impl OldContest {
    async fn read(connection: &mut AnyConnection, uid: &str) -> sqlx::Result<Option<Self>> {
        let record = bodies(connection, "contests", uid).await?.and_then(|mut records| records.pop());
        let heats = bodies(connection, "heats", uid).await?;
        let hosted_leagues = bodies(connection, "hosted_leagues", uid).await?;
        let closing = bodies(connection, "closings", uid).await?.map(|mut closings| closings.pop().unwrap_or_default());
        Ok(match (record, heats, hosted_leagues, closing) {
            (Some(record), Some(heats), Some(hosted_leagues), Some(closing)) => {
                Some(Self { record, heats, hosted_leagues, closing })
            }
            _ => None,
        })
    }

    fn is_hosted(&self) -> bool {
        self.record.settings["play"] == "hosted"
    }

    async fn store(
        &self,
        connection: &mut AnyConnection,
        roster: &OldLeague,
        class: &Class,
        holders: &[Holder],
    ) -> sqlx::Result<()> {
        let of_contest = |sql: &'static str| query(sql).bind(&roster.uid);
        let is_wound_up = roster.body["phase"] == "finished";
        let update = of_contest("UPDATE contests SET body = $2, finished = $3, created_ns = $4 WHERE league = $1");
        let update = update.bind(self.body(roster, class, is_wound_up).to_string()).bind(i64::from(is_wound_up));
        update.bind(roster.created_ns).execute(&mut *connection).await?;
        for (holder, seat) in holders.iter().zip(0_i64..) {
            let insert = of_contest("INSERT INTO entrants VALUES ($1, $2, $3)").bind(seat).bind(to_json(holder));
            insert.execute(&mut *connection).await?;
        }
        for group in self.groups(roster).into_values() {
            let insert = of_contest("INSERT INTO contest_groups VALUES ($1, $2, $3, $4)").bind(i64::from(group.heat));
            insert.bind(group.number as i64).bind(to_json(&group)).execute(&mut *connection).await?;
        }

        // The log counted the rounds of the roster's league, which were always 0. It now counts heats.
        let actions = query_as("SELECT number, body FROM actions WHERE league = $1").bind(&roster.uid);
        let actions: Vec<(i64, String)> = actions.fetch_all(&mut *connection).await?;
        for (number, body) in actions {
            let mut action: Value = serde_json::from_str(&body).unwrap_or_default();
            let Some(time) = action["time"].as_str().and_then(|time| time.parse::<Timestamp>().ok()) else { continue };
            action["played"] = json!(self.heats.iter().filter(|heat| heat.closed.is_some_and(|it| it <= time)).count());
            let update = of_contest("UPDATE actions SET body = $3 WHERE league = $1 AND number = $2").bind(number);
            update.bind(action.to_string()).execute(&mut *connection).await?;
        }
        for table in ["seats", "people", "checkpoints", "receipts", "heats", "hosted_leagues", "closings"] {
            let delete = query(AssertSqlSafe(format!("DELETE FROM {table} WHERE league = $1")));
            delete.bind(&roster.uid).execute(&mut *connection).await?;
        }
        Ok(())
    }

    fn body(&self, roster: &OldLeague, class: &Class, is_wound_up: bool) -> Value {
        let OldRecord { settings, phase, seed, played } = &self.record;
        let is_waiting = phase == "waiting";
        // Its export has shown its seed, and the seeds of its leagues now follow from that.
        let seed = if is_waiting { new_seed() } else { *seed };
        let has_begun = if self.is_hosted() { self.closing.finalists.is_some() } else { !is_waiting };
        // A final without any bot closed all its heats, and played nothing.
        let played = if self.closing.finalists.as_ref().is_some_and(Vec::is_empty) { 0 } else { *played };
        // If an extension still runs, then `closes_at` passed as it should. Otherwise the final would have started.
        let now = Timestamp::now();
        let is_extended = self.closing.extensions.values().any(|&until| until > now);
        json!({
            "settings": settings,
            "seed": seed,
            "played": played,
            "order": has_begun.then_some([0; 0]),
            "record": {
                "uid": roster.uid,
                "class": class,
                "created": roster.body["created"],
                "phase": phase,
                "seed_hash": Seed::new(seed).hash(),
                "is_wound_up": is_wound_up,
                "actions": roster.body["actions"],
                "extensions": self.closing.extensions,
                "watched_until": if is_extended { json!(now) } else { roster.body["created"].clone() },
            },
        })
    }

    /// By heat and number.
    fn groups(&self, roster: &OldLeague) -> BTreeMap<(u32, usize), Group> {
        let mut groups = BTreeMap::new();
        for heat in &self.heats {
            for (number, OldGroup { id, entrants, scores }) in heat.groups.iter().enumerate() {
                let left = entrants.iter().flatten().copied().filter(|entrant| !heat.stayed.contains(entrant));
                let result = heat.closed.map(|closed| GroupResult {
                    scores: scores.clone(),
                    took_ms: closed.duration_since(heat.dealt).as_millis().try_into().ok(),
                    left: left.collect(),
                    ..GroupResult::default()
                });
                let group = Group { heat: heat.number, number, id: id.clone(), entrants: entrants.clone(), result };
                groups.insert((heat.number, number), group);
            }
        }
        for league in &self.hosted_leagues {
            let (heat, number) = match league.stage {
                OldStage::Ladder { number } => (0, number),
                OldStage::Final { heat, group } => (heat, group),
            };
            let result = Some(GroupResult {
                scores: league.scores.clone(),
                versions: league.bots.iter().flatten().map(|bot| (bot.seat, bot.version)).collect(),
                problems: league.problems.clone(),
                is_seed_lost: true,
                ..GroupResult::default()
            });
            let entrants = league.bots.iter().map(|bot| bot.map(|bot| bot.seat)).collect();
            groups.insert((heat, number), Group { heat, number, id: league.id.clone(), entrants, result });
        }
        self.add_unplayed(&mut groups, roster);
        groups
    }

    /// A hosted final stored only the leagues that had been played, and dealt the others again from its seed.
    fn add_unplayed(&self, groups: &mut BTreeMap<(u32, usize), Group>, roster: &OldLeague) {
        let group_size = self.record.settings["group_size"].as_u64();
        let Some((finalists, group_size)) = self.closing.finalists.as_ref().zip(group_size) else { return };
        let Some((&(last_heat, _), last)) = groups.last_key_value() else { return };
        let seats = last.entrants.len();
        let mut meetings = Meetings::default();
        for heat in 1..=last_heat {
            let dealt = deal(self.record.seed, heat, finalists, group_size as usize, &meetings);
            meetings.add(&dealt);
            for (number, members) in dealt.into_iter().enumerate().filter(|_| heat > self.record.played) {
                let Ok(id) = format!("{:.20}-{:.6}-{heat}-{}", roster.id, roster.uid, number + 1).parse() else {
                    continue;
                };
                let mut entrants = vec![None; seats.saturating_sub(members.len())];
                entrants.extend(members.into_iter().map(Some));
                groups.entry((heat, number)).or_insert(Group { heat, number, id, entrants, result: None });
            }
        }
    }
}
