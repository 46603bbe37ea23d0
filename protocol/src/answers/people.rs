use super::ContestInfo;
use crate::{LeagueInfo, Name, Token};

answers! {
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

    /// Everything that one token opens, newest first.
    pub struct Home {
        pub leagues: Vec<HomeLeague>,
        pub contests: Vec<HomeContest>,
    }

    pub struct HomeContest {
        #[serde(flatten)]
        pub contest: ContestInfo,
        pub seat: usize,
        pub name: Name,
        pub rank: usize,
        /// How many have a rank: the entrants without the removed.
        pub ranked: usize,
        pub score: f64,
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
