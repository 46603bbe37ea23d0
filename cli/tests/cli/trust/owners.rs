//! Databases that are not this server's to use.

use std::fs;

use serde_json::json;

use super::class::Class;
use crate::{
    database::execute,
    support::{Home, Served},
};

#[track_caller]
fn assert_refused(home: &Home, database: &str, cause: &str) {
    let output = home.run(&["serve", "--http", "0", "--tcp", "0", "--db", database]);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(cause) && said.contains("--db"), "{said}");
}

/// The bytes of the database and of its log.
fn contents(home: &Home) -> [Option<Vec<u8>>; 2] {
    ["leagues.db", "leagues.db-wal"].map(|name| fs::read(home.path().join(name)).ok())
}

#[test]
fn a_second_server_is_refused_and_the_first_plays_on() {
    let server = Served::start(&[]);
    let class = Class::seat(&server, "class", json!({}));
    let before = contents(&server.home);
    assert_refused(&server.home, server.home.database(), "another gnumber server");
    assert!(contents(&server.home) == before);

    class.order(&server, "start");
    assert_refused(&server.home, server.home.database(), "another gnumber server");
    class.play(&server, 5);
    class.finish(&server);
}

#[test]
fn a_newer_database_is_left_byte_for_byte() {
    const UPGRADE: &str = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
                           VALUES (9999, 'from the future', TRUE, x'00', 0)";
    for has_crashed in [true, false] {
        let mut server = Served::on_sqlite();
        if !has_crashed {
            server.process.kill();
        }
        // The last connection to close folds the log into the database, unless it is killed.
        execute(&format!("sqlite:{}", server.home.path().join("leagues.db").display()), UPGRADE).unwrap();
        server.process.kill();
        let before = contents(&server.home);
        assert_eq!(before[1].is_some(), has_crashed);
        assert_refused(&server.home, "leagues.db", "newer gnumber");
        assert!(contents(&server.home) == before, "has crashed: {has_crashed}");
    }
}

#[test]
fn another_programs_database_is_left_byte_for_byte() {
    let home = Home::new();
    let url = format!("sqlite:{}?mode=rwc", home.path().join("leagues.db").display());
    execute(&url, "CREATE TABLE recipes (name TEXT)").unwrap();
    let before = contents(&home);
    assert_refused(&home, "leagues.db", "another program");
    assert!(contents(&home) == before);
}
