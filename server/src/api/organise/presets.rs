//! Settings for the three usual occasions.

use gnumber_protocol::{Settings, answers::Preset};
use serde_json::{Value, json};

pub(crate) fn all() -> Vec<Preset> {
    vec![
        preset(
            "quick",
            "Anyone's bots against a few built-in ones: 1700 rounds in about three minutes.",
            json!({"bots": ["two-stage", "level-k", "trend", "random"], "wildcard": 0.02}),
        ),
        preset(
            "contest",
            "Only the roster plays, at a steady round a second: 1700 rounds in about half an hour.",
            json!({"entry": "roster", "pace_ms": 1000, "deadline_ms": 1000, "wildcard": 0.02}),
        ),
        preset(
            "by-hand",
            "Five rounds on phones, each of up to a minute.",
            // A person who skips a round or two is still waited for, and a thin round still counts.
            json!({"rounds": 5, "pace_ms": 10_000, "deadline_ms": 60_000, "patience_ms": 120_000, "quorum": 0.25}),
        ),
    ]
}

fn preset(name: &str, summary: &str, changes: Value) -> Preset {
    let fields = |object: Value| object.as_object().cloned().unwrap_or_default();
    let mut settings = fields(json!(Settings::default()));
    settings.remove("id");
    settings.extend(fields(changes));
    Preset { name: name.to_owned(), summary: summary.to_owned(), settings }
}
