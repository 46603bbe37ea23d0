//! Upgrades of an SQLite file that are killed, that fail, or that meet damaged rows.

use std::{fs, thread, time::Duration};

use serde_json::Value;

use super::{old_database::OldDatabase, replay, term::fixture};
use crate::support::{Home, Process, eventually};

fn term() -> OldDatabase {
    OldDatabase::on_sqlite(&fixture("term.db"))
}

fn begin_upgrade(home: &Home, database: &OldDatabase) -> Process {
    let file = database.file().to_string_lossy().into_owned();
    let serve = ["serve", "--classic", "--http", "127.0.0.1:0", "--tcp", "127.0.0.1:0", "--db", &file];
    let server = home.spawn(home.command(&serve));
    eventually("the upgrade", || server.output().contains("is being upgraded").then_some(()));
    server
}

#[track_caller]
fn assert_one_copy(database: &OldDatabase, before: &str) {
    let copies = database.copies();
    assert_eq!(copies.len(), 1, "{copies:?}");
    assert!(OldDatabase::on_sqlite(&copies[0]).dump() == before, "the copy is not the old database");
}

#[test]
fn a_kill_during_the_upgrade_loses_nothing() {
    let home = Home::new();
    let database = term();
    let before = database.dump();
    let draft = database.file().with_added_extension(concat!("before-", env!("CARGO_PKG_VERSION"), ".partial"));
    fs::write(draft, "what a kill during the copy has left").unwrap();

    // Each kill comes later than the last, until one finds the upgrade done. None may find it half done.
    let mut delay = Duration::from_millis(2);
    while database.dump() == before {
        let mut server = begin_upgrade(&home, &database);
        thread::sleep(delay);
        server.kill();
        delay = delay * 3 / 2;
    }
    replay(&database.serve(), &fixture("term.jsonl"));
    assert_one_copy(&database, &before);
}

#[test]
fn a_failed_upgrade_changes_nothing_and_leaves_one_copy() {
    let home = Home::new();
    let database = term();
    // The rosters of contests are the last rows to go.
    database.execute("CREATE TRIGGER fail BEFORE DELETE ON leagues BEGIN SELECT raise(ABORT, 'no room'); END");
    let before = database.dump();
    for _ in 0..2 {
        let mut server = begin_upgrade(&home, &database);
        assert!(!server.wait().success() && server.output().contains("no room"), "{}", server.output());
        assert!(database.dump() == before, "the database has changed");
        assert_one_copy(&database, &before);
    }
    database.execute("DROP TRIGGER fail");
    replay(&database.serve(), &fixture("term.jsonl"));
}

#[test]
fn what_is_damaged_stops_no_upgrade_and_can_be_deleted_with_its_real_names() {
    let database = term();
    database.execute(
        "CREATE TEMP VIEW uids AS SELECT id, league AS uid FROM leagues;
        UPDATE seats SET body = '{' WHERE seat = 1 AND league IN (SELECT uid FROM uids WHERE id IN ('week-2', 'autumn'));
        UPDATE heats SET body = '{' WHERE heat = 1 AND league = (SELECT uid FROM uids WHERE id = 'winter');
        DELETE FROM contests WHERE league = (SELECT uid FROM uids WHERE id = 'mock');
        UPDATE seats SET body = json_set(body, '$.people', json('[]'))
            WHERE seat = 0 AND league = (SELECT uid FROM uids WHERE id = 'final');
        UPDATE leagues SET body = '[]' WHERE id IN ('pairs-1', 'ladder')",
    );
    let mut server = database.serve();
    assert_eq!(server.get("/v1/leagues/week-3")["played"], 1);
    let leagues = ["week-2", "pairs-1"].map(|id| ("leagues", id));
    let contests = ["autumn", "winter", "mock", "final", "ladder"].map(|id| ("contests", id));
    for (kind, id) in leagues.into_iter().chain(contests) {
        let (status, answer) = server.request("GET", &format!("/v1/{kind}/{id}"), &Value::Null);
        assert!(status == 503 && answer.to_string().contains("is damaged"), "{id}: {answer}");
        server.call("DELETE", &format!("/v1/{kind}/{id}?confirm={id}"), Value::Null);
    }
    for id in ["week-1", "pairs-2"] {
        server.call("DELETE", &format!("/v1/courses/{id}?confirm={id}"), Value::Null);
    }
    server.process.kill();

    let left = database.dump();
    assert!(!left.contains("INSERT INTO code"));
    assert_eq!(left.lines().find(|row| row.contains(r#""real_name":""#) || row.contains(r#""student_id":""#)), None);
}
