//! What only SQLite needs.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::{AnyConnection, Connection, query_scalar, raw_sql};

use crate::model::config::Database;

/// Every commit is synced; on macOS only `fullfsync` makes the disk itself keep it. A log that has grown during a long
/// read, such as a backup, is cut back to 16 MiB. What is deleted is overwritten, since it may be students' names.
pub(super) const WRITER_SETTINGS: &str =
    "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 16777216; PRAGMA secure_delete = ON";

/// `mode` is `ro`, `rw`, or `rwc` to create the file too.
pub(super) fn url(path: &Path, mode: &str) -> String {
    format!("sqlite:{}?mode={mode}", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC))
}

/// A new database is for its owner alone, since it will hold real names. SQLite gives its log the same mode.
pub(super) fn create_private(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

pub(super) async fn connect(path: &Path, mode: &str) -> sqlx::Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(&url(path, mode)).await
}

/// The write-ahead log, which is there while a database is open and after a crash.
pub(super) fn log_of(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Folds the log into the database, and cuts it to nothing. False if a reader, such as a backup, is in the way.
pub(super) async fn empty_log(connection: &mut AnyConnection) -> sqlx::Result<bool> {
    // Every league waits meanwhile, so the wait is short. Afterwards it is sqlx's default again.
    raw_sql("PRAGMA busy_timeout = 50").execute(&mut *connection).await?;
    let blocked = query_scalar::<_, i64>("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut *connection).await;
    raw_sql("PRAGMA busy_timeout = 5000").execute(connection).await?;
    Ok(blocked? == 0)
}

/// The last connection to close folds a crashed server's log into the database, unless it is read-only. So one that is
/// stays open around `open`, and a database that is refused is not rewritten.
pub(super) async fn sparing_its_log<T>(database: &Database, open: impl Future<Output = T>) -> T {
    let mut bystander = match database {
        Database::Sqlite(path) if log_of(path).exists() => connect(path, "ro").await.ok(),
        _ => None,
    };
    if let Some(bystander) = &mut bystander {
        raw_sql("SELECT count(*) FROM sqlite_master").execute(bystander).await.ok();
    }
    let outcome = open.await;
    if let Some(bystander) = bystander {
        bystander.close().await.ok();
    }
    outcome
}
