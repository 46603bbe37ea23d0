use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Place, Text, ToText};

/// Why a message was refused, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// Not JSON, an unknown type, a missing field, a bad name or setting.
    BadRequest,
    /// Out of range, not a number, or the wrong count.
    InvalidNumber,
    /// A wrong or missing token or code, or a submit before a join.
    Unauthorized,
    /// No such league, seat or route.
    NotFound,
    /// The round has closed.
    Late,
    /// The round has not opened.
    WrongRound,
    /// The seat has played other numbers in the open round.
    AlreadySubmitted,
    /// The league's state does not allow it.
    NotRunning,
    /// Another seat has that name.
    NameTaken,
    /// The league has `max_players` already.
    LeagueFull,
    /// Another league has that id.
    Exists,
    /// A newer connection has taken this seat.
    Replaced,
    /// Past a limit on size.
    TooLarge,
    /// Past a limit on rate or count.
    RateLimited,
    /// The store cannot write, or the server is stopping.
    Unavailable,
    /// A code from a newer server.
    #[serde(other)]
    Unknown,
}

impl ErrorCode {
    /// The HTTP status that goes with it.
    pub fn http_status(self) -> u16 {
        match self {
            Self::BadRequest | Self::InvalidNumber => 400,
            Self::Unauthorized => 401,
            Self::NotFound => 404,
            Self::Late
            | Self::WrongRound
            | Self::AlreadySubmitted
            | Self::NotRunning
            | Self::NameTaken
            | Self::LeagueFull
            | Self::Exists
            | Self::Replaced => 409,
            Self::TooLarge => 413,
            Self::RateLimited => 429,
            Self::Unknown => 500,
            Self::Unavailable => 503,
        }
    }
}

/// The `error` message: what was wrong and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[error("{message}")]
pub struct Refusal {
    /// The kind of cause, for programs.
    pub code: ErrorCode,
    /// The exact cause, for programs: an id such as `no_league`, which stays when the message is reworded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Box<str>>,
    /// The field of the request that is at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<Box<str>>,
    /// What the message says, by name, so that a client can word it in its own way.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub values: BTreeMap<String, Value>,
    /// The cause and the fix, for people.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub message: Text,
    /// Whether the same message may succeed later.
    #[serde(default)]
    pub retry: bool,
    /// The round that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u64>,
    /// After a join to a finished contest: where the entrant came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<Place>>,
}

impl ToText for Refusal {
    fn to_text(&self) -> Text {
        self.message.clone()
    }
}

impl Refusal {
    /// A refusal that invites a retry only if the code is a passing one.
    pub fn new(code: ErrorCode, message: impl Into<Text>) -> Self {
        let retry = matches!(code, ErrorCode::RateLimited | ErrorCode::Unavailable);
        Self {
            code,
            reason: None,
            field: None,
            values: BTreeMap::new(),
            message: message.into(),
            retry,
            round: None,
            place: None,
        }
    }

    /// The answer to a join to a finished contest. Its message is the last thing that an entrant's bot prints.
    pub fn contest_over(place: Place) -> Self {
        let refusal = Self::new(ErrorCode::NotRunning, place.to_text());
        Self { place: Some(Box::new(place)), ..refusal }
    }

    /// A refusal with [`ErrorCode::BadRequest`].
    pub fn bad_request(message: impl Into<Text>) -> Self {
        Self::new(ErrorCode::BadRequest, message)
    }

    /// Says that the same message may succeed later.
    #[must_use]
    pub fn for_now(self) -> Self {
        Self { retry: true, ..self }
    }

    /// Gives the exact cause, as an id in snake case.
    #[must_use]
    pub fn because(self, reason: &str) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// Names the field of the request that is at fault.
    #[must_use]
    pub fn in_field(self, field: &str) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    /// Adds one of the values that the message speaks of.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.values.insert(name.to_owned(), value.into());
        self
    }

    /// Whether this is its exact cause.
    pub fn is(&self, reason: &str) -> bool {
        self.reason.as_deref() == Some(reason)
    }

    /// Names the round that it concerns.
    #[must_use]
    pub fn in_round(self, round: u64) -> Self {
        Self { round: Some(round), ..self }
    }
}
