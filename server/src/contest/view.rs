//! What a contest has published. All of it is on disk, but for who is waiting to play.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use gnumber_bots::Table;
use gnumber_engine::{
    contest::{Group, Ladder, Place, Schedule, Scores, file},
    league::Phase,
};
use gnumber_protocol::{
    Refusal, SeatStatus, State,
    answers::{ContestInfo, ContestLeague, ContestRankings, ContestSettings, ContestStanding, Play},
    text,
};

use super::{
    entrant::Entrant,
    records::{ContestRecord, Excuses, HandIn, Obstacle},
};
use crate::{
    course::Course,
    league::LeagueHandle,
    model::{secret::TokenHash, state_in},
};

/// A round that is not paced, on a lecture hall's Wi-Fi. It is a guess, for use until a league has been timed.
const USUAL_ROUND_MS: u64 = 20;

/// A copy is cheap, and shares whatever has not changed.
#[derive(Clone)]
pub(crate) struct ContestView {
    pub(crate) record: Arc<ContestRecord>,
    pub(crate) course: Arc<Course>,
    pub(crate) schedule: Arc<Schedule>,
    pub(crate) ladder: Arc<Ladder>,
    /// By seat.
    pub(crate) entrants: Arc<Vec<Arc<Entrant>>>,
    /// The seats that have not been removed.
    pub(super) by_token: Arc<HashMap<TokenHash, usize>>,
    pub(crate) excuses: Arc<Excuses>,
    /// In connected play: the leagues of the open heat, by group, once they have all been made.
    pub(super) leagues: Arc<[LeagueHandle]>,
    /// Whether it stands still because too few players are there.
    pub(super) is_held: bool,
    /// How many entrants are waiting for a league.
    pub(super) waiting: usize,
    /// Why it cannot go on, while it cannot.
    pub(super) trouble: Option<Refusal>,
}

impl ContestRecord {
    /// What anyone may see. A contest in play knows more.
    pub(super) fn info(&self, settings: ContestSettings, seed: u64, played: u32, seats: usize) -> ContestInfo {
        let notice = self.obstacle.map(|obstacle| match obstacle {
            Obstacle::MissedDeadline => {
                text!(
                    "The server could not take hand-ins when a deadline came, so they are still open. The final \
                     waits until the organiser starts it, or sets a new closing time."
                )
            }
            Obstacle::NoBots => {
                text!("Nobody has a bot that works, so the final waits. The organiser can set a new closing time.")
            }
        });
        ContestInfo {
            table: Table::of_contest(settings.clone(), seats).ok().map(|table| table.info()),
            settings,
            uid: self.uid.clone(),
            state: state_in(self.phase),
            played,
            seats,
            heat: None,
            held: false,
            at_door: 0,
            estimate_s: 0,
            seed_hash: self.seed_hash.clone(),
            seed: (self.phase == Phase::Finished).then_some(seed),
            notice,
        }
    }
}

impl ContestView {
    pub(crate) fn settings(&self) -> &ContestSettings {
        &self.schedule.settings
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.record.phase == Phase::Finished
    }

    pub(crate) fn is_hosted(&self) -> bool {
        self.settings().play == Play::Hosted
    }

    pub(crate) fn is_ladder(&self) -> bool {
        self.is_hosted() && self.record.phase == Phase::Waiting
    }

    pub(crate) fn seat_of(&self, token: TokenHash) -> Option<usize> {
        self.by_token.get(&token).copied()
    }

    /// The entrants who have not been removed, each with her seat.
    pub(crate) fn players(&self) -> impl Iterator<Item = (usize, &Entrant)> {
        self.entrants.iter().map(Arc::as_ref).enumerate().filter(|(_, entrant)| !entrant.occupant.is_removed)
    }

    /// Its leagues as one entrant meets them, with built-in bots in place of her classmates.
    pub(crate) fn table(&self) -> Table {
        let table = Table::of_contest(self.settings().clone(), self.players().count());
        table.expect("its bots were read when its schedule was made")
    }

    /// The version that plays for each of those who has one, with her seat.
    pub(super) fn working_bots(&self) -> impl Iterator<Item = (usize, &HandIn)> {
        self.players().filter_map(|(seat, entrant)| Some((seat, entrant.playing()?)))
    }

