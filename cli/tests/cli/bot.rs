use std::{process::Output, sync::Arc};

use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};

use crate::support::{Home, Line, Process, Served, eventually};

fn tcp(server: &Served) -> String {
    format!("tcp://{}", server.tcp)
}

fn http(server: &Served) -> String {
    format!("http://{}", server.http)
}

/// A server with the league `class`, which starts once this many bots have joined its one built-in bot.
fn class(players: usize, rounds: u64) -> Served {
    let server = Served::start(&[]);
    server.create(json!({"id": "class", "rounds": rounds, "start_when_players": players, "bots": ["random"],
                         "pace_ms": 0, "deadline_ms": 600_000}));
    server
}

fn bot(server: &Served, url: &str, args: &[&str]) -> Process {
    server.home.spawn(server.home.command(&[&["bot", "--server", url, "--league", "class"], args].concat()))
}

/// Waits for the bot to end in this way, and gives its output.
#[track_caller]
fn ends(mut bot: Process, code: i32) -> String {
    assert_eq!(bot.wait().code(), Some(code), "{}", bot.output());
    bot.output()
}

fn wait_for(server: &Served, field: &str, least: u64) -> u64 {
    eventually(field, || server.get("/v1/leagues/class")[field].as_u64().filter(|&count| count >= least))
}

fn row(server: &Served, name: &str) -> Value {
    let rankings = server.get("/v1/leagues/class/rankings");
    rankings["rankings"].as_array().and_then(|rows| rows.iter().find(|row| row["name"] == name)).expect(name).clone()
}

#[test]
fn by_default_a_bot_practises_and_ends_with_its_place_and_the_link() {
    let server = Served::start(&[]);
    let Output { status, stdout, .. } =
        server.home.run(&["bot", "two-stage", "--name", "ada", "--server", &tcp(&server)]);
    let stdout = String::from_utf8(stdout).unwrap();
    assert!(status.success() && stdout.starts_with("ada finished ") && stdout.contains(" of 21 "), "{stdout}");
    let league = stdout.trim().split_once(&format!("{}/leagues/", http(&server))).unwrap().1;
    assert_eq!(server.get(&format!("/v1/leagues/{league}"))["played"], 1700);
}

#[test]
fn bots_on_both_transports_miss_no_round_of_a_server_that_keeps_crashing() {
    let mut server = class(2, 0);
    let bots = [bot(&server, &tcp(&server), &["two-stage"]), bot(&server, &http(&server), &["last"])];
    let mut played = 0;
    for _ in 0..4 {
        played = wait_for(&server, "played", played + 5);
        server.restart();
    }
    wait_for(&server, "played", played + 5);
    let played = server.call("POST", "/v1/leagues/class/stop", Value::Null)["played"].clone();
    for (bot, name) in bots.into_iter().zip(["two-stage", "last"]) {
        assert!(ends(bot, 0).contains(" of 3 "));
        assert_eq!(row(&server, name)["played"], played);
    }
}

#[test]
fn a_bot_that_is_started_again_returns_to_its_seat_but_never_shares_it() {
    let server = class(2, 3);
    let mut first = bot(&server, &tcp(&server), &["last", "--name", "ada"]);
    wait_for(&server, "seats", 2);
    assert!(ends(bot(&server, &tcp(&server), &["random", "--name", "ada"]), 1).contains("already playing"));
    first.kill();
    let again = bot(&server, &http(&server), &["two-stage", "--name", "ada"]);
    ends(bot(&server, &tcp(&server), &["last", "--name", "bob"]), 0);
    assert!(ends(again, 0).contains("ada finished"));
    assert_eq!((&row(&server, "ada")["seat"], &row(&server, "ada")["played"]), (&json!(1), &json!(3)));
}

#[test]
fn a_bot_stops_when_its_league_is_replaced_by_another_of_the_same_id() {
    for url in [tcp, http] {
        let server = class(2, 3);
        let bot = bot(&server, &url(&server), &["last"]);
        eventually("the bot to join", || bot.output().contains("Joined").then_some(()));
        server.call("DELETE", "/v1/leagues/class?confirm=class", Value::Null);
        server.create(json!({"id": "class"}));
        ends(bot, 1);
        assert_eq!(server.get("/v1/leagues/class")["seats"], 0);
    }
}

#[test]
fn a_bot_that_is_started_in_last_weeks_league_names_this_weeks() {
    let server = Served::start(&[]);
    let uid = server.create(json!({"id": "class", "entry": "roster"}))["uid"].take();
    let token = server.call("POST", "/v1/leagues/class/players", json!({"name": "ada"}))["token"].take();
    let as_ada = ["last", "--token", token.as_str().unwrap()];
    server.call("POST", "/v1/leagues/class/stop", Value::Null);
    assert!(ends(bot(&server, &tcp(&server), &as_ada), 0).contains("ada finished"));

    server.call("POST", "/v1/contests", json!({"id": "ladder", "play": "hosted", "from": "class"}));
    for id in ["week-2", "week-3"] {
        server.call("POST", "/v1/leagues/class/again", json!({"id": id}));
    }
    for url in [tcp(&server), http(&server)] {
        let said = ends(bot(&server, &url, &as_ada), 1);
        assert!(said.contains("--league week-2") && !said.contains("ada finished"), "{said}");
    }
    // A bot that lost its link in the last round still gets its result.
    let mut returning = Line::connect(&server);
    returning.send(json!({"type": "join", "league": "class", "token": token, "uid": uid}));
    returning.until("finished");
}

