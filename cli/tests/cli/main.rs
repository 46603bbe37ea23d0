//! The `gnumber` binary, as its users run it.

mod serve;
mod support;
