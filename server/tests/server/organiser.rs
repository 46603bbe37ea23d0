//! Running a league.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

#[tokio::test]
async fn only_the_organiser_is_shown_the_code_and_a_token_needs_none() {
    let server = TestServer::start().await;
    let code = server.create(json!({"entry": "code"})).await["code"].as_str().unwrap().to_owned();
    assert_eq!(server.organise("GET", "", Value::Null).await["code"], code);
    for body in [json!({"name": "eve"}), json!({"name": "eve", "code": "WRONG"})] {
        assert_eq!(server.request("POST", "/v1/leagues/class/players", "", body).await.0, 401);
    }
    let ada = server.join(json!({"name": "ada", "code": format!(" {} ", code.to_lowercase())})).await;
    let back = server.join(json!({"token": ada.token()})).await;
    for public in [back.welcome, server.get("/v1/leagues").await, server.get("/v1/leagues/class").await] {
        assert!(!public.to_string().contains(&code));
    }
}

#[tokio::test]
async fn a_roster_starts_when_its_players_come_and_can_be_run_again() {
    let server = TestServer::start().await;
    server.create(json!({"entry": "roster", "start_when_players": 1, "bots": ["random"]})).await;
    let seat = server.organise("POST", "/players", json!({"name": "ada"})).await;
    let token = seat["token"].as_str().unwrap();
    assert_eq!(seat["league"]["state"], "waiting");
    assert_eq!(server.call("GET", "/v1/leagues/class/next", token, Value::Null).await["round"], 1);

    let again = server.organise("POST", "/again", json!({"id": "week-2", "rounds": 5})).await;
    assert_eq!([&again["state"], &again["rounds"], &again["seats"]], [&json!("waiting"), &json!(5), &json!(2)]);
    assert_eq!(server.join(json!({"league": "week-2", "token": token})).await.welcome["name"], "ada");
}

