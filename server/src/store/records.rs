//! What the `body` columns hold. Later versions must still read these, so a new field needs a default.

use gnumber_engine::league::{Phase, Seat};
use gnumber_protocol::{Entry, Settings, Token};
use serde::{Deserialize, Serialize};

use super::RoomRecord;
use crate::{guid::Guid, league::Account, secret::TokenHash};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LeagueKind {
    Ordinary,
    /// Private to one player, unlisted and short-lived.
    Practice,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) room: Option<RoomRecord>,
}

impl LeagueRecord {
    /// Whether it is a classic room in which a submission must be signed with its seat's token.
    pub(crate) fn requires_tokens(&self) -> bool {
        self.room.is_some() && self.settings.entry == Entry::Roster
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SeatRecord {
    pub(crate) seat: Seat,
    /// None for a built-in bot or a removed player.
    pub(crate) token: Option<TokenHash>,
    pub(crate) identity: Identity,
    pub(crate) account: Account,
    /// The user of the classic API who plays this seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) user: Option<Guid>,
    /// The token itself, only in a room that requires tokens: a signature cannot be checked against a hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) secret: Option<Token>,
}

/// Who a player really is. Only the organiser sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct Identity {
    pub(crate) real_name: Option<String>,
    pub(crate) student_id: Option<String>,
}

/// Something that the organiser did.
#[derive(Clone, Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct Action {
    #[schema(value_type = String, format = DateTime)]
    pub(crate) time: jiff::Timestamp,
    /// How many rounds had closed.
    pub(crate) played: u64,
    pub(crate) action: String,
}
