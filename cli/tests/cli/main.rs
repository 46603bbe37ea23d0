//! The `gnumber` binary, as its users run it.

mod league;
mod serve;
mod support;
mod trust;
