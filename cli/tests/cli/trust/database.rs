//! The database under test: SQLite, or a new one on the PostgreSQL server that `GNUMBER_TEST_POSTGRES` names.

use std::env;

use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use url::Url;

use crate::support::Served;

/// Declare it before its server, so that it is dropped after it.
pub(super) struct TestDatabase(Option<Postgres>);

struct Postgres {
    server: Url,
    name: String,
}

impl TestDatabase {
    pub(super) fn new() -> Self {
        Self(env::var("GNUMBER_TEST_POSTGRES").ok().filter(|url| !url.is_empty()).map(|url| {
            let name = format!("gnumber_test_{}", gnumber_server::new_token().expose());
            execute(&url, &format!("CREATE DATABASE {name}")).expect("a new database");
            Postgres { server: url.parse().expect("GNUMBER_TEST_POSTGRES is a URL"), name }
        }))
    }

    /// The value of `--db`.
    pub(super) fn flag(&self) -> String {
        let Some(Postgres { server, name }) = &self.0 else { return "leagues.db".to_owned() };
        let mut url = server.clone();
        url.set_path(name);
        url.into()
    }

    pub(super) fn serve(&self) -> Served {
        Served::start(&["--db", &self.flag()])
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        execute(self.server.as_str(), &format!("DROP DATABASE {} WITH (FORCE)", self.name)).ok();
    }
}

pub(super) fn execute(url: &str, sql: &str) -> sqlx::Result<()> {
    sqlx::any::install_default_drivers();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut connection = AnyConnection::connect(url).await?;
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
        connection.close().await
    })
}
