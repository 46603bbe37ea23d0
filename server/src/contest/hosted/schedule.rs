//! Which job of a contest comes next.

use gnumber_engine::{contest::deal, league::Phase};
use jiff::Timestamp;

use super::{
    ladder,
    ledger::Ledger,
    records::{Bot, Stage, Task, handed_in},
    terms::Terms,
};

/// The oldest hand-in of whoever has the fewest waiting, so that one student's many uploads delay nobody else.
pub(super) fn next_check(ledger: &Ledger, can_play: &dyn Fn(Bot) -> bool) -> Option<Task> {
    let unchecked = Vec::from_iter(ledger.unchecked());
    let is_free = |bot: Bot| can_play(bot) && !ledger.leased_tasks().any(|task| *task == Task::Check(bot));
    let seats = unchecked.chunk_by(|one, next| one.seat == next.seat);
    let firsts = seats.filter_map(|hers| Some((hers.len(), *hers.iter().find(|&&bot| is_free(bot))?)));
    firsts.min_by_key(|&(waiting, bot)| (waiting, handed_in(ledger.version(bot)))).map(|(_, bot)| Task::Check(bot))
}

pub(super) fn next_league(ledger: &mut Ledger, terms: &Terms, can_play: &dyn Fn(&Ledger, Bot) -> bool) -> Option<Task> {
    match terms.phase {
        Phase::Waiting => {
            let bots = Vec::from_iter(terms.working_bots(ledger).into_iter().filter(|&bot| can_play(ledger, bot)));
            ladder::next_league(ledger, &bots, terms)
        }
        Phase::Playing => (terms.closed_heats + 1..=terms.heats).find_map(|heat| {
            let groups = final_groups(ledger, terms, heat)?;
            groups.into_iter().enumerate().find_map(|(group, seats)| {
                let stage = Stage::Final { heat, group };
                let bots = Vec::from_iter(seats.into_iter().filter_map(|seat| ledger.playing(seat)));
                let is_playable = bots.iter().all(|&bot| can_play(ledger, bot));
                let task = Task::League(stage, bots);
                let is_taken = ledger.leagues().contains_key(&stage) || ledger.leased_tasks().any(|held| *held == task);
                (is_playable && !is_taken).then_some(task)
            })
        }),
        _ => None,
    }
}

/// The groups of a heat of the final. There are none while a hand-in that came in time is still unchecked.
pub(super) fn final_groups(ledger: &mut Ledger, terms: &Terms, heat: u32) -> Option<Vec<Vec<usize>>> {
    if ledger.closing().finalists.is_none() && !ledger.unchecked().any(|bot| terms.seats.contains(&bot.seat)) {
        let finalists = terms.working_bots(ledger).iter().map(|bot| bot.seat).collect();
        ledger.edit_closing(|closing| {
            (closing.finalists, closing.final_began) = (Some(finalists), Some(Timestamp::now()))
        });
    }
    let finalists = ledger.closing().finalists.clone()?;
    for next in ledger.dealt.len() as u32 + 1..=heat {
        let groups = deal(terms.seed, next, &finalists, terms.group_size, &ledger.meetings);
        ledger.meetings.add(&groups);
        ledger.dealt.push(groups);
    }
    Some(ledger.dealt[heat as usize - 1].clone())
}
