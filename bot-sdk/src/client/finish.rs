use std::fmt;

use gnumber_protocol::{LeagueId, Standing, rank_in_words};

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
                let place = rank_in_words(*rank, self.rankings.len());
                write!(f, "{name} finished {place} (score {score}, won {wins} of {played} rounds played).")?;
            }
            None => write!(f, "The league {} has finished.", self.league)?,
        }
        self.url.iter().try_for_each(|url| write!(f, "\nSee the game at {url}"))
    }
}
