//! Every change that can be made to the database.

use std::sync::Arc;

use gnumber_engine::Standings;
use gnumber_protocol::{Detail, Name, Numbers};
use sqlx::{AnyConnection, AssertSqlSafe, query};

use super::{Action, LeagueRecord, SeatRecord};
use crate::{
    guid::Guid,
    league::ReceiptEntry,
    limits,
    secret::new_uid,
    wire::{EncodedResult, to_json},
};

const LEAGUE_TABLES: [&str; 7] = ["leagues", "seats", "rounds", "submissions", "checkpoints", "receipts", "actions"];

/// 256 KiB. A full disk still takes a small write, in the room that a failed one left, and would pass for mended.
const PROBE_UIDS: usize = 16 * 1024;

/// `league` is a league's uid.
pub(crate) enum Write {
    League(Box<LeagueRecord>),
    Seat {
        league: Arc<str>,
        seat: usize,
        record: Arc<SeatRecord>,
    },
    Round {
        league: Arc<str>,
        result: Arc<EncodedResult>,
        closed: jiff::Timestamp,
    },
    Submissions {
        league: Arc<str>,
        round: u64,
        accepted: Vec<(usize, Numbers)>,
    },
    ClearSubmissions {
        league: Arc<str>,
    },
    Checkpoint {
        league: Arc<str>,
        standings: Standings,
    },
    Receipt {
        league: Arc<str>,
        seat: usize,
        entry: ReceiptEntry,
    },
    Action {
        league: Arc<str>,
        number: u64,
        action: Action,
    },
    Delete {
        league: Arc<str>,
    },
    Fact {
        name: &'static str,
        value: String,
    },
    ClassicUser {
        id: Guid,
        nickname: Name,
    },
    ForgetClassicUser {
        id: Guid,
    },
    /// Changes nothing that matters, to learn whether writing works.
    Probe,
}

impl Write {
    /// One statement is atomic without a transaction around it.
    pub(super) fn is_one_statement(&self) -> bool {
        !matches!(self, Self::Delete { .. })
    }

    pub(super) async fn execute(&self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        const SET_FACT: &str =
            "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value";
        let statement = match self {
            Self::League(record) => {
                query("INSERT INTO leagues VALUES ($1, $2, $3) ON CONFLICT (league) DO UPDATE SET body = excluded.body")
                    .bind(&record.uid)
                    .bind(&*record.settings.id)
                    .bind(to_json(record))
            }
            Self::Seat { league, seat, record } => query(
                "INSERT INTO seats VALUES ($1, $2, $3) ON CONFLICT (league, seat) DO UPDATE SET body = excluded.body",
            )
            .bind(&**league)
            .bind(*seat as i64)
            .bind(to_json(record)),
            Self::Round { league, result, closed } => query("INSERT INTO rounds VALUES ($1, $2, $3, $4, $5)")
                .bind(&**league)
                .bind(result.result.round.cast_signed())
                .bind(closed.as_millisecond())
                .bind(result.text(Detail::Summary))
                .bind(result.text(Detail::Full)),
            Self::Submissions { league, round, accepted } => query("INSERT INTO submissions VALUES ($1, $2, $3)")
                .bind(&**league)
                .bind(round.cast_signed())
                .bind(to_json(accepted)),
            Self::ClearSubmissions { league } => query("DELETE FROM submissions WHERE league = $1").bind(&**league),
            Self::Checkpoint { league, standings } => {
                query("INSERT INTO checkpoints VALUES ($1, $2) ON CONFLICT (league) DO UPDATE SET body = excluded.body")
                    .bind(&**league)
                    .bind(to_json(standings))
            }
            Self::Receipt { league, seat, entry } => query(
                "INSERT INTO receipts VALUES ($1, $2, $3, $4) \
                 ON CONFLICT (league, seat, slot) DO UPDATE SET body = excluded.body",
            )
            .bind(&**league)
            .bind(*seat as i64)
            .bind((entry.number % limits::RECEIPT_ENTRIES).cast_signed())
            .bind(to_json(entry)),
            Self::Action { league, number, action } => query("INSERT INTO actions VALUES ($1, $2, $3)")
                .bind(&**league)
                .bind(number.cast_signed())
                .bind(to_json(action)),
            Self::Fact { name, value } => query(SET_FACT).bind(*name).bind(value),
            Self::ClassicUser { id, nickname } => query(
                "INSERT INTO classic_users VALUES ($1, $2, $3) \
                 ON CONFLICT (id) DO UPDATE SET nickname = excluded.nickname, named_ms = excluded.named_ms",
            )
            .bind(id.to_string())
            .bind(&**nickname)
            .bind(jiff::Timestamp::now().as_millisecond()),
            Self::ForgetClassicUser { id } => query("DELETE FROM classic_users WHERE id = $1").bind(id.to_string()),
            Self::Probe => query(SET_FACT).bind("probe").bind(new_uid().repeat(PROBE_UIDS)),
            Self::Delete { league } => {
                for table in LEAGUE_TABLES {
                    let sql = AssertSqlSafe(format!("DELETE FROM {table} WHERE league = $1"));
                    query(sql).bind(&**league).execute(&mut *connection).await?;
                }
                return Ok(());
            }
        };
        statement.execute(connection).await.map(drop)
    }
}
