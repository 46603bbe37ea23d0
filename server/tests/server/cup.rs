//! A hosted contest for tests. The test itself is the runner: a bot's code is `print(N)`, and it always plays N.

use std::io::{Cursor, Write};

use gnumber_engine::{
    Standings,
    record::{Exporter, Format},
    settle,
};
use gnumber_protocol::{
    LeagueInfo, Name, Token,
    runner::{BotReport, Code, Job, JobResult, JobSeat, Lease, SeatBot, TryJob},
};
use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{ADMIN, PATIENCE, TestServer};

pub(crate) const RUNNER: &str = "the-runner-token-of-the-tests";
pub(crate) const CUP: &str = "/v1/contests/cup";

pub(crate) struct Cup {
    pub(crate) server: TestServer,
    pub(crate) tokens: Vec<String>,
}

impl Cup {
    pub(crate) async fn new(entrants: usize, closes_at: Value) -> Self {
        let server = TestServer::start_with(|config| config.runner_token = Some(Token::new(RUNNER))).await;
        let settings = json!({
            "id": "cup", "play": "hosted", "heats": 3, "group_size": 4, "min_seats": 0, "measure": "mean", "closes_at": closes_at,
            "league": {"rounds": 4, "wildcard": 0},
        });
        server.call("POST", "/v1/contests", ADMIN, settings).await;
        let mut tokens = Vec::new();
        for seat in 0..entrants {
            let player = json!({"name": format!("player-{seat}"), "student_id": format!("s{seat}")});
            let handout = server.call("POST", &format!("{CUP}/players"), ADMIN, player).await;
            tokens.push(handout["token"].as_str().expect("a token").to_owned());
        }
        Self { server, tokens }
    }

    pub(crate) async fn get(&self, route: &str) -> Value {
        self.organise("GET", route).await
    }

    pub(crate) async fn organise(&self, method: &str, route: &str) -> Value {
        self.server.call(method, &format!("{CUP}{route}"), ADMIN, Value::Null).await
    }

    pub(crate) async fn send(
        &self,
        method: &str,
        route: &str,
        token: &str,
        body: impl Into<reqwest::Body>,
    ) -> (u16, Value) {
        let answer =
            self.server.build(method, &format!("{CUP}{route}"), token).body(body).send().await.expect("an answer");
        (answer.status().as_u16(), answer.json().await.expect("JSON"))
    }

    pub(crate) async fn upload(&self, seat: usize, filename: &str, file: impl Into<reqwest::Body>) -> (u16, Value) {
        self.send("PUT", &format!("/players/{seat}/code?filename={filename}"), &self.tokens[seat], file).await
    }

    pub(crate) async fn hand_in(&self, seat: usize, number: &str) {
        let (status, answer) = self.upload(seat, "bot.py", format!("print({number})")).await;
        assert_eq!((status, &answer["state"]), (200, &json!("checking")), "{answer}");
    }

    pub(crate) async fn lease_for(&self, runner: &str, language: &str) -> Option<Lease> {
        let request =
            json!({"runner": {"id": runner, "name": runner, "languages": [{"name": language, "version": "1"}]}});
        let offer = self.server.call("POST", "/v1/runner/leases", RUNNER, request).await;
        serde_json::from_value(offer["lease"].clone()).expect("a lease")
    }

    /// A runner that has Python with these packages.
    pub(crate) async fn lease_with(&self, runner: &str, packages: &[&str]) -> Option<Lease> {
        let packages = Vec::from_iter(packages.iter().map(|name| json!({"name": name, "version": "1"})));
        let languages = json!([{"name": "python", "version": "1"}]);
        let request =
            json!({"runner": {"id": runner, "name": runner, "languages": languages, "python_packages": packages}});
        let offer = self.server.call("POST", "/v1/runner/leases", RUNNER, request).await;
        serde_json::from_value(offer["lease"].clone()).expect("a lease")
    }

    pub(crate) async fn lease(&self) -> Option<Lease> {
        self.lease_for("runner", "python").await
    }

    pub(crate) async fn number_of(&self, code: &Code) -> Option<f64> {
        let file = self.server.call("GET", &format!("/v1/runner/code/{}", code.sha256), RUNNER, Value::Null).await;
        file.as_str()?.strip_prefix("print(")?.strip_suffix(')')?.parse().ok()
    }

