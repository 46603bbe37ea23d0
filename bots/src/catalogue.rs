//! Every built-in bot. A new one is a file in `strategies/` and a line here.

use crate::bot::Bot;
use crate::strategies::{
    ambusher, analog, average, constant, copycat, forecaster, last, learner, level_k, median, pusher, random, spiker,
    trend, two_stage, wanderer,
};

static CATALOGUE: &[Bot] = &[
    two_stage::BOT,
    forecaster::BOT,
    random::BOT,
    constant::BOT,
    last::BOT,
    level_k::BOT,
    average::BOT,
    trend::BOT,
    spiker::BOT,
    pusher::BOT,
    ambusher::BOT,
    wanderer::BOT,
    copycat::BOT,
    median::BOT,
    analog::BOT,
    learner::BOT,
];

/// Every built-in bot.
pub fn catalogue() -> &'static [Bot] {
    CATALOGUE
}
