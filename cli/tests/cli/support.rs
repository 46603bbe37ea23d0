//! The real binary, in a home folder of its own.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Output, Stdio},
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::database::TestPostgres;

pub(crate) const ADMIN: &str = "the-organiser-token-of-the-tests";
/// Only a hung test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until there is an answer.
#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let give_up = Instant::now() + PATIENCE;
    loop {
        let asked = Instant::now();
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < give_up, "gave up waiting for {what}");
        // A costly question is asked less often, or it would take the processor from what is awaited.
        thread::sleep((10 * asked.elapsed()).clamp(Duration::from_millis(5), Duration::from_millis(200)));
    }
}

/// `GNUMBER_HOME` and the working folder of every command. Without `--db`, its servers use PostgreSQL if the tests
/// have been given one.
pub(crate) struct Home(TempDir, OnceLock<Option<TestPostgres>>);

impl Home {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"), OnceLock::new())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gnumber"));
        command.args(args).current_dir(self.path()).stdin(Stdio::null());
        command.env("GNUMBER_HOME", self.path()).env("GNUMBER_ADMIN_TOKEN", ADMIN).env_remove("RUST_LOG");
        command.env_remove("GNUMBER_DB").env_remove("GNUMBER_SERVER");
        if args.first() == Some(&"serve") && !args.contains(&"--db") {
            command.env("GNUMBER_DB", self.database());
        }
        command
    }

    /// What its servers use without `--db`.
    pub(crate) fn database(&self) -> &str {
        self.1.get_or_init(TestPostgres::create).as_ref().map_or("leagues.db", |postgres| &postgres.url)
    }

    pub(crate) fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().expect("gnumber runs")
    }

    /// Starts a command whose stdout and stderr go to one file.
    pub(crate) fn spawn(&self, mut command: Command) -> Process {
        let log = tempfile::NamedTempFile::new_in(self.path()).and_then(|file| Ok(file.keep()?.1)).expect("a log file");
        let file = || File::options().append(true).open(&log).expect("the log file");
        Process { child: command.stdout(file()).stderr(file()).spawn().expect("gnumber starts"), log }
    }

    /// Starts a command whose output is not kept.
    #[cfg(unix)]
    pub(crate) fn spawn_with_stderr(&self, mut command: Command, stderr: impl Into<Stdio>) -> Process {
        let child = command.stdout(Stdio::null()).stderr(stderr).spawn().expect("gnumber starts");
        Process { child, log: "/dev/null".into() }
    }
}

/// Killed when dropped.
pub(crate) struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).expect("the log file")).into_owned()
    }

    pub(crate) fn wait(&mut self) -> ExitStatus {
        eventually("the process to end", || self.child.try_wait().expect("the process's status"))
    }

    /// As kill -9.
    pub(crate) fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status();
        assert!(sent.expect("sh runs").success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// `gnumber serve` on free ports.
pub(crate) struct Served {
    pub(crate) process: Process,
    pub(crate) http: SocketAddr,
    pub(crate) tcp: SocketAddr,
    flags: Vec<String>,
    /// Variables for the next [`restart`](Self::restart).
    pub(crate) env: Vec<(&'static str, &'static str)>,
    pub(crate) home: Home,
}

impl Served {
    pub(crate) fn start(flags: &[&str]) -> Self {
        let home = Home::new();
        let flags = flags.iter().map(ToString::to_string).collect::<Vec<_>>();
        let (process, http, tcp) = launch(&home, "127.0.0.1:0", "127.0.0.1:0", &flags, &[]);
        Self { process, http, tcp, flags, env: Vec::new(), home }
    }

    /// For a test that concerns the database's files.
    pub(crate) fn on_sqlite() -> Self {
        Self::start(&["--db", "leagues.db"])
    }

    /// Kills the server if it is running, and starts it on the same ports and database.
    pub(crate) fn restart(&mut self) {
        self.process.kill();
        self.process = launch(&self.home, &self.http.to_string(), &self.tcp.to_string(), &self.flags, &self.env).0;
    }

    /// One request with the organiser's token. A null body is left out.
    pub(crate) fn request(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        self.request_as(Some(ADMIN), method, path, body)
    }

    pub(crate) fn request_as(&self, token: Option<&str>, method: &str, path: &str, body: &Value) -> (u16, Value) {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let mut socket = connect(self.http);
        let bearer = token.map(|token| format!("Authorization: Bearer {token}\r\n")).unwrap_or_default();
        let head = format!("{method} {path} HTTP/1.0\r\n{bearer}Content-Length: {}", body.len());
        socket.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).expect("the request is sent");
        let mut answer = Vec::new();
        socket.read_to_end(&mut answer).expect("an answer");
        let answer = String::from_utf8_lossy(&answer);
        let (head, body) = answer.split_once("\r\n\r\n").expect("an HTTP answer");
        (head[9..12].parse().expect("a status"), serde_json::from_str(body).unwrap_or_else(|_| body.into()))
    }

    #[track_caller]
    pub(crate) fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.request(method, path, &body);
        assert!(status < 300, "{method} {path}: {status} {answer}");
        answer
    }

    #[track_caller]
    pub(crate) fn get(&self, path: &str) -> Value {
        self.call("GET", path, Value::Null)
    }

    #[track_caller]
    pub(crate) fn create(&self, settings: Value) -> Value {
        self.call("POST", "/v1/leagues", settings)
    }
}

fn launch(
    home: &Home,
    http: &str,
    tcp: &str,
    flags: &[String],
    env: &[(&str, &str)],
) -> (Process, SocketAddr, SocketAddr) {
    let mut command = home.command(&["serve", "--http", http, "--tcp", tcp, "--log-format", "json"]);
    command.args(flags).envs(env.iter().copied());
    let mut process = home.spawn(command);
    let listening = eventually("the server to listen", || {
        assert!(matches!(process.child.try_wait(), Ok(None)), "the server ended: {}", process.output());
        let log = process.output();
        log.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find(|line| line["message"] == "listening")
    });
    let address = |key: &str| listening[key].as_str().and_then(|text| text.parse().ok()).expect("an address");
    (process, address("http"), address("tcp"))
}

pub(crate) fn connect(address: SocketAddr) -> TcpStream {
    let socket = TcpStream::connect(address).expect("the server takes connections");
    socket.set_read_timeout(Some(PATIENCE)).and_then(|()| socket.set_nodelay(true)).expect("socket options");
    socket
}

/// A TCP client that knows only the wire.
pub(crate) struct Line(BufReader<TcpStream>);

impl Line {
    pub(crate) fn connect(server: &Served) -> Self {
        Self::over(connect(server.tcp))
    }

    pub(crate) fn over(socket: TcpStream) -> Self {
        Self(BufReader::new(socket))
    }

    /// A dead server shows when reading.
    pub(crate) fn send(&mut self, message: Value) {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes()).ok();
    }

    /// None once the connection has ended.
    pub(crate) fn next(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        serde_json::from_str(line.strip_suffix('\n')?).ok()
    }

    #[track_caller]
    pub(crate) fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().unwrap_or_else(|| panic!("the connection ended before `{kind}`"));
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "error", "waiting for `{kind}`: {message}");
        }
    }
}