    /// The groups of the heat that connected bots are playing.
    pub(crate) fn open_heat(&self) -> Option<&[Arc<Group>]> {
        let is_played_here = !self.is_finished() && !self.is_hosted();
        self.schedule.open_heats().first().map(Vec::as_slice).filter(|_| is_played_here)
    }

    /// The closed heats, and then the open one.
    pub(crate) fn shown_heats(&self) -> impl Iterator<Item = &[Arc<Group>]> {
        self.schedule.closed_heats().iter().map(Vec::as_slice).chain(self.open_heat())
    }

    pub(crate) fn closed_groups(&self) -> impl Iterator<Item = &Arc<Group>> {
        self.schedule.closed_heats().iter().flatten()
    }

    pub(crate) fn is_excused(&self, entrant: usize, heat: u32) -> bool {
        self.excuses.contains_key(&(entrant, heat))
    }

    /// `leagues_at_once` is how many the runners can play between them.
    pub(super) fn info(&self, leagues_at_once: usize) -> ContestInfo {
        let seed = self.schedule.seed().number();
        let mut info = self.record.info(self.settings().clone(), seed, self.schedule.played(), self.entrants.len());
        if self.is_hosted() && self.record.phase == Phase::Playing && leagues_at_once == 0 {
            info.notice = Some(text!("The final waits for a runner."));
        }
        ContestInfo {
            heat: self.open_heat().map(|_| self.schedule.played() + 1),
            held: self.is_held && self.record.phase == Phase::Playing,
            table: Some(self.table().info()),
            at_door: if self.is_finished() { 0 } else { self.waiting },
            estimate_s: if self.is_finished() { 0 } else { self.estimate_ms(leagues_at_once).div_ceil(1000) },
            ..info
        }
    }

    fn estimate_ms(&self, leagues_at_once: usize) -> u64 {
        let rules = &self.settings().league;
        let guess = rules.rounds * rules.pace_ms.max(USUAL_ROUND_MS);
        let heats_left = u64::from(self.settings().heats - self.schedule.played());
        if !self.is_hosted() {
            return self.usual_heat_ms().unwrap_or(guess).saturating_mul(heats_left);
        }
        let timed = mean_ms(self.closed_groups()).or(self.record.ladder_league_ms);
        let a_league = timed.or_else(|| self.ladder_league_ms()).unwrap_or(guess);
        let bots = self.working_bots().count();
        let leagues = heats_left * bots.div_ceil(self.schedule.group_size(bots)).max(1) as u64;
        a_league.saturating_mul(leagues.div_ceil(leagues_at_once.max(1) as u64))
    }

    /// The middle of the shorter half, because a pause or a player who quit says little about the heats to come.
    fn usual_heat_ms(&self) -> Option<u64> {
        let heats = self.schedule.closed_heats().iter();
        let mut times = Vec::from_iter(heats.filter_map(|heat| heat.iter().filter_map(|group| took_ms(group)).max()));
        times.sort_unstable();
        times.get(times.len().saturating_sub(1) / 2).copied()
    }

    /// Each entrant counts once, as in the final, so a slow bot weighs as much as its share of the final's leagues.
    pub(super) fn ladder_league_ms(&self) -> Option<u64> {
        let means = Vec::from_iter(self.working_bots().filter_map(|(seat, _)| mean_ms(self.ladder.of(seat))));
        means.iter().sum::<u64>().checked_div(means.len() as u64)
    }

    /// The standings over the closed heats.
    pub(crate) fn places(&self) -> Vec<Place> {
        self.places_of(self.scores(), self.schedule.played())
    }

    /// The closed heats whose mean is an entrant's score.
    pub(super) fn counted_heats(&self, entrant: usize) -> Vec<u32> {
        self.scores()[entrant].kept_heats(self.settings().measure, self.schedule.played())
    }

    fn scores(&self) -> Vec<Scores> {
        let mut scores = self.schedule.scores(self.entrants.len());
        for &(entrant, heat) in self.excuses.keys() {
            scores.get_mut(entrant).map(|scores| scores.excused.insert(heat));
        }
        scores
    }

    fn places_of(&self, mut scores: Vec<Scores>, heats: u32) -> Vec<Place> {
        for (scores, entrant) in scores.iter_mut().zip(self.entrants.iter()) {
            scores.removed = entrant.occupant.is_removed;
        }
        self.schedule.standings(&scores, heats)
    }

