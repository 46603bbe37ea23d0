//! Copying an SQLite database while a server may be writing to it.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;
use sqlx::{AnyConnection, Connection, query, query_as};
use tempfile::NamedTempFile;

use super::sqlite;
use crate::model::config::Database;

/// A finished copy.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Backup {
    /// Where it is.
    pub file: PathBuf,
    /// How many leagues it holds, practice ones too.
    pub leagues: u64,
    /// How many closed rounds it holds.
    pub rounds: u64,
    /// What the database had lost already, and so the copy lacks too. Such as `week-1 lacks rounds 7 to 9`.
    pub missing: Vec<String>,
}

/// Why there is no copy. Nothing is left behind.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BackupError {
    /// PostgreSQL has a tool of its own.
    #[error("PostgreSQL has its own tool for that: pg_dump --format=custom --file=gnumber.dump {0}")]
    Postgres(Database),
    /// There is nothing to copy.
    #[error("there is no database at {}. Name the server's with --db", .0.display())]
    Missing(PathBuf),
    /// A backup never replaces a file.
    #[error("{} exists, and a backup never replaces a file. Choose another name, or give a folder", .0.display())]
    Exists(PathBuf),
    /// The copy cannot be made where it should go.
    #[error("cannot write {}: {}. Choose a folder that exists and that you may write to", .0.display(), .1.kind())]
    Unwritable(PathBuf, io::Error),
    /// The database cannot be read, or the disk is full.
    #[error("cannot copy {}: {}. Check that it is a gnumber database, and that the disk has room", .0.display(), .1)]
    Failed(PathBuf, String),
}

/// Copies the database as it is at one moment, to a new file that only its owner can read. If `target` is a folder, the
/// file is named after the time.
///
/// # Errors
/// If the copy cannot be made whole.
pub async fn back_up(database: &Database, target: &Path) -> Result<Backup, BackupError> {
    let Database::Sqlite(source) = database else { return Err(BackupError::Postgres(database.clone())) };
    if !source.is_file() {
        return Err(BackupError::Missing(source.clone()));
    }
    let dated = || jiff::Timestamp::now().strftime("gnumber-%Y-%m-%d-%H%M%SZ.db").to_string();
    let file = if target.is_dir() { target.join(dated()) } else { target.to_owned() };
    // SQLite would replay a log that another database of this name has left behind into the copy.
    if let Some(taken) = [file.clone(), sqlite::log_of(&file)].into_iter().find(|path| path.symlink_metadata().is_ok())
    {
        return Err(BackupError::Exists(taken));
    }

    let unwritable = |cause| BackupError::Unwritable(file.clone(), cause);
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = NamedTempFile::new_in(folder).map_err(unwritable)?;
    let backup =
        copy(source, draft.path()).await.map_err(|error| BackupError::Failed(source.clone(), error.to_string()))?;
    draft.as_file().sync_all().map_err(unwritable)?;
    draft.persist_noclobber(&file).map_err(|error| unwritable(error.error))?;
    Ok(Backup { file, ..backup })
}

async fn copy(source: &Path, target: &Path) -> sqlx::Result<Backup> {
    let mut original = sqlite::connect(source, "rw").await?;
    let copied = query("VACUUM INTO $1").bind(target.to_string_lossy().into_owned()).execute(&mut original).await;
    original.close().await?;
    copied?;
    let mut copy = sqlite::connect(target, "ro").await?;
    let backup = read_back(&mut copy, target).await;
    copy.close().await?;
    backup
}

async fn read_back(copy: &mut AnyConnection, file: &Path) -> sqlx::Result<Backup> {
    // A gap shows between two kept rounds. To see one at a league's end too, the round after its last counts as kept.
    const GAPS: &str = "WITH played AS (SELECT league, round FROM rounds \
        UNION ALL SELECT league, json_extract(body, '$.rounds') FROM checkpoints WHERE json_valid(body)), \
        kept AS (SELECT league, round FROM rounds WHERE json_valid(body) AND json_valid(summary) \
        UNION ALL SELECT league, max(round) + 1 FROM played GROUP BY league), \
        pairs AS (SELECT *, lag(round, 1, 0) OVER (PARTITION BY league ORDER BY round) AS before FROM kept) \
        SELECT id, before + 1, round - 1 FROM pairs JOIN leagues USING (league) WHERE round > before + 1 ORDER BY 1, 2";
    const GARBLED: &str = "SELECT id, 'its settings' FROM leagues WHERE NOT json_valid(body) \
        UNION SELECT id, 'seat ' || seat FROM seats JOIN leagues USING (league) WHERE NOT json_valid(seats.body) \
        UNION SELECT id, 'its standings' FROM checkpoints JOIN leagues USING (league) \
        WHERE NOT json_valid(checkpoints.body)";

    let counts = query_as("SELECT (SELECT count(*) FROM leagues), (SELECT count(*) FROM rounds)");
    let (leagues, rounds): (i64, i64) = counts.fetch_one(&mut *copy).await?;
    let gaps: Vec<(String, i64, i64)> = query_as(GAPS).fetch_all(&mut *copy).await?;
    let garbled: Vec<(String, String)> = query_as(GARBLED).fetch_all(copy).await?;
    let gaps = gaps.into_iter().map(|(id, first, last)| {
        (id, if first == last { format!("round {first}") } else { format!("rounds {first} to {last}") })
    });
    let missing = gaps.chain(garbled).map(|(id, part)| format!("{id} lacks {part}")).collect();
    Ok(Backup { file: file.to_owned(), leagues: leagues.cast_unsigned(), rounds: rounds.cast_unsigned(), missing })
}
