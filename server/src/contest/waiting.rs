//! How long a contest waits for players who are missing. These rules are handed the time, and do no I/O.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use gnumber_protocol::{Hold, LeagueInfo, Settings, State};
use tokio::time::Instant;

/// Whether enough are `there` for a missing player to be her own problem, and not an outage.
pub(super) fn is_quorum(there: usize, expected: usize, rules: &Settings) -> bool {
    there > 0 && there as f64 / expected.max(1) as f64 >= rules.quorum
}

#[derive(Debug, PartialEq)]
pub(super) enum AtTheDoor {
    Deal,
    Wait,
    Held,
}

/// The wait for a heat's players.
pub(super) struct Gathering {
    /// Everyone counts as seen at this time: the start, a restart, or the end of a pause or a hold.
    fresh_start: Instant,
    last_seen: HashMap<usize, Instant>,
    is_held: bool,
    was_held: bool,
    /// When the organiser's order to go on last found nobody at the door.
    released_to_nobody: Option<Instant>,
}

impl Gathering {
    pub(super) fn new(now: Instant) -> Self {
        Self { fresh_start: now, last_seen: HashMap::new(), is_held: false, was_held: false, released_to_nobody: None }
    }

    pub(super) fn saw(&mut self, entrant: usize, now: Instant) {
        self.last_seen.insert(entrant, now);
    }

    /// Whether the organiser's order to go on takes effect. After an empty door it waits one deadline, so that the first
    /// player back does not get a heat to herself.
    pub(super) fn is_release_due(&mut self, at_door: &BTreeSet<usize>, rules: &Settings, now: Instant) -> bool {
        if at_door.is_empty() {
            self.released_to_nobody = Some(now);
        }
        self.released_to_nobody.is_none_or(|then| now > then + Duration::from_millis(rules.deadline_ms))
    }

