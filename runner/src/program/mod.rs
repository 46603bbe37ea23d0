//! Bots that are other programs: `cmd:` bots, `classic:` bots and hand-ins.
//!
//! A `Conversation` asks a program for its numbers, judges what comes back, and starts it again after a failure. It
//! talks to a `Process`, which is a plain one or one in the sandbox.

pub(crate) mod answer;
mod by_round;
mod classic_folder;
mod conversation;
mod explain;
mod failure;
mod launcher;
mod loading;
mod log;
mod pipes;
mod process;
mod process_tree;
mod question;
mod shell;
mod slots;
#[cfg(test)]
#[cfg(unix)]
mod tests;

pub use self::{
    classic_folder::is_classic_bot,
    failure::{Cause, Failure, Troubles},
    launcher::Launcher,
};
pub(crate) use self::{
    failure::Reporter,
    log::Log,
    process::{CommandLine, Program},
};
