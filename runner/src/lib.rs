//! Programs as bots, students' hand-ins, the sandbox, and the jobs that play them.
//!
//! A [`Launcher`] starts a `cmd:` or `classic:` bot with the user's own rights.
//!
//! A class's [`Download`] is split into each student's [`Files`]. A [`HandIn`] is such files with their bot found. Up to
//! there, nothing is run. A [`Worker`] compiles hand-ins with this machine's [`Toolchains`], and checks or plays them, in
//! a [`Sandbox`] or without one.

mod build;
pub mod fuzz;
mod hand_in;
mod program;
mod sandbox;
mod worker;

pub use build::{Inventory, Toolchains};
pub use hand_in::{Download, Files, FolderCopy, HandIn, Kind, Limits, Problem, Submission};
pub use program::{Cause, Failure, Launcher, Troubles, is_classic_bot};
pub use sandbox::Sandbox;
pub use worker::{Absent, Checked, Fetch, Played, PlayedSeat, Worker};

/// So many of a runner's jobs may go on in the place of one, while they are slow.
pub const SLOW_JOBS_A_PLACE: usize = 4;
