//! kill -9, again and again, at any moment of a contest.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use gnumber_engine::contest::verify::verify;
use gnumber_sdk::seeded_rng;
use rand::RngExt;
use serde_json::{Value, json};

use super::crashes::kills;
use crate::support::{Line, Served, eventually};

const CUP: &str = "/v1/contests/cup";

/// An entrant on the bare wire, who remembers all that she has been told.
struct Entrant {
    token: Value,
    number: f64,
    /// By heat: her league's id and uid, and her seat in it.
    dealt: BTreeMap<u64, Value>,
    /// By heat, where she heard the league's end.
    scores: BTreeMap<u64, Value>,
}

impl Entrant {
    /// Plays until the connection ends.
    fn attend(&mut self, mut line: Line, steps: &AtomicUsize) {
        let knock = json!({"type": "join", "league": "cup", "token": self.token});
        let mut heat = 0;
        line.send(knock.clone());
        while let Some(message) = line.next() {
            match message["type"].as_str() {
                Some("welcome") => {
                    heat = message["league"]["contest"]["heat"].as_u64().expect("a heat");
                    assert!(!self.scores.contains_key(&heat), "heat {heat} had ended, and is played again");
                    let place = json!([message["league"]["id"], message["league"]["uid"], message["seat"]]);
                    assert_eq!(*self.dealt.entry(heat).or_insert(place.clone()), place, "heat {heat} was dealt again");
                }
                Some("round") => line.send(json!({"type": "submit", "round": message["round"], "number": self.number})),
                Some("finished") => {
                    let mut rows = message["rankings"].as_array().into_iter().flatten();
                    let own = rows.find(|row| row["seat"] == self.dealt[&heat][2]).expect("her row");
                    self.scores.insert(heat, own["score"].clone());
                    line.send(knock.clone());
                }
                Some("error") => {
                    assert_eq!(
                        [&message["code"], &message["retry"]],
                        [&json!("not_running"), &json!(true)],
                        "{message}"
                    );
                    line.send(knock.clone());
                }
                _ => continue,
            }
            steps.fetch_add(1, Relaxed);
        }
    }
}

#[test]
fn kills_lose_no_heat_and_neither_deal_nor_play_one_twice() {
    let mut server = Served::start(&[]);
    let league = json!({"rounds": 2, "deadline_ms": 600_000, "patience_ms": 600_000});
    server.call("POST", "/v1/contests", json!({"id": "cup", "heats": 1000, "group_size": 3, "league": league}));
    let mut entrants = [10.0, 20.0, 30.0, 40.0, 50.0].map(|number| {
        let token =
            server.call("POST", &format!("{CUP}/players"), json!({"name": number.to_string()}))["token"].clone();
        Entrant { token, number, dealt: BTreeMap::new(), scores: BTreeMap::new() }
    });
    server.call("POST", &format!("{CUP}/start"), Value::Null);

    let mut rng = seeded_rng(14, 0);
    for _ in 0..kills() {
        let steps = AtomicUsize::new(0);
        thread::scope(|scope| {
            let steps = &steps;
            let playing = entrants.each_mut().map(|entrant| {
                let line = Line::connect(&server);
                scope.spawn(move || entrant.attend(line, steps))
            });
            // A heat is twenty steps.
            let wanted = rng.random_range(0..25);
            let has_failed = || playing.iter().any(|entrant| entrant.is_finished());
            eventually("play to go on", || (steps.load(Relaxed) >= wanted || has_failed()).then_some(()));
            thread::sleep(Duration::from_micros(rng.random_range(0..20_000)));
            server.process.kill();
        });
        server.restart();
    }

    let played = server.call("POST", &format!("{CUP}/stop"), Value::Null)["played"].as_u64().unwrap();
    let file = server.get(&format!("{CUP}/export"));
    let standings = verify(file.as_str().unwrap().as_bytes()).unwrap().standings;
    assert!(5 * played > kills() as u64, "only {played} heats were played");
    assert!(standings.iter().all(|place| place.leagues as u64 == played), "{played}: {standings:?}");
    for (seat, entrant) in entrants.iter().enumerate() {
        let heats = server.call("GET", &format!("{CUP}/players/{seat}/receipts"), Value::Null)["heats"].clone();
        assert!(entrant.dealt.len() as u64 <= played + 1, "only the open heat is discarded");
        for (heat, stored) in (1..=played).zip(heats.as_array().unwrap()) {
            assert_eq!(stored["league"], entrant.dealt[&heat][0]);
            assert_eq!(*entrant.scores.get(&heat).unwrap_or(&stored["score"]), stored["score"]);
            assert_eq!(
                json!([stored["ranges"][0]["outcome"], stored["ranges"][0]["last_round"]]),
                json!(["played", 2])
            );
        }
    }
}
