//! Logs, on stderr. `RUST_LOG` chooses how much.

use std::{
    env,
    io::{self, ErrorKind, IsTerminal},
    sync::OnceLock,
};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use crate::stderr::{Queue, say};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum LogFormat {
    /// For people
    Text,
    /// One JSON object a line
    Json,
}

static FORMAT: OnceLock<LogFormat> = OnceLock::new();

/// Says why the command failed, in a form that whoever reads its log can parse.
pub(crate) fn last_words(error: &anyhow::Error) {
    // Whoever closed the pipe, as `head` does, has all the output that they wanted.
    if error.chain().next().and_then(|cause| cause.downcast_ref()).map(io::Error::kind) == Some(ErrorKind::BrokenPipe) {
        return;
    }
    if FORMAT.get() == Some(&LogFormat::Json) && tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{error:#}");
    } else {
        say!("error: {error:#}");
    }
}

pub(crate) fn start(format: LogFormat, level: LevelFilter) {
    FORMAT.get_or_init(|| format);
    let chosen = env::var("RUST_LOG").ok().filter(|text| !text.is_empty()).and_then(|text| text.parse().ok());
    let filter = chosen.unwrap_or_else(|| Targets::new().with_default(level).with_target("sqlx", LevelFilter::WARN));
    // These would quote a malformed line of a password file, and whole messages with their tokens and numbers.
    let hushed = ["sqlx_postgres::options::pgpass", "tungstenite"].map(|target| (target, LevelFilter::OFF));
    let filtered = tracing_subscriber::registry().with(filter.with_targets(hushed));
    let logs = tracing_subscriber::fmt::layer().with_writer(|| Queue);
    match format {
        LogFormat::Text => filtered.with(logs.with_target(false).with_ansi(io::stderr().is_terminal())).init(),
        LogFormat::Json => filtered.with(logs.json().flatten_event(true)).init(),
    }
}
