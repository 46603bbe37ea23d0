//! Making a league, and what making a contest or a room has in common with that.

use std::path::PathBuf;

use gnumber_protocol::{Entry, LeagueId, LeagueInfo, Settings, answers::OwnLeague};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    import::{ImportOptions, Importer},
    remote::{Remote, plain},
    settings::{Fields, LeagueOptions, check_bots, given},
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
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    options: LeagueOptions,
}

/// Who plays in a new league or contest.
#[derive(clap::Args, Default, Serialize)]
pub(super) struct Players {
    /// Seat this course's students, and those who are added to it later
    #[arg(long, value_name = "ID")]
    course: Option<LeagueId>,
    /// Seat only the students of this section
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Seat the players of this league or contest, who keep their tokens
    #[arg(long, value_name = "ID", conflicts_with = "course")]
    from: Option<LeagueId>,
    /// Seat this class list
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    roster: Option<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    import: ImportOptions,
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
    let players = args.players;
    let has_roster = players.course.is_some() || players.from.is_some() || players.roster.is_some();
    let mut fields = args.options.fields(remote, given(json!({"entry": has_roster.then_some(Entry::Roster)})))?;
    fields.extend(given(json!({"id": args.id.or(args.id_flag)})));
    let settings = Settings::from_json(&fields).map_err(wrong_usage)?;
    check_bots(&settings)?;
    create(remote, given(&settings), players, |league, page| {
        Ok(format!("Created {}.\n{}", settings.id, next_steps(league, page)?))
    })
}

pub(super) fn again(remote: &Remote, Again { id, new_id, options }: Again) -> anyhow::Result<()> {
    let LeagueInfo { settings: earlier, .. } = remote.call(remote.get(&remote.route(&id, "")))?;
    // Another way of playing must not open a roster to everyone, or lose its seats.
    let kept = given(json!({"entry": earlier.entry, "max_players": earlier.max_players}));
    let mut fields = options.fields(remote, kept)?;
    fields.insert("id".to_owned(), json!(new_id));
    check_bots(&earlier.with(&fields).map_err(wrong_usage)?)?;
    let league = remote.call(remote.order(Method::POST, &remote.route(&id, "/again"))?.json(&fields))?;
    let next_steps = next_steps(&league, &remote.page(&new_id)?)?;
    remote.report(&league, format!("Created {new_id}, with the players and tokens of {id}.\n{next_steps}"))
}

/// Makes a league or a contest with these settings. `describe` is given the server's answer, and the board's address.
pub(super) fn create(
    remote: &Remote,
    mut settings: Fields,
    players: Players,
    describe: impl FnOnce(&Value, &str) -> anyhow::Result<String>,
) -> anyhow::Result<()> {
    settings.extend(given(&players));
    let importer = Importer::if_wanted(players.roster, players.import)?;
    if let Some(importer) = importer.as_ref().filter(|importer| importer.is_dry_run()) {
        let course = players.course.map(|id| format!("/courses/{id}")).unwrap_or_default();
        return importer.preview(remote, &format!("/v1{course}/roster/preview"));
    }
    let mut made: Value = remote.call(remote.order(Method::POST, &format!("/v1/{}s", remote.kind))?.json(&settings))?;
    let id = LeagueId::deserialize(&made["id"])?;
    let page = remote.page(&id)?;
    let mut parts = Vec::new();
    if let Some(importer) = importer {
        parts.push(seat_roster(remote, importer, &id, &mut made)?);
    }
    parts.push(describe(&made, &page)?);
    remote.report(&made, parts.join("\n\n"))
}

/// Seats a class list in what has just been made, adds the players to `made`, and returns what to print.
/// The caller must ask nothing more of the server before it prints that, or a failure would lose the tokens.
pub(super) fn seat_roster(
    remote: &Remote,
    importer: Importer,
    id: &LeagueId,
    made: &mut Value,
) -> anyhow::Result<String> {
    let answer = importer.send_or_delete(remote, id)?;
    made["players"] = answer["players"].clone();
    if let Ok(mut now) = remote.call::<Value>(remote.get(&remote.route(id, ""))) {
        made["seats"] = now["seats"].take();
    }
    importer.hand_out(remote, &answer)
}

/// What the organiser needs to know of a league that has just been made.
pub(super) fn next_steps(answer: &Value, page: &str) -> anyhow::Result<String> {
    let OwnLeague { league, code } = OwnLeague::deserialize(answer)?;
    let Settings { id, start_when_players, .. } = league.settings;
    let code = code.map(|code| format!("Join code: {}\n", plain(&code))).unwrap_or_default();
    let start = match start_when_players {
        Some(0) => "It has started.".to_owned(),
        Some(1) => "It starts once a player has joined.".to_owned(),
        Some(players) => format!("It starts once {players} players have joined."),
        None => format!("Start it with: gnumber league start {id}"),
    };
    Ok(format!("Board: {page}\n{code}{start}"))
}
