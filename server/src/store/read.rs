//! Every question that can be asked of the database. None of them uses the writer.

use std::ops::RangeInclusive;

use bytes::Bytes;
use futures_util::TryStreamExt;
use gnumber_engine::Standings;
use gnumber_protocol::{Detail, Numbers, RoundResult};
use serde::de::DeserializeOwned;
use sqlx::{Any, any::AnyArguments, query::QueryScalar, query_scalar};

use super::{Action, LeagueRecord, SeatRecord, Store, StoreError};
use crate::{league::ReceiptEntry, wire::with_newline};

/// All that is needed to bring a league back.
pub(crate) struct StoredLeague {
    pub(crate) record: LeagueRecord,
    pub(crate) seats: Vec<SeatRecord>,
    pub(crate) standings: Standings,
    pub(crate) last: Option<RoundResult>,
    pub(crate) accepted: Vec<(usize, Numbers)>,
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T, StoreError> {
    serde_json::from_str(body).map_err(|error| StoreError::Damaged(error.to_string()))
}

type BodyQuery<'q> = QueryScalar<'q, Any, String, AnyArguments>;

fn of_league<'q>(sql: &'static str, uid: &'q str) -> BodyQuery<'q> {
    query_scalar(sql).bind(uid)
}

impl Store {
    async fn bodies<T: DeserializeOwned>(&self, query: BodyQuery<'_>) -> Result<Vec<T>, StoreError> {
        self.in_time(query.fetch_all(&self.readers)).await?.iter().map(|body| parse(body)).collect()
    }

    pub(crate) async fn fact(&self, name: &str) -> Result<Option<String>, StoreError> {
        let query = query_scalar("SELECT value FROM facts WHERE name = $1").bind(name);
        Ok(self.in_time(query.fetch_optional(&self.readers)).await?)
    }

    pub(crate) async fn league_uids(&self) -> Result<Vec<String>, StoreError> {
        Ok(self.in_time(query_scalar("SELECT league FROM leagues").fetch_all(&self.readers)).await?)
    }

    /// Only the league's own task may call this, or its rows could change between the queries.
    pub(crate) async fn league(&self, uid: &str) -> Result<Option<StoredLeague>, StoreError> {
        let Some(record) = self.bodies(of_league("SELECT body FROM leagues WHERE league = $1", uid)).await?.pop()
        else {
            return Ok(None);
        };
        let seats = self.bodies(of_league("SELECT body FROM seats WHERE league = $1 ORDER BY seat", uid)).await?;
        let checkpoint = of_league("SELECT body FROM checkpoints WHERE league = $1", uid);
        let mut standings: Standings = self.bodies(checkpoint).await?.pop().unwrap_or_default();

        let mut last = None;
        let mut since = of_league("SELECT body FROM rounds WHERE league = $1 AND round >= $2 ORDER BY round", uid)
            .bind(standings.rounds().cast_signed())
            .fetch(&self.readers);
        while let Some(body) = self.in_time(since.try_next()).await? {
            let result: RoundResult = parse(&body)?;
            match result.round - standings.rounds() {
                0 => {}
                1 => standings.record(&result),
                _ => return Err(StoreError::Damaged(format!("round {} is missing", standings.rounds() + 1))),
            }
            last = Some(result);
        }
        drop(since);

        let open = of_league("SELECT body FROM submissions WHERE league = $1 AND round = $2", uid)
            .bind(standings.rounds().cast_signed() + 1);
        let accepted = self.bodies::<Vec<_>>(open).await?.concat();
        Ok(Some(StoredLeague { record, seats, standings, last, accepted }))
    }

    /// The `result` lines of these rounds, up to the one that reaches `bytes`.
    pub(crate) async fn result_lines(
        &self,
        uid: &str,
        rounds: RangeInclusive<u64>,
        detail: Detail,
        bytes: usize,
    ) -> Result<Vec<Bytes>, StoreError> {
        let sql = match detail {
            Detail::Summary => {
                "SELECT summary FROM rounds WHERE league = $1 AND round BETWEEN $2 AND $3 ORDER BY round"
            }
            _ => "SELECT body FROM rounds WHERE league = $1 AND round BETWEEN $2 AND $3 ORDER BY round",
        };
        let query = of_league(sql, uid).bind(rounds.start().cast_signed()).bind(rounds.end().cast_signed());
        let (mut rows, mut lines, mut size) = (query.fetch(&self.readers), Vec::new(), 0);
        while size < bytes
            && let Some(json) = self.in_time(rows.try_next()).await?
        {
            size += json.len();
            lines.push(with_newline(json));
        }
        Ok(lines)
    }

    /// A seat's receipt entries, oldest first.
    pub(crate) async fn receipt_entries(&self, uid: &str, seat: usize) -> Result<Vec<ReceiptEntry>, StoreError> {
        let query = of_league("SELECT body FROM receipts WHERE league = $1 AND seat = $2", uid).bind(seat as i64);
        let mut entries: Vec<ReceiptEntry> = self.bodies(query).await?;
        entries.sort_by_key(|entry| entry.number);
        Ok(entries)
    }

    pub(crate) async fn actions(&self, uid: &str) -> Result<Vec<Action>, StoreError> {
        self.bodies(of_league("SELECT body FROM actions WHERE league = $1 ORDER BY number", uid)).await
    }
}
