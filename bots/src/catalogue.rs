//! Every built-in bot. A new one is a file in `strategies/` and a line here.

use gnumber_sdk::Strategy;

use crate::options::{BotOption, Options};
use crate::strategies::{
    ambusher, analog, average, constant, copycat, forecaster, last, learner, level_k, median, pusher, random, spiker,
    trend, two_stage,
};

/// A built-in bot.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bot {
    /// What a spec calls it.
    pub name: &'static str,
    /// Its idea, in a line.
    pub summary: &'static str,
    /// What a spec may set, besides `count`.
    pub options: &'static [BotOption],
    pub(crate) build: fn(&Options) -> Box<dyn Strategy>,
}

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
    copycat::BOT,
    median::BOT,
    analog::BOT,
    learner::BOT,
];

/// Every built-in bot.
pub fn catalogue() -> &'static [Bot] {
    CATALOGUE
}
