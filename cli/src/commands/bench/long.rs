//! Whether a round costs the same at the end of a long league as at its start.

use std::time::Instant;

use serde_json::Value;

use super::{
    Args,
    clients::Crowd,
    figures::{Row, Times},
    host::Host,
    speed::FAR_DEADLINE_MS,
};

const LEAGUE: &str = "long";

pub(super) async fn measure(args: &Args, players: usize) -> anyhow::Result<Row> {
    let folder = args.scratch()?;
    let mut crowd = Crowd::new();
    let host = Host::gnumber(folder.path()).await?;
    host.create(LEAGUE, players, 0, FAR_DEADLINE_MS).await?;
    crowd.seat_over_tcp(host.tcp, LEAGUE, players).await?;
    host.order(LEAGUE, "start").await?;

    let rounds = args.rounds as usize;
    let mut starts = Vec::new();
    let mut early_mb = None;
    let tenth = rounds / 10;
    while starts.len() <= rounds {
        starts.push(crowd.next().await?.at);
        if starts.len() == tenth {
            early_mb = host.peak_mb();
        }
    }
    let final_mb = host.peak_mb();
    let median_ms = |starts| anyhow::Ok(Times::between(starts)?.percentile_ms(50));
    let first = median_ms(&starts[..=tenth])?;
    let last = median_ms(&starts[rounds - tenth..])?;

    host.kill().await?;
    let killed = Instant::now();
    let host = Host::gnumber(folder.path()).await?;
    let league = host.call("GET", &format!("/v1/leagues/{LEAGUE}"), Value::Null).await?;
    let restart = killed.elapsed();
    anyhow::ensure!(league["played"].as_u64() >= Some(rounds as u64), "the restart lost rounds: {league}");
    host.kill().await?;
    Ok(Row::default()
        .with("players", players)
        .with("rounds", rounds)
        .figure("first_tenth_ms", first)
        .figure("last_tenth_ms", last)
        .figure("growth", last / first)
        .figure("early_mb", early_mb)
        .figure("final_mb", final_mb)
        .figure("restart_ms", restart.as_secs_f64() * 1000.0))
}
