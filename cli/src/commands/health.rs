use std::{io::Write, time::Duration};

use anyhow::{anyhow, ensure};
use gnumber_sdk::client::Address;

use crate::usage::wrong_usage;

const PATIENCE: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's web address
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:6180")]
    server: Address,
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run(Args { server }: Args) -> anyhow::Result<()> {
    let request = server.web_client().map_err(wrong_usage)?.get(format!("{server}/healthz")).timeout(PATIENCE);
    let answer = request.send().await;
    let status = answer.map_err(|error| anyhow!("no answer from {server}: {}", anyhow!(error).root_cause()))?.status();
    ensure!(status.is_success(), "{server} answers {status}. Its log says why.");
    Ok(writeln!(std::io::stdout(), "{server} is well.")?)
}
