//! The pages' files and the routes that they read. What they show is tested in a browser, in `tests/web`.

use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use crate::support::{PATIENCE, TestServer};

/// Keeps the league as a page does: each update laid over the earlier ones.
struct Spectator {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    state: Value,
    marks: Vec<Value>,
    messages: Vec<Value>,
}

impl Spectator {
    async fn new(server: &TestServer, query: &str) -> Self {
        let address = format!("ws://{}/v1/leagues/class/watch{query}", server.http);
        let socket = connect_async(address).await.expect("a WebSocket").0;
        Self { socket, state: json!({}), marks: Vec::new(), messages: Vec::new() }
    }

    async fn until(&mut self, pointer: &str, wanted: Value) {
        while self.state.pointer(pointer) != Some(&wanted) {
            let frame = timeout(PATIENCE, self.socket.next()).await.expect("news in time").expect("an open socket");
            let message: Value = serde_json::from_slice(&frame.expect("a message").into_data()).expect("JSON");
            self.marks.extend(message["marks"].as_array().into_iter().flatten().cloned());
            for (part, value) in message.as_object().expect("an object") {
                self.state[part] = value.clone();
            }
            self.messages.push(message);
        }
    }
}

#[tokio::test]
async fn pages_have_a_strict_policy_and_are_revalidated() {
    let server = TestServer::start().await;
    let pages = ["/", "/organiser", "/replay", "/leagues/main", "/leagues/main/play/", "/leagues/main/players/0"];
    for (path, kind) in
        pages.map(|page| (page, "text/html")).into_iter().chain([("/assets/main.js", "text/javascript")])
    {
        let answer = server.build("GET", path, "").send().await.unwrap();
        let header = |name| answer.headers()[name].to_str().unwrap();
        let policy = header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'"), "{path}");
        assert!(!policy.contains("unsafe") && header("content-type").starts_with(kind), "{path}");
        assert_eq!(header("cache-control"), "no-cache");
        let again = server.build("GET", path, "").header("if-none-match", header("etag")).send().await.unwrap();
        assert_eq!(again.status(), 304);
    }
    for path in ["/assets/nothing.js", "/assets/package.json", "/assets/..%2FCargo.toml", "/assets/lib"] {
        assert_eq!(server.request("GET", path, "", Value::Null).await.0, 404, "{path}");
    }
}

#[tokio::test]
async fn the_policy_names_this_server_for_websockets_as_safari_15_needs() {
    let server = TestServer::start().await;
    let allowed = async |host| {
        let answer = server.build("GET", "/", "").header("host", host).send().await.unwrap();
        answer.headers()["content-security-policy"].to_str().unwrap().split_once("connect-src ").unwrap().1.to_owned()
    };
    let own = format!("ws://{0} wss://{0}", server.http);
    assert_eq!(allowed("lab.example:81").await, format!("'self' ws://lab.example:81 wss://lab.example:81 {own}"));
    assert_eq!(allowed("a;script-src").await, format!("'self' {own}"));
}

#[tokio::test]
async fn spectators_see_who_has_answered_but_not_what_until_the_round_closes() {
    let server = TestServer::start().await;
    server.create(json!({"wildcard": 1})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    let mut bob = server.join(json!({"name": "bob"})).await;
    let mut early = Spectator::new(&server, "?marks=true").await;
    server.organise("POST", "/start", Value::Null).await;
    ada.play(17.171717).await;
    early.until("/open/answered", json!([0])).await;
    let mut late = Spectator::new(&server, "?marks=true").await;
    late.until("/open/awaited", json!([1])).await;
    for spectator in [&early, &late] {
        assert!(!json!(spectator.messages).to_string().contains("17.17"));
        assert!(spectator.state["result"].is_null() && spectator.marks.is_empty());
    }

    bob.play(40.0).await;
    late.until("/result/numbers", json!([[17.171717], [40.0]])).await;
    assert!(late.messages.last().unwrap().get("players").is_none(), "unchanged names are not sent again");
    drop(bob);
    late.until("/players/1/status", json!("offline")).await;
}

#[tokio::test]
async fn a_finished_league_says_who_was_there_in_its_last_round() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 1})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    server.organise("POST", "/players", json!({"name": "bob"})).await;
    let mut spectator = Spectator::new(&server, "").await;
    server.organise("POST", "/start", Value::Null).await;
    ada.play(10.0).await;
    server.organise("PATCH", "", json!({"deadline_ms": 20})).await;
    spectator.until("/league/state", json!("finished")).await;
    let table = server.restart().await.get("/v1/leagues/class/rankings").await;
    assert_eq!([&table["rankings"][0]["status"], &table["rankings"][1]["status"]], ["online", "offline"]);
}

