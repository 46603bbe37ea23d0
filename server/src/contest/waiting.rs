//! How long a connected contest waits for players who are missing. These rules are handed the time, and do no I/O.

use std::{
    collections::{BTreeSet, HashMap},
    mem,
    time::Duration,
};

use gnumber_protocol::{Hold, LeagueInfo, Settings, State};
use tokio::time::Instant;

/// Whether enough are `there` for a missing player to be her own problem, and not an outage.
pub(super) fn is_quorum(there: usize, expected: usize, rules: &Settings) -> bool {
    there > 0 && there as f64 / expected.max(1) as f64 >= rules.quorum
}

/// Who is there, and who is waited for. A restart forgets it.
pub(super) struct Attendance {
    /// Until when each entrant who has asked for a league counts as waiting for one.
    pub(super) asked: HashMap<usize, Instant>,
    /// How long others have waited for each entrant, in the leagues that have finished.
    pub(super) waited: HashMap<usize, Duration>,
    pub(super) next_heat: HeatWait,
    /// By group of the open heat.
    pub(super) leagues: Vec<LeagueWait>,
    pub(super) heat_began: Instant,
    /// When a wait runs out, unless something else happens first.
    pub(super) wake: Option<Instant>,
}

impl Attendance {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            asked: HashMap::new(),
            waited: HashMap::new(),
            next_heat: HeatWait::new(now),
            leagues: Vec::new(),
            heat_began: now,
            wake: None,
        }
    }

    /// Gives everyone her whole wait again.
    pub(super) fn start_afresh(&mut self, now: Instant) {
        self.next_heat = HeatWait::new(now);
        self.leagues.fill_with(LeagueWait::default);
    }

    pub(super) fn wake_at(&mut self, time: Instant) {
        self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
    }

    /// The entrants who are waiting for a league.
    pub(super) fn waiting(&mut self, now: Instant) -> impl Iterator<Item = usize> {
        self.asked.retain(|_, &mut until| now < until);
        if let Some(&first_to_go) = self.asked.values().min() {
            self.wake_at(first_to_go);
        }
        self.asked.keys().copied()
    }
}

/// What to do about the next heat.
#[derive(Debug, PartialEq)]
pub(super) enum Decision {
    Deal,
    WaitUntil(Instant),
    /// Too few are there. Only a player or the organiser can change that.
    Held,
}

/// The wait for a heat's players.
pub(super) struct HeatWait {
    /// Everyone counts as seen at this time: the start, a restart, or the end of a pause or a hold.
    fresh_start: Instant,
    last_seen: HashMap<usize, Instant>,
    is_held: bool,
    was_held: bool,
    /// Whether the organiser's order to go on has found nobody there, and when the first player came after that.
    was_released_to_nobody: bool,
    first_back: Option<Instant>,
}

impl HeatWait {
    fn new(now: Instant) -> Self {
        Self {
            fresh_start: now,
            last_seen: HashMap::new(),
            is_held: false,
            was_held: false,
            was_released_to_nobody: false,
            first_back: None,
        }
    }

    pub(super) fn saw(&mut self, entrant: usize, time: Instant) {
        self.last_seen.insert(entrant, time);
    }

    /// The quorum is a share of `last_heat`. Those of them who `stayed` to its end are waited for, each until
    /// `patience_ms` after she was last seen. After a hold, the whole last heat is waited for afresh.
    pub(super) fn decide(
        &mut self,
        last_heat: &[usize],
        stayed: &[usize],
        waiting: &BTreeSet<usize>,
        rules: &Settings,
        now: Instant,
    ) -> Decision {
        let has_quorum = is_quorum(waiting.len(), last_heat.len(), rules);
        if has_quorum && mem::take(&mut self.is_held) {
            self.fresh_start = now;
            self.was_held = true;
        }
        let expected = if self.was_held { last_heat } else { stayed };
        let missing = expected.iter().filter(|entrant| !waiting.contains(entrant));
        let seen = |entrant| self.last_seen.get(entrant).map_or(self.fresh_start, |&seen| seen.max(self.fresh_start));
        let give_up = missing.map(seen).max().map(|seen| seen + Duration::from_millis(rules.patience_ms));
        if let Some(give_up) = give_up.filter(|&give_up| now < give_up) {
            return Decision::WaitUntil(give_up);
        }
        self.is_held = !has_quorum;
        self.was_held = false;
        if has_quorum { Decision::Deal } else { Decision::Held }
    }

