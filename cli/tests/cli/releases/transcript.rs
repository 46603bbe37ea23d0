//! A conversation with a server, written down so that a later version can be held to it.

use std::{collections::HashMap, mem::discriminant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::changes;
use crate::support::{Line, Served};

/// What differs from run to run, or is prose that may improve. Only its presence and its kind are promised.
const UNSTEADY: [&str; 9] = ["uid", "estimate_s", "left_ms", "late_ms", "message", "reason", "url", "link", "status"];

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Step {
    Request { request: String, bearer: Option<String>, body: Value, status: u16, answer: Value },
    Send { from: String, line: Value },
    Hear { to: String, line: Value },
}

pub(super) struct Conversation<'a> {
    server: &'a Served,
    lines: HashMap<String, Line>,
    /// JSON Lines.
    pub(super) transcript: String,
}

impl<'a> Conversation<'a> {
    pub(super) fn new(server: &'a Served) -> Self {
        Self { server, lines: HashMap::new(), transcript: String::new() }
    }

    /// `request` is a method and a path. An answer in JSON Lines becomes a list.
    pub(super) fn ask(&mut self, bearer: Option<&str>, request: &str, body: Value) -> (u16, Value) {
        let (method, path) = request.split_once(' ').expect("a method and a path");
        let (status, answer) = self.server.request_as(bearer, method, path, &body);
        let list = answer.as_str().and_then(|text| text.lines().map(|line| line.parse::<Value>().ok()).collect());
        let answer = list.unwrap_or(answer);
        let request = request.to_owned();
        let bearer = bearer.map(str::to_owned);
        self.note(&Step::Request { request, bearer, body, status, answer: answer.clone() });
        (status, answer)
    }

    /// Each `player` has a TCP connection of its own.
    pub(super) fn send(&mut self, player: &str, line: Value) {
        self.lines.entry(player.to_owned()).or_insert_with(|| Line::connect(self.server)).send(line.clone());
        self.note(&Step::Send { from: player.to_owned(), line });
    }

    /// The next message of this type. Others are skipped, as clients skip the types that they do not know.
    pub(super) fn hear(&mut self, player: &str, kind: &str) -> Value {
        let line = self.lines.get_mut(player).expect("a connection").until(kind);
        self.note(&Step::Hear { to: player.to_owned(), line: line.clone() });
        line
    }

    fn note(&mut self, step: &Step) {
        self.transcript += &(serde_json::to_string(step).expect("JSON") + "\n");
    }

    /// Says the same again, and insists on the same answers.
    pub(super) fn replay(mut self, name: &str, transcript: &str) {
        assert!(transcript.lines().count() > 10, "{name} is cut short");
        for (step, number) in transcript.lines().zip(1..) {
            let (then, now) = match serde_json::from_str(step).expect("a step") {
                Step::Request { request, bearer, body, status, answer } => {
                    let now = self.ask(bearer.as_deref(), &request, body);
                    assert_eq!(now.0, status, "{name}, line {number}: {}", now.1);
                    changes::allow_for(&request, answer, now.1)
                }
                Step::Hear { to, line } => (line.clone(), self.hear(&to, line["type"].as_str().expect("a type"))),
                Step::Send { from, line } => {
                    self.send(&from, line);
                    continue;
                }
            };
            assert!(still_holds(&then, &now), "{name}, line {number}:\nthen {then}\nnow  {now}");
        }
    }
}

/// The JSON Lines exports in a transcript, each with its request.
pub(super) fn exports(transcript: &str) -> Vec<(String, Vec<Value>)> {
    let mut exports = Vec::new();
    for step in transcript.lines() {
        if let Step::Request { request, answer: Value::Array(lines), .. } = serde_json::from_str(step).expect("a step")
            && request.contains("/export")
        {
            exports.push((request, lines));
        }
    }
    exports
}

/// Whether `now` says all that `then` did. Objects may have gained fields.
fn still_holds(then: &Value, now: &Value) -> bool {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().all(|(key, then)| match now.get(key) {
            Some(now) if UNSTEADY.contains(&key.as_str()) => discriminant(then) == discriminant(now),
            now => now.is_some_and(|now| still_holds(then, now)),
        }),
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(then, now)| still_holds(then, now))
        }
        _ => then == now,
    }
}

#[test]
fn an_answer_may_gain_a_field_and_nothing_else() {
    let holds = |now: &str| still_holds(&r#"{"rows":[{"g":1.5}],"uid":"a"}"#.parse().unwrap(), &now.parse().unwrap());
    assert!(holds(r#"{"rows":[{"g":1.5,"new":0}],"uid":"b"}"#));
    for now in [r#"{"rows":[{"g":1.6}],"uid":"a"}"#, r#"{"rows":[],"uid":"a"}"#, r#"{"rows":[{"g":1.5}],"uid":7}"#] {
        assert!(!holds(now), "{now}");
    }
}
