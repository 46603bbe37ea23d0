use std::{io::Write, time::Duration};

use anyhow::{anyhow, ensure};
use reqwest::Method;

use crate::link::{Link, ServerFlag};

const PATIENCE: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    server: ServerFlag,
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    let link = Link::without_token(args.server.address)?;
    let server = &link.server;
    let answer = link.request(Method::GET, "/healthz").timeout(PATIENCE).send().await;
    let status = answer.map_err(|error| anyhow!("no answer from {server}: {}", anyhow!(error).root_cause()))?.status();
    ensure!(status.is_success(), "{server} answers {status}. Its log says why.");
    Ok(writeln!(std::io::stdout(), "{server} is well.")?)
}
