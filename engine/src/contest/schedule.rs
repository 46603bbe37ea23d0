//! The one scheduler: it deals heats, takes their leagues' results, and closes them in order.
//!
//! It does not know who plays a league. That is connected bots, a runner, or `sim`.

use std::{collections::HashSet, sync::Arc};

use gnumber_protocol::{
    Entry, LeagueId, Settings,
    answers::{ContestSettings, Measure, Play},
};

use super::{
    deal::Dealer,
    fillers::{FILLER, steady_bots},
    group::Group,
    seed::Seed,
    standings::{Place, Scores, possible_scores, standings},
};

/// What a contest is like unless its organiser says otherwise, on a server and in `sim`.
pub fn default_settings(id: LeagueId) -> ContestSettings {
    let mut league = Settings::new(id.clone());
    league.rounds = 300;
    league.pace_ms = 0;
    league.wildcard = 0.02;
    league.entry = Entry::Roster;
    ContestSettings {
        id,
        play: Play::Connected,
        heats: 20,
        group_size: None,
        min_seats: 8,
        measure: Measure::Middle,
        league,
        closes_at: None,
    }
}

/// The most entrants in a league, in a contest of this many.
pub fn group_size(settings: &ContestSettings, entrants: usize) -> usize {
    match settings.group_size {
        Some(chosen) => chosen,
        // Without steady bots, classmates alone have to make a league worth playing.
        None if settings.min_seats == 0 => (entrants / 5).clamp(4, 10),
        // Two entrants share (size − 1) ÷ (entrants − 1) of the heats. The middle half leaves out the best quarter, so
        // a friend's help in up to an eighth of them moves it little.
        None => entrants.div_ceil(8).clamp(2, 4),
    }
}

/// How many steady bots a league has beside a full group and the `bots` of the settings.
pub fn steady_seats(settings: &ContestSettings, group_size: usize, own_bots: usize) -> usize {
    settings.min_seats.saturating_sub(group_size + own_bots)
}

/// The order in which hand-ins are dealt, given each one's entrant, fingerprint and name.
///
/// It follows their code and not their seats, which differ between a server and a folder.
pub fn order_of_hand_ins<'a>(hand_ins: impl IntoIterator<Item = (usize, &'a str, &'a str)>) -> Vec<usize> {
    let mut hand_ins = Vec::from_iter(hand_ins);
    hand_ins.sort_by_key(|&(_, fingerprint, name)| (fingerprint, name));
    hand_ins.into_iter().map(|(entrant, ..)| entrant).collect()
}

/// A contest's heats. A copy is cheap, and shares whatever has not changed.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Their `group_size` is fixed by [`begin`](Self::begin).
    pub settings: ContestSettings,
    /// How many seats the `bots` of the settings take.
    own_bots: usize,
    seed: Seed,
    id_start: String,
    dealer: Option<Arc<Dealer>>,
    heats: Vec<Vec<Arc<Group>>>,
    closed: u32,
}

impl Schedule {
    /// The id of each league will be `id_start`, its heat and its group.
    pub fn new(settings: ContestSettings, own_bots: usize, seed: u64, id_start: String) -> Self {
        Self { settings, own_bots, seed: Seed::new(seed), id_start, dealer: None, heats: Vec::new(), closed: 0 }
    }

    /// Fixes the group size for this many entrants, and the order in which they are dealt.
    ///
    /// Those who are not in `order` come after the others, by seat.
    pub fn begin(&mut self, entrants: usize, order: Vec<usize>) {
        let group_size = self.group_size(entrants);
        self.settings.group_size = Some(group_size);
        self.dealer = Some(Arc::new(Dealer::new(self.seed.number(), group_size, order)));
    }

    /// After [`begin`](Self::begin), takes back the stored groups, in order, of which `closed` heats had closed.
    pub fn restore(&mut self, groups: impl IntoIterator<Item = Group>, closed: u32) {
        self.closed = closed;
        self.heats = vec![Vec::new(); closed as usize];
        for group in groups {
            let heat = group.heat as usize;
            self.heats.resize(self.heats.len().max(heat), Vec::new());
            self.heats[heat - 1].push(Arc::new(group));
        }
        self.remember_meetings();
    }

