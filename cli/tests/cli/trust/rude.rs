//! Clients that hold on to something: a seat, a socket, a buffer. Beside each, honest bots miss no round.

use std::{
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use super::class::{Class, assert_bounded_memory, join, row_of};
use crate::support::{Line, Served, connect, eventually};

/// Opens sockets that each say the same, and then neither read nor close.
fn crowd(address: SocketAddr, count: usize, says: &[u8]) -> Vec<TcpStream> {
    rlimit::increase_nofile_limit(10_000).expect("the limit on open files");
    let open = |_| {
        let mut socket = connect(address);
        // The server may have closed it already.
        socket.write_all(says).ok();
        socket
    };
    (0..count).map(open).collect()
}

/// A finished league, `old`, with more than a page of results.
fn make_history(server: &Served) {
    let bots = ["random:count=500"];
    server.create(json!({"id": "old", "rounds": 60, "numbers": 2, "pace_ms": 0, "max_players": 600, "bots": bots}));
    server.call("POST", "/v1/leagues/old/start", Value::Null);
    eventually("the history", || (server.get("/v1/leagues/old")["state"] == "finished").then_some(()));
}

#[test]
fn clients_that_never_read_pin_little_memory_and_crowd_nobody_out() {
    let server = Served::start(&[]);
    make_history(&server);
    let class = Class::running(&server);
    let deaf = crowd(server.http, 300, b"GET /v1/leagues/old/rounds HTTP/1.1\r\nHost: x\r\n\r\n");

    class.play_a_while(&server);
    let mut latecomer = Line::connect(&server);
    latecomer.send(json!({"type": "join", "league": "class", "name": "latecomer", "after": 0}));
    (1..=20).for_each(|round| assert_eq!(latecomer.until("result")["round"], round));
    let seat = row_of(&server.get("/v1/leagues/class/rankings"), "latecomer")["seat"].clone();
    server.call("DELETE", &format!("/v1/leagues/class/players/{seat}"), Value::Null);

    for socket in &deaf {
        socket.peek(&mut [0]).ok();
    }
    assert_eq!(server.request_as(None, "GET", "/v1/leagues/old/rounds", &Value::Null).1["more"], true);
    class.play(&server, 2);
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
fn seats_that_never_read_or_are_always_just_late_are_benched() {
    let server = Served::start(&[]);
    // The rounds that wait for them must end, so here the deadline is one that comes.
    let settings = json!({"deadline_ms": 5000, "patience_ms": 5000, "bots": ["random:count=200"]});
    let class = Class::seat(&server, "class", settings);
    let _deaf = join(&server, "class", "deaf");
    let (mut tardy, _) = join(&server, "class", "tardy");
    class.order(&server, "start");

    let mut late = 0;
    while late < 150 {
        let message = tardy.next().expect("a late seat stays connected");
        match message["type"].as_str() {
            Some("result") => tardy.send(json!({"type": "submit", "round": message["round"], "number": 10})),
            Some("error") => {
                assert_eq!(message["code"], "late");
                late += 1;
            }
            _ => {}
        }
    }
    let rankings = server.get("/v1/leagues/class/rankings");
    assert_eq!(["deaf", "tardy"].map(|name| row_of(&rankings, name)["status"].clone()), ["benched", "benched"]);
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
fn sockets_that_never_join_or_drip_a_byte_a_second_cost_no_round() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    let _silent = [server.tcp, server.http].map(|address| crowd(address, 500, b""));
    let mut dripping = [crowd(server.tcp, 50, b"{\"name\":\""), crowd(server.http, 50, b"GET /")];
    thread::scope(|scope| {
        let playing = thread::Builder::new().name("beside drips".into());
        let playing = playing.spawn_scoped(scope, || class.play_a_while(&server)).unwrap();
        while !playing.is_finished() {
            dripping.iter_mut().flatten().for_each(|socket| drop(socket.write_all(b"x")));
            thread::sleep(Duration::from_secs(1));
        }
    });
    join(&server, "main", "a newcomer");
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
fn thousands_of_unfinished_messages_pin_little_memory() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    let filler = "x".repeat(65_000);
    let body = format!("POST /v1/leagues/main/players HTTP/1.1\r\nHost: x\r\nContent-Length: 65536\r\n\r\n{filler}");
    let crowds = [crowd(server.tcp, 2000, filler.as_bytes()), crowd(server.http, 1000, body.as_bytes())];
    let mut oldest = Line::over(crowds[0][0].try_clone().unwrap());
    while oldest.next().is_some() {}
    // The server is still reading those 200 MB, which is no work for any one round.
    class.play(&server, 10);
    class.play_a_while(&server);
    assert_bounded_memory(&server);
    class.finish(&server);
}

#[test]
fn a_thousand_long_polls_are_refused_but_for_a_few() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    let token = join(&server, "main", "poller").1["token"].as_str().unwrap().to_owned();
    let poll = format!("GET /v1/leagues/main/next?wait_ms=60000 HTTP/1.0\r\nAuthorization: Bearer {token}\r\n\r\n");
    let polls = crowd(server.http, 1000, poll.as_bytes());
    class.play_a_while(&server);
    let refusals = "gnumber_refusals_total{code=\"rate_limited\"} 992";
    eventually("the refusals", || server.get("/metrics").as_str().unwrap().contains(refusals).then_some(()));

    server.call("POST", "/v1/leagues/main/start", Value::Null);
    let is_served = |mut socket: &TcpStream| {
        let mut status = [0; 12];
        socket.read_exact(&mut status).is_ok() && status.ends_with(b"200")
    };
    assert_eq!(polls.iter().filter(|socket| is_served(socket)).count(), 8);
    assert_bounded_memory(&server);
    class.finish(&server);
}
