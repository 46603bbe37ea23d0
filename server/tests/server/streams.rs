//! Play over TCP and WebSocket.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::Message};

use crate::support::{ADMIN, TestServer};

fn rounds(results: &[Value]) -> Vec<u64> {
    results.iter().filter_map(|result| result["round"].as_u64()).collect()
}

#[tokio::test]
async fn a_league_is_heard_in_the_documented_order() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 1, "bots": ["constant:value=30"]})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    assert_eq!((&ada.welcome["seat"], &ada.welcome["league"]["state"]), (&json!(1), &json!("waiting")));
    server.organise("POST", "/start", Value::Null).await;
    assert_eq!(ada.next().await.unwrap()["league"]["state"], "running");
    ada.play(10.0).await;
    assert_eq!(ada.next().await.unwrap(), json!({"type": "accepted", "round": 1}));
    let result = json!({"type": "result", "round": 1, "g": 12.36, "winners": [1], "losers": [],
        "numbers": [[30.0], [10.0]], "points": [0, 1]});
    assert_eq!(ada.next().await.unwrap(), result);
    assert_eq!(ada.next().await.unwrap()["league"]["state"], "finished");
    assert_eq!(ada.next().await.unwrap()["rankings"][0]["name"], "ada");
}

#[tokio::test]
async fn a_returning_seat_catches_up_from_the_store_and_its_repeats_count_once() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 0, "start_when_players": 1, "bots": ["random:count=20"]})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    for _ in 0..300 {
        ada.play(5.0).await;
    }
    ada.until("round").await;
    let rankings = server.get("/v1/leagues/class/rankings").await;

    let server = server.restart().await;
    let mut back = server.join(json!({"token": ada.token(), "after": 0})).await;
    assert_eq!(back.until("round").await["round"], 301);
    assert_eq!(back.results, ada.results);
    assert_eq!(server.get("/v1/leagues/class/rankings").await["rankings"], rankings["rankings"]);
    back.send(json!({"type": "submit", "round": 7, "number": 5})).await;
    assert_eq!(back.until("accepted").await["round"], 7);
    back.send(json!({"type": "submit", "round": 7, "number": 6})).await;
    assert_eq!(back.until("error").await["code"], "late");

    let mut brief = server.join(json!({"token": ada.token(), "after": 297, "detail": "summary"})).await;
    brief.until("round").await;
    assert_eq!(rounds(&brief.results), [298, 299, 300]);
    assert!(brief.results.iter().all(|result| result.get("numbers").is_none()));
    assert_eq!(back.until("error").await["code"], "replaced");
    assert_eq!(back.next().await, None);
}

#[tokio::test]
async fn after_a_pause_only_those_who_have_yet_to_play_are_asked_again() {
    let server = TestServer::start().await;
    server.create(json!({"start_when_players": 2})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    let mut bob = server.join(json!({"name": "bob"})).await;
    ada.play(10.0).await;
    ada.until("accepted").await;
    bob.until("round").await;
    server.organise("POST", "/pause", Value::Null).await;
    server.organise("POST", "/resume", Value::Null).await;
    bob.play(30.0).await;
    assert_eq!(ada.until("round").await["round"], 2);
    assert_eq!(ada.results[0]["numbers"], json!([[10.0], [30.0]]));
}

#[tokio::test]
async fn a_websocket_speaks_the_same_messages() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 1, "start_when_players": 1})).await;
    let (mut socket, _) = connect_async(format!("ws://{}/v1/ws", server.http)).await.unwrap();
    let join = r#"{"type":"join","league":"class","name":"ada"}"#;
    for text in ["{", join, r#"{"type":"submit","round":1,"number":9}"#, &"x".repeat(70_000)] {
        socket.send(Message::text(text)).await.unwrap();
    }
    let mut heard = Vec::new();
    while let Some(Ok(Message::Text(text))) = socket.next().await {
        let message: Value = serde_json::from_str(&text).unwrap();
        heard.push(message.get("code").unwrap_or(&message["type"]).as_str().unwrap().to_owned());
    }
    assert_eq!(heard, ["bad_request", "welcome", "round", "accepted", "result", "state", "finished", "too_large"]);
}

#[tokio::test]
async fn practice_is_private_unlisted_takes_any_name_and_survives_a_restart() {
    let server = TestServer::start().await;
    let fields = json!({"league": "practice", "name": "two-stage"});
    let mut first = server.join(fields.clone()).await;
    let second = server.join(fields).await;
    let id = first.welcome["league"]["id"].as_str().unwrap().to_owned();
    assert_ne!(second.welcome["league"]["id"], id);
    assert_eq!(server.get("/v1/leagues").await["leagues"].as_array().unwrap().len(), 1);
    let stranger = server.request("POST", &format!("/v1/leagues/{id}/players"), "", json!({"name": "eve"})).await;
    assert_eq!(stranger.0, 401);

    first.until("round").await;
    first.send(json!({"type": "pass", "round": 1})).await;
    assert_eq!(first.until("round").await["round"], 2);
    let server = server.restart().await;
    let mut back = server.join(json!({"league": id, "token": first.token()})).await;
    back.play(5.0).await;
    assert_eq!(back.until("result").await["round"], 2);
}

#[tokio::test]
async fn a_deleted_league_says_so_and_its_successor_is_told_apart() {
    let server = TestServer::start().await;
    let uid = server.create(json!({})).await["uid"].clone();
    let mut ada = server.join(json!({"name": "ada"})).await;
    assert_eq!(server.request("DELETE", "/v1/leagues/class", ADMIN, Value::Null).await.0, 400);
    server.organise("DELETE", "?confirm=class", Value::Null).await;
    assert_eq!(ada.until("error").await["code"], "not_found");
    server.create(json!({})).await;
    ada.send(json!({"type": "join", "league": "class", "name": "ada", "uid": uid})).await;
    assert_eq!(ada.until("error").await["code"], "not_found");

    server.call("DELETE", "/v1/leagues/main?confirm=main", ADMIN, Value::Null).await;
    let leagues = server.restart().await.get("/v1/leagues").await;
    assert_eq!(leagues["leagues"].as_array().unwrap().len(), 1, "main stays deleted");
}

#[tokio::test]
async fn a_client_that_has_stopped_sending_still_gets_the_whole_history() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 100, "start_when_players": 1, "bots": ["random:count=100"]})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    for _ in 0..100 {
        ada.play(5.0).await;
    }
    ada.until("finished").await;
    let mut netcat = server.connect().await;
    netcat.send(json!({"type": "join", "league": "class", "token": ada.token(), "after": 0})).await;
    tokio::io::AsyncWriteExt::shutdown(&mut netcat.socket).await.unwrap();
    netcat.until("finished").await;
    assert_eq!(netcat.results, ada.results);
}
