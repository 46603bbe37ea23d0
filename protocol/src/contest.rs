//! What a contest tells a bot.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Text, ToText, text};

/// One heat of a contest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Heat {
    /// The contest's id. Join it again for the next heat.
    pub id: String,
    /// Counted from 1.
    pub heat: u32,
    /// How many heats the contest has.
    pub heats: u32,
    /// Whether it is one student's practice at a contest's table. Its `id` can then only be joined.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub practice: bool,
}

impl Heat {
    /// Heat number `heat` of the `heats` of the contest `id`.
    pub fn new(id: impl Into<String>, heat: u32, heats: u32) -> Self {
        Self { id: id.into(), heat, heats, practice: false }
    }
}

/// Where an entrant came in a contest. It displays as a sentence, with the link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Place {
    /// The contest's id.
    pub contest: String,
    /// The entrant's name.
    pub name: String,
    /// Equal scores share a rank: 1, 1, 3.
    pub rank: usize,
    /// How many entrants are ranked.
    pub seats: usize,
    /// Her mean points over the heats that count for her.
    pub score: f64,
    /// The contest's page.
    pub url: String,
    /// A later league or contest that she has yet to play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_league: Option<String>,
    /// After practice at a contest's table: what was played, and what to try next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<Text>,
}

// JSON has no NaN, so a score always equals itself.
impl Eq for Place {}

impl ToText for Place {
    fn to_text(&self) -> Text {
        let Self { contest, name, rank, seats, score, url, next_league, advice } = self;
        let result = text!(
            "{name} finished {place} in the contest {contest}, with a mean score of {score}. See it at {url}",
            name,
            place = rank_in_words(*rank, *seats),
            contest,
            score = format!("{score:.2}"),
            url,
        );
        let next = next_league.iter().map(|id| text!("Your league is now {id}: start your bot with --league {id}", id));
        Text::lines(advice.iter().cloned().chain([result]).chain(next))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(f)
    }
}

/// Such as "4th of 21".
pub fn rank_in_words(rank: usize, seats: usize) -> Text {
    let place = match (rank % 10, rank % 100) {
        (1, last_two) if last_two != 11 => text!("{rank}st", rank),
        (2, last_two) if last_two != 12 => text!("{rank}nd", rank),
        (3, last_two) if last_two != 13 => text!("{rank}rd", rank),
        _ => text!("{rank}th", rank),
    };
    text!("{place} of {seats}", place, seats)
}

#[cfg(test)]
mod tests {
    #[test]
    fn ranks_read_as_english() {
        let words = [1, 2, 3, 4, 11, 12, 13, 21, 102, 111].map(|rank| super::rank_in_words(rank, 200).to_string());
        assert_eq!(words.join(" ").replace(" of 200", ""), "1st 2nd 3rd 4th 11th 12th 13th 21st 102nd 111th");
    }
}
