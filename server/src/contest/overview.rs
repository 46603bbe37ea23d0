//! Hand-ins as a student and as the organiser see them.

use std::sync::Arc;

use gnumber_engine::{contest::Group, league::Phase};
use gnumber_protocol::{
    Refusal,
    answers::{HandInHistory, HandInLeague, HandInRow, HandIns},
};
use jiff::Timestamp;

use super::{state::ContestState, view::ContestView};

/// The leagues in a student's history.
const LEAGUES_SHOWN: usize = 100;

impl ContestView {
    /// The leagues that an entrant's code has played and that are still kept, oldest first.
    pub(crate) fn leagues_played_by(&self, seat: usize) -> Vec<&Arc<Group>> {
        let open_heats = if self.is_finished() { &[] } else { self.schedule.open_heats() };
        let groups = self.ladder.of(seat).iter().chain(self.closed_groups()).chain(open_heats.iter().flatten());
        groups.filter(|group| group.version_of(seat).is_some()).collect()
    }

    pub(crate) fn history(&self, seat: usize) -> Result<HandInHistory, Refusal> {
        self.check_is_hosted()?;
        let groups = self.leagues_played_by(seat).into_iter().rev().take(LEAGUES_SHOWN);
        let leagues = groups.map(|group| league_of(group, seat)).collect();
        let entrant = &self.entrants[seat];
        Ok(HandInHistory {
            open: self.takes_hand_ins(seat, Timestamp::now()),
            closes_at: self.deadline(seat).map(|time| time.to_string()),
            playing: entrant.playing_version(),
            versions: entrant.hand_ins.iter().rev().map(|hand_in| hand_in.shown.clone()).collect(),
            leagues,
        })
    }

    /// The latest league in which something went wrong with the version that plays.
    fn troubled_league(&self, seat: usize) -> Option<HandInLeague> {
        let playing = self.entrants[seat].playing_version()?;
        let mut leagues = self.leagues_played_by(seat).into_iter().rev().map(|group| league_of(group, seat));
        leagues.find(|league| league.version == playing && league.problem.is_some())
    }
}

fn league_of(group: &Group, seat: usize) -> HandInLeague {
    HandInLeague {
        id: group.id.clone(),
        heat: (group.heat > 0).then_some(group.heat),
        version: group.version_of(seat).unwrap_or_default(),
        score: group.score_of(seat).unwrap_or_default(),
        problem: group.result.as_ref().and_then(|result| result.problems.get(&seat).cloned()),
    }
}

impl ContestState {
    pub(crate) fn overview(&self) -> HandIns {
        let view = &self.view;
        let mut players = Vec::new();
        for (seat, entrant) in view.players() {
            let extension = view.deadline(seat).filter(|&until| Some(until) != view.closes_at());
            players.push(HandInRow {
                seat,
                name: entrant.occupant.name.clone(),
                latest: entrant.hand_ins.last().map(|hand_in| hand_in.shown.clone()),
                playing: entrant.playing_version(),
                extended_until: extension.map(|until| until.to_string()),
                troubled_league: view.troubled_league(seat),
                adds_to_final_ms: entrant.playing().and_then(|hand_in| hand_in.shown.adds_to_final_ms),
            });
        }
        HandIns {
            open: view.record.phase == Phase::Waiting,
            closes_at: view.closes_at().map(|time| time.to_string()),
            players,
            runners: self.runners.all().iter().map(|runner| runner.info.name.clone()).collect(),
            runner_problem: self.runners.problem().or_else(|| self.missing_runner()),
        }
    }
}
