//! The league that a group plays.

use std::sync::Arc;

use gnumber_engine::contest::Group;
use gnumber_protocol::{ErrorCode, Heat, Refusal, ToText, text};

use super::view::ContestView;
use crate::{
    league::{Enrolment, LeagueHandle, LeagueState},
    model::LeagueKind,
    registry::Registry,
};

impl ContestView {
    /// A group's league, not yet stored: the contest's bots, then fillers, then the entrants.
    pub(super) fn new_league(&self, group: &Group) -> Result<LeagueState, Refusal> {
        let names = Vec::from_iter(group.members().map(|seat| self.entrants[seat].occupant.name.clone()));
        let bots = gnumber_bots::contest::bots_of_group(&self.schedule, group, &names);
        let bots = bots.map_err(|error| Refusal::bad_request(error.to_text()))?;
        let mut seats = Vec::from_iter(bots.into_iter().map(|bot| Enrolment::builtin(bot.name)));
        for entrant in group.members() {
            let mut seat = Enrolment::student(self.entrants[entrant].holder.clone());
            // Someone who joins and never answers would otherwise use up the patience of every heat.
            seat.is_benched = !self.is_hosted() && self.has_left_last_league(entrant);
            seats.push(seat);
        }
        let heat = Heat::new(&*self.settings().id, group.heat, self.settings().heats);
        LeagueState::create_group(self.schedule.league(group), heat, self.record.class.clone(), seats)
    }

    fn has_left_last_league(&self, entrant: usize) -> bool {
        let mut newest_first = self.schedule.closed_heats().iter().rev().flatten();
        let last = newest_first.find(|group| group.seat_of(entrant).is_some());
        last.and_then(|group| group.result.as_ref()).is_some_and(|result| result.left.contains(&entrant))
    }

    /// A group's league, which is made if it is not there yet.
    pub(super) async fn league_of(&self, group: &Group, leagues: &Arc<Registry>) -> Result<LeagueHandle, Refusal> {
        match leagues.find(&group.id).await? {
            Some(league) if league.view().record.kind == LeagueKind::Group => Ok(league),
            Some(_) => {
                let Group { id, heat, .. } = group;
                let message =
                    text!("Another league has the id \"{id}\", which heat {heat} needs. Delete it.", id, heat);
                Err(Refusal::new(ErrorCode::Exists, message))
            }
            None => leagues.add(self.new_league(group)?).await,
        }
    }
}
