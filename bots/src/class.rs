//! Opponents who behave like a real class, drawn afresh from each seed. docs/strategies.md says what such a class does.

use gnumber_sdk::{Rng, RngExt, seeded_rng};
use rand::seq::IndexedRandom;

/// Apart from the streams of a league's seats, which count up from 0.
const STREAM: u64 = 1 << 32;

/// How many seats each group has, and the specs that they are drawn from. `LOW..HIGH` is drawn too.
const GROUPS: &[(usize, &[&str])] = &[
    // Those who hold G up, and make it drift and jump.
    (1, &["pusher:chance=1,height=97..99"]),
    (2, &["wanderer:step=0.8..1.4,turn=0.005..0.015"]),
    (2, &["pusher:chance=0.15..0.25,height=30..50,noise=0.02..0.10"]),
    // Someone who thinks a step too far.
    (1, &["level-k:k=1,noise=0.00..0.10", "average:window=2..5,k=1,noise=0.00..0.10"]),
    // Those who learn.
    (1, &["learner:explore=0.05..0.30"]),
    (1, &["analog:window=30..100"]),
    // Those who follow G loosely. They take the rounds with a push, which a constant would otherwise win.
    (3, &["average:window=6..30,noise=0.10..0.25"]),
    (2, &["last:noise=0.10..0.25", "copycat:noise=0.10..0.25"]),
    // The crowd, which follows G closely.
    (1, &["trend:window=3..12,noise=0.00..0.05"]),
    (1, &["average:window=2..3,noise=0.00..0.03"]),
    (2, &["copycat:noise=0.00..0.03", "last:noise=0.00..0.02"]),
    (3, &["last:noise=0.00..0.02"]),
];

/// The specs of 20 bots. The crowd comes last.
pub(crate) fn drawn(seed: u64) -> Vec<String> {
    let mut rng = seeded_rng(seed, STREAM);
    let seats = GROUPS.iter().flat_map(|&(seats, specs)| std::iter::repeat_n(specs, seats));
    seats.map(|specs| with_values(specs.choose(&mut rng).expect("no group is empty"), &mut rng)).collect()
}

/// For each of those seats, what it is drawn from.
pub(crate) fn descriptions() -> Vec<String> {
    GROUPS.iter().flat_map(|&(seats, specs)| vec![specs.join(" or "); seats]).collect()
}

/// Draws each `LOW..HIGH`, to as many decimals as LOW has.
fn with_values(spec: &str, rng: &mut Rng) -> String {
    let mut options = Vec::new();
    for option in spec.split(',') {
        options.push(with_value(option, rng).unwrap_or_else(|| option.to_owned()));
    }
    options.join(",")
}

/// None if the option has no range.
fn with_value(option: &str, rng: &mut Rng) -> Option<String> {
    let (name, range) = option.rsplit_once('=')?;
    let (low, high) = range.split_once("..")?;
    let decimals = low.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let value: f64 = rng.random_range(low.parse().ok()?..=high.parse().ok()?);
    Some(format!("{name}={value:.decimals$}"))
}
