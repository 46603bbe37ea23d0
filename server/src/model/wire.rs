//! Messages as the bytes that are sent.

use bytes::Bytes;
use gnumber_protocol::{Detail, Locale, RoundResult, ServerMessage};
use serde::Serialize;

/// JSON of one of our own types, none of which can fail to serialize.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have only text keys")
}

/// A message and its newline.
pub(crate) fn line(message: &ServerMessage) -> Bytes {
    with_newline(to_json(message))
}

/// The same for a message that has sentences for a person in it.
pub(crate) fn worded_line(message: &ServerMessage, locale: &'static Locale) -> Bytes {
    with_newline(to_json(&locale.word(message)))
}

pub(crate) fn with_newline(mut json: String) -> Bytes {
    json.push('\n');
    json.into()
}

/// A closed round, encoded once for every reader.
pub(crate) struct EncodedResult {
    pub(crate) result: RoundResult,
    full: Bytes,
    summary: Bytes,
}

impl EncodedResult {
    pub(crate) fn new(result: RoundResult) -> Self {
        let summary = line(&ServerMessage::Result(result.summary()));
        Self { full: line(&ServerMessage::Result(result.clone())), summary, result }
    }

    /// The `result` message and its newline.
    pub(crate) fn line(&self, detail: Detail) -> &Bytes {
        if detail == Detail::Summary { &self.summary } else { &self.full }
    }

    /// The `result` message, as it is stored.
    pub(crate) fn text(&self, detail: Detail) -> &str {
        str::from_utf8(self.line(detail)).expect("JSON is UTF-8").trim_end()
    }
}
