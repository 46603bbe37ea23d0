use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args, mut parser: clap::Command) -> anyhow::Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut parser, "gnumber", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
