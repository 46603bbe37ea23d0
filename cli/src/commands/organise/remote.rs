//! Calling the server as the organiser, and printing its answers.

use std::{fmt, io::Write};

use anyhow::{Context, anyhow, bail};
use gnumber_protocol::{ErrorCode, LeagueId, Refusal, steers_text};
use gnumber_sdk::client::Address;
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::{organiser_token, usage::wrong_usage};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The server's web address
    #[arg(long, global = true, value_name = "URL", default_value = "http://127.0.0.1:6180", display_order = 100)]
    server: Address,
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

pub(super) struct Remote {
    pub(super) kind: Kind,
    server: Address,
    client: reqwest::Client,
    runtime: Runtime,
    pub(super) wants_json: bool,
}

/// What the command is about. Most routes are alike for both.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    League,
    #[expect(dead_code)]
    Contest,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::League { "league" } else { "contest" })
    }
}

/// Text from the server, safe for a terminal.
pub(super) fn plain(text: &str) -> String {
    text.replace(steers_text, "\u{fffd}")
}

impl Remote {
    pub(super) fn new(kind: Kind, Options { server, json }: Options) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { kind, client: server.web_client().map_err(wrong_usage)?, server, runtime, wants_json: json })
    }

    /// The path of one of a league's or a contest's routes.
    pub(super) fn route(&self, id: &LeagueId, rest: &str) -> String {
        format!("/v1/{}s/{id}{rest}", self.kind)
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.server)
    }

    /// A request that anyone may make.
    pub(super) fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(self.url(path))
    }

    /// A request with the organiser's token.
    pub(super) fn order(&self, method: Method, path: &str) -> anyhow::Result<RequestBuilder> {
        let organiser = organiser_token::find()?.context(
            "there is no organiser's token on this machine. Start `gnumber serve` here, or set GNUMBER_ADMIN_TOKEN \
             to the server's token.",
        )?;
        Ok(self.client.request(method, self.url(path)).bearer_auth(organiser.token.expose()))
    }

    pub(super) fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> anyhow::Result<T> {
        self.runtime.block_on(async { self.send(request).await?.json().await.with_context(|| self.not_ours()) })
    }

    /// Copies the answer to `out` as it comes, and returns its size.
    pub(super) fn copy(&self, request: RequestBuilder, out: &mut impl Write) -> anyhow::Result<usize> {
        self.runtime.block_on(async {
            let (mut response, mut size) = (self.send(request).await?, 0);
            while let Some(chunk) = response.chunk().await.context("the download was cut off; try again")? {
                out.write_all(&chunk)?;
                size += chunk.len();
            }
            out.flush()?;
            Ok(size)
        })
    }

    async fn send(&self, request: RequestBuilder) -> anyhow::Result<Response> {
        let response = request.send().await.map_err(|error| {
            let error = anyhow!(error);
            let (server, cause) = (&self.server, error.root_cause());
            anyhow!("no answer from {server}: {cause}. Start `gnumber serve`, or give its address with --server.")
        })?;
        if response.status().is_success() {
            return Ok(response);
        }
        let status = response.status();
        let refusal: Refusal = response.json().await.map_err(|_| anyhow!("{} ({status})", self.not_ours()))?;
        let message = plain(&refusal.message);
        if refusal.code == ErrorCode::Unauthorized {
            bail!("{message} Set GNUMBER_ADMIN_TOKEN to this server's token, or GNUMBER_HOME to its folder.");
        }
        bail!(message)
    }

    fn not_ours(&self) -> String {
        format!("{} does not answer like a gnumber server", self.server)
    }

    /// Prints the answer itself with `--json`, and otherwise what `describe` makes of it.
    pub(super) fn print<T: DeserializeOwned>(
        &self,
        answer: &Value,
        describe: impl FnOnce(T) -> String,
    ) -> anyhow::Result<()> {
        let text = if self.wants_json {
            answer.to_string()
        } else {
            describe(T::deserialize(answer).with_context(|| self.not_ours())?)
        };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }

    /// Prints the answer with `--json`, and otherwise `text`.
    pub(super) fn report(&self, answer: &Value, text: String) -> anyhow::Result<()> {
        self.print(answer, |_: Value| text)
    }

    /// The address at which students reach a league's page.
    pub(super) fn page(&self, id: &LeagueId) -> anyhow::Result<String> {
        let server: Value = self.call(self.get("/v1/server"))?;
        Ok(format!("{}/{}s/{id}", plain(server["http_url"].as_str().with_context(|| self.not_ours())?), self.kind))
    }
}
