//! What the classic API keeps, and what it asks of the database.

use std::ops::RangeInclusive;

use gnumber_engine::league::Closing;
use gnumber_protocol::Token;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::{query_as, query_scalar};

use super::{Store, StoreError};
use crate::guid::Guid;

/// What makes a league a room.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RoomRecord {
    /// Its `roomid`.
    pub(crate) number: u32,
    pub(crate) closing: Closing,
    pub(crate) maker: Maker,
    /// Mixed into its users' seat tokens, so that a published id does not give the token away.
    pub(crate) key: Token,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Maker {
    /// The server itself: rooms 0 and 1.
    House,
    Organiser,
    /// A caller of NewRoom, with the `uid` that it gave.
    NewRoom(Option<Guid>),
}

impl Store {
    /// Ids with their nicknames, the longest unchanged first.
    pub(crate) async fn classic_users(&self) -> Result<Vec<(String, String)>, StoreError> {
        let query = query_as("SELECT id, nickname FROM classic_users ORDER BY named_ms");
        Ok(self.in_time(query.fetch_all(&self.readers)).await?)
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

    /// The last round that closed before `time`, or 0.
    pub(crate) async fn last_round_before(&self, uid: &str, time: Timestamp) -> Result<u64, StoreError> {
        let sql = "SELECT round FROM rounds WHERE league = $1 AND closed_ms < $2 ORDER BY round DESC LIMIT 1";
        let query = query_scalar(sql).bind(uid).bind(time.as_millisecond());
        Ok(self.in_time(query.fetch_optional(&self.readers)).await?.map_or(0, i64::cast_unsigned))
    }
}
