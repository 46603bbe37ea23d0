//! The lost are told the fix.

use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::{ADMIN, TestServer};

fn assert_says(refusal: &Value, code: &str, fix: &str) {
    assert!(refusal["code"] == code && refusal["message"].as_str().is_some_and(|text| text.contains(fix)), "{refusal}");
}

#[tokio::test]
async fn mistakes_on_a_connection_cost_neither_it_nor_the_round() {
    let server = TestServer::start().await;
    server.create(json!({"start_when_players": 2})).await;
    let _taken = server.join(json!({"name": "Ada"})).await;
    let mut line = server.connect().await;
    for (text, code, fix) in [
        (r#"{"type":"submit","round":1,"numbers":[5]}"#, "unauthorized", "Join first"),
        ("{'type': 'join'}", "bad_request", "double quotes"),
        (r#"{"type":"join","league":"clas","name":"bob"}"#, "not_found", "\"class\""),
        (r#"{"type":"join","league":"class"}"#, "bad_request", "no name"),
        (r#"{"type":"join","league":"class","name":"ADA"}"#, "name_taken", "another name"),
        (r#"{"type":"join","league":"class","name":"bob","token":"short"}"#, "unauthorized", "24"),
        (r#"{"type":"join","league":"class","name":"bob","protocol":9}"#, "bad_request", "protocol 1"),
    ] {
        line.write(format!("\r\n{text}\r\n")).await;
        assert_says(&line.until("error").await, code, fix);
    }
    line.write(r#"{"type":"join","league":"class","name":"bob"}"#).await;
    assert_says(&line.until("error").await, "bad_request", "newline");
    line.write("\n{\"type\":\"submit\",\"round\":1,\"numbers\":[nan]}\n").await;
    assert_says(&line.until("error").await, "bad_request", "NaN");
    line.send(json!({"type": "submit", "round": 1, "numbers": [5]})).await;
    line.until("accepted").await;
}

#[tokio::test]
async fn a_connection_ends_after_an_endless_line_or_ten_failed_joins() {
    let server = TestServer::start().await;
    let mut endless = server.connect().await;
    endless.write("x".repeat(200_000)).await;
    assert_says(&endless.until("error").await, "too_large", "65536");
    assert_eq!(endless.next().await, None);

    let mut guesser = server.connect().await;
    for _ in 0..10 {
        guesser.send(json!({"type": "join", "token": "a guess"})).await;
        guesser.until("error").await;
    }
    assert_eq!(guesser.next().await, None);
}

#[tokio::test]
async fn each_port_names_the_other() {
    let server = TestServer::start().await;
    let answer = server.client.get(format!("http://{}/rankings", server.tcp)).send().await.unwrap();
    assert_says(&answer.json().await.unwrap(), "bad_request", &format!("http://{}", server.http));

    let mut socket = TcpStream::connect(server.http).await.unwrap();
    let mut answer = String::new();
    socket.write_all(b"{\"type\":\"join\",\"name\":\"ada\"}\n").await.unwrap();
    socket.read_to_string(&mut answer).await.unwrap();
    assert_says(&answer.parse().unwrap(), "bad_request", &format!("tcp://{}", server.tcp));
}

#[tokio::test]
async fn every_http_mistake_is_one_of_the_protocols_errors() {
    let server = TestServer::start().await;
    for (request, token, body, status, code, fix) in [
        ("GET /v1/ranking", "", json!(null), 404, "not_found", "/docs"),
        ("GET /v1/leagues/main/players", "", json!(null), 404, "not_found", "POST"),
        ("GET /v1/leagues/practice", "", json!(null), 404, "not_found", "not one league"),
        ("GET /v1/leagues/%ff", "", json!(null), 404, "not_found", "UTF-8"),
        ("GET /v1/leagues/main/rounds?after=-1", "", json!(null), 400, "bad_request", "after"),
        ("GET /v1/leagues/main/next", "", json!(null), 401, "unauthorized", "Bearer"),
        ("GET /v1/ws", "", json!(null), 400, "bad_request", "WebSocket"),
        ("POST /v1/leagues/main/players", "", json!(null), 400, "bad_request", "empty"),
        ("POST /v1/leagues/main/players", "", json!("x".repeat(70_000)), 413, "too_large", "65536"),
        ("POST /v1/leagues", ADMIN, json!({"id": "a", "round": 5}), 400, "bad_request", "`rounds`"),
        ("POST /v1/leagues", ADMIN, json!({"id": "a", "bots": ["cmd:true"]}), 400, "bad_request", "gnumber bot"),
        ("POST /v1/leagues", ADMIN, json!({"id": "a", "bots": ["two-stag"]}), 400, "bad_request", "two-stage"),
        ("POST /v1/leagues", ADMIN, json!({"id": "main"}), 409, "exists", "another id"),
        ("POST /v1/leagues/main/pause", ADMIN, json!(null), 409, "not_running", "Start it"),
        ("PATCH /v1/leagues/main", ADMIN, json!({"rounds": 5}), 400, "bad_request", "cannot change"),
        ("DELETE /v1/leagues/main/players/0", ADMIN, json!(null), 404, "not_found", "no seat"),
    ] {
        let (method, path) = request.split_once(' ').unwrap();
        let answer = server.request(method, path, token, body).await;
        assert_eq!(answer.0, status, "{request}: {}", answer.1);
        assert_says(&answer.1, code, fix);
    }
}
