//! Where a join leads, whichever transport it came by.

use std::{net::IpAddr, sync::Arc};

use gnumber_protocol::{Join, PRACTICE_DOOR, Refusal, ServerMessage, State, Token, Welcome};

use super::{Debriefs, Members};
use crate::{
    contest::Contests,
    league::{Player, View},
    model::LeagueKind,
    net::Addresses,
    practice::{Course, Practice},
    registry::Registry,
};

pub(crate) struct Doors {
    pub(crate) leagues: Arc<Registry>,
    pub(crate) contests: Arc<Contests>,
    pub(crate) members: Arc<Members>,
    pub(crate) practice: Arc<Practice>,
    pub(crate) addresses: Arc<Addresses>,
    pub(crate) debriefs: Arc<Debriefs>,
}

impl Doors {
    /// Seats a player in the league `id`, in her league of the contest `id`, or in a new practice league.
    pub(super) async fn join(&self, id: &str, join: &Join, peer: IpAddr) -> Result<(Player, Token), Refusal> {
        match id {
            PRACTICE_DOOR => {
                self.members.admit(join.token.as_ref().map(Into::into)).await?;
                self.practice.enter(join, self.course(join).await?, peer).await
            }
            _ => match self.leagues.league_or_roster(id).await? {
                roster if roster.view().record.kind == LeagueKind::Contest => {
                    self.contests.of(roster).await?.enter(join, self.addresses.contest_url(id)).await
                }
                league => league.join(join).await,
            },
        }
    }

    /// Of the leagues and contests that the join's token opens: the newest that is being played, or else the newest that
    /// has yet to start, or else the newest.
    async fn course(&self, join: &Join) -> Result<Option<Course>, Refusal> {
        let Some(token) = &join.token else { return Ok(None) };
        let mut courses = Vec::new();
        for player in self.leagues.seats_of(token.into()).await? {
            let view = player.league.view();
            let name = view.seats.all()[player.seat].record.seat.name.clone();
            if view.record.kind != LeagueKind::Contest {
                courses.push((view.info.state, Course { name, rules: view.info.settings.clone() }));
            } else if let Ok(contest) = self.contests.of(player.league).await {
                let info = contest.info();
                courses.push((info.state, Course { name, rules: info.settings.league }));
            }
        }
        let present =
            courses.into_iter().min_by_key(|(state, _)| (*state == State::Finished, *state == State::Waiting));
        Ok(present.map(|(_, course)| course))
    }

    pub(super) fn welcome(&self, view: &View, seat: usize, token: Token) -> ServerMessage {
        let name = view.seats.all()[seat].record.seat.name.clone();
        let mut welcome = Welcome::new(seat, name, token, view.info.clone());
        welcome.url = Some(self.addresses.league_url(&view.info.settings.id));
        welcome.attempts = true;
        ServerMessage::Welcome(Box::new(welcome))
    }
}
