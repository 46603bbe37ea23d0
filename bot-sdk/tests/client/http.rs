//! The HTTP protocol, over a real socket.

use gnumber_sdk::{
    Move, Strategy,
    client::{Error, Finish},
    protocol::ErrorCode,
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
};

use crate::script::*;

const JOIN: &str = "POST /v1/leagues/practice/players";
const REJOIN: &str = "POST /v1/leagues/practice-7/players";
const FIRST_POLL: &str = "GET /v1/leagues/practice-7/next?after=0&wait_ms=10000";
const SUBMIT: &str = "POST /v1/leagues/practice-7/submissions";
const PASS: &str = "POST /v1/leagues/practice-7/passes";
const RANKINGS: &str = "GET /v1/leagues/practice-7/rankings";

fn turn(state: &str, round: Option<u64>, results: &[u64], more: bool) -> Value {
    let results: Vec<Value> = results.iter().copied().map(result).collect();
    json!({"state": state, "round": round, "left_ms": 250, "seats": 2, "results": results, "more": more})
}

fn page(text: &str) -> Value {
    json!(format!("<html>{text}</html>"))
}

/// Serves the expected requests in order, all on one connection. Gives the outcome and the requests' bodies.
async fn check(bot: impl Strategy, script: &[(&str, u16, Value)]) -> (Result<Finish, Error>, Vec<Value>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = client(&format!("http://{}", listener.local_addr().unwrap()));
    let serve = async {
        let mut stream = BufReader::new(listener.accept().await.unwrap().0);
        let mut bodies = Vec::new();
        for (request, status, answer) in script {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                assert_ne!(stream.read_line(&mut head).await.unwrap(), 0, "the connection was not kept alive");
            }
            assert!(head.starts_with(&format!("{request} ")), "expected {request}, got {head}");
            assert_eq!(
                head.contains(&format!("Bearer {TOKEN}")),
                [SUBMIT, PASS].contains(request) || request.contains("/next")
            );
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap_or("0");
            let mut body = vec![0; length.parse().unwrap()];
            stream.read_exact(&mut body).await.unwrap();
            let mut body = serde_json::from_slice(&body).unwrap_or_default();
            take_attempt(&mut body);
            bodies.push(body);
            let answer = answer.as_str().map_or_else(|| answer.to_string(), str::to_owned);
            let response = format!("HTTP/1.1 {status} X\r\ncontent-length: {}\r\n\r\n{answer}", answer.len());
            stream.write_all(response.as_bytes()).await.unwrap();
        }
        bodies
    };
    tokio::join!(client.play_async(bot), serve)
}

#[tokio::test]
async fn a_round_costs_two_requests_whether_it_is_played_or_passed() {
    let script = [
        (JOIN, 200, welcome(2)),
        (FIRST_POLL, 200, turn("running", Some(3), &[1], true)),
        ("GET /v1/leagues/practice-7/next?after=1&wait_ms=10000", 200, turn("running", Some(3), &[2], false)),
        (SUBMIT, 200, json!({"round": 3})),
        ("GET /v1/leagues/practice-7/next?after=2&wait_ms=10000", 200, turn("running", Some(4), &[3], false)),
        (PASS, 200, json!({"round": 4})),
        ("GET /v1/leagues/practice-7/next?after=3&wait_ms=10000", 200, turn("finished", None, &[4], false)),
        (RANKINGS, 200, finished()),
    ];
    let (finish, bodies) =
        check(ByRound(|round| if round == 3 { Move::One(5e-324) } else { Move::Skip }), &script).await;
    assert_eq!(bodies[3], json!({"round": 3, "numbers": [5e-324]}));
    assert_eq!(bodies[5], json!({"round": 4}));
    assert!(finish.unwrap().url.unwrap().ends_with("/leagues/practice-7"));
}

#[tokio::test]
async fn a_proxys_errors_and_a_busy_server_cost_no_round() {
    let open = || (FIRST_POLL, 200, turn("running", Some(1), &[], false));
    let script = [
        (JOIN, 502, page("Bad Gateway")),
        (JOIN, 200, welcome(0)),
        open(),
        (SUBMIT, 503, refusal("unavailable", true)),
        open(),
        (SUBMIT, 502, page("Bad Gateway")),
        (REJOIN, 404, page("No such backend")),
        (REJOIN, 200, welcome(0)),
        open(),
        (SUBMIT, 409, refusal("late", false)),
        (FIRST_POLL, 200, turn("finished", None, &[1], false)),
        (RANKINGS, 200, finished()),
    ];
    let bot = Witness::default();
    let (finish, bodies) = check(bot.clone(), &script).await;
    finish.unwrap();
    assert_eq!((&bodies[0], &bodies[3], &bodies[5]), (&bodies[1], &bodies[5], &bodies[9]));
    assert_eq!(bodies[7], json!({"token": TOKEN, "protocol": 1, "uid": "u1"}));
    assert_eq!(bot.asked(), [(1, 0)]);
}

#[tokio::test]
async fn it_ends_when_its_league_has_gone_or_the_address_is_not_a_servers() {
    let script = [
        (JOIN, 200, welcome(0)),
        (FIRST_POLL, 401, refusal("unauthorized", false)),
        (REJOIN, 404, refusal("not_found", false)),
    ];
    let (end, _) = check(Witness::default(), &script).await;
    assert!(matches!(end, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::NotFound));
    let (end, _) = check(Witness::default(), &[(JOIN, 503, refusal("unavailable", false))]).await;
    assert!(matches!(end, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Unavailable));
    let (end, _) = check(Witness::default(), &[(JOIN, 200, page("Welcome to the campus network"))]).await;
    assert!(matches!(end, Err(Error::WrongServer(_))));
}

#[tokio::test]
async fn it_returns_to_the_door_of_a_contest_after_each_league() {
    const KNOCK: &str = "POST /v1/leagues/cup/players";
    let league = |door, number| {
        [(door, 200, heat(number)), (FIRST_POLL, 200, turn("finished", None, &[1], false)), (RANKINGS, 200, finished())]
    };
    let wait = [(KNOCK, 409, refusal("not_running", true))];
    let script = [&league(JOIN, 1)[..], &wait, &league(KNOCK, 2), &[(KNOCK, 409, contest_over())]].concat();
    assert_eq!(check(Witness::default(), &script).await.0.unwrap().to_string(), PLACE);
}
