//! A whole term that was taught with 0.2.0. `term.jsonl` has what that release answered about `term.db`.
//!
//! - `week-1` and `week-2` have finished, and `week-3` has an open round. Bob was renamed and Cy removed in `week-2`
//!   only, Fay was removed everywhere, and Eve got a new token. Gil was added to `week-2` and to `week-3` by himself.
//! - Five contests came from `week-3`. `autumn` has finished, with an excuse and without Cy. `winter` is in its second
//!   heat. The others are hosted: `mock` has finished, `ladder` waits, and `final` has played leagues of three heats.
//! - `pairs-1` to `pairs-3` are another class, in teams. After the first, Kit left, Ned and Oz joined teams, and Ida
//!   changed hers. The team of Rex and Sue was imported into the other two, one by one.
//! - `open-2` has the guests of `open-1`. Ada and Hal are guests in `main`. `room` is a classic room with secrets.

use std::{fs, path::PathBuf};

use gnumber_engine::{
    Standings,
    record::{Exporter, Format},
    settle,
};
use gnumber_protocol::{
    LeagueInfo,
    runner::{BotReport, Job, Lease},
};
use serde_json::{Value, json};

use super::{leagues_opened_by, old_database::OldDatabase, releases, replay, transcript::Conversation, verify};
use crate::support::{ADMIN, Served, eventually};

const RUNNER: &str = "the-runner-token-of-the-tests";

pub(super) fn fixture(name: &str) -> PathBuf {
    releases().join("0.2.0").join(name)
}

fn token(who: &str) -> String {
    let tokens: Value = fs::read_to_string(fixture("term-tokens.json")).expect("the tokens").parse().expect("JSON");
    tokens[who].as_str().expect("her token").to_owned()
}

fn reopen() -> (Served, OldDatabase) {
    let database = OldDatabase::new(&fixture("term.db"));
    (database.serve(), database)
}

fn rows(server: &Served, path: &str, key: &str) -> Vec<Value> {
    server.get(path)[key].as_array().expect("a list").clone()
}

#[test]
fn every_answer_is_as_it_was() {
    let (mut server, _database) = reopen();
    // The first start may write, and the second must find the same.
    server.restart();
    replay(&server, &fixture("term.jsonl"));
}

#[test]
fn leagues_that_share_students_become_one_course_with_each_student_once() {
    let (server, _database) = reopen();
    let mut courses = Vec::new();
    for course in rows(&server, "/v1/courses", "courses") {
        courses.push(json!([course["id"], course["students"], course["leagues"], course["contests"]]));
    }
    let expected = [
        json!(["room", 2, ["room"], []]),
        json!(["open-1", 2, ["open-2", "open-1"], []]),
        json!(["pairs-1", 10, ["pairs-3", "pairs-2", "pairs-1"], []]),
        json!(["week-1", 6, ["week-3", "week-2", "week-1"], ["final", "ladder", "mock", "winter", "autumn"]]),
    ];
    assert_eq!(courses, expected);

    for (who, leagues) in [
        ("gil", &["week-2", "week-3"][..]),
        ("rex", &["pairs-2", "pairs-3"]),
        ("sue", &["pairs-2", "pairs-3"]),
        ("ida", &["pairs-1", "pairs-2", "pairs-3"]),
    ] {
        assert_eq!(leagues_opened_by(&server, &token(who)), leagues, "{who}");
        assert_eq!(leagues_opened_by(&server, &token(&format!("{who}-2"))), leagues, "the other token of {who}");
    }
}

