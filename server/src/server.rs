use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use gnumber_protocol::quoted;
use tokio::net::TcpListener;
use url::Url;

use crate::{
    Addresses, Config, Database, OpenError, classic, connections::Connections, http, hub::Hub, listener, practice,
    stream,
};

const TIDY_EVERY: Duration = Duration::from_secs(60);

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// An address cannot be listened on.
    #[error("cannot listen on {address}: {cause}. If another program has that port, choose a free one with {flag}")]
    #[non_exhaustive]
    Listen {
        /// The address.
        address: SocketAddr,
        /// The flag that sets it.
        flag: &'static str,
        /// What the system said.
        cause: io::Error,
    },
    /// The database cannot be used.
    #[error("cannot use the database {database}: {cause}")]
    #[non_exhaustive]
    Database {
        /// Which.
        database: Database,
        /// Why.
        cause: OpenError,
    },
    /// The [`Config`] is impossible.
    #[error("{0}")]
    Config(String),
}

/// A server that has its ports and its database. Its leagues are running; [`run`](Self::run) lets players in.
pub struct Server {
    hub: Arc<Hub>,
    http: (TcpListener, SocketAddr),
    tcp: (TcpListener, SocketAddr),
}

impl Server {
    /// Listens, opens the database and brings its leagues back. It raises the process's limit on open files if it can.
    ///
    /// # Errors
    /// If a port or the database cannot be had.
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        if config.organiser_token.expose().trim().is_empty() {
            return Err(StartError::Config("the organiser's token is empty".into()));
        }
        let public_url = config.public_url.as_deref().map(parse_public_url).transpose()?;
        let listen = |address, flag| {
            let bound = listener::bind(address).and_then(|listener| Ok((listener.local_addr()?, listener)));
            bound.map(|(address, listener)| (listener, address)).map_err(|cause| StartError::Listen {
                address,
                flag,
                cause,
            })
        };
        let (http, tcp) = (listen(config.http, "--http")?, listen(config.tcp, "--tcp")?);
        let hub = Hub::open(&config, Addresses::new(http.1, tcp.1, public_url.as_ref())).await;
        Ok(Self { hub: hub.map_err(|cause| StartError::Database { database: config.database, cause })?, http, tcp })
    }

    /// The address that HTTP is served on.
    pub fn http_addr(&self) -> SocketAddr {
        self.http.1
    }

    /// The address that JSON lines are served on.
    pub fn tcp_addr(&self) -> SocketAddr {
        self.tcp.1
    }

    /// The addresses to give to players.
    pub fn addresses(&self) -> &Addresses {
        &self.hub.addresses
    }

    /// Serves until `stop` completes, then closes every connection and the database.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { hub, http, tcp } = self;
        let connections = Connections::new(hub.services.metrics.connections.clone(), hub.services.stopping.clone());
        let router = http::router(&hub);
        let serve_http = |stream, hub, slot| http::serve(stream, router.clone(), hub, slot);
        tokio::select! {
            () = stop => {}
            () = listener::accept_all(http.0, &hub, &connections, serve_http, http::raw_refusal) => {}
            () = listener::accept_all(tcp.0, &hub, &connections, stream::serve_tcp, stream::raw_refusal) => {}
            () = tidy(&hub) => {}
            () = hub.services.store.watch() => {}
        }
        hub.close().await;
    }
}

async fn tidy(hub: &Arc<Hub>) {
    loop {
        tokio::time::sleep(TIDY_EVERY).await;
        practice::sweep(hub).await;
        classic::sweep(hub).await;
        hub.guesses.forget_old();
    }
}

fn parse_public_url(text: &str) -> Result<Url, StartError> {
    let is_origin = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.as_str() == format!("{}/", url.origin().ascii_serialization())
    };
    Url::parse(text).ok().filter(is_origin).ok_or_else(|| {
        let example = "such as https://gnumber.example.org or http://192.168.1.20:6180";
        StartError::Config(format!("--public-url must be an address without a path, {example}, not {}", quoted(text)))
    })
}
