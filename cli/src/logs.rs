//! Logs, on stderr. `RUST_LOG` chooses how much.

use std::{
    io::{self, ErrorKind, IsTerminal},
    sync::OnceLock,
};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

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
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(format!("{level},sqlx=warn")));
    // These would quote a malformed line of a password file, and whole messages with their tokens and numbers.
    let hushed = ["sqlx_postgres::options::pgpass=off", "tungstenite=off"];
    let filter = hushed.into_iter().flat_map(str::parse).fold(filter, EnvFilter::add_directive);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(|| Queue);
    match format {
        LogFormat::Text => logs.with_target(false).with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
}
