//! Commands about single players.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use gnumber_protocol::{
    LeagueId, Name, Outcome, Rankings, Receipt,
    answers::{self, Handout, Handouts, Identity, Roster, RosterRow},
    quoted,
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    handouts::TokenFile,
    remote::{Remote, plain},
};
use crate::table;

#[derive(clap::Args)]
pub(super) struct Player {
    /// Its id
    pub(super) id: LeagueId,
    /// A display name, real name, student number or seat; seat:N is never ambiguous
    player: String,
}

#[derive(clap::Args)]
pub(super) struct Add {
    /// Its id
    id: LeagueId,
    /// The display name
    name: Name,
    /// For the grade sheet; the board never shows it
    #[arg(long, value_name = "NAME")]
    real_name: Option<String>,
    /// The student number, which matches this student's grades from week to week
    #[arg(long, value_name = "NUMBER")]
    student_id: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct Reissue {
    /// Its id
    id: LeagueId,
    /// A display name, real name, student number or seat; in a team, the member's real name or number
    #[arg(required_unless_present = "all")]
    player: Option<String>,
    /// Replace every player's token
    #[arg(long, conflicts_with = "player")]
    all: bool,
    /// With --all, save the tokens and links as a new file, instead of printing them
    #[arg(short, long, value_name = "FILE", conflicts_with = "player")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Rename {
    #[command(flatten)]
    player: Player,
    /// The new display name
    name: Name,
}

#[derive(clap::Args)]
pub(super) struct Receipts {
    #[command(flatten)]
    player: Player,
    /// Show the rounds after this one; 0 is from the start [default: the latest rounds]
    #[arg(long, value_name = "ROUND")]
    after: Option<u64>,
    /// How many rounds to show
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
}

pub(super) struct Found {
    pub(super) route: String,
    pub(super) row: RosterRow,
    /// The member whose real name or number was given.
    member: Option<usize>,
}

impl Player {
    pub(super) fn find(&self, remote: &Remote) -> anyhow::Result<Found> {
        let Roster { players, .. } = remote.call(remote.order(Method::GET, &remote.route(&self.id, "/roster"))?)?;
        let (id, wanted) = (&self.id, self.player.trim());
        let (seat, key) = (wanted.strip_prefix("seat:"), Name::lossy(wanted).key());
        let is_wanted = |text: &str| seat.is_none() && Name::lossy(text).key() == key;
        let found = |row: RosterRow| {
            let is_her = |member: &Identity| {
                [&member.real_name, &member.student_id].into_iter().flatten().any(|text| is_wanted(text))
            };
            let member = row.members.iter().position(is_her);
            let fits = member.is_some() || is_wanted(&row.name) || row.seat.to_string() == seat.unwrap_or(wanted);
            fits.then(|| Found { route: remote.route(id, &format!("/players/{}", row.seat)), row, member })
        };
        let mut found: Vec<Found> = players.into_iter().filter_map(found).collect();
        let choices: Vec<_> =
            found.iter().map(|Found { row, .. }| format!("seat:{} ({})", row.seat, row.name)).collect();
        ensure!(found.len() < 2, "{} fits several players. Say which: {}", quoted(wanted), choices.join(", "));
        let kind = remote.kind;
        found.pop().with_context(|| {
            format!("{id} has no player {}. `gnumber {kind} players {id}` lists them.", quoted(wanted))
        })
    }
}

/// The seat, the display name, and a line for each member under "Real name" and "Student id".
pub(super) fn roster_cells(row: &RosterRow) -> Vec<String> {
    let column = |part: fn(&Identity) -> Option<&str>| {
        row.members.iter().map(|member| plain(part(member).unwrap_or_default())).collect::<Vec<_>>().join("\n")
    };
    let (real_names, numbers) =
        (column(|member| member.real_name.as_deref()), column(|member| member.student_id.as_deref()));
    vec![row.seat.to_string(), row.name.to_string(), real_names, numbers]
}

pub(super) fn list(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let roster = remote.call(remote.order(Method::GET, &remote.route(id, "/roster"))?)?;
    let Rankings { rankings, .. } = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    let row = |entry: RosterRow| {
        let standing = rankings.iter().find(|row| row.seat == entry.seat)?;
        let kind = if standing.builtin { " (built-in)" } else { "" };
        let mut cells = roster_cells(&entry);
        cells.push(format!("{}{kind}", standing.status));
        cells.extend([standing.missed, standing.late, standing.refused].map(|count| count.to_string()));
        Some(cells)
    };
    remote.print(&roster, |Roster { code, players }| {
        let header = ["Seat", "Name", "Real name", "Student id", "Status", "Missed", "Late", "Refused"];
        let code = code.map(|code| format!("Join code: {}\n\n", plain(&code))).unwrap_or_default();
        code + &table::columns(&header, &[1, 2, 3, 4], players.into_iter().filter_map(row))
    })
}

fn slip(Handout { seat, name, token, link, .. }: Handout) -> String {
    format!("{name} has seat {seat}.\nToken: {}\nLink: {}", plain(token.expose()), plain(&link))
}

pub(super) fn add(remote: &Remote, Add { id, name, real_name, student_id }: Add) -> anyhow::Result<()> {
    let mut player = json!({"name": name, "real_name": real_name, "student_id": student_id});
    let seated: Value = remote.call(remote.order(Method::POST, &remote.route(&id, "/players"))?.json(&player))?;
    for key in ["seat", "name", "token", "link"] {
        player[key] = seated[key].clone();
    }
    remote.print(&player, slip)
}

pub(super) fn reissue(remote: &Remote, Reissue { id, player, out, .. }: Reissue) -> anyhow::Result<()> {
    let Some(player) = player else {
        let file = TokenFile::prepare(out)?;
        let answer: Value = remote.call(remote.order(Method::POST, &remote.route(&id, "/tokens"))?)?;
        let Handouts { players, .. } = Handouts::deserialize(&answer)?;
        return remote.report(
            &answer,
            file.hand_out(remote, &players, &format!("Players with a new token: {}.", players.len())),
        );
    };
    let Found { route, row, member } = Player { id, player }.find(remote)?;
    ensure!(
        member.is_some() || row.members.len() < 2,
        "{} is a team. Give one member's real name or student number.",
        row.name
    );
    let request = remote.order(Method::POST, &format!("{route}/token"))?.query(&[("member", member)]);
    remote.print(&remote.call(request)?, slip)
}

pub(super) fn remove(remote: &Remote, player: Player) -> anyhow::Result<()> {
    let Found { route, row, .. } = player.find(remote)?;
    let team = if row.members.len() > 1 { ", the whole team," } else { "" };
    let answer = remote.call(remote.order(Method::DELETE, &route)?)?;
    remote.report(&answer, format!("Removed {}{team} from {}.", row.name, player.id))
}

pub(super) fn rename(remote: &Remote, Rename { player, name }: Rename) -> anyhow::Result<()> {
    let Found { route, row, .. } = player.find(remote)?;
    let answer = remote.call(remote.order(Method::PATCH, &route)?.json(&json!({"name": name})))?;
    remote.report(&answer, format!("Renamed {} to {name}.", row.name))
}

pub(super) fn receipts(remote: &Remote, Receipts { player, after, limit }: Receipts) -> anyhow::Result<()> {
    let Found { route, row: RosterRow { name, .. }, .. } = player.find(remote)?;
    let request = remote.order(Method::GET, &format!("{route}/receipts"))?;
    let page = remote.call(request.query(&[("after", after), ("limit", Some(limit))]))?;
    let row = |receipt: &Receipt| {
        let outcome = match (receipt.outcome, receipt.late_ms) {
            (Outcome::Late, Some(late_ms)) => format!("late by {late_ms} ms"),
            (outcome, _) => json!(outcome).as_str().unwrap_or_default().to_owned(),
        };
        vec![receipt.round.to_string(), outcome, plain(receipt.reason.as_deref().unwrap_or_default())]
    };
    remote.print(&page, |answers::Receipts { receipts, more }| {
        let Some(last) = receipts.last() else { return format!("{name} has no such rounds.") };
        let more =
            if more && after.is_some() { format!("\n\nFor more, add --after {}", last.round) } else { String::new() };
        table::columns(&["Round", "Outcome", "Refused because"], &[1, 2], receipts.iter().map(row)) + &more
    })
}
