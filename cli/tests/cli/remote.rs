//! How the organiser's commands treat a server: which gets the token, and how long they wait.

use std::{
    io::{BufRead, BufReader, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::{Output, Stdio},
    thread,
};

use serde_json::{Value, json};

use crate::{
    league::{fails, save, saved},
    support::{Home, Served, eventually},
};

/// A server on loopback whose answers the test gives.
struct Mock(TcpListener);

impl Mock {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        listener.set_nonblocking(true).expect("a socket option");
        Self(listener)
    }

    fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().expect("an address"))
    }

    /// The head of the next request, and the socket that it came on.
    fn request(&self) -> (String, TcpStream) {
        let (socket, _) = eventually("a request", || self.0.accept().ok());
        socket.set_nonblocking(false).expect("a socket option");
        let lines = BufReader::new(&socket).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        (lines.collect::<Vec<_>>().join("\n"), socket)
    }

    fn answer(&self, body: &Value) -> String {
        let (head, socket) = self.request();
        reply(socket, body);
        head
    }

    fn was_asked_again(&self) -> bool {
        self.0.accept().is_ok()
    }
}

fn reply(mut socket: TcpStream, body: &Value) {
    write!(socket, "HTTP/1.0 200 OK\r\n\r\n{body}").expect("the answer is sent");
}

/// Runs `gnumber league …` against the mock, while `serve` answers.
fn against(mock: &Mock, home: &Home, line: &str, token: &str, serve: impl FnOnce()) -> Output {
    let mut command = home.command(&["league", "--server", &mock.url()]);
    command.args(line.split(' ')).env("GNUMBER_ADMIN_TOKEN", token).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().expect("gnumber starts");
    let output = thread::spawn(|| child.wait_with_output());
    serve();
    output.join().expect("no panic").expect("gnumber ends")
}

#[test]
fn the_saved_token_goes_only_to_the_server_that_made_it_and_never_through_a_proxy() {
    let mut server = Served::start(&[]);
    server.env.push(("GNUMBER_ADMIN_TOKEN", ""));
    server.restart();

    let other = Mock::new();
    let mut about = server.get("/v1/server");
    about["server"] = json!("another fingerprint");
    let refused = against(&other, &server.home, "start main", "", || {
        assert!(!other.answer(&about).to_lowercase().contains("authorization"));
    });
    fails(refused, 1, "belongs to another server");
    assert!(!other.was_asked_again());

    let proxy = Mock::new();
    let mut command = server.home.command(&["league", "start", "main", "--server", &format!("http://{}", server.http)]);
    command.env_remove("GNUMBER_ADMIN_TOKEN").env_remove("no_proxy").env_remove("NO_PROXY");
    assert!(command.env("http_proxy", proxy.url()).env("HTTP_PROXY", proxy.url()).output().unwrap().status.success());
    assert!(!proxy.was_asked_again());
}

#[test]
fn every_command_goes_to_the_server_in_the_environment() {
    let server = Served::start(&[]);
    let url = format!("http://{}", server.http);
    for line in ["league create w1", "contest create cup", "assistant add tom", "health", "new python bot"] {
        let args = Vec::from_iter(line.split(' '));
        let output = server.home.command(&args).env("GNUMBER_SERVER", &url).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(server.get("/v1/leagues/w1")["id"], "w1");
    assert_eq!(server.get("/v1/contests/cup")["id"], "cup");
    assert_eq!(server.get("/v1/assistants")["assistants"][0]["name"], "tom");
    assert!(saved(&server, "bot/bot.py").contains(&url));
}

#[test]
fn a_slow_upload_is_awaited_for_as_long_as_the_server_is_there() {
    let server = Served::start(&[]);
    server.call("POST", "/v1/contests", json!({"id": "cup", "play": "hosted"}));
    let ada = server.call("POST", "/v1/contests/cup/players", json!({"name": "ada"}));
    let token = ada["token"].as_str().unwrap();
    let her_home = server.request_as(Some(token), "GET", "/v1/home", &Value::Null).1;
    save(&server, "bot.py", "print(20)");

    let mock = Mock::new();
    let mut command = server.home.command(&["hand-in", "bot.py", "--token", token, "--server", &mock.url()]);
    let output = thread::spawn(move || command.output());
    mock.answer(&her_home);
    let (_, upload) = mock.request();
    // Together they outlast the 15 s after which a bot gives up.
    for _ in 0..4 {
        assert!(mock.answer(&json!({})).starts_with("GET /v1/server "));
    }
    reply(upload.try_clone().unwrap(), &json!({"version": 1, "state": "ready"}));
    upload.shutdown(Shutdown::Write).unwrap();
    let output = output.join().unwrap().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Version 1 is ready"), "{output:?}");
}

#[test]
fn a_server_that_hangs_up_is_not_said_to_need_starting() {
    let mock = Mock::new();
    let output = against(&mock, &Home::new(), "start w1", "a token", || drop(mock.request()));
    fails(output, 1, "may or may not have been carried out");
}

#[test]
fn an_import_whose_answer_is_lost_twice_shows_the_way_to_the_tokens() {
    let home = Home::new();
    std::fs::write(home.path().join("class.csv"), "name\nAda\n").unwrap();
    let mock = Mock::new();
    let output = against(&mock, &home, "import w1 class.csv", "a token", || {
        let (_, preview) = mock.request();
        reply(preview.try_clone().unwrap(), &json!({}));
        preview.shutdown(Shutdown::Write).unwrap();
        drop(mock.request());
        drop(mock.request());
    });
    fails(output, 1, "gnumber league reissue w1 --all --out");
}

#[test]
fn a_proxy_that_has_lost_its_server_is_not_called_a_stranger() {
    let mock = Mock::new();
    let lost = || write!(mock.request().1, "HTTP/1.0 502 Bad Gateway\r\n\r\n<html>").unwrap();
    fails(against(&mock, &Home::new(), "list", "", lost), 1, "answers 502 Bad Gateway");
}

#[test]
fn the_list_of_leagues_is_followed_to_its_last_page() {
    let page = |id, more| json!({"leagues": [{"id": id, "uid": id, "state": "finished", "played": 0, "seats": 0}], "more": more});
    let mock = Mock::new();
    let output = against(&mock, &Home::new(), "list --json", "", || {
        mock.answer(&page("new", true));
        assert!(mock.answer(&page("old", false)).starts_with("GET /v1/leagues?before=new "));
    });
    let list: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json!([list["leagues"][0]["id"], list["leagues"][1]["id"], list["more"]]), json!(["new", "old", false]));
}
