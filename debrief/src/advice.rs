//! A student's figures as a few sentences, which end with one thing to try.

use gnumber_protocol::{Name, Text, text};

use crate::figures::{Figures, WhatIf};
use crate::league::Debrief;
use crate::situation::{Situation, Tally};
use crate::what_if::Change;
use crate::words::percent;

/// In standard deviations. Several things are tested at once, so 2 would be too few.
const BEYOND_LUCK: f64 = 2.5;
/// A number this near to G is neither too high nor too low.
const LEAST_BIAS: f64 = 0.01;
/// Missing a smaller share of the rounds is not worth mentioning as the next step.
const LEAST_MISSED: f64 = 0.05;
/// Fewer rounds are not worth sorting into kinds.
const FEWEST_ROUNDS_FOR_KINDS: u64 = 10;

/// Plain sentences for her page or her terminal. `name_of` gives the display name of a seat.
pub fn advice(figures: &Figures, name_of: impl Fn(usize) -> Name) -> Vec<Text> {
    if figures.played == 0 && figures.missed == 0 {
        return vec![text!("No round has closed yet.")];
    }
    if figures.played == 0 {
        let count = figures.missed;
        return vec![
            text!("You did not play the {count} round." | "You played none of the {count} rounds.", count),
            attend(),
        ];
    }
    let mut lines = Vec::new();
    lines.extend(aim(figures));
    lines.extend(losses(figures));
    lines.extend(near_misses(figures, name_of));
    lines.extend(weakness(figures));
    lines.extend(what_if(figures));
    lines.push(next_step(figures));
    lines
}

impl Debrief {
    /// The [`advice`] for one of its seats.
    pub fn advice(&self, seat: usize) -> Vec<Text> {
        let mut lines = Vec::new();
        if self.first_round > 1 {
            let first = self.first_round;
            lines.push(text!("These figures are of rounds {first} to {last} only.", first, last = self.played));
        }
        if let Some(player) = self.players.get(seat) {
            lines.extend(advice(&player.figures, |seat| self.players[seat].name.clone()));
        }
        lines
    }
}

fn attend() -> Text {
    text!("Next: answer in every round. Your receipts or your bot's log say why you missed some.")
}

fn rounds(count: u64) -> Text {
    text!("{count} round" | "{count} rounds", count)
}

/// Whether two counts differ by more than a fair coin would make them.
fn is_clearly_more(more: u64, fewer: u64) -> bool {
    more > fewer && (more - fewer) as f64 >= BEYOND_LUCK * ((more + fewer) as f64).sqrt()
}

/// On which side of G her numbers are, beyond luck.
enum Bias {
    TooHigh,
    TooLow,
    Unclear,
}

fn bias(figures: &Figures) -> Bias {
    match figures.ratio_to_g.map(|ratio| ratio - 1.0) {
        Some(gap) if gap >= LEAST_BIAS && is_clearly_more(figures.above_g, figures.below_g) => Bias::TooHigh,
        Some(gap) if gap <= -LEAST_BIAS && is_clearly_more(figures.below_g, figures.above_g) => Bias::TooLow,
        _ => Bias::Unclear,
    }
}

fn aim(figures: &Figures) -> Option<Text> {
    let typical = match figures.ratio_to_g? {
        ratio if ratio >= 1000.0 => text!("over 1000 times G"),
        ratio if ratio >= 2.0 => text!("{ratio} times G", ratio = format!("{ratio:.1}")),
        ratio if ratio >= 1.0 + LEAST_BIAS => text!("{share} above G", share = percent(ratio - 1.0)),
        ratio if ratio > 1.0 - LEAST_BIAS => text!("within 1% of G"),
        ratio if ratio >= 0.01 => text!("{share} below G", share = percent(1.0 - ratio)),
        _ => text!("under a hundredth of G"),
    };
    let verdict = match bias(figures) {
        Bias::TooHigh => text!("You play too high: typically {typical}.", typical),
        Bias::TooLow => text!("You play too low: typically {typical}.", typical),
        Bias::Unclear => text!("You are not clearly too high or too low: typically {typical}.", typical),
    };
    let above = rounds(figures.above_g);
    let sides = text!("You were above it in {above}, and below it in {below}.", above, below = figures.below_g);
    Some(Text::sentences([verdict, sides]))
}

