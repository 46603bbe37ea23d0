//! The ladder: each entrant's latest leagues with her present code.

use std::collections::{BTreeMap, BTreeSet};

use gnumber_engine::{
    contest::{Meetings, deal},
    league::Phase,
};

use super::{
    ledger::Ledger,
    records::{Bot, HostedLeague, Stage, Task},
    terms::Terms,
};
use crate::contest::{records::Group, view::HostedView};

/// A ladder league is dealt among at most this many groups' worth of entrants, which keeps a large class quick.
const GROUPS_DEALT: usize = 8;

/// By seat: the leagues that count for her, newest first, each with her points. There are at most `most`.
fn counted(ledger: &Ledger, most: usize) -> BTreeMap<usize, Vec<(&HostedLeague, i64)>> {
    let mut counted = BTreeMap::<_, Vec<_>>::new();
    for league in ledger.leagues().values().rev().filter(|league| matches!(league.stage, Stage::Ladder { .. })) {
        for (bot, points) in league.results().filter(|&(bot, _)| ledger.playing(bot.seat) == Some(bot)) {
            let hers = counted.entry(bot.seat).or_default();
            hers.extend((hers.len() < most).then_some((league, points)));
        }
    }
    counted
}

/// What anyone may see of a ledger.
pub(super) fn public_view(ledger: &Ledger, terms: &Terms) -> HostedView {
    let open = ledger.leagues().values().filter(|league| !terms.has_closed(league.stage));
    let (loose, has_leases) = (open.map(HostedLeague::group).collect(), ledger.leases().next().is_some());
    let mut view = HostedView { loose, has_leases, ..HostedView::default() };
    view.scores.extend(terms.working_bots(ledger).iter().map(|bot| (bot.seat, BTreeMap::new())));
    for (seat, leagues) in counted(ledger, terms.heats as usize) {
        for (league, points) in leagues {
            let number = league.stage.place().1 as u32;
            view.scores.entry(seat).or_default().insert(number, points as f64);
            let counts_for_nobody = || Group { entrants: vec![None; league.bots.len()], ..league.group() };
            let places = view.ladder.entry(number).or_insert_with(counts_for_nobody).entrants.iter_mut();
            for (place, _) in places.zip(&league.bots).filter(|(_, bot)| bot.is_some_and(|bot| bot.seat == seat)) {
                *place = Some(seat);
            }
        }
    }
    view
}

/// The leagues that are no longer of use: on the ladder those that count for nobody, and later all but the final's.
pub(super) fn spent_leagues(ledger: &Ledger, terms: &Terms) -> Vec<HostedLeague> {
    let counted = counted(ledger, terms.heats as usize);
    let counted = BTreeSet::from_iter(counted.values().flatten().map(|(league, _)| league.stage));
    let is_spent = |league: &&HostedLeague| match (league.stage, terms.phase) {
        (Stage::Ladder { .. }, phase) => phase != Phase::Waiting || !counted.contains(&league.stage),
        (stage, phase) => phase == Phase::Finished && !terms.has_closed(stage),
    };
    ledger.leagues().values().filter(is_spent).cloned().collect()
}

/// The next league among `bots`, or none if each has `heats` leagues, played or leased.
///
/// Whoever has the fewest comes first, so a new version is on the ladder after one league.
pub(super) fn next_league(ledger: &Ledger, bots: &[Bot], terms: &Terms) -> Option<Task> {
    let Terms { heats, group_size, seed, .. } = *terms;
    let counted = counted(ledger, heats as usize);
    let leased = Vec::from_iter(ledger.leased_tasks().filter_map(|task| match task {
        Task::League(stage, bots) => Some((*stage, bots)),
        Task::Check(_) => None,
    }));
    let leagues_of = |bot: &Bot| {
        counted.get(&bot.seat).map_or(0, Vec::len) + leased.iter().filter(|(_, bots)| bots.contains(bot)).count()
    };
    let (mut short, mut full): (Vec<Bot>, Vec<Bot>) = bots.iter().partition(|bot| leagues_of(bot) < heats as usize);
    short.sort_by_cached_key(leagues_of);
    short.truncate(GROUPS_DEALT * group_size);
    let first = short.first()?.seat;

    // Only the leagues that count for her, since her score should be against the whole class.
    let mut meetings = Meetings::default();
    for (league, _) in counted.get(&first).into_iter().flatten() {
        meetings.add(&[league.results().map(|(bot, _)| bot.seat).collect()]);
    }
    leased.iter().for_each(|(_, bots)| meetings.add(&[bots.iter().map(|bot| bot.seat).collect()]));

    let stages = ledger.leagues().keys().chain(leased.iter().map(|(stage, _)| stage));
    let number = stages.map(|stage| stage.place().1).max().unwrap_or(0) + 1;
    // Those who have enough fill the groups up: first the ones whom she has met least, and among them each in turn.
    full.sort_by_key(|bot| (meetings.between(first, bot.seat), (bot.seat + number * group_size) % bots.len()));
    let wanted = short.len().next_multiple_of(group_size);
    let present = Vec::from_iter(short.iter().chain(&full).take(wanted).map(|bot| bot.seat));
    let mut groups = deal(seed, number as u32, &present, group_size, &meetings).into_iter();
    let group = groups.find(|group| group.contains(&first))?;
    Some(Task::League(Stage::Ladder { number }, group.into_iter().filter_map(|seat| ledger.playing(seat)).collect()))
}
