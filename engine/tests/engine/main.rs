//! The rules, from outside the crate.

mod closing;
mod scoring;
mod table;
