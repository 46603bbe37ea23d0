//! The commands that call a server as its organiser. They do all that the organiser's page does.

pub(super) mod assistant;
pub(super) mod contest;
pub(super) mod course;
mod create;
mod download;
mod grades;
mod handouts;
mod import;
pub(super) mod league;
mod orders;
mod players;
mod remote;
mod room;
mod settings;
mod shared;
mod status;
mod views;

use std::io;

/// Counts a closed pipe as success, as in `gnumber league export week-1 | head`.
fn ignore_closed_pipe(outcome: anyhow::Result<()>) -> anyhow::Result<()> {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    outcome.or_else(|error| if error.downcast_ref().is_some_and(is_closed) { Ok(()) } else { Err(error) })
}
