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
    let speeds = turns.each_ref().map(|turns| Vec::from_iter(turns.iter().map(|turn| turn.rounds.per_second())));
    let mut rows = Vec::new();
    for (index, mut turns) in turns.into_iter().enumerate() {
        let (contender, name) = CONTENDERS[index];
        turns.sort_by(|a, b| a.rounds.per_second().total_cmp(&b.rounds.per_second()));
        let Turn { rounds, peak_mb } = turns.swap_remove(turns.len() / 2);
        let of_floor = Spread::of_ratios(&speeds[index], &speeds[0]);
        let of_tcp = (contender == Contender::Http).then(|| Spread::of_ratios(&speeds[index], &speeds[1]).median);
        let row = Row::default()
            .with("players", players)
            .with("over", name)
            .figure("rounds_per_s", rounds.per_second())
            .figure("p50_ms", rounds.percentile_ms(50))
            .figure("p99_ms", rounds.percentile_ms(99))
            .figure("peak_mb", peak_mb)
            .figure("of_floor", of_floor.median)
            .figure("least", of_floor.least)
            .figure("most", of_floor.most)
            .figure("of_tcp", of_tcp);
        rows.push(row);
    }
    Ok(rows)
}

struct Spread {
    least: f64,
    median: f64,
    most: f64,
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        Self { least: values[0], median: values[values.len() / 2], most: values[values.len() - 1] }
    }

    /// The speeds are compared turn by turn, so that a busy moment slows both sides of a ratio.
    fn of_ratios(speeds: &[f64], others: &[f64]) -> Self {
        Self::of(speeds.iter().zip(others).map(|(speed, other)| speed / other).collect())
    }
}

/// The rounds a second of many small leagues together, which share their syncs, beside those of one.
pub(super) async fn side_by_side(args: &Args, players: usize) -> anyhow::Result<Row> {
    const LEAGUES: usize = 20;
    let mut alone = Vec::new();
    let mut together = Vec::new();
    for _ in 0..args.repeat {
        for (speeds, leagues) in [(&mut alone, 1), (&mut together, LEAGUES)] {
            let folder = args.scratch()?;
            let mut crowd = Crowd::new();
            let host = Host::gnumber(folder.path()).await?;
            let ids = Vec::from_iter((0..leagues).map(|number| format!("group-{number}")));
            for id in &ids {
                host.create(id, players, 0, FAR_DEADLINE_MS).await?;
                crowd.seat_over_tcp(host.tcp, id, players).await?;
            }
            for id in &ids {
                host.order(id, "start").await?;
            }
            let _warm_up = crowd.watch(args.seconds_or(2) / 4).await?;
            speeds.push(Times::between(&crowd.round_starts(args.seconds_or(2)).await?)?.per_second());
            host.kill().await?;
        }
    }
    let ratio = Spread::of_ratios(&together, &alone);
    Ok(Row::default()
        .with("players_each", players)
        .figure("one_rounds_per_s", Spread::of(alone).median)
        .figure("twenty_rounds_per_s", Spread::of(together).median)
        .figure("ratio", ratio.median)
        .figure("least", ratio.least)
        .figure("most", ratio.most))
}

async fn play(args: &Args, contender: Contender, players: usize, span: Duration) -> anyhow::Result<Turn> {
    let folder = args.scratch()?;
    let mut crowd = Crowd::new();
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
