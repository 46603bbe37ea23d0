//! One file per command.

mod completions;
mod verify;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Recompute a record, and name the first round that is wrong
    Verify(verify::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Verify(args) => verify::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
