//! What a runner and the server say to each other. Both ends are ours, so these types may change in any release.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Name, Settings, Text};

/// The largest file that a student may hand in.
pub const UPLOAD_BYTES: usize = 16 << 20;

/// The longest `log` or `problem` that a runner sends for one bot.
pub const LOG_BYTES: usize = 16 << 10;

/// The most text that a runner sends of what one bot printed, round by round, in one league.
pub const PRINTED_BYTES: usize = 64 << 10;

/// The longest that the server keeps a [`LeaseRequest`] waiting. Clients take a silent link for a dead one.
pub const LONGEST_WAIT_MS: u64 = 10_000;

/// A runner's request for work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeaseRequest {
    /// Who asks.
    pub runner: RunnerInfo,
    /// A runner keeps one place free for checks, so that a student never waits for a league to end.
    pub checks_only: bool,
    /// How long the server may wait for work to come up.
    pub wait_ms: u64,
}

/// A runner, and what it can play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunnerInfo {
    /// Random, and new with each start.
    pub id: String,
    /// Its machine's name, for people.
    pub name: String,
    /// Its version of gnumber.
    pub version: String,
    /// Named `python`, `javascript`, `java`, `cpp`, `c`, `csharp`, `rust` or `julia`.
    pub languages: Vec<Installed>,
    /// What a Python bot can import, besides the standard library and `gnumber`.
    pub python_packages: Vec<Installed>,
    /// How many leagues it plays at a time.
    pub leagues_at_once: usize,
}

/// A language or a package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Installed {
    /// Such as `python` or `numpy`.
    pub name: String,
    /// Such as `3.11.2`.
    pub version: String,
}

/// The answer to a [`LeaseRequest`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeaseOffer {
    /// None if there is no work.
    pub lease: Option<Lease>,
    /// Whether any job is leased. More work may then come of it: the final that waits for a check, or the job itself.
    #[serde(default)]
    pub is_busy: bool,
}

/// A job that one runner holds for a while. Unless it is renewed in time, the job goes to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lease {
    /// Safe in a URL. A job that is leased again gets a new one.
    pub id: String,
    /// How long it lasts from now, and from each renewal.
    pub lasts_ms: u64,
    /// What to do.
    pub job: Job,
}

/// A piece of work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Job {
    /// Compile one hand-in, and try it for a few rounds.
    Check {
        /// The hand-in.
        code: Code,
        /// The settings of the contest's leagues.
        settings: Settings,
    },
    /// Play one league.
    League {
        /// Its id and rules. The runner ignores `bots`: every seat is in `seats`.
        settings: Settings,
        /// Decides the wildcards, and the seed that each bot is given.
        seed: u64,
        /// By seat.
        seats: Vec<JobSeat>,
    },
    /// Play one league in private, with a bot that may not work.
    Try(TryJob),
}

/// One league of a student's try.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TryJob {
    /// Her bot, which takes the last seat.
    pub code: Code,
    /// The league's rules.
    pub settings: Settings,
    /// Decides the wildcards, and the seed that each bot is given.
    pub seed: u64,
    /// The other seats.
    pub opponents: Vec<JobSeat>,
    /// A slow bot plays for this long after its first round, and the league then ends early.
    pub time_ms: u64,
}

/// A league that has been played, for an organiser who wants to play it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedJob {
    /// As its runner was given it.
    pub job: Job,
    /// By the hash of each hand-in: the route that has its file.
    pub files: BTreeMap<String, String>,
}

/// A hand-in, which the runner fetches by its hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code {
    /// Of the file's bytes, in lower-case hex.
    pub sha256: String,
    /// As it was handed in: `bot.py`, `my-bot.zip`.
    pub filename: String,
    /// The file that its author has chosen to be started.
    pub start: Option<String>,
}

/// One seat of a league to play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobSeat {
    /// Its name in the record.
    pub name: Name,
    /// What plays it.
    pub bot: SeatBot,
}

/// What plays a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatBot {
    /// A student's program.
    HandIn(Code),
    /// One built-in bot, as a spec such as `level-k:k=2`.
    Builtin(String),
    /// Nothing: the seat misses every round.
    Absent,
}

/// What came of a [`Job`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum JobResult {
    /// The hand-in was checked.
    Checked {
        /// Whether it can play. A ready one may still have a `problem`, which cost it some rounds.
        ready: bool,
        /// What its author is told.
        report: BotReport,
    },
    /// The league was played.
    Played {
        /// A JSON Lines export. A round that every seat missed is left out, so it may have fewer than `rounds`.
        record: String,
        /// By seat.
        reports: Vec<BotReport>,
    },
    /// The league of a try was played.
    Tried {
        /// Whether the bot did as well as a check asks.
        ready: bool,
        /// What its author is told.
        report: BotReport,
        /// A JSON Lines export. None if the bot does not compile.
        record: Option<String>,
    },
    /// This runner could not do the job, through no fault of a student. The job must be leased again.
    Failed {
        /// For the organiser.
        problem: Text,
    },
}

/// What only a bot's authors and the organisers may read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BotReport {
    /// What went wrong, and what to change.
    pub problem: Option<Text>,
    /// The compiler's words, or the bot's stderr. The middle of a long one is left out.
    pub log: Text,
    /// How long it takes for a round on average, if that is long enough to hold its leagues up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_round_ms: Option<u64>,
    /// What it printed in each round of a league. If that was too much, each round keeps its beginning.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<Printed>,
    /// The first rounds of a league that an error cost it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_rounds: Vec<u64>,
}

/// What a bot printed while it chose its number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Printed {
    /// What it printed while it loaded is in the first round that it was then asked for.
    pub round: u64,
    /// Plain text.
    pub text: String,
}
