//! What the `body` columns of hosted play hold. Later versions must still read these, so a new field needs a default.

use std::collections::BTreeMap;

use gnumber_protocol::{LeagueId, answers::Version};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::contest::records::Group;

/// An entrant's seat in the contest, with one of her versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bot {
    pub(crate) seat: usize,
    pub(crate) version: u32,
}

/// Which of a contest's leagues this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// Later leagues have higher numbers.
    Ladder {
        number: usize,
    },
    Final {
        heat: u32,
        group: usize,
    },
}

impl Stage {
    /// The heat and the group's index in it. The ladder is heat 0.
    pub(crate) fn place(self) -> (u32, usize) {
        match self {
            Self::Ladder { number } => (0, number),
            Self::Final { heat, group } => (heat, group),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    Check(Bot),
    /// The bots are in the order of the deal.
    League(Stage, Vec<Bot>),
}

impl Task {
    pub(super) fn bots(&self) -> &[Bot] {
        match self {
            Self::Check(bot) => std::slice::from_ref(bot),
            Self::League(_, bots) => bots,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LeaseRecord {
    pub(super) id: String,
    pub(super) runner: String,
    pub(super) task: Task,
    /// While a contest waits, this grows with its roster.
    pub(super) group_size: usize,
}

/// A league that a runner has played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HostedLeague {
    pub(crate) id: LeagueId,
    pub(crate) stage: Stage,
    /// By the league's seat. None is a built-in bot.
    pub(crate) bots: Vec<Option<Bot>>,
    pub(crate) scores: Vec<i64>,
    /// The start of each problem, by the entrant's seat in the contest.
    pub(crate) problems: BTreeMap<usize, String>,
}

impl HostedLeague {
    pub(super) fn group(&self) -> Group {
        let entrants = self.bots.iter().map(|bot| bot.map(|bot| bot.seat)).collect();
        Group { id: self.id.clone(), entrants, scores: self.scores.clone() }
    }

    /// Each entrant's bot, with its points.
    pub(crate) fn results(&self) -> impl Iterator<Item = (Bot, i64)> {
        self.bots.iter().zip(&self.scores).filter_map(|(bot, &score)| Some(((*bot)?, score)))
    }
}

/// How hand-ins end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Closing {
    /// By seat: until when she may hand in, where that is later than `closes_at`.
    pub(crate) extensions: BTreeMap<usize, Timestamp>,
    /// The seats among which every heat is dealt. It is fixed after the start, once the last hand-in is checked.
    pub(super) finalists: Option<Vec<usize>>,
    pub(super) final_began: Option<Timestamp>,
}

/// As much of a problem as a list shows. Only this much is kept in memory.
pub(super) fn start_of(problem: &str) -> String {
    const CHARS: usize = 300;
    problem.char_indices().nth(CHARS).map_or_else(|| problem.to_owned(), |(end, _)| format!("{}…", &problem[..end]))
}

pub(super) fn handed_in(version: &Version) -> Timestamp {
    version.handed_in.parse().unwrap_or_default()
}
