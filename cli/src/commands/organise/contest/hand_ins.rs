//! The hand-ins of a hosted contest.

use std::{fs::File, io::Read, path::PathBuf};

use anyhow::Context;
use gnumber_protocol::{
    LeagueId,
    answers::{HandInRow, HandIns, ImportedCode, ImportedSubmission},
};
use reqwest::Method;
use serde_json::json;

use crate::{
    commands::organise::{
        download::Target,
        players::Player,
        remote::{Remote, plain},
        shared::Id,
    },
    table,
};

/// More than the server takes, which then names its limit.
const MOST_BYTES_READ: u64 = 65 << 20;

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Show who has handed in, and what failed
    HandIns(Id),
    /// Give a player more time to hand in; the final waits for her
    Extend {
        #[command(flatten)]
        player: Player,
        /// Such as 2031-05-21T18:00:00+02:00
        #[arg(required_unless_present = "undo")]
        until: Option<String>,
        /// Take her extension back
        #[arg(long, conflicts_with = "until")]
        undo: bool,
    },
    /// Download everyone's code, as a zip file
    #[command(mut_arg("out", |out| out.required(true)))]
    Code {
        /// Its id
        id: LeagueId,
        #[command(flatten)]
        target: Target,
    },
    /// Hand in a learning platform's download of submissions, each for its student
    ImportCode {
        /// Its id
        id: LeagueId,
        /// The zip file, as it was downloaded
        download: PathBuf,
    },
}

pub(super) fn act(remote: &Remote, action: Action) -> anyhow::Result<()> {
    match action {
        Action::HandIns(Id { id }) => {
            remote.print(&remote.call(remote.order(Method::GET, &remote.route(&id, "/hand-ins"))?)?, overview)
        }
        Action::Extend { player, until, .. } => {
            let found = player.find(remote)?;
            let (route, name) = (format!("{}/extension", found.route), found.row.name);
            let (method, done) = match &until {
                Some(until) => (Method::PUT, format!("{name} may hand in until {until}. The final waits for her.")),
                None => (Method::DELETE, format!("{name} has no extension now.")),
            };
            remote.report(&remote.call(remote.order(method, &route)?.json(&json!({"until": until})))?, done)
        }
        Action::Code { id, target } => target.receive(remote, remote.order(Method::GET, &remote.route(&id, "/code"))?),
        Action::ImportCode { id, download } => {
            let mut zip = Vec::new();
            let read = File::open(&download).and_then(|file| file.take(MOST_BYTES_READ).read_to_end(&mut zip));
            read.with_context(|| format!("cannot read {} as a zip file", download.display()))?;
            let answer = remote.call(remote.order(Method::POST, &remote.route(&id, "/code"))?.body(zip))?;
            remote.print(&answer, |imported| report_of_import(&id, imported))
        }
    }
}

fn overview(HandIns { players, runners, runner_problem, .. }: HandIns) -> String {
    let working = players.iter().filter(|row| row.playing.is_some()).count();
    let mut notes = vec![format!("Players with a bot that works: {working} of {}.", players.len())];
    if runners.is_empty() {
        notes.push("There is no runner. Start one with `gnumber runner`, or `gnumber serve --runner`.".to_owned());
    }
    notes.extend(runner_problem.as_deref().map(plain));
    let cells = |HandInRow { seat, name, latest, playing, extended_until }| {
        let extension = extended_until.map(|until: String| format!("Extended to {until}."));
        let notes = Vec::from_iter(extension.into_iter().chain(latest.as_ref().and_then(|last| last.problem.clone())));
        let latest = latest.map(|last| format!("{} {:?}", last.version, last.state).to_lowercase());
        let playing = playing.map(|version| version.to_string()).unwrap_or_default();
        let notes = plain(&notes.join(" ").replace('\n', " "));
        vec![seat.to_string(), name.to_string(), latest.unwrap_or("nothing".to_owned()), playing, notes]
    };
    let header = ["Seat", "Name", "Latest", "Playing", "Notes"];
    format!("{}\n\n{}", table::columns(&header, &[1, 2, 4], players.into_iter().map(cells)), notes.join("\n"))
}

fn report_of_import(id: &LeagueId, ImportedCode { submissions }: ImportedCode) -> String {
    let left_out = |ImportedSubmission { title, problem, .. }: &ImportedSubmission| {
        Some(format!("Left out {}: {}\n", plain(title), plain(problem.as_ref()?)))
    };
    let left_out = Vec::from_iter(submissions.iter().filter_map(left_out));
    let (all, taken) = (submissions.len(), submissions.len() - left_out.len());
    let next = format!("`gnumber contest hand-ins {id}` shows how their checks go.");
    format!("{}Handed in {taken} of {all} submissions. {next}", left_out.concat())
}
