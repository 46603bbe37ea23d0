//! The files that `sim` writes. What can be checked is checked before the leagues are played.

use std::{fs, path::Path};

use anyhow::Context;
use gnumber_engine::record::Exporter;
use gnumber_protocol::{LeagueInfo, State};

use super::{plan::Plan, play::FirstLeague};
use crate::{
    record_file::{folder_of, format_of},
    stderr::say,
    usage::wrong_usage,
};

/// The most rounds × seats in a record, which is held in memory until its rankings are known.
const MOST_RECORDED: u64 = 10_000_000;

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

pub(crate) fn check_record_fits(path: &Path, plan: &Plan) -> anyhow::Result<()> {
    let most_rounds = MOST_RECORDED / plan.seats() as u64;
    if plan.settings.rounds > most_rounds {
        return Err(wrong_usage(format!("With this many bots, --record takes at most {most_rounds} rounds.")));
    }
    exporter(path, plan, &FirstLeague::default()).map(drop)
}

pub(crate) fn save_record(path: &Path, plan: &Plan, league: &FirstLeague) -> anyhow::Result<()> {
    let (exporter, mut bytes) = (exporter(path, plan, league)?, Vec::new());
    exporter.begin(&mut bytes);
    league.results.iter().for_each(|result| exporter.round(&mut bytes, result));
    exporter.end(&mut bytes);
    save(path, &bytes)
}

fn exporter(path: &Path, plan: &Plan, league: &FirstLeague) -> anyhow::Result<Exporter> {
    let mut info = LeagueInfo::new(plan.settings.clone(), format!("seed-{}", plan.seed));
    (info.state, info.played, info.seats) = (State::Finished, league.results.len() as u64, plan.seats());
    Exporter::new(format_of(path), info, league.rankings.clone()).map_err(wrong_usage)
}
