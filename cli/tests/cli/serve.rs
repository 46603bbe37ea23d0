//! Starting and stopping the server.

use serde_json::json;

use crate::support::{Home, Line, Served, eventually};

#[test]
fn a_killed_server_comes_back_with_the_open_round() {
    let mut server = Served::start(&[]);
    server.create(json!({"id": "class", "rounds": 1, "start_when_players": 2, "deadline_ms": 600_000}));
    let [(mut ada, _), (_, bob)] = ["ada", "bob"].map(|name| {
        let mut line = Line::connect(&server);
        line.send(json!({"type": "join", "league": "class", "name": name}));
        let token = line.until("welcome")["token"].clone();
        (line, token)
    });
    ada.send(json!({"type": "submit", "round": 1, "number": 10}));
    ada.until("accepted");

    server.restart();
    assert_eq!(server.get("/v1/leagues/class")["hold"], "restart");
    let mut back = Line::connect(&server);
    back.send(json!({"type": "join", "league": "class", "token": bob}));
    assert_eq!(back.until("round")["round"], 1);
    back.send(json!({"type": "submit", "round": 1, "number": 30}));
    assert_eq!(back.until("result")["numbers"], json!([[10.0], [30.0]]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_stop_it_cleanly() {
    for signal in ["INT", "TERM"] {
        let mut server = Served::on_sqlite();
        server.create(json!({"id": "busy", "rounds": 0, "pace_ms": 0, "bots": ["random"], "start_when_players": 0}));
        let mut line = Line::connect(&server);
        line.send(json!({"type": "join", "name": "ada"}));
        line.until("welcome");
        server.process.signal(signal);
        assert!(server.process.wait().success(), "{}", server.process.output());
        assert!(!server.home.path().join("leagues.db-wal").exists(), "the database is one file again");
    }
}

#[test]
fn the_first_start_makes_a_private_token_and_says_what_to_do_next() {
    let home = Home::new();
    let mut command = home.command(&["serve"]);
    command.env_remove("GNUMBER_ADMIN_TOKEN").env("GNUMBER_HTTP", "localhost:0").env("GNUMBER_TCP", "0");
    let server = home.spawn(command);
    let banner = eventually("the banner", || Some(server.output()).filter(|banner| banner.contains("--lan")));
    assert!(banner.contains("gnumber bot two-stage --server tcp://127.0.0.1:"), "{banner}");

    let file = home.path().join("organiser-token");
    assert!(!banner.contains(std::fs::read_to_string(&file).unwrap().trim()), "a log must not get the token");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
}

#[test]
fn what_stops_a_start_is_named_with_its_fix() {
    let server = Served::on_sqlite();
    let taken = server.http.to_string();
    std::fs::write(server.home.path().join("notes.txt"), "These are a teacher's notes, and no database.").unwrap();
    for (flags, code, fix) in [
        (["--http", &taken, "--db", "other.db"], 1, "choose a free one with --http"),
        (["--http", "0", "--db", "leagues.db"], 1, "another gnumber server"),
        (["--http", "0", "--db", "notes.txt"], 1, "not a database"),
        (["--http", "0", "--public-url", "example.org"], 2, "https://"),
    ] {
        let output = server.home.run(&[&["serve", "--tcp", "0"][..], &flags].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && said.contains(fix), "{flags:?}: {said}");
    }
}