#[tokio::test]
async fn a_fast_league_reaches_spectators_as_few_updates_that_hold_every_round() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 300, "scoring": "classic", "bots": ["random:count=3"]})).await;
    let mut charts = Spectator::new(&server, "?marks=true").await;
    let mut phone = Spectator::new(&server, "").await;
    charts.until("/league/state", json!("waiting")).await;
    let began = std::time::Instant::now();
    server.organise("POST", "/start", Value::Null).await;
    charts.until("/league/state", json!("finished")).await;
    assert!(charts.messages.len() as u128 <= 3 + began.elapsed().as_millis() / 100);
    phone.until("/league/state", json!("finished")).await;
    assert!(phone.marks.is_empty());

    let mut scores = [0; 3];
    for (mark, round) in charts.marks.iter().zip(1..) {
        assert_eq!(mark["round"], round);
        for award in mark["awards"].as_array().unwrap() {
            for seat in award["seats"].as_array().unwrap() {
                scores[seat.as_u64().unwrap() as usize] += award["points"].as_i64().unwrap();
            }
        }
    }
    for row in charts.state["standings"].as_array().unwrap() {
        assert_eq!(row[2], scores[row[0].as_u64().unwrap() as usize]);
    }

    let server = server.restart().await;
    let mut afterwards = Spectator::new(&server, "?marks=true").await;
    afterwards.until("/result/round", json!(300)).await;
    assert_eq!(afterwards.marks, charts.marks);
    assert_eq!(server.get("/v1/leagues/class/marks").await, json!({"marks": charts.marks, "more": false}));
    let beyond = format!("/v1/leagues/class/marks?after={0}&seat={0}", u64::MAX);
    assert_eq!(server.get(&beyond).await, json!({"marks": [], "more": false}));
}

#[tokio::test]
async fn spectators_are_told_of_a_missing_or_deleted_league() {
    let server = TestServer::start().await;
    Spectator::new(&server, "").await.until("/code", json!("not_found")).await;
    server.create(json!({})).await;
    let mut spectator = Spectator::new(&server, "").await;
    spectator.until("/league/id", json!("class")).await;
    server.organise("DELETE", "?confirm=class", Value::Null).await;
    spectator.until("/code", json!("not_found")).await;
}

#[tokio::test]
async fn a_record_is_read_for_the_replay_page_unless_it_is_too_long() {
    let server = TestServer::start().await;
    let send = async |table: String| server.build("POST", "/v1/replays", "").body(table).send().await.unwrap();
    let replay: Value = send("1\t5\n12.36\t10\t10\t30\t30\n".into()).await.json().await.unwrap();
    assert_eq!(replay["names"], json!(["bot-1", "bot-2"]));
    assert_eq!(replay["marks"][0]["awards"][1], json!({"points": 2, "won": true, "seats": [0]}));
    assert_eq!((&replay["table"], &replay["rankings"][1]["score"]), (&json!(true), &json!(-2)));
    let long: Value = send(format!("2000\t5\n{}", "12.36\t10\t10\t30\t30\n".repeat(2000))).await.json().await.unwrap();
    assert_eq!((&long["marks"][1999]["round"], &long["results"][1999]["round"]), (&json!(2000), &json!(2000)));
    assert_eq!(send("1\t1\t1\n".repeat(100_001)).await.status(), 413);
}

#[tokio::test]
async fn uploads_that_never_end_do_not_keep_a_record_from_being_read() {
    let server = TestServer::start().await;
    let head = "POST /v1/replays HTTP/1.1\r\nhost: a\r\nexpect: 100-continue\r\ncontent-length: 33554432\r\n\r\n";
    let mut stalled = Vec::new();
    for _ in 0..6 {
        let mut socket = TcpStream::connect(server.http).await.unwrap();
        socket.write_all(head.as_bytes()).await.unwrap();
        // The route has begun to read the body.
        socket.read_u8().await.unwrap();
        stalled.push(socket);
    }
    let answer = server.build("POST", "/v1/replays", "").body("1\t5\n12.36\t10\t10\t30\t30\n").send().await;
    assert_eq!(answer.unwrap().status(), 200);
}
