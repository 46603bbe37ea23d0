//! Builds every part of the server, hands each what it needs, and runs them.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use gnumber_protocol::{Refusal, quoted};
use tokio::net::TcpListener;
use url::Url;

use crate::{
    api::{self, EveryPart, Guard, HttpServer, Members, Organisers, Parts, Seating, Uploads},
    classic::{self, Classic},
    contest::Contests,
    league::Services,
    model::{
        config::{Config, Database},
        limits,
        metrics::Metrics,
    },
    net::{Addresses, Connections, listener},
    practice::Practice,
    registry::Registry,
    store::{OpenError, Store},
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

impl Config {
    /// The addresses that a server would give to players. Nothing is opened.
    ///
    /// # Errors
    /// If `public_url` is not an address.
    pub fn addresses(&self) -> Result<Addresses, StartError> {
        let public_url = self.public_url.as_deref().map(parse_public_url).transpose()?;
        Ok(Addresses::new(self.http, self.tcp, public_url.as_ref()))
    }
}

/// A server that has its ports and its database. Its leagues are running; [`run`](Self::run) lets players in.
pub struct Server {
    parts: Parts,
    classic: Option<Arc<Classic>>,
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
        if config.is_runner(Some((&config.organiser_token).into())) {
            return Err(StartError::Config("the runners' token must not be the organiser's".into()));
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
        let http = listen(config.http, "--http")?;
        let tcp = listen(config.tcp, "--tcp")?;
        let addresses = Addresses::new(http.1, tcp.1, public_url.as_ref());
        let database = config.database.clone();
        let (parts, classic) =
            open(config, addresses).await.map_err(|cause| StartError::Database { database, cause })?;
        Ok(Self { parts, classic, http, tcp })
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
        &self.parts.0.addresses
    }

    /// Serves until `stop` completes, then closes every connection and the database.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { parts, classic, http, tcp } = self;
        let EveryPart { services, seating, guard, .. } = &*parts.0;
        let connections = Connections::new(services.metrics.connections.clone(), services.stopping.clone());
        let pages = http_server(&parts, classic.clone());
        let serve_http = |socket, slot| Arc::clone(&pages).serve(socket, slot);
        let serve_tcp = |socket, slot| api::serve_tcp(socket, Arc::clone(seating), Arc::clone(guard), slot);
        tokio::select! {
            () = stop => {}
            () = listener::accept_all(http.0, &services.tasks, &connections, serve_http, api::http_refusal) => {}
            () = listener::accept_all(tcp.0, &services.tasks, &connections, serve_tcp, api::line_refusal) => {}
            () = tidy(&parts.0, classic.as_deref()) => {}
            () = services.store.watch() => {}
        }
        services.close().await;
    }
}

async fn open(config: Config, addresses: Addresses) -> Result<(Parts, Option<Arc<Classic>>), OpenError> {
    let metrics = Arc::new(Metrics::new());
    let services = Services::new(Store::open(&config.database, Arc::clone(&metrics)).await?, metrics);
    let built = build(&services, config, Arc::new(addresses)).await;
    if built.is_err() {
        services.close().await;
    }
    built.map_err(|refusal| OpenError::Unusable(refusal.to_string()))
}

async fn build(
    services: &Arc<Services>,
    config: Config,
    addresses: Arc<Addresses>,
) -> Result<(Parts, Option<Arc<Classic>>), Refusal> {
    let debriefs = Arc::default();
    let leagues = Registry::open(services).await?;
    let classic = classic::start(services, &leagues, config.classic).await?;
    let contests = Contests::open(Arc::clone(services), Arc::clone(&leagues)).await?;
    let practice = Arc::new(Practice::new(Arc::clone(&leagues)));
    let organisers = Arc::new(Organisers::open(Arc::clone(services), &config.organiser_token).await?);
    let members = Arc::new(Members {
        only: config.members_only,
        leagues: Arc::clone(&leagues),
        contests: Arc::clone(&contests),
        organisers: Arc::clone(&organisers),
    });
    let parts = EveryPart {
        seating: Arc::new(Seating {
            leagues: Arc::clone(&leagues),
            contests: Arc::clone(&contests),
            members: Arc::clone(&members),
            practice,
            addresses: Arc::clone(&addresses),
            debriefs: Arc::clone(&debriefs),
        }),
        debriefs,
        guard: Arc::new(Guard::new(Arc::clone(services))),
        uploads: Arc::new(Uploads::new(limits::UPLOADS_BYTES)),
        config: Arc::new(config),
        services: Arc::clone(services),
        addresses,
        contests,
        leagues,
        members,
        organisers,
    };
    Ok((Parts(Arc::new(parts)), classic))
}

fn http_server(parts: &Parts, classic: Option<Arc<Classic>>) -> Arc<HttpServer> {
    let is_play_elsewhere = if classic.is_some() { classic::is_play } else { |_: &str| false };
    let router = api::router(parts.clone(), classic::routes(classic.clone()));
    let guard = Arc::clone(&parts.0.guard);
    let router = router.fallback(move |request| classic::answer(classic, guard, request));
    Arc::new(HttpServer { router, parts: parts.clone(), is_play_elsewhere })
}

async fn tidy(parts: &EveryPart, classic: Option<&Classic>) {
    loop {
        tokio::time::sleep(TIDY_EVERY).await;
        parts.seating.practice.sweep().await;
        if let Some(classic) = classic {
            classic::sweep(classic).await;
        }
        parts.contests.sweep().await;
        parts.leagues.sweep().await;
        parts.services.courses.sweep();
        parts.guard.wrong_tokens.forget_old();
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
