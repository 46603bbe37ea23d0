//! A server in this process, and plain clients.

use std::{net::SocketAddr, time::Duration};

use gnumber_protocol::Token;
use gnumber_server::{Config, Database, Server};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    task::JoinHandle,
    time::timeout,
};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::database::TestPostgres;

pub(crate) const ADMIN: &str = "the-organiser-token-of-the-tests";
/// Only a hung test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct TestServer {
    pub(crate) http: SocketAddr,
    pub(crate) tcp: SocketAddr,
    pub(crate) client: reqwest::Client,
    /// For the next [`restart`](Self::restart).
    pub(crate) config: Config,
    stop: DropGuard,
    running: JoinHandle<()>,
    storage: (TempDir, Option<TestPostgres>),
}

impl TestServer {
    pub(crate) async fn start() -> Self {
        Self::start_with(|_| {}).await
    }

    pub(crate) async fn start_with(adjust: impl FnOnce(&mut Config)) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let mut config = Config::new(Database::Sqlite(folder.path().join("leagues.db")), Token::new(ADMIN));
        let postgres = TestPostgres::create();
        if let Some(postgres) = &postgres {
            config.database = Database::Postgres(postgres.url.clone());
        }
        config.http.set_port(0);
        config.tcp.set_port(0);
        adjust(&mut config);
        Self::launch(config, (folder, postgres)).await
    }

    /// The same database behind new ports.
    pub(crate) async fn restart(self) -> Self {
        drop(self.stop);
        self.running.await.expect("a clean stop");
        Self::launch(self.config, self.storage).await
    }

    /// As [`restart`](Self::restart), with this SQL run on the database in between.
    pub(crate) async fn restart_after(self, sql: &str) -> Self {
        drop(self.stop);
        self.running.await.expect("a clean stop");
        let url = match &self.storage.1 {
            Some(postgres) => postgres.url.clone(),
            None => format!("sqlite:{}", self.config.database),
        };
        crate::database::execute(&url, sql).expect("the SQL runs");
        Self::launch(self.config, self.storage).await
    }

    /// Asks until the answer is as wanted.
    pub(crate) async fn until(&self, path: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let ask = async {
            loop {
                let (_, answer) = self.request("GET", path, "", Value::Null).await;
                if is_wanted(&answer) {
                    return answer;
                }
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        timeout(PATIENCE, ask).await.unwrap_or_else(|_| panic!("{path} never became as wanted"))
    }

    async fn launch(config: Config, storage: (TempDir, Option<TestPostgres>)) -> Self {
        #[allow(deprecated, reason = "the provider that the SDK uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build();
        let server = Server::bind(config.clone()).await.expect("the server starts");
        let http = server.http_addr();
        let tcp = server.tcp_addr();
        let stop = CancellationToken::new();
        let running = tokio::spawn(server.run(stop.clone().cancelled_owned()));
        Self { http, tcp, client: client.expect("an HTTP client"), config, stop: stop.drop_guard(), running, storage }
    }

    /// A request to finish and send. An empty token is left out.
    pub(crate) fn build(&self, method: &str, path: &str, token: &str) -> reqwest::RequestBuilder {
        let request = self.client.request(method.parse().expect("a method"), format!("http://{}{path}", self.http));
        if token.is_empty() { request } else { request.bearer_auth(token) }
    }

    /// A null body is left out, and an answer that is not JSON comes back as a string.
    pub(crate) async fn request(&self, method: &str, path: &str, token: &str, body: Value) -> (u16, Value) {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let answer = self.build(method, path, token).body(body).send().await.expect("an answer");
        let status = answer.status().as_u16();
        let text = answer.text().await.expect("a body");
        (status, serde_json::from_str(&text).unwrap_or_else(|_| text.into()))
    }

    /// A request that must succeed.
    pub(crate) async fn call(&self, method: &str, path: &str, token: &str, body: Value) -> Value {
        let (status, answer) = self.request(method, path, token, body).await;
        assert!(status < 300, "{method} {path}: {status} {answer}");
        answer
    }

    pub(crate) async fn get(&self, path: &str) -> Value {
        self.call("GET", path, "", Value::Null).await
    }

    /// Makes a league at pace 0 whose deadline no test reaches. Its id is `class`, unless `settings` say otherwise.
    pub(crate) async fn create(&self, settings: Value) -> Value {
        let defaults = json!({"id": "class", "pace_ms": 0, "deadline_ms": 600_000});
        self.call("POST", "/v1/leagues", ADMIN, merged(defaults, settings)).await
    }

    /// An organiser's request about the league `class`.
    pub(crate) async fn organise(&self, method: &str, route: &str, body: Value) -> Value {
        self.call(method, &format!("/v1/leagues/class{route}"), ADMIN, body).await
    }

    pub(crate) async fn connect(&self) -> Line {
        let socket = TcpStream::connect(self.tcp).await.expect("a connection");
        socket.set_nodelay(true).expect("a socket option");
        Line { socket: BufReader::new(socket), welcome: Value::Null, results: Vec::new() }
    }

    /// Joins over TCP. The league is `class`, unless `fields` say otherwise.
    pub(crate) async fn join(&self, fields: Value) -> Line {
        let mut line = self.connect().await;
        line.send(merged(json!({"type": "join", "league": "class"}), fields)).await;
        line.welcome = line.until("welcome").await;
        line
    }
}

fn merged(mut base: Value, fields: Value) -> Value {
    for (key, value) in fields.as_object().expect("an object") {
        base[key] = value.clone();
    }
    base
}

/// One TCP connection.
pub(crate) struct Line {
    pub(crate) socket: BufReader<TcpStream>,
    pub(crate) welcome: Value,
    /// Every result that it has read.
    pub(crate) results: Vec<Value>,
}

impl Line {
    pub(crate) fn token(&self) -> String {
        self.welcome["token"].as_str().expect("a token").to_owned()
    }

    pub(crate) async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.socket.write_all(bytes.as_ref()).await.expect("the server reads");
    }

    pub(crate) async fn send(&mut self, message: Value) {
        self.write(format!("{message}\n")).await;
    }

    /// The next message but a ping; none once the connection has ended.
    pub(crate) async fn next(&mut self) -> Option<Value> {
        loop {
            let mut line = String::new();
            timeout(PATIENCE, self.socket.read_line(&mut line)).await.expect("a message in time").ok()?;
            let message: Value = serde_json::from_str(line.strip_suffix('\n')?).expect("JSON");
            match message["type"].as_str() {
                Some("ping") => continue,
                Some("result") => self.results.push(message.clone()),
                _ => {}
            }
            return Some(message);
        }
    }

    /// The next message of this type. An error that was not asked for fails the test.
    pub(crate) async fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await.unwrap_or_else(|| panic!("the connection ended before `{kind}`"));
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "error", "waiting for `{kind}`: {message}");
        }
    }

    /// Waits for a round, and submits.
    pub(crate) async fn play(&mut self, number: f64) {
        let round = self.until("round").await["round"].clone();
        self.send(json!({"type": "submit", "round": round, "numbers": [number]})).await;
    }
}
