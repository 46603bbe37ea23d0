//! The entrants who share one league. The server stores these, so a new field needs a default.

use std::collections::BTreeMap;

use gnumber_protocol::{LeagueId, Text};
use serde::{Deserialize, Serialize};

/// One league of a contest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Counted from 1. The ladder is heat 0.
    pub heat: u32,
    /// Its place in its heat, counted from 0.
    pub number: usize,
    /// The league's id.
    pub id: LeagueId,
    /// By the league's seat: the entrant for whom it counts. Built-in bots sit first.
    pub entrants: Vec<Option<usize>>,
    /// None until the league has been played.
    pub result: Option<GroupResult>,
}

/// What came of a group's league. With this, the standings need no league to be loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupResult {
    /// By the league's seat.
    pub scores: Vec<i64>,
    /// How long the league took, if that is known.
    pub took_ms: Option<u64>,
    /// The connected entrants who were no longer playing at its end.
    pub left: Vec<usize>,
    /// By entrant: the version of her code that played.
    pub versions: BTreeMap<usize, u32>,
    /// By entrant: what went wrong with her code.
    pub problems: BTreeMap<usize, Text>,
    /// Whether it was played before a league's seed followed from the contest's.
    pub is_seed_lost: bool,
}

impl Group {
    /// Its entrants, in the order of the deal.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.entrants.iter().flatten().copied()
    }

    /// Each entrant, with her seat in the league.
    pub fn seats(&self) -> impl Iterator<Item = (usize, usize)> {
        self.entrants.iter().enumerate().filter_map(|(seat, &entrant)| Some((entrant?, seat)))
    }

    /// An entrant's seat in the league, if she has one.
    pub fn seat_of(&self, entrant: usize) -> Option<usize> {
        self.entrants.iter().position(|&other| other == Some(entrant))
    }

    /// An entrant's points, once the league has been played.
    pub fn score_of(&self, entrant: usize) -> Option<i64> {
        self.result.as_ref()?.scores.get(self.seat_of(entrant)?).copied()
    }

    /// The version of an entrant's code that played.
    pub fn version_of(&self, entrant: usize) -> Option<u32> {
        self.result.as_ref()?.versions.get(&entrant).copied()
    }
}
