//! The screens of every class: what it played in round 1, and how that changed.

use gnumber_protocol::{Text, factor_text, text};

use super::screen::Screen;
use crate::charts;
use crate::depth::{self, DEPTHS};
use crate::draw::{element, legend, note};
use crate::league::{Debrief, ShownRound};
use crate::round::Round;
use crate::words::{exact, number};

/// More winners are only counted.
const MOST_WINNERS_NAMED: usize = 4;

pub(super) fn opening(debrief: &Debrief) -> Option<Screen> {
    let shown = debrief.shown.first()?;
    let round = &debrief.rounds[shown.round_index];
    let sentence = Text::sentences([mean_and_g(round, shown), winners(debrief, shown)]);
    let Some(shares) = round.depth_shares() else {
        return Some(Screen::new(round.name(), sentence, vec![charts::histogram(round, shown, None)]));
    };

    let after_steps = |steps: f64| round.anchor * libm::pow(debrief.factor, steps);
    let mut entries = Vec::new();
    for (index, share) in shares.into_iter().enumerate() {
        let depth = depth::name(index);
        let entry = match index {
            0 => text!("a legend|{depth}: {share}%", depth, share),
            _ if index == DEPTHS - 1 => text!("a legend|{depth}: {share}%", depth, share),
            _ => text!("{depth}, near {mark}: {share}%", depth, mark = number(after_steps(index as f64 - 1.0)), share),
        };
        entries.push((format!("depth-{index}"), entry));
    }
    let explained = text!(
        "Each step of reasoning multiplies by {factor}. A number counts for the nearest step, so 1.5 steps ({edge}) count as 2.",
        factor = factor_text(debrief.factor),
        edge = number(after_steps(1.5)),
    );
    let key = element("div", "marks explained").with([legend(entries), note(explained)]);
    Some(Screen::new(round.name(), sentence, vec![charts::histogram(round, shown, Some(&after_steps)), key]))
}

fn mean_and_g(round: &Round, shown: &ShownRound) -> Text {
    let count = shown.bins.iter().sum::<u32>();
    let mean = number(round.mean);
    let g = number(round.g);
    match round.wildcard {
        Some(wildcard) => text!(
            "The mean of {count} number was {mean}, so with a wildcard of {wildcard}, G was {g}."
                | "The mean of {count} numbers was {mean}, so with a wildcard of {wildcard}, G was {g}.",
            count,
            mean,
            wildcard = number(wildcard),
            g,
        ),
        None => text!(
            "The mean of {count} number was {mean}, so G was {g}."
                | "The mean of {count} numbers was {mean}, so G was {g}.",
            count,
            mean,
            g,
        ),
    }
}

fn winners(debrief: &Debrief, shown: &ShownRound) -> Text {
    let count = shown.winners.len();
    let numbers = Text::one_of(shown.winning_numbers.iter().map(|&number| exact(number)));
    if count == 0 {
        Text::default()
    } else if count > MOST_WINNERS_NAMED || debrief.players.is_empty() {
        text!(
            "Nearest was {numbers}, from {count} player." | "Nearest was {numbers}, from {count} players.",
            count,
            numbers
        )
    } else {
        let names = Text::all_of(shown.winners.iter().map(|&seat| &debrief.players[seat].name));
        text!("Nearest was {numbers}, from {names}.", names, numbers)
    }
}

pub(super) fn learning(debrief: &Debrief) -> Option<Screen> {
    let [first, .., last] = &debrief.rounds[..] else { return None };
    let middle = text!(
        "From round {first} to round {last}, the middle number went from {from} to {to}.",
        first = first.number,
        last = last.number,
        from = number(first.median),
        to = number(last.median),
    );
    let deep = first.depth_shares().zip(last.depth_shares()).map(|(from, to)| {
        text!(
            "The share at 2 steps or more went from {from}% to {to}%.",
            from = depth::two_or_more(from),
            to = depth::two_or_more(to),
        )
    });
    let mut parts = vec![charts::side_by_side(debrief)];
    if debrief.has_depths() {
        let entries = (0..DEPTHS).map(|index| (format!("depth-{index}"), depth::name(index))).collect();
        let explained = text!(
            "Steps start from the last G, or from 50 in round 1. “2+” adds up 2, 3, and 4 or more, so it begins at 1.5 steps."
        );
        parts.push(element("div", "explained").with([legend(entries), note(explained)]));
    }
    Some(Screen::new(text!("Round by round"), Text::sentences([middle].into_iter().chain(deep)), parts))
}
