//! Every question that can be asked of the database. None of them uses the writer.

use std::ops::RangeInclusive;

use bytes::Bytes;
use futures_util::TryStreamExt;
use gnumber_engine::Standings;
use gnumber_protocol::{Detail, Numbers, RoundResult, answers::Action};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use sqlx::{
    Any, FromRow,
    any::{AnyArguments, AnyRow},
    query::{QueryAs, QueryScalar},
    query_as, query_scalar,
};

use super::{Store, StoreError};
use crate::model::{LeagueRecord, Person, SeatRecord, receipts::ReceiptEntry, secret::TokenHash, wire::with_newline};

/// All that is needed to bring a league back.
pub(crate) struct StoredLeague {
    pub(crate) record: LeagueRecord,
    pub(crate) seats: Vec<SeatRecord>,
    pub(crate) standings: Standings,
    pub(crate) last: Option<RoundResult>,
    pub(crate) accepted: Vec<(usize, Numbers)>,
}

/// `what` names the row, as in "a round".
pub(crate) fn parse<T: DeserializeOwned>(what: &str, body: impl AsRef<[u8]>) -> Result<T, StoreError> {
    serde_json::from_slice(body.as_ref())
        .map_err(|error| StoreError::Damaged(format!("{what} cannot be read ({error})")))
}

fn missing(round: u64) -> StoreError {
    StoreError::Damaged(format!("round {round} is missing"))
}

type BodyQuery<'q> = QueryScalar<'q, Any, String, AnyArguments>;

fn of_league<'q>(sql: &'static str, uid: &'q str) -> BodyQuery<'q> {
    query_scalar(sql).bind(uid)
}

impl Store {
    async fn bodies<T: DeserializeOwned>(&self, query: BodyQuery<'_>) -> Result<Vec<T>, StoreError> {
        self.in_time(query.fetch_all(&self.readers)).await?.iter().map(|body| parse("a stored row", body)).collect()
    }

    pub(crate) async fn rows<T>(&self, query: QueryAs<'_, Any, T, AnyArguments>) -> Result<Vec<T>, StoreError>
    where
        T: Send + Unpin + for<'row> FromRow<'row, AnyRow>,
    {
        Ok(self.in_time(query.fetch_all(&self.readers)).await?)
    }

    /// The one column of a query that has one parameter.
    pub(crate) async fn texts(&self, sql: &'static str, key: &str) -> Result<Vec<String>, StoreError> {
        Ok(self.in_time(query_scalar(sql).bind(key).fetch_all(&self.readers)).await?)
    }

    pub(crate) async fn fact(&self, name: &str) -> Result<Option<String>, StoreError> {
        let query = query_scalar("SELECT value FROM facts WHERE name = $1").bind(name);
        Ok(self.in_time(query.fetch_optional(&self.readers)).await?)
    }

    /// The ids and uids of the leagues that stay in memory: unfinished ones, and practice.
    pub(crate) async fn live_leagues(&self) -> Result<Vec<(String, String)>, StoreError> {
        self.rows(query_as("SELECT id, league FROM leagues WHERE finished = 0 OR kind = 'practice'")).await
    }

    /// The uid of the league that has this id, and whether it has finished.
    pub(crate) async fn find_league(&self, id: &str) -> Result<Option<(String, bool)>, StoreError> {
        let mut found = self.rows(query_as("SELECT league, finished FROM leagues WHERE id = $1").bind(id)).await?;
        Ok(found.pop().map(|(uid, finished): (String, i64)| (uid, finished == 1)))
    }

    /// The leagues that a transport has numbered from `least` to `most`.
    pub(crate) async fn numbered_leagues(&self, least: u32, most: u32) -> Result<Vec<LeagueRecord>, StoreError> {
        let query = query_scalar("SELECT body FROM leagues WHERE number BETWEEN $1 AND $2");
        self.bodies(query.bind(i64::from(least)).bind(i64::from(most))).await
    }

    /// Ordinary leagues, newest first, from the one after `before`: each one's id, record, rounds and seats.
    pub(crate) async fn list_leagues(
        &self,
        before: Option<&str>,
        with_finished: bool,
        limit: usize,
    ) -> Result<Vec<(String, String, i64, i64)>, StoreError> {
        let sql = "SELECT id, body, (SELECT coalesce(max(round), 0) FROM rounds WHERE rounds.league = page.league), \
                   (SELECT count(*) FROM seats WHERE seats.league = page.league) \
                   FROM leagues AS page WHERE kind = 'ordinary' AND finished <= $2 \
                   AND ($1 = '' OR (created_ns, id) < (SELECT created_ns, id FROM leagues WHERE id = $1)) \
                   ORDER BY created_ns DESC, id DESC LIMIT $3";
        let query = query_as(sql).bind(before.unwrap_or_default()).bind(i64::from(with_finished)).bind(limit as i64);
        self.rows(query).await
    }

    pub(crate) async fn count_finished(&self) -> Result<u64, StoreError> {
        let query = query_scalar("SELECT count(*) FROM leagues WHERE kind = 'ordinary' AND finished = 1");
        Ok(self.in_time(query.fetch_one(&self.readers)).await.map(i64::cast_unsigned)?)
    }

    /// Nothing may write to the league meanwhile, or its rows could change between the queries.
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
            let next = standings.rounds() + u64::from(last.is_some() || standings.rounds() == 0);
            let result: RoundResult = parse(&format!("round {next}"), &body)?;
            match result.round.checked_sub(standings.rounds()) {
                Some(0) => {}
                Some(1) => standings.record(&result),
                _ => return Err(missing(standings.rounds() + 1)),
            }
            last = Some(result);
        }
        drop(since);

