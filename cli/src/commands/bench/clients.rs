//! Light players: they read every byte, look only for the round's number, and answer with a ready-made number.

use std::{
    io::Write,
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::Context;
use gnumber_protocol::Welcome;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    sync::mpsc,
    task::JoinSet,
};

use super::web::{self, Web, number_after};

/// A `round` message is the last of its write, and shorter than this.
const TAIL_BYTES: usize = 96;

/// Each seat's number, with all the digits that real bots send.
pub(super) fn number_of(seat: usize) -> f64 {
    1.0 + 98.0 * ((seat + 1) as f64 * std::f64::consts::FRAC_1_SQRT_2).fract()
}

/// A player has been asked for a round, and so has the last one's result.
#[derive(Clone, Copy)]
pub(super) struct Asked {
    pub(super) at: Instant,
    /// How long after the last round's deadline that was.
    pub(super) after_deadline: Option<Duration>,
}

type Report = Option<mpsc::UnboundedSender<Asked>>;

/// Clients at work, which end when this is dropped.
pub(super) struct Crowd {
    tasks: JoinSet<anyhow::Result<()>>,
    reporter: mpsc::UnboundedSender<Asked>,
    reports: mpsc::UnboundedReceiver<Asked>,
    /// Otherwise only each league's first seat reports.
    pub(super) everyone_reports: bool,
}

impl Crowd {
    pub(super) fn new() -> Self {
        let (reporter, reports) = mpsc::unbounded_channel();
        Self { tasks: JoinSet::new(), reporter, reports, everyone_reports: false }
    }

    pub(super) fn add(&mut self, client: impl Future<Output = anyhow::Result<()>> + Send + 'static) {
        self.tasks.spawn(client);
    }

    fn report_for(&self, seat: usize) -> Report {
        (seat == 0 || self.everyone_reports).then(|| self.reporter.clone())
    }

    /// Returns once all are seated.
    pub(super) async fn seat_over_tcp(
        &mut self,
        server: SocketAddr,
        league: &str,
        players: usize,
    ) -> anyhow::Result<()> {
        let mut sockets = Vec::new();
        for seat in 0..players {
            let mut socket = web::connect(server).await?;
            let join = format!("{{\"type\":\"join\",\"league\":\"{league}\",\"name\":\"player {seat}\"}}\n");
            socket.write_all(join.as_bytes()).await?;
            sockets.push(socket);
        }
        for (seat, socket) in sockets.into_iter().enumerate() {
            socket.readable().await?;
            self.add(play_tcp(socket, number_of(seat).to_string(), self.report_for(seat)));
        }
        Ok(())
    }

    pub(super) async fn seat_over_http(
        &mut self,
        server: SocketAddr,
        league: &str,
        players: usize,
    ) -> anyhow::Result<()> {
        let mut joins = JoinSet::new();
        for seat in 0..players {
            let mut web = Web::connect(server).await?;
            let path = format!("/v1/leagues/{league}");
            joins.spawn(async move {
                let answer = web.call("POST", &format!("{path}/players"), &format!("{{\"name\":\"{seat}\"}}")).await?;
                let welcome: Welcome = serde_json::from_slice(answer)?;
                web.bear(welcome.token.expose());
                anyhow::Ok((web, path, seat))
            });
        }
        for joined in joins.join_all().await {
            let (web, path, seat) = joined?;
            self.add(play_http(web, path, number_of(seat).to_string(), self.report_for(seat)));
        }
        Ok(())
    }

    /// The next report. It fails if any client has.
    pub(super) async fn next(&mut self) -> anyhow::Result<Asked> {
        loop {
            tokio::select! {
                asked = self.reports.recv() => return asked.context("no client is left"),
                Some(ended) = self.tasks.join_next() => ended??,
            }
        }
    }

    /// The reports of the coming `span`, and at least two.
    pub(super) async fn watch(&mut self, span: Duration) -> anyhow::Result<Vec<Asked>> {
        while self.reports.try_recv().is_ok() {}
        let mut reports = vec![self.next().await?];
        let end = reports[0].at + span;
        while reports.last().is_some_and(|last| last.at < end) {
            reports.push(self.next().await?);
        }
        Ok(reports)
    }

    /// When each round of the coming `span` began.
    pub(super) async fn round_starts(&mut self, span: Duration) -> anyhow::Result<Vec<Instant>> {
        Ok(self.watch(span).await?.iter().map(|asked| asked.at).collect())
    }
}

async fn play_tcp(mut socket: TcpStream, number: String, report: Report) -> anyhow::Result<()> {
    let mut input = Vec::with_capacity(web::READ_BYTES);
    let mut submit = Vec::new();
    let mut answered = 0;
    let mut deadline = None::<Instant>;
    loop {
        input.drain(..input.len().saturating_sub(TAIL_BYTES));
        anyhow::ensure!(socket.read_buf(&mut input).await? > 0, "the server hung up: {}", input.escape_ascii());
        let Some(tail) = input[input.len().saturating_sub(TAIL_BYTES)..].strip_suffix(b"\n") else { continue };
        let last_line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let Some(round) = number_after("\"round\",\"round\":", last_line).filter(|&round| round > answered) else {
            continue;
        };
        answered = round;
        if let Some(report) = &report {
            let at = Instant::now();
            report.send(Asked { at, after_deadline: deadline.map(|deadline| at - deadline) })?;
            deadline = number_after("\"left_ms\":", last_line).map(|ms| at + Duration::from_millis(ms));
        }
        submit.clear();
        writeln!(submit, "{{\"type\":\"submit\",\"round\":{round},\"numbers\":[{number}]}}")?;
        socket.write_all(&submit).await?;
    }
}

async fn play_http(mut web: Web, league: String, number: String, report: Report) -> anyhow::Result<()> {
    let submissions = format!("{league}/submissions");
    let mut heard = 0;
    loop {
        let turn = web.call("GET", &format!("{league}/next?after={heard}"), "").await?;
        let Some(round) = number_after("\"round\":", turn) else { continue };
        heard = round - 1;
        if let Some(report) = &report {
            report.send(Asked { at: Instant::now(), after_deadline: None })?;
        }
        web.call("POST", &submissions, &format!("{{\"round\":{round},\"numbers\":[{number}]}}")).await?;
    }
}