    /// What the organiser's order to go on comes to. If it found nobody there, the first player back waits for one
    /// deadline, so that she does not get a heat to herself.
    pub(super) fn after_release(&mut self, waiting: &BTreeSet<usize>, rules: &Settings, now: Instant) -> Decision {
        if waiting.is_empty() {
            self.was_released_to_nobody = true;
            self.first_back = None;
            return Decision::Held;
        }
        let due = *self.first_back.get_or_insert(now) + Duration::from_millis(rules.deadline_ms);
        if self.was_released_to_nobody && now < due { Decision::WaitUntil(due) } else { Decision::Deal }
    }

    pub(super) fn forget_release(&mut self) {
        self.is_held = false;
        self.was_released_to_nobody = false;
        self.first_back = None;
    }
}

/// What to tell a league that waits for missing players.
#[derive(Debug, PartialEq)]
pub(super) enum LeagueOrder {
    None,
    WaitUntil(Instant),
    /// Start or resume without the missing.
    PlayOn,
    /// Nobody is left to play a number.
    Stop,
}

/// The wait of one league for its players. Left to itself, a small one would take two who quit for an outage.
#[derive(Default)]
pub(super) struct LeagueWait {
    /// The rounds that the league had played, and since when it has waited although the rest of the class is there.
    since: Option<(u64, Instant)>,
    played_on: Option<Instant>,
    /// Whether it was the organiser who had it play on.
    was_released: bool,
}

impl LeagueWait {
    pub(super) fn is_needed(league: &LeagueInfo) -> bool {
        league.state == State::Waiting || league.hold.is_some()
    }

    /// `is_class_there` says whether the contest as a whole has its quorum.
    pub(super) fn decide(
        &mut self,
        league: &LeagueInfo,
        is_class_there: bool,
        is_released: bool,
        now: Instant,
    ) -> LeagueOrder {
        let rules = &league.settings;
        if !Self::is_needed(league) || self.since.is_some_and(|(played, _)| played != league.played) {
            *self = Self::default();
        }
        if !Self::is_needed(league) {
            return LeagueOrder::None;
        }
        let a_round = Duration::from_millis(rules.deadline_ms.max(rules.pace_ms));
        if let Some(played_on) = self.played_on.filter(|_| !is_released) {
            // A round that has any number closes within one deadline of the order, or of that number.
            let give_up = played_on + 3 * a_round;
            if now < give_up {
                return LeagueOrder::WaitUntil(give_up);
            }
            return if is_class_there || self.was_released { LeagueOrder::Stop } else { LeagueOrder::None };
        }
        if !is_class_there && !is_released {
            self.since = None;
            return LeagueOrder::None;
        }
        let (_, since) = *self.since.get_or_insert((league.played, now));
        // A round that is held for want of numbers has already waited for one deadline.
        let has_waited = matches!(league.hold, Some(Hold::NoSubmissions | Hold::Quorum));
        let spent = if has_waited { a_round } else { Duration::ZERO };
        let due = since + Duration::from_millis(rules.patience_ms).saturating_sub(spent);
        if !is_released && now < due {
            return LeagueOrder::WaitUntil(due);
        }
        self.played_on = Some(now);
        self.was_released = is_released;
        LeagueOrder::PlayOn
    }
}

#[cfg(test)]
mod tests {
    use super::{Decision::*, *};

    /// The defaults: a deadline of 1 s, a patience of 15 s and a quorum of a half.
    fn league(hold: Hold) -> LeagueInfo {
        LeagueInfo { state: State::Held, hold: Some(hold), ..LeagueInfo::new(Settings::default(), "uid") }
    }

    fn clock() -> impl Fn(u64) -> Instant {
        let start = Instant::now();
        move |seconds| start + Duration::from_secs(seconds)
    }

