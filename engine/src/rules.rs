//! Scoring one round.

use gnumber_protocol::{Guess, Numbers, RoundResult, Scoring, Settings};
use rand::{Rng, RngExt};

use crate::{Distance, sum::exact_sum};

/// What the farthest number gets under classic scoring.
pub const LOSER_POINTS: i32 = -2;

/// Scores a round from every seat's numbers. A round that nobody played has no result.
pub fn settle(
    settings: &Settings,
    round: u64,
    numbers: Vec<Option<Numbers>>,
    wildcard: Option<Guess>,
) -> Option<RoundResult> {
    let players = numbers.iter().flatten().count();
    if players == 0 {
        return None;
    }
    let mut result = RoundResult::default();
    result.round = round;
    result.g = g_of(settings.factor, &numbers, wildcard);
    result.wildcard = wildcard;
    if players > 1 {
        result.winners = seats_at_extreme(&numbers, result.g, |a, b| a < b);
        if settings.scoring == Scoring::Classic {
            result.losers = seats_at_extreme(&numbers, result.g, |a, b| a > b);
        }
    }
    let prize = if settings.scoring == Scoring::Classic { i32::try_from(players).unwrap_or(i32::MAX) } else { 1 };
    result.points = vec![0; numbers.len()];
    for &seat in &result.winners {
        result.points[seat] += prize;
    }
    for &seat in &result.losers {
        result.points[seat] += LOSER_POINTS;
    }
    result.numbers = numbers;
    Some(result)
}

/// With the league's `wildcard` chance, a number uniform in (0, 100), and rounded where numbers are whole.
pub fn draw_wildcard(settings: &Settings, rng: &mut impl Rng) -> Option<Guess> {
    let is_drawn = settings.wildcard > 0.0 && rng.random::<f64>() < settings.wildcard;
    is_drawn.then(|| settings.range.nearest(100.0 * rng.random::<f64>()))
}

/// The sum is exactly rounded, so the order of the numbers cannot matter.
fn g_of(factor: f64, numbers: &[Option<Numbers>], wildcard: Option<Guess>) -> f64 {
    let all = numbers.iter().flatten().flat_map(|seat| seat.iter()).chain(wildcard.map(Guess::get));
    factor * (exact_sum(all.clone()) / all.count() as f64)
}

/// The seats that hold a number whose distance to G no other number `beats`.
fn seats_at_extreme(numbers: &[Option<Numbers>], g: f64, beats: impl Fn(Distance, Distance) -> bool) -> Vec<usize> {
    let mut extreme = None;
    let mut seats = Vec::new();
    for (seat, played) in numbers.iter().enumerate() {
        let Some(played) = played else { continue };
        let first = Distance::between(played.first(), g);
        let second = played.second().map(|number| Distance::between(number, g));
        let distance = second.filter(|&second| beats(second, first)).unwrap_or(first);
        if extreme.is_none_or(|extreme| beats(distance, extreme)) {
            extreme = Some(distance);
            seats.clear();
        }
        if extreme == Some(distance) {
            seats.push(seat);
        }
    }
    seats
}
