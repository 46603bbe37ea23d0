//! What PostgreSQL needs and SQLite does not, because it is another program at the far end of a network.

use std::{io, time::Duration};

use sqlx::{AnyConnection, Connection, Executor, any::AnyPoolOptions, query, query_scalar, raw_sql};
use tokio::time::{Instant, sleep, timeout};

use super::{error::OpenError, write::Write};

/// "gnumber" in ASCII.
const ADVISORY_LOCK: i64 = 0x0067_6e75_6d62_6572;
/// PostgreSQL takes a moment to notice that the lock's holder has been killed.
const LOCK_WITHIN: Duration = Duration::from_secs(3);
/// A database that is silent for this long is taken to be gone. A socket alone could wait for ever.
pub(super) const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const PING_WITHIN: Duration = Duration::from_secs(2);

/// The keepalives free the lock within half a minute if this server's machine dies. `synchronous_commit` is only
/// raised, since its other values are all durable and some wait for replicas.
const WRITER_SETTINGS: &str = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; \
    SET tcp_keepalives_count = 3; SET tcp_user_timeout = 25000; SET client_min_messages = warning; \
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub(super) async fn within<T, E: From<sqlx::Error>>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    timeout(limit, work).await.unwrap_or_else(|_| {
        let silence = format!("no answer within {} s", limit.as_secs());
        Err(sqlx::Error::Io(io::Error::new(io::ErrorKind::TimedOut, silence)).into())
    })
}

/// Each write is a round trip, and a long league takes a while to delete.
pub(super) fn time_for(writes: &[&Write]) -> Duration {
    let extra = |write: &&Write| match write {
        Write::Delete { .. } => Duration::from_secs(120),
        _ => Duration::from_millis(100),
    };
    ANSWER_WITHIN + writes.iter().map(extra).sum::<Duration>()
}

/// The pool's own pings have no time limit, so silent connections would fill it for good.
pub(super) fn drop_silent_readers(pool: AnyPoolOptions) -> AnyPoolOptions {
    async fn answers(connection: &mut AnyConnection) -> sqlx::Result<bool> {
        within(PING_WITHIN, connection.ping()).await.map(|()| true)
    }
    // Or a read that we gave up on would go on waiting there, in one of the database's few connections.
    pool.after_connect(|connection, _| {
        Box::pin(async move { connection.execute("SET statement_timeout = '15s'").await.map(drop) })
    })
    .test_before_acquire(false)
    .before_acquire(|connection, _| Box::pin(answers(connection)))
    .after_release(|connection, _| Box::pin(answers(connection)))
}

/// Makes this connection the writer's, unless another server has the lock.
///
/// An earlier connection of the same `run` may linger on PostgreSQL's side, with the lock. It is ended first, so
/// whatever it was writing has been committed or undone by the time this returns.
pub(super) async fn become_writer(connection: &mut AnyConnection, run: &str) -> sqlx::Result<bool> {
    let name = format!("gnumber writer {run}");
    query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1")
        .bind(&name)
        .execute(&mut *connection)
        .await?;
    query("SELECT set_config('application_name', $1, false)").bind(&name).execute(&mut *connection).await?;
    raw_sql(WRITER_SETTINGS).execute(&mut *connection).await?;
    let give_up = Instant::now() + LOCK_WITHIN;
    loop {
        let lock = query_scalar("SELECT pg_try_advisory_lock($1)").bind(ADVISORY_LOCK);
        let is_ours: bool = lock.fetch_one(&mut *connection).await?;
        if is_ours || Instant::now() >= give_up {
            return Ok(is_ours);
        }
        sleep(Duration::from_millis(50)).await;
    }
}

pub(super) async fn check_settings(connection: &mut AnyConnection) -> Result<(), OpenError> {
    let setting = |name: &'static str| query_scalar::<_, String>("SELECT current_setting($1)").bind(name);
    // Under another encoding, one player's name could make every league's write fail.
    let encoding = setting("server_encoding").fetch_one(&mut *connection).await?;
    if !matches!(&*encoding, "UTF8" | "SQL_ASCII") {
        return Err(OpenError::Encoding(encoding));
    }
    if setting("fsync").fetch_one(connection).await? == "off" {
        tracing::warn!("PostgreSQL has fsync off, so a power cut can lose results that have been announced");
    }
    Ok(())
}
