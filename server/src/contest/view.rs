//! What a contest has published. All of it is on disk.

use std::{collections::BTreeMap, sync::Arc};

use gnumber_engine::{
    contest::{Place, Scores, file, possible_scores, standings, usual_group_size},
    league::Phase,
};
use gnumber_protocol::{
    SeatStatus, State,
    answers::{ContestInfo, ContestLeague, ContestRankings, ContestStanding, Play},
};

use super::records::{ContestRecord, Excuses, Group, HeatRecord};
use crate::{
    league::{LeagueHandle, View, builtin_entrants},
    model::state_in,
};

/// A round that is not paced, on a lecture hall's Wi-Fi. It is a guess, for use until a heat has been timed.
const USUAL_ROUND_MS: u64 = 20;

#[derive(Clone)]
pub(crate) struct ContestView {
    pub(crate) record: ContestRecord,
    /// Every heat that has been dealt, in order. The last may be open, or discarded by a stop.
    pub(super) heats: Vec<Arc<HeatRecord>>,
    /// The leagues of the open heat, by group, once they have all been made.
    pub(super) leagues: Arc<[LeagueHandle]>,
    pub(crate) excuses: Arc<Excuses>,
    /// Whether it stands still because too few players are there.
    pub(super) is_held: bool,
    pub(super) hosted: Arc<HostedView>,
}

/// What hosted play adds. It is empty in a connected contest.
#[derive(Default)]
pub(super) struct HostedView {
    /// For each entrant who has a working bot: her points in the ladder's leagues that count for her, by their number.
    pub(super) scores: BTreeMap<usize, BTreeMap<u32, f64>>,
    /// The ladder's leagues by number, each with only the entrants for whom it counts.
    pub(super) ladder: BTreeMap<u32, Group>,
    /// The leagues that have been played and are in no closed heat, with all their entrants.
    pub(super) loose: Vec<Group>,
    pub(super) has_leases: bool,
}

impl ContestRecord {
    /// What anyone may see. A contest in play knows more.
    pub(super) fn info(&self, uid: &str, seats: usize) -> ContestInfo {
        let (settings, uid, state) = (self.settings.clone(), uid.to_owned(), state_in(self.phase));
        ContestInfo {
            settings,
            uid,
            state,
            played: self.played,
            seats,
            heat: None,
            held: false,
            at_door: 0,
            estimate_s: 0,
        }
    }
}

impl ContestView {
    pub(crate) fn is_finished(&self) -> bool {
        self.record.phase == Phase::Finished
    }

    pub(crate) fn closed_heats(&self) -> &[Arc<HeatRecord>] {
        &self.heats[..self.record.played as usize]
    }

    pub(crate) fn open_heat(&self) -> Option<&Arc<HeatRecord>> {
        self.heats.get(self.record.played as usize).filter(|_| !self.is_finished())
    }

    /// The closed heats, and then the open one.
    pub(crate) fn counted_heats(&self) -> impl Iterator<Item = &Arc<HeatRecord>> {
        self.closed_heats().iter().chain(self.open_heat())
    }

    pub(crate) fn group_size(&self, roster: &View) -> usize {
        self.record.settings.group_size.unwrap_or_else(|| usual_group_size(roster.seats.players().count()))
    }

    /// The seats of each league.
    pub(crate) fn league_seats(&self, roster: &View) -> usize {
        self.group_size(roster) + builtin_entrants(&self.record.settings.league).map_or(0, |bots| bots.len())
    }

    pub(super) fn estimate_s(&self) -> u64 {
        let (settings, heats) = (&self.record.settings, self.closed_heats().iter());
        let mut timed: Vec<u64> =
            heats.filter_map(|heat| heat.closed?.duration_since(heat.dealt).as_millis().try_into().ok()).collect();
        timed.sort_unstable();
        // The shorter half, because a pause or a player who quit says little about the heats to come.
        let usual = timed.get(timed.len().saturating_sub(1) / 2).copied();
        let a_heat_ms = usual.unwrap_or(settings.league.rounds * settings.league.pace_ms.max(USUAL_ROUND_MS));
        let left = if self.is_finished() { 0 } else { settings.heats - self.record.played };
        (a_heat_ms.saturating_mul(left.into())).div_ceil(1000)
    }

    pub(crate) fn places(&self, roster: &View) -> Vec<Place> {
        let seats = roster.seats.all().iter();
        let mut entrants =
            Vec::from_iter(seats.map(|seat| Scores { removed: seat.record.seat.removed, ..Scores::default() }));
        for heat in self.closed_heats() {
            for (entrant, score) in heat.groups.iter().flat_map(|group| group.entrants.iter().zip(&group.scores)) {
                if let Some(entrant) = entrant.and_then(|entrant| entrants.get_mut(entrant)) {
                    entrant.by_heat.insert(heat.number, *score as f64);
                }
            }
        }
        for &(entrant, heat) in self.excuses.keys() {
            entrants.get_mut(entrant).map(|entrant| entrant.excused.insert(heat));
        }
        standings(
            &entrants,
            self.record.played,
            possible_scores(&self.record.settings.league, self.league_seats(roster)),
        )
    }

