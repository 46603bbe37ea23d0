use std::{
    io::{self, IsTerminal},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    thread::available_parallelism,
};

use clap::builder::BoolishValueParser;
use gnumber_protocol::Token;
use gnumber_server::{Config, Database, Server, StartError};
use tracing::level_filters::LevelFilter;

use crate::{
    double_click,
    logs::{self, LogFormat},
    saved_token::{self, FoundToken},
    signals,
    stderr::say,
    usage::wrong_usage,
};

/// An organiser's token that is shorter than this could be guessed.
const SAFE_TOKEN_CHARS: usize = 16;

const CLASSIC_WARNING: &str = "The classic API publishes every userId, and in a room without tokens the id is the only\n\
                               credential: anyone can play for anyone there. Other leagues are not affected.";

#[derive(clap::Args)]
#[command(after_help = "The organiser's token is GNUMBER_ADMIN_TOKEN, or else is generated once and kept under \
                        GNUMBER_HOME (by default, your data folder). So is the runners' token, GNUMBER_RUNNER_TOKEN.")]
pub(crate) struct Args {
    /// Where to serve the pages, the HTTP API and WebSocket
    #[arg(long, env = "GNUMBER_HTTP", value_name = "IP:PORT", default_value_t = Config::HTTP, value_parser = address)]
    http: SocketAddr,
    /// Where to serve JSON lines
    #[arg(long, env = "GNUMBER_TCP", value_name = "IP:PORT", default_value_t = Config::TCP, value_parser = address)]
    tcp: SocketAddr,
    #[command(flatten)]
    pub(super) database: DatabaseArg,
    /// Listen on the network instead of this machine only
    #[arg(long, env = "GNUMBER_LAN", value_parser = BoolishValueParser::new())]
    pub(super) lan: bool,
    /// The address that players should use, such as `https://gnumber.example.org`
    #[arg(long, env = "GNUMBER_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    /// Keep practice and the replay of files to those who have a token from a class, as on the open internet
    #[arg(long, env = "GNUMBER_MEMBERS_ONLY", value_parser = BoolishValueParser::new())]
    members_only: bool,
    /// Also serve the classic Golden Number API, where anyone can play for anyone in a room without tokens
    #[arg(long, env = "GNUMBER_CLASSIC", value_parser = BoolishValueParser::new())]
    classic: bool,
    /// Also start a runner on this machine, which plays hosted contests. It needs Linux with bubblewrap
    #[arg(long, env = "GNUMBER_RUNNER", value_parser = BoolishValueParser::new())]
    pub(super) runner: bool,
    /// How to write logs
    #[arg(long, env = "GNUMBER_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// For a double click.
    #[arg(long, hide = true)]
    open_browser: bool,
}

impl Args {
    pub(super) fn config(&self, database: Database, organiser: Token) -> Config {
        let mut config = Config::new(database, organiser);
        config.http = self.listen_on(self.http);
        config.tcp = self.listen_on(self.tcp);
        config.classic = self.classic;
        config.members_only = self.members_only;
        config.public_url = self.public_url.clone().filter(|url| !url.is_empty());
        config
    }

    /// With `--lan`, a loopback address is widened to every address of this machine.
    fn listen_on(&self, address: SocketAddr) -> SocketAddr {
        if self.lan && address.ip().is_loopback() { (Ipv4Addr::UNSPECIFIED, address.port()).into() } else { address }
    }
}

#[derive(clap::Args)]
pub(crate) struct DatabaseArg {
    /// An SQLite file, or a postgres:// URL [default: leagues.db under GNUMBER_HOME]
    #[arg(long, env = "GNUMBER_DB", value_name = "PATH|URL", hide_env_values = true)]
    db: Option<Database>,
}

impl DatabaseArg {
    pub(crate) fn or_default(&self) -> anyhow::Result<Database> {
        // An empty variable counts as unset.
        let chosen = self.db.clone().filter(|database| *database != Database::Sqlite("".into()));
        chosen.map_or_else(|| Ok(Database::Sqlite(gnumber_sdk::client::home()?.join("leagues.db"))), Ok)
    }
}

/// Also takes `localhost:6180` and a bare port.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    match text.trim_start_matches("localhost").trim_start_matches(':').parse() {
        Ok(port) => Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port)),
        Err(_) => text.parse().map_err(|_| "give an IP address and a port, such as 127.0.0.1:6180"),
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    if std::env::var_os("TOKIO_WORKER_THREADS").is_none() {
        // One core is left for the store, built-in bots and exports. On two cores, that also makes rounds faster.
        runtime.worker_threads(available_parallelism().map_or(1, |cores| cores.get() - 1).max(1));
    }
    runtime.enable_all().build()?.block_on(serve(args))
}

