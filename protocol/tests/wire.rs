//! The wire format, pinned by fixtures that the Python SDK is tested on too.

use gnumber_protocol::{ClientMessage, ErrorCode, LeagueId, Name, Numbers, Refusal, ServerMessage, Settings};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

fn lines(fixture: &str) -> impl Iterator<Item = &str> {
    fixture.lines().map(|line| line.trim().trim_end_matches(',')).filter(|line| line.starts_with('{'))
}

fn submitted(line: &[u8]) -> Result<Numbers, Refusal> {
    match ClientMessage::parse(line)? {
        ClientMessage::Submit(submit) => submit.numbers,
        other => panic!("{other:?} is no submission"),
    }
}

fn settings(fields: Value) -> Result<Settings, Refusal> {
    Settings::from_json(fields.as_object().expect("an object"))
}

#[test]
fn fixtures_are_written_back_byte_for_byte() {
    for line in lines(include_str!("../fixtures/server-messages.json")) {
        assert_eq!(serde_json::to_string(&serde_json::from_str::<ServerMessage>(line).unwrap()).unwrap(), line);
    }
    for line in lines(include_str!("../fixtures/client-messages.json")) {
        assert_eq!(serde_json::to_string(&ClientMessage::parse(line.as_bytes()).unwrap()).unwrap(), line);
    }
}

#[test]
fn a_newer_server_is_understood() {
    let messages: Vec<ServerMessage> =
        serde_json::from_str(include_str!("../fixtures/newer-server-messages.json")).unwrap();
    assert!(matches!(
        messages[..],
        [
            ServerMessage::Unknown,
            ServerMessage::Round(_),
            ServerMessage::Error(Refusal { code: ErrorCode::Unknown, .. })
        ]
    ));
}

#[test]
fn small_slips_are_forgiven() {
    for line in [
        "\u{feff}{\"type\":\"submit\",\"round\":1,\"numbers\":[12.5]}\r",
        r#"{"type":"submit","round":1,"number":12.5,"colour":"red"}"#,
        r#"{"type":"submit","round":"1","number":" 12.5"}"#,
        r#"{"type":"submit","round":1,"number":"１２．５"}"#,
        r#"{"round":1.0,"numbers":12.5,"type":"submit"}"#,
    ] {
        assert_eq!(submitted(line.as_bytes()).unwrap().first(), 12.5, "{line}");
    }
}

