use std::fmt;

use gnumber_protocol::{LeagueId, Place, Refusal, Standing, rank_in_words};

/// How a league or a contest ended. It displays as the bot's standing, with the link to the game.
///
/// After a contest, all but `place` is of the last league that this run played. If it played none, `league` is the
/// contest's id and `rankings` is empty.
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
    /// Where the bot came, if it was a contest.
    pub place: Option<Place>,
}

impl Finish {
    pub(super) fn of_contest(place: Place, last_heat: Option<Self>) -> Result<Self, Refusal> {
        let unplayed = Self { league: place.contest.parse()?, seat: 0, rankings: Vec::new(), url: None, place: None };
        Ok(Self { place: Some(place), ..last_heat.unwrap_or(unplayed) })
    }

    /// The bot's own row of the rankings.
    pub fn standing(&self) -> Option<&Standing> {
        self.rankings.iter().find(|row| row.seat == self.seat)
    }
}

impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            return place.fmt(f);
        }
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
