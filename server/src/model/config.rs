use std::{
    convert::Infallible,
    fmt,
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    str::FromStr,
};

use gnumber_protocol::Token;
use url::Url;

use super::secret::TokenHash;

/// The parameters that sqlx knows. It would log any other with its value, which may be a password.
const POSTGRES_PARAMETERS: &[&str] = &[
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "options",
    "application_name",
];

/// How a server is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where pages, the HTTP API and WebSocket are served.
    pub http: SocketAddr,
    /// Where JSON lines are served.
    pub tcp: SocketAddr,
    /// Where leagues are kept.
    pub database: Database,
    /// The token that opens the organiser's routes.
    pub organiser_token: Token,
    /// The address that players use, if it is not the one listened on.
    pub public_url: Option<String>,
    /// Whether to serve the classic Golden Number API, in which anyone can play for anyone in a room without tokens.
    pub classic: bool,
    /// The token of the runners that play hand-ins. Without one, no runner gets in.
    pub runner_token: Option<Token>,
    /// Whether practice and the replay of a file are only for those who have a token from a class.
    pub members_only: bool,
}

impl Config {
    /// The usual HTTP address.
    pub const HTTP: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 6180);
    /// The usual TCP address.
    pub const TCP: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 6181);

    /// A server on the usual ports of loopback.
    pub fn new(database: Database, organiser_token: Token) -> Self {
        Self {
            http: Self::HTTP,
            tcp: Self::TCP,
            database,
            organiser_token,
            public_url: None,
            classic: false,
            runner_token: None,
            members_only: false,
        }
    }

    pub(crate) fn is_runner(&self, token: Option<TokenHash>) -> bool {
        let own = self.runner_token.as_ref().filter(|own| !own.expose().trim().is_empty());
        token.is_some() && token == own.map(TokenHash::from)
    }
}

/// Where leagues are kept. `Display` and `Debug` leave a password out.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Database {
    /// An SQLite file, created on first start.
    Sqlite(PathBuf),
    /// A `postgres://` URL.
    Postgres(String),
}

impl FromStr for Database {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        // A mistyped URL must be refused, not made into a file whose name shows the password.
        let is_url = ["://", "password="].iter().any(|sign| text.contains(sign)) || text.starts_with("postgres:");
        Ok(if is_url { Self::Postgres(text.trim().to_owned()) } else { Self::Sqlite(text.into()) })
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => match parse_postgres_url(url) {
                Ok(url) => write!(f, "postgres://{}", &url[url::Position::BeforeHost..url::Position::AfterPath]),
                Err(_) => f.write_str("given by --db"),
            },
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Refuses a URL in which part of a password could be taken for something that is shown. No error quotes it.
pub(crate) fn parse_postgres_url(text: &str) -> Result<Url, String> {
    let is_clear = |url: &Url| {
        url.fragment().is_none() && !url.path().contains('@') && url.query_pairs().all(|(key, _)| !key.contains('@'))
    };
    let Some(url) =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql") && is_clear(url))
    else {
        let fix = "Give a file's path, or postgres://USER:PASSWORD@HOST:PORT/DATABASE. Percent-encode any / ? # or @ \
                   in the password, or put it in PGPASSWORD";
        return Err(fix.to_owned());
    };
    if url.query_pairs().any(|(key, _)| !POSTGRES_PARAMETERS.contains(&&*key)) {
        return Err(format!("After the ?, use only {}", POSTGRES_PARAMETERS.join(", ")));
    }
    Ok(url)
}