#[tokio::test]
async fn changes_take_effect_at_once_survive_a_restart_and_are_logged() {
    let server = TestServer::start().await;
    server.create(json!({"start_when_players": 2})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    let mut eve = server.join(json!({"name": "eve"})).await;
    ada.play(10.0).await;
    server.organise("DELETE", "/players/1", Value::Null).await;
    assert_eq!(eve.until("error").await["code"], "unauthorized");
    assert_eq!(ada.until("result").await["numbers"], json!([[10.0], null]));

    server.organise("PATCH", "", json!({"pace_ms": 250})).await;
    assert_eq!(ada.until("state").await["league"]["pace_ms"], 250);
    let clash = server.request("PATCH", "/v1/leagues/class/players/0", ADMIN, json!({"name": "EVE"})).await;
    assert_eq!(clash.1["code"], "name_taken");
    server.organise("PATCH", "/players/0", json!({"name": "Ada L"})).await;
    let token = server.organise("POST", "/players/0/token", Value::Null).await["token"].clone();
    assert_eq!(ada.until("error").await["code"], "unauthorized");

    let server = server.restart().await;
    for old in [ada.token(), eve.token()] {
        assert_eq!(server.request("GET", "/v1/leagues/class/next", &old, Value::Null).await.0, 401);
    }
    let welcome = server.join(json!({"token": token})).await.welcome;
    assert_eq!((&welcome["name"], &welcome["league"]["pace_ms"]), (&json!("Ada L"), &json!(250)));
    assert_eq!(server.get("/v1/leagues/class/rankings").await["rankings"][1]["status"], "removed");
    let log = server.organise("GET", "/log", Value::Null).await;
    let verb = |entry: &Value| entry["action"].as_str().unwrap().split(' ').next().unwrap().to_owned();
    let verbs: Vec<_> = log["entries"].as_array().unwrap().iter().map(verb).collect();
    assert_eq!(verbs, ["create", "remove", "set", "rename", "reissue"]);
}

const DAY_MS: u64 = 86_400_000;

/// A running league that the organiser closes, in which ada has played 0 and bob has yet to answer. Returns their tokens.
async fn homework(server: &TestServer) -> [String; 2] {
    server.create(json!({"close": "organiser", "range": "whole", "factor": "2/3", "deadline_ms": DAY_MS})).await;
    server.organise("POST", "/start", Value::Null).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    ada.play(0.0).await;
    ada.until("accepted").await;
    [ada.token(), server.join(json!({"name": "bob"})).await.token()]
}

async fn hours_left(server: &TestServer, token: &str) -> u64 {
    let turn = server.call("GET", "/v1/leagues/class/next", token, Value::Null).await;
    turn["left_ms"].as_u64().expect("an open round").div_ceil(3_600_000)
}

#[tokio::test]
async fn a_closed_round_waits_for_the_organiser_across_a_restart_and_stop_scores_the_next() {
    let server = TestServer::start().await;
    let [ada, bob] = homework(&server).await;
    let submit = "/v1/leagues/class/submissions";
    let refused = server.request("POST", submit, &bob, json!({"round": 1, "numbers": [59.5]})).await.1;
    assert_eq!(refused["code"], "invalid_number");
    server.call("POST", submit, &bob, json!({"round": 1, "numbers": ["٦٠"]})).await;
    assert_eq!(server.request("POST", "/v1/leagues/class/close", &bob, Value::Null).await.0, 401);
    server.organise("POST", "/close", Value::Null).await;

    let server = server.restart().await;
    let league = server.organise("POST", "/close", Value::Null).await;
    assert_eq!(json!([league["state"], league["played"]]), json!(["paused", 1]));
    server.organise("POST", "/resume", Value::Null).await;
    server.call("POST", submit, &ada, json!({"round": 2, "numbers": [100]})).await;
    assert_eq!(server.organise("POST", "/stop", Value::Null).await["state"], "finished");

    let server = server.restart().await;
    let results = server.get("/v1/leagues/class/rounds?after=0").await["results"].take();
    assert_eq!(json!([results[0]["g"], results[0]["numbers"]]), json!([20.0, [[0.0], [60.0]]]));
    assert_eq!(results[1]["numbers"], json!([[100.0], null]));
    let again = server.organise("POST", "/again", json!({"id": "week-2"})).await;
    assert_eq!(json!([again["close"], again["range"], again["factor"]]), json!(["organiser", "whole", 2.0 / 3.0]));
}

#[tokio::test]
async fn a_homework_keeps_its_deadline_and_each_students_answer_across_a_restart() {
    let server = TestServer::start().await;
    let [ada, bob] = homework(&server).await;
    // As if the round had opened with a day, and the league's deadline were two.
    let longer = format!("UPDATE leagues SET body = replace(body, ':{DAY_MS},', ':{},')", 2 * DAY_MS);
    let server = server.restart_after(&longer).await;
    assert_eq!(server.get("/v1/leagues/class").await["deadline_ms"], 2 * DAY_MS);
    assert_eq!(hours_left(&server, &bob).await, 24);
    let own = server.call("GET", "/v1/leagues/class/seat", &ada, Value::Null).await;
    assert_eq!(own["sent"], json!({"round": 1, "numbers": [0.0]}));
    assert_eq!(server.call("GET", "/v1/leagues/class/seat", &bob, Value::Null).await, json!({"seat": 1}));

    let long_ago = r#"UPDATE leagues SET body = replace(body, '"closes_at":"2', '"closes_at":"1')"#;
    let server = server.restart_after(long_ago).await;
    assert_eq!(hours_left(&server, &bob).await, 48, "the deadline passed while nobody could answer");
}

#[tokio::test]
async fn a_contest_refuses_rounds_that_nobody_could_close() {
    let server = TestServer::start().await;
    let contest = json!({"id": "cup", "league": {"close": "organiser"}});
    assert_eq!(server.request("POST", "/v1/contests", ADMIN, contest).await.1["field"], "league.close");
}
