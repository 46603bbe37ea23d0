//! What dealing, joining and waiting for each heat's slowest league add to a contest.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::Context;
use gnumber_protocol::answers::ContestInfo;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    task::JoinSet,
};

use super::{
    Args,
    clients::number_of,
    figures::Row,
    host::Host,
    web::{self, number_after},
};

const CUP: &str = "/v1/contests/cup";

pub(super) async fn measure(args: &Args, players: usize) -> anyhow::Result<Row> {
    let folder = args.scratch()?;
    let host = Host::gnumber(folder.path()).await?;
    let heats =
        ContestInfo::deserialize(host.call("POST", "/v1/contests", json!({"id": "cup"})).await?)?.settings.heats;
    let mut joins = Vec::new();
    for seat in 0..players {
        let made = host.call("POST", &format!("{CUP}/players"), json!({"name": format!("player {seat}")})).await?;
        joins.push(vec![json!({"type": "join", "league": "cup", "token": made["token"]}); heats as usize]);
    }
    let settings = ContestInfo::deserialize(host.call("POST", &format!("{CUP}/start"), Value::Null).await?)?.settings;
    let in_contest = play_all(host.tcp, joins).await?;
    let peak_mb = host.peak_mb();

    let groups = players.div_ceil(settings.group_size.context("a contest that has started has a group size")?);
    let id = |heat: u32, group: usize| format!("alone-{heat}-{group}");
    for (heat, group) in (0..heats).flat_map(|heat| (0..groups).map(move |group| (heat, group))) {
        let mut league = json!(settings.league);
        let seats = (group..players).step_by(groups).count();
        league["id"] = json!(id(heat, group));
        league["entry"] = json!("open");
        league["start_when_players"] = json!(seats);
        host.call("POST", "/v1/leagues", league).await?;
    }
    let join = |seat: usize, heat| json!({"type": "join", "league": id(heat, seat % groups), "name": format!("player {seat}")});
    let joins = (0..players).map(|seat| (0..heats).map(|heat| join(seat, heat)).collect());
    let side_by_side = play_all(host.tcp, joins.collect()).await?;
    host.kill().await?;
    Ok(Row::default()
        .with("players", players)
        .with("leagues", groups * heats as usize)
        .figure("contest_s", in_contest.as_secs_f64())
        .figure("side_by_side_s", side_by_side.as_secs_f64())
        .figure("ratio", in_contest.div_duration_f64(side_by_side))
        .figure("peak_mb", peak_mb))
}

/// How long it takes until each player has played a league for each of her joins.
async fn play_all(server: SocketAddr, joins: Vec<Vec<Value>>) -> anyhow::Result<Duration> {
    let began = Instant::now();
    let players =
        JoinSet::from_iter(joins.into_iter().enumerate().map(|(seat, joins)| play(server, number_of(seat), joins)));
    players.join_all().await.into_iter().collect::<anyhow::Result<()>>()?;
    Ok(began.elapsed())
}

async fn play(server: SocketAddr, number: f64, joins: Vec<Value>) -> anyhow::Result<()> {
    let mut socket = BufReader::new(web::connect(server).await?);
    let mut line = String::new();
    for join in joins.iter().map(|join| format!("{join}\n")) {
        socket.write_all(join.as_bytes()).await?;
        loop {
            line.clear();
            anyhow::ensure!(socket.read_line(&mut line).await? > 0, "the server hung up");
            if let Some(round) = number_after("{\"type\":\"round\",\"round\":", line.as_bytes()) {
                socket
                    .write_all(format!("{{\"type\":\"submit\",\"round\":{round},\"numbers\":[{number}]}}\n").as_bytes())
                    .await?;
            } else if line.starts_with("{\"type\":\"finished\"") {
                break;
            } else if line.starts_with("{\"type\":\"error\",\"code\":\"not_running\"") {
                anyhow::ensure!(line.contains("\"retry\":true"), "a player missed a heat");
                socket.write_all(join.as_bytes()).await?;
            }
        }
    }
    Ok(())
}