    /// The last heat had the entrants 0 to 3.
    fn decide(wait: &mut HeatWait, stayed: &[usize], waiting: &[usize], now: Instant) -> Decision {
        wait.decide(&[0, 1, 2, 3], stayed, &waiting.iter().copied().collect(), &Settings::default(), now)
    }

    #[test]
    fn a_missing_player_is_waited_for_from_when_she_was_last_seen() {
        let at = clock();
        let mut wait = HeatWait::new(at(0));
        wait.saw(2, at(90));
        assert_eq!(decide(&mut wait, &[0, 1, 2], &[0, 1, 2], at(100)), Deal);
        assert_eq!(decide(&mut wait, &[0, 1, 2], &[0, 1], at(104)), WaitUntil(at(105)));
        assert_eq!(decide(&mut wait, &[0, 1, 2], &[0, 1], at(105)), Deal);
    }

    #[test]
    fn an_outage_holds_the_heat_and_then_stragglers_get_their_whole_wait() {
        let at = clock();
        let mut wait = HeatWait::new(at(0));
        let all = [0, 1, 2, 3];
        assert_eq!(decide(&mut wait, &all, &[0], at(14)), WaitUntil(at(15)));
        assert_eq!(decide(&mut wait, &all, &[0], at(15)), Held);
        assert_eq!(decide(&mut wait, &all, &[], at(500)), Held);
        assert_eq!(decide(&mut wait, &all, &[0, 1], at(600)), WaitUntil(at(615)));
        assert_eq!(decide(&mut wait, &all, &[0, 1, 2], at(614)), WaitUntil(at(615)));
        assert_eq!(decide(&mut wait, &all, &[0, 1, 2], at(615)), Deal);
    }

    #[test]
    fn the_first_player_back_from_an_outage_does_not_get_a_heat_to_herself() {
        let at = clock();
        let mut wait = HeatWait::new(at(0));
        assert_eq!(decide(&mut wait, &[], &[0], at(100)), Held);
        assert_eq!(decide(&mut wait, &[], &[0, 1], at(101)), WaitUntil(at(116)));
        assert_eq!(decide(&mut wait, &[], &[0, 1, 2, 3], at(102)), Deal);
    }

    #[test]
    fn an_order_to_go_on_waits_for_a_first_player_and_then_for_one_deadline() {
        let at = clock();
        let rules = Settings::default();
        assert_eq!(HeatWait::new(at(0)).after_release(&[0].into(), &rules, at(1)), Deal);
        let mut wait = HeatWait::new(at(0));
        assert_eq!(wait.after_release(&[].into(), &rules, at(1)), Held);
        assert_eq!(wait.after_release(&[0].into(), &rules, at(91)), WaitUntil(at(92)));
        assert_eq!(wait.after_release(&[0].into(), &rules, at(92)), Deal);
    }

    #[test]
    fn a_held_league_plays_on_within_the_patience_and_is_stopped_if_nobody_is_left() {
        let at = clock();
        let held = league(Hold::NoSubmissions);
        let mut wait = LeagueWait::default();
        assert_eq!(wait.decide(&held, true, false, at(0)), LeagueOrder::WaitUntil(at(14)));
        assert_eq!(wait.decide(&held, true, false, at(14)), LeagueOrder::PlayOn);
        assert_eq!(wait.decide(&held, true, false, at(16)), LeagueOrder::WaitUntil(at(17)));
        assert_eq!(wait.decide(&held, true, false, at(17)), LeagueOrder::Stop);
    }

    #[test]
    fn a_league_waits_out_an_outage_of_the_whole_class_unless_it_is_released() {
        let at = clock();
        let held = league(Hold::Store);
        let mut wait = LeagueWait::default();
        assert_eq!(wait.decide(&held, false, false, at(0)), LeagueOrder::None);
        assert_eq!(wait.decide(&held, false, false, at(900)), LeagueOrder::None);
        assert_eq!(wait.decide(&held, true, false, at(901)), LeagueOrder::WaitUntil(at(916)));
        assert_eq!(wait.decide(&held, false, true, at(915)), LeagueOrder::PlayOn);
    }
}
