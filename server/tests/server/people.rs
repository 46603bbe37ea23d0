//! A student is one person all term, and assistants act under their own names.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

async fn opens(server: &TestServer, league: &str, token: &Value) -> bool {
    server.request("GET", &format!("/v1/leagues/{league}/seat"), token.as_str().expect("a token"), Value::Null).await.0
        == 200
}

#[tokio::test]
async fn a_new_token_replaces_the_old_one_in_every_week_and_opens_her_home() {
    let server = TestServer::start().await;
    server.create(json!({"entry": "roster"})).await;
    let old = server.organise("POST", "/players", json!({"name": "ada", "student_id": " 007 "})).await["token"].clone();
    server.organise("POST", "/stop", Value::Null).await;
    for week in ["week-2", "week-3"] {
        server.organise("POST", "/again", json!({"id": week})).await;
    }
    let server = server.restart().await;
    let new = server.call("POST", "/v1/leagues/week-2/players/0/token", ADMIN, Value::Null).await;
    assert_eq!(new["student_id"], "007");
    for league in ["class", "week-2", "week-3"] {
        assert_eq!([opens(&server, league, &old).await, opens(&server, league, &new["token"]).await], [false, true]);
    }
    let home = server.call("GET", "/v1/home", new["token"].as_str().unwrap(), Value::Null).await;
    let weeks: Vec<_> = home["leagues"].as_array().unwrap().iter().map(|league| &league["id"]).collect();
    assert_eq!(weeks, ["week-3", "week-2", "class"]);
    assert_eq!(server.request("GET", "/v1/home", old.as_str().unwrap(), Value::Null).await.0, 401);

    let newest =
        server.call("POST", "/v1/leagues/week-3/tokens", ADMIN, Value::Null).await["players"][0]["token"].clone();
    let live = server.organise("POST", "/tokens/check", json!({"tokens": [old, new["token"], newest]})).await;
    assert_eq!(live["live"], json!([false, false, true]));
}

#[tokio::test]
async fn a_removed_leader_is_last_and_nameless_until_she_is_added_again() {
    let server = TestServer::start().await;
    server.create(json!({"start_when_players": 2})).await;
    let student = |name| json!({"name": name, "real_name": "Ada Lovelace", "student_id": "007"});
    let token = server.organise("POST", "/players", student("rude")).await["token"].clone();
    assert_eq!(server.request("POST", "/v1/leagues/class/players", ADMIN, student("twin")).await.1["code"], "exists");
    let mut ada = server.join(json!({"token": token})).await;
    let mut bob = server.join(json!({"name": "bob"})).await;
    ada.play(10.0).await;
    bob.play(50.0).await;
    bob.until("result").await;

    let table = async || {
        let rows = server.get("/v1/leagues/class/rankings").await["rankings"].as_array().unwrap().clone();
        Value::from_iter(rows.iter().map(|row| json!([row["rank"], row["name"], row["score"]])))
    };
    server.organise("DELETE", "/players/0", Value::Null).await;
    assert_eq!(table().await, json!([[1, "bob", 0], [2, "removed-0", 1]]));
    assert!(!server.get("/v1/leagues/class/export").await.to_string().contains("rude"));
    assert_eq!(server.organise("POST", "/players", student("ada")).await["seat"], 0);
    assert_eq!(table().await, json!([[1, "ada", 1], [2, "bob", 0]]));
}

#[tokio::test]
async fn a_join_that_its_bot_gave_up_replaces_nobody_but_a_second_copy_does() {
    let server = TestServer::start().await;
    server.create(json!({})).await;
    let join = |run, number| json!({"type": "join", "league": "class", "name": "ada", "token": "a".repeat(24), "attempt": {"run": run, "number": number}});
    let mut bot = server.join(join("first", 2)).await;
    let mut given_up = server.connect().await;
    given_up.send(join("first", 1)).await;
    assert_eq!(given_up.until("error").await["code"], "replaced");
    server.organise("POST", "/start", Value::Null).await;
    bot.until("round").await;
    server.join(join("second", 1)).await;
    assert_eq!(bot.until("error").await["code"], "replaced");
}

#[tokio::test]
async fn an_assistant_can_do_all_but_delete_and_appoint_until_she_is_revoked() {
    let server = TestServer::start().await;
    let made = server.call("POST", "/v1/assistants", ADMIN, json!({"name": "Zoë"})).await;
    let server = server.restart().await;
    let token = made["token"].as_str().unwrap();
    assert_eq!(
        server.call("GET", "/v1/organiser", token, Value::Null).await,
        json!({"name": "Zoë", "assistant": true})
    );
    server.call("POST", "/v1/leagues", token, json!({"id": "class"})).await;
    server.call("POST", "/v1/contests", token, json!({"id": "cup"})).await;
    let log = server.organise("GET", "/log", Value::Null).await;
    assert_eq!(log["entries"][0]["action"], "create (by the assistant \"Zoë\")");
    for (method, path) in [
        ("DELETE", "/v1/leagues/class?confirm=class"),
        ("DELETE", "/v1/contests/cup?confirm=cup"),
        ("POST", "/v1/assistants"),
        ("DELETE", "/v1/assistants/Zoë"),
    ] {
        assert_eq!(server.request(method, path, token, json!({"name": "eve"})).await.0, 401, "{method} {path}");
    }
    server.call("DELETE", "/v1/assistants/ZOË", ADMIN, Value::Null).await;
    assert_eq!(server.request("POST", "/v1/leagues/class/start", token, Value::Null).await.0, 401);
}
