//! Finding the token with which a server knows its runners.

use std::{env, fs};

use anyhow::Context;
use gnumber_protocol::Token;

pub(crate) const VARIABLE: &str = "GNUMBER_RUNNER_TOKEN";

/// From the environment, or else from the file of a server on this machine. That file's token goes to no other server.
pub(crate) fn find(is_on_this_machine: bool) -> anyhow::Result<Token> {
    let file = || fs::read_to_string(gnumber_sdk::client::home().ok()?.join("runner-token")).ok();
    let text = env::var(VARIABLE).ok().filter(|text| !text.trim().is_empty());
    let text = text.or_else(|| file().filter(|_| is_on_this_machine)).with_context(|| {
        format!(
            "A runner needs its server's token. Set {VARIABLE} to the same value as there, or to what is in the file \
             runner-token in the server's GNUMBER_HOME."
        )
    })?;
    Ok(Token::new(text.trim()))
}
