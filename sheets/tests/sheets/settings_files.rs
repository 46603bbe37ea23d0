use gnumber_protocol::Settings;
use gnumber_sheets::settings_file::{read_contest, read_league};
use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;

#[test]
fn a_file_reads_as_windows_editors_save_it() {
    let text = "\u{feff}# 第一周\r\nid =\u{a0}\"week-1\"\r\nwildcard = 0.5\r\nbots = [\r\n  'random',\r\n]";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = b"# \xb5\xda\xd2\xbb\xd6\xdc\r\nid='week-1'\r\nwildcard=0.5\r\nbots=['random']";
    for bytes in [text.as_bytes(), &utf16, gbk] {
        let expected = json!({"id": "week-1", "wildcard": 0.5, "bots": ["random"]});
        assert_eq!(json!(read_league(bytes).unwrap()), expected);
    }
}

#[test]
fn a_time_needs_no_quotes() {
    for time in ["2031-05-20T18:00:00+02:00", "2031-05-20 18:00:00+02:00", "'2031-05-20T18:00:00+02:00'"] {
        let fields = read_contest(format!("closes_at = {time}\nrounds = 5").as_bytes()).unwrap();
        assert_eq!(json!(fields), json!({"closes_at": "2031-05-20T18:00:00+02:00", "league": {"rounds": 5}}));
    }
    assert_eq!(read_league(b"id = 2031-05-20").unwrap()["id"], "2031-05-20");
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
        ("start_when_players = inf", "`start_when_players` must be", "a whole number"),
        ("numbers = 3", "`numbers` must be", "1 to 2"),
    ] {
        let message = read_league(format!("rounds = 5\n{line}\n").as_bytes()).unwrap_err().message;
        assert!(message.starts_with(start) && message.contains(fix), "{line}: {message}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_file_gives_valid_settings_or_a_message_that_is_safe_to_print(
        pieces in vec(select(vec![
            "rounds", "factor", "bots", " = ", " = ", "1", "0.5", "nan", "1979-05-27", "\"", "[", "]", "{", "}",
            ",", ".", "\n", "#", "李", "\u{1b}", "\\",
        ]), 0..10),
    ) {
        match read_league(pieces.concat().as_bytes()) {
            Ok(fields) => prop_assert!(Settings::default().with(&fields).is_ok()),
            Err(refusal) => prop_assert!(!refusal.message.contains(gnumber_protocol::steers_text)),
        }
    }
}