#[test]
fn importing_the_class_lists_again_changes_no_roster() {
    let (server, _database) = reopen();
    let week = "Name,Student ID\nAda Almond,001\nBob Birch,002\nCy Cedar,003\nGil Gorse,007";
    let pairs = "Name,Student ID,Team\nHal Hazel,101,red\nIda Ivy,102,blue\nJo Juniper,103,blue\nRex Rowan,109,yellow";
    for (league, list) in [("week-3", week), ("pairs-3", pairs)] {
        fs::write(server.home.path().join("list.csv"), list).unwrap();
        let url = format!("http://{}", server.http);
        let output = server.home.run(&["league", "import", league, "list.csv", "--server", &url]);
        assert!(output.status.success(), "{output:?}");
    }
    let transcript = fs::read_to_string(fixture("term.jsonl")).unwrap();
    let rosters = Vec::from_iter(transcript.lines().filter(|step| step.contains(r#"/roster","bearer""#)));
    Conversation::new(&server).replay("the rosters", &rosters.join("\n"));
}

#[test]
fn a_half_played_connected_contest_goes_on() {
    let (server, _database) = reopen();
    let before = rows(&server, "/v1/contests/winter/leagues", "leagues");
    let tcp = format!("tcp://{}", server.tcp);
    let mut bots = Vec::new();
    for who in ["ada", "bob", "cy", "di", "eve", "gil"] {
        let bot = ["bot", "constant", "--server", &tcp, "--league", "winter", "--name", who, "--token", &token(who)];
        bots.push(server.home.spawn(server.home.command(&bot)));
    }
    let after = finished_leagues(&server, "winter");
    assert_eq!((after.len(), &after[..2]), (6, &before[..2]));
    for row in rows(&server, "/v1/contests/winter/rankings", "rankings") {
        let excused = u32::from(row["name"] == "bob");
        assert_eq!(json!([row["leagues"], row["excused"], row["missed"]]), json!([3 - excused, excused, 0]), "{row}");
    }
}

#[test]
fn a_half_played_final_goes_on_and_a_ladder_becomes_a_final() {
    let (mut server, _database) = reopen();
    server.env.push(("GNUMBER_RUNNER_TOKEN", RUNNER));
    server.restart();
    let before = rows(&server, "/v1/contests/final/leagues", "leagues");
    server.call("POST", "/v1/contests/ladder/start?confirm=true", Value::Null);

    let mut played = Vec::new();
    let runner = json!({"runner": {"id": "r", "name": "r", "languages": [{"name": "python", "version": "3.13"}]}});
    eventually("both finals", || {
        let offer = server.request_as(Some(RUNNER), "POST", "/v1/runner/leases", &runner).1;
        let Some(lease) = serde_json::from_value::<Option<Lease>>(offer["lease"].clone()).unwrap() else {
            let contests = ["final", "ladder"];
            return contests
                .iter()
                .all(|id| server.get(&format!("/v1/contests/{id}"))["state"] == "finished")
                .then_some(());
        };
        if let Job::League { settings, .. } = &lease.job {
            played.extend(settings.id.strip_prefix("final-").map(|rest| rest[7..].to_owned()));
        }
        let path = format!("/v1/runner/leases/{}", lease.id);
        assert_eq!(server.request_as(Some(RUNNER), "PUT", &path, &result_of(&lease.job)), (200, json!({})));
        None
    });
    assert_eq!(played, ["2-2", "3-1", "4-1", "4-2"], "the leagues that 0.2.0 had are not played again");
    let after = finished_leagues(&server, "final");
    assert_eq!((after.len(), &after[..2]), (8, &before[..2]));
    // Eve's hand-in was still unchecked, and makes a fifth finalist and so a second group.
    assert_eq!(finished_leagues(&server, "ladder").len(), 4);
}

/// Waits for a contest's end, and verifies its export.
fn finished_leagues(server: &Served, id: &str) -> Vec<Value> {
    let path = format!("/v1/contests/{id}");
    eventually("the contest's end", || (server.get(&path)["state"] == "finished").then_some(()));
    let export = Conversation::new(server).ask(Some(ADMIN), &format!("GET {path}/export"), Value::Null).1;
    verify(&server.home, id, export.as_array().expect("JSON Lines"));
    rows(server, &format!("{path}/leagues"), "leagues")
}

/// What a runner answers if every bot works, and always plays ten times the number of its seat, plus 5.
fn result_of(job: &Job) -> Value {
    let Job::League { settings, seats, .. } = job else {
        return json!({"type": "checked", "ready": true, "report": {}});
    };
    let numbers = json!(Vec::from_iter((0..seats.len()).map(|seat| [10 * seat + 5])));
    let mut standings = Standings::default();
    let mut results = Vec::new();
    for round in 1..=settings.rounds {
        let numbers = serde_json::from_value(numbers.clone()).expect("legal numbers");
        let result = settle(settings, round, numbers, None).expect("a result");
        standings.record(&result);
        results.push(result);
    }
    let mut info = LeagueInfo::new(settings.clone(), "uid");
    info.played = settings.rounds;
    info.seats = seats.len();
    let rankings = standings.rankings(seats.iter().map(|seat| seat.name.clone()));
    let exporter = Exporter::new(Format::Jsonl, info, rankings).expect("an exporter");
    let mut record = Vec::new();
    exporter.begin(&mut record);
    for result in &results {
        exporter.round(&mut record, result);
    }
    exporter.end(&mut record);
    let reports = vec![BotReport::default(); seats.len()];
    json!({"type": "played", "record": String::from_utf8(record).expect("text"), "reports": reports})
}
