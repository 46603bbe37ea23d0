//! The `gnumber` binary, as its users run it.

mod bot;
mod demo;
mod faulty_link;
mod league;
mod serve;
mod support;
mod trust;
