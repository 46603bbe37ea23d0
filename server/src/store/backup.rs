//! Copying an SQLite database while a server may be writing to it.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;
use sqlx::{Connection, query, query_as};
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
    let (leagues, rounds) =
        copy(source, draft.path()).await.map_err(|error| BackupError::Failed(source.clone(), error.to_string()))?;
    draft.as_file().sync_all().map_err(unwritable)?;
    draft.persist_noclobber(&file).map_err(|error| unwritable(error.error))?;
    Ok(Backup { file, leagues: leagues.cast_unsigned(), rounds: rounds.cast_unsigned() })
}

/// Returns the leagues and the rounds that were read back from the copy.
async fn copy(source: &Path, target: &Path) -> sqlx::Result<(i64, i64)> {
    let mut original = sqlite::connect(source, "rw").await?;
    let copied = query("VACUUM INTO $1").bind(target.to_string_lossy().into_owned()).execute(&mut original).await;
    original.close().await?;
    copied?;
    let mut copy = sqlite::connect(target, "ro").await?;
    let count = query_as("SELECT (SELECT count(*) FROM leagues), (SELECT count(*) FROM rounds)");
    let counts = count.fetch_one(&mut copy).await;
    copy.close().await?;
    counts
}
