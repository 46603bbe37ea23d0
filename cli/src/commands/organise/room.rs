//! Making a room for classic bots.

use std::path::PathBuf;

use gnumber_protocol::{
    LeagueId, Refusal, Token,
    answers::{MadeRoom, RoomTeam},
};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    create,
    import::{ImportOptions, Importer},
    remote::{Remote, plain},
};
use crate::table;

#[derive(clap::Args, Serialize)]
pub(super) struct Args {
    /// The room's id as a league [default: room- and its number]
    id: Option<LeagueId>,
    /// 1 or 2 numbers a player [default: 1]
    #[arg(long, value_name = "K")]
    numbers: Option<u32>,
    /// Seconds a round, from 3 to 200 [default: 60]
    #[arg(long, value_name = "SECONDS")]
    duration: Option<u32>,
    /// How many rounds; 0 is endless
    #[arg(long, value_name = "N", default_value_t = 0)]
    rounds: u32,
    /// A cap, built-in bots included: a full room goes on as soon as all have submitted; 0 is none
    #[arg(long, value_name = "N", default_value_t = 0)]
    max_players: u32,
    /// A built-in bot to seat; may be repeated
    #[arg(long, visible_alias = "bot", value_name = "SPEC")]
    bots: Vec<String>,
    /// Require tokens, as --team and --roster do; seat players later with `add` or `import`
    #[arg(long)]
    tokens: bool,
    /// Seat a team, with this secret or a new one; may be repeated
    #[arg(long = "team", value_name = "NAME[=SECRET]", value_parser = team)]
    teams: Vec<RoomTeam>,
    /// Seat this class list; each student's token is their secret
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    roster: Option<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    import: ImportOptions,
}

fn team(text: &str) -> Result<RoomTeam, Refusal> {
    match text.split_once('=') {
        Some((name, secret)) => Ok(RoomTeam { name: name.parse()?, secret: Some(Token::new(secret)) }),
        None => Ok(RoomTeam { name: text.parse()?, secret: None }),
    }
}

pub(super) fn run(remote: &Remote, mut args: Args) -> anyhow::Result<()> {
    args.tokens |= args.roster.is_some();
    let request = remote.order(Method::POST, "/v1/rooms")?.json(&args);
    let importer = Importer::if_wanted(args.roster, args.import)?;
    if let Some(importer) = importer.as_ref().filter(|importer| importer.is_dry_run()) {
        return importer.preview(remote, "/v1/roster/preview");
    }
    let mut made: Value = remote.call(request)?;
    let MadeRoom { league, teams } = MadeRoom::deserialize(&made)?;
    let id = league.settings.id;
    let room = league.room.unwrap_or_default();
    let page = remote.page(&id)?;

    let mut parts = Vec::new();
    if !teams.is_empty() {
        let row = |team: RoomTeam| vec![team.name.to_string(), plain(team.secret.as_ref().map_or("", Token::expose))];
        parts.push(table::columns(&["Team", "Secret"], &[0, 1], teams.into_iter().map(row)));
    }
    if let Some(importer) = importer {
        parts.push(create::seat_roster(remote, importer, &id, &mut made)?);
    }
    if league.settings.entry == gnumber_protocol::Entry::Roster {
        parts.push(if made["seats"].as_u64() == Some(0) {
            format!("Seat each team with: gnumber league add {id} NAME. The token that it prints is the team's secret.")
        } else {
            "Each player saves its secret (its token) as token.txt, beside its bot.".to_owned()
        });
    }
    parts.push(format!("Created {id}. Classic bots play it as room {room}.\n{}", create::next_steps(&made, &page)?));
    remote.report(&made, parts.join("\n\n"))
}
