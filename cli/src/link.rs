//! The command line's HTTP client: calling a server, and reading why that failed.

use std::{
    fmt,
    net::{IpAddr, UdpSocket},
    time::Duration,
};

use bytes::Bytes;
use gnumber_protocol::{Refusal, Token, steers_text};
use gnumber_sdk::client::Address;
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};

use crate::usage::wrong_usage;

/// While a request is under way, the server is asked this often whether it is still there.
const ASK_EVERY: Duration = Duration::from_secs(5);
/// How long the server has to answer that question.
const GONE_AFTER: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub(crate) struct ServerFlag {
    /// The server's web address
    #[arg(long = "server", id = "server", value_name = "URL", global = true, display_order = 100)]
    #[arg(env = "GNUMBER_SERVER", default_value = "http://127.0.0.1:6180")]
    pub(crate) address: Address,
}

pub(crate) struct Link {
    pub(crate) server: Address,
    client: reqwest::Client,
    token: Option<Token>,
}

#[derive(Debug)]
pub(crate) enum LinkError {
    Refused(Refusal),
    /// No connection could be made, so the request was not sent.
    Unreachable(String),
    /// The request was sent and its answer never came, so it may have been carried out.
    Silent(String),
    /// Something that is no gnumber server answered.
    Foreign(String),
}

impl Link {
    /// Every request carries this token.
    pub(crate) fn new(server: Address, token: Token) -> anyhow::Result<Self> {
        Ok(Self { token: Some(token), ..Self::without_token(server)? })
    }

    pub(crate) fn without_token(server: Address) -> anyhow::Result<Self> {
        let client = server.web_client().map_err(wrong_usage)?.build()?;
        Ok(Self { server, client, token: None })
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.server));
        match &self.token {
            Some(token) => request.bearer_auth(token.expose()),
            None => request,
        }
    }

    pub(crate) async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, LinkError> {
        let body = self.send(request).await?;
        serde_json::from_slice(&body).map_err(|error| self.foreign(error))
    }

    /// The body of a successful answer.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Vec<u8>, LinkError> {
        let response = self.open(request).await?;
        Ok(self.wait_for(response.bytes()).await?.into())
    }

    /// A successful answer, whose body has yet to be read with [`next_chunk`](Self::next_chunk).
    pub(crate) async fn open(&self, request: RequestBuilder) -> Result<Response, LinkError> {
        let response = self.wait_for(request.send()).await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = self.wait_for(response.bytes()).await?;
        let server = &self.server;
        Err(match serde_json::from_slice(&body) {
            Ok(refusal) => LinkError::Refused(refusal),
            Err(_) if status.is_server_error() => LinkError::Silent(format!("{server} answers {status}.")),
            Err(_) if status == StatusCode::PAYLOAD_TOO_LARGE => LinkError::Foreign(format!(
                "A proxy before {server} refuses a request of this size. Its limit has to be raised."
            )),
            Err(_) => self.foreign(status),
        })
    }

    pub(crate) async fn next_chunk(&self, response: &mut Response) -> Result<Option<Bytes>, LinkError> {
        self.wait_for(response.chunk()).await
    }

    /// Waits for as long as the server answers other requests. No fixed time would do, since an upload over a slow
    /// link, or a large grade sheet, can take minutes. reqwest's `read_timeout` runs during an upload too.
    async fn wait_for<T>(&self, answer: impl Future<Output = reqwest::Result<T>>) -> Result<T, LinkError> {
        let error = tokio::select! {
            answer = answer => match answer {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            },
            () = self.server_has_gone() => {
                let message = format!("{} does not answer. Check the network, and the server's log.", self.server);
                return Err(LinkError::Silent(message));
            }
        };
        let was_sent = !error.is_connect();
        let message = format!("No answer from {}: {}.", self.server, anyhow::Error::new(error).root_cause());
        Err(if was_sent { LinkError::Silent(message) } else { LinkError::Unreachable(message) })
    }

    async fn server_has_gone(&self) {
        let mut last_answer = Instant::now();
        while last_answer.elapsed() < GONE_AFTER {
            sleep(ASK_EVERY).await;
            let question = self.client.get(format!("{}/v1/server", self.server)).timeout(GONE_AFTER);
            if question.send().await.is_ok() {
                last_answer = Instant::now();
            }
        }
    }

    pub(crate) fn foreign(&self, sign: impl fmt::Display) -> LinkError {
        LinkError::Foreign(format!("{} does not answer like a gnumber server of this version ({sign}).", self.server))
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
    /// Whether the same request may succeed later.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Refused(refusal) => refusal.retry,
            Self::Unreachable(_) | Self::Silent(_) => true,
            Self::Foreign(_) => false,
        }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Refused(refusal) => &*refusal.message,
            Self::Unreachable(message) | Self::Silent(message) | Self::Foreign(message) => message,
        };
        f.write_str(&message.replace(steers_text, "\u{fffd}"))
    }
}

impl std::error::Error for LinkError {}
