//! Every release's database and wire transcript, which this version must still open and pass.
//!
//! They are in `cli/tests/releases/VERSION`, and never change. docs/reliability.md says how to make a new release's.

mod scenes;
mod transcript;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use tempfile::TempDir;

use self::transcript::Conversation;
use crate::support::{ADMIN, Served};

const KEEP: &str = "GNUMBER_KEEP_FIXTURES";
const DATABASE: &str = "leagues.db";
/// A conversation with a new server.
const WIRE: &str = "wire.jsonl";
/// A conversation with a server that has opened the database.
const REOPENED: &str = "reopened.jsonl";

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

/// A server on a copy of the fixture, and the folder of that copy.
fn reopen(fixtures: &Path) -> (Served, TempDir) {
    let folder = TempDir::new().expect("a temporary folder");
    let copy = folder.path().join(DATABASE);
    fs::copy(fixtures.join(DATABASE), &copy).expect("the release's database");
    (Served::start(&["--classic", "--db", &copy.to_string_lossy()]), folder)
}

fn make(fixtures: &Path) {
    let server = Served::start(&["--classic", "--db", DATABASE]);
    let mut wire = Conversation::new(&server);
    let requests = scenes::store_the_rest(&server);
    scenes::begin_class(&mut wire);
    assert!(server.home.run(&["backup", &fixtures.join(DATABASE).to_string_lossy()]).status.success());
    scenes::finish_class(&mut wire);
    fs::write(fixtures.join(WIRE), wire.transcript).expect("the transcript is saved");

    let (server, _folder) = reopen(fixtures);
    let mut reopened = Conversation::new(&server);
    for request in requests {
        assert_eq!(reopened.ask(Some(ADMIN), &request, Value::Null).0, 200, "{request}");
    }
    scenes::finish_class(&mut reopened);
    fs::write(fixtures.join(REOPENED), reopened.transcript).expect("the transcript is saved");
}

fn check(fixtures: &Path) {
    let replay = |server: &Served, file| {
        let path = fixtures.join(file);
        Conversation::new(server).replay(&path.to_string_lossy(), &fs::read_to_string(&path).expect("a transcript"));
    };
    replay(&Served::start(&[]), WIRE);
    replay(&reopen(fixtures).0, REOPENED);
}

#[test]
fn every_releases_database_opens_and_its_transcripts_hold() {
    let this_version = releases().join(env!("CARGO_PKG_VERSION"));
    if env::var_os(KEEP).is_some() && !this_version.exists() {
        fs::create_dir_all(&this_version).unwrap();
        make(&this_version);
    }
    assert!(this_version.exists(), "this version has no fixtures. Make them by running this test with {KEEP}=1");
    fs::read_dir(releases()).unwrap().for_each(|release| check(&release.unwrap().path()));
}

#[test]
fn fixtures_can_be_made_for_the_next_release() {
    let fixtures = TempDir::new().unwrap();
    make(fixtures.path());
    check(fixtures.path());
}

#[test]
fn an_old_database_is_copied_aside_once_and_its_players_have_a_home() {
    let (mut server, folder) = reopen(&releases().join("0.1.0"));
    server.process.kill();
    server.restart();
    let files = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
    let copies = Vec::from_iter(files.filter(|file| file.to_string_lossy().contains(".before-")));
    assert_eq!(copies.len(), 1);
    let copy = String::from_utf8_lossy(&fs::read(&copies[0]).unwrap()).into_owned();
    assert!(copy.contains("countess") && !copy.contains("CREATE TABLE contests"));

    let home = server.request_as(Some(scenes::ADA), "GET", "/v1/home", &Value::Null).1;
    assert_eq!([&home["leagues"][0]["id"], &home["leagues"][0]["name"]], ["class", "Ada 李"]);
}
