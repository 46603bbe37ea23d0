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
