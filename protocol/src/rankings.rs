use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{LeagueId, LeagueInfo, Name, State};

/// How a seat stands with the server; in a finished league, how it stood in the last round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SeatStatus {
    /// Connected, or polling.
    Online,
    /// Not connected.
    #[default]
    Offline,
    /// Connected, but no longer waited for.
    Benched,
    /// Removed by the organiser.
    Removed,
    /// A status from a newer server.
    #[serde(other)]
    Unknown,
}

impl fmt::Display for SeatStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One row of the rankings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Standing {
    /// Equal scores share a rank: 1, 1, 3.
    pub rank: usize,
    /// Counted from 0.
    pub seat: usize,
    /// The seat's name.
    pub name: Name,
    /// The sum of its points.
    pub score: i64,
    /// The rounds in which it was nearest.
    pub wins: u64,
    /// The rounds in which it had numbers.
    pub played: u64,
    /// The rounds since it joined in which it had none.
    #[serde(default)]
    pub missed: u64,
    /// The missed rounds whose numbers came after the close.
    #[serde(default)]
    pub late: u64,
    /// The rounds in which a submission of its was refused for another reason.
    #[serde(default)]
    pub refused: u64,
    /// How it stands with the server.
    #[serde(default)]
    pub status: SeatStatus,
    /// Whether the server itself plays this seat.
    #[serde(default)]
    pub builtin: bool,
    /// Whether its lead over the next row could be luck.
    #[serde(default)]
    pub tied_with_next: bool,
}

impl Standing {
    /// A seat that has played nothing.
    pub fn new(seat: usize, name: Name) -> Self {
        Self {
            rank: 1,
            seat,
            name,
            score: 0,
            wins: 0,
            played: 0,
            missed: 0,
            late: 0,
            refused: 0,
            status: SeatStatus::default(),
            builtin: false,
            tied_with_next: false,
        }
    }
}

/// A league's rankings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rankings {
    /// The league's id.
    pub league: LeagueId,
    /// The league's state.
    pub state: State,
    /// How many rounds have closed.
    pub played: u64,
    /// Best first; equal scores by seat.
    pub rankings: Vec<Standing>,
}

impl Rankings {
    /// The rankings of `league`.
    pub fn new(league: &LeagueInfo, rankings: Vec<Standing>) -> Self {
        Self { league: league.settings.id.clone(), state: league.state, played: league.played, rankings }
    }
}
