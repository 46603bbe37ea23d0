//! The part of the rehearsal checklist that a machine can do. It changes nothing.

mod data;
mod finding;
mod network;
mod system;
mod tools;

use std::io::{self, Write};

use anyhow::ensure;
use gnumber_server::{Database, new_token};

use self::{finding::Verdict, system::System};
use super::serve;
use crate::{programs::Programs, usage::wrong_usage};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Give it the flags that you will give to `gnumber serve`, while no server is running.\n\
                        It exits with 1 if a line says FAIL.")]
pub(crate) struct Args {
    #[command(flatten)]
    serve: serve::Args,
    #[command(flatten)]
    programs: Programs,
}

pub(crate) fn run(Args { mut serve, programs }: Args) -> anyhow::Result<()> {
    let system = System::this();
    let config = |serve: &serve::Args| serve.config(Database::Sqlite("unused".into()), new_token());
    let asked = config(&serve);
    // Students need --lan, so their address is worth knowing even if the flag was left out.
    serve.lan = true;
    let addresses = config(&serve).addresses().map_err(wrong_usage)?;

    let mut findings = Vec::from(network::ports(&asked, system));
    findings.push(network::address(&addresses.http_url, &addresses.other_hosts, system));
    findings.push(network::firewall(&asked, system));
    findings.extend([data::folder(system), data::database(&serve.database)]);
    findings.extend(tools::check(&programs.python(), serve.runner, system));

    let mut out = io::stdout().lock();
    findings.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
    let is_ready = findings.iter().all(|finding| finding.verdict != Verdict::Fail);
    ensure!(is_ready, "This machine is not ready. Fix each line that says FAIL, and run this again.");
    Ok(writeln!(out, "\nThis machine is ready. Now start the server, and open its address on a phone in the room.")?)
}
