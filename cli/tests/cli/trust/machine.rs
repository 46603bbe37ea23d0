//! A machine that runs out of disk or of files, or goes to sleep. Only Linux can change a running process's limits.

use std::{fs, process::Command, thread, time::Duration};

use rlimit::{Resource, prlimit};
use serde_json::{Value, json};

use super::class::{Class, join, row_of};
use crate::support::{ADMIN, Line, Served, connect, eventually};

/// Unlike permissions, a limit binds root too. None lifts it.
fn limit(server: &Served, resource: Resource, most: Option<u64>) {
    let (_, hard) = resource.get().expect("the present limit");
    prlimit(server.process.id() as i32, resource, Some((most.unwrap_or(hard), hard)), None).expect("a new limit");
}

#[test]
fn a_full_or_read_only_disk_holds_the_league_until_it_takes_writes_again() {
    let server = Served::on_sqlite();
    let class = Class::seat(&server, "class", json!({"bots": ["random:count=10"]}));
    server.create(json!({"id": "quiet", "start_when_players": 1, "deadline_ms": 600_000}));
    let (mut ada, _) = join(&server, "quiet", "ada");
    class.order(&server, "start");

    let log = server.home.path().join("leagues.db-wal");
    // First files may grow a little, so that a write fails half way. Then no byte of any can be written.
    let nearly_full = fs::metadata(log).unwrap().len() + 100_001;
    for (round, room) in [(1, nearly_full), (2, 0)] {
        ada.until("round");
        limit(&server, Resource::FSIZE, Some(room));
        eventually("the hold", || (class.league(&server)["hold"] == "store").then_some(()));
        limit(&server, Resource::FSIZE, Some(0));

        let submit = json!({"type": "submit", "round": round, "number": 10});
        ada.send(submit.clone());
        let refusal = ada.until("error");
        assert_eq!((&refusal["code"], &refusal["retry"]), (&json!("unavailable"), &json!(true)));
        assert_eq!(server.request("POST", "/v1/leagues/main/players", &json!({"name": "bob"})).0, 503);
        assert_eq!(server.request("POST", "/v1/leagues", &json!({"id": "new"})).0, 503);
        assert_eq!(server.request("GET", "/healthz", &Value::Null).0, 503);
        assert_eq!(server.get("/v1/leagues/quiet/rankings")["played"], round - 1, "reading goes on, and play does not");
        assert_eq!(server.get("/v1/leagues/main")["seats"], 0);

        limit(&server, Resource::FSIZE, None);
        ada.until("round");
        ada.send(submit);
        assert_eq!(ada.until("result")["round"], round);
        class.play(&server, 5);
        server.get("/healthz");
    }
    class.finish(&server);
}

#[test]
fn a_disk_that_is_read_only_at_the_start_is_named_and_loses_nothing() {
    let mut server = Served::on_sqlite();
    join(&server, "main", "ada");
    server.process.kill();
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -f 0 && exec \"$0\" serve --http 0 --tcp 0", env!("CARGO_BIN_EXE_gnumber")]);
    let output = command.env("GNUMBER_HOME", server.home.path()).env("GNUMBER_ADMIN_TOKEN", ADMIN).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("that you may write to"), "{}: {said}", output.status);
    server.restart();
    assert_eq!(server.get("/v1/leagues/main")["seats"], 1);
}

#[test]
fn a_suspended_server_benches_nobody_on_waking() {
    let server = Served::start(&[]);
    server.create(json!({"id": "class", "start_when_players": 3, "deadline_ms": 4000, "patience_ms": 1}));
    let mut lines = ["ada", "bob", "cy"].map(|name| join(&server, "class", name).0);
    let submit = json!({"type": "submit", "round": 1, "number": 10});
    // With numbers in, an ordinary deadline would close the round and bench the rest.
    lines[0].until("round");
    lines[0].send(submit.clone());
    lines[0].until("accepted");

    server.process.signal("STOP");
    thread::sleep(Duration::from_millis(4600));
    server.process.signal("CONT");
    assert_eq!(lines[0].until("state")["league"]["hold"], "suspended");
    lines[1..].iter_mut().for_each(|line| line.send(submit.clone()));
    assert_eq!(lines[0].until("result")["numbers"], json!([[10.0], [10.0], [10.0]]));
    assert_eq!(row_of(&server.get("/v1/leagues/class/rankings"), "cy")["status"], "online");
}

#[test]
fn running_out_of_files_closes_idle_sockets_and_nothing_else() {
    let server = Served::start(&[]);
    let class = Class::running(&server);
    // Lowered behind the server's back, so that it really does run out.
    limit(&server, Resource::NOFILE, Some(64));
    let idle: Vec<_> = [server.tcp, server.http].repeat(100).into_iter().map(connect).collect();
    let mut oldest = Line::over(idle[0].try_clone().unwrap());
    while oldest.next().is_some() {}

    join(&server, "main", "a newcomer");
    class.play_a_while(&server);
    drop(idle);
    limit(&server, Resource::NOFILE, None);
    class.finish(&server);
}