    /// The quorum is a share of `last_heat`. Those of them who `stayed` to its end are waited for, each until
    /// `patience_ms` after she was last seen. Someone who vanished in her league has used some of that up already, and
    /// so does not delay the contest twice. After a hold, the whole last heat is waited for afresh.
    pub(super) fn decide(
        &mut self,
        last_heat: &[usize],
        stayed: &[usize],
        at_door: &BTreeSet<usize>,
        rules: &Settings,
        now: Instant,
    ) -> AtTheDoor {
        let has_quorum = is_quorum(at_door.len(), last_heat.len(), rules);
        if has_quorum && std::mem::take(&mut self.is_held) {
            (self.fresh_start, self.was_held) = (now, true);
        }
        let expected = if self.was_held { last_heat } else { stayed };
        let mut missing = expected.iter().filter(|entrant| !at_door.contains(entrant));
        let seen = |entrant| self.last_seen.get(entrant).map_or(self.fresh_start, |&seen| seen.max(self.fresh_start));
        if missing.any(|entrant| now < seen(entrant) + Duration::from_millis(rules.patience_ms)) {
            return AtTheDoor::Wait;
        }
        (self.is_held, self.was_held) = (!has_quorum, false);
        if has_quorum { AtTheDoor::Deal } else { AtTheDoor::Held }
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Remedy {
    /// Start or resume without the missing.
    PlayOn,
    /// Nobody is left to play a number.
    Stop,
}

/// A league that waits for missing players. Left to itself, a small one would take two who quit for an outage.
#[derive(Default)]
pub(super) struct Stall {
    /// The rounds that the league had played, and since when it has waited although the rest of the class is there.
    since: Option<(u64, Instant)>,
    played_on: Option<Instant>,
    /// Whether it was the organiser who had it play on.
    was_released: bool,
}

impl Stall {
    pub(super) fn is_stalled(league: &LeagueInfo) -> bool {
        league.state == State::Waiting || league.hold.is_some()
    }

    /// `class_is_there` says whether the contest as a whole has its quorum.
    pub(super) fn remedy(
        &mut self,
        league: &LeagueInfo,
        class_is_there: bool,
        is_released: bool,
        now: Instant,
    ) -> Option<Remedy> {
        let rules = &league.settings;
        if !Self::is_stalled(league) || self.since.is_some_and(|(played, _)| played != league.played) {
            *self = Self::default();
        }
        if !Self::is_stalled(league) {
            return None;
        }
        let a_round = Duration::from_millis(rules.deadline_ms.max(rules.pace_ms));
        if let Some(played_on) = self.played_on.filter(|_| !is_released) {
            // A round that has any number closes within one deadline of the order, or of that number.
            return (now >= played_on + 3 * a_round && (class_is_there || self.was_released)).then_some(Remedy::Stop);
        }
        if !class_is_there && !is_released {
            self.since = None;
            return None;
        }
        let (_, since) = *self.since.get_or_insert((league.played, now));
        let spent =
            if matches!(league.hold, Some(Hold::NoSubmissions | Hold::Quorum)) { a_round } else { Duration::ZERO };
        let is_due = is_released || now + spent >= since + Duration::from_millis(rules.patience_ms);
        (self.played_on, self.was_released) = (is_due.then_some(now), is_released);
        is_due.then_some(Remedy::PlayOn)
    }
}

#[cfg(test)]
mod tests {
    use super::{AtTheDoor::*, *};

    /// The defaults: a deadline of 1 s, a patience of 15 s and a quorum of a half.
    fn league(hold: Hold) -> LeagueInfo {
        let mut league = LeagueInfo::new(Settings::default(), "uid");
        (league.state, league.hold) = (State::Held, Some(hold));
        league
    }

    fn clock() -> impl Fn(u64) -> Instant {
        let start = Instant::now();
        move |seconds| start + Duration::from_secs(seconds)
    }

    #[test]
    fn a_missing_player_is_waited_for_from_when_she_was_last_seen() {
        let (at, rules) = (clock(), Settings::default());
        let mut gathering = Gathering::new(at(0));
        gathering.saw(2, at(90));
        let mut decide = |door: &[usize], time| {
            gathering.decide(&[0, 1, 2, 3], &[0, 1, 2], &door.iter().copied().collect(), &rules, at(time))
        };
        assert_eq!([decide(&[0, 1, 2], 100), decide(&[0, 1], 104), decide(&[0, 1], 105)], [Deal, Wait, Deal]);
    }

    #[test]
    fn an_outage_holds_the_door_and_then_stragglers_get_their_whole_wait() {
        let (at, rules) = (clock(), Settings::default());
        let mut gathering = Gathering::new(at(0));
        let mut decide = |door: &[usize], time| {
            gathering.decide(&[0, 1, 2, 3], &[0, 1, 2, 3], &door.iter().copied().collect(), &rules, at(time))
        };
        assert_eq!([decide(&[0], 14), decide(&[0], 15), decide(&[], 500)], [Wait, Held, Held]);
        assert_eq!([decide(&[0, 1], 600), decide(&[0, 1, 2], 614), decide(&[0, 1, 2], 615)], [Wait, Wait, Deal]);
    }

    #[test]
    fn the_first_player_back_from_an_outage_does_not_get_a_heat_to_herself() {
        let (at, rules) = (clock(), Settings::default());
        let mut gathering = Gathering::new(at(0));
        let mut decide = |door: &[usize], time| {
            gathering.decide(&[0, 1, 2, 3], &[], &door.iter().copied().collect(), &rules, at(time))
        };
        assert_eq!([decide(&[0], 100), decide(&[0, 1], 101), decide(&[0, 1, 2, 3], 102)], [Held, Wait, Deal]);
    }

    #[test]
    fn an_order_to_go_on_waits_for_a_first_player_and_then_for_one_deadline() {
        let (at, rules) = (clock(), Settings::default());
        let mut gathering = Gathering::new(at(0));
        let mut is_due =
            |door: &[usize], time| gathering.is_release_due(&door.iter().copied().collect(), &rules, at(time));
        assert_eq!([is_due(&[0], 1), is_due(&[], 90), is_due(&[0], 91), is_due(&[0], 92)], [true, false, false, true]);
    }

    #[test]
    fn a_held_league_plays_on_within_the_patience_and_is_stopped_if_nobody_is_left() {
        let (at, held, mut stall) = (clock(), league(Hold::NoSubmissions), Stall::default());
        let remedies = [0, 13, 14, 16, 17].map(|time| stall.remedy(&held, true, false, at(time)));
        assert_eq!(remedies, [None, None, Some(Remedy::PlayOn), None, Some(Remedy::Stop)]);
    }

    #[test]
    fn a_league_waits_out_an_outage_of_the_whole_class_unless_it_is_released() {
        let (at, held, mut stall) = (clock(), league(Hold::Store), Stall::default());
        let mut remedy = |is_there, is_released, time| stall.remedy(&held, is_there, is_released, at(time));
        assert_eq!([remedy(false, false, 0), remedy(false, false, 900), remedy(true, false, 901)], [None, None, None]);
        assert_eq!([remedy(true, false, 915), remedy(false, true, 915)], [None, Some(Remedy::PlayOn)]);
    }
}
