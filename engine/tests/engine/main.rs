//! The rules, from outside the crate.

mod by_clock;
mod closing;
mod contest;
mod debrief;
mod scoring;
mod table;
