//! Output that nobody reads, as after `| head` or in a paused terminal.

use std::process::Stdio;

use crate::support::Home;

/// Commands that succeed, and say something on stderr on the way.
const TALKATIVE: [&[&str]; 3] = [
    &["new", "python", "my-bot"],
    &["sim", "--bot", "random:count=2", "--rounds", "5", "--record", "league.jsonl"],
    &["demo", "--rounds", "2", "--json"],
];

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().expect("a pipe").1
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_without_a_panic() {
    let home = Home::new();
    for args in [&["bot", "--list"][..], &["completions", "bash"], &["sim", "--bot", "random:count=2", "--rounds", "5"]]
    {
        let output = home.command(args).stdout(closed_pipe()).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), ""), "{args:?}");
    }
    let failing = home.command(&["verify", "missing.jsonl"]).stderr(closed_pipe()).status().unwrap();
    assert_eq!(failing.code(), Some(1));
}

#[test]
fn a_files_name_cannot_steer_the_terminal() {
    let said = Home::new().run(&["verify", "a\u{1b}[2J\u{202e}.txt"]).stderr;
    assert!(String::from_utf8_lossy(&said).contains("a\u{fffd}[2J\u{fffd}.txt"));
}

#[test]
fn a_closed_stderr_fails_no_command() {
    let home = Home::new();
    for args in TALKATIVE {
        assert!(home.command(args).stdout(Stdio::null()).stderr(closed_pipe()).status().unwrap().success(), "{args:?}");
    }
}

/// A stream that takes no more, and its other end, which must be kept.
#[cfg(unix)]
fn blocked() -> (std::os::fd::OwnedFd, impl Sized) {
    use std::io::Write;
    let (mut writer, reader) = std::os::unix::net::UnixStream::pair().expect("a pair of sockets");
    writer.set_nonblocking(true).expect("a socket that does not wait");
    while writer.write(b"x").is_ok() {}
    writer.set_nonblocking(false).expect("a socket that waits");
    (writer.into(), reader)
}

#[cfg(unix)]
#[test]
fn a_blocked_stderr_stops_no_command() {
    let home = Home::new();
    let (stderr, _unread) = blocked();
    for args in TALKATIVE {
        assert!(home.spawn_with_stderr(home.command(args), stderr.try_clone().unwrap()).wait().success(), "{args:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_server_with_a_blocked_stderr_plays_answers_and_stops() {
    use serde_json::json;

    use crate::support::{Served, eventually};

    let mut server = Served::start(&[]);
    let (stderr, _unread) = blocked();
    server.process.kill();
    let mut serve = server.home.command(&["serve", "--http", &server.http.to_string(), "--tcp", "0"]);
    serve.env("RUST_LOG", "trace");
    server.process = server.home.spawn_with_stderr(serve, stderr);
    eventually("the port", || std::net::TcpStream::connect(server.http).ok());

    server.create(json!({"id": "class", "rounds": 50, "pace_ms": 0, "bots": ["random:count=2"]}));
    server.call("POST", "/v1/leagues/class/start", json!(null));
    eventually("the end", || (server.get("/v1/leagues/class")["state"] == "finished").then_some(()));
    server.get("/healthz");
    server.process.signal("TERM");
    assert!(server.process.wait().success());
}
