//! A student's figures as a few sentences, which end with one thing to try.

use gnumber_protocol::Name;

use super::figures::{Figures, WhatIf};
use super::league::Debrief;
use super::what_if::Change;
use super::words::{count, list, percent};

/// In standard deviations. Several things are tested at once, so 2 would be too few.
const BEYOND_LUCK: f64 = 2.5;
/// A number this near to G is neither too high nor too low.
const LEAST_BIAS: f64 = 0.01;
/// Missing a smaller share of the rounds is not worth a remedy.
const LEAST_MISSED: f64 = 0.05;
const ATTEND: &str = "Next: answer in every round. Your receipts or your bot's log say why you missed some.";

/// Plain sentences for her page or her terminal. `name_of` gives the display name of a seat.
pub fn advice(figures: &Figures, name_of: impl Fn(usize) -> Name) -> Vec<String> {
    match (figures.played, figures.missed) {
        (0, 0) => vec!["No round has closed yet.".to_owned()],
        (0, missed) => vec![format!("You played none of the {}.", count(missed, "round")), ATTEND.to_owned()],
        _ => [aim(figures), losses(figures), near_misses(figures, name_of), what_if(figures), Some(next(figures))]
            .into_iter()
            .flatten()
            .collect(),
    }
}

impl Debrief {
    /// The [`advice`] for one of its seats.
    pub fn advice(&self, seat: usize) -> Vec<String> {
        let name_of = |seat: usize| self.players[seat].name.clone();
        let mut lines = self.players.get(seat).map(|player| advice(&player.figures, name_of)).unwrap_or_default();
        if self.first_round > 1 {
            lines.insert(0, format!("These figures are of rounds {} to {} only.", self.first_round, self.played));
        }
        lines
    }
}

/// Whether two counts differ by more than a fair coin would make them.
fn is_clearly_more(more: u64, fewer: u64) -> bool {
    more > fewer && (more - fewer) as f64 >= BEYOND_LUCK * ((more + fewer) as f64).sqrt()
}

/// `Some(true)` if she is clearly too high, and `Some(false)` if too low.
fn is_too_high(Figures { ratio_to_g, above_g, below_g, .. }: &Figures) -> Option<bool> {
    let ratio = ratio_to_g.filter(|ratio| (ratio - 1.0).abs() >= LEAST_BIAS)?;
    let (more, fewer) = if ratio > 1.0 { (above_g, below_g) } else { (below_g, above_g) };
    is_clearly_more(*more, *fewer).then_some(ratio > 1.0)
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
    let verdict = match is_too_high(figures) {
        Some(true) => "You play too high",
        Some(false) => "You play too low",
        None => "You are not clearly too high or too low",
    };
    let (above, below) = (count(figures.above_g, "round"), figures.below_g);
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
        let (lost, won) = (count(figures.lost_to_spikes, "win"), figures.won_by_spikes);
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
    let rival = figures
        .rival()
        .map_or(String::new(), |(seat, rounds)| format!(", and {} won {rounds} of those", name_of(seat)));
    (figures.near_misses > 0)
        .then(|| format!("You were second nearest in {}{rival}.", count(figures.near_misses, "round")))
}

fn what_if(Figures { score, what_if, .. }: &Figures) -> Option<String> {
    let [lower, higher, rules @ ..] = what_if;
    let best_rule = rules.iter().rev().max_by_key(|rule| rule.gain)?;
    let scores =
        [lower, higher, best_rule].map(|other| format!("{} with {}", score + other.gain, other.change.in_words()));
    Some(format!("You scored {score}. It would have been {}, but the others could not have reacted.", list(scores)))
}

/// The remedy that is worth most points, among those that stand out from luck.
fn next(figures: &Figures) -> String {
    let is_clear = |other: &&WhatIf| other.gain > 0 && other.gain as f64 >= BEYOND_LUCK * other.squares.sqrt();
    let best = figures.what_if.iter().filter(is_clear).max_by_key(|other| other.gain);
    let missed_share = figures.missed as f64 / (figures.missed + figures.played) as f64;
    if missed_share >= LEAST_MISSED && best.is_none_or(|best| cost_of_missing(figures) >= best.gain as f64) {
        return ATTEND.to_owned();
    }
    let step = match (best.map(|best| best.change), is_too_high(figures)) {
        (Some(Change::Lower), _) => "multiply your numbers by 0.9".to_owned(),
        (Some(Change::Higher), _) => "multiply your numbers by 1.1".to_owned(),
        (Some(rule), _) => format!("start from {}, which beats your own rule here", rule.in_words()),
        _ if is_clearly_more(figures.lost_to_spikes, figures.won_by_spikes) => {
            "study when the spikes come, and aim higher in just those rounds".to_owned()
        }
        // Unless moving that way is known to cost points: the crowd may already stand there.
        (None, Some(true)) if figures.what_if[0].gain >= 0 => "aim lower, and see whether you win more".to_owned(),
        (None, Some(false)) if figures.what_if[1].gain >= 0 => "aim higher, and see whether you win more".to_owned(),
        _ => {
            let rounds = count(figures.played, "round");
            return format!(
                "No change tried here stands out from luck in {rounds}. Next: try an idea of your own, over more rounds."
            );
        }
    };
    format!("Next: {step}.")
}
