//! Making a league, from nothing or after another.

use std::path::PathBuf;

use gnumber_protocol::{Entry, LeagueId, LeagueInfo, Settings, answers::OwnLeague};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    import::{ImportOptions, Importer},
    remote::{Remote, plain},
    settings::{LeagueOptions, check_bots, given},
};
use crate::usage::wrong_usage;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The new league's id, such as week-1, unless the file has one
    #[arg(required_unless_present_any = ["file", "id_flag"])]
    id: Option<LeagueId>,
    // Every setting has a flag.
    #[arg(long = "id", hide = true, conflicts_with = "id")]
    id_flag: Option<LeagueId>,
    /// Seat this class list; entry is then `roster`, unless a flag or the file says otherwise
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    import: ImportOptions,
    #[command(flatten)]
    options: LeagueOptions,
}

#[derive(clap::Args)]
pub(super) struct Again {
    /// The league to run again
    id: LeagueId,
    /// The new league's id
    new_id: LeagueId,
    #[command(flatten)]
    options: LeagueOptions,
}

pub(super) fn run(remote: &Remote, args: Args) -> anyhow::Result<()> {
    let mut fields =
        args.options.fields(remote, given(json!({"entry": args.roster.is_some().then_some(Entry::Roster)})))?;
    fields.extend(given(json!({"id": args.id.or(args.id_flag)})));
    let settings = Settings::from_json(&fields).map_err(wrong_usage)?;
    check_bots(&settings)?;
    let id = &settings.id;
    let importer = Importer::if_wanted(args.roster, args.import)?;
    if let Some(importer) = importer.as_ref().filter(|importer| importer.is_dry_run()) {
        return importer.preview(remote, None);
    }
    let mut league: Value = remote.call(remote.order(Method::POST, "/v1/leagues")?.json(&settings))?;
    let mut text = format!("Created {id}.\n{}", next_steps(remote, &league)?);
    if let Some(importer) = importer {
        text = format!("{}\n\n{text}", seat_roster(remote, importer, id, &mut league)?);
    }
    remote.report(&league, text)
}

pub(super) fn again(remote: &Remote, Again { id, new_id, options }: Again) -> anyhow::Result<()> {
    let LeagueInfo { settings: earlier, .. } = remote.call(remote.get(&remote.route(&id, "")))?;
    // Another way of playing must not open a roster to everyone, or lose its seats.
    let mut fields =
        options.fields(remote, given(json!({"entry": earlier.entry, "max_players": earlier.max_players})))?;
    fields.insert("id".to_owned(), json!(new_id));
    check_bots(&earlier.with(&fields).map_err(wrong_usage)?)?;
    let league = remote.call(remote.order(Method::POST, &remote.route(&id, "/again"))?.json(&fields))?;
    let next_steps = next_steps(remote, &league)?;
    remote.report(&league, format!("Created {new_id}, with the players and tokens of {id}.\n{next_steps}"))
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
    let text = importer.hand_out(remote, &seated)?;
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
