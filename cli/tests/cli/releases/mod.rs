//! Every release's database and wire transcript, which this version must still open and pass.
//!
//! They are in `cli/tests/releases/VERSION`, and never change. docs/testing.md says how to make a new release's.

mod changes;
mod mishaps;
mod old_database;
mod scenes;
mod term;
mod transcript;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use tempfile::TempDir;

use self::{old_database::OldDatabase, transcript::Conversation};
use crate::support::{ADMIN, Home, Served};

const KEEP: &str = "GNUMBER_KEEP_FIXTURES";
const DATABASE: &str = "leagues.db";
/// A conversation with a new server.
const WIRE: &str = "wire.jsonl";
/// A conversation with a server that has opened the database.
const REOPENED: &str = "reopened.jsonl";

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

/// A server on a copy of the fixture, and that copy.
fn reopen(fixtures: &Path) -> (Served, OldDatabase) {
    let database = OldDatabase::new(&fixtures.join(DATABASE));
    (database.serve(), database)
}

fn replay(server: &Served, transcript: &Path) {
    let text = fs::read_to_string(transcript).expect("a transcript");
    Conversation::new(server).replay(&transcript.to_string_lossy(), &text);
}

#[track_caller]
fn verify(home: &Home, what: &str, export: &[Value]) {
    let lines = String::from_iter(export.iter().map(|line| format!("{line}\n")));
    fs::write(home.path().join("export.jsonl"), lines).expect("the export is saved");
    let output = home.run(&["verify", "export.jsonl"]);
    assert!(output.status.success(), "{what}: {output:?}");
}

fn make(fixtures: &Path) {
    let server = Served::start(&["--classic", "--db", DATABASE]);
    let mut wire = Conversation::new(&server);
    let requests = scenes::store_the_rest(&server);
    scenes::begin_class(&mut wire);
    assert!(server.home.run(&["backup", &fixtures.join(DATABASE).to_string_lossy()]).status.success());
    scenes::finish_class(&mut wire);
    fs::write(fixtures.join(WIRE), wire.transcript).expect("the transcript is saved");

    let (server, _database) = reopen(fixtures);
    let mut reopened = Conversation::new(&server);
    for request in requests {
        assert_eq!(reopened.ask(Some(ADMIN), &request, Value::Null).0, 200, "{request}");
    }
    scenes::finish_class(&mut reopened);
    fs::write(fixtures.join(REOPENED), reopened.transcript).expect("the transcript is saved");
}

fn check(fixtures: &Path) {
    replay(&Served::start(&[]), &fixtures.join(WIRE));
    let (server, _database) = reopen(fixtures);
    replay(&server, &fixtures.join(REOPENED));
}

#[test]
fn every_releases_database_opens_and_its_transcripts_hold() {
    let this_version = releases().join(env!("CARGO_PKG_VERSION"));
    if env::var_os(KEEP).is_some() && !this_version.exists() {
        fs::create_dir_all(&this_version).unwrap();
        make(&this_version);
    }
    for release in fs::read_dir(releases()).unwrap() {
        check(&release.unwrap().path());
    }
    assert!(this_version.exists(), "this version has no fixtures. Make them by running this test with {KEEP}=1");
}

#[test]
fn fixtures_can_be_made_for_the_next_release() {
    let fixtures = TempDir::new().unwrap();
    make(fixtures.path());
    check(fixtures.path());
}

#[test]
fn every_releases_exports_verify() {
    let home = Home::new();
    let mut transcripts = vec![term::fixture("term.jsonl")];
    for release in fs::read_dir(releases()).unwrap() {
        let folder = release.unwrap().path();
        transcripts.extend([folder.join(WIRE), folder.join(REOPENED)]);
    }
    let mut count = 0;
    for path in transcripts {
        for (request, export) in transcript::exports(&fs::read_to_string(&path).unwrap()) {
            verify(&home, &format!("{}: {request}", path.display()), &export);
            count += 1;
        }
    }
    assert!(count >= 12, "only {count} exports were found");
}

#[test]
fn every_player_of_the_first_release_has_a_home() {
    let (server, _database) = reopen(&releases().join("0.1.0"));
    let home = server.request_as(Some(scenes::ADA), "GET", "/v1/home", &Value::Null).1;
    assert_eq!([&home["leagues"][0]["id"], &home["leagues"][0]["name"]], ["class", "Ada 李"]);
}

/// Ada and Bob are carried into `second`, where Ada gets a new token. Both take their old ones to `open` themselves.
#[test]
fn a_token_that_the_first_release_replaced_opens_nothing() {
    let database = OldDatabase::on_sqlite(&releases().join("0.1.0").join(DATABASE));
    database.execute(
        r#"
        CREATE TEMP TABLE class AS SELECT league FROM leagues WHERE id = 'class';
        INSERT INTO leagues SELECT 'uid-' || value, value,
            json_set(body, '$.uid', 'uid-' || value, '$.settings.id', value, '$.phase', 'waiting', '$.actions', 1)
            FROM leagues, json_each('["second", "open"]') WHERE leagues.id = 'class';
        INSERT INTO seats SELECT 'uid-open', seat, body FROM seats WHERE league IN class;
        UPDATE seats SET body = json_set(body, '$.identity.student_id', 's' || seat) WHERE league IN class AND seat > 0;
        INSERT INTO seats SELECT 'uid-second', seat, body FROM seats WHERE league IN class;
        UPDATE seats SET body = json_set(body, '$.token', lower(hex(zeroblob(32))))
            WHERE league = 'uid-second' AND seat = 1;
        INSERT INTO actions VALUES ('uid-second', 1,
            '{"time":"2026-01-01T00:00:00Z","played":0,"action":"reissue the token of seat 1 (Ada)"}');
        "#,
    );
    let server = database.serve();
    assert_eq!(leagues_opened_by(&server, scenes::ADA), ["open"]);
    assert_eq!(leagues_opened_by(&server, scenes::BOB), ["class", "open", "second"]);
    let course = server.get("/v1/leagues/second/roster")["course"].clone();
    let course = server.get(&format!("/v1/courses/{}/students", course.as_str().unwrap()));
    assert_eq!(course["students"].as_array().unwrap().len(), 2);
    assert_eq!(server.get("/v1/leagues/open/roster")["course"], Value::Null);
}

/// In the order of the alphabet.
fn leagues_opened_by(server: &Served, token: &str) -> Vec<String> {
    let home = server.request_as(Some(token), "GET", "/v1/home", &Value::Null).1;
    let leagues = home["leagues"].as_array().expect("her leagues");
    let mut ids = Vec::from_iter(leagues.iter().map(|league| league["id"].as_str().expect("an id").to_owned()));
    ids.sort();
    ids
}
