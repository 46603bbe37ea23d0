//! Commands about single players.

use anyhow::bail;
use gnumber_protocol::{
    LeagueId, Name, Outcome, Rankings, Receipt,
    answers::{self, Handout, Roster, RosterRow},
    quoted,
};
use reqwest::Method;
use serde_json::{Value, json};

use super::remote::{Remote, plain};
use crate::table;

#[derive(clap::Args)]
pub(super) struct Player {
    /// The league's id
    id: LeagueId,
    /// A display name, real name, student number or seat; seat:N is never ambiguous
    player: String,
}

#[derive(clap::Args)]
pub(super) struct Add {
    /// The league's id
    id: LeagueId,
    /// The display name
    name: Name,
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

impl Player {
    /// The player's route and display name.
    fn find(&self, remote: &Remote) -> anyhow::Result<(String, Name)> {
        let Roster { players, .. } = remote.call(remote.order(Method::GET, &remote.route(&self.id, "/roster"))?)?;
        let (id, wanted) = (&self.id, self.player.trim());
        let (seat, key) = (wanted.strip_prefix("seat:"), Name::lossy(wanted).key());
        let fits = |entry: &&RosterRow| {
            let texts = [Some(&*entry.name), entry.identity.real_name.as_deref(), entry.identity.student_id.as_deref()];
            entry.seat.to_string() == seat.unwrap_or(wanted)
                || seat.is_none() && texts.into_iter().flatten().any(|text| Name::lossy(text).key() == key)
        };
        match players.iter().filter(fits).collect::<Vec<_>>()[..] {
            [entry] => Ok((remote.route(id, &format!("/players/{}", entry.seat)), entry.name.clone())),
            [] => bail!("{id} has no player {}. `gnumber league players {id}` lists them.", quoted(wanted)),
            ref several => {
                let choices: Vec<_> =
                    several.iter().map(|entry| format!("seat:{} ({})", entry.seat, entry.name)).collect();
                bail!("{} fits several players. Say which: {}", quoted(wanted), choices.join(", "))
            }
        }
    }
}

pub(super) fn list(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let roster = remote.call(remote.order(Method::GET, &remote.route(id, "/roster"))?)?;
    let Rankings { rankings, .. } = remote.call(remote.get(&remote.route(id, "/rankings")))?;
    let row = |entry: RosterRow| {
        let standing = rankings.iter().find(|row| row.seat == entry.seat)?;
        let kind = if standing.builtin { " (built-in)" } else { "" };
        let mut cells = vec![entry.seat.to_string(), entry.name.to_string()];
        cells
            .extend([entry.identity.real_name, entry.identity.student_id].map(|text| plain(&text.unwrap_or_default())));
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

pub(super) fn add(remote: &Remote, Add { id, name }: Add) -> anyhow::Result<()> {
    let seated: Value =
        remote.call(remote.order(Method::POST, &remote.route(&id, "/players"))?.json(&json!({"name": name})))?;
    remote.print(&json!({"seat": seated["seat"], "name": name, "token": seated["token"], "link": seated["link"]}), slip)
}

pub(super) fn reissue(remote: &Remote, player: Player) -> anyhow::Result<()> {
    let (path, _) = player.find(remote)?;
    remote.print(&remote.call(remote.order(Method::POST, &format!("{path}/token"))?)?, slip)
}

pub(super) fn remove(remote: &Remote, player: Player) -> anyhow::Result<()> {
    let (path, name) = player.find(remote)?;
    remote.report(&remote.call(remote.order(Method::DELETE, &path)?)?, format!("Removed {name} from {}.", player.id))
}

pub(super) fn rename(remote: &Remote, Rename { player, name }: Rename) -> anyhow::Result<()> {
    let (path, old) = player.find(remote)?;
    let answer = remote.call(remote.order(Method::PATCH, &path)?.json(&json!({"name": name})))?;
    remote.report(&answer, format!("Renamed {old} to {name}."))
}

pub(super) fn receipts(remote: &Remote, Receipts { player, after, limit }: Receipts) -> anyhow::Result<()> {
    let (path, name) = player.find(remote)?;
    let request = remote.order(Method::GET, &format!("{path}/receipts"))?;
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
