//! Calling the server as the organiser, and printing its answers.

use std::{cell::OnceCell, fmt, io::Write, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use gnumber_protocol::{ErrorCode, LeagueId, Token, answers::About, steers_text};
use gnumber_sdk::client::Address;
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::{
    link::{LinkError, is_on_this_machine},
    saved_token,
    usage::wrong_usage,
};

/// After so long without a word of the answer, the server is asked whether it is still there.
const ASK_AFTER: Duration = Duration::from_secs(5);
const GONE_AFTER: Duration = Duration::from_secs(15);
/// In effect no limit: a server that is there may take as long as it needs.
const LONGEST_SILENCE: Duration = Duration::from_secs(24 * 60 * 60);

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
    token: OnceCell<Token>,
    pub(super) wants_json: bool,
}

/// What the command is about. Most routes are alike for both.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    League,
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
        let client = server.web_client_builder().map_err(wrong_usage)?.read_timeout(LONGEST_SILENCE).build()?;
        Ok(Self { kind, client, server, runtime, token: OnceCell::new(), wants_json: json })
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
        let token = self.token.get().cloned().map_or_else(|| self.find_token(), Ok)?;
        Ok(self.client.request(method, self.url(path)).bearer_auth(self.token.get_or_init(|| token).expose()))
    }

    /// A token from the environment was given for this command. A saved one is only for the server that saved it.
    fn find_token(&self) -> anyhow::Result<Token> {
        let organiser = saved_token::ORGANISER.find()?.context(
            "there is no organiser's token on this machine. Start `gnumber serve` here, or set GNUMBER_ADMIN_TOKEN \
             to the server's token.",
        )?;
        if let Some(file) = &organiser.file {
            let about: About = self.call(self.get("/v1/server"))?;
            // The fingerprint is public, so another machine could repeat it.
            ensure!(
                about.server == gnumber_server::fingerprint(&organiser.token) && is_on_this_machine(&self.server),
                "the token in {} belongs to another server than {}, so it was not sent. Set GNUMBER_ADMIN_TOKEN to \
                 that server's token.",
                file.display(),
                self.server
            );
        }
        Ok(organiser.token)
    }

    pub(super) fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> anyhow::Result<T> {
        let mut answer = Vec::new();
        self.copy(request, &mut answer)?;
        Ok(serde_json::from_slice(&answer).map_err(|error| LinkError::foreign(&self.server, error))?)
    }

    /// Copies the answer to `out` as it comes, and returns its size.
    pub(super) fn copy(&self, request: RequestBuilder, out: &mut impl Write) -> anyhow::Result<usize> {
        let (mut response, mut size) = (self.send(request)?, 0);
        while let Some(chunk) = self.wait(response.chunk())?.context("the answer was cut off; try again")? {
            out.write_all(&chunk)?;
            size += chunk.len();
        }
        out.flush()?;
        Ok(size)
    }

    /// Waits for as long as the server answers other requests, since a large grade sheet can take minutes.
    fn wait<T>(&self, answer: impl Future<Output = T>) -> anyhow::Result<T> {
        let server_is_gone = async {
            tokio::time::sleep(ASK_AFTER).await;
            while self.get("/v1/server").timeout(GONE_AFTER).send().await.is_ok() {
                tokio::time::sleep(ASK_AFTER).await;
            }
        };
        self.runtime.block_on(async {
            tokio::select! {
                answer = answer => Ok(answer),
                () = server_is_gone => bail!("{} does not answer. Check the network, and the server's log.", self.server),
            }
        })
    }

    fn send(&self, request: RequestBuilder) -> anyhow::Result<Response> {
        let response = self.wait(async { request.send().await })?.map_err(|error| {
            let advice = if error.is_connect() {
                "Start `gnumber serve`, or give its address with --server."
            } else {
                "It took the request, which may or may not have been carried out. See the server's log."
            };
            anyhow!("no answer from {}: {}. {advice}", self.server, anyhow!(error).root_cause())
        })?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, body) = (response.status(), self.wait(response.bytes())?.unwrap_or_default());
        let refusal = match LinkError::from_answer(&self.server, status, &body) {
            LinkError::Refused(refusal) => refusal,
            other => bail!(other),
        };
        // The server's advice names routes, which are for programs.
        let message = ["league", "contest", "assistant"].iter().fold(plain(&refusal.message), |text, noun| {
            text.replace(&format!("GET /v1/{noun}s lists"), &format!("`gnumber {noun} list` lists"))
        });
        if refusal.code == ErrorCode::Unauthorized {
            bail!("{message} Set GNUMBER_ADMIN_TOKEN to this server's token, or GNUMBER_HOME to its folder.");
        }
        bail!(message)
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
            describe(T::deserialize(answer).map_err(|error| LinkError::foreign(&self.server, error))?)
        };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }

    /// Prints the answer with `--json`, and otherwise `text`.
    pub(super) fn report(&self, answer: &Value, text: String) -> anyhow::Result<()> {
        self.print(answer, |_: Value| text)
    }

    /// The address at which students reach a league's page.
    pub(super) fn page(&self, id: &LeagueId) -> anyhow::Result<String> {
        let About { http_url, .. } = self.call(self.get("/v1/server"))?;
        Ok(format!("{}/{}s/{id}", plain(&http_url), self.kind))
    }
}