        let accepted = self.submissions(uid, standings.rounds() + 1).await?;
        Ok(Some(StoredLeague { record, seats, standings, last, accepted }))
    }

    /// The accepted numbers of a round that has yet to close, with their seats.
    pub(crate) async fn submissions(&self, uid: &str, round: u64) -> Result<Vec<(usize, Numbers)>, StoreError> {
        let query =
            of_league("SELECT body FROM submissions WHERE league = $1 AND round = $2", uid).bind(round.cast_signed());
        Ok(self.bodies::<Vec<_>>(query).await?.concat())
    }

    /// The `result` lines of these rounds, up to the one that reaches `bytes`, or to one that is missing.
    pub(crate) async fn result_lines(
        &self,
        uid: &str,
        rounds: RangeInclusive<u64>,
        detail: Detail,
        bytes: usize,
    ) -> Result<Vec<Bytes>, StoreError> {
        let sql = match detail {
            Detail::Summary => {
                "SELECT round, summary FROM rounds WHERE league = $1 AND round BETWEEN $2 AND $3 ORDER BY round"
            }
            _ => "SELECT round, body FROM rounds WHERE league = $1 AND round BETWEEN $2 AND $3 ORDER BY round",
        };
        let query = query_as::<_, (i64, String)>(sql)
            .bind(uid)
            .bind(rounds.start().cast_signed())
            .bind(rounds.end().cast_signed());
        let mut rows = query.fetch(&self.readers);
        let mut lines = Vec::new();
        let mut size = 0;
        while size < bytes
            && let Some((round, json)) = self.in_time(rows.try_next()).await?
            && round.cast_unsigned() == rounds.start() + lines.len() as u64
        {
            size += json.len();
            lines.push(with_newline(json));
        }
        Ok(lines)
    }

    /// Fails, naming the rounds, unless it has each of the first `played`.
    pub(crate) async fn check_rounds(&self, uid: &str, played: u64) -> Result<(), StoreError> {
        let count = query_as("SELECT count(*) FROM rounds WHERE league = $1 AND round BETWEEN 1 AND $2");
        let stored = self.rows::<(i64,)>(count.bind(uid).bind(played.cast_signed())).await?[0].0.cast_unsigned();
        if stored == played {
            return Ok(());
        }
        let rounds =
            self.rows::<(i64,)>(query_as("SELECT round FROM rounds WHERE league = $1 ORDER BY round").bind(uid));
        let first =
            rounds.await?.iter().zip(1..).take_while(|((round,), expected)| round == expected).count() as u64 + 1;
        Err(match played - stored {
            1 => missing(first),
            count => StoreError::Damaged(format!("{count} rounds are missing, the first of them round {first}")),
        })
    }

    /// The uid of the contest that has this id.
    pub(crate) async fn find_contest(&self, id: &str) -> Result<Option<String>, StoreError> {
        Ok(self.texts("SELECT league FROM contests WHERE id = $1", id).await?.pop())
    }

    /// The ids of the leagues in which this token may open a seat, as a guest's or as a student's. Newest first.
    pub(crate) async fn leagues_for(&self, token: TokenHash) -> Result<Vec<String>, StoreError> {
        let sql = "SELECT id FROM leagues WHERE kind = 'ordinary' AND league IN \
                   (SELECT league FROM people WHERE token = $1 UNION \
                   SELECT league FROM leagues WHERE course IN (SELECT course FROM tokens WHERE token = $1)) \
                   ORDER BY created_ns DESC";
        self.texts(sql, &token.to_hex()).await
    }

    /// The ids of the leagues in which this person is a guest.
    pub(crate) async fn leagues_of_guest(&self, person: &Person) -> Result<Vec<String>, StoreError> {
        let by_id = "SELECT id FROM leagues WHERE league IN (SELECT league FROM people WHERE person = $1)";
        let by_token = "SELECT id FROM leagues WHERE league IN (SELECT league FROM people WHERE token = $1)";
        let mut ids = self.texts(by_id, &person.id.to_string()).await?;
        for token in person.tokens() {
            ids.extend(self.texts(by_token, &token.to_hex()).await?);
        }
        Ok(ids)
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

    /// When each of these rounds closed, in order.
    pub(crate) async fn close_times(
        &self,
        uid: &str,
        rounds: RangeInclusive<u64>,
    ) -> Result<Vec<Timestamp>, StoreError> {
        let sql = "SELECT closed_ms FROM rounds WHERE league = $1 AND round BETWEEN $2 AND $3 ORDER BY round";
        let query = query_scalar(sql).bind(uid).bind(rounds.start().cast_signed()).bind(rounds.end().cast_signed());
        let time = |ms| Timestamp::from_millisecond(ms).map_err(|error| StoreError::Damaged(error.to_string()));
        self.in_time(query.fetch_all(&self.readers)).await?.into_iter().map(time).collect()
    }

    /// When a league's latest round closed.
    pub(crate) async fn last_close(&self, uid: &str) -> Result<Option<Timestamp>, StoreError> {
        let query = query_as("SELECT closed_ms FROM rounds WHERE league = $1 ORDER BY round DESC LIMIT 1").bind(uid);
        Ok(self.rows(query).await?.pop().and_then(|(ms,)| Timestamp::from_millisecond(ms).ok()))
    }

    /// The last round that closed before `time`, or 0.
    pub(crate) async fn last_round_before(&self, uid: &str, time: Timestamp) -> Result<u64, StoreError> {
        let sql = "SELECT round FROM rounds WHERE league = $1 AND closed_ms < $2 ORDER BY round DESC LIMIT 1";
        let query = query_scalar(sql).bind(uid).bind(time.as_millisecond());
        Ok(self.in_time(query.fetch_optional(&self.readers)).await?.map_or(0, i64::cast_unsigned))
    }
}
