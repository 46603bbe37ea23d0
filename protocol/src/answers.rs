//! The JSON answers of the organiser's routes, shared by the server and the command line.
//!
//! The JSON is promised to stay readable. These Rust types are not: they may change in any release.
#![allow(missing_docs, reason = "only the fields that need it are described, for /openapi.json")]

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{LeagueInfo, Name, Receipt, Token};

macro_rules! answers {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )*};
}

answers! {
    pub struct Leagues {
        /// Newest first. Practice leagues are not listed.
        pub leagues: Vec<LeagueInfo>,
        /// Whether older leagues follow. To get them, send the last id as `before`.
        #[serde(default)]
        pub more: bool,
        /// The leagues that have been found to be unreadable.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub damaged: Vec<Damage>,
    }

    pub struct Damage {
        pub id: String,
        pub problem: String,
    }

    /// A league, as the organiser sees it.
    pub struct OwnLeague {
        #[serde(flatten)]
        pub league: LeagueInfo,
        /// The join code, where `entry` is `code`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub code: Option<String>,
    }

    pub struct Presets {
        pub presets: Vec<Preset>,
    }

    /// A starting point for a league's settings.
    pub struct Preset {
        pub name: String,
        pub summary: String,
        /// Every setting but `id`, so that choosing a preset undoes the one chosen before.
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub settings: Map<String, Value>,
    }

    pub struct Log {
        /// Oldest first.
        pub entries: Vec<Action>,
    }

    /// Something that was done to a league.
    pub struct Action {
        #[cfg_attr(feature = "openapi", schema(format = DateTime))]
        pub time: String,
        /// How many rounds had closed.
        pub played: u64,
        /// It ends with who did it, unless that was the organiser.
        pub action: String,
    }

    /// Who a player really is. Only the organiser sees it.
    #[derive(Default, Eq)]
    pub struct Identity {
        pub real_name: Option<String>,
        pub student_id: Option<String>,
    }

    pub struct Roster {
        /// The join code, where `entry` is `code`.
        pub code: Option<String>,
        pub players: Vec<RosterRow>,
    }

    pub struct RosterRow {
        pub seat: usize,
        pub name: Name,
        #[serde(flatten)]
        pub identity: Identity,
        /// Who plays the seat: one person, a team, or nobody for a built-in bot. The first is also above.
        #[serde(default)]
        pub members: Vec<Identity>,
        pub builtin: bool,
        pub removed: bool,
    }

    pub struct Handouts {
        /// In the list's order.
        pub players: Vec<Handout>,
        /// What to check: the rows that were skipped, and any encoding or column that was guessed.
        pub notes: Vec<String>,
    }

    /// What a player needs to take her seat.
    pub struct Handout {
        pub seat: usize,
        /// The display name.
        pub name: Name,
        #[serde(flatten)]
        pub identity: Identity,
        pub token: Token,
        /// The player's own page, with the token in it.
        pub link: String,
    }

    pub struct Receipts {
        /// One for each closed round, oldest first.
        pub receipts: Vec<Receipt>,
        pub more: bool,
    }

    /// Everything that one token opens, newest first.
    pub struct Home {
        pub leagues: Vec<HomeLeague>,
    }

    pub struct HomeLeague {
        #[serde(flatten)]
        pub league: LeagueInfo,
        pub seat: usize,
        pub name: Name,
        pub rank: usize,
        /// How many have a rank: the seats without the removed.
        pub ranked: usize,
        pub score: i64,
    }

    pub struct Assistants {
        /// Oldest first.
        pub assistants: Vec<Assistant>,
    }

    pub struct Assistant {
        pub name: Name,
        #[cfg_attr(feature = "openapi", schema(format = DateTime))]
        pub created: String,
    }

    pub struct NewAssistant {
        pub name: Name,
        pub token: Token,
        /// The organiser's page, with the token in it.
        pub link: String,
    }

    /// Whose token opens the organiser's routes.
    pub struct SignedIn {
        /// An assistant's name.
        pub name: Option<Name>,
        pub assistant: bool,
    }

    pub struct About {
        pub version: String,
        pub protocol: u32,
        /// The address that players should use for HTTP.
        pub http_url: String,
        /// The address that players should use for JSON lines.
        pub tcp_url: String,
        /// Whether the classic Golden Number API is served.
        pub classic: bool,
        /// A hash by which the command line knows the server that made its saved token.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub server: Option<String>,
    }

    /// A new room of the classic API.
    pub struct MadeRoom {
        #[serde(flatten)]
        pub league: LeagueInfo,
        pub teams: Vec<RoomTeam>,
    }

    #[serde(deny_unknown_fields)]
    pub struct RoomTeam {
        pub name: Name,
        /// 6 to 256 characters. By default the server makes one.
        pub secret: Option<Token>,
    }
}

impl Identity {
    /// The student number, as it is compared.
    pub fn id_key(&self) -> Option<String> {
        self.student_id.as_deref().map(str::to_lowercase)
    }

    /// Whether both are surely one student: they have the same number, or else no numbers and the same real name.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self.id_key(), other.id_key()) {
            (None, None) => self.real_name.is_some() && self.name_key() == other.name_key(),
            (own, others) => own == others,
        }
    }

    /// The real name, as it is compared.
    pub fn name_key(&self) -> Option<String> {
        self.real_name.as_deref().map(|name| Name::lossy(name).key())
    }
}
