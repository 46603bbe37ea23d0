//! The rules, from outside the crate.

mod by_clock;
mod closing;
mod contest;
mod scoring;
mod table;