async fn serve(args: Args) -> anyhow::Result<()> {
    logs::start(args.log_format, LevelFilter::INFO);
    let stop = signals::stop_requested()?;
    signals::survive_full_files()?;
    let organiser = saved_token::ORGANISER.find_or_create()?;
    if organiser.token.expose().len() < SAFE_TOKEN_CHARS {
        tracing::warn!("the organiser's token could be guessed; use {SAFE_TOKEN_CHARS} or more random characters");
    }
    let database = args.database.or_default()?;
    let mut config = args.config(database.clone(), organiser.token.clone());
    // A server that is given all else by its environment may have no folder to write to, and need no runners.
    let runner =
        saved_token::RUNNER.find_or_create().inspect_err(|error| tracing::warn!("no runner can join: {error:#}"));
    config.runner_token = runner.ok().map(|found| found.token);

    let server = Server::bind(config).await.map_err(|error| match error {
        StartError::Config(_) => wrong_usage(error),
        _ => error.into(),
    })?;
    match args.log_format {
        LogFormat::Text => banner(&server, &database, &organiser),
        LogFormat::Json => {
            let http = server.http_addr();
            let tcp = server.tcp_addr();
            let url = &server.addresses().http_url;
            tracing::info!(%http, %tcp, url, %database, "listening");
        }
    }
    if args.classic {
        match args.log_format {
            LogFormat::Text => classic_banner(&server.addresses().http_url),
            LogFormat::Json => tracing::warn!("{}", CLASSIC_WARNING.replace('\n', " ")),
        }
    }
    if args.runner {
        crate::runner::beside::start(&own_url(server.http_addr(), ""), args.log_format)?;
    }
    if args.open_browser {
        double_click::browse(&organiser_link(&server, &organiser.token));
    }
    server.run(stop).await;
    tracing::info!("stopped; every league goes on at the next start");
    Ok(())
}

fn classic_banner(http: &str) {
    say!("Classic bots use the host {http}; {http}/swagger describes their API.");
    say!("Warning: {CLASSIC_WARNING}");
    say!("For a graded contest, make a room that requires tokens with `gnumber league room`.\n");
}

fn banner(server: &Server, database: &Database, organiser: &FoundToken) {
    let addresses = server.addresses();
    let http = &addresses.http_url;
    let tcp = &addresses.tcp_url;
    say!("gnumber {} is serving. Ctrl-C stops it.\n", env!("CARGO_PKG_VERSION"));
    say!("  Lobby and board  {http}/leagues/main");
    say!("  Bots connect to  {tcp} or {http}");
    let own = own_url(server.http_addr(), http);
    match &organiser.file {
        // Shown only to a person, never to a log.
        Some(_) if io::stderr().is_terminal() => {
            say!("  Organiser        {}", organiser_link(server, &organiser.token));
            say!("                   (keep this link off the projector)");
        }
        Some(file) => say!("  Organiser        {own}/organiser, with the token in {}", file.display()),
        None => say!("  Organiser        {own}/organiser, with the token in {}", saved_token::ORGANISER.variable),
    }
    say!("  API              {http}/docs");
    say!("  Database         {database}\n");
    say!("Next, seat a bot and start the league:");
    say!("  gnumber bot two-stage --server {tcp} --league main --name ada");
    let elsewhere =
        if server.http_addr().port() == Config::HTTP.port() { String::new() } else { format!(" --server {http}") };
    say!("  gnumber league start main{elsewhere}\n");
    if server.http_addr().ip().is_loopback() && http.ends_with(&server.http_addr().to_string()) {
        say!("Only this machine can connect. For a class, add --lan.\n");
    } else if !addresses.other_hosts.is_empty() {
        let others: Vec<_> = addresses.other_hosts.iter().map(ToString::to_string).collect();
        say!(
            "This machine is also {}. If students are on that network, say so with --public-url.\n",
            others.join(", ")
        );
    }
}

fn organiser_link(server: &Server, token: &Token) -> String {
    format!("{}/organiser#token={}", own_url(server.http_addr(), &server.addresses().http_url), token.expose())
}

/// Where the organiser should open her page. Over plain HTTP, browsers hold back downloads from any address but
/// loopback, and her token would cross the network.
fn own_url(listening: SocketAddr, public_url: &str) -> String {
    let host = match listening.ip() {
        _ if public_url.starts_with("https:") => return public_url.to_owned(),
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        host => host,
    };
    format!("http://{}", SocketAddr::new(host, listening.port()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_organisers_link_is_on_loopback_unless_there_is_tls_or_no_loopback() {
        for (listening, public, own) in [
            ("0.0.0.0:6180", "http://192.168.1.20:6180", "http://127.0.0.1:6180"),
            ("[::]:81", "http://192.168.1.20:81", "http://[::1]:81"),
            ("10.0.0.1:6180", "http://10.0.0.1:6180", "http://10.0.0.1:6180"),
            ("127.0.0.1:6180", "https://g.example", "https://g.example"),
        ] {
            assert_eq!(own_url(listening.parse().unwrap(), public), own);
        }
    }
}
