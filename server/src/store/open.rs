//! Opening a database, and making sure that only one server writes to it.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use sqlx::{
    AnyConnection, AnyPool, ConnectOptions, Connection, SqlSafeStr,
    any::{AnyConnectOptions, AnyPoolOptions},
    migrate::{Migration, MigrationType, Migrator},
    query_scalar, raw_sql,
};

use super::{OpenError, StoreError, Write, postgres, sqlite, upgrade};
use crate::model::{
    config::{Database, parse_postgres_url},
    secret::new_uid,
};

/// Add to the end, and never edit one that has been released.
const MIGRATIONS: &[(&str, &str)] = &[
    ("leagues", include_str!("../../migrations/0001_leagues.sql")),
    ("classic", include_str!("../../migrations/0002_classic.sql")),
    ("lookups", include_str!("../../migrations/0003_lookups.sql")),
    ("contests", include_str!("../../migrations/0004_contests.sql")),
    ("hosted", include_str!("../../migrations/0005_hosted.sql")),
    ("courses", include_str!("../../migrations/0006_courses.sql")),
];

const READERS: u32 = 4;

/// This server's sole right to write.
pub(super) struct Owner {
    options: AnyConnectOptions,
    lock: Lock,
    /// Stored in the database, to notice if another server had it while our connection was down.
    run: String,
    /// For good, since what this server has in memory is then out of date.
    is_taken_over: bool,
}

enum Lock {
    /// SQLite's own locks last one transaction, so a file beside the database is locked instead.
    File { database: PathBuf, _held: File },
    /// Held by the writing connection itself, so a server that has lost the lock has also lost the means to write.
    Advisory,
}

impl Owner {
    pub(super) async fn claim(database: &Database) -> Result<(Self, AnyConnection), OpenError> {
        sqlx::any::install_default_drivers();
        let (url, lock) = match database {
            Database::Sqlite(path) => {
                let (path, held) = lock_beside(path)?;
                path.to_str().ok_or(OpenError::Unusable("its path is not UTF-8".into()))?;
                (sqlite::url(&path, "rwc"), Lock::File { database: path, _held: held })
            }
            Database::Postgres(url) => (parse_postgres_url(url).map_err(OpenError::Url)?.into(), Lock::Advisory),
        };
        let options = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
        let owner = Self { options, lock, run: new_uid(), is_taken_over: false };
        let mut connection = owner.in_time(&[], owner.options.connect()).await.map_err(|error| match owner.lock {
            Lock::File { .. } => error.into(),
            Lock::Advisory => OpenError::Unreachable(error.to_string()),
        })?;
        if !owner.in_time(&[], owner.become_writer(&mut connection)).await? {
            return Err(OpenError::InUse);
        }
        if let Err(error) = owner.prepare(&mut connection).await {
            connection.close().await.ok();
            return Err(error);
        }
        Ok((owner, connection))
    }

    pub(super) async fn reconnect(&mut self) -> Result<AnyConnection, StoreError> {
        if self.is_taken_over {
            return Err(StoreError::TakenOver);
        }
        let outcome = self.in_time(&[], self.connect_again()).await;
        if let Err(error @ StoreError::TakenOver) = &outcome {
            tracing::error!("{error}, so this one will write no more. Stop it, and send its players to the other");
            self.is_taken_over = true;
        }
        outcome
    }

    async fn connect_again(&self) -> Result<AnyConnection, StoreError> {
        let mut connection = self.options.connect().await?;
        // Asked before locking as well, so as never to be in the new owner's way.
        self.check_run(&mut connection).await?;
        let has_lock = self.become_writer(&mut connection).await?;
        self.check_run(&mut connection).await?;
        if has_lock { Ok(connection) } else { Err(StoreError::Locked) }
    }

    async fn check_run(&self, connection: &mut AnyConnection) -> Result<(), StoreError> {
        let run: String = query_scalar("SELECT value FROM facts WHERE name = 'run'").fetch_one(connection).await?;
        if run == self.run { Ok(()) } else { Err(StoreError::TakenOver) }
    }

