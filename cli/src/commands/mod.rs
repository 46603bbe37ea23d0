//! One file per command.

mod completions;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Completions(args) => completions::run(args),
        }
    }
}
