//! What both scripted servers say, and a bot that shows what it was asked.

use std::sync::{Arc, Mutex};

use gnumber_sdk::{History, Move, Rng, RngExt, Strategy, client::Client};
use serde_json::{Value, json};

pub(crate) const TOKEN: &str = "a-token-of-twenty-four-characters";

pub(crate) fn fixture(name: &str) -> Vec<Value> {
    let path = format!("{}/../protocol/fixtures/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub(crate) fn client(server: &str) -> Client {
    Client::new(server.parse().unwrap()).name("ada").seed(1).save_nothing()
}

pub(crate) fn welcome(played: u64) -> Value {
    let league = json!({"id": "practice-7", "uid": "u1", "state": "running", "played": played, "seats": 2});
    json!({"type": "welcome", "protocol": 1, "seat": 1, "name": "ada", "token": TOKEN, "league": league})
}

/// The welcome to a league of the contest `cup`, which has three heats.
pub(crate) fn heat(heat: u64) -> Value {
    let mut welcome = welcome(0);
    welcome["league"]["uid"] = json!(format!("u{heat}"));
    welcome["league"]["contest"] = json!({"id": "cup", "heat": heat, "heats": 3});
    welcome
}

pub(crate) fn contest_over() -> Value {
    let mut refusal = refusal("not_running", false);
    refusal["place"] = json!({"contest": "cup", "name": "ada", "rank": 3, "seats": 40, "score": 12.5, "url": "URL"});
    refusal
}

pub(crate) const PLACE: &str = "ada finished 3rd of 40 in the contest cup, with a mean score of 12.50. See it at URL";

/// Takes a join's `attempt` out of it, and gives its number.
pub(crate) fn take_attempt(join: &mut Value) -> Value {
    join.as_object_mut()
        .and_then(|join| join.remove("attempt"))
        .map_or(Value::Null, |attempt| attempt["number"].clone())
}

pub(crate) fn round(round: u64) -> Value {
    json!({"type": "round", "round": round, "left_ms": 250, "seats": 2})
}

pub(crate) fn result(round: u64) -> Value {
    json!({"type": "result", "round": round, "g": 12.36, "winners": [0], "losers": [],
           "numbers": [[10.0], [30.0]], "points": [1, 0]})
}

pub(crate) fn refusal(code: &str, retry: bool) -> Value {
    json!({"type": "error", "code": code, "message": format!("It is {code}."), "retry": retry})
}

pub(crate) fn finished() -> Value {
    let row = |rank, seat, name| json!({"rank": rank, "seat": seat, "name": name, "score": 0, "wins": 0, "played": 1});
    json!({"type": "finished", "league": "practice-7", "state": "finished", "played": 1,
           "rankings": [row(1, 0, "bob"), row(2, 1, "ada")]})
}

/// Plays a new number each time. It notes the round that it was asked about, and how many results it could see.
#[derive(Clone, Default)]
pub(crate) struct Witness(Arc<Mutex<Vec<(u64, usize)>>>);

pub(crate) const NEXT_LEAGUE: (u64, usize) = (0, 0);

impl Witness {
    pub(crate) fn asked(&self) -> Vec<(u64, usize)> {
        self.0.lock().unwrap().clone()
    }
}

impl Strategy for Witness {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        self.0.lock().unwrap().push((history.round(), history.results().len()));
        Move::One(rng.random_range(1.0..99.0))
    }

    fn next_league(&mut self) {
        self.0.lock().unwrap().push(NEXT_LEAGUE);
    }
}

pub(crate) struct ByRound(pub(crate) fn(u64) -> Move);

impl Strategy for ByRound {
    fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
        self.0(history.round())
    }
}
