//! Many leagues at once, a round a second each, with spectators.

use super::{
    Args,
    clients::Crowd,
    figures::{Row, Times},
    host::Host,
    web::Web,
};

const SPECTATORS_PER_LEAGUE: usize = 2;
/// Both the pace and the deadline, so that a player knows from `left_ms` when its round closes.
const ROUND_MS: u64 = 1000;
const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: Z251bWJlciBiZW5jaGVzLg==\r\n";

pub(super) async fn measure(args: &Args, players: usize) -> anyhow::Result<Row> {
    let folder = args.scratch()?;
    let mut crowd = Crowd::new();
    crowd.everyone_reports = true;
    let host = Host::gnumber(folder.path()).await?;
    let leagues: Vec<_> = (0..args.leagues).map(|number| format!("class-{number}")).collect();
    for league in &leagues {
        host.create(league, players, ROUND_MS, ROUND_MS).await?;
        crowd.seat_over_tcp(host.tcp, league, players).await?;
        for _ in 0..SPECTATORS_PER_LEAGUE {
            let web = Web::connect(host.http).await?;
            let path = format!("/v1/leagues/{league}/watch?marks=true");
            crowd.add(async move {
                anyhow::bail!("a spectator was dropped ({})", web.drain(&path, UPGRADE, &Default::default()).await?)
            });
        }
    }
    // Started back to back, so their rounds close nearly together: the hard case.
    for league in &leagues {
        host.order(league, "start").await?;
    }
    let reports = crowd.watch(args.seconds_or(20)).await?;
    let delays = Times::of(reports.iter().filter_map(|asked| asked.after_deadline).collect())?;
    let mut missed = 0;
    for league in &leagues {
        missed += host.missed(league).await?;
    }
    let peak_mb = host.peak_mb();
    host.kill().await?;
    Ok(Row::default()
        .with("leagues", leagues.len())
        .with("players_each", players)
        .with("spectators", leagues.len() * SPECTATORS_PER_LEAGUE)
        .with("missed", missed)
        .figure("close_to_result_p50_ms", delays.percentile_ms(50))
        .figure("close_to_result_p99_ms", delays.percentile_ms(99))
        .figure("peak_mb", peak_mb))
}
