//! Where settings come from: a preset, a TOML file and flags. Each overrides the one before.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gnumber_bots::Spec;
use gnumber_protocol::{Close, Entry, Range, Scoring, Settings, answers::Presets, limits, parse_factor, quoted};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::remote::{Remote, plain};
use crate::{record_file::read_within, table, usage::wrong_usage};

pub(super) type Fields = Map<String, Value>;

#[derive(clap::Args, Serialize)]
pub(super) struct LeagueOptions {
    /// Start from a preset, such as quick, by-hand or two-thirds; `gnumber league presets` lists them
    #[arg(long, value_name = "NAME")]
    #[serde(skip)]
    preset: Option<String>,
    /// Read settings from a TOML file
    #[arg(long)]
    #[serde(skip)]
    file: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    rules: Rules,
    /// What ends a round: auto, or organiser for only you or the deadline
    #[arg(long, value_name = "WHO")]
    close: Option<Close>,
    /// Start once this many players have joined
    #[arg(long, value_name = "N")]
    start_when_players: Option<usize>,
    /// Who may join: open, code or roster
    #[arg(long)]
    entry: Option<Entry>,
    /// The most players, built-in bots included
    #[arg(long, value_name = "N")]
    max_players: Option<usize>,
}

/// What a contest's leagues have too.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Settings")]
pub(super) struct Rules {
    /// How many rounds a league has; outside a contest, 0 is endless
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// 1 or 2 numbers a seat
    #[arg(long, value_name = "K")]
    numbers: Option<usize>,
    /// open (above 0 and below 100), closed (0 and 100 too) or whole (whole numbers from 0 to 100)
    #[arg(long)]
    range: Option<Range>,
    /// G is this times the mean, such as 0.618 or 2/3
    #[arg(long, value_name = "X", value_parser = parse_factor)]
    factor: Option<f64>,
    /// winner or classic
    #[arg(long)]
    scoring: Option<Scoring>,
    /// The chance that a round gets an extra random number, which keeps G from collapsing
    #[arg(long, value_name = "CHANCE", value_parser = finite)]
    wildcard: Option<f64>,
    /// The longest ordinary round
    #[arg(long, value_name = "MS")]
    deadline_ms: Option<u64>,
    /// The shortest round; 0 is as fast as the bots answer
    #[arg(long, value_name = "MS")]
    pace_ms: Option<u64>,
    /// How long a seat may miss every round before nobody waits for it
    #[arg(long, value_name = "MS")]
    patience_ms: Option<u64>,
    /// The share of the last round's players without whom a round is held
    #[arg(long, value_name = "SHARE", value_parser = finite)]
    quorum: Option<f64>,
    /// A built-in bot to seat, such as level-k:k=2,count=5; may be repeated
    #[arg(long, visible_alias = "bot", value_name = "SPEC")]
    bots: Option<Vec<String>>,
}

/// JSON has no NaN, so one would pass as a flag that was not given.
fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("write a number with a point, such as 0.5")
}

pub(super) fn list_presets(remote: &Remote) -> anyhow::Result<()> {
    remote.print(&remote.call(remote.get("/v1/presets"))?, |Presets { presets, .. }| {
        let rows = presets.iter().map(|preset| vec![plain(&preset.name), plain(&preset.summary)]);
        table::columns(&["Preset", "For"], &[0, 1], rows)
    })
}

fn preset(remote: &Remote, name: &str) -> anyhow::Result<Fields> {
    let Presets { presets, .. } = remote.call(remote.get("/v1/presets"))?;
    let names = presets.iter().map(|preset| plain(&preset.name)).collect::<Vec<_>>().join(", ");
    let found = presets.into_iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
    let unknown = || wrong_usage(format!("there is no preset {}. Choose from {names}", quoted(name)));
    found.map(|preset| preset.settings).ok_or_else(unknown)
}

impl LeagueOptions {
    /// The settings that were asked for. Those in `over_preset` override the preset's, and nothing else.
    pub(super) fn fields(&self, remote: &Remote, over_preset: Fields) -> anyhow::Result<Fields> {
        let mut fields = self.preset.as_ref().map_or(Ok(Fields::new()), |name| preset(remote, name))?;
        fields.extend(over_preset);
        fields.extend(in_file(self.file.as_deref())?);
        fields.extend(given(self));
        Ok(fields)
    }
}

fn in_file(path: Option<&Path>) -> anyhow::Result<Fields> {
    let Some(path) = path else { return Ok(Fields::new()) };
    let bytes = read_within(path, limits::MESSAGE_BYTES)?;
    gnumber_sheets::settings_file::read_league(&bytes).with_context(|| path.display().to_string())
}

/// The fields that have a value.
pub(super) fn given(flags: impl Serialize) -> Fields {
    let Value::Object(mut fields) = json!(flags) else { return Fields::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// The server checks them too, but a mistake in the command must exit with 2.
pub(super) fn check_bots(settings: &Settings) -> anyhow::Result<()> {
    settings.bots.iter().try_for_each(|spec| spec.parse::<Spec>().map(drop).map_err(wrong_usage))
}
