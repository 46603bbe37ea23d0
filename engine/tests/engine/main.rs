//! The rules, from outside the crate.

mod closing;
mod contest;
mod rooms;
mod scoring;
mod table;
