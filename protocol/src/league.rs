use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Heat, Settings, Text, ToText, text};

/// Where a league is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Not started.
    Waiting,
    /// Playing rounds.
    Running,
    /// The open round takes numbers, but waits for missing players or for the store.
    Held,
    /// Paused by the organiser.
    Paused,
    /// It has played its last round, or was stopped.
    Finished,
    /// A state from a newer server.
    #[serde(other)]
    Unknown,
}

impl ToText for State {
    fn to_text(&self) -> Text {
        match self {
            Self::Waiting => text!("a league's state|waiting"),
            Self::Running => text!("a league's state|running"),
            Self::Paused => text!("a league's state|paused"),
            Self::Held => text!("a league's state|held"),
            Self::Finished => text!("a league's state|finished"),
            other => Text::verbatim(other),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a league is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// The deadline passed, and no outside player had submitted.
    NoSubmissions,
    /// The deadline passed with too few of the last round's players.
    Quorum,
    /// The server has restarted.
    Restart,
    /// The league was paused.
    Pause,
    /// The server's process or machine was asleep.
    Suspended,
    /// The store cannot write.
    Store,
    /// A reason from a newer server.
    #[serde(other)]
    Unknown,
}

/// A league, as anyone may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LeagueInfo {
    /// Its id and its other settings.
    #[serde(flatten)]
    pub settings: Settings,
    /// Random, so that it differs from a later league with the same id.
    pub uid: String,
    /// Where it is in its life.
    pub state: State,
    /// Why it is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    /// How many rounds have closed.
    pub played: u64,
    /// How many seats it has.
    pub seats: usize,
    /// Its `roomid`, if it is a room of the classic API.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<u32>,
    /// The heat that it belongs to, if it is a contest's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<Heat>,
}

impl LeagueInfo {
    /// A league that is waiting, and empty.
    pub fn new(settings: Settings, uid: impl Into<String>) -> Self {
        Self {
            settings,
            uid: uid.into(),
            state: State::Waiting,
            hold: None,
            played: 0,
            seats: 0,
            room: None,
            contest: None,
        }
    }
}