    /// While a hosted contest waits, they are its ladder.
    pub(crate) fn rankings(&self) -> ContestRankings {
        let places =
            if self.is_ladder() { self.places_of(self.ladder.scores(self.entrants.len()), 0) } else { self.places() };
        let in_leagues = self.online_in_leagues();
        let mut rankings = Vec::new();
        for Place { rank, seat, score, score_interval, leagues, missed, excused, tied_with_next, .. } in places {
            let entrant = &self.entrants[seat];
            // A hand-in that works is always there to play.
            let is_online = entrant.playing().is_some() || entrant.presence.is_online() || in_leagues.contains(&seat);
            let status = match (entrant.occupant.is_removed, is_online) {
                (true, _) => SeatStatus::Removed,
                (false, true) => SeatStatus::Online,
                (false, false) => SeatStatus::Offline,
            };
            let name = entrant.public_name(seat);
            rankings.push(ContestStanding {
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
            });
        }
        let state = state_in(self.record.phase);
        ContestRankings { contest: self.settings().id.clone(), state, played: self.schedule.played(), rankings }
    }

    fn online_in_leagues(&self) -> HashSet<usize> {
        let mut online = HashSet::new();
        for (group, league) in self.open_leagues() {
            let league = league.view();
            online.extend(group.seats().filter(|&(_, seat)| league.seats.all()[seat].is_online()).map(|(it, _)| it));
        }
        online
    }

    /// Each group of the open heat with its league, once they have all been made.
    pub(super) fn open_leagues(&self) -> impl Iterator<Item = (&Arc<Group>, &LeagueHandle)> {
        self.open_heat().unwrap_or_default().iter().zip(self.leagues.iter())
    }

    /// A league of the ladder shows only the entrants for whom it counts.
    pub(crate) fn league_row(&self, group: &Group) -> ContestLeague {
        let state = match &group.result {
            Some(_) => State::Finished,
            None => self.leagues.get(group.number).map_or(State::Waiting, |league| league.view().info.state),
        };
        let counts = |entrant: &usize| group.heat > 0 || self.ladder.counts(group, *entrant);
        let entrants = group.entrants.iter().map(|entrant| entrant.filter(counts)).collect();
        ContestLeague { id: group.id.clone(), heat: group.heat, state, entrants }
    }

    /// The lines of its export. Each heat's line is to be followed by the records of its leagues.
    pub(crate) fn file_lines(&self) -> Vec<file::Line> {
        let players = self.players().count();
        let mut entrants = Vec::new();
        for (seat, entrant) in self.entrants.iter().enumerate() {
            entrants.push(file::Entrant { name: entrant.public_name(seat), removed: entrant.occupant.is_removed });
        }
        let mut lines = vec![file::Line::Contest(Box::new(file::Contest {
            id: self.settings().id.clone(),
            seed: self.is_finished().then(|| self.schedule.seed().number()),
            seed_hash: Some(self.record.seed_hash.clone()),
            order: self.schedule.order().unwrap_or_default().to_vec(),
            group_size: self.schedule.group_size(players),
            seats: self.schedule.seats(players),
            played: self.schedule.played(),
            measure: self.settings().measure,
            league: self.settings().league.clone(),
            entrants,
        }))];
        for (groups, heat) in self.schedule.closed_heats().iter().zip(1..) {
            let mut present = Vec::from_iter(groups.iter().flat_map(|group| group.members()));
            present.sort_unstable();
            let leagues =
                groups.iter().map(|group| file::Group { id: group.id.clone(), entrants: group.entrants.clone() });
            lines.push(file::Line::Heat(file::Heat { heat, present, leagues: leagues.collect() }));
        }
        lines.extend(self.excuses.keys().map(|&(seat, heat)| file::Line::Excuse { seat, heat }));
        lines.push(file::Line::Standings { rankings: self.places() });
        lines
    }
}

fn took_ms(group: &Group) -> Option<u64> {
    group.result.as_ref()?.took_ms
}

fn mean_ms<'a>(groups: impl IntoIterator<Item = &'a Arc<Group>>) -> Option<u64> {
    let times = Vec::from_iter(groups.into_iter().filter_map(|group| took_ms(group)));
    times.iter().sum::<u64>().checked_div(times.len() as u64)
}
