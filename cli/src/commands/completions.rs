use std::io::Write;

use clap::CommandFactory;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "gnumber", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
