use crate::{LeagueId, Name, Text};

answers! {
    /// How far the check of a hand-in has come.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum CheckState {
        Checking,
        Ready,
        Failed,
    }

    /// One hand-in. The server also stores it in this form.
    pub struct Version {
        /// Counted from 1 for each seat.
        pub version: u32,
        pub sha256: String,
        pub filename: String,
        /// The size of its file, or 0 once that has been deleted to make room.
        pub bytes: usize,
        /// Null for a compiled program, and where no bot was found.
        pub language: Option<String>,
        /// The file that is started. Null where no bot was found.
        pub start: Option<String>,
        /// The other files that could be.
        #[serde(default)]
        pub other_starts: Vec<String>,
        /// In RFC 3339.
        pub handed_in: String,
        pub state: CheckState,
        /// What went wrong, and what to change. In a list, a long one is cut short.
        pub problem: Option<Text>,
        /// If it is slow: how long its leagues of the final will wait for it, all together.
        pub adds_to_final_ms: Option<u64>,
        /// How many leagues it has played on the ladder.
        pub leagues: u32,
        /// Its mean points in those.
        pub score: Option<f64>,
    }

    /// A seat's latest hand-in.
    pub struct LatestVersion {
        #[serde(flatten)]
        pub version: Version,
        /// The compiler's words, or the bot's stderr during its check.
        pub log: Text,
        /// The version that is in play: the last one that is ready.
        pub playing: Option<u32>,
    }

    /// All that one seat has handed in, and how it did.
    pub struct HandInHistory {
        /// Whether she may hand in now.
        pub open: bool,
        /// Until when, with her extension. In RFC 3339.
        pub closes_at: Option<String>,
        pub playing: Option<u32>,
        /// Newest first, as are the leagues.
        pub versions: Vec<Version>,
        pub leagues: Vec<HandInLeague>,
    }

    pub struct HandInLeague {
        pub id: LeagueId,
        /// Null on the ladder.
        pub heat: Option<u32>,
        pub version: u32,
        pub score: i64,
        pub problem: Option<Text>,
    }

    /// Who has handed in, for the organiser.
    pub struct HandIns {
        /// Whether the final has yet to start.
        pub open: bool,
        pub closes_at: Option<String>,
        pub players: Vec<HandInRow>,
        /// The machine of each runner that is there.
        pub runners: Vec<String>,
        /// Why some jobs are not getting done.
        pub runner_problem: Option<Text>,
    }

    pub struct HandInRow {
        pub seat: usize,
        pub name: Name,
        pub latest: Option<Version>,
        pub playing: Option<u32>,
        pub extended_until: Option<String>,
        /// The latest league in which something went wrong with the version that plays.
        pub troubled_league: Option<HandInLeague>,
        /// As in the version that plays.
        pub adds_to_final_ms: Option<u64>,
    }

    /// What became of a learning platform's download.
    pub struct ImportedCode {
        pub submissions: Vec<ImportedSubmission>,
    }

    pub struct ImportedSubmission {
        /// What the download calls it.
        pub title: String,
        /// Whose it is, if that is certain.
        pub seat: Option<usize>,
        /// Why it was left out.
        pub problem: Option<Text>,
        /// Whether it has become her next version.
        pub changed: bool,
        /// Why not, if she has handed in those files before. Or else which version of her own it replaces.
        pub note: Option<Text>,
    }
}
