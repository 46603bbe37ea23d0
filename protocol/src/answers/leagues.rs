use serde_json::{Map, Value};

use super::ContestSettings;
use crate::{LeagueInfo, Name, Receipt, Text, Token};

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
        /// The defaults of a contest.
        #[serde(default)]
        pub contest: Option<ContestSettings>,
    }

    /// A starting point for a league's settings.
    pub struct Preset {
        pub name: String,
        pub summary: Text,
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
        /// How many rounds had closed, or in a contest how many heats.
        pub played: u64,
        /// It ends with who did it, unless that was the organiser.
        pub action: Text,
    }

    pub struct Receipts {
        /// One for each closed round, oldest first.
        pub receipts: Vec<Receipt>,
        pub more: bool,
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
        /// The same for the runners' saved token.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub runners: Option<String>,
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
