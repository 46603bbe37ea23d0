//! The `gnumber` command. Results go to stdout; progress and logs go to stderr.

// These macros panic on a closed pipe. Use `say!` for stderr, and `writeln!` for stdout.
#![warn(clippy::print_stderr, clippy::print_stdout)]

mod commands;
mod double_click;
mod help;
mod lab;
mod link;
mod logs;
mod programs;
mod record_file;
mod runner;
mod saved_token;
mod signals;
mod stderr;
mod table;
mod usage;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::usage::WrongUsage;

/// A tournament server and bot kit for the G-number game.
///
/// Each round every player submits a number between 0 and 100. G is 0.618 times their mean, and the nearest player
/// scores. Start with `gnumber demo`.
#[derive(Parser)]
#[command(name = "gnumber", version, help_template = help::template())]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let is_double_click = double_click::happened();
    let cli = if is_double_click { Cli::parse_from(double_click::command_line()) } else { Cli::parse() };
    let code = match cli.command.run(Cli::command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            logs::last_words(&error);
            if is_double_click {
                double_click::keep_window_open();
            }
            if error.is::<WrongUsage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    };
    stderr::flush();
    code
}
