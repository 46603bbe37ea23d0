//! Settings in a TOML file, as a teacher typed and saved it.

use gnumber_protocol::{Refusal, Settings, Text, limits, quoted, text};
use serde_json::{Map, Value};

use crate::text::read_text;

/// The settings that a league's file sets, and no others, for [`Settings::from_json`]. It may lack `id`.
///
/// # Errors
/// `bad_request`, naming the line and the likely slip, or `too_large`.
pub fn read_league(bytes: &[u8]) -> Result<Map<String, Value>, Refusal> {
    let fields = read_toml(bytes)?;
    if let Some((section, _)) = fields.iter().find(|(key, value)| value.is_object() && !is_setting_of_league(key)) {
        let message =
            text!("A settings file has no sections. Delete the line that starts {section}.", section = quoted(section));
        return Err(Refusal::bad_request(message));
    }
    Settings::default().with(&fields)?;
    Ok(fields)
}

/// What a contest's file sets, unchecked. The settings of its leagues may stand under `[league]`, or among the others.
///
/// # Errors
/// As [`read_league`].
pub fn read_contest(bytes: &[u8]) -> Result<Map<String, Value>, Refusal> {
    let (rules, mut fields): (Map<_, _>, Map<_, _>) =
        read_toml(bytes)?.into_iter().partition(|(key, _)| key != "id" && is_setting_of_league(key));
    if let Value::Object(league) = fields.entry("league").or_insert(Map::new().into()) {
        if let Some(key) = rules.keys().find(|&key| league.contains_key(key)) {
            return Err(Refusal::bad_request(text!("`{key}` is both above and under [league]. Delete one.", key)));
        }
        league.extend(rules);
    }
    Ok(fields)
}

fn is_setting_of_league(key: &str) -> bool {
    Settings::KEYS.contains(&key)
}

fn read_toml(bytes: &[u8]) -> Result<Map<String, Value>, Refusal> {
    // Word processors and Chinese keyboards put in spaces that look like the plain one.
    let text = read_text(&text!("settings file"), bytes, limits::MESSAGE_BYTES)?.replace(['\u{a0}', '\u{3000}'], " ");
    toml::from_str(&text).map(json_object).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start).min(text.trim_end().len());
        let index = text.as_bytes()[..at].iter().filter(|&&byte| byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let cause = quoted(error.message());
        Refusal::bad_request(text!(
            "Line {number}, {line}, is not TOML: {cause}. {fix}",
            number = index + 1,
            line = quoted(line),
            cause,
            fix = likely_fix(line)
        ))
    })
}

fn json_object(table: toml::Table) -> Map<String, Value> {
    table.into_iter().map(|(key, value)| (key, json(value))).collect()
}

fn json(value: toml::Value) -> Value {
    match value {
        // TOML has a type for a time without quotes, and JSON has only text.
        toml::Value::Datetime(time) => time.to_string().into(),
        // JSON would turn these into null, which means "not set".
        toml::Value::Float(number) if !number.is_finite() => number.to_string().into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Boolean(is_so) => is_so.into(),
        toml::Value::Array(values) => values.into_iter().map(json).collect(),
        toml::Value::Table(table) => json_object(table).into(),
    }
}

fn likely_fix(line: &str) -> Text {
    let value = line.split_once('=').map(|(_, value)| value.split('#').next().unwrap_or_default().trim());
    match value {
        _ if line.contains(['“', '”', '„', '‘', '’']) => text!("Use straight quotes (\"), not curly ones."),
        _ if line.contains(['＝', '，', '［', '］']) => text!("Type the signs in the English keyboard layout."),
        Some(value) if value.starts_with(|c: char| c.is_ascii_digit()) && value.parse::<f64>().is_err() => {
            text!("Write a number without a comma or a unit: 0.5, or 1700.")
        }
        Some(value) if value.starts_with(char::is_alphabetic) => {
            text!("Put text in double quotes: entry = \"roster\".")
        }
        _ => text!("Write each setting once, on a line such as rounds = 100."),
    }
}
