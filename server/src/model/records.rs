//! What the `body` columns hold. Later versions must still read these, so a new field needs a default.

use gnumber_engine::league::{Closing, Phase, Seat};
use gnumber_protocol::{Entry, Heat, LeagueInfo, Name, Settings, State, Token, answers::Identity};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Person, receipts::ReceiptTotals};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LeagueKind {
    Ordinary,
    /// Private to one player, unlisted and short-lived.
    Practice,
    /// The roster of a contest. It holds the entrants, their tokens and the log, and never plays.
    Contest,
    /// One group of one heat. It is unlisted, and its contest runs it.
    Group,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LeagueRecord {
    pub(crate) uid: String,
    pub(crate) kind: LeagueKind,
    pub(crate) settings: Settings,
    pub(crate) phase: Phase,
    /// Kept as it is, because the organiser must be able to show it again.
    pub(crate) code: Option<String>,
    pub(crate) created: jiff::Timestamp,
    /// How many of the organiser's actions are logged.
    pub(crate) actions: u64,
    #[serde(rename = "room", default, skip_serializing_if = "Option::is_none")]
    pub(crate) transport: Option<TransportRecord>,
    /// The heat, for a group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) heat: Option<Heat>,
}

/// Kept with a league that a transport made for clients of its own.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TransportRecord {
    /// What those clients know the league by.
    pub(crate) number: u32,
    pub(crate) closing: Closing,
    /// Only the transport reads these.
    #[serde(flatten)]
    pub(crate) details: Map<String, Value>,
}

impl LeagueRecord {
    /// What anyone may see. A running league's task knows more: whether it is held.
    pub(crate) fn info(&self, played: u64, seats: usize) -> LeagueInfo {
        let mut info = LeagueInfo::new(self.settings.clone(), &self.uid);
        (info.played, info.seats) = (played, seats);
        info.room = self.transport.as_ref().map(|transport| transport.number);
        (info.state, info.contest) = (state_in(self.phase), self.heat.clone());
        info
    }

    /// Whether seats keep their tokens in clear, because its transport checks signatures that are made with them.
    pub(crate) fn keeps_tokens(&self) -> bool {
        self.transport.is_some() && self.settings.entry == Entry::Roster
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SeatRecord {
    pub(crate) seat: Seat,
    /// Empty for a built-in bot.
    pub(crate) people: Vec<Person>,
    #[serde(rename = "account")]
    pub(crate) receipts: ReceiptTotals,
    /// The id under which a transport knows this seat's player.
    #[serde(rename = "user", default, skip_serializing_if = "Option::is_none")]
    pub(crate) alias: Option<String>,
    /// The token itself, only where the league [keeps tokens](LeagueRecord::keeps_tokens).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) secret: Option<Token>,
}

impl SeatRecord {
    /// Who its first person is.
    pub(crate) fn identity(&self) -> Identity {
        self.people.first().map(|person| person.identity.clone()).unwrap_or_default()
    }

    /// The name that anyone may see. A player may have been removed for her name.
    pub(crate) fn public_name(&self, seat: usize) -> Name {
        if self.seat.removed { Name::lossy(&format!("removed-{seat}")) } else { self.seat.name.clone() }
    }
}

/// The state to show for a stored phase.
pub(crate) fn state_in(phase: Phase) -> State {
    match phase {
        Phase::Playing => State::Running,
        Phase::Paused => State::Paused,
        Phase::Finished => State::Finished,
        _ => State::Waiting,
    }
}
