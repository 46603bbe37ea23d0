//! Calling a server with a runner's or a student's token.

use std::{fmt, net::IpAddr};

use gnumber_protocol::{Refusal, Token, steers_text};
use gnumber_sdk::client::Address;
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;

use crate::usage::wrong_usage;

pub(crate) struct Link {
    server: Address,
    client: reqwest::Client,
    token: Token,
}

#[derive(Debug)]
pub(crate) enum LinkError {
    Refused(Refusal),
    /// The server, or the proxy before it, is away.
    Silent(String),
    /// Something that is no gnumber server answered.
    Foreign(String),
}

impl Link {
    pub(crate) fn new(server: Address, token: Token) -> anyhow::Result<Self> {
        Ok(Self { client: server.web_client().map_err(wrong_usage)?, server, token })
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.server)).bearer_auth(self.token.expose())
    }

    /// The body of a successful answer.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Vec<u8>, LinkError> {
        let silent = |error| {
            LinkError::Silent(format!("No answer from {}: {}.", self.server, anyhow::Error::new(error).root_cause()))
        };
        let response = request.send().await.map_err(silent)?;
        let (status, body) = (response.status(), response.bytes().await.map_err(silent)?);
        if status.is_success() {
            return Ok(body.into());
        }
        Err(match serde_json::from_slice(&body) {
            Ok(refusal) => LinkError::Refused(refusal),
            Err(_) if status.is_server_error() => LinkError::Silent(format!("{} answers {status}.", self.server)),
            Err(_) if status == StatusCode::PAYLOAD_TOO_LARGE => LinkError::Foreign(format!(
                "A proxy before {} refuses a request of this size. Its limit has to be raised.",
                self.server
            )),
            Err(_) => self.foreign(status),
        })
    }

    pub(crate) async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, LinkError> {
        serde_json::from_slice(&self.send(request).await?).map_err(|error| self.foreign(error))
    }

    fn foreign(&self, sign: impl fmt::Display) -> LinkError {
        LinkError::Foreign(format!("{} does not answer like a gnumber server of this version ({sign}).", self.server))
    }
}

pub(crate) fn is_on_this_machine(server: &Address) -> bool {
    let is_loopback = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    Url::parse(&server.to_string()).is_ok_and(|url| url.host_str().is_some_and(is_loopback))
}

impl LinkError {
    /// Whether the same request may succeed later.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Refused(refusal) => refusal.retry,
            Self::Silent(_) => true,
            Self::Foreign(_) => false,
        }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(Refusal { message, .. }) | Self::Silent(message) | Self::Foreign(message)) = self;
        f.write_str(&message.replace(steers_text, "\u{fffd}"))
    }
}

impl std::error::Error for LinkError {}
