//! Settings for the three usual occasions.

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

/// A starting point for a league's settings.
#[derive(Serialize, ToSchema)]
pub(crate) struct Preset {
    name: &'static str,
    summary: &'static str,
    /// Every setting but `id`, so that choosing a preset undoes the one chosen before.
    #[schema(value_type = Object)]
    settings: Value,
}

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

fn preset(name: &'static str, summary: &'static str, changes: Value) -> Preset {
    let mut settings = json!(gnumber_protocol::Settings::default());
    if let (Value::Object(settings), Value::Object(changes)) = (&mut settings, changes) {
        settings.remove("id");
        settings.extend(changes);
    }
    Preset { name, summary, settings }
}
