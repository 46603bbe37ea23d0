//! Commands about single players.

use anyhow::bail;
use gnumber_protocol::{LeagueId, Name, Outcome, Rankings, Receipt, quoted};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    desk::{Desk, plain, route},
    handouts::Handout,
};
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

#[derive(Deserialize)]
struct Roster {
    code: Option<String>,
    players: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    seat: usize,
    name: Name,
    real_name: Option<String>,
    student_id: Option<String>,
}

impl Player {
    /// The player's route and display name.
    fn find(&self, desk: &Desk) -> anyhow::Result<(String, Name)> {
        let Roster { players, .. } = desk.call(desk.order(Method::GET, &route(&self.id, "/roster"))?)?;
        let (id, wanted) = (&self.id, self.player.trim());
        let (seat, key) = (wanted.strip_prefix("seat:"), Name::lossy(wanted).key());
        let fits = |entry: &&Entry| {
            let texts = [Some(&*entry.name), entry.real_name.as_deref(), entry.student_id.as_deref()];
            entry.seat.to_string() == seat.unwrap_or(wanted)
                || seat.is_none() && texts.into_iter().flatten().any(|text| Name::lossy(text).key() == key)
        };
        match players.iter().filter(fits).collect::<Vec<_>>()[..] {
            [entry] => Ok((route(id, &format!("/players/{}", entry.seat)), entry.name.clone())),
            [] => bail!("{id} has no player {}. `gnumber league players {id}` lists them.", quoted(wanted)),
            ref several => {
                let choices: Vec<_> =
                    several.iter().map(|entry| format!("seat:{} ({})", entry.seat, entry.name)).collect();
                bail!("{} fits several players. Say which: {}", quoted(wanted), choices.join(", "))
            }
        }
    }
}

pub(super) fn list(desk: &Desk, id: &LeagueId) -> anyhow::Result<()> {
    let roster = desk.call(desk.order(Method::GET, &route(id, "/roster"))?)?;
    let Rankings { rankings, .. } = desk.call(desk.get(&route(id, "/rankings")))?;
    let row = |entry: Entry| {
        let standing = rankings.iter().find(|row| row.seat == entry.seat)?;
        let kind = if standing.builtin { " (built-in)" } else { "" };
        let mut cells = vec![entry.seat.to_string(), entry.name.to_string()];
        cells.extend([entry.real_name, entry.student_id].map(|text| plain(&text.unwrap_or_default())));
        cells.push(format!("{}{kind}", standing.status));
        cells.extend([standing.missed, standing.late, standing.refused].map(|count| count.to_string()));
        Some(cells)
    };
    desk.print(&roster, |Roster { code, players }| {
        let header = ["Seat", "Name", "Real name", "Student id", "Status", "Missed", "Late", "Refused"];
        let code = code.map(|code| format!("Join code: {}\n\n", plain(&code))).unwrap_or_default();
        code + &table::columns(&header, &[1, 2, 3, 4], players.into_iter().filter_map(row))
    })
}

fn slip(Handout { seat, name, token, link, .. }: Handout) -> String {
    format!("{name} has seat {seat}.\nToken: {}\nLink: {}", plain(&token), plain(&link))
}

pub(super) fn add(desk: &Desk, Add { id, name }: Add) -> anyhow::Result<()> {
    let page = desk.page(&id)?;
    let mut seated: Value =
        desk.call(desk.order(Method::POST, &route(&id, "/players"))?.json(&json!({"name": name})))?;
    let link = format!("{page}/play#token={}", seated["token"].as_str().unwrap_or_default());
    let (seat, token) = (seated["seat"].take(), seated["token"].take());
    desk.print(&json!({"seat": seat, "name": name, "token": token, "link": link}), slip)
}

pub(super) fn reissue(desk: &Desk, player: Player) -> anyhow::Result<()> {
    let (path, _) = player.find(desk)?;
    desk.print(&desk.call(desk.order(Method::POST, &format!("{path}/token"))?)?, slip)
}

pub(super) fn remove(desk: &Desk, player: Player) -> anyhow::Result<()> {
    let (path, name) = player.find(desk)?;
    desk.report(&desk.call(desk.order(Method::DELETE, &path)?)?, format!("Removed {name} from {}.", player.id))
}

pub(super) fn rename(desk: &Desk, Rename { player, name }: Rename) -> anyhow::Result<()> {
    let (path, old) = player.find(desk)?;
    let answer = desk.call(desk.order(Method::PATCH, &path)?.json(&json!({"name": name})))?;
    desk.report(&answer, format!("Renamed {old} to {name}."))
}

pub(super) fn receipts(desk: &Desk, Receipts { player, after, limit }: Receipts) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Page {
        receipts: Vec<Receipt>,
        more: bool,
    }
    let (path, name) = player.find(desk)?;
    let request = desk.order(Method::GET, &format!("{path}/receipts"))?;
    let page = desk.call(request.query(&[("after", after), ("limit", Some(limit))]))?;
    let row = |receipt: &Receipt| {
        let outcome = match (receipt.outcome, receipt.late_ms) {
            (Outcome::Late, Some(late_ms)) => format!("late by {late_ms} ms"),
            (outcome, _) => json!(outcome).as_str().unwrap_or_default().to_owned(),
        };
        vec![receipt.round.to_string(), outcome, plain(receipt.reason.as_deref().unwrap_or_default())]
    };
    desk.print(&page, |Page { receipts, more }| {
        let Some(last) = receipts.last() else { return format!("{name} has no such rounds.") };
        let more =
            if more && after.is_some() { format!("\n\nFor more, add --after {}", last.round) } else { String::new() };
        table::columns(&["Round", "Outcome", "Refused because"], &[1, 2], receipts.iter().map(row)) + &more
    })
}
