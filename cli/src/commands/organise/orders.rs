//! Commands that steer a whole league.

use std::io::IsTerminal;

use anyhow::ensure;
use gnumber_protocol::{Hold, LeagueId, LeagueInfo};
use reqwest::Method;
use serde::Serialize;

use super::{remote::Remote, views::status};
use crate::{stderr::say, usage::wrong_usage};

#[derive(clap::Args, Serialize)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub(super) struct Timing {
    /// The league's id
    #[serde(skip)]
    id: LeagueId,
    /// The shortest round; 0 is as fast as the bots answer
    #[arg(long, value_name = "MS", group = "change")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pace_ms: Option<u64>,
    /// The longest ordinary round
    #[arg(long, value_name = "MS", group = "change")]
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline_ms: Option<u64>,
}

#[derive(clap::Args)]
pub(super) struct Delete {
    /// The league's id
    id: LeagueId,
    /// The id again, in place of typing it when asked
    #[arg(long, value_name = "ID")]
    confirm: Option<String>,
}

pub(super) fn give(remote: &Remote, id: &LeagueId, order: &str) -> anyhow::Result<()> {
    let league = remote.call(remote.order(Method::POST, &remote.route(id, &format!("/{order}")))?)?;
    remote.print(&league, |league| status(&league))
}

/// Ends a pause. In a held league it plays on without the missing, and says what that does.
pub(super) fn resume_league(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let before: LeagueInfo = remote.call(remote.get(&remote.route(id, "")))?;
    let league = remote.call(remote.order(Method::POST, &remote.route(id, "/resume"))?)?;
    remote.print(&league, |league: LeagueInfo| {
        let (round, ms) = (before.played + 1, league.settings.deadline_ms.max(league.settings.pace_ms));
        match before.hold {
            None | Some(Hold::Store) => status(&league),
            _ if league.played >= round => format!("Round {round} has closed without the missing. {}", status(&league)),
            Some(Hold::Pause) => format!(
                "Round {round} follows a pause, so the players first get their {ms} ms. If it is still held then, \
                 resume again."
            ),
            _ => format!(
                "Round {round} will close without the missing. If nobody has answered it yet, it waits for the first \
                 number, and then gives the others {ms} ms."
            ),
        }
    })
}

pub(super) fn set(remote: &Remote, timing: Timing) -> anyhow::Result<()> {
    let league = remote.call(remote.order(Method::PATCH, &remote.route(&timing.id, ""))?.json(&timing))?;
    remote.print(&league, |LeagueInfo { settings, .. }| {
        format!("{} has a pace of {} ms and a deadline of {} ms.", settings.id, settings.pace_ms, settings.deadline_ms)
    })
}

pub(super) fn delete(remote: &Remote, Delete { id, confirm }: Delete) -> anyhow::Result<()> {
    let request = remote.order(Method::DELETE, &remote.route(&id, ""))?;
    let typed = match confirm {
        Some(typed) => typed,
        None if std::io::stdin().is_terminal() => {
            let status = status(&remote.call(remote.get(&remote.route(&id, "")))?);
            say!("{status}\nIts players, rounds and grades will be gone for good. Type {id} to delete it:");
            std::io::stdin().lines().next().transpose()?.unwrap_or_default()
        }
        None => return Err(wrong_usage(format!("deleting cannot be undone. To go ahead, add --confirm {id}"))),
    };
    ensure!(typed.trim() == &*id, "that is not {id}, so nothing was deleted");
    remote.report(&remote.call(request.query(&[("confirm", &*id)]))?, format!("Deleted {id}."))
}
