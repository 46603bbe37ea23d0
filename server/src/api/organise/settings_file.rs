//! A league's or a contest's settings in a TOML file.

use gnumber_protocol::{Refusal, Settings, limits, quoted};
use gnumber_sheets::class_list::read_text;
use serde_json::{Map, Value};

use crate::contest;

/// The settings that a TOML file sets, and no others, for [`Settings::from_json`]. It may lack `id`.
///
/// # Errors
/// `bad_request`, naming the line and the likely slip, or `too_large`.
pub fn read_settings_file(bytes: &[u8]) -> Result<Map<String, Value>, Refusal> {
    let fields = read_toml(bytes)?;
    if let Some((section, _)) =
        fields.iter().find(|(key, value)| value.is_object() && !Settings::KEYS.contains(&key.as_str()))
    {
        let message = format!("A settings file has no sections. Delete the line that starts {}.", quoted(section));
        return Err(Refusal::bad_request(message));
    }
    Settings::default().with(&fields)?;
    Ok(fields)
}

/// The same for a contest. The settings of its leagues may stand under `[league]`, or among the others.
pub(super) fn read_contest_file(bytes: &[u8]) -> Result<Map<String, Value>, Refusal> {
    let is_rule = |(key, _): &(String, Value)| key != "id" && Settings::KEYS.contains(&key.as_str());
    let (rules, mut fields): (Map<_, _>, Map<_, _>) = read_toml(bytes)?.into_iter().partition(is_rule);
    if let Value::Object(league) = fields.entry("league").or_insert(Map::new().into()) {
        if let Some(key) = rules.keys().find(|&key| league.contains_key(key)) {
            return Err(Refusal::bad_request(format!("`{key}` is both above and under [league]. Delete one.")));
        }
        league.extend(rules);
    }
    let mut with_id = fields.clone();
    with_id.entry("id").or_insert("final".into());
    contest::settings::read(&with_id).map(|_| fields)
}

fn read_toml(bytes: &[u8]) -> Result<Map<String, Value>, Refusal> {
    // Word processors and Chinese keyboards put in spaces that look like the plain one.
    let text = read_text("settings file", bytes, limits::MESSAGE_BYTES)?.replace(['\u{a0}', '\u{3000}'], " ");
    toml::from_str(&text).map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.trim_end().len())];
        let index = before.iter().filter(|&&byte| byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let (number, cause) = (index + 1, quoted(error.message()));
        Refusal::bad_request(format!("Line {number}, {}, is not TOML: {cause}. {}", quoted(line), likely_fix(line)))
    })
}

fn likely_fix(line: &str) -> &'static str {
    let value = line.split_once('=').map(|(_, value)| value.split('#').next().unwrap_or_default().trim());
    match value {
        _ if line.contains(['“', '”', '„', '‘', '’']) => "Use straight quotes (\"), not curly ones.",
        _ if line.contains(['＝', '，', '［', '］']) => "Type the signs in the English keyboard layout.",
        Some(value) if value.starts_with(|c: char| c.is_ascii_digit()) && value.parse::<f64>().is_err() => {
            "Write a number without a comma or a unit: 0.5, or 1700."
        }
        Some(value) if value.starts_with(char::is_alphabetic) => "Put text in double quotes: entry = \"roster\".",
        _ => "Write each setting once, on a line such as rounds = 100.",
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_file_reads_as_windows_editors_save_it() {
        let text = "\u{feff}# 第一周\r\nid =\u{a0}\"week-1\"\r\nwildcard = 0.5\r\nbots = [\r\n  'random',\r\n]";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let gbk = b"# \xb5\xda\xd2\xbb\xd6\xdc\r\nid='week-1'\r\nwildcard=0.5\r\nbots=['random']";
        for bytes in [text.as_bytes(), &utf16, gbk] {
            let expected = json!({"id": "week-1", "wildcard": 0.5, "bots": ["random"]});
            assert_eq!(json!(read_settings_file(bytes).unwrap()), expected);
        }
    }

    #[test]
    fn slips_get_their_line_and_a_fix() {
        for (line, start, fix) in [
            ("id = “week-1”", "Line 2", "straight quotes"),
            ("wildcard = 0,5", "Line 2", "without a comma"),
            ("entry = roster", "Line 2", "double quotes"),
            ("rounds = 6", "Line 2", "each setting once"),
            ("[league]\nnumbers = 2", "A settings file has no sections", "league"),
            ("pace-ms = 5", "There is no setting", "`pace_ms`"),
            ("numbers = 3", "`numbers` must be", "1 to 2"),
        ] {
            let message = read_settings_file(format!("rounds = 5\n{line}\n").as_bytes()).unwrap_err().message;
            assert!(message.starts_with(start) && message.contains(fix), "{line}: {message}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn any_file_gives_valid_settings_or_a_message_that_is_safe_to_print(
            pieces in vec(select(vec![
                "rounds", "factor", "bots", " = ", " = ", "1", "0.5", "nan", "1979-05-27", "\"", "[", "]", "{", "}",
                ",", ".", "\n", "#", "李", "\u{1b}", "\\",
            ]), 0..10),
        ) {
            match read_settings_file(pieces.concat().as_bytes()) {
                Ok(fields) => prop_assert!(Settings::default().with(&fields).is_ok()),
                Err(refusal) => prop_assert!(!refusal.message.contains(gnumber_protocol::steers_text)),
            }
        }
    }
}
