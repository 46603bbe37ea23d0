//! A server under measurement, in a process of its own.

use std::{
    net::SocketAddr,
    path::Path,
    process::{ExitStatus, Stdio},
};

use anyhow::Context;
use gnumber_protocol::{Rankings, Token};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::web::Web;
use crate::saved_token;

/// Killed when dropped.
pub(super) struct Host {
    child: Child,
    pub(super) http: SocketAddr,
    pub(super) tcp: SocketAddr,
    organiser: Token,
}

/// The log line with which a server says where it listens.
#[derive(Deserialize)]
struct Listening {
    http: SocketAddr,
    tcp: SocketAddr,
}

impl Host {
    pub(super) async fn gnumber(folder: &Path) -> anyhow::Result<Self> {
        Self::start(folder, &["serve", "--http", "0", "--tcp", "0", "--db", "bench.db", "--log-format", "json"]).await
    }

    pub(super) async fn floor(folder: &Path, players: usize) -> anyhow::Result<Self> {
        Self::start(folder, &["bench", "--be-floor", &players.to_string()]).await
    }

    async fn start(folder: &Path, args: &[&str]) -> anyhow::Result<Self> {
        let organiser = gnumber_server::new_token();
        let mut command = Command::new(std::env::current_exe()?);
        // The user's own settings could open this server to the network.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GNUMBER_")) {
            command.env_remove(name);
        }
        command
            .args(args)
            .current_dir(folder)
            .env(saved_token::ORGANISER.variable, organiser.expose())
            .env_remove("RUST_LOG");
        let mut child = command.stdin(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
        let mut log = BufReader::new(child.stderr.take().context("the server has no stderr")?);
        let mut said = String::new();
        while log.read_line(&mut said).await? > 0 {
            if let Ok(Listening { http, tcp }) = serde_json::from_str(said.lines().last().unwrap_or_default()) {
                tokio::spawn(async move { tokio::io::copy(&mut log, &mut tokio::io::sink()).await });
                return Ok(Self { child, http, tcp, organiser });
            }
        }
        anyhow::bail!("the server did not start: {said}")
    }

    /// As kill -9.
    pub(super) async fn kill(mut self) -> std::io::Result<ExitStatus> {
        self.child.start_kill()?;
        self.child.wait().await
    }

    pub(super) async fn call(&self, method: &str, path: &str, body: Value) -> anyhow::Result<Value> {
        let mut web = Web::connect(self.http).await?;
        web.bear(self.organiser.expose());
        Ok(serde_json::from_slice(web.call(method, path, &body.to_string()).await?)?)
    }

    /// An endless league at this pace, which waits for its start.
    pub(super) async fn create(&self, id: &str, players: usize, pace_ms: u64, deadline_ms: u64) -> anyhow::Result<()> {
        let settings =
            json!({"id": id, "rounds": 0, "max_players": players, "pace_ms": pace_ms, "deadline_ms": deadline_ms});
        self.call("POST", "/v1/leagues", settings).await.map(drop)
    }

    pub(super) async fn order(&self, id: &str, order: &str) -> anyhow::Result<()> {
        self.call("POST", &format!("/v1/leagues/{id}/{order}"), Value::Null).await.map(drop)
    }

    /// The rounds that a league's seats have missed, added up.
    pub(super) async fn missed(&self, id: &str) -> anyhow::Result<u64> {
        let rankings =
            Rankings::deserialize(self.call("GET", &format!("/v1/leagues/{id}/rankings"), Value::Null).await?)?;
        Ok(rankings.rankings.iter().map(|row| row.missed).sum())
    }

    /// The most memory that it has had resident, where the system tells as Linux does.
    pub(super) fn peak_mb(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()?)).ok()?;
        let kib: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(kib * 1024.0 / 1e6)
    }
}