    pub(crate) fn is_ladder(&self) -> bool {
        self.record.settings.play == Play::Hosted && self.record.phase == Phase::Waiting
    }

    pub(super) fn ladder_places(&self, roster: &View) -> Vec<Place> {
        let entrants = roster.seats.all().iter().enumerate().map(|(seat, served)| Scores {
            by_heat: self.hosted.scores.get(&seat).cloned().unwrap_or_default(),
            removed: served.record.seat.removed,
            ..Scores::default()
        });
        let possible = possible_scores(&self.record.settings.league, self.league_seats(roster));
        standings(&Vec::from_iter(entrants), 0, possible)
    }

    pub(crate) fn ladder_leagues(&self) -> impl Iterator<Item = ContestLeague> {
        let groups = self.hosted.ladder.values().filter(|_| self.is_ladder()).cloned();
        groups.map(|Group { id, entrants, .. }| ContestLeague { id, heat: 0, state: State::Finished, entrants })
    }

    /// The ladder's leagues that count for `entrant`, each with everyone who played in it.
    pub(crate) fn ladder_of(&self, entrant: usize) -> impl Iterator<Item = &Group> {
        let hers =
            self.hosted.ladder.values().filter(move |it| self.is_ladder() && it.entrants.contains(&Some(entrant)));
        hers.filter_map(|group| self.hosted.loose.iter().find(|whole| whole.id == group.id))
    }

    pub(crate) fn rankings(&self, roster: &View, places: Vec<Place>) -> ContestRankings {
        let row = |place: Place| {
            let Place { rank, seat, score, score_interval, leagues, missed, excused, tied_with_next, .. } = place;
            let served = &roster.seats.all()[seat];
            let name = served.record.public_name(seat);
            // A hand-in that works is always there to play.
            let is_hosted = self.hosted.scores.contains_key(&seat) && !served.record.seat.removed;
            let status = if is_hosted { SeatStatus::Online } else { served.status(false) };
            ContestStanding {
                rank,
                seat,
                name,
                score,
                score_interval,
                leagues,
                missed,
                excused,
                status,
                tied_with_next,
            }
        };
        let ContestRecord { settings, phase, played, .. } = &self.record;
        let rankings = places.into_iter().map(row).collect();
        ContestRankings { contest: settings.id.clone(), state: state_in(*phase), played: *played, rankings }
    }

    pub(crate) fn leagues_of(&self, heat: &HeatRecord) -> Vec<ContestLeague> {
        let state = |index: usize| match heat.closed {
            Some(_) => State::Finished,
            None => self.leagues.get(index).map_or(State::Waiting, |league| league.view().info.state),
        };
        let groups = heat.groups.iter().cloned().enumerate();
        groups
            .map(|(index, group)| ContestLeague {
                id: group.id,
                heat: heat.number,
                state: state(index),
                entrants: group.entrants,
            })
            .collect()
    }

    /// The lines of its export. Each heat's line is to be followed by the records of its leagues.
    pub(crate) fn file_lines(&self, roster: &View) -> Vec<file::Line> {
        let ContestRecord { settings, seed, played, .. } = self.record.clone();
        let entrants = roster.seats.all().iter().enumerate();
        let entrants = entrants.map(|(seat, served)| file::Entrant {
            name: served.record.public_name(seat),
            removed: served.record.seat.removed,
        });
        let contest = file::Contest {
            id: settings.id,
            seed: Some(seed),
            seed_hash: None,
            order: Vec::new(),
            group_size: self.group_size(roster),
            measure: gnumber_protocol::answers::Measure::Mean,
            seats: self.league_seats(roster),
            played,
            league: settings.league,
            entrants: entrants.collect(),
        };
        let heat = |heat: &Arc<HeatRecord>| {
            let groups =
                heat.groups.iter().cloned().map(|group| file::Group { id: group.id, entrants: group.entrants });
            file::Line::Heat(file::Heat { heat: heat.number, present: heat.present.clone(), leagues: groups.collect() })
        };
        let mut lines = vec![file::Line::Contest(Box::new(contest))];
        lines.extend(self.closed_heats().iter().map(heat));
        lines.extend(self.excuses.keys().map(|&(seat, heat)| file::Line::Excuse { seat, heat }));
        lines.push(file::Line::Standings { rankings: self.places(roster) });
        lines
    }
}
