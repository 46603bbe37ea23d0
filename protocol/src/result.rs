use serde::{Deserialize, Serialize};

use crate::{Guess, Numbers};

/// A closed round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RoundResult {
    /// Counted from 1.
    pub round: u64,
    /// The factor times the mean. It can be subnormal, or 0.
    pub g: f64,
    /// The seats nearest to G.
    pub winners: Vec<usize>,
    /// The seats farthest from G, under `classic` scoring.
    pub losers: Vec<usize>,
    /// The extra number that counted toward G, if one was drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<f64>))]
    pub wildcard: Option<Guess>,
    /// By seat; null for an absent one. Left out of a summary.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Option<Vec<f64>>>))]
    pub numbers: Vec<Option<Numbers>>,
    /// By seat. Left out of a summary.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<i32>,
}

impl RoundResult {
    /// What `seat` played, if it did.
    #[inline]
    pub fn numbers_of(&self, seat: usize) -> Option<Numbers> {
        self.numbers.get(seat).copied().flatten()
    }

    /// The same round without `numbers` and `points`.
    #[must_use]
    pub fn summary(&self) -> Self {
        let winners = self.winners.clone();
        let losers = self.losers.clone();
        Self { winners, losers, numbers: Vec::new(), points: Vec::new(), ..*self }
    }
}

/// A run of results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ResultsPage {
    /// In order, without gaps.
    pub results: Vec<RoundResult>,
    /// Whether more results follow these.
    pub more: bool,
}
