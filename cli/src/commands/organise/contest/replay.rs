//! `gnumber contest replay`: one hosted league, played again on this machine to answer an appeal.

use std::collections::HashMap;

use anyhow::{Context, bail};
use gnumber_engine::record::Record;
use gnumber_protocol::{
    LeagueId,
    runner::{Code, Job, PlayedJob},
};
use gnumber_runner::{HandIn, Played, Sandbox, Toolchains, Worker};
use reqwest::Method;
use serde_json::json;

use crate::{
    commands::organise::remote::{Remote, plain},
    programs::Programs,
    stderr::say,
    table,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The contest's id
    id: LeagueId,
    /// One of its leagues, as `contest leagues` and `contest receipts` name them
    league: LeagueId,
    #[command(flatten)]
    programs: Programs,
}

pub(super) fn run(remote: &Remote, Args { id, league, programs }: Args) -> anyhow::Result<()> {
    let route = remote.route(&id, &format!("/leagues/{league}/job"));
    let PlayedJob { job, files } = remote.call(remote.order(Method::GET, &route)?)?;
    let Job::League { settings, seed, seats } = job else { bail!("The server sent no league. Has it this version?") };
    let mut code = HashMap::new();
    for (sha256, route) in files {
        remote.copy(remote.order(Method::GET, &route)?, code.entry(sha256).or_insert_with(Vec::new))?;
    }
    let mut export = Vec::new();
    remote.copy(remote.get(&format!("/v1/leagues/{league}/export")), &mut export)?;
    let record = Record::parse(&export)?;

    let sandbox = Sandbox::new().map_err(anyhow::Error::msg).context("a replay needs the sandbox, as a runner does")?;
    let worker = Worker::new(Toolchains::new(programs.python(), Some(sandbox)));
    let fetch = |wanted: &Code| {
        let file = code.get(&wanted.sha256).map_or(&[][..], Vec::as_slice);
        HandIn::unpack(&wanted.filename, file, wanted.start.as_deref())
    };
    say!("Playing {league} again, with the seed {seed}");
    let played = worker.play(&settings, seed, &seats, &fetch, &programs.launcher()).map_err(anyhow::Error::msg)?;
    report(remote, &record, &played)
}

fn report(remote: &Remote, record: &Record, played: &Played) -> anyhow::Result<()> {
    let rounds = record.results.len().max(played.results.len());
    let first_difference = (0..rounds).find(|&round| record.results.get(round) != played.results.get(round));
    let verdict = match first_difference {
        None => format!("All {rounds} rounds are exactly as in the record."),
        Some(round) => format!(
            "Round {} is the first that differs from the record. A bot has randomness of its own, has missed a deadline, \
             or finds other packages here. The record stands.",
            round + 1
        ),
    };
    let mut rows = Vec::new();
    let mut seats = Vec::new();
    for recorded in record.verify()? {
        let again = played.rankings.iter().find(|row| row.seat == recorded.seat).map_or(0, |row| row.score);
        let problem = played.seats.get(recorded.seat).and_then(|seat| seat.report.problem.as_deref());
        let name = recorded.name.to_string();
        seats.push(
            json!({"seat": recorded.seat, "name": name, "score": recorded.score, "again": again, "problem": problem}),
        );
        rows.push(vec![name, recorded.score.to_string(), again.to_string(), plain(problem.unwrap_or_default())]);
    }
    let table = table::columns(&["Name", "Recorded", "Now", "Problem now"], &[0, 3], rows);
    let answer = json!({"first_difference": first_difference.map(|round| round + 1), "seats": seats});
    remote.report(&answer, format!("{table}\n\n{verdict}"))
}
