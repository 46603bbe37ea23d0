//! Calling the server as the organiser, and printing its answers.

use std::{cell::OnceCell, fmt, io::Write};

use anyhow::{Context, ensure};
use gnumber_protocol::{ErrorCode, LeagueId, Refusal, Token, answers::About, steers_text};
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::{
    link::{Link, LinkError, ServerFlag},
    saved_token,
};

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    server: ServerFlag,
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

pub(super) struct Remote {
    pub(super) kind: Kind,
    link: Link,
    runtime: Runtime,
    token: OnceCell<Token>,
    pub(super) wants_json: bool,
}

/// What the command is about. Many routes are alike for all kinds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Course,
    League,
    Contest,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Course => "course",
            Self::League => "league",
            Self::Contest => "contest",
        })
    }
}

/// Text from the server, safe for a terminal.
pub(super) fn plain(text: &str) -> String {
    text.replace(steers_text, "\u{fffd}")
}

impl Remote {
    pub(super) fn new(kind: Kind, options: Options) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let link = Link::without_token(options.server.address)?;
        Ok(Self { kind, link, runtime, token: OnceCell::new(), wants_json: options.json })
    }

    /// The path of one of the routes of `id`.
    pub(super) fn route(&self, id: &LeagueId, rest: &str) -> String {
        format!("/v1/{}s/{id}{rest}", self.kind)
    }

    /// A request that anyone may make.
    pub(super) fn get(&self, path: &str) -> RequestBuilder {
        self.link.request(Method::GET, path)
    }

    /// A request with the organiser's token.
    pub(super) fn order(&self, method: Method, path: &str) -> anyhow::Result<RequestBuilder> {
        let token = match self.token.get() {
            Some(token) => token,
            None => {
                let found = self.find_token()?;
                self.token.get_or_init(|| found)
            }
        };
        Ok(self.link.request(method, path).bearer_auth(token.expose()))
    }

    fn find_token(&self) -> anyhow::Result<Token> {
        let organiser = saved_token::ORGANISER.find()?.context(
            "there is no organiser's token on this machine. Start `gnumber serve` here, or set GNUMBER_ADMIN_TOKEN \
             to the server's token.",
        )?;
        ensure!(
            self.run(saved_token::ORGANISER.may_send(&organiser, &self.link))?,
            "the token in {} belongs to another server than {}, so it was not sent. Set GNUMBER_ADMIN_TOKEN to that \
             server's token.",
            organiser.file.unwrap_or_default().display(),
            self.link.server,
        );
        Ok(organiser.token)
    }

    pub(super) fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> anyhow::Result<T> {
        self.run(self.link.json(request))
    }

    /// Copies the answer to `out` as it comes, and returns its size.
    pub(super) fn copy(&self, request: RequestBuilder, out: &mut impl Write) -> anyhow::Result<usize> {
        let mut response = self.run(self.link.open(request))?;
        let mut size = 0;
        while let Some(chunk) = self.run(self.link.next_chunk(&mut response)).context("the answer was cut off")? {
            out.write_all(&chunk)?;
            size += chunk.len();
        }
        out.flush()?;
        Ok(size)
    }

    fn run<T>(&self, call: impl Future<Output = Result<T, LinkError>>) -> anyhow::Result<T> {
        self.runtime.block_on(call).map_err(|error| Failure(error).into())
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
            describe(T::deserialize(answer).map_err(|error| self.link.foreign(error))?)
        };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }

    /// Prints the answer with `--json`, and otherwise `text`.
    pub(super) fn report(&self, answer: &Value, text: String) -> anyhow::Result<()> {
        self.print(answer, |_: Value| text)
    }

    /// The address at which students reach the page of `id`.
    pub(super) fn page(&self, id: &LeagueId) -> anyhow::Result<String> {
        let About { http_url, .. } = self.call(self.get("/v1/server"))?;
        Ok(format!("{}/{}s/{id}", plain(&http_url), self.kind))
    }
}

/// A failed call, shown with what the organiser can do about it on the command line.
#[derive(Debug)]
struct Failure(LinkError);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)?;
        match &self.0 {
            LinkError::Unreachable(_) => write!(f, " Start `gnumber serve`, or give its address with --server."),
            LinkError::Silent(_) => write!(f, " The request may or may not have been carried out."),
            LinkError::Foreign(_) => Ok(()),
            LinkError::Refused(refusal) if refusal.code == ErrorCode::Unauthorized => {
                write!(f, " Set GNUMBER_ADMIN_TOKEN to this server's token, or GNUMBER_HOME to its folder.")
            }
            LinkError::Refused(refusal) => match refusal.reason.as_deref() {
                Some("no_league") => write!(f, " `gnumber league list` lists them."),
                Some("no_contest") => write!(f, " `gnumber contest list` lists them."),
                Some("no_contest_league") => write!(f, " `gnumber contest receipts` lists a student's leagues."),
                Some("no_course") => write!(f, " `gnumber course list` lists them."),
                Some("no_assistant") => write!(f, " `gnumber assistant list` lists them."),
                _ => Ok(()),
            },
        }
    }
}

impl std::error::Error for Failure {}

/// The server's refusal, if that is why a call failed.
pub(super) fn refusal_in(error: &anyhow::Error) -> Option<&Refusal> {
    match error.downcast_ref() {
        Some(Failure(LinkError::Refused(refusal))) => Some(refusal),
        _ => None,
    }
}

/// Whether a call failed in a way that leaves open whether the server carried it out.
pub(super) fn is_answer_lost(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Failure(LinkError::Silent(_))))
}
