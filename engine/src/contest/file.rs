//! A whole contest in one JSON Lines file. docs/records.md describes the format.

use gnumber_protocol::{LeagueId, Name, Settings, answers::Measure};
use serde::{Deserialize, Serialize};

use super::standings::Place;

/// A line of the contest's own. A file has `Contest`; each closed `Heat`, followed by its leagues' ordinary records;
/// every `Excuse`; and `Standings`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Line {
    /// The first line.
    Contest(Box<Contest>),
    /// One closed heat.
    Heat(Heat),
    /// A heat that does not count for an entrant. The reason is private, and so is left out.
    Excuse {
        /// Her seat in the contest.
        seat: usize,
        /// Counted from 1.
        heat: u32,
    },
    /// The last line.
    Standings {
        /// Best first.
        rankings: Vec<Place>,
    },
    /// From a newer version.
    #[serde(other)]
    Unknown,
}

/// All that holds for the whole contest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    /// The contest's id.
    pub id: LeagueId,
    /// The seed of the deal and of every league. It is left out until the contest has finished.
    pub seed: Option<u64>,
    /// The [hash](super::Seed::hash) of the seed, which was public from the start.
    pub seed_hash: Option<String>,
    /// The entrants in the order in which they are dealt. The others come after them, by seat.
    #[serde(default)]
    pub order: Vec<usize>,
    /// The most entrants in a league.
    pub group_size: usize,
    /// The seats of every league, with its fillers and bots.
    pub seats: usize,
    /// How an entrant's heats become her score.
    #[serde(default = "Measure::when_missing")]
    pub measure: Measure,
    /// How many heats have closed.
    pub played: u32,
    /// The rules of every league.
    pub league: Settings,
    /// By seat.
    pub entrants: Vec<Entrant>,
}

/// One seat of the contest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// Her display name.
    pub name: Name,
    /// Whether the organiser removed her.
    pub removed: bool,
}

/// One deal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    /// Counted from 1.
    pub heat: u32,
    /// The entrants among whom it was dealt.
    pub present: Vec<usize>,
    /// In the order of the deal, which is also the order of the records that follow.
    pub leagues: Vec<Group>,
}

/// Who sat in one league.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The league's id.
    pub id: LeagueId,
    /// By the league's seat: the entrant for whom it counts, if any. Entrants sit in the order of the deal.
    pub entrants: Vec<Option<usize>>,
}

impl Line {
    /// Appends the line and its newline.
    pub fn write(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(&mut *out, self).expect("memory takes any write, and these types have only text keys");
        out.push(b'\n');
    }
}
