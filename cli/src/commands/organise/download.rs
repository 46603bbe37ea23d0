//! Exports, and saving what the server sends.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gnumber_engine::record::Format;
use gnumber_protocol::LeagueId;
use reqwest::RequestBuilder;
use serde_json::json;
use tempfile::NamedTempFile;

use super::remote::Remote;
use crate::{
    record_file::{folder_of, format_of},
    usage::wrong_usage,
};

#[derive(clap::Args)]
pub(super) struct Export {
    /// The league's id
    id: LeagueId,
    /// jsonl, csv or classic [default: csv for a .csv file, classic for .txt, else jsonl]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
pub(super) struct Target {
    /// Write to this file, once the whole of it has come, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
}

impl Target {
    fn has_extension(&self, wanted: &str) -> bool {
        self.out.as_deref().and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    }

    pub(super) fn receive(&self, remote: &Remote, request: RequestBuilder) -> anyhow::Result<()> {
        let Some(path) = &self.out else {
            if remote.wants_json {
                return Err(wrong_usage("--json reports on a file that was written, so add --out FILE"));
            }
            return remote.copy(request, &mut std::io::stdout().lock()).map(drop);
        };
        let mut draft = draft_of(path)?;
        let bytes = remote.copy(request, &mut draft)?;
        let file = path.display().to_string();
        draft
            .persist(path)
            .map_err(|failed| failed.error)
            .with_context(|| format!("cannot write {file}; is it open?"))?;
        remote.report(&json!({"file": file, "bytes": bytes}), format!("Wrote {file}."))
    }
}

/// The format of a sheet that is to be saved under this name.
pub(super) fn sheet_format(path: &Path) -> anyhow::Result<&'static str> {
    match path.extension().and_then(|ending| ending.to_str()).map(str::to_lowercase).as_deref() {
        Some("xlsx") => Ok("xlsx"),
        Some("xls" | "ods") => Err(wrong_usage("a sheet is saved as CSV or for Excel. End its name in .csv or .xlsx")),
        _ => Ok("csv"),
    }
}

/// A file that only its owner can read, to be given the name `path` once it is whole.
pub(super) fn draft_of(path: &Path) -> anyhow::Result<NamedTempFile> {
    ensure!(!path.exists() || path.is_file(), "{} is not a file. Give a file's name", path.display());
    NamedTempFile::new_in(folder_of(path))
        .map_err(|error| anyhow::anyhow!("cannot write {}: {}", path.display(), error.kind()))
}

pub(super) fn export(remote: &Remote, Export { id, format, target }: Export) -> anyhow::Result<()> {
    if target.has_extension("xlsx") || target.has_extension("xls") {
        return Err(wrong_usage("Excel opens this as CSV, and only under that name. End the file's name in .csv"));
    }
    let format = format.or(target.out.as_deref().map(format_of)).unwrap_or_default();
    target.receive(remote, remote.get(&remote.route(&id, "/export")).query(&[("format", format.to_string())]))
}
