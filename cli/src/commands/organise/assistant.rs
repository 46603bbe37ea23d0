//! `gnumber assistant`: named tokens for teaching assistants.

use gnumber_protocol::{
    Name,
    answers::{Assistant, Assistants, NewAssistant},
};
use reqwest::Method;
use serde_json::json;

use super::{
    remote::{Kind, Options, Remote, plain},
    views::to_the_second,
};
use crate::table;

const ROUTE: &str = "/v1/assistants";

#[derive(clap::Args)]
#[command(after_help = "An assistant can do all that the organiser can, except delete and manage assistants.")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a token for an assistant, and print it with its link
    Add(Who),
    /// List the assistants
    List,
    /// End an assistant's token at once
    Revoke(Who),
}

#[derive(clap::Args)]
struct Who {
    /// The name, as the logs will show it
    name: Name,
}

pub(crate) fn run(Args { action, options }: Args) -> anyhow::Result<()> {
    let remote = Remote::new(Kind::League, options)?;
    match action {
        Action::Add(Who { name }) => {
            let made = remote.call(remote.order(Method::POST, ROUTE)?.json(&json!({"name": name})))?;
            remote.print(&made, |NewAssistant { name, token, link }| {
                let advice =
                    "Pass on the link for the page, or the token for GNUMBER_ADMIN_TOKEN. They are shown only now.";
                format!("{name} is an assistant.\nToken: {}\nLink: {}\n{advice}", plain(token.expose()), plain(&link))
            })
        }
        Action::List => remote.print(&remote.call(remote.order(Method::GET, ROUTE)?)?, |Assistants { assistants }| {
            let row = |Assistant { name, created }| vec![name.to_string(), to_the_second(&created)];
            table::columns(&["Name", "Since (UTC)"], &[0, 1], assistants.into_iter().map(row))
        }),
        Action::Revoke(Who { name }) => {
            // A name may hold a slash or a question mark.
            let (client, request) = remote.order(Method::DELETE, ROUTE)?.build_split();
            let mut request = request?;
            if let Ok(mut path) = request.url_mut().path_segments_mut() {
                path.push(&name);
            }
            let done = remote.call(reqwest::RequestBuilder::from_parts(client, request))?;
            remote.report(&done, format!("The token of {name} no longer works."))
        }
    }
}
