//! The built-in bots, seen from outside.

mod baselines;
mod every_bot;
mod specs;
mod table;
mod two_stage;
