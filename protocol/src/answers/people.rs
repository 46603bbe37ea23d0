use super::ContestInfo;
use crate::{LeagueId, LeagueInfo, Name, Refusal, Text, Token};

answers! {
    /// Who a player really is. Only the organiser sees it.
    #[derive(Default, Eq)]
    pub struct Identity {
        pub real_name: Option<String>,
        pub student_id: Option<String>,
        /// These three come from a learning platform's list, and find her in its other files.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub login: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub email: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub platform_id: Option<String>,
    }

    pub struct Roster {
        /// The join code, where `entry` is `code`.
        pub code: Option<String>,
        /// None for a league that has only guests.
        pub course: Option<LeagueId>,
        /// None if it is for the whole course.
        pub section: Option<String>,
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
        /// The numbers of the members in the course. A guest, who has joined by name, has none.
        pub students: Vec<usize>,
        pub builtin: bool,
        pub removed: bool,
    }

    pub struct Handouts {
        /// In the list's order.
        pub players: Vec<Handout>,
        /// What to check: the rows that were skipped, and any encoding or column that was guessed.
        pub notes: Vec<Text>,
    }

    /// What a player needs to take her seat.
    pub struct Handout {
        /// None in a course, and for a student of another section.
        pub seat: Option<usize>,
        /// Her number in the course. A guest has none.
        pub student: Option<usize>,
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
        /// The leagues that count for her. On a ladder, her rank means nothing before the first.
        pub leagues: usize,
        /// Whether her bot is connected.
        pub status: crate::SeatStatus,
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

// Class lists and gradebooks.
answers! {
    /// What an import did, or what it would do.
    #[derive(Default)]
    #[serde(default)]
    pub struct Import {
        /// The new students' tokens, in the list's order. A preview has none.
        pub players: Vec<Handout>,
        /// What to check: the rows that were skipped, and any encoding or column that was guessed.
        pub notes: Vec<Text>,
        pub table: TableRead,
        pub students: Vec<ListedStudent>,
        /// How many seats the new students take. A team takes one.
        pub new_seats: usize,
        /// Those who have a seat and are not on the list.
        pub missing: Vec<SeatedStudent>,
        /// In a preview, why the list cannot be imported as it is.
        pub problem: Option<Refusal>,
    }

    /// How a file was understood. Rows and columns count from 1.
    #[derive(Default)]
    pub struct TableRead {
        /// A workbook's sheets, and the one that was read.
        pub sheets: Vec<String>,
        pub sheet: Option<String>,
        /// The first rows, with long cells cut short.
        pub top: Vec<RowRead>,
        /// 0 if there is none.
        pub header_row: usize,
        pub width: usize,
        pub columns: ColumnsRead,
        /// Whether each team gets one seat.
        pub teams: bool,
        /// Whether real names go on the board where the list has no display name.
        pub show_names: bool,
    }

    pub struct RowRead {
        pub row: usize,
        pub cells: Vec<String>,
    }

    #[derive(Default)]
    pub struct ColumnsRead {
        /// No column, one, or those of the given and the family name.
        pub real_name: Vec<usize>,
        pub student_id: Option<usize>,
        pub display_name: Option<usize>,
        pub team: Option<usize>,
        pub section: Option<usize>,
    }

    pub struct ListedStudent {
        pub row: usize,
        /// Her number in the course. A preview has none for a new student.
        pub student: Option<usize>,
        pub section: Option<String>,
        /// The display name of her seat, unless one is made up.
        pub name: Option<Name>,
        #[serde(flatten)]
        pub identity: Identity,
        /// False if she has a seat already.
        pub new: bool,
    }

    pub struct SeatedStudent {
        /// Her number in the course.
        pub student: usize,
        pub name: Name,
        #[serde(flatten)]
        pub identity: Identity,
    }
}
