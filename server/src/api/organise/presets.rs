//! Settings for the usual occasions.

use gnumber_protocol::{Settings, Text, answers::Preset, text};
use serde_json::{Value, json};

pub(crate) fn all() -> Vec<Preset> {
    vec![
        preset(
            "quick",
            text!("Anyone's bots against a few built-in ones: 1700 rounds in about three minutes."),
            json!({"bots": ["two-stage", "level-k", "trend", "random"], "wildcard": 0.02}),
        ),
        preset(
            "contest",
            text!("Only the roster plays, at a steady round a second: 1700 rounds in about half an hour."),
            json!({"entry": "roster", "pace_ms": 1000, "deadline_ms": 1000, "wildcard": 0.02}),
        ),
        preset_for_people(
            "by-hand",
            text!("Five rounds on phones, with numbers from 0 to 100. You close each round."),
            json!({"rounds": 5, "range": "closed"}),
        ),
        preset_for_people(
            "two-thirds",
            text!(
                "The textbook experiment on phones: whole numbers, 2/3 of the mean, four rounds. You close each round."
            ),
            json!({"rounds": 4, "range": "whole", "factor": 2.0 / 3.0}),
        ),
        preset(
            "two-halves",
            text!(
                "The Golden Number courses' format: two numbers, classic scoring, 400 rounds. After a break for \
                 changing the bots, run it again, and grade the two leagues together."
            ),
            json!({"entry": "roster", "rounds": 400, "numbers": 2, "scoring": "classic", "pace_ms": 1000, "deadline_ms": 5000}),
        ),
    ]
}

fn preset_for_people(name: &str, summary: Text, mut changes: Value) -> Preset {
    changes["close"] = json!("organiser");
    // The teacher sets the pace, so the deadline only ends a round that she has forgotten.
    changes["deadline_ms"] = json!(15 * 60_000);
    // After a restart, phones have this long to come back. With `close` = `auto`, a person who skips a round or two is
    // still waited for, and a thin round still counts.
    changes["patience_ms"] = json!(120_000);
    changes["quorum"] = json!(0.25);
    preset(name, summary, changes)
}

fn preset(name: &str, summary: Text, changes: Value) -> Preset {
    let fields = |object: Value| object.as_object().cloned().unwrap_or_default();
    let mut settings = fields(json!(Settings::default()));
    settings.remove("id");
    settings.extend(fields(changes));
    Preset { name: name.to_owned(), summary, settings }
}
