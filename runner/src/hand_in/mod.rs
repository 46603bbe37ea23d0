//! Bots as students hand them in.

mod download;
mod files;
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
    jobs::{Absent, Checked, Fetch, Played, PlayedSeat, Worker},
    listing::Limits,
    problem::{Kind, Problem},
    program::Program,
    recognise::HandIn,
    stderr::Stderr,
    toolchains::Toolchains,
};
