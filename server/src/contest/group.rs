//! The league that a group plays, and how it follows the roster.

use std::sync::Arc;

use gnumber_engine::contest::FILLER;
use gnumber_protocol::{ErrorCode, Heat, Name, Refusal, Settings};

use super::{records::Group, state::Contest};
use crate::{
    league::{Actor, Change, Enrolment, LeagueHandle, LeagueState, builtin_entrants},
    model::LeagueKind,
};

/// Leaves room in an id for the uid's start, the heat and the group.
const ID_CHARS_KEPT: usize = 20;

/// How the id of each of a contest's leagues begins.
pub(super) fn id_start(contest: &str, uid: &str) -> String {
    format!("{contest:.ID_CHARS_KEPT$}-{uid:.6}-")
}

impl Contest {
    /// Group number `index` of a heat, for the entrants that were dealt into it.
    pub(super) fn group(&self, heat: u32, index: usize, entrants: &[usize]) -> Result<Group, Refusal> {
        let view = self.view();
        let id = format!("{}{heat}-{}", id_start(&view.record.settings.id, &self.uid), index + 1).parse()?;
        let bots = view.league_seats(&self.roster.view()) - entrants.len();
        let entrants = std::iter::repeat_n(None, bots).chain(entrants.iter().copied().map(Some)).collect();
        Ok(Group { id, entrants, scores: Vec::new() })
    }

    /// The settings of a group's league, and its seats: the contest's bots, then fillers, then the entrants.
    pub(super) fn plan(&self, group: &Group) -> Result<(Settings, Vec<Enrolment>), Refusal> {
        let (view, roster) = (self.view(), self.roster.view());
        let entrants = Vec::from_iter(group.seats().map(|(entrant, _)| &roster.seats.all()[entrant].record));
        let fillers = view.group_size(&roster) - entrants.len();
        let mut settings = view.record.settings.league.clone();
        (settings.id, settings.max_players) = (group.id.clone(), group.entrants.len());
        settings.bots.extend(vec![FILLER.to_owned(); fillers]);

        let mut bots = builtin_entrants(&settings)?;
        bots.iter_mut().rev().take(fillers).for_each(|filler| filler.name = Name::lossy("filler"));
        gnumber_bots::number_namesakes(&mut bots, &Vec::from_iter(entrants.iter().map(|seat| seat.seat.name.clone())));
        let bots = bots.into_iter().map(|bot| Enrolment::builtin(bot.name));
        Ok((settings, bots.chain(entrants.into_iter().map(|seat| Enrolment::carried(seat))).collect()))
    }

    /// A group's league, which is made if it is not there yet.
    pub(super) async fn league_of(&self, heat: u32, group: &Group) -> Result<LeagueHandle, Refusal> {
        let league = match self.leagues.find(&group.id).await? {
            Some(league) if league.view().record.kind == LeagueKind::Group => league,
            Some(_) => {
                let message =
                    format!("Another league has the id \"{}\", which heat {heat} needs. Delete it.", group.id);
                return Err(Refusal::new(ErrorCode::Exists, message));
            }
            None => {
                let ((settings, seats), contest) = (self.plan(group)?, &self.view().record.settings);
                let state = LeagueState::create_group(settings, Heat::new(&*contest.id, heat, contest.heats), seats)?;
                self.leagues.add(state).await?
            }
        };
        // The roster may have changed since the deal, or while the league was being made.
        for (entrant, seat) in group.seats() {
            self.follow_roster_in(&league, entrant, seat).await?;
        }
        Ok(league)
    }

    /// Carries an entrant's new name, her team's members, her removal or her return into each league that she has
    /// played in, starting with the one that she may be playing now.
    pub(crate) async fn follow_roster(self: &Arc<Self>, entrant: usize) -> Result<(), Refusal> {
        let (contest, view) = (Arc::clone(self), self.view());
        let follow_all = async move {
            for group in view.heats.iter().rev().flat_map(|heat| &heat.groups).chain(&view.hosted.loose) {
                let Some((_, seat)) = group.seats().find(|&(other, _)| other == entrant) else { continue };
                let follow =
                    async { contest.follow_roster_in(&contest.leagues.league(&group.id).await?, entrant, seat).await };
                // A league that is still to be made will follow by itself, and a damaged one shows nothing.
                follow.await.or_else(|refusal| if refusal.retry { Err(refusal) } else { Ok(()) })?;
            }
            Ok(())
        };
        self.roster.services().to_the_end(follow_all).await
    }

    pub(super) async fn follow_roster_in(
        &self,
        league: &LeagueHandle,
        entrant: usize,
        seat: usize,
    ) -> Result<(), Refusal> {
        let (roster, view) = (self.roster.view(), league.view());
        let (wanted, actual) = (&roster.seats.all()[entrant].record, &view.seats.all()[seat].record);
        if wanted.seat.name != actual.seat.name {
            // It fails only if a built-in bot has the name, and then she keeps her old one in this league.
            league.change(Actor::Server, Change::Rename { seat, name: wanted.seat.name.clone() }).await.ok();
        }
        let has_same_tokens =
            wanted.people.iter().map(|person| person.token).eq(actual.people.iter().map(|person| person.token));
        match (wanted.seat.removed, actual.seat.removed) {
            (true, false) => league.change(Actor::Server, Change::Remove(vec![seat])).await,
            (false, true) => league.change(Actor::Server, Change::Reinstate(seat, Enrolment::carried(wanted))).await,
            (false, false) if !has_same_tokens => {
                league.change(Actor::Server, Change::SetPeople { seat, people: wanted.people.clone() }).await
            }
            _ => Ok(()),
        }
    }
}
