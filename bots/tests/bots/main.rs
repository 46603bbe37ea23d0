//! The built-in bots, seen from outside.

mod baselines;
mod challenger;
mod contest_tables;
mod every_bot;
mod fields;
mod forecaster;
mod specs;
mod table;
mod two_stage;