#[test]
fn each_mistake_is_answered_with_its_fix() {
    use ErrorCode::{BadRequest, InvalidNumber};
    let submit = |numbers: &str| format!(r#"{{"type":"submit","round":1,"numbers":{numbers}}}"#);
    for (line, code, fix) in [
        (submit("[-1]"), InvalidNumber, "between 0 and 100"),
        (submit("[1e999]"), InvalidNumber, "out of range"),
        (submit("[]"), InvalidNumber, "0 numbers"),
        (submit("[1,2,3]"), InvalidNumber, "3 numbers"),
        (submit("[null]"), InvalidNumber, "return one"),
        (submit("null"), InvalidNumber, "return one"),
        (submit("[[5]]"), InvalidNumber, "not a number"),
        (submit(r#"["12,5"]"#), InvalidNumber, "decimal comma"),
        (submit(r#"["NaN"]"#), InvalidNumber, "NaN"),
        (submit("12,5"), BadRequest, "decimal comma"),
        (submit("[nan]"), BadRequest, "NaN"),
        (submit("[np.float64(3.0)]"), BadRequest, "float(x)"),
        (submit("[1]").repeat(2), BadRequest, "newline"),
        ("{'type': 'join', 'name': 'ada'}".into(), BadRequest, "json.dumps"),
        ("{type:join}".into(), BadRequest, "double quotes"),
        ("{".into(), BadRequest, "one line"),
        ("12.5".into(), BadRequest, "Wrap the number"),
        (r#"{"type":"dance"}"#.into(), BadRequest, "\"submit\""),
        (r#"{"type":"submit","numbers":[5]}"#.into(), BadRequest, "\"round\""),
        ("{\0\"\0".into(), BadRequest, "UTF-8"),
    ] {
        let refusal = submitted(line.as_bytes()).unwrap_err();
        assert!(refusal.code == code && refusal.message.contains(fix), "{line}: {refusal:?}");
    }
}

#[test]
fn bad_settings_name_the_fix() {
    for (fields, fix) in [
        (json!({"id": "a", "round": 5}), "`rounds`"),
        (json!({"id": "a", "deadline": 5}), "`deadline_ms`"),
        (json!({"rounds": 5}), "needs an `id`"),
        (json!({"id": "Week 1"}), "a-z"),
        (json!({"id": "a", "rounds": -1}), "whole number"),
        (json!({"id": "a", "factor": 0}), "above 0"),
        (json!({"id": "a", "factor": "3/2"}), "2/3"),
        (json!({"id": "a", "range": "integers"}), "open, closed, whole"),
        (json!({"id": "a", "close": "teacher"}), "auto, organiser"),
        (json!({"id": "a", "scoring": "best"}), "winner, classic"),
        (json!({"id": "a", "max_players": 2001}), "2000"),
        (json!({"id": "a", "start_when_players": 501}), "`max_players`"),
    ] {
        let message = settings(fields).unwrap_err().message;
        assert!(message.contains(fix), "{message}");
    }
}

#[test]
fn every_setting_is_listed_and_reads_back() {
    let defaults = Settings::default();
    let written = serde_json::to_value(&defaults).unwrap();
    assert_eq!(written.as_object().unwrap().len(), Settings::KEYS.len());
    assert!(Settings::KEYS.iter().all(|key| written.get(key).is_some()));
    assert_eq!(settings(written).unwrap(), defaults);
}

#[test]
fn a_wrong_value_is_not_echoed_with_its_control_characters() {
    let refusal = ClientMessage::parse(br#"{"type":"join","detail":"sum\u202e\u001bmary"}"#).unwrap_err();
    assert!(refusal.message.contains("mary") && !refusal.message.contains(gnumber_protocol::steers_text));
}

fn any_json() -> impl Strategy<Value = Value> {
    let plain = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        (0..3u64).prop_map(Value::from),
        any::<String>().prop_map(Value::from),
    ];
    plain.prop_recursive(2, 6, 3, |inner| prop::collection::vec(inner, 0..3).prop_map(Value::from))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_legal_number_survives_the_wire(bits in 0..=100f64.to_bits()) {
        let line = json!({"type": "submit", "round": 1, "numbers": [f64::from_bits(bits)]}).to_string();
        prop_assert_eq!(submitted(line.as_bytes()).unwrap().first().to_bits(), bits);
    }

    #[test]
    fn a_damaged_line_gets_a_short_printable_answer(at in 0..45usize, junk in prop::collection::vec(any::<u8>(), 0..400)) {
        let mut line = br#"{"type":"submit","round":1,"numbers":["12.5"]}"#.to_vec();
        line.splice(at..=at, junk);
        if let Err(refusal) = ClientMessage::parse(&line) {
            prop_assert!(refusal.message.len() < 1000 && !refusal.message.contains(char::is_control));
        }
    }

    #[test]
    fn settings_that_are_accepted_are_valid(key in prop::sample::select(Settings::KEYS), value in any_json()) {
        if let Ok(read) = settings(json!({"id": "a", key: value})) {
            prop_assert_eq!(settings(serde_json::to_value(&read).unwrap()), Ok(read));
        }
    }

    #[test]
    fn any_text_has_a_legal_name(text in any::<String>()) {
        let name = Name::lossy(&text);
        prop_assert_eq!(name.parse::<Name>(), Ok(name));
        prop_assert!(text.parse::<LeagueId>().is_err() || text.is_ascii());
    }
}
