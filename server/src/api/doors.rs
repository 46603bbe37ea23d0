//! Where a join leads, whichever transport it came by.

use std::{net::IpAddr, sync::Arc};

use gnumber_protocol::{Join, PRACTICE_DOOR, Refusal, ServerMessage, Token, Welcome};

use crate::{
    contest::Contests,
    league::{Player, View},
    model::LeagueKind,
    net::Addresses,
    practice::Practice,
    registry::Registry,
};

pub(crate) struct Doors {
    pub(crate) leagues: Arc<Registry>,
    pub(crate) contests: Arc<Contests>,
    pub(crate) practice: Arc<Practice>,
    pub(crate) addresses: Arc<Addresses>,
}

impl Doors {
    /// Seats a player in the league `id`, in her league of the contest `id`, or in a new practice league.
    pub(super) async fn join(&self, id: &str, join: &Join, peer: IpAddr) -> Result<(Player, Token), Refusal> {
        match id {
            PRACTICE_DOOR => self.practice.enter(join, peer).await,
            _ => match self.leagues.league_or_roster(id).await? {
                roster if roster.view().record.kind == LeagueKind::Contest => {
                    self.contests.of(roster).await?.enter(join, self.addresses.contest_url(id)).await
                }
                league => league.join(join).await,
            },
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
