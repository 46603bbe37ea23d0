//! What became of each round, for the player and the organiser.

use serde_json::{Value, json};

use crate::support::{ADMIN, Line, TestServer};

/// Ada plays, and the round then closes at its deadline without Bob.
async fn close_without_bob(server: &TestServer, ada: &mut Line) {
    ada.play(10.0).await;
    ada.until("accepted").await;
    server.organise("POST", "/pause", Value::Null).await;
    server.organise("PATCH", "", json!({"deadline_ms": 1})).await;
    server.organise("POST", "/resume", Value::Null).await;
    ada.until("result").await;
    server.organise("PATCH", "", json!({"deadline_ms": 600_000})).await;
}

#[tokio::test]
async fn every_fate_of_a_round_has_its_receipt() {
    let server = TestServer::start().await;
    server.create(json!({"start_when_players": 2, "patience_ms": 0, "quorum": 0})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    let mut bob = server.join(json!({"name": "bob"})).await;
    bob.play(20.0).await;
    ada.play(10.0).await;
    bob.until("round").await;
    bob.send(json!({"type": "pass", "round": 2})).await;
    ada.play(10.0).await;
    bob.play(0.0).await;
    bob.until("error").await;
    close_without_bob(&server, &mut ada).await;
    close_without_bob(&server, &mut ada).await;
    close_without_bob(&server, &mut ada).await;
    bob.send(json!({"type": "submit", "round": 5, "number": 3})).await;
    assert_eq!(bob.until("error").await["code"], "late");

    let server = server.restart().await;
    let mut ada = server.join(json!({"token": ada.token()})).await;
    close_without_bob(&server, &mut ada).await;

    let path = "/v1/leagues/class/players/1/receipts";
    let page = server.call("GET", path, &bob.token(), Value::Null).await;
    let receipts = page["receipts"].as_array().unwrap();
    let outcomes: Vec<_> = receipts.iter().map(|receipt| receipt["outcome"].as_str().unwrap()).collect();
    assert_eq!(outcomes, ["played", "passed", "refused", "silent", "late", "offline"]);
    assert!(receipts[2]["reason"].as_str().unwrap().contains("0 is not allowed") && receipts[4]["late_ms"].is_u64());
    let part = server.call("GET", &format!("{path}?after=1&limit=2"), ADMIN, Value::Null).await;
    assert_eq!(part, json!({"receipts": receipts[1..3], "more": true}));
    assert_eq!(server.request("GET", path, &ada.token(), Value::Null).await.0, 401);

    let row = &server.get("/v1/leagues/class/rankings").await["rankings"][1];
    assert_eq!(
        [&row["missed"], &row["late"], &row["refused"], &row["status"]],
        [&json!(5), &json!(1), &json!(1), &json!("offline")]
    );
}
