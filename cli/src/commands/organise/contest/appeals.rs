//! Answering an appeal: a player's receipts, and excuses.

use std::ops::RangeInclusive;

use anyhow::Context;
use gnumber_protocol::answers::{ContestInfo, ContestReceipts, HeatReceipts, Play, ReceiptRange};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    commands::organise::{
        players::{Found, Player, word_for},
        remote::{Remote, plain},
        views::to_the_second,
    },
    table,
};

#[derive(clap::Args)]
pub(super) struct Excuse {
    #[command(flatten)]
    player: Player,
    /// The heats, such as 3 or 1-4,7
    #[arg(required = true, value_name = "HEAT", value_delimiter = ',', value_parser = heats)]
    heats: Vec<RangeInclusive<u32>>,
    /// Why; the player can read it
    #[arg(long, required_unless_present = "undo")]
    reason: Option<String>,
    /// Let the heats count again
    #[arg(long, conflicts_with = "reason")]
    undo: bool,
}

fn heats(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write a heat such as 3, or several such as 1-4"),
    }
}

pub(super) fn excuse(remote: &Remote, Excuse { player, heats, reason, undo }: Excuse) -> anyhow::Result<()> {
    let Found { route, row, .. } = player.find(remote)?;
    let method = if undo { Method::DELETE } else { Method::PUT };
    let effect = if undo { "count again" } else { "no longer count" };
    let summary = format!("Heats that {effect} for {}", row.name);
    let mut done = Vec::new();
    for heat in heats.into_iter().flatten() {
        let request = remote.order(method.clone(), &format!("{route}/excuses/{heat}"))?;
        let outcome = remote.call::<Value>(request.json(&json!({"reason": reason})));
        outcome.with_context(|| format!("{summary}: {}. Stopped at heat {heat}", listed(&done)))?;
        done.push(heat);
    }
    let answer = json!({"seat": row.seat, "name": row.name, "heats": done});
    remote.report(&answer, format!("{summary}: {}.", listed(&done)))
}

fn listed(heats: &[u32]) -> String {
    if heats.is_empty() { "none".to_owned() } else { Vec::from_iter(heats.iter().map(u32::to_string)).join(", ") }
}

pub(super) fn receipts(remote: &Remote, player: &Player) -> anyhow::Result<()> {
    let Found { route, row, .. } = player.find(remote)?;
    let answer = remote.call(remote.order(Method::GET, &format!("{route}/receipts"))?)?;
    let contest: ContestInfo = remote.call(remote.get(&remote.route(&player.id, "")))?;
    let is_hosted = contest.settings.play == Play::Hosted;
    let why_not_dealt = if is_hosted { "had no working hand-in" } else { "not connected when the heat was dealt" };
    remote.print(&answer, |ContestReceipts { heats }| {
        if heats.is_empty() {
            return format!("{} has had no heat yet.", row.name);
        }
        let mut rows = Vec::new();
        for HeatReceipts { heat, league, score, counted, excuse, problem, ranges, .. } in heats {
            let rounds = match league {
                Some(_) => {
                    Vec::from_iter(ranges.iter().map(range_text).chain(problem.as_deref().map(plain))).join("\n")
                }
                None => plain(problem.as_deref().unwrap_or(why_not_dealt)),
            };
            let league = league.map(|id| id.to_string()).unwrap_or_default();
            let counted = if counted { "yes" } else { "no" }.to_owned();
            rows.push(vec![
                heat.to_string(),
                league,
                score.to_string(),
                counted,
                rounds,
                plain(&excuse.unwrap_or_default()),
            ]);
        }
        table::columns(
            &["Heat", "League", "Score", "Counts", "Rounds (times in UTC)", "Excused because"],
            &[1, 3, 4, 5],
            rows,
        )
    })
}

fn clock(time: &str) -> String {
    to_the_second(time).rsplit(' ').next().unwrap_or_default().to_owned()
}

/// "offline, rounds 31–80, 14:02:10–14:05:31"
fn range_text(ReceiptRange { outcome, first_round, last_round, from, to }: &ReceiptRange) -> String {
    let outcome = word_for(*outcome);
    if first_round == last_round {
        return format!("{outcome}, round {first_round}, {}", clock(from));
    }
    format!("{outcome}, rounds {first_round}–{last_round}, {}–{}", clock(from), clock(to))
}
