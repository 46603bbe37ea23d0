//! A PostgreSQL database for one test. The store's own tests and the command's include this file too.

use std::{
    env,
    hash::{BuildHasher, RandomState},
    io::Write,
    sync::Once,
    thread,
};

use sqlx::{AnyConnection, AssertSqlSafe, Connection};

/// The URL of a server on which the tests may create and drop databases.
const VARIABLE: &str = "GNUMBER_TEST_POSTGRES";

/// Empty at first, and dropped with this value.
pub(crate) struct TestPostgres {
    pub(crate) url: String,
    server: String,
    name: String,
}

impl TestPostgres {
    /// None if the tests have been given no PostgreSQL.
    pub(crate) fn create() -> Option<Self> {
        let Some(server) = env::var(VARIABLE).ok().filter(|url| !url.is_empty()) else {
            static SAID: Once = Once::new();
            let note = format!("note: {VARIABLE} is not set, so only SQLite is tested. See scripts/suites/postgres\n");
            // Unlike `eprintln!`, this is not captured.
            SAID.call_once(|| drop(std::io::stderr().write_all(note.as_bytes())));
            return None;
        };
        let name = format!("gnumber_test_{:x}", RandomState::new().hash_one(()));
        execute(&server, &format!("CREATE DATABASE {name}")).expect("PostgreSQL makes a database");
        let mut url = reqwest::Url::parse(&server).expect("a URL");
        url.set_path(&name);
        Some(Self { url: url.into(), server, name })
    }
}

impl Drop for TestPostgres {
    fn drop(&mut self) {
        execute(&self.server, &format!("DROP DATABASE {} WITH (FORCE)", self.name)).ok();
    }
}

/// On a thread of its own, so that it serves tests with and without a runtime.
pub(crate) fn execute(url: &str, sql: &str) -> sqlx::Result<()> {
    sqlx::any::install_default_drivers();
    let work = async {
        let mut connection = AnyConnection::connect(url).await?;
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
        connection.close().await
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    thread::scope(|scope| scope.spawn(|| runtime()?.block_on(work)).join().expect("the statement does not panic"))
}
