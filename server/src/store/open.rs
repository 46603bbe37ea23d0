//! Opening a database, and making sure that only one server writes to it.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::{
    AnyConnection, AnyPool, ConnectOptions, Connection, SqlSafeStr,
    any::{AnyConnectOptions, AnyPoolOptions},
    migrate::{MigrateError, Migration, MigrationType, Migrator},
    query_scalar, raw_sql,
};

use super::{StoreError, Write};
use crate::{Database, secret::new_uid};

/// Add to the end, and never edit one that has been released.
const MIGRATIONS: &[(&str, &str)] = &[("leagues", include_str!("../../migrations/0001_leagues.sql"))];

/// "gnumber" in ASCII.
const ADVISORY_LOCK: i64 = 0x0067_6e75_6d62_6572;
const READERS: u32 = 4;

/// Why a database cannot be used. It is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// Another server has it.
    #[error("another gnumber server is using it. Stop that one, or choose another database with --db")]
    InUse,
    /// A later version has upgraded it.
    #[error("it was written by a newer gnumber. Upgrade this one, or choose another database with --db")]
    Newer,
    /// It is not ours.
    #[error("it holds another program's data. Choose a new database with --db")]
    Foreign,
    /// It cannot be reached, read or written.
    #[error("{0}. Check that it is a gnumber database that you may write to, or choose another with --db")]
    Unusable(String),
}

macro_rules! unusable_from {
    ($($error:ty),*) => {$(
        impl From<$error> for OpenError {
            fn from(error: $error) -> Self {
                Self::Unusable(error.to_string())
            }
        }
    )*};
}

unusable_from!(io::Error, sqlx::Error, MigrateError, StoreError);

/// This server's sole right to write.
pub(super) struct Owner {
    options: AnyConnectOptions,
    lock: Lock,
    /// Stored in the database, to notice if another server had it while our connection was down.
    run: String,
}

enum Lock {
    /// SQLite's own locks last one transaction, so a file beside the database is locked instead.
    File { _held: File },
    /// Held by the writing connection itself, so a server that has lost the lock has also lost the means to write.
    Advisory,
}

impl Owner {
    pub(super) async fn claim(database: &Database) -> Result<(Self, AnyConnection), OpenError> {
        sqlx::any::install_default_drivers();
        let (url, lock) = match database {
            Database::Sqlite(path) => {
                let (path, held) = lock_beside(path)?;
                let path = path.to_str().ok_or(OpenError::Unusable("its path is not UTF-8".into()))?;
                (format!("sqlite:{}?mode=rwc", utf8_percent_encode(path, NON_ALPHANUMERIC)), Lock::File { _held: held })
            }
            Database::Postgres(url) => (url.clone(), Lock::Advisory),
        };
        let owner =
            Self { options: url.parse::<AnyConnectOptions>()?.disable_statement_logging(), lock, run: new_uid() };
        let mut connection = owner.connect().await?.ok_or(OpenError::InUse)?;
        if let Err(error) = owner.prepare(&mut connection).await {
            connection.close().await.ok();
            return Err(error);
        }
        Ok((owner, connection))
    }

    pub(super) async fn reconnect(&self) -> Result<AnyConnection, StoreError> {
        let mut connection = self.connect().await?.ok_or(StoreError::TakenOver)?;
        let run: String = query_scalar("SELECT value FROM facts WHERE name = 'run'").fetch_one(&mut connection).await?;
        if run == self.run { Ok(connection) } else { Err(StoreError::TakenOver) }
    }

    pub(super) fn readers(&self) -> AnyPool {
        let pool = AnyPoolOptions::new().max_connections(READERS).acquire_timeout(Duration::from_secs(10));
        pool.connect_lazy_with(self.options.clone())
    }

    pub(super) fn begin(&self) -> &'static str {
        match self.lock {
            Lock::File { .. } => "BEGIN IMMEDIATE",
            Lock::Advisory => "BEGIN",
        }
    }

    /// A connection that may write; none if another server holds the lock.
    async fn connect(&self) -> sqlx::Result<Option<AnyConnection>> {
        let mut connection = self.options.connect().await?;
        let is_ours = match self.lock {
            Lock::File { .. } => raw_sql("PRAGMA synchronous = FULL").execute(&mut connection).await.map(|_| true)?,
            Lock::Advisory => {
                query_scalar("SELECT pg_try_advisory_lock($1)").bind(ADVISORY_LOCK).fetch_one(&mut connection).await?
            }
        };
        Ok(is_ours.then_some(connection))
    }

    async fn prepare(&self, connection: &mut AnyConnection) -> Result<(), OpenError> {
        self.check_version(connection).await?;
        if let Lock::File { .. } = self.lock {
            raw_sql("PRAGMA journal_mode = WAL").execute(&mut *connection).await?;
        }
        // Git may check the files out with CRLF, which must not change their checksums.
        let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
            let sql = sqlx::AssertSqlSafe(sql.replace('\r', "")).into_sql_str();
            Migration::new(version, name.into(), MigrationType::Simple, sql, false)
        });
        Migrator::with_migrations(migrations.collect()).run_direct(None, connection, false).await?;
        Ok(Write::Fact { name: "run", value: self.run.clone() }.execute(connection).await?)
    }

    /// Only reads, so that a database that is refused stays untouched.
    async fn check_version(&self, connection: &mut AnyConnection) -> Result<(), OpenError> {
        let list_tables = match self.lock {
            Lock::File { .. } => "SELECT name FROM sqlite_master WHERE type = 'table'",
            Lock::Advisory => "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()",
        };
        let tables: Vec<String> = query_scalar(list_tables).fetch_all(&mut *connection).await?;
        let has = |name| tables.iter().any(|table| table == name);
        if has("_sqlx_migrations") {
            let versions: Vec<i64> = query_scalar("SELECT version FROM _sqlx_migrations").fetch_all(connection).await?;
            if has("facts") && versions.iter().any(|&version| version > MIGRATIONS.len() as i64) {
                return Err(OpenError::Newer);
            }
        }
        if has("facts") || tables.iter().all(|table| table == "_sqlx_migrations") {
            Ok(())
        } else {
            Err(OpenError::Foreign)
        }
    }
}

/// The database's real path, and its lock file, locked.
fn lock_beside(path: &Path) -> Result<(PathBuf, File), OpenError> {
    let path = std::path::absolute(path)?;
    if path.is_dir() {
        return Err(OpenError::Unusable("it is a folder, not a file".into()));
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let path = if path.is_symlink() { path.canonicalize()? } else { path };
    let file = File::options().create(true).append(true).read(true).open(path.with_added_extension("lock"))?;
    match file.try_lock() {
        Ok(()) => Ok((path, file)),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