    pub(crate) async fn play(&self, job: &Job) -> JobResult {
        let (settings, seats) = match job {
            Job::League { settings, seats, .. } => (settings, seats),
            Job::Try(job) => return self.play_try(job).await,
            Job::Check { code, .. } => {
                let ready = self.number_of(code).await.is_some();
                let report = BotReport {
                    problem: (!ready).then(|| "It is no number.".into()),
                    log: "checked".into(),
                    ..BotReport::default()
                };
                return JobResult::Checked { ready, report };
            }
        };
        let mut numbers = Vec::new();
        let mut reports = Vec::new();
        for seat in seats {
            let number = if let SeatBot::HandIn(code) = &seat.bot { self.number_of(code).await } else { Some(99.0) };
            let played = if seat.bot == SeatBot::Absent { Value::Null } else { json!([number]) };
            numbers.push(serde_json::from_value(played).expect("a legal number"));
            reports.push(BotReport { log: format!("{} was here", seat.name).into(), ..BotReport::default() });
        }
        let results =
            Vec::from_iter((1..=settings.rounds).filter_map(|round| settle(settings, round, numbers.clone(), None)));
        let mut standings = Standings::default();
        results.iter().for_each(|result| standings.record(result));
        let mut info = LeagueInfo::new(settings.clone(), "uid");
        info.played = settings.rounds;
        info.seats = seats.len();
        let rankings = standings.rankings(seats.iter().map(|seat| seat.name.clone()));
        let exporter = Exporter::new(Format::Jsonl, info, rankings).expect("an exporter");
        let mut record = Vec::new();
        exporter.begin(&mut record);
        results.iter().for_each(|result| exporter.round(&mut record, result));
        exporter.end(&mut record);
        JobResult::Played { record: String::from_utf8(record).expect("text"), reports }
    }

    async fn play_try(&self, TryJob { code, settings, seed, opponents, .. }: &TryJob) -> JobResult {
        if self.number_of(code).await.is_none() {
            return JobResult::Tried { ready: false, report: BotReport::default(), record: None };
        }
        let mut seats = opponents.clone();
        seats.push(JobSeat { name: Name::lossy("you"), bot: SeatBot::HandIn(code.clone()) });
        let league = Job::League { settings: settings.clone(), seed: *seed, seats };
        let JobResult::Played { record, mut reports } = Box::pin(self.play(&league)).await else { unreachable!() };
        JobResult::Tried { ready: true, report: reports.pop().expect("her report"), record: Some(record) }
    }

    pub(crate) async fn answer(&self, lease: &Lease, result: &JobResult) -> (u16, Value) {
        self.server.request("PUT", &format!("/v1/runner/leases/{}", lease.id), RUNNER, json!(result)).await
    }

    pub(crate) async fn finish(&self, lease: &Lease) {
        assert_eq!(self.answer(lease, &self.play(&lease.job).await).await, (200, json!({})));
    }

    /// Does every job that there is, and returns how many of them were leagues.
    pub(crate) async fn work(&self) -> usize {
        let mut leagues = 0;
        while let Some(lease) = self.lease().await {
            self.finish(&lease).await;
            leagues += usize::from(matches!(lease.job, Job::League { .. }));
            assert!(leagues < 50, "the work never ends");
        }
        leagues
    }

    /// One field of the rankings, by seat.
    pub(crate) async fn column(&self, field: &str) -> Value {
        let mut rows = self.get("/rankings").await["rankings"].as_array().expect("rows").clone();
        rows.sort_by_key(|row| row["seat"].as_u64());
        rows.iter().map(|row| row[field].clone()).collect()
    }

    pub(crate) async fn league_paths(&self) -> Vec<String> {
        let leagues = self.get("/leagues").await;
        let path = |league: &Value| format!("/v1/leagues/{}", league["id"].as_str().expect("an id"));
        leagues["leagues"].as_array().expect("leagues").iter().map(path).collect()
    }

    pub(crate) async fn until(&self, path: &str, is_so: impl Fn(u16, &Value) -> bool) {
        let wait = async {
            while let (status, answer) = self.server.request("GET", path, "", Value::Null).await
                && !is_so(status, &answer)
            {
                tokio::time::sleep(std::time::Duration::from_millis(10)).await;
            }
        };
        tokio::time::timeout(PATIENCE, wait).await.unwrap_or_else(|_| panic!("gave up waiting for {path}"));
    }
}

pub(crate) fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(*path, SimpleFileOptions::default()).expect("a file");
        zip.write_all(bytes).expect("its bytes");
    }
    zip.finish().expect("a zip file").into_inner()
}