    /// Gives up on a PostgreSQL that is silent for longer than these writes need. SQLite is always waited for: its
    /// thread would go on writing.
    pub(super) async fn in_time<T, E: From<sqlx::Error>>(
        &self,
        writes: &[&Write],
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        if self.is_remote() { postgres::within(postgres::time_for(writes), work).await } else { work.await }
    }

    pub(super) fn is_remote(&self) -> bool {
        matches!(self.lock, Lock::Advisory)
    }

    pub(super) fn readers(&self) -> AnyPool {
        let pool = AnyPoolOptions::new().max_connections(READERS).acquire_timeout(Duration::from_secs(10));
        let pool = if self.is_remote() { postgres::drop_silent_readers(pool) } else { pool };
        pool.connect_lazy_with(self.options.clone())
    }

    pub(super) fn begin(&self) -> &'static str {
        match self.lock {
            Lock::File { .. } => "BEGIN IMMEDIATE",
            Lock::Advisory => "BEGIN",
        }
    }

    /// False if another server holds the lock.
    async fn become_writer(&self, connection: &mut AnyConnection) -> sqlx::Result<bool> {
        match self.lock {
            Lock::File { .. } => raw_sql(sqlite::WRITER_SETTINGS).execute(connection).await.map(|_| true),
            Lock::Advisory => postgres::become_writer(connection, &self.run).await,
        }
    }

    async fn prepare(&self, connection: &mut AnyConnection) -> Result<(), OpenError> {
        let version = self.check_version(connection).await?;
        if let Lock::File { database, .. } = &self.lock
            && (1..MIGRATIONS.len()).contains(&version)
        {
            upgrade::copy_aside(connection, database).await?;
        }
        match self.lock {
            Lock::File { .. } => raw_sql("PRAGMA journal_mode = WAL").execute(&mut *connection).await.map(drop)?,
            Lock::Advisory => postgres::check_settings(connection).await?,
        }
        // Git may check the files out with CRLF, which must not change their checksums.
        let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
            let sql = sqlx::AssertSqlSafe(sql.replace('\r', "")).into_sql_str();
            Migration::new(version, name.into(), MigrationType::Simple, sql, false)
        });
        // One transaction holds the whole upgrade, so after a failure or a kill the older version still opens it.
        let mut transaction = connection.begin().await?;
        Migrator::with_migrations(migrations.collect()).run_direct(None, &mut *transaction, false).await?;
        upgrade::convert_rows(&mut transaction, version).await?;
        Write::Fact { name: "run", value: self.run.clone() }.execute(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// How many migrations the database has had. It only reads, so that a database that is refused stays untouched.
    async fn check_version(&self, connection: &mut AnyConnection) -> Result<usize, OpenError> {
        let list_tables = match self.lock {
            Lock::File { .. } => "SELECT name FROM sqlite_master WHERE type = 'table'",
            Lock::Advisory => "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()",
        };
        let tables: Vec<String> = query_scalar(list_tables).fetch_all(&mut *connection).await?;
        let has = |name| tables.iter().any(|table| table == name);
        let mut versions: Vec<i64> = Vec::new();
        if has("_sqlx_migrations") {
            versions = query_scalar("SELECT version FROM _sqlx_migrations").fetch_all(connection).await?;
            if has("facts") && versions.iter().any(|&version| version > MIGRATIONS.len() as i64) {
                return Err(OpenError::Newer);
            }
        }
        if has("facts") || tables.iter().all(|table| table == "_sqlx_migrations") {
            Ok(versions.len())
        } else {
            Err(OpenError::Foreign)
        }
    }
}

/// The database's real path, and its lock file, locked. A database that is missing is made, empty.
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
        Ok(()) => {
            sqlite::create_private(&path)?;
            Ok((path, file))
        }
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
