//! `gnumber league` and `gnumber verify`, against a real server.

use std::{fs, process::Output};

use serde_json::{Value, json};

use crate::support::{Home, Line, Served, eventually};

const CLASS: &str = "Week 1\r\nStudent ID;Name;Nickname\r\n007;李雷;owl\r\n008;=Ada;\r\n";

pub(crate) fn league(server: &Served, line: &str) -> Output {
    let mut command = server.home.command(&["league", "--server", &format!("http://{}", server.http)]);
    command.args(line.split(' ')).output().expect("gnumber runs")
}

#[track_caller]
pub(crate) fn text(server: &Served, line: &str) -> String {
    let output = league(server, line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[track_caller]
pub(crate) fn object(server: &Served, line: &str) -> Value {
    serde_json::from_str(&text(server, &format!("{line} --json"))).expect("one JSON object")
}

#[track_caller]
pub(crate) fn fails(output: Output, code: i32, words: &str) {
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && complaint.contains(words), "{}: {complaint}", output.status);
}

pub(crate) fn save(server: &Served, name: &str, text: &str) {
    fs::write(server.home.path().join(name), text).expect("a file is written");
}

pub(crate) fn saved(server: &Served, name: &str) -> String {
    fs::read_to_string(server.home.path().join(name)).expect("the file was written")
}

pub(crate) fn join(server: &Served, league: &str, token: &Value) -> (Line, Value) {
    let mut line = Line::connect(server);
    line.send(json!({"type": "join", "league": league, "token": token}));
    let answer = line.next().expect("an answer");
    (line, answer)
}

#[test]
fn a_class_goes_from_its_list_to_its_grades() {
    let server = Served::start(&[]);
    save(&server, "class.csv", CLASS);
    let created = object(&server, "create w1 --rounds 2 --deadline-ms 600000 --roster class.csv --out tokens.csv");
    assert_eq!((&created["entry"], &created["seats"]), (&json!("roster"), &json!(2)));
    let tokens = [0, 1].map(|row| created["players"][row]["token"].clone());
    assert!(
        saved(&server, "tokens.csv").contains(&format!("owl,李雷,\"=\"\"007\"\"\",{}", tokens[0].as_str().unwrap()))
    );

    let mut players = tokens.clone().map(|token| join(&server, "w1", &token).0);
    assert!(text(&server, "start w1").starts_with("w1 is running. Rounds played: 0 of 2."));
    for round in 1..=2 {
        for (player, number) in players.iter_mut().zip([10, 30]) {
            player.until("round");
            player.send(json!({"type": "submit", "round": round, "number": number}));
        }
    }
    players[0].until("finished");

    assert_eq!(object(&server, "rankings w1")["rankings"][0]["name"], "owl");
    assert!(text(&server, "players w1").contains("李雷"));
    assert!(text(&server, "receipts w1 007 --after 0 --limit 1").ends_with("played\n\nFor more, add --after 1\n"));
    text(&server, "grades w1 --out grades.csv");
    let grades = saved(&server, "grades.csv");
    assert!(grades.contains("\"=\"\"007\"\"\",李雷,owl,player,1,2,2,2,100.00,100.00,") && grades.contains(",'=Ada,"));

    for file in ["w1.jsonl", "w1.txt"] {
        assert_eq!(object(&server, &format!("export w1 --out {file}"))["bytes"], saved(&server, file).len());
        assert!(server.home.run(&["verify", file]).status.success());
    }
    assert_eq!(text(&server, "export w1 --format csv").lines().count(), 5);
    save(&server, "changed.jsonl", &saved(&server, "w1.jsonl").replace("\"round\":2,\"g\":12", "\"round\":2,\"g\":13"));
    let verdict = server.home.run(&["verify", "changed.jsonl", "--json"]);
    assert_eq!(serde_json::from_slice::<Value>(&verdict.stdout).unwrap()["round"], 2);
    fails(verdict, 1, "Round 2 does not recompute");

    text(&server, "again w1 w2");
    assert_eq!(join(&server, "w2", &tokens[0]).1["name"], "owl");
    assert_eq!(text(&server, "grades w1 w2").lines().count(), 3, "each student has one row");
}

#[test]
fn flags_override_the_file_and_the_file_the_preset() {
    let server = Served::start(&[]);
    save(&server, "w.toml", "\u{feff}id = \"w\"\r\nrounds = 7\r\nnumbers = 2\r\nentry = \"code\"\r\n");
    let created = object(&server, "create --preset by-hand --file w.toml --rounds 9 --bot level-k:k=2,count=2");
    let picked = ["id", "rounds", "numbers", "deadline_ms", "seats"].map(|key| &created[key]);
    assert_eq!(json!(picked), json!(["w", 9, 2, 900_000, 2]));
    assert!(text(&server, "players w").contains(created["code"].as_str().unwrap()));
    assert!(text(&server, "show w").contains("level-k:k=2,count=2"));
    assert!(text(&server, "presets").contains("contest"));

    fails(league(&server, "create x --preset quiz"), 2, "quick, contest, by-hand");
    fails(league(&server, "create x --bot two-stag"), 2, "two-stage");
    fails(league(&server, "create x --factor 2"), 2, "`factor` must be");
    fails(league(&server, "create x --wildcard NaN"), 2, "--wildcard");
    fails(league(&server, "create w"), 1, "already a league");
}

#[test]
fn the_textbook_experiment_is_closed_from_the_command_line_and_verifies() {
    let server = Served::start(&[]);
    text(&server, "create w --preset two-thirds --bot level-k:k=1 --bot constant:value=0");
    assert!(text(&server, "show w").contains("2/3"));
    assert!(text(&server, "start w").contains("`gnumber league close w` scores round 1"));
    eventually("the round to close", || league(&server, "close w").status.success().then_some(()));
    assert!(text(&server, "show w").contains("`gnumber league resume w` opens round 2"));
    assert_eq!(server.get("/v1/leagues/w/rounds?after=0")["results"][0]["numbers"], json!([[33.0], [0.0]]));

    text(&server, "export w --out w.jsonl");
    assert!(server.home.run(&["verify", "w.jsonl"]).status.success());
    fails(league(&server, "export w --format classic"), 1, "cannot hold the 0");
    assert_eq!(object(&server, "again w w2 --factor 1/3")["factor"], 1.0 / 3.0);
}

#[test]
fn two_halves_are_played_with_the_same_tokens_and_graded_together() {
    let server = Served::start(&[]);
    let first = object(&server, "create first --preset two-halves --pace-ms 0");
    assert_eq!(json!([first["rounds"], first["numbers"], first["scoring"]]), json!([400, 2, "classic"]));
    let tokens = ["ada", "bob"].map(|name| object(&server, &format!("add first {name}"))["token"].clone());
    let play_a_round = |half: &str, numbers: [[f64; 2]; 2]| {
        text(&server, &format!("start {half}"));
        for (token, numbers) in tokens.iter().zip(numbers) {
            let body = json!({"round": 1, "numbers": numbers});
            assert_eq!(
                server.request_as(token.as_str(), "POST", &format!("/v1/leagues/{half}/submissions"), &body).0,
                200
            );
        }
        text(&server, &format!("stop {half}"));
    };
    play_a_round("first", [[10.0, 20.0], [40.0, 50.0]]);
    text(&server, "again first second");
    play_a_round("second", [[15.0, 16.0], [5.0, 60.0]]);

    let sheet = text(&server, "grades first second");
    let rows = Vec::from_iter(sheet.lines().map(|line| Vec::from_iter(line.split(','))));
    let scores = |heading| {
        let column = rows[0].iter().position(|cell| *cell == heading).unwrap();
        [rows[1][column], rows[2][column]]
    };
    assert_eq!(["first score", "second score", "score"].map(scores), [["2", "-2"], ["2", "-2"], ["4", "-4"]]);
}

#[test]
fn every_setting_has_a_flag() {
    let help = String::from_utf8(Home::new().run(&["league", "create", "--help"]).stdout).unwrap();
    for key in gnumber_protocol::Settings::KEYS.iter().filter(|&&key| key != "id") {
        assert!(help.contains(&format!("--{} ", key.replace('_', "-"))), "{key}");
    }
}

#[test]
fn a_failed_import_leaves_no_league_and_no_file_and_overwrites_no_tokens() {
    let server = Served::start(&[]);
    save(&server, "class.csv", &CLASS.replace("008", "007"));
    fails(league(&server, "create w --roster class.csv --out tokens.csv"), 1, "Row 4");
    assert!(!text(&server, "list").contains("\nw ") && !server.home.path().join("tokens.csv").exists());

    save(&server, "class.csv", CLASS);
    fails(league(&server, "import main class.csv --out class.csv"), 1, "exists");
    fails(league(&server, "import main class.csv --out nowhere/tokens.csv"), 1, "cannot write");
    assert_eq!((saved(&server, "class.csv"), &server.get("/v1/leagues/main")["seats"]), (CLASS.into(), &json!(0)));
    assert!(text(&server, "import main class.csv --show-names").contains("=Ada  =Ada"));
}

#[test]
fn a_refusal_gives_the_true_limit_and_advice_that_the_organiser_can_follow() {
    let server = Served::start(&[]);
    save(&server, "w.toml", &"#".repeat(70_000));
    fails(league(&server, "create w --file w.toml"), 1, "the limit of 64.00 KiB");
    text(&server, "create w --max-players 2 --bot random:count=2");
    fails(league(&server, "add w ada"), 1, "room for 2 players (`max_players`), not 3. Seat fewer");
}

#[test]
fn a_running_league_is_steered() {
    let server = Served::start(&[]);
    text(&server, "create w --rounds 0 --bot random:count=2 --pace-ms 600000 --start-when-players 0");
    assert_eq!(object(&server, "set w --pace-ms 1")["pace_ms"], 1);
    eventually("a round", || (object(&server, "show w")["played"] != 0).then_some(()));
    assert_eq!(object(&server, "pause w")["state"], "paused");
    assert_ne!(object(&server, "resume w")["state"], "paused");
    assert_eq!(object(&server, "stop w")["state"], "finished");
    assert!(text(&server, "log w").contains("pause"));

    fails(league(&server, "set w"), 2, "--pace-ms");
    fails(league(&server, "delete w"), 2, "--confirm w");
    fails(league(&server, "delete w --confirm main"), 1, "nothing was deleted");
    text(&server, "delete w --confirm w");
    fails(league(&server, "show w"), 1, "no league");
}

#[test]
fn players_are_added_renamed_reissued_and_removed() {
    let server = Served::start(&[]);
    let ada = object(&server, "add main ada");
    assert!(ada["link"].as_str().unwrap().ends_with(&format!("/home#token={}", ada["token"].as_str().unwrap())));
    text(&server, "add main 0");
    fails(league(&server, "remove main 0"), 1, "seat:0 (ada), seat:1 (0)");
    fails(league(&server, "remove main bob"), 1, "no player \"bob\"");

    assert_eq!(text(&server, "rename main ADA owl"), "Renamed ada to owl.\n");
    let reissued = object(&server, "reissue main seat:0");
    assert_eq!(join(&server, "main", &ada["token"]).1["code"], "unauthorized");
    assert_eq!(join(&server, "main", &reissued["token"]).1["name"], "owl");
    text(&server, "remove main owl");
    assert_eq!(object(&server, "players main")["players"][0]["removed"], true);
}

#[test]
fn a_student_who_is_added_by_hand_is_carried_into_a_week_with_other_settings() {
    let server = Served::start(&[]);
    text(&server, "create w1 --preset by-hand --entry roster");
    let old = object(&server, "add w1 owl --real-name 李雷 --student-id 007")["token"].clone();
    let again = object(&server, "again w1 w2 --preset quick --rounds 9");
    let picked = ["entry", "rounds", "deadline_ms", "seats"].map(|key| &again[key]);
    assert_eq!(json!(picked), json!(["roster", 9, 1000, 5]));
    fails(league(&server, "again w1 w3 --factor 2"), 2, "`factor` must be");

    let new = object(&server, "reissue w2 --all --out tokens.csv")["players"][0].clone();
    assert_eq!((&new["real_name"], &new["student_id"]), (&json!("李雷"), &json!("007")));
    assert!(saved(&server, "tokens.csv").contains(new["token"].as_str().unwrap()));
    fails(league(&server, "reissue w2 --all --out tokens.csv"), 1, "exists");
    assert_eq!(join(&server, "w1", &old).1["code"], "unauthorized");
    assert_eq!(join(&server, "w1", &new["token"]).1["name"], "owl");
}

#[test]
fn playing_on_says_what_it_did_when_nobody_has_answered() {
    let server = Served::start(&[]);
    text(&server, "create w --deadline-ms 1 --pace-ms 0");
    let _silent = join(&server, "w", &object(&server, "add w ada")["token"]);
    text(&server, "start w");
    eventually("the hold", || (server.get("/v1/leagues/w")["state"] == "held").then_some(()));
    assert!(text(&server, "resume w").contains("waits for the first number"));
}

#[tokio::test]
async fn a_missing_round_is_named_and_no_file_is_written() {
    use sqlx::{Connection, SqliteConnection};

    let mut server = Served::on_sqlite();
    text(&server, "create w --rounds 9 --bot random:count=2 --pace-ms 0 --start-when-players 0");
    eventually("the end", || (server.get("/v1/leagues/w")["state"] == "finished").then_some(()));
    server.process.kill();
    let file = sqlx::sqlite::SqliteConnectOptions::new().filename(server.home.path().join("leagues.db"));
    let mut database = SqliteConnection::connect_with(&file).await.unwrap();
    sqlx::raw_sql("DELETE FROM rounds WHERE round = 4").execute(&mut database).await.unwrap();
    database.close().await.unwrap();
    server.restart();

    for line in ["export w --out out.csv", "grades w --out out.csv"] {
        fails(league(&server, line), 1, "ound 4");
        assert!(!server.home.path().join("out.csv").exists());
    }
    assert!(text(&server, "list").contains("Damaged: w. "));
}

#[test]
fn an_assistant_steers_under_her_own_name_until_she_is_revoked() {
    let server = Served::start(&[]);
    let url = format!("http://{}", server.http);
    let assistant = |args: &[&str]| server.home.command(&["assistant", "--server", &url]).args(args).output().unwrap();
    let made: Value = serde_json::from_slice(&assistant(&["add", "Zoë / TA?", "--json"]).stdout).unwrap();
    let as_her = |args: &[&str]| {
        let mut command = server.home.command(&["league", "--server", &url]);
        command.args(args).env("GNUMBER_ADMIN_TOKEN", made["token"].as_str().unwrap()).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&assistant(&["list"]).stdout).contains("Zoë / TA?"));
    assert!(as_her(&["start", "main"]).status.success());
    assert!(text(&server, "log main").contains("by the assistant \"Zoë / TA?\""));
    fails(as_her(&["delete", "main", "--confirm", "main"]), 1, "ssistant");

    assert!(assistant(&["revoke", "Zoë / TA?"]).status.success());
    fails(as_her(&["pause", "main"]), 1, "GNUMBER_ADMIN_TOKEN");
}

#[test]
fn the_token_is_found_where_serve_keeps_it_and_failures_say_what_to_do() {
    let mut server = Served::start(&[]);
    let url = format!("http://{}", server.http);
    let start = |server: &Served| {
        let mut command = server.home.command(&["league", "start", "main", "--server", &url]);
        command.env_remove("GNUMBER_ADMIN_TOKEN").output().unwrap()
    };
    fails(start(&server), 1, "no organiser's token");
    save(&server, "organiser-token", &"0123456789abcdef".repeat(2));
    fails(start(&server), 1, "Set GNUMBER_ADMIN_TOKEN");
    save(&server, "organiser-token", crate::support::ADMIN);
    assert!(start(&server).status.success());

    fails(server.home.run(&["league", "list", "--server", &format!("tcp://{}", server.tcp)]), 2, "starts with http");
    server.process.kill();
    fails(start(&server), 1, "Start `gnumber serve`");
}
