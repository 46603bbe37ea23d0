//! The list of commands in `gnumber --help`, grouped by who needs them. clap itself can only list them flat.

use clap::{Command, Subcommand};

use crate::commands;

const GROUPS: [(&str, &[&str]); 4] = [
    ("Start here", &["demo", "serve", "doctor"]),
    ("Run a class", &["course", "league", "contest", "assistant", "debrief", "verify"]),
    ("Write a bot", &["new", "bot", "sim", "compare", "backtest", "hand-in"]),
    ("Host a server", &["runner", "backup", "health", "bench"]),
];
/// The heading of the commands that are in no group, so that a new command is never left out.
const OTHERS: &str = "Other";

pub(crate) fn template() -> String {
    let root = commands::Command::augment_subcommands(Command::new("gnumber"));
    let header = root.get_styles().get_header();
    let literal = root.get_styles().get_literal();
    let shown = || root.get_subcommands().filter(|command| !command.is_hide_set());
    let width = shown().map(|command| command.get_name().len()).max().unwrap_or_default();

    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for heading in GROUPS.iter().map(|(heading, _)| *heading).chain([OTHERS]) {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for command in shown().filter(|command| heading_of(command.get_name()) == heading) {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template + &format!("\n{header}Options:{header:#}\n{{options}}\n\n`gnumber COMMAND --help` explains a command.")
}

fn heading_of(name: &str) -> &'static str {
    GROUPS.iter().find(|(_, names)| names.contains(&name)).map_or(OTHERS, |(heading, _)| heading)
}