    fn remember_meetings(&mut self) {
        let Some(dealer) = self.dealer.as_mut().map(Arc::make_mut) else { return };
        dealer.forget_meetings();
        for heat in &self.heats {
            dealer.remember(&Vec::from_iter(heat.iter().map(|group| group.members().collect())));
        }
    }

    /// The order that was given to [`begin`](Self::begin). None before that.
    pub fn order(&self) -> Option<&[usize]> {
        self.dealer.as_deref().map(Dealer::order)
    }

    /// Keep it secret until the contest has finished.
    pub fn seed(&self) -> &Seed {
        &self.seed
    }

    /// The most entrants in a league. Until it is fixed, it depends on how many there are.
    pub fn group_size(&self, entrants: usize) -> usize {
        group_size(&self.settings, entrants)
    }

    /// The seats of every league, with its built-in bots.
    pub fn seats(&self, entrants: usize) -> usize {
        (self.group_size(entrants) + self.own_bots).max(self.settings.min_seats)
    }

    /// How many of a league's first seats the `bots` of the settings take. The other built-in bots are fillers.
    pub fn own_bots(&self) -> usize {
        self.own_bots
    }

    /// The least and the most points that one league can give.
    pub fn possible_scores(&self, entrants: usize) -> [f64; 2] {
        possible_scores(&self.settings.league, self.seats(entrants))
    }

    /// Whether it has begun, and has a heat left to deal.
    pub fn can_deal(&self) -> bool {
        self.dealer.is_some() && self.heats.len() < self.settings.heats as usize
    }

    /// Deals the next heat among `present`, and returns its groups. Earlier heats may still be open.
    ///
    /// There are none if nobody is present, or if it [cannot deal](Self::can_deal).
    pub fn deal(&mut self, present: &[usize]) -> Vec<Arc<Group>> {
        let heat = self.heats.len() as u32 + 1;
        let is_due = self.can_deal() && !present.is_empty();
        let Some(dealer) = self.dealer.as_mut().filter(|_| is_due) else { return Vec::new() };
        let dealt = Arc::make_mut(dealer).deal(heat, present);
        let mut groups = Vec::new();
        for (number, members) in dealt.iter().enumerate() {
            groups.push(Arc::new(self.group(heat, number, members, present.len())));
        }
        self.heats.push(groups.clone());
        groups
    }

    /// Takes back the first heat that lacks one of `present`, and all later ones, and returns their groups.
    ///
    /// Results never change, so every heat stays up to the last one in which a league has been played.
    pub fn take_back_heats_without(&mut self, present: &[usize]) -> Vec<Arc<Group>> {
        let has_result = |heat: &Vec<Arc<Group>>| heat.iter().any(|group| group.result.is_some());
        let lacks_someone = |heat: &Vec<Arc<Group>>| {
            let dealt = HashSet::<usize>::from_iter(heat.iter().flat_map(|group| group.members()));
            present.iter().any(|entrant| !dealt.contains(entrant))
        };
        let begun = self.closed as usize + self.open_heats().iter().rposition(has_result).map_or(0, |last| last + 1);
        let Some(complete) = self.heats[begun..].iter().position(lacks_someone) else { return Vec::new() };
        let taken_back = self.heats.split_off(begun + complete);
        self.remember_meetings();
        taken_back.concat()
    }

    /// A league for `members`, in a contest of this many `entrants`. It is in no heat unless it was dealt.
    ///
    /// # Panics
    /// If `id_start` is not the start of a league's id.
    pub fn group(&self, heat: u32, number: usize, members: &[usize], entrants: usize) -> Group {
        let id = format!("{}{heat}-{}", self.id_start, number + 1);
        let id = id.parse().expect("the start of an id leaves room for a heat and a group");
        let mut seats = vec![None; self.seats(entrants) - members.len()];
        seats.extend(members.iter().copied().map(Some));
        Group { heat, number, id, entrants: seats, result: None }
    }

    /// The settings of a group's league. Fillers bring it up to size, because wins come cheaper in a smaller one.
    pub fn league(&self, group: &Group) -> Settings {
        let mut settings = self.settings.league.clone();
        settings.id = group.id.clone();
        settings.max_players = group.entrants.len();
        let members = group.members().count();
        let free_seats = group.entrants.len() - members - self.own_bots;
        let full_group = self.settings.group_size.unwrap_or(members);
        let steady = steady_seats(&self.settings, full_group, self.own_bots).min(free_seats);
        settings.bots.extend(steady_bots(steady, self.seed.of_steady_bots(group.heat, group.number)));
        settings.bots.extend(vec![FILLER.to_owned(); free_seats - steady]);
        settings
    }

