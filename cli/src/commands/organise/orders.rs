//! Commands that steer or delete a whole league, contest or course.

use std::io::IsTerminal;

use anyhow::{bail, ensure};
use gnumber_protocol::{Hold, LeagueId, LeagueInfo, Settings, answers::ContestInfo};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    remote::{Kind, Remote, plain, refusal_in},
    status,
};
use crate::{stderr::say, usage::wrong_usage};

#[derive(clap::Args, Serialize)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub(super) struct Timing {
    /// Its id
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
    /// Its id
    id: LeagueId,
    /// The id again, in place of typing it when asked
    #[arg(long, value_name = "ID")]
    confirm: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct StartContest {
    /// Its id
    id: LeagueId,
    /// Start without asking, even if that ends a student's extension
    #[arg(long)]
    confirm: bool,
}

pub(super) fn start_contest(remote: &Remote, StartContest { id, confirm }: StartContest) -> anyhow::Result<()> {
    if !confirm {
        let outcome = give(remote, &id, "start");
        let refusal = outcome.as_ref().err().and_then(refusal_in);
        let Some(refusal) = refusal.filter(|refusal| refusal.is("extensions")) else { return outcome };
        let names = Vec::<String>::deserialize(refusal.values.get("names").unwrap_or(&Value::Null))?;
        let warning = format!("Starting {id} now ends the extension of: {}.", plain(&names.join(", ")));
        let Some(typed) = ask(&format!("{warning} Type yes to start all the same:"))? else {
            bail!("{warning} It was not started. To start all the same, add --confirm");
        };
        ensure!(typed.eq_ignore_ascii_case("yes"), "{id} was not started");
    }
    give(remote, &id, "start?confirm=true")
}

/// The line that is typed in answer, or none if no person is there to type it.
fn ask(question: &str) -> anyhow::Result<Option<String>> {
    if !std::io::stdin().is_terminal() {
        return Ok(None);
    }
    say!("{question}");
    let line = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(Some(line.trim().to_owned()))
}

pub(super) fn give(remote: &Remote, id: &LeagueId, order: &str) -> anyhow::Result<()> {
    let answer = remote.call(remote.order(Method::POST, &remote.route(id, &format!("/{order}")))?)?;
    remote.report(&answer, status::of(remote.kind, &answer)?)
}

/// Ends a pause, or else plays on without the missing and says what that does.
pub(super) fn resume(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    if remote.kind == Kind::League {
        return resume_league(remote, id);
    }
    let ContestInfo { held: true, .. } = remote.call(remote.get(&remote.route(id, "")))? else {
        return give(remote, id, "resume");
    };
    let answer = remote.call(remote.order(Method::POST, &remote.route(id, "/resume"))?)?;
    let effect =
        "goes on without the missing, as soon as anyone is there. What they miss counts as 0 unless you excuse it.";
    remote.report(&answer, format!("{id} {effect}"))
}

fn resume_league(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let before: LeagueInfo = remote.call(remote.get(&remote.route(id, "")))?;
    let league = remote.call(remote.order(Method::POST, &remote.route(id, "/resume"))?)?;
    remote.print(&league, |league: LeagueInfo| {
        let round = before.played + 1;
        let ms = league.settings.deadline_ms.max(league.settings.pace_ms);
        match before.hold {
            None | Some(Hold::Store) => status::of_league(&league),
            _ if league.played >= round => {
                format!("Round {round} has closed without the missing. {}", status::of_league(&league))
            }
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
    let answer: Value = remote.call(remote.order(Method::PATCH, &remote.route(&timing.id, ""))?.json(&timing))?;
    let Settings { pace_ms, deadline_ms, .. } = Settings::deserialize(answer.get("league").unwrap_or(&answer))?;
    remote.report(&answer, format!("{} has a pace of {pace_ms} ms and a deadline of {deadline_ms} ms.", timing.id))
}

pub(super) fn delete(remote: &Remote, Delete { id, confirm }: Delete) -> anyhow::Result<()> {
    let request = remote.order(Method::DELETE, &remote.route(&id, ""))?;
    let typed = match confirm {
        Some(typed) => typed,
        None => {
            // One that is damaged says only that, and can still be deleted.
            let status = status::fetch(remote, &id).unwrap_or_else(|error| format!("{error:#}"));
            let lost = match remote.kind {
                Kind::Course => "Its students' names, numbers and code, and all its leagues and contests,",
                Kind::League | Kind::Contest => "Its rounds and grades",
            };
            let question = format!("{status}\n{lost} will be gone for good. Type {id} to delete it:");
            let refusal = || wrong_usage(format!("{lost} would be gone for good. To go ahead, add --confirm {id}"));
            ask(&question)?.ok_or_else(refusal)?
        }
    };
    ensure!(typed.trim() == &*id, "that is not {id}, so nothing was deleted");
    remote.report(&remote.call(request.query(&[("confirm", &*id)]))?, format!("Deleted {id}."))
}
