//! Rounds a second at pace 0.

use std::time::Duration;

use super::{
    Args,
    clients::Crowd,
    figures::{Row, Times},
    host::Host,
};

/// No round of a benchmark reaches it.
pub(super) const FAR_DEADLINE_MS: u64 = 60_000;
const LEAGUE: &str = "speed";

#[derive(Clone, Copy, PartialEq)]
enum Contender {
    Floor,
    Tcp,
    Http,
}

const CONTENDERS: [(Contender, &str); 3] =
    [(Contender::Floor, "floor"), (Contender::Tcp, "tcp"), (Contender::Http, "http")];

struct Turn {
    rounds: Times,
    peak_mb: Option<f64>,
}

pub(super) async fn measure(args: &Args, players: usize) -> anyhow::Result<Vec<Row>> {
    let mut turns: [Vec<Turn>; 3] = Default::default();
    // They take turns, so that a busy spell of the machine falls on all alike.
    for _ in 0..args.repeat {
        for (turns, (contender, _)) in turns.iter_mut().zip(CONTENDERS) {
            turns.push(play(args, contender, players, args.seconds_or(2)).await?);
        }
    }
    let medians = turns.map(|mut turns| {
        turns.sort_by(|a, b| a.rounds.per_second().total_cmp(&b.rounds.per_second()));
        turns.swap_remove(turns.len() / 2)
    });
    let [floor, tcp, _] = medians.each_ref().map(|turn| turn.rounds.per_second());
    let row = |(Turn { rounds, peak_mb }, (contender, name)): (&Turn, (Contender, &str))| {
        Row::default()
            .with("players", players)
            .with("over", name)
            .figure("rounds_per_s", rounds.per_second())
            .figure("p50_ms", rounds.percentile_ms(50))
            .figure("p99_ms", rounds.percentile_ms(99))
            .figure("peak_mb", *peak_mb)
            .figure("of_floor", rounds.per_second() / floor)
            .figure("of_tcp", (contender == Contender::Http).then(|| rounds.per_second() / tcp))
    };
    Ok(medians.iter().zip(CONTENDERS).map(row).collect())
}

async fn play(args: &Args, contender: Contender, players: usize, span: Duration) -> anyhow::Result<Turn> {
    let (folder, mut crowd) = (args.scratch()?, Crowd::new());
    let host = match contender {
        Contender::Floor => {
            let host = Host::floor(folder.path(), players).await?;
            crowd.seat_over_tcp(host.tcp, LEAGUE, players).await?;
            host
        }
        Contender::Tcp | Contender::Http => {
            let host = Host::gnumber(folder.path()).await?;
            host.create(LEAGUE, players, 0, FAR_DEADLINE_MS).await?;
            if contender == Contender::Tcp {
                crowd.seat_over_tcp(host.tcp, LEAGUE, players).await?;
            } else {
                crowd.seat_over_http(host.http, LEAGUE, players).await?;
            }
            host.order(LEAGUE, "start").await?;
            host
        }
    };
    let _warm_up = crowd.watch(span / 4).await?;
    let turn = Turn { rounds: Times::between(&crowd.round_starts(span).await?)?, peak_mb: host.peak_mb() };
    host.kill().await?;
    Ok(turn)
}
