//! What the server sends.

use serde::{Deserialize, Serialize};

use crate::{LeagueInfo, Name, PROTOCOL, Refusal, RoundResult, Standing, State, Text, Token};

/// One line or WebSocket message from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    /// The answer to a join.
    Welcome(Box<Welcome>),
    /// The league's state or settings have changed.
    State {
        /// The league as it is now.
        league: Box<LeagueInfo>,
    },
    /// This seat has a round to play.
    Round(OpenRound),
    /// The submission is on disk.
    Accepted {
        /// The round that it is for.
        round: u64,
    },
    /// A round has closed.
    Result(RoundResult),
    /// The league is over.
    Finished {
        /// Best first.
        rankings: Vec<Standing>,
    },
    /// Keeps a quiet connection alive. It needs no answer.
    Ping,
    /// A message was refused.
    Error(Refusal),
    /// What this seat can learn from its league. It comes before `finished`, if the join asked for it.
    Debrief {
        /// Plain sentences.
        lines: Vec<Text>,
    },
    /// A type from a newer server, to be ignored.
    #[serde(other)]
    Unknown,
}

/// A seat in a league.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Welcome {
    /// The server's protocol version.
    pub protocol: u32,
    /// The index of this player in `numbers` and `points`.
    pub seat: usize,
    /// The seat's name.
    pub name: Name,
    /// Returns to this seat, and signs HTTP requests.
    pub token: Token,
    /// The league. After `practice`, its id is the one to go on with.
    pub league: LeagueInfo,
    /// The league's page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Always true: the server heeds a join's `attempt`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub attempts: bool,
}

impl Welcome {
    /// A welcome in this crate's protocol version.
    pub fn new(seat: usize, name: Name, token: Token, league: LeagueInfo) -> Self {
        Self { protocol: PROTOCOL, seat, name, token, league, url: None, attempts: false }
    }
}

/// The round that is taking numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenRound {
    /// Counted from 1.
    pub round: u64,
    /// The time until its deadline.
    pub left_ms: u64,
    /// How many seats the league has.
    pub seats: usize,
}

impl OpenRound {
    /// The `round` message's fields.
    pub fn new(round: u64, left_ms: u64, seats: usize) -> Self {
        Self { round, left_ms, seats }
    }
}

/// The answer to an HTTP player's long poll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Turn {
    /// The league's state.
    pub state: State,
    /// The round to play, or null if there is none yet.
    pub round: Option<u64>,
    /// The time until that round's deadline.
    pub left_ms: Option<u64>,
    /// How many seats the league has.
    pub seats: usize,
    /// The results after the round asked for, in order.
    pub results: Vec<RoundResult>,
    /// Whether more results follow these.
    pub more: bool,
}

impl Turn {
    /// An answer with no results yet.
    pub fn new(league: &LeagueInfo, open: Option<OpenRound>, more: bool) -> Self {
        let (round, left_ms) = open.map(|open| (open.round, open.left_ms)).unzip();
        Self { state: league.state, round, left_ms, seats: league.seats, results: Vec::new(), more }
    }
}
