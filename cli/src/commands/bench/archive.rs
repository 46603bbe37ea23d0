//! What a school's years of finished leagues cost a server that nobody asks about them.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Args, figures::Row, host::Host};

const LEAGUES: usize = 10_000;

pub(super) async fn measure(args: &Args, players: usize) -> anyhow::Result<Row> {
    let folder = args.scratch()?;
    let host = Host::gnumber(folder.path()).await?;
    let bots = [format!("random:count={players}")];
    let last = format!("week-{LEAGUES}");
    for week in 1..=LEAGUES {
        let settings =
            json!({"id": format!("week-{week}"), "rounds": 1, "pace_ms": 0, "start_when_players": 0, "bots": bots});
        host.call("POST", "/v1/leagues", settings).await?;
    }
    host.order(&last, "stop").await?;
    host.kill().await?;

    let killed = Instant::now();
    let host = Host::gnumber(folder.path()).await?;
    host.call("GET", "/healthz", Value::Null).await?;
    let ready = killed.elapsed();
    let idle_mb = host.peak_mb();
    let mut row = Row::default().with("leagues", LEAGUES).with("players_each", players);
    row = row.figure("ready_ms", ready.as_secs_f64() * 1000.0).figure("idle_mb", idle_mb);
    for (name, path) in [("list_ms", "/v1/leagues"), ("first_read_ms", "/v1/leagues/week-1/rankings")] {
        let asked = Instant::now();
        host.call("GET", path, Value::Null).await?;
        row = row.figure(name, asked.elapsed().as_secs_f64() * 1000.0);
    }
    host.kill().await?;
    Ok(row)
}
