//! The files that `sim` and `debrief` write. What can be checked is checked before the work begins.

use std::{fs, path::Path};

use anyhow::Context;
use gnumber_engine::record::Exporter;
use gnumber_protocol::{LeagueInfo, Settings, State};

use super::results::Results;
use crate::{
    record_file::{folder_of, format_of},
    stderr::say,
    usage::wrong_usage,
};

pub(crate) fn check_writable(paths: &[&Path]) -> anyhow::Result<()> {
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].contains(path) {
            return Err(wrong_usage(format!("{} is named for two outputs. Give each its own file.", path.display())));
        }
        let folder = folder_of(path);
        let probe =
            if path.exists() { fs::File::options().append(true).open(path) } else { tempfile::tempfile_in(folder) };
        probe.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    say!("Saved {}", path.display());
    Ok(())
}

/// Refuses a format that cannot hold a league with these settings.
pub(crate) fn check_record_format(path: &Path, settings: &Settings) -> anyhow::Result<()> {
    Exporter::new(format_of(path), LeagueInfo::new(settings.clone(), ""), Vec::new()).map_err(wrong_usage)?;
    Ok(())
}

/// Saves the first league, if one was played.
pub(crate) fn save_record(path: &Path, results: &Results) -> anyhow::Result<()> {
    let Some(first) = &results.first else { return Ok(()) };
    let rounds = first.results.as_deref().unwrap_or_default();
    let mut info = LeagueInfo::new(first.settings.clone(), format!("seed-{}", results.seed));
    info.state = State::Finished;
    info.played = rounds.len() as u64;
    info.seats = results.seats;
    let exporter = Exporter::new(format_of(path), info, first.rankings.clone())?;
    let mut bytes = Vec::new();
    exporter.begin(&mut bytes);
    for result in rounds {
        exporter.round(&mut bytes, result);
    }
    exporter.end(&mut bytes);
    save(path, &bytes)
}
