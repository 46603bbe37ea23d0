use std::fmt;

use gnumber_protocol::{LeagueId, Standing};

/// How a league ended. It displays as the bot's standing, with the link to the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finish {
    /// The league's id.
    pub league: LeagueId,
    /// The bot's seat.
    pub seat: usize,
    /// Best first.
    pub rankings: Vec<Standing>,
    /// The league's page.
    pub url: Option<String>,
}

impl Finish {
    /// The bot's own row of the rankings.
    pub fn standing(&self) -> Option<&Standing> {
        self.rankings.iter().find(|row| row.seat == self.seat)
    }
}

impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.standing() {
            Some(Standing { name, rank, score, wins, played, .. }) => {
                let place = place(*rank, self.rankings.len());
                write!(f, "{name} finished {place} (score {score}, won {wins} of {played} rounds played).")?;
            }
            None => write!(f, "The league {} has finished.", self.league)?,
        }
        self.url.iter().try_for_each(|url| write!(f, "\nSee the game at {url}"))
    }
}

/// Such as "4th of 21".
pub(super) fn place(rank: usize, seats: usize) -> String {
    let ending = match (rank % 10, rank % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{rank}{ending} of {seats}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_read_as_english() {
        let places = [1, 2, 3, 4, 11, 12, 13, 21, 102, 111].map(|rank| super::place(rank, 200).replace(" of 200", ""));
        assert_eq!(places.join(" "), "1st 2nd 3rd 4th 11th 12th 13th 21st 102nd 111th");
    }
}
