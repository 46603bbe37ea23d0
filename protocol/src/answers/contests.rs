use crate::{LeagueId, Name, Outcome, SeatStatus, Settings, State, Text};

answers! {
    /// Whose machines play.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Play {
        /// The students' own.
        Connected,
        /// Runners, which play the students' hand-ins.
        Hosted,
    }

    /// How an entrant's heats become her score.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Measure {
        /// Their mean, without the best and the worst quarter.
        Middle,
        /// Their mean.
        Mean,
    }

    pub struct ContestSettings {
        pub id: LeagueId,
        pub play: Play,
        pub heats: u32,
        /// Entrants in a league. By default from 2 to 4, so that two of them share about an eighth of the heats at most.
        pub group_size: Option<usize>,
        /// Steady built-in bots bring each league up to this many seats.
        #[serde(default)]
        pub min_seats: usize,
        #[serde(default = "Measure::when_missing")]
        pub measure: Measure,
        /// The rules and the timing of each league.
        pub league: Settings,
        /// When it starts by itself, in RFC 3339.
        pub closes_at: Option<String>,
    }

    /// A contest, as anyone may see it.
    pub struct ContestInfo {
        #[serde(flatten)]
        pub settings: ContestSettings,
        pub uid: String,
        pub state: State,
        /// How many heats have closed.
        pub played: u32,
        /// How many entrants it has, removed ones too.
        pub seats: usize,
        /// The heat that is being played.
        pub heat: Option<u32>,
        /// Whether it stands still because too few players are there. `resume` plays on without the others.
        pub held: bool,
        /// How many entrants are waiting for a league.
        pub at_door: usize,
        /// Roughly how many seconds of play are left.
        pub estimate_s: u64,
        /// The hash of the secret from which the deal and every league's seed follow.
        pub seed_hash: String,
        /// That secret, once the contest has finished.
        pub seed: Option<u64>,
        /// Why it waits for the organiser, although its time has come.
        pub notice: Option<Text>,
        /// Who sits in each league. Until the contest starts, that can change with the size of the class.
        pub table: Option<TableInfo>,
    }

    /// A contest's leagues, as one entrant meets them.
    pub struct TableInfo {
        pub seats: usize,
        /// How many of the seats other entrants have. Built-in bots have the rest, but for her own.
        pub classmates: usize,
        /// How many heats a practice run has at this table.
        pub practice_heats: u32,
    }

    pub struct Contests {
        /// Newest first.
        pub contests: Vec<ContestInfo>,
    }

    pub struct ContestRankings {
        pub contest: LeagueId,
        pub state: State,
        /// How many heats have closed.
        pub played: u32,
        pub rankings: Vec<ContestStanding>,
    }

    pub struct ContestStanding {
        /// Equal scores share a rank: 1, 1, 3.
        pub rank: usize,
        pub seat: usize,
        pub name: Name,
        /// Her mean points over the heats that count for her.
        pub score: f64,
        /// Its 95% interval. One heat gives none.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<f64>>))]
        pub score_interval: Option<[f64; 2]>,
        /// The heats that count for her and in which she had a league.
        pub leagues: usize,
        /// The heats that count as 0 because she had none.
        pub missed: usize,
        /// The heats from which she is excused.
        pub excused: usize,
        pub status: SeatStatus,
        /// Whether her lead over the next row could be luck.
        pub tied_with_next: bool,
    }

    pub struct ContestLeagues {
        /// By heat, and never only a part of one.
        pub leagues: Vec<ContestLeague>,
        pub more: bool,
    }

    pub struct ContestLeague {
        pub id: LeagueId,
        pub heat: u32,
        pub state: State,
        /// By the league's seat: the contest's seat for which it counts, or null for a built-in bot.
        pub entrants: Vec<Option<usize>>,
    }

    pub struct Slowest {
        /// The longest wait first.
        pub players: Vec<SlowPlayer>,
    }

    pub struct SlowPlayer {
        pub seat: usize,
        pub name: Name,
        /// Roughly how long others have waited for her, since the server started.
        pub waited_ms: u64,
    }

    /// What became of an entrant's rounds, heat by heat.
    pub struct ContestReceipts {
        pub heats: Vec<HeatReceipts>,
    }

    #[derive(Default)]
    pub struct HeatReceipts {
        pub heat: u32,
        /// Null if she was not there when the heat was dealt.
        pub league: Option<LeagueId>,
        pub score: i64,
        /// Whether it is one of the heats whose mean is her score.
        pub counted: bool,
        /// The reason, if she is excused.
        pub excuse: Option<String>,
        /// In hosted play: the version of her code that played, and what went wrong with it.
        pub version: Option<u32>,
        pub problem: Option<Text>,
        pub ranges: Vec<ReceiptRange>,
    }

    /// Rounds in a row that went the same way.
    pub struct ReceiptRange {
        pub outcome: Outcome,
        pub first_round: u64,
        pub last_round: u64,
        /// When the first of them closed, in RFC 3339.
        pub from: String,
        /// When the last of them closed.
        pub to: String,
    }

    /// The entrants who were ready for another's spikes far beyond chance, most leagues first.
    pub struct ContestPairs {
        /// The heats that have closed.
        pub played: u32,
        pub pairs: Vec<Pair>,
        /// Those where the spikes always had a rhythm that anyone could learn.
        pub skilled: Vec<Pair>,
    }

    /// Who was ready, and for whose spikes.
    pub struct Pair {
        pub seat: usize,
        pub name: Name,
        pub spiker: usize,
        pub spiker_name: Name,
        /// The heats that the two shared.
        pub met: Vec<u32>,
        pub leagues: Vec<PairEvidence>,
    }

    /// What a pair did in one league.
    pub struct PairEvidence {
        pub id: LeagueId,
        pub heat: u32,
        /// How many rounds the spiker spiked in.
        pub spikes: usize,
        /// In how many of those the other jumped, and won.
        pub won: usize,
        /// The first of those rounds.
        pub rounds: Vec<u64>,
        pub rhythm: bool,
        pub sentence: Text,
    }
}

impl Measure {
    /// The measure of a stored or exported contest that names none. New contests always name theirs.
    pub fn when_missing() -> Self {
        Self::Mean
    }
}