#[test]
fn mistakes_that_retrying_cannot_cure_end_with_the_fix() {
    let server = class(1, 3);
    for (url, args, code, fix) in [
        (format!("tcp://{}", server.http), &["last"][..], 1, "HTTP port"),
        (format!("http://{}", server.tcp), &["last"], 1, "TCP port"),
        (format!("https://{}", server.http), &["last"], 1, "http://"),
        (tcp(&server), &["last", "--name", "random"], 1, "name"),
        (http(&server), &["last", "--token", "a-mistyped-token-of-the-right-length"], 1, "token"),
        (server.tcp.to_string(), &["last"], 2, "tcp://HOST"),
        (tcp(&server), &["two-stag"], 2, "two-stage"),
        (tcp(&server), &["random:count=2"], 2, "one seat"),
        (tcp(&server), &["classic:nowhere"], 2, "cannot be read"),
    ] {
        let output = ends(bot(&server, &url, args), code);
        assert!(output.contains(fix), "{url} {args:?}: {output}");
    }
}

#[test]
fn the_list_explains_every_bot_and_its_options() {
    let list = String::from_utf8(Home::new().run(&["bot", "--list"]).stdout).unwrap();
    assert!(gnumber_bots::catalogue().iter().all(|bot| list.contains(&*(bot.summary)())) && list.contains("damping="));
}

#[test]
fn loopback_is_reached_without_the_proxy() {
    let server = class(1, 3);
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = server.home.command(&["bot", "last", "--league", "class", "--server", &http(&server)]);
    command.env("HTTP_PROXY", format!("http://{}", proxy.local_addr().unwrap()));
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    ends(server.home.spawn(command), 0);
}

#[test]
fn https_works_with_the_certificate_in_ssl_cert_file_and_not_with_another() {
    let server = class(1, 3);
    let [own, other] = [include_str!("../certificates/own.pem"), include_str!("../certificates/other.pem")];
    let key = PemObject::from_pem_slice(include_bytes!("../certificates/own.key")).unwrap();
    let chain = vec![PemObject::from_pem_slice(own.as_bytes()).unwrap()];
    #[allow(deprecated, reason = "it finds ring, the only provider that is built")]
    let tls = rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);
    let tls = tokio_rustls::TlsAcceptor::from(Arc::new(tls.unwrap()));
    let plain = server.http;
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let proxy = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("https://{}", proxy.local_addr().unwrap());
    runtime.spawn(async move {
        while let Ok((socket, _)) = proxy.accept().await {
            if let (Ok(mut near), Ok(mut far)) = (tls.accept(socket).await, TcpStream::connect(plain).await) {
                tokio::spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
            }
        }
    });
    for (pem, code, words) in [("", 1, "no certificate"), (other, 1, "SSL_CERT_FILE"), (own, 0, "finished")] {
        std::fs::write(server.home.path().join("ca.pem"), pem).unwrap();
        let mut command = server.home.command(&["bot", "last", "--league", "class", "--server", &url]);
        command.env("SSL_CERT_FILE", "ca.pem");
        assert!(ends(server.home.spawn(command), code).contains(words));
    }
}

#[cfg(unix)]
mod programs {
    use super::*;

    #[test]
    fn a_command_and_a_classic_bot_play_a_league_and_their_failures_are_told() {
        let server = class(2, 4);
        let script =
            r#"cmd:while read -r line; do case "$line" in '{"round":2,'*) echo oops >&2; exit 3;; esac; echo 9; done"#;
        std::fs::create_dir(server.home.path().join("old")).unwrap();
        std::fs::write(server.home.path().join("old/get_numbers.py"), r"printf '10\t20'").unwrap();
        let command = bot(&server, &tcp(&server), &[script, "--name", "ada"]);
        ends(bot(&server, &http(&server), &["classic:old", "--python", "sh"]), 0);
        let output = ends(command, 0);
        assert!(output.contains("oops") && output.contains("round 2: It crashed"), "{output}");
        assert_eq!((&row(&server, "ada")["played"], &row(&server, "old")["played"]), (&json!(3), &json!(4)));
    }

    #[test]
    fn a_lone_bot_that_sits_a_round_out_does_not_hold_its_league() {
        for url in [tcp, http] {
            let server = class(1, 3);
            let script = "cmd:for answer in skip nan 9; do read -r line; echo $answer; done";
            ends(bot(&server, &url(&server), &[script, "--name", "ada"]), 0);
            assert_eq!(row(&server, "ada")["played"], 1);
        }
    }

    #[test]
    fn a_command_that_does_not_exist_ends_the_runner_and_takes_no_seat() {
        let server = class(1, 0);
        assert!(
            ends(bot(&server, &tcp(&server), &["cmd:./missing"]), 1).contains("round 1: The command was not found")
        );
        assert_eq!(server.get("/v1/leagues/class")["seats"], 1);
    }

    #[test]
    fn children_end_with_a_runner_that_is_killed() {
        let server = class(2, 3);
        let pipe = server.home.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let mut runner = bot(&server, &tcp(&server), &["cmd:exec 3>pipe; sleep 600 & sleep 600"]);
        // The pipe opens once the program has it, and ends once the program and its child have both gone.
        let pipe = std::fs::File::open(pipe).unwrap();
        let reader = std::thread::spawn(|| std::io::read_to_string(pipe));
        wait_for(&server, "seats", 2);
        runner.kill();
        eventually("the children to end", || reader.is_finished().then_some(()));
    }
}
