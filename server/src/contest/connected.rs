//! Connected play: when a heat is dealt, and what its leagues are told.

use std::{collections::BTreeSet, mem, sync::Arc, time::Duration};

use gnumber_engine::{
    contest::{Group, GroupResult},
    league::{Order, Phase, SeatKind},
};
use gnumber_protocol::{Outcome, State, answers::SlowPlayer};
use tokio::time::Instant;

use super::{
    state::ContestState,
    waiting::{Decision, LeagueOrder, LeagueWait, is_quorum},
};
use crate::league::{Change, LeagueHandle, Progress, View};

/// A connection that drops tells the contest nothing. So while a league waits for players, they are counted this often.
const RECOUNT_EVERY: Duration = Duration::from_secs(1);
const SLOWEST_SHOWN: usize = 10;

impl ContestState {
    /// Does what is due in a connected contest.
    pub(super) fn advance_connected(&mut self, now: Instant) {
        let view = self.view.clone();
        for (group, league) in view.open_leagues() {
            let league = league.view();
            if group.result.is_none() && league.is_finished() {
                self.record_league(group, &league, now);
            }
        }
        let waiting = self.waiting_entrants(now);
        self.view.waiting = waiting.len();
        if self.view.open_heat().is_none() && !self.view.is_finished() {
            self.view.leagues = Arc::default();
            if self.view.record.phase == Phase::Playing {
                self.deal_when_ready(&waiting, now);
            }
        }
    }

    fn waiting_entrants(&mut self, now: Instant) -> BTreeSet<usize> {
        let waiting = self.attendance.waiting(now);
        waiting.filter(|&seat| self.view.entrants.get(seat).is_some_and(|it| !it.occupant.is_removed)).collect()
    }

    fn record_league(&mut self, group: &Group, league: &View, now: Instant) {
        let scores = (0..group.entrants.len()).map(|seat| league.standings.tally(seat).score).collect();
        let took_ms = Some((now - self.attendance.heat_began).as_millis() as u64);
        let mut result = GroupResult { scores, took_ms, ..GroupResult::default() };
        for (entrant, seat) in group.seats() {
            let seat = &league.seats.all()[seat];
            if seat.record.seat.benched || league.info.played < league.info.settings.rounds {
                result.left.push(entrant);
            }
            // Someone who vanished in her league has used up some of the patience, and must not delay the contest twice.
            let has_vanished = seat.record.receipts.usual == Outcome::Offline;
            let seen = if has_vanished { seat.presence.last_answer() } else { Some(league.published) };
            self.attendance.next_heat.saw(entrant, seen.unwrap_or(self.attendance.heat_began));
            *self.attendance.waited.entry(entrant).or_default() += seat.presence.kept_others_waiting();
        }
        self.record(Group { result: Some(result), ..group.clone() });
    }

    fn deal_when_ready(&mut self, waiting: &BTreeSet<usize>, now: Instant) {
        let view = self.view.clone();
        let mut expected = Vec::from_iter(view.players().map(|(seat, _)| seat));
        let mut left = BTreeSet::new();
        if let Some(last_heat) = view.schedule.closed_heats().last() {
            let members = BTreeSet::from_iter(last_heat.iter().flat_map(|group| group.members()));
            expected.retain(|seat| members.contains(seat));
            left.extend(last_heat.iter().flat_map(|group| &group.result).flat_map(|result| result.left.clone()));
        }
        let stayed = Vec::from_iter(expected.iter().copied().filter(|seat| !left.contains(seat)));

        let rules = &view.settings().league;
        let mut decision = self.attendance.next_heat.decide(&expected, &stayed, waiting, rules, now);
        if self.is_released && decision != Decision::Deal {
            decision = self.attendance.next_heat.after_release(waiting, rules, now);
        }
        self.view.is_held = decision == Decision::Held;
        match decision {
            Decision::Deal => {
                self.is_released = false;
                self.attendance.next_heat.forget_release();
                self.deal(&Vec::from_iter(waiting.iter().copied()));
            }
            Decision::WaitUntil(time) => self.attendance.wake_at(time),
            Decision::Held => {}
        }
    }

    /// Takes the leagues of the open heat, by group.
    pub(super) fn open_leagues(&mut self, leagues: Vec<LeagueHandle>, now: Instant) {
        self.attendance.leagues = leagues.iter().map(|_| LeagueWait::default()).collect();
        self.attendance.heat_began = now;
        self.view.leagues = leagues.into();
        self.is_news = true;
    }

