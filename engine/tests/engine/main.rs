//! The rules, from outside the crate.

mod by_clock;
mod by_organiser;
mod closing;
mod contest;
mod scoring;
mod table;
