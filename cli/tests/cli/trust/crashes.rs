//! kill -9, again and again, while leagues are in full flight.

use std::{
    collections::BTreeMap,
    net::TcpStream,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use gnumber_sdk::{Rng, seeded_rng};
use rand::RngExt;
use serde_json::{Value, json};

use super::class::{Class, join};
use crate::support::{Line, Served, connect, eventually};

/// A hundred, unless `GNUMBER_TEST_KILLS` asks for a shorter or a longer run.
pub(super) fn kills() -> usize {
    std::env::var("GNUMBER_TEST_KILLS").map_or(100, |kills| kills.parse().expect("a count"))
}

/// A player on the bare wire, who remembers all that the server has promised it.
struct Witness {
    league: &'static str,
    welcome: Value,
    /// Thinking for longer than a batch waits leaves the others' numbers stored in an open round.
    thinks_ms: u64,
    rng: Rng,
    accepted: BTreeMap<u64, f64>,
    announced: Vec<Value>,
}

impl Witness {
    fn new(server: &Served, league: &'static str, thinks_ms: u64) -> Self {
        let (_, welcome) = join(server, league, &format!("witness-{thinks_ms}"));
        Self { league, welcome, thinks_ms, rng: seeded_rng(7, thinks_ms), accepted: BTreeMap::new(), announced: vec![] }
    }

    /// Plays until the connection ends. It draws a new number whenever it is asked, so a lost one cannot be made good.
    fn play(&mut self, mut line: Line, closed: &AtomicUsize) {
        let token = &self.welcome["token"];
        let after = self.announced.len();
        line.send(json!({"type": "join", "league": self.league, "token": token, "after": after}));
        let mut sent = 0.0;
        while let Some(message) = line.next() {
            let round = message["round"].as_u64().unwrap_or_default();
            match message["type"].as_str() {
                Some("round") => {
                    assert!(!self.accepted.contains_key(&round), "round {round} was accepted, then asked for again");
                    thread::sleep(Duration::from_millis(self.thinks_ms));
                    sent = self.rng.random_range(1.0..99.0);
                    line.send(json!({"type": "submit", "round": round, "number": sent}));
                }
                Some("accepted") => drop(self.accepted.insert(round, sent)),
                Some("result") => {
                    self.announced.push(message);
                    closed.fetch_add(1, Relaxed);
                }
                Some("welcome") => assert_eq!(message["seat"], self.welcome["seat"]),
                _ => assert_ne!(message["type"], "error", "{message}"),
            }
        }
    }

    fn check(&self, results: &[Value]) {
        assert!(results.starts_with(&self.announced), "an announced result was lost or changed");
        let seat = self.welcome["seat"].as_u64().expect("a seat") as usize;
        // The stop discards the last open round.
        for (&round, &number) in self.accepted.range(..=results.len() as u64) {
            assert_eq!(results[round as usize - 1]["numbers"][seat], json!([number]), "round {round}");
        }
        assert!(results.iter().all(|result| !result["numbers"][seat].is_null()), "a witness missed a round");
    }
}

/// Takes new seats until the connection ends, and keeps the welcomes.
fn take_seats(socket: TcpStream, life: usize, welcomes: &mut Vec<Value>, joined: &AtomicUsize) {
    let mut line = Line::over(socket);
    for number in 0..15 {
        line.send(json!({"type": "join", "league": "lobby", "name": format!("student-{life}-{number}")}));
        let Some(welcome) = std::iter::from_fn(|| line.next()).find(|message| message["type"] != "ping") else {
            return;
        };
        assert_eq!(welcome["type"], "welcome", "{welcome}");
        welcomes.push(welcome);
        joined.fetch_add(1, Relaxed);
    }
}

#[test]
fn kills_lose_nothing_that_was_acknowledged() {
    let mut server = Served::start(&[]);
    let fast = Class::seat(&server, "fast", json!({"bots": ["two-stage"], "wildcard": 0.2, "scoring": "classic"}));
    let slow = Class::seat(&server, "slow", json!({}));
    server.create(json!({"id": "lobby", "max_players": 2000}));
    let mut witnesses = [("fast", 0), ("slow", 0), ("slow", 15)].map(|(league, ms)| Witness::new(&server, league, ms));
    fast.order(&server, "start");
    slow.order(&server, "start");

    let mut rng = seeded_rng(7, 100);
    let mut welcomes = Vec::new();
    for life in 0..kills() {
        let [closed, joined] = [0, 0].map(AtomicUsize::new);
        thread::scope(|scope| {
            let closed = &closed;
            let joined = &joined;
            let welcomes = &mut welcomes;
            let playing = witnesses.each_mut().map(|witness| {
                let line = Line::connect(&server);
                scope.spawn(move || witness.play(line, closed))
            });
            // One life in five may end before the bots are even back.
            let wanted = if rng.random_ratio(1, 5) { 0 } else { rng.random_range(1..8) };
            let has_failed = || playing.iter().any(|witness| witness.is_finished());
            eventually("play to go on", || (closed.load(Relaxed) >= wanted || has_failed()).then_some(()));
            let socket = connect(server.tcp);
            let joining = scope.spawn(move || take_seats(socket, life, welcomes, joined));
            eventually("a join", || (wanted == 0 || joined.load(Relaxed) > 0 || joining.is_finished()).then_some(()));
            thread::sleep(Duration::from_micros(rng.random_range(0..40_000)));
            server.process.kill();
        });
        server.restart();
    }

    for class in [fast, slow] {
        let id = class.id;
        let results = class.finish(&server);
        assert!(!results.is_empty());
        witnesses.iter().filter(|witness| witness.league == id).for_each(|witness| witness.check(&results));
    }
    assert!(!welcomes.is_empty());
    for welcome in &welcomes {
        let (_, own) = server.request_as(welcome["token"].as_str(), "GET", "/v1/leagues/lobby/seat", &Value::Null);
        assert_eq!(own["seat"], welcome["seat"], "the join of {} was lost", welcome["name"]);
    }
    let accepted: usize = witnesses.iter().map(|witness| witness.accepted.len()).sum();
    let announced: usize = witnesses.iter().map(|witness| witness.announced.len()).sum();
    println!("kept: {} joins, {accepted} submissions, {announced} results", welcomes.len());
}
