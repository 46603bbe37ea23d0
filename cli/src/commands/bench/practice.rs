//! How long one practice takes, and what a whole class that practises costs a graded league.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use anyhow::Context;
use gnumber_protocol::{PRACTICE_DOOR, Settings, Welcome};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::{
    Args,
    clients::{Crowd, number_of},
    figures::{Row, Times},
    host::Host,
    web::{self, Web, number_after},
};

const GRADED: &str = "graded";
const GRADED_PLAYERS: usize = 30;

#[derive(Clone)]
struct Student {
    level: &'static str,
    over: &'static str,
    http: SocketAddr,
    tcp: SocketAddr,
    /// Shared by the class.
    rounds: Arc<AtomicU64>,
}

pub(super) async fn measure(args: &Args, students: usize) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (level, over) in [("class", "tcp"), ("class", "http"), ("champion", "tcp")] {
        let folder = args.scratch()?;
        let mut graded = Crowd::new();
        let mut class = Crowd::new();
        let usual = Settings::default();
        let host = Host::gnumber(folder.path()).await?;
        let student = Student { level, over, http: host.http, tcp: host.tcp, rounds: Arc::default() };
        let rounds = usual.rounds.min(args.rounds.into());
        let began = Instant::now();
        student.practise(rounds).await?;
        let alone = began.elapsed();

        host.create(GRADED, GRADED_PLAYERS, usual.pace_ms, usual.deadline_ms).await?;
        graded.seat_over_tcp(host.tcp, GRADED, GRADED_PLAYERS).await?;
        host.order(GRADED, "start").await?;
        student.rounds.store(0, Relaxed);
        for student in std::iter::repeat_n(student.clone(), students) {
            class.add(async move {
                loop {
                    student.practise(usual.rounds).await?;
                }
            });
        }
        let began = Instant::now();
        let starts = tokio::select! {
            starts = graded.round_starts(args.seconds_or(20)) => starts?,
            Err(error) = class.next() => return Err(error),
        };
        let graded_rounds = Times::between(&starts)?;
        rows.push(
            Row::default()
                .with("level", level)
                .with("over", over)
                .with("rounds", rounds)
                .figure("alone_s", alone.as_secs_f64())
                .with("students", students)
                .figure("their_rounds_per_s", student.rounds.load(Relaxed) as f64 / began.elapsed().as_secs_f64())
                .figure("graded_p50_ms", graded_rounds.percentile_ms(50))
                .figure("graded_max_ms", graded_rounds.percentile_ms(100))
                .with("missed", host.missed(GRADED).await?)
                .figure("peak_mb", host.peak_mb()),
        );
        host.kill().await?;
    }
    Ok(rows)
}

impl Student {
    /// Joins and plays this many rounds, and asks for the debrief as a starter does.
    async fn practise(&self, rounds: u64) -> anyhow::Result<()> {
        if self.over == "tcp" { self.over_tcp(rounds).await } else { self.over_http(rounds).await }
    }

    fn submission(&self, round: u64) -> String {
        self.rounds.fetch_add(1, Relaxed);
        format!("{{\"type\":\"submit\",\"round\":{round},\"numbers\":[{}]}}\n", number_of(0))
    }

    async fn over_tcp(&self, rounds: u64) -> anyhow::Result<()> {
        let mut socket = BufReader::new(web::connect(self.tcp).await?);
        let mut line = String::new();
        let join = json!({"type": "join", "league": PRACTICE_DOOR, "name": "me", "level": self.level, "debrief": true});
        socket.write_all(format!("{join}\n").as_bytes()).await?;
        loop {
            line.clear();
            anyhow::ensure!(socket.read_line(&mut line).await? > 0, "the server hung up");
            match line.split('"').nth(3) {
                Some("round") => match number_after("\"round\":", line.as_bytes()).filter(|&round| round <= rounds) {
                    Some(round) => socket.write_all(self.submission(round).as_bytes()).await?,
                    None => return Ok(()),
                },
                Some("finished") => return Ok(()),
                Some("error") => anyhow::bail!("a student was refused: {line}"),
                _ => {}
            }
        }
    }

    async fn over_http(&self, rounds: u64) -> anyhow::Result<()> {
        let mut web = Web::connect(self.http).await?;
        let join = json!({"name": "me", "level": self.level}).to_string();
        let answer = web.call("POST", &format!("/v1/leagues/{PRACTICE_DOOR}/players"), &join).await?;
        let welcome: Welcome = serde_json::from_slice(answer)?;
        web.bear(welcome.token.expose());
        let league = format!("/v1/leagues/{}", welcome.league.settings.id);
        for played in 0..rounds {
            let turn = web.call("GET", &format!("{league}/next?after={}", played.saturating_sub(1)), "").await?;
            let round = number_after("\"round\":", turn).context("a student waited too long for a round")?;
            web.call("POST", &format!("{league}/submissions"), &self.submission(round)).await?;
        }
        web.call("GET", &format!("{league}/players/{}/debrief", welcome.seat), "").await.map(drop)
    }
}
