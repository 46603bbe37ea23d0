//! Bots as students hand them in. This is for the `gnumber` command and server, and may change in any release.
//!
//! A [`Download`] is split into each student's [`Files`]. A [`HandIn`] is such files with their bot found. Up to there,
//! nothing is run. [`Toolchains`] make it a [`Program`], which plays in a [`Sandbox`] or without one.

mod download;
mod files;
pub mod fuzz;
mod jobs;
mod language;
mod listing;
mod platforms;
mod problem;
mod program;
mod recipe;
mod recognise;
mod rust_sdk;
mod sandboxed;
mod stderr;
#[cfg(test)]
mod tests;
mod toolchains;

pub use self::{
    download::{Download, Submission},
    files::{Copy, Files},
    jobs::{Absent, Fetch, Worker},
    listing::Limits,
    problem::{Kind, Problem},
    program::Program,
    recognise::HandIn,
    stderr::Stderr,
    toolchains::Toolchains,
};
pub use crate::sandbox::Sandbox;
