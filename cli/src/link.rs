//! Calling a server with a token, and reading why that failed.

use std::{
    fmt,
    net::{IpAddr, UdpSocket},
};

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
        Err(LinkError::from_answer(&self.server, status, &body))
    }

    pub(crate) async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, LinkError> {
        serde_json::from_slice(&self.send(request).await?).map_err(|error| LinkError::foreign(&self.server, error))
    }
}

/// A machine can listen only on addresses that are its own.
pub(crate) fn is_on_this_machine(server: &Address) -> bool {
    let url = Url::parse(&server.to_string());
    let addresses = url.ok().and_then(|url| url.socket_addrs(|| None).ok()).unwrap_or_default();
    // Loopback counts even where IPv6 is off, since `localhost` still has an IPv6 address there.
    let is_own = |ip: IpAddr| ip.is_loopback() || UdpSocket::bind((ip, 0)).is_ok();
    !addresses.is_empty() && addresses.iter().all(|address| is_own(address.ip()))
}

impl LinkError {
    /// What an answer means that is no success.
    pub(crate) fn from_answer(server: &Address, status: StatusCode, body: &[u8]) -> Self {
        match serde_json::from_slice(body) {
            Ok(refusal) => Self::Refused(refusal),
            Err(_) if status.is_server_error() => Self::Silent(format!("{server} answers {status}.")),
            Err(_) if status == StatusCode::PAYLOAD_TOO_LARGE => Self::Foreign(format!(
                "A proxy before {server} refuses a request of this size. Its limit has to be raised."
            )),
            Err(_) => Self::foreign(server, status),
        }
    }

    pub(crate) fn foreign(server: &Address, sign: impl fmt::Display) -> Self {
        Self::Foreign(format!("{server} does not answer like a gnumber server of this version ({sign})."))
    }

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
