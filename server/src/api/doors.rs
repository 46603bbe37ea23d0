//! Where a join leads, whichever transport it came by.

use std::{net::IpAddr, sync::Arc};

use gnumber_protocol::{Join, PRACTICE_DOOR, Refusal, ServerMessage, Token, Welcome};

use crate::{
    league::{Player, View},
    net::Addresses,
    practice::Practice,
    registry::Registry,
};

pub(crate) struct Doors {
    pub(crate) leagues: Arc<Registry>,
    pub(crate) practice: Arc<Practice>,
    pub(crate) addresses: Arc<Addresses>,
}

impl Doors {
    /// Seats a player in the league `id`, or in a new practice league.
    pub(super) async fn join(&self, id: &str, join: &Join, peer: IpAddr) -> Result<(Player, Token), Refusal> {
        match id {
            PRACTICE_DOOR => self.practice.enter(join, peer).await,
            _ => self.leagues.league(id).await?.join(join).await,
        }
    }

    pub(super) fn welcome(&self, view: &View, seat: usize, token: Token) -> ServerMessage {
        let name = view.seats.all()[seat].record.seat.name.clone();
        let mut welcome = Welcome::new(seat, name, token, view.info.clone());
        welcome.url = Some(self.addresses.league_url(&view.info.settings.id));
        welcome.attempts = true;
        ServerMessage::Welcome(Box::new(welcome))
    }
}
