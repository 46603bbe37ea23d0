//! Bots that are other programs: `cmd:COMMAND` and `classic:FOLDER`. They run with the user's rights, in no sandbox.

mod answer;
mod classic;
mod command;
mod failure;
mod launcher;
mod loading;
mod pipes;
mod process_tree;
mod retries;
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
