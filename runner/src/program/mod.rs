//! Bots that are other programs: `cmd:COMMAND` and `classic:FOLDER`. They run with the user's rights, in no sandbox.

pub(crate) mod answer;
pub(crate) mod classic;
pub(crate) mod command;
pub(crate) mod failure;
mod launcher;
mod loading;
pub(crate) mod pipes;
mod process_tree;
pub(crate) mod retries;
mod shell;
mod slots;
#[cfg(test)]
#[cfg(unix)]
mod tests;

pub use self::{
    classic::is_classic_bot,
    failure::{Cause, Failure, Troubles},
    launcher::Launcher,
};
