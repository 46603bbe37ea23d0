//! The grade sheet.

use gnumber_protocol::LeagueId;
use reqwest::Method;

use super::{download::Target, remote::Remote};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The leagues' ids
    #[arg(required = true, value_delimiter = ',', value_name = "ID")]
    ids: Vec<LeagueId>,
    #[command(flatten)]
    target: Target,
}

pub(super) fn run(remote: &Remote, Args { ids, target }: Args) -> anyhow::Result<()> {
    let ids: Vec<&str> = ids.iter().map(|id| &**id).collect();
    target.receive(remote, remote.order(Method::GET, "/v1/grades")?.query(&[("leagues", ids.join(","))]))
}
