//! `serve --runner`. The runner is a process of its own, so the server's process never runs a student's program.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use clap::ValueEnum;
use tokio::process::Command;

use crate::{
    logs::LogFormat,
    saved_token::{ORGANISER, RUNNER},
};

const PAUSE_BEFORE_RESTART: Duration = Duration::from_secs(5);
/// A runner that cannot work, as without a sandbox, says why at every start. So its pause doubles, up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// Keeps a runner going for the server at `url`. The runner ends when its stdin closes, as that does however we end.
pub(crate) fn start(url: &str, log_format: LogFormat) -> anyhow::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["runner", "--until-stdin-closes", "--server", url]).stdin(Stdio::piped());
    command.args(log_format.to_possible_value().map(|format| format!("--log-format={}", format.get_name())));
    command
        .env(RUNNER.variable, RUNNER.find_or_create()?.token.expose())
        .env_remove(ORGANISER.variable)
        .env_remove("GNUMBER_DB");
    let mut runner = command.spawn();
    tokio::spawn(async move {
        let mut pause = PAUSE_BEFORE_RESTART;
        loop {
            let started = Instant::now();
            let ended = match &mut runner {
                Ok(runner) => {
                    // Waiting would close it.
                    let _stdin = runner.stdin.take();
                    runner.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string())
                }
                Err(error) => error.to_string(),
            };
            if started.elapsed() > LONGEST_PAUSE {
                pause = PAUSE_BEFORE_RESTART;
            }
            // After a Ctrl-C, the server ends within this first part of the pause.
            tokio::time::sleep(PAUSE_BEFORE_RESTART).await;
            tracing::warn!(
                "the runner ended ({ended}), and will be started again; hand-ins wait, and all else goes on"
            );
            tokio::time::sleep(pause - PAUSE_BEFORE_RESTART).await;
            pause = (2 * pause).min(LONGEST_PAUSE);
            runner = command.spawn();
        }
    });
    Ok(())
}