    /// Takes a dealt group that now has its result, and closes the heats that are then complete.
    pub fn record(&mut self, group: Group) {
        let heat = group.heat as usize - 1;
        let number = group.number;
        self.heats[heat][number] = Arc::new(group);
        while self.open_heats().first().is_some_and(|heat| heat.iter().all(|group| group.result.is_some())) {
            self.closed += 1;
        }
    }

    /// How many heats have closed.
    pub fn played(&self) -> u32 {
        self.closed
    }

    /// Whether every heat has closed.
    pub fn is_complete(&self) -> bool {
        self.closed >= self.settings.heats
    }

    /// The groups of each heat that has closed, from heat 1 on.
    pub fn closed_heats(&self) -> &[Vec<Arc<Group>>] {
        &self.heats[..self.closed as usize]
    }

    /// The groups of each heat that has been dealt and has not closed.
    pub fn open_heats(&self) -> &[Vec<Arc<Group>>] {
        &self.heats[self.closed as usize..]
    }

    /// The groups that have been dealt and have no result.
    pub fn unplayed(&self) -> impl Iterator<Item = &Arc<Group>> {
        self.open_heats().iter().flatten().filter(|group| group.result.is_none())
    }

    /// For each of this many entrants, her points in the closed heats.
    pub fn scores(&self, entrants: usize) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); entrants];
        for group in self.closed_heats().iter().flatten() {
            for entrant in group.members().filter(|&entrant| entrant < entrants) {
                let points = group.score_of(entrant).unwrap_or_default();
                scores[entrant].by_heat.insert(group.heat, points as f64);
            }
        }
        scores
    }

    /// The standings, best first, by the contest's measure. `entrants` is by seat.
    ///
    /// Each of the first `closed_heats` counts as 0 for someone who had no league in it. A ladder has no heats to miss: it
    /// passes 0, and numbers each entrant's leagues as it likes.
    pub fn standings(&self, entrants: &[Scores], closed_heats: u32) -> Vec<Place> {
        let playing = entrants.iter().filter(|entrant| !entrant.removed).count();
        standings(self.settings.measure, entrants, closed_heats, self.possible_scores(playing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::GroupResult;

    fn schedule(order: Vec<usize>) -> Schedule {
        let settings = ContestSettings { heats: 3, group_size: Some(2), ..default_settings("cup".parse().unwrap()) };
        let mut schedule = Schedule::new(settings, 0, 7, "cup-".to_owned());
        schedule.begin(5, order);
        schedule
    }

    fn played(group: &Group) -> Group {
        let scores = vec![1; group.entrants.len()];
        Group { result: Some(GroupResult { scores, ..GroupResult::default() }), ..group.clone() }
    }

    fn members(groups: &[Arc<Group>]) -> Vec<Vec<usize>> {
        groups.iter().map(|group| group.members().collect()).collect()
    }

    fn begun(settings: ContestSettings, entrants: usize) -> Schedule {
        let mut schedule = Schedule::new(settings, 0, 7, "cup-".to_owned());
        schedule.begin(entrants, Vec::new());
        schedule
    }

    #[test]
    fn by_default_a_few_students_meet_in_leagues_of_eight() {
        for (entrants, group_size) in [(2, 2), (12, 2), (16, 2), (17, 3), (24, 3), (25, 4), (40, 4), (120, 4)] {
            let schedule = begun(default_settings("cup".parse().unwrap()), entrants);
            assert_eq!(schedule.settings.group_size, Some(group_size), "{entrants}");
            assert_eq!(schedule.seats(entrants), 8);
        }
    }

    #[test]
    fn all_groups_of_a_heat_meet_the_same_steady_bots_and_the_next_heat_others() {
        let class = Vec::from_iter(0..39);
        let mut schedule = begun(default_settings("cup".parse().unwrap()), class.len());
        let first = schedule.deal(&class);
        let second = schedule.deal(&class);
        let steady = schedule.league(&first[0]).bots;
        let kinds = Vec::from_iter(steady.iter().filter_map(|spec| spec.split(':').next()));
        assert_eq!(kinds, ["average", "last", "average", "spiker"]);
        assert_eq!(schedule.league(&first[1]).bots, steady);
        assert_eq!(schedule.league(&first[9]).bots, [steady.clone(), vec![FILLER.to_owned()]].concat());
        assert_ne!(schedule.league(&second[0]).bots, steady);
    }

    #[test]
    fn a_contest_that_was_stored_without_a_measure_keeps_its_mean_groups_and_fillers() {
        let mut stored = serde_json::json!(default_settings("cup".parse().unwrap()));
        stored.as_object_mut().unwrap().retain(|key, _| key != "measure" && key != "min_seats");
        let class = Vec::from_iter(0..26);
        let mut schedule = begun(serde_json::from_value(stored).unwrap(), class.len());
        assert_eq!(schedule.settings.measure, Measure::Mean);
        assert_eq!(schedule.seats(class.len()), 5);
        let groups = schedule.deal(&class);
        assert!(schedule.league(&groups[0]).bots.is_empty());
        assert_eq!(schedule.league(&groups[5]).bots, [FILLER]);
    }

    #[test]
    fn heats_close_in_order_whichever_league_ends_first() {
        let mut schedule = schedule(Vec::new());
        let first = schedule.deal(&[0, 1, 2, 3]);
        for group in schedule.deal(&[0, 1, 2, 3]) {
            schedule.record(played(&group));
        }
        schedule.record(played(&first[1]));
        assert_eq!(schedule.played(), 0);
        schedule.record(played(&first[0]));
        assert_eq!(schedule.played(), 2);
        assert!(schedule.deal(&[]).is_empty(), "a heat without entrants would give everyone 0");
        assert_eq!(schedule.deal(&[0]).len(), 1);
        assert!(!schedule.can_deal());
    }

    #[test]
    fn heats_that_were_taken_back_leave_no_trace_in_the_deal() {
        let everyone = [0, 1, 2, 3, 4];
        let mut undisturbed = schedule(Vec::new());
        undisturbed.deal(&everyone);
        let mut disturbed = undisturbed.clone();
        let without_one = [disturbed.deal(&everyone[1..]), disturbed.deal(&everyone[1..])].concat();
        assert!(disturbed.take_back_heats_without(&everyone[1..]).is_empty());
        assert_eq!(disturbed.take_back_heats_without(&everyone), without_one);
        for _ in 0..2 {
            assert_eq!(disturbed.deal(&everyone), undisturbed.deal(&everyone));
        }
    }

    #[test]
    fn no_heat_is_taken_back_up_to_the_last_result() {
        let mut schedule = schedule(Vec::new());
        let heats = [(); 3].map(|()| schedule.deal(&[1, 2, 3, 4]));
        schedule.record(played(&heats[1][0]));
        assert_eq!(schedule.take_back_heats_without(&[0, 1, 2, 3, 4]), heats[2]);
        assert_eq!(schedule.open_heats().len(), 2);
    }

    #[test]
    fn the_same_hand_ins_meet_whatever_their_seats() {
        let mut by_name = schedule(vec![0, 1, 2, 3, 4]);
        let mut backwards = schedule(vec![4, 3, 2, 1, 0]);
        for _ in 0..3 {
            let mut mirrored = members(&backwards.deal(&[0, 1, 2, 3, 4]));
            for entrant in mirrored.iter_mut().flatten() {
                *entrant = 4 - *entrant;
            }
            assert_eq!(members(&by_name.deal(&[0, 1, 2, 3, 4])), mirrored);
        }
    }

    #[test]
    fn a_restored_schedule_deals_on_as_the_first_would_have() {
        let mut first = schedule(vec![3, 1, 2]);
        let groups = [first.deal(&[1, 2, 3]), first.deal(&[0, 1, 2, 3, 4])].concat();
        let mut restored = schedule(vec![3, 1, 2]);
        restored.restore(groups.iter().map(|group| Group::clone(group)), 0);
        assert_eq!(restored.deal(&[0, 1, 2, 3, 4]), first.deal(&[0, 1, 2, 3, 4]));
    }
}