    /// What the leagues of the open heat must be told now.
    pub(super) fn league_changes(&mut self, now: Instant) -> Vec<(LeagueHandle, Change)> {
        let view = self.view.clone();
        let leagues = Vec::from_iter(view.open_leagues().map(|(group, league)| (group, league, league.view())));
        let waiting = self.waiting_entrants(now);
        let mut expected = 0;
        let mut there = 0;
        for (group, _, league) in &leagues {
            for (entrant, seat) in group.seats() {
                let state = &league.seats.all()[seat].record.seat;
                if !state.removed && (!state.benched || league.info.state == State::Waiting) {
                    expected += 1;
                    there += usize::from(is_playing(league, seat) || waiting.contains(&entrant));
                }
            }
        }
        let is_class_there = is_quorum(there, expected, &view.settings().league);
        // With nobody there, the order would only end the heat's leagues where they stand. So it waits.
        let is_released = there > 0 && mem::take(&mut self.is_released);
        let is_any_waiting = leagues.iter().any(|(_, _, league)| LeagueWait::is_needed(&league.info));
        if !leagues.is_empty() {
            self.view.is_held = !is_class_there && is_any_waiting;
        }
        if is_any_waiting && view.record.phase == Phase::Playing {
            self.attendance.wake_at(now + RECOUNT_EVERY);
        }

        let mut changes = Vec::new();
        for (group, handle, league) in leagues {
            let mut change = self.alignment(&league);
            if change.is_none() && view.record.phase == Phase::Playing {
                let order =
                    self.attendance.leagues[group.number].decide(&league.info, is_class_there, is_released, now);
                change = self.change_for(order, group, &league);
            }
            changes.extend(change.map(|change| (handle.clone(), change)));
        }
        changes
    }

    /// Pauses, resumes or retimes a league that differs from the contest.
    fn alignment(&self, league: &View) -> Option<Change> {
        let wanted = &self.view.settings().league;
        let actual = &league.info.settings;
        match (self.view.record.phase, league.info.state) {
            (_, State::Finished) => None,
            (Phase::Paused, State::Running | State::Held) => Some(Change::Order(Order::Pause)),
            (Phase::Playing, State::Paused) => Some(Change::Order(Order::Resume)),
            _ if actual.pace_ms == wanted.pace_ms && actual.deadline_ms == wanted.deadline_ms => None,
            _ => Some(Change::Retime { pace_ms: Some(wanted.pace_ms), deadline_ms: Some(wanted.deadline_ms) }),
        }
    }

    fn change_for(&mut self, order: LeagueOrder, group: &Group, league: &View) -> Option<Change> {
        let has_yet_to_start = league.info.state == State::Waiting;
        let is_absent = |&(_, seat): &(usize, usize)| {
            let seat = &league.seats.all()[seat].record.seat;
            seat.kind == SeatKind::Reserved && !seat.removed
        };
        match order {
            _ if has_yet_to_start && !group.seats().any(|seat| is_absent(&seat)) => Some(Change::Order(Order::Start)),
            LeagueOrder::PlayOn if has_yet_to_start => {
                for (entrant, _) in group.seats().filter(is_absent) {
                    *self.attendance.waited.entry(entrant).or_default() += self.attendance.heat_began.elapsed();
                }
                Some(Change::StartWithoutAbsent)
            }
            LeagueOrder::PlayOn => Some(Change::Order(Order::Resume)),
            LeagueOrder::Stop => Some(Change::Order(Order::Stop)),
            LeagueOrder::WaitUntil(time) => {
                self.attendance.wake_at(time);
                None
            }
            LeagueOrder::None => None,
        }
    }

    /// Those for whom others have waited longest, since the server started.
    pub(crate) fn slowest(&self) -> Vec<SlowPlayer> {
        let mut waited = self.attendance.waited.clone();
        for (group, league) in self.view.open_leagues().filter(|(group, _)| group.result.is_none()) {
            let league = league.view();
            for (entrant, seat) in group.seats() {
                *waited.entry(entrant).or_default() += league.seats.all()[seat].presence.kept_others_waiting();
            }
        }
        let mut players = Vec::new();
        for (seat, entrant) in self.view.players() {
            let waited_ms = waited.get(&seat).map_or(0, |waited| waited.as_millis() as u64);
            if waited_ms > 0 {
                players.push(SlowPlayer { seat, name: entrant.occupant.name.clone(), waited_ms });
            }
        }
        players.sort_by_key(|player| std::cmp::Reverse(player.waited_ms));
        players.truncate(SLOWEST_SHOWN);
        players
    }
}

/// A socket stays open for a minute after its network has vanished, so in a held round only an answer counts.
fn is_playing(league: &View, seat: usize) -> bool {
    match league.info.state {
        State::Held => league.open.as_ref().is_some_and(|open| open.progress[seat] == Progress::Answered),
        State::Finished => false,
        _ => league.seats.all()[seat].is_online(),
    }
}
