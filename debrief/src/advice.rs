//! A student's figures as a few sentences, which end with one thing to try.

use gnumber_protocol::Name;

use crate::figures::{Figures, WhatIf};
use crate::league::Debrief;
use crate::what_if::Change;
use crate::words::{count, list, percent};

/// In standard deviations. Several things are tested at once, so 2 would be too few.
const BEYOND_LUCK: f64 = 2.5;
/// A number this near to G is neither too high nor too low.
const LEAST_BIAS: f64 = 0.01;
/// Missing a smaller share of the rounds is not worth mentioning as the next step.
const LEAST_MISSED: f64 = 0.05;
const ATTEND: &str = "Next: answer in every round. Your receipts or your bot's log say why you missed some.";

/// Plain sentences for her page or her terminal. `name_of` gives the display name of a seat.
pub fn advice(figures: &Figures, name_of: impl Fn(usize) -> Name) -> Vec<String> {
    if figures.played == 0 && figures.missed == 0 {
        return vec!["No round has closed yet.".to_owned()];
    }
    if figures.played == 0 {
        return vec![format!("You played none of the {}.", count(figures.missed, "round")), ATTEND.to_owned()];
    }
    let mut lines = Vec::new();
    lines.extend(aim(figures));
    lines.extend(losses(figures));
    lines.extend(near_misses(figures, name_of));
    lines.extend(what_if(figures));
    lines.push(next_step(figures));
    lines
}

impl Debrief {
    /// The [`advice`] for one of its seats.
    pub fn advice(&self, seat: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if self.first_round > 1 {
            lines.push(format!("These figures are of rounds {} to {} only.", self.first_round, self.played));
        }
        if let Some(player) = self.players.get(seat) {
            lines.extend(advice(&player.figures, |seat| self.players[seat].name.clone()));
        }
        lines
    }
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

fn aim(figures: &Figures) -> Option<String> {
    let typical = match figures.ratio_to_g? {
        ratio if ratio >= 1000.0 => "over 1000 times G".to_owned(),
        ratio if ratio >= 2.0 => format!("{ratio:.1} times G"),
        ratio if ratio >= 1.0 + LEAST_BIAS => format!("{} above G", percent(ratio - 1.0)),
        ratio if ratio > 1.0 - LEAST_BIAS => "within 1% of G".to_owned(),
        ratio if ratio >= 0.01 => format!("{} below G", percent(1.0 - ratio)),
        _ => "under a hundredth of G".to_owned(),
    };
    let verdict = match bias(figures) {
        Bias::TooHigh => "You play too high",
        Bias::TooLow => "You play too low",
        Bias::Unclear => "You are not clearly too high or too low",
    };
    let above = count(figures.above_g, "round");
    let below = figures.below_g;
    Some(format!("{verdict}: typically {typical}. You were above it in {above}, and below it in {below}."))
}

fn losses(figures: &Figures) -> Option<String> {
    let mut parts = Vec::new();
    if figures.missed > 0 {
        let late = if figures.late > 0 { format!(" ({} by answering late)", figures.late) } else { String::new() };
        let cost = count(cost_of_missing(figures).round() as u64, "point");
        parts.push(format!("You missed {}{late}, worth about {cost} at your rate.", count(figures.missed, "round")));
    }
    if figures.lost_to_spikes + figures.won_by_spikes > 0 {
        let lost = count(figures.lost_to_spikes, "win");
        let won = figures.won_by_spikes;
        parts.push(format!("Spikes, which are sudden high numbers, cost you {lost} and gave you {won}."));
    }
    if figures.farthest > 0 {
        parts.push(format!("You were farthest from G in {}, at 2 points each.", count(figures.farthest, "round")));
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}

fn cost_of_missing(figures: &Figures) -> f64 {
    (figures.missed as f64 * figures.score as f64 / figures.played as f64).max(0.0)
}

fn near_misses(figures: &Figures, name_of: impl Fn(usize) -> Name) -> Option<String> {
    if figures.near_misses == 0 {
        return None;
    }
    let rival = figures.rival().map(|rival| format!(", and {} won {} of those", name_of(rival.seat), rival.rounds));
    Some(format!("You were second nearest in {}{}.", count(figures.near_misses, "round"), rival.unwrap_or_default()))
}

fn what_if(figures: &Figures) -> Option<String> {
    let score = figures.score;
    let [lower, higher, rules @ ..] = &figures.what_if;
    // Of equal gains, `max_by_key` takes the last, and the simplest rule comes first.
    let best_rule = rules.iter().rev().max_by_key(|rule| rule.gain)?;
    let mut scores = Vec::new();
    for other in [lower, higher, best_rule] {
        scores.push(format!("{} with {}", score + other.gain, other.change.in_words()));
    }
    Some(format!("You scored {score}. It would have been {}, but the others could not have reacted.", list(scores)))
}

fn gains_beyond_luck(what_if: &WhatIf) -> bool {
    what_if.gain > 0 && what_if.gain as f64 >= BEYOND_LUCK * what_if.squares.sqrt()
}

/// The step that is worth most points, among those that stand out from luck.
fn next_step(figures: &Figures) -> String {
    let best = figures.what_if.iter().filter(|other| gains_beyond_luck(other)).max_by_key(|other| other.gain);
    let missed_share = figures.missed as f64 / (figures.missed + figures.played) as f64;
    if missed_share >= LEAST_MISSED && best.is_none_or(|best| cost_of_missing(figures) >= best.gain as f64) {
        return ATTEND.to_owned();
    }
    match best.map(|best| best.change) {
        Some(Change::Lower) => "Next: multiply your numbers by 0.9.".to_owned(),
        Some(Change::Higher) => "Next: multiply your numbers by 1.1.".to_owned(),
        Some(rule) => format!("Next: start from {}, which beats your own rule here.", rule.in_words()),
        None => step_without_a_clear_gain(figures),
    }
}

fn step_without_a_clear_gain(figures: &Figures) -> String {
    if is_clearly_more(figures.lost_to_spikes, figures.won_by_spikes) {
        return "Next: study when the spikes come, and aim higher in just those rounds.".to_owned();
    }
    // Moving toward G can cost points, because the crowd may already stand there. It is then not advised.
    let [lower, higher, ..] = &figures.what_if;
    match bias(figures) {
        Bias::TooHigh if lower.gain >= 0 => "Next: aim lower, and see whether you win more.".to_owned(),
        Bias::TooLow if higher.gain >= 0 => "Next: aim higher, and see whether you win more.".to_owned(),
        _ => format!(
            "No change tried here stands out from luck in {}. Next: try an idea of your own, over more rounds.",
            count(figures.played, "round")
        ),
    }
}
