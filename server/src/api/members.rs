//! Who may use practice and the replay page, which cost the server memory and time.

use std::sync::Arc;

use gnumber_protocol::{Entry, ErrorCode, Refusal};

use super::Organisers;
use crate::{
    league::Player,
    model::{LeagueKind, secret::TokenHash},
    registry::Registry,
};

pub(crate) struct Members {
    /// Otherwise anyone may.
    pub(crate) only: bool,
    pub(crate) leagues: Arc<Registry>,
    pub(crate) organisers: Arc<Organisers>,
}

impl Members {
    /// Refuses a stranger, if the server is for members only.
    pub(super) async fn admit(&self, token: Option<TokenHash>) -> Result<(), Refusal> {
        if !self.only || self.organisers.find(token).is_some() {
            return Ok(());
        }
        let seats = match token {
            Some(token) => self.leagues.seats_of(token).await?,
            None => Vec::new(),
        };
        let is_member = |player: &Player| {
            let view = player.league.view();
            // Anyone can get a token from an open league.
            view.info.settings.entry != Entry::Open && view.record.kind != LeagueKind::Practice
        };
        let message = "On this server, that is only for members of a class. Give your bot the token that the organiser \
                       gave you (--token), or in a browser open your personal link first.";
        if seats.iter().any(is_member) { Ok(()) } else { Err(Refusal::new(ErrorCode::Unauthorized, message)) }
    }
}
