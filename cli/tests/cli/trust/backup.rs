//! `gnumber backup`.

use std::fs;

use serde_json::{Value, json};

use super::class::{Class, join};
use crate::support::{Served, eventually};

#[test]
fn a_copy_made_in_full_flight_is_a_league_that_plays_on() {
    let server = Served::on_sqlite();
    let class = Class::seat(&server, "class", json!({"bots": ["random:count=20"]}));
    let (_, ada) = join(&server, "main", "ada");
    class.order(&server, "start");
    class.play(&server, 20);
    let said: Value = serde_json::from_slice(&server.home.run(&["backup", "--json"]).stdout).unwrap();
    class.play(&server, 5);
    let results = class.finish(&server);

    let copy = server.home.path().join(said["file"].as_str().unwrap());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&copy.metadata().unwrap()) & 0o077, 0, "it holds real names");
    let restored = Served::start(&["--db", copy.to_str().unwrap()]);
    let league = restored.get("/v1/leagues/class");
    assert_eq!((&league["hold"], &league["played"], &said["leagues"]), (&json!("restart"), &said["rounds"], &json!(2)));
    let kept = restored.get("/v1/leagues/class/rounds");
    let kept = kept["results"].as_array().unwrap();
    assert!(kept.len() >= 20 && results.starts_with(kept));
    assert_eq!(restored.request_as(ada["token"].as_str(), "GET", "/v1/leagues/main/seat", &Value::Null).0, 200);
}

#[test]
fn it_replaces_nothing_and_leaves_nothing_when_it_fails() {
    let server = Served::on_sqlite();
    let folder = server.home.path().join("kept");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("old.db"), "Last week's grades, which are no database.").unwrap();
    fs::write(folder.join("crashed.db-wal"), "").unwrap();
    for (args, fix) in [
        (&["kept/old.db"][..], "never replaces"),
        (&["leagues.db"], "never replaces"),
        (&["kept/crashed.db"], "crashed.db-wal exists"),
        (&["kept/no/such/folder.db"], "a folder that exists"),
        (&["kept", "--db", "kept/typo.db"], "no database at"),
        (&["kept", "--db", "kept/old.db"], "not a database"),
        (&["kept", "--db", "postgres://ada:hunter2@127.0.0.1/class"], "pg_dump"),
    ] {
        let output = server.home.run(&[&["backup"], args].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(fix) && !said.contains("hunter2"), "{args:?}: {said}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert!(fs::read_to_string(folder.join("old.db")).unwrap().starts_with("Last week"));
}

#[tokio::test]
async fn it_keeps_what_a_damaged_database_still_has_and_names_what_is_missing() {
    use sqlx::{Connection, SqliteConnection};

    let mut server = Served::on_sqlite();
    server.create(json!({"id": "class", "rounds": 10, "pace_ms": 0, "bots": ["random:count=2"]}));
    server.call("POST", "/v1/leagues/class/start", Value::Null);
    eventually("the end", || (server.get("/v1/leagues/class")["state"] == "finished").then_some(()));
    server.process.kill();
    let mut database =
        SqliteConnection::connect(server.home.path().join("leagues.db").to_str().unwrap()).await.unwrap();
    let damage = "DELETE FROM rounds WHERE round IN (1, 4, 5, 10); UPDATE rounds SET body = '{' WHERE round = 7; \
                  UPDATE seats SET body = 'x' WHERE seat = 1";
    sqlx::raw_sql(damage).execute(&mut database).await.unwrap();
    database.close().await.unwrap();

    let output = server.home.run(&["backup", "copy.db"]);
    let said = String::from_utf8_lossy(&output.stderr).replace("class lacks ", "");
    assert!(said.contains(": round 1; rounds 4 to 5; round 7; round 10; seat 1. copy.db has"), "{said}");
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b""[..]));
    assert!(server.home.path().join("copy.db").exists());
}
