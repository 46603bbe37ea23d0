//! What a class that reads costs a paced league.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use gnumber_protocol::Settings;
use serde_json::json;
use tokio::time::sleep;

use super::{
    Args,
    clients::Crowd,
    figures::{Row, Times},
    host::Host,
    speed::FAR_DEADLINE_MS,
    web::Web,
};

const LEAGUE: &str = "paced";
/// Every student asks again this long after each answer.
const ASK_AGAIN: Duration = Duration::from_millis(200);
const READS: [(&str, Option<&str>); 4] = [
    ("nothing", None),
    ("rankings", Some("rankings")),
    ("jsonl", Some("export?format=jsonl")),
    ("csv", Some("export?format=csv")),
];

pub(super) async fn measure(args: &Args, players: usize) -> anyhow::Result<Vec<Row>> {
    let folder = args.scratch()?;
    let mut crowd = Crowd::new();
    let usual = Settings::default();
    let host = Host::gnumber(folder.path()).await?;
    host.create(LEAGUE, players, 0, FAR_DEADLINE_MS).await?;
    crowd.seat_over_tcp(host.tcp, LEAGUE, players).await?;
    host.order(LEAGUE, "start").await?;
    // A whole league's worth of rounds to export.
    for _ in 0..usual.rounds {
        crowd.next().await?;
    }
    let timing = json!({"pace_ms": usual.pace_ms, "deadline_ms": usual.deadline_ms});
    host.call("PATCH", &format!("/v1/leagues/{LEAGUE}"), timing).await?;

    let mut rows = Vec::new();
    let mut undisturbed = None;
    for (name, route) in READS {
        let mut class = Crowd::new();
        let bytes = Arc::<AtomicU64>::default();
        for route in std::iter::repeat_n(route, players).flatten() {
            class.add(read_on(host.http, format!("/v1/leagues/{LEAGUE}/{route}"), Arc::clone(&bytes)));
        }
        let starts = tokio::select! {
            starts = crowd.round_starts(args.seconds_or(20)) => starts?,
            Err(error) = class.next() => return Err(error),
        };
        let rate = Times::between(&starts)?.per_second();
        rows.push(
            Row::default()
                .with("players", players)
                .with("reading", name)
                .figure("read_mb", bytes.load(Relaxed) as f64 / 1e6)
                .figure("rounds_per_s", rate)
                .figure("slower_percent", 100.0 * (1.0 - rate / *undisturbed.get_or_insert(rate)))
                .with("missed", host.missed(LEAGUE).await?),
        );
    }
    host.kill().await?;
    Ok(rows)
}

async fn read_on(server: SocketAddr, path: String, bytes: Arc<AtomicU64>) -> anyhow::Result<()> {
    loop {
        match Web::connect(server).await?.drain(&path, "Connection: close\r\n", &bytes).await? {
            // Past a limit, downloads take turns.
            200 | 429 => {}
            status => anyhow::bail!("GET {path}: {status}"),
        }
        sleep(ASK_AGAIN).await;
    }
}
