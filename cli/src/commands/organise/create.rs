use std::path::PathBuf;

use anyhow::Context;
use gnumber_bots::Spec;
use gnumber_protocol::{
    Entry, LeagueId, Scoring, Settings,
    answers::{OwnLeague, Presets},
    limits, quoted,
};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    import::{ImportOptions, Importer},
    remote::{Remote, plain},
};
use crate::{record_file::read_within, table, usage::wrong_usage};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The new league's id, such as week-1, unless the file has one
    #[arg(required_unless_present_any = ["file", "id_flag"])]
    id: Option<LeagueId>,
    // Every setting has a flag.
    #[arg(long = "id", hide = true, conflicts_with = "id")]
    id_flag: Option<LeagueId>,
    /// Start from a preset: quick, contest or by-hand
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Read settings from a TOML file
    #[arg(long)]
    file: Option<PathBuf>,
    /// Seat this class list; entry is then `roster`, unless a flag or the file says otherwise
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    import: ImportOptions,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Settings")]
struct Flags {
    /// How many rounds; 0 is endless
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// 1 or 2 numbers a seat
    #[arg(long, value_name = "K")]
    numbers: Option<usize>,
    /// G is this times the mean
    #[arg(long, value_name = "X", value_parser = finite)]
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
    /// Start once this many players have joined
    #[arg(long, value_name = "N")]
    start_when_players: Option<usize>,
    /// Who may join: open, code or roster
    #[arg(long)]
    entry: Option<Entry>,
    /// A built-in bot to seat, such as level-k:k=2,count=5; may be repeated
    #[arg(long, visible_alias = "bot", value_name = "SPEC")]
    bots: Option<Vec<String>>,
    /// The most players, built-in bots included
    #[arg(long, value_name = "N")]
    max_players: Option<usize>,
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

fn preset(remote: &Remote, name: &str) -> anyhow::Result<Map<String, Value>> {
    let Presets { presets, .. } = remote.call(remote.get("/v1/presets"))?;
    let names = presets.iter().map(|preset| plain(&preset.name)).collect::<Vec<_>>().join(", ");
    let found = presets.into_iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
    let unknown = || wrong_usage(format!("there is no preset {}. Choose from {names}", quoted(name)));
    found.map(|preset| preset.settings).ok_or_else(unknown)
}

fn settings(remote: &Remote, args: &Args) -> anyhow::Result<Settings> {
    let mut fields = args.preset.as_ref().map_or(Ok(Map::new()), |name| preset(remote, name))?;
    if args.roster.is_some() {
        fields.insert("entry".to_owned(), json!(Entry::Roster));
    }
    if let Some(path) = &args.file {
        let bytes = read_within(path, limits::MESSAGE_BYTES)?;
        fields.extend(gnumber_server::read_settings_file(&bytes).with_context(|| path.display().to_string())?);
    }
    let mut flags: Map<String, Value> = serde_json::from_value(json!(args.flags))?;
    flags.insert("id".to_owned(), json!(args.id.as_ref().or(args.id_flag.as_ref())));
    fields.extend(flags.into_iter().filter(|(_, value)| !value.is_null()));
    let settings = Settings::from_json(&fields).map_err(wrong_usage)?;
    for spec in &settings.bots {
        spec.parse::<Spec>().map_err(wrong_usage)?;
    }
    Ok(settings)
}

pub(super) fn run(remote: &Remote, args: Args) -> anyhow::Result<()> {
    let settings = settings(remote, &args)?;
    let id = &settings.id;
    let importer = Importer::if_wanted(args.roster, args.import)?;
    let mut league: Value = remote.call(remote.order(Method::POST, "/v1/leagues")?.json(&settings))?;
    let mut text = format!("Created {id}.\n{}", next_steps(remote, &league)?);
    if let Some(importer) = importer {
        text = format!("{}\n\n{text}", seat_roster(remote, importer, id, &mut league)?);
    }
    remote.report(&league, text)
}

/// Seats a class list in a league that has just been made, adds the players to `league`, and returns what to print.
pub(super) fn seat_roster(
    remote: &Remote,
    importer: Importer,
    id: &LeagueId,
    league: &mut Value,
) -> anyhow::Result<String> {
    let seated = importer.send(remote, id).or_else(|error| {
        // So that the same command works once the list has been mended.
        let undo = remote.order(Method::DELETE, &remote.route(id, ""))?.query(&[("confirm", &**id)]);
        let left = if remote.call::<Value>(undo).is_ok() { "was not created" } else { "was created empty" };
        Err(error.context(format!("{id} {left}")))
    })?;
    let text = importer.hand_out(&seated)?;
    league["seats"] = remote.call::<Value>(remote.get(&remote.route(id, "")))?["seats"].take();
    league["players"] = seated["players"].clone();
    Ok(text)
}

/// What the organiser needs to know of a league that has just been made.
pub(super) fn next_steps(remote: &Remote, answer: &Value) -> anyhow::Result<String> {
    let OwnLeague { league, code } = OwnLeague::deserialize(answer)?;
    let Settings { id, start_when_players, .. } = league.settings;
    let code = code.map(|code| format!("Join code: {}\n", plain(&code))).unwrap_or_default();
    let start = match start_when_players {
        Some(0) => "It has started.".to_owned(),
        Some(1) => "It starts once a player has joined.".to_owned(),
        Some(players) => format!("It starts once {players} players have joined."),
        None => format!("Start it with: gnumber league start {id}"),
    };
    Ok(format!("Board: {}\n{code}{start}", remote.page(&id)?))
}
