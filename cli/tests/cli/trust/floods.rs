//! Clients in tight loops. Beside each, honest bots miss no round.

use std::{
    io::{self, Write},
    net::{Shutdown, SocketAddr},
    thread,
};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use tungstenite::Message;

use super::{
    class::{Class, assert_bounded_memory, join, row_of},
    websocket,
};
use crate::support::{Line, Served, connect, eventually};

/// Runs `check` while each of `loops` is called over and over.
fn beside(loops: &[&(dyn Fn(usize) + Sync)], check: impl FnOnce()) {
    let done = &CancellationToken::new();
    thread::scope(|scope| {
        let _even_on_failure = done.drop_guard_ref();
        for &again in loops {
            scope.spawn(move || (0..).take_while(|_| !done.is_cancelled()).for_each(again));
        }
        check();
    });
}

/// Sends all of this without waiting for an answer, and returns once the server has dealt with it or hung up.
fn pour(address: SocketAddr, bytes: &[u8]) {
    let socket = connect(address);
    thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut &socket, &mut io::sink()));
        (&socket).write_all(bytes).and_then(|()| socket.shutdown(Shutdown::Write)).ok();
    });
}

fn lines(messages: &[(Value, usize)]) -> Vec<u8> {
    messages.iter().flat_map(|(message, times)| format!("{message}\n").repeat(*times).into_bytes()).collect()
}

fn wait_for_refusal(server: &Served, code: &str) {
    let counted = format!("gnumber_refusals_total{{code=\"{code}\"}}");
    eventually(code, || server.get("/metrics").as_str().filter(|metrics| metrics.contains(&counted)).map(drop));
}

#[test]
fn floods_of_submits_and_of_reconnects_are_cut_off() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    let token = |name| join(&server, "main", name).1["token"].clone();
    server.call("POST", "/v1/leagues/main/start", Value::Null);
    let submit = json!({"type": "submit", "round": 1, "number": 10});
    let submits = lines(&[(json!({"type": "join", "token": token("flooder")}), 1), (submit, 5000)]);
    let rejoin = lines(&[(json!({"type": "join", "token": token("looper"), "after": 0}), 1)]);
    beside(&[&|_| pour(server.tcp, &submits), &|_| pour(server.tcp, &rejoin), &|_| drop(connect(server.http))], || {
        wait_for_refusal(&server, "rate_limited");
        class.play_a_while(&server);
    });
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
fn loops_of_requests_pings_blank_lines_and_junk_cost_no_round() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    let requests = b"GET /v1/leagues/class/rankings HTTP/1.1\r\nHost: x\r\n\r\n".repeat(500);
    let junk = ["[".repeat(60_000), "x".repeat(100_000)].join("\n");
    let pings = |_| {
        let mut socket = websocket::open(&server, "/v1/ws");
        (0..2000).for_each(|_| drop(socket.write(Message::Ping("".into()))));
        socket.send("{}".into()).unwrap();
        while !socket.read().unwrap().is_text() {}
    };
    let requests = |_| pour(server.http, &requests);
    beside(&[&requests, &pings, &|_| pour(server.tcp, &[b'\n'; 2000]), &|_| pour(server.tcp, junk.as_bytes())], || {
        class.play_a_while(&server);
        assert_eq!(server.request_as(None, "GET", "/rankings", &Value::Null).0, 200, "onlookers are still served");
    });
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
fn a_flood_of_new_names_costs_a_round_and_not_the_patience() {
    let server = Served::start(&[]);
    // Waiting out this patience would fail the test.
    let settings = json!({"pace_ms": 10, "deadline_ms": 5000, "patience_ms": 600_000, "max_players": 100});
    let class = Class::seat(&server, "class", settings);
    class.order(&server, "start");
    class.play(&server, 1);
    let name = |lane, number| json!({"name": format!("flood-{lane}-{number}")});
    let flood = |lane, number| drop(server.request_as(None, "POST", "/v1/leagues/class/players", &name(lane, number)));
    beside(&[&|number| flood(0, number), &|number| flood(1, number), &|number| flood(2, number)], || {
        wait_for_refusal(&server, "league_full");
        class.play(&server, 50);
    });
    assert_eq!(row_of(&server.get("/v1/leagues/class/rankings"), "flood-0-0")["played"], 0);
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
#[ignore = "slow: EVERY_CASE=true scripts/test runs it"]
fn a_flood_of_practice_joins_pushes_out_only_its_own_leagues() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    let (mut debugging, _) = join(&server, "practice", "ada");
    let enter = |name| server.request_as(None, "POST", "/v1/leagues/practice/players", &json!({"name": name}));
    let submit = |round| json!({"type": "submit", "round": round, "number": 10});
    debugging.send(submit(1));
    debugging.until("result");

    let first = format!("/v1/leagues/{}", enter("flood").1["league"]["id"].as_str().unwrap());
    beside(&[&|_| drop(enter("flood")), &|_| drop(enter("flood"))], || {
        // Until the door is full, and the flood's first league gives way.
        let mut entered = 0;
        while server.request("GET", &first, &Value::Null).0 == 200 {
            eventually("a practice league", || (enter("flood").0 == 200).then_some(()));
            entered += 1;
            assert!(entered < 2000, "no league gives way");
        }
        class.play_a_while(&server);
        let mut classmate = eventually("a league for a classmate", || {
            let mut line = Line::connect(&server);
            line.send(json!({"type": "join", "league": "practice", "name": "bob"}));
            (line.next()?["type"] == "welcome").then_some(line)
        });
        for (line, round) in [(&mut classmate, 1), (&mut debugging, 2)] {
            line.send(submit(round));
            assert_eq!(line.until("result")["round"], round);
        }
    });
    let metrics = server.get("/metrics");
    let count = metrics.as_str().unwrap().lines().find_map(|line| line.strip_prefix("gnumber_practice_leagues "));
    assert!(count.unwrap().parse::<u32>().unwrap() <= 500);
    assert_bounded_memory(&server);
    class.finish(&server);
}