fn losses(figures: &Figures) -> Option<Text> {
    let mut sentences = Vec::new();
    if figures.missed > 0 {
        let missed = rounds(figures.missed);
        let cost = text!("{count} point" | "{count} points", count = cost_of_missing(figures).round() as u64);
        sentences.push(match figures.late {
            0 => text!("You missed {missed}, worth about {cost} at your rate.", missed, cost),
            late => {
                text!(
                    "You missed {missed} ({late} by answering late), worth about {cost} at your rate.",
                    missed,
                    late,
                    cost
                )
            }
        });
    }
    if figures.lost_to_spikes + figures.won_by_spikes > 0 {
        sentences.push(text!(
            "Spikes, which are sudden high numbers, cost you {count} win and gave you {won}."
                | "Spikes, which are sudden high numbers, cost you {count} wins and gave you {won}.",
            count = figures.lost_to_spikes,
            won = figures.won_by_spikes,
        ));
    }
    if figures.farthest > 0 {
        let rounds = rounds(figures.farthest);
        sentences.push(text!("You were farthest from G in {rounds}, at 2 points each.", rounds));
    }
    (!sentences.is_empty()).then(|| Text::sentences(sentences))
}

fn cost_of_missing(figures: &Figures) -> f64 {
    (figures.missed as f64 * figures.score as f64 / figures.played as f64).max(0.0)
}

fn near_misses(figures: &Figures, name_of: impl Fn(usize) -> Name) -> Option<Text> {
    let rounds = rounds(figures.near_misses);
    match figures.rival() {
        _ if figures.near_misses == 0 => None,
        None => Some(text!("You were second nearest in {rounds}.", rounds)),
        Some(rival) => Some(text!(
            "You were second nearest in {rounds}, and {rival} won {won} of those.",
            rounds,
            rival = name_of(rival.seat),
            won = rival.rounds,
        )),
    }
}

fn weakest(figures: &Figures) -> Option<(Situation, Tally)> {
    figures.situations.weakest().filter(|_| figures.played >= FEWEST_ROUNDS_FOR_KINDS)
}

fn weakness(figures: &Figures) -> Option<Text> {
    let (situation, tally) = weakest(figures)?;
    Some(text!(
        "You are weakest in {kind}: you won {won} of {played} ({share}), against {usual} of all your rounds.",
        kind = situation.in_words(),
        won = tally.won,
        played = tally.played,
        share = percent(tally.share_won()),
        usual = percent(figures.situations.total().share_won()),
    ))
}

fn what_if(figures: &Figures) -> Option<Text> {
    let score = figures.score;
    let [lower, higher, rules @ ..] = &figures.what_if;
    // Of equal gains, `max_by_key` takes the last, and the simplest rule comes first.
    let best_rule = rules.iter().rev().max_by_key(|rule| rule.gain)?;
    let mut scores = Vec::new();
    for other in [lower, higher, best_rule] {
        scores.push(text!("{score} with {change}", score = score + other.gain, change = other.change.in_words()));
    }
    let scores = Text::all_of(scores);
    Some(text!(
        "You scored {score}. It would have been {scores}, but the others could not have reacted.",
        score,
        scores
    ))
}

fn gains_beyond_luck(what_if: &WhatIf) -> bool {
    what_if.gain > 0 && what_if.gain as f64 >= BEYOND_LUCK * what_if.squares.sqrt()
}

/// The step that is worth most points, among those that stand out from luck.
fn next_step(figures: &Figures) -> Text {
    let best = figures.what_if.iter().filter(|other| gains_beyond_luck(other)).max_by_key(|other| other.gain);
    let missed_share = figures.missed as f64 / (figures.missed + figures.played) as f64;
    if missed_share >= LEAST_MISSED && best.is_none_or(|best| cost_of_missing(figures) >= best.gain as f64) {
        return attend();
    }
    match best.map(|best| best.change) {
        Some(Change::Lower) => text!("Next: multiply your numbers by 0.9."),
        Some(Change::Higher) => text!("Next: multiply your numbers by 1.1."),
        Some(rule) => text!("Next: start from {rule}, which beats your own rule here.", rule = rule.in_words()),
        None => step_without_a_clear_gain(figures),
    }
}

fn step_without_a_clear_gain(figures: &Figures) -> Text {
    if is_clearly_more(figures.lost_to_spikes, figures.won_by_spikes) {
        return text!("Next: study when the spikes come, and aim higher in just those rounds.");
    }
    // Moving toward G can cost points, because the crowd may already stand there. It is then not advised.
    let [lower, higher, ..] = &figures.what_if;
    match (bias(figures), weakest(figures)) {
        _ if figures.situations.total().won == figures.played => {
            text!("You won every round that you played. Next: play against stronger opponents.")
        }
        (Bias::TooHigh, _) if lower.gain >= 0 => text!("Next: aim lower, and see whether you win more."),
        (Bias::TooLow, _) if higher.gain >= 0 => text!("Next: aim higher, and see whether you win more."),
        (_, Some((situation, tally))) => text!(
            "Next: study the {kind}. You were above G in {above} of the {lost} that you did not win.",
            kind = situation.in_words(),
            above = tally.lost_above_g,
            lost = tally.played - tally.won,
        ),
        (_, None) => text!(
            "No change tried here stands out from luck in {rounds}. Next: watch the replay, and see what the winners did.",
            rounds = rounds(figures.played),
        ),
    }
}
