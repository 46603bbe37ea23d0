//! Who may use practice and the replay page, which cost the server memory and time.

use std::sync::Arc;

use gnumber_protocol::{Entry, ErrorCode, Refusal, text};

use super::Organisers;
use crate::{contest::Contests, league::Player, model::secret::TokenHash, registry::Registry};

pub(crate) struct Members {
    /// Otherwise anyone may.
    pub(crate) only: bool,
    pub(crate) leagues: Arc<Registry>,
    pub(crate) contests: Arc<Contests>,
    pub(crate) organisers: Arc<Organisers>,
}

impl Members {
    /// Refuses a stranger, if the server is for members only.
    pub(super) async fn admit(&self, token: Option<TokenHash>) -> Result<(), Refusal> {
        if !self.only || self.organisers.find(token).is_some() {
            return Ok(());
        }
        if let Some(token) = token {
            // Anyone can get a token from an open league.
            let is_member = |player: &Player| player.league.view().info.settings.entry != Entry::Open;
            if self.leagues.seats_of(token).await?.iter().any(is_member)
                || !self.contests.seats_of(token).await?.is_empty()
            {
                return Ok(());
            }
        }
        let message = text!(
            "On this server, that is only for members of a class. Give your bot the token that the organiser gave \
             you (--token), or in a browser open your personal link first."
        );
        Err(Refusal::new(ErrorCode::Unauthorized, message))
    }
}
