use crate::Text;
use serde::{Deserialize, Serialize};

/// What became of a seat's round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Its numbers counted.
    Played,
    /// Its numbers came after the close.
    Late,
    /// It sent something that was refused, and nothing better in time.
    Refused,
    /// It chose to sit the round out.
    Passed,
    /// It was connected, and sent nothing.
    Silent,
    /// It was not connected.
    Offline,
    /// An outcome from a newer server.
    #[serde(other)]
    Unknown,
}

/// One round of one seat, for debugging and for appeals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Receipt {
    /// Counted from 1.
    pub round: u64,
    /// What became of it.
    pub outcome: Outcome,
    /// How long after the close its numbers came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_ms: Option<u64>,
    /// Why a submission in this round was refused. A later one may still have been played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Text>,
}

impl Receipt {
    /// A receipt without details.
    pub fn new(round: u64, outcome: Outcome) -> Self {
        Self { round, outcome, late_ms: None, reason: None }
    }
}
