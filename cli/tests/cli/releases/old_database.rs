//! A copy of a release's database, for one test.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sqlx::{AnyConnection, AssertSqlSafe, Connection, query_as, query_scalar};
use tempfile::TempDir;

use crate::{
    database::{TestPostgres, execute},
    support::Served,
};

pub(super) struct OldDatabase {
    folder: TempDir,
    postgres: Option<TestPostgres>,
}

impl OldDatabase {
    /// On PostgreSQL if the tests have been given one. Every release has had one schema for both.
    pub(super) fn new(fixture: &Path) -> Self {
        let mut database = Self::on_sqlite(fixture);
        database.postgres = TestPostgres::create();
        if let Some(postgres) = &database.postgres {
            execute(&postgres.url, &database.dump()).expect("PostgreSQL takes the fixture's rows");
        }
        database
    }

    pub(super) fn on_sqlite(fixture: &Path) -> Self {
        let database = Self { folder: TempDir::new().expect("a temporary folder"), postgres: None };
        fs::copy(fixture, database.file()).expect("the release's database");
        database
    }

    pub(super) fn file(&self) -> PathBuf {
        self.folder.path().join("leagues.db")
    }

    pub(super) fn serve(&self) -> Served {
        let file = self.file().to_string_lossy().into_owned();
        Served::start(&["--classic", "--db", self.postgres.as_ref().map_or(&file, |postgres| &postgres.url)])
    }

    /// The files that upgrades have left beside it.
    pub(super) fn copies(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.folder.path()).expect("its folder").map(|file| file.expect("a file").path());
        files.filter(|file| file.to_string_lossy().contains(".before-")).collect()
    }

    pub(super) fn execute(&self, sql: &str) {
        execute(&self.sqlite_url(), sql).expect("SQLite runs the statements");
    }

    /// The SQLite file's tables and rows, as statements for PostgreSQL.
    pub(super) fn dump(&self) -> String {
        sqlx::any::install_default_drivers();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
        runtime.block_on(dump(&self.sqlite_url())).expect("the database can be read")
    }

    fn sqlite_url(&self) -> String {
        let url = reqwest::Url::from_file_path(self.file()).expect("an absolute path");
        format!("sqlite://{}", url.path())
    }
}

async fn dump(url: &str) -> sqlx::Result<String> {
    let mut connection = AnyConnection::connect(url).await?;
    let schema = "SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY type DESC, name";
    let schema: Vec<(String, String)> = query_as(schema).fetch_all(&mut connection).await?;
    let mut statements = Vec::new();
    for (name, definition) in schema {
        statements.push(definition.replace("BLOB", "BYTEA"));
        let columns = query_scalar("SELECT name FROM pragma_table_info($1)").bind(&name);
        let columns: Vec<String> = columns.fetch_all(&mut connection).await?;
        if columns.is_empty() {
            continue;
        }
        // PostgreSQL reads a value of any type from quoted text.
        let values =
            columns.iter().map(|it| format!(r"quote(iif(typeof({it}) = 'blob', '\x' || hex({it}), {it} || ''))"));
        let rows = format!("SELECT {} FROM {name}", Vec::from_iter(values).join(" || ', ' || "));
        let rows: Vec<String> = query_scalar(AssertSqlSafe(rows)).fetch_all(&mut connection).await?;
        statements.extend(rows.iter().map(|row| format!("INSERT INTO {name} VALUES ({row})")));
    }
    connection.close().await?;
    Ok(statements.join(";\n"))
}
