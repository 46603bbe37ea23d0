//! Commands about single players.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use gnumber_protocol::{
    LeagueId, Name, Outcome, Rankings, Receipt,
    answers::{self, Identity, Roster, RosterRow},
    quoted,
};
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    handouts::{self, slip},
    remote::{Remote, plain},
};
use crate::table;

pub(super) const RESTORED: &str =
    "Old tokens and links work again. A heat that was begun meanwhile counts as 0, unless you give `contest excuse`.";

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
    pub(super) id: LeagueId,
    /// A display name, real name or student number; in a team, the member's real name or number
    #[arg(required_unless_present = "all")]
    pub(super) player: Option<String>,
    /// Replace every player's token
    #[arg(long, conflicts_with = "player")]
    all: bool,
    /// With --all, save the tokens and links as a new file, instead of printing them
    #[arg(short, long, value_name = "FILE", conflicts_with = "player")]
    pub(super) out: Option<PathBuf>,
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
    /// None for a guest, who has joined by name.
    course: Option<LeagueId>,
    /// The member whose real name or number was given.
    member: Option<usize>,
}

impl Player {
    pub(super) fn find(&self, remote: &Remote) -> anyhow::Result<Found> {
        let id = &self.id;
        let wanted = self.player.trim();
        let Roster { players, course, .. } = remote.call(remote.order(Method::GET, &remote.route(id, "/roster"))?)?;
        let mut found = Vec::new();
        for row in players {
            let seat = row.seat.to_string();
            let member = row.members.iter().position(|member| is_known_as(member, wanted));
            let fits = match wanted.strip_prefix("seat:") {
                Some(number) => number == seat,
                None => member.is_some() || wanted == seat || Name::lossy(wanted).key() == row.name.key(),
            };
            if fits {
                let course = course.clone().filter(|_| !row.students.is_empty());
                found.push(Found { route: remote.route(id, &format!("/players/{seat}")), row, course, member });
            }
        }
        if found.len() > 1 {
            let choices = found.iter().map(|Found { row, .. }| format!("seat:{} ({})", row.seat, row.name));
            bail!("{} fits several players. Say which: {}", quoted(wanted), Vec::from_iter(choices).join(", "));
        }
        let Some(found) = found.pop() else {
            bail!("{id} has no player {}. `gnumber {} players {id}` lists them.", quoted(wanted), remote.kind);
        };
        Ok(found)
    }
}

/// Whether `wanted` is her real name or her student number.
pub(super) fn is_known_as(identity: &Identity, wanted: &str) -> bool {
    let key = Name::lossy(wanted).key();
    let mut known = identity.real_name.iter().chain(&identity.student_id);
    known.any(|text| Name::lossy(text).key() == key)
}

/// The seat, the display name, and a line for each member under "Real name" and "Student id".
pub(super) fn roster_cells(row: &RosterRow) -> Vec<String> {
    let mut real_names = Vec::new();
    let mut numbers = Vec::new();
    for member in &row.members {
        real_names.push(plain(member.real_name.as_deref().unwrap_or_default()));
        numbers.push(plain(member.student_id.as_deref().unwrap_or_default()));
    }
    vec![row.seat.to_string(), row.name.to_string(), real_names.join("\n"), numbers.join("\n")]
}

pub(super) fn list(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let roster = remote.call(remote.order(Method::GET, &remote.route(id, "/roster"))?)?;
    let Rankings { rankings, .. } = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    remote.print(&roster, |Roster { code, players, .. }| {
        let mut rows = Vec::new();
        for player in players {
            let Some(standing) = rankings.iter().find(|row| row.seat == player.seat) else { continue };
            let kind = if standing.builtin { " (built-in)" } else { "" };
            let mut cells = roster_cells(&player);
            cells.push(format!("{}{kind}", standing.status));
            cells.push(standing.missed.to_string());
            cells.push(standing.late.to_string());
            cells.push(standing.refused.to_string());
            rows.push(cells);
        }
        let header = ["Seat", "Name", "Real name", "Student id", "Status", "Missed", "Late", "Refused"];
        let code = code.map(|code| format!("Join code: {}\n\n", plain(&code))).unwrap_or_default();
        code + &table::columns(&header, &[1, 2, 3, 4], rows)
    })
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
    let Some(player) = player else { return handouts::reissue_all(remote, &id, out) };
    let Found { route, row, member, .. } = Player { id, player }.find(remote)?;
    ensure!(
        member.is_some() || row.members.len() < 2,
        "{} is a team. Give one member's real name or student number.",
        row.name
    );
    let request = remote.order(Method::POST, &format!("{route}/token"))?.query(&[("member", member)]);
    remote.print(&remote.call(request)?, slip)
}

pub(super) fn remove(remote: &Remote, player: Player) -> anyhow::Result<()> {
    let id = &player.id;
    let Found { route, row, course, .. } = player.find(remote)?;
    let place = course.map_or(id.to_string(), |course| format!("every league and contest of the course {course}"));
    let team = if row.members.len() > 1 { ", the whole team," } else { "" };
    let answer = remote.call(remote.order(Method::DELETE, &route)?)?;
    let undo = format!("gnumber {} restore {id} seat:{}", remote.kind, row.seat);
    remote.report(&answer, format!("Removed {}{team} from {place}. To undo that: {undo}", row.name))
}

pub(super) fn restore(remote: &Remote, player: Player) -> anyhow::Result<()> {
    let Found { route, row, .. } = player.find(remote)?;
    let answer = remote.call(remote.order(Method::POST, &format!("{route}/restore"))?)?;
    remote.report(&answer, format!("Restored {} in {}. {RESTORED}", row.name, player.id))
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
    remote.print(&page, |answers::Receipts { receipts, more }| {
        let Some(last) = receipts.last() else { return format!("{name} has no such rounds.") };
        let table =
            table::columns(&["Round", "Outcome", "Refused because"], &[1, 2], receipts.iter().map(receipt_cells));
        if more && after.is_some() { format!("{table}\n\nFor more, add --after {}", last.round) } else { table }
    })
}

fn receipt_cells(receipt: &Receipt) -> Vec<String> {
    let outcome = match receipt.late_ms {
        Some(late_ms) if receipt.outcome == Outcome::Late => format!("late by {late_ms} ms"),
        _ => word_for(receipt.outcome),
    };
    vec![receipt.round.to_string(), outcome, plain(receipt.reason.as_deref().unwrap_or_default())]
}

/// As the protocol spells it.
pub(super) fn word_for(outcome: Outcome) -> String {
    json!(outcome).as_str().unwrap_or_default().to_owned()
}
