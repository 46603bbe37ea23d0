//! Every change that can be made to the database.

use std::sync::Arc;

use bytes::Bytes;
use gnumber_engine::{Standings, league::Phase};
use gnumber_protocol::{AsData, Detail, Numbers, answers::Action};
use serde::Serialize;
use sqlx::{AnyConnection, AssertSqlSafe, query};

use crate::model::{
    LeagueRecord, SeatRecord, limits,
    receipts::ReceiptEntry,
    secret::{TokenHash, new_uid},
    wire::{EncodedResult, to_json},
};

/// Each count is a prepared statement of its own, and a connection keeps 100.
const ROUNDS_PER_STATEMENT: usize = 32;

const LEAGUE_TABLES: &[&str] = &[
    "leagues",
    "seats",
    "people",
    "rounds",
    "submissions",
    "checkpoints",
    "receipts",
    "actions",
    "contests",
    "entrants",
    "contest_groups",
    "excuses",
    "hand_ins",
    "code",
    "leases",
    "reports",
];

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
    /// The lookup for a seat whose guest is new or has changed.
    Guest {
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
    Statement(Statement),
    /// Changes nothing that matters, to learn whether writing works.
    Probe,
    /// Once the batch is committed, SQLite's files hold no old copy of what has been deleted.
    Scrub,
}

/// SQL for a table that belongs to a higher layer, with the values of `$1`, `$2` and so on.
pub(crate) struct Statement {
    sql: &'static str,
    values: Vec<Value>,
}

enum Value {
    Text(String),
    Whole(i64),
    Bytes(Bytes),
}

impl Statement {
    pub(crate) fn new(sql: &'static str) -> Self {
        Self { sql, values: Vec::new() }
    }

    pub(crate) fn text(mut self, text: impl ToString) -> Self {
        self.values.push(Value::Text(text.to_string()));
        self
    }

    pub(crate) fn json(self, body: &impl Serialize) -> Self {
        self.text(to_json(&AsData(body)))
    }

    pub(crate) fn bytes(mut self, bytes: Bytes) -> Self {
        self.values.push(Value::Bytes(bytes));
        self
    }

    pub(crate) fn whole(mut self, number: i64) -> Self {
        self.values.push(Value::Whole(number));
        self
    }
}

impl From<Statement> for Write {
    fn from(statement: Statement) -> Self {
        Self::Statement(statement)
    }
}

impl Write {
    /// One statement is atomic without a transaction around it.
    pub(super) fn is_one_statement(&self) -> bool {
        !matches!(self, Self::Delete { .. } | Self::Guest { .. })
    }

    /// Splits writes into the runs that [`Self::execute_run`] takes. Rounds that follow each other share a statement,
    /// since each statement crosses to the database and back.
    pub(super) fn runs<'a>(writes: &'a [&'a Self]) -> impl Iterator<Item = &'a [&'a Self]> {
        let runs = writes.chunk_by(|a, b| matches!((a, b), (Self::Round { .. }, Self::Round { .. })));
        runs.flat_map(|run| run.chunks(ROUNDS_PER_STATEMENT))
    }

    pub(super) async fn execute_run(run: &[&Self], connection: &mut AnyConnection) -> sqlx::Result<()> {
        match run {
            [write] => write.execute(connection).await,
            rounds => insert_rounds(rounds, connection).await,
        }
    }

    pub(super) async fn execute(&self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        const SET_FACT: &str =
            "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value";
        let statement = match self {
            Self::League(record) => query(
                "INSERT INTO leagues VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (league) DO UPDATE SET \
                 body = excluded.body, kind = excluded.kind, finished = excluded.finished, \
                 created_ns = excluded.created_ns, number = excluded.number, course = excluded.course",
            )
            .bind(&record.uid)
            .bind(&*record.settings.id)
            .bind(to_json(record))
            .bind(to_json(&record.kind).replace('"', ""))
            .bind(i64::from(record.phase == Phase::Finished))
            .bind(record.created.as_nanosecond() as i64)
            .bind(record.transport.as_ref().map(|transport| i64::from(transport.number)))
            .bind(record.class.as_ref().map(|class| class.course.clone())),
            Self::Seat { league, seat, record } => query(
                "INSERT INTO seats VALUES ($1, $2, $3) ON CONFLICT (league, seat) DO UPDATE SET body = excluded.body",
            )
            .bind(&**league)
            .bind(*seat as i64)
            .bind(to_json(&record.stored())),
            Self::Round { .. } => return insert_rounds(&[self], connection).await,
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
            .bind(to_json(&AsData(entry))),
            Self::Action { league, number, action } => query("INSERT INTO actions VALUES ($1, $2, $3)")
                .bind(&**league)
                .bind(number.cast_signed())
                .bind(to_json(&AsData(action))),
            Self::Fact { name, value } => query(SET_FACT).bind(*name).bind(value),
            Self::Statement(Statement { sql, values }) => {
                values.iter().fold(query(*sql), |statement, value| match value {
                    Value::Text(text) => statement.bind(text),
                    Value::Whole(number) => statement.bind(number),
                    Value::Bytes(bytes) => statement.bind(&bytes[..]),
                })
            }
            Self::Probe => query(SET_FACT).bind("probe").bind(new_uid().repeat(PROBE_UIDS)),
            Self::Scrub => return Ok(()),
            Self::Guest { league, seat, record } => {
                let in_seat = |sql: &'static str| query(sql).bind(&**league).bind(*seat as i64);
                in_seat("DELETE FROM people WHERE league = $1 AND seat = $2").execute(&mut *connection).await?;
                if let Some(person) = record.guest() {
                    let token = person.token.map(TokenHash::to_hex).unwrap_or_default();
                    let insert = in_seat("INSERT INTO people VALUES ($1, $2, $3, $4)").bind(person.id.to_string());
                    insert.bind(token).execute(&mut *connection).await?;
                }
                return Ok(());
            }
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

async fn insert_rounds(rounds: &[&Write], connection: &mut AnyConnection) -> sqlx::Result<()> {
    let row = |index| format!("({})", [1, 2, 3, 4, 5].map(|column| format!("${}", 5 * index + column)).join(", "));
    let rows = Vec::from_iter((0..rounds.len()).map(row)).join(", ");
    let mut insert = query(AssertSqlSafe(format!("INSERT INTO rounds VALUES {rows}")));
    for write in rounds {
        if let Write::Round { league, result, closed } = write {
            insert = insert.bind(&**league).bind(result.result.round.cast_signed()).bind(closed.as_millisecond());
            insert = insert.bind(result.text(Detail::Summary)).bind(result.text(Detail::Full));
        }
    }
    insert.execute(connection).await.map(drop)
}
