//! The hand-ins of a hosted contest.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::Context;
use gnumber_protocol::{
    LeagueId,
    answers::{HandInLeague, HandInRow, HandIns, ImportedCode, Roster, RosterRow},
};
use gnumber_runner::{Files, Limits};
use reqwest::Method;
use serde_json::json;

use crate::{
    commands::organise::{
        download::Target,
        players::{Player, roster_cells},
        remote::{Remote, plain},
        shared::Id,
        status,
        status::NO_RUNNER,
    },
    table,
};

/// More than the server takes, which then names its limit.
const MOST_BYTES_READ: u64 = 65 << 20;

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Show who has handed in, and what failed
    HandIns(Id),
    /// Change the time at which a contest starts by itself, and hand-ins close
    CloseAt {
        /// Its id
        id: LeagueId,
        /// Such as 2031-05-20T18:00:00+02:00
        #[arg(required_unless_present = "never")]
        time: Option<String>,
        /// Wait for `gnumber contest start`
        #[arg(long, conflicts_with = "time")]
        never: bool,
    },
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
        /// The zip file, or the folder that it was unpacked into
        download: PathBuf,
    },
}

pub(super) fn act(remote: &Remote, action: Action) -> anyhow::Result<()> {
    match action {
        Action::HandIns(Id { id }) => {
            let hand_ins = remote.call(remote.order(Method::GET, &remote.route(&id, "/hand-ins"))?)?;
            let roster: Roster = remote.call(remote.order(Method::GET, &remote.route(&id, "/roster"))?)?;
            remote.print(&hand_ins, |hand_ins| overview(hand_ins, &roster.players))
        }
        Action::CloseAt { id, time, .. } => {
            let done = match &time {
                Some(time) => format!("{id} starts by itself at {time}."),
                None => format!("{id} waits for: gnumber contest start {id}"),
            };
            let request = remote.order(Method::PATCH, &remote.route(&id, ""))?.json(&json!({"closes_at": time}));
            remote.report(&remote.call(request)?, done)
        }
        Action::Extend { player, until, .. } => {
            let found = player.find(remote)?;
            let route = format!("{}/extension", found.route);
            let name = found.row.name;
            let method = if until.is_some() { Method::PUT } else { Method::DELETE };
            let done = match &until {
                Some(until) => format!("{name} may hand in until {until}. The final waits for her."),
                None => format!("{name} has no extension now."),
            };
            remote.report(&remote.call(remote.order(method, &route)?.json(&json!({"until": until})))?, done)
        }
        Action::Code { id, target } => target.receive(remote, remote.order(Method::GET, &remote.route(&id, "/code"))?),
        Action::ImportCode { id, download } => {
            let zip = zipped(&download).with_context(|| format!("cannot read {}", download.display()))?;
            let answer = remote.call(remote.order(Method::POST, &remote.route(&id, "/code"))?.body(zip))?;
            remote.print(&answer, |imported| report_of_import(&id, imported))
        }
    }
}

fn zipped(download: &Path) -> anyhow::Result<Vec<u8>> {
    if download.is_dir() {
        return Ok(Files::read_folder(download, Limits::LOCAL)?.zip());
    }
    let mut zip = Vec::new();
    File::open(download)?.take(MOST_BYTES_READ).read_to_end(&mut zip)?;
    Ok(zip)
}

fn overview(HandIns { players, runners, runner_problem, .. }: HandIns, roster: &[RosterRow]) -> String {
    let working = players.iter().filter(|row| row.playing.is_some()).count();
    let mut notes = vec![format!("Players with a bot that works: {working} of {}.", players.len())];
    if runners.is_empty() {
        notes.push(NO_RUNNER.to_owned());
    }
    notes.extend(runner_problem.as_deref().map(plain));
    let mut rows = Vec::new();
    for player in players {
        let Some(who) = roster.iter().find(|row| row.seat == player.seat) else { continue };
        rows.push([roster_cells(who), hand_in_cells(player)].concat());
    }
    let header = ["Seat", "Name", "Real name", "Student id", "Latest", "Playing", "Notes"];
    format!("{}\n\n{}", table::columns(&header, &[1, 2, 3, 4, 6], rows), notes.join("\n"))
}

fn hand_in_cells(row: HandInRow) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(until) = row.extended_until {
        notes.push(format!("Extended to {until}."));
    }
    let mut latest = "nothing".to_owned();
    if let Some(version) = row.latest {
        latest = format!("{} {:?}", version.version, version.state).to_lowercase();
        if let Some(start) = version.start.filter(|_| !version.other_starts.is_empty()) {
            notes.push(format!("It starts at {start}, not at {}.", version.other_starts.join(" or ")));
        }
        notes.extend(version.problem.map(String::from));
    }
    if let Some(HandInLeague { id, problem: Some(problem), .. }) = row.troubled_league {
        notes.push(format!("In {id}: {problem}"));
    }
    notes.extend(
        row.adds_to_final_ms.map(|ms| format!("It is slow, and adds up to {} to the final.", status::duration(ms))),
    );
    let playing = row.playing.map(|version| version.to_string()).unwrap_or_default();
    vec![latest, playing, plain(&notes.join(" ").replace('\n', " "))]
}

fn report_of_import(id: &LeagueId, ImportedCode { submissions }: ImportedCode) -> String {
    let mut lines = Vec::new();
    for submission in &submissions {
        let title = plain(&submission.title);
        lines.extend(submission.problem.iter().map(|problem| format!("Left out {title}: {}", plain(problem))));
        let outcome = if submission.changed { "Changed" } else { "Unchanged" };
        lines.extend(submission.note.iter().map(|note| format!("{outcome} {title}: {}", plain(note))));
    }
    let taken = submissions.iter().filter(|submission| submission.changed).count();
    let next = format!("`gnumber contest hand-ins {id}` shows how their checks go.");
    lines.push(format!("Handed in {taken} of {} submissions. {next}", submissions.len()));
    lines.join("\n")
}
