//! The rules, from outside the crate.

mod closing;
mod rooms;
mod scoring;
mod table;
