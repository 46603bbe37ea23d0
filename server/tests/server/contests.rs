//! Contests with connected play. How long the door waits is tested with a fake clock, in the server's `waiting.rs`.

use futures_util::future::join_all;
use gnumber_engine::contest::verify::verify;
use serde_json::{Value, json};

use crate::support::{ADMIN, Line, TestServer};

const CUP: &str = "/v1/contests/cup";

/// Makes the contest `cup`, whose waits no test reaches unless `league` says otherwise. Returns the tokens.
async fn cup(server: &TestServer, entrants: usize, heats: u32, group_size: usize, mut league: Value) -> Vec<String> {
    for (key, usual) in [("rounds", 3), ("deadline_ms", 600_000), ("patience_ms", 600_000)] {
        league.as_object_mut().expect("an object").entry(key).or_insert(json!(usual));
    }
    let settings = json!({"id": "cup", "heats": heats, "group_size": group_size, "min_seats": 0, "measure": "mean", "league": league});
    server.call("POST", "/v1/contests", ADMIN, settings).await;
    let mut tokens = Vec::new();
    for seat in 0..entrants {
        let made = organise(server, "POST", "/players", json!({"name": format!("entrant {seat}")})).await;
        tokens.push(made["token"].as_str().expect("a token").to_owned());
    }
    tokens
}

async fn organise(server: &TestServer, method: &str, route: &str, body: Value) -> Value {
    server.call(method, &format!("{CUP}{route}"), ADMIN, body).await
}

/// Knocks until she is welcomed, or is told that the contest is over.
async fn knock(line: &mut Line, token: &str) -> Value {
    loop {
        line.send(json!({"type": "join", "league": "cup", "token": token})).await;
        let answer = line.next().await.expect("the door keeps the connection open");
        if answer["retry"] != true {
            return answer;
        }
    }
}

async fn play_league(line: &mut Line, number: f64) {
    loop {
        let message = line.next().await.expect("a message");
        match message["type"].as_str() {
            Some("round") => line.send(json!({"type": "submit", "round": message["round"], "number": number})).await,
            Some("finished") => return,
            _ => {}
        }
    }
}

/// Plays to the end. Returns the heats that she played, and the door's last answer.
async fn attend(server: &TestServer, token: &str, number: f64) -> (Vec<u64>, Value) {
    let mut line = server.connect().await;
    let mut heats = Vec::new();
    loop {
        let answer = knock(&mut line, token).await;
        let Some(heat) = answer["league"]["contest"]["heat"].as_u64() else { return (heats, answer) };
        heats.push(heat);
        play_league(&mut line, number).await;
    }
}

async fn attend_all(server: &TestServer, tokens: &[String]) -> Vec<(Vec<u64>, Value)> {
    join_all(tokens.iter().zip(1..).map(|(token, seat)| attend(server, token, f64::from(seat) * 10.0))).await
}

/// Connections that have each been welcomed to a league of the open heat.
async fn seated(server: &TestServer, tokens: &[String]) -> Vec<Line> {
    let seat = async |token: &String| {
        let mut line = server.connect().await;
        line.welcome = knock(&mut line, token).await;
        line
    };
    join_all(tokens.iter().map(seat)).await
}

/// The standings by seat, which must be those that the export recomputes to.
async fn verified(server: &TestServer) -> Vec<Value> {
    let file = server.get(&format!("{CUP}/export")).await;
    let recomputed = verify(file.as_str().expect("text").as_bytes()).expect("it verifies").standings;
    let mut rows = server.get(&format!("{CUP}/rankings")).await["rankings"].as_array().expect("rows").clone();
    let served = Vec::from_iter(rows.iter().map(|row| json!([row["rank"], row["seat"], row["score"]])));
    assert_eq!(served, Vec::from_iter(recomputed.iter().map(|place| json!([place.rank, place.seat, place.score]))));
    rows.sort_by_key(|row| row["seat"].as_u64());
    rows
}

#[tokio::test]
async fn everyone_plays_every_heat_in_full_leagues_and_anyone_can_check_it() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 7, 12, 3, json!({"bots": ["random"]})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let runs = attend_all(&server, &tokens).await;

    let server = server.restart().await;
    let rows = verified(&server).await;
    for ((heats, farewell), row) in runs.iter().zip(&rows) {
        assert_eq!(*heats, Vec::from_iter(1..=12));
        assert_eq!([&farewell["code"], &farewell["place"]["rank"]], [&json!("not_running"), &row["rank"]]);
    }
    let leagues = server.get(&format!("{CUP}/leagues?after=10")).await["leagues"].as_array().unwrap().clone();
    assert_eq!(Vec::from_iter(leagues.iter().map(|league| league["entrants"].as_array().unwrap().len())), [4; 6]);
    assert_eq!(server.get("/v1/leagues").await["leagues"].as_array().unwrap().len(), 1, "only `main` is listed");
    assert_eq!(server.get("/v1/contests").await["contests"][0], server.get(CUP).await);
    let home = server.call("GET", "/v1/home", &tokens[0], Value::Null).await;
    assert_eq!([&home["leagues"], &home["contests"][0]["rank"]], [&json!([]), &rows[0]["rank"]]);
    assert_eq!(home["contests"][0]["leagues"], rows[0]["leagues"]);
    organise(&server, "PATCH", "/players/0", json!({"name": "renamed"})).await;
    let log = organise(&server, "GET", "/log", Value::Null).await["entries"].as_array().unwrap().clone();
    assert_eq!([&log[0]["played"], &log[log.len() - 1]["played"]], [&json!(0), &server.get(CUP).await["played"]]);

    let league = format!("/v1/leagues/{}", leagues[0]["id"].as_str().unwrap());
    assert_eq!(server.request("DELETE", &format!("{league}/players/3"), ADMIN, Value::Null).await.0, 409);
    organise(&server, "DELETE", "?confirm=cup", Value::Null).await;
    for gone in [CUP, &league] {
        assert_eq!(server.request("GET", gone, "", Value::Null).await.0, 404);
    }
}

#[tokio::test]
async fn a_late_entrant_gets_zero_for_the_heat_that_she_missed_unless_she_is_excused() {
    let server = TestServer::start().await;
    let mut tokens = cup(&server, 2, 2, 3, json!({"wildcard": 0})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let mut lines = seated(&server, &tokens).await;
    let late =
        organise(&server, "POST", "/players", json!({"name": "late"})).await["token"].as_str().unwrap().to_owned();
    let the_others = async {
        server.until(CUP, |contest| contest["at_door"] == 1).await;
        join_all(lines.iter_mut().map(|line| play_league(line, 90.0))).await;
        join_all(tokens.iter().map(|token| attend(&server, token, 90.0))).await
    };
    assert_eq!(tokio::join!(attend(&server, &late, 50.0), the_others).0.0, [2]);
    tokens.push(late);

    let figures = |row: &Value| json!([row["score"], row["leagues"], row["missed"], row["excused"]]);
    let before = verified(&server).await;
    assert_eq!(figures(&before[2]), json!([1.5, 1, 1, 0]));
    organise(&server, "PUT", "/players/2/excuses/1", json!({"reason": "joined late"})).await;
    let server = server.restart().await;
    let after = verified(&server).await;
    assert_eq!([figures(&after[0]), figures(&after[2])], [figures(&before[0]), json!([3.0, 1, 0, 1])]);

    let path = format!("{CUP}/players/2/receipts");
    assert_eq!(server.request("GET", &path, &tokens[0], Value::Null).await.0, 401);
    let heats = server.call("GET", &path, &tokens[2], Value::Null).await["heats"].clone();
    assert_eq!([&heats[0]["league"], &heats[0]["excuse"]], [&Value::Null, &json!("joined late")]);
    let range = &heats[1]["ranges"][0];
    assert_eq!(json!([range["outcome"], range["first_round"], range["last_round"]]), json!(["played", 1, 3]));
    for (route, body, status) in [("2/excuses/3", "ill", 404), ("9/excuses/1", "ill", 404), ("2/excuses/1", " ", 400)] {
        assert_eq!(
            server.request("PUT", &format!("{CUP}/players/{route}"), ADMIN, json!({"reason": body})).await.0,
            status
        );
    }
    organise(&server, "DELETE", "/players/2/excuses/1", Value::Null).await;
    assert_eq!(figures(&verified(&server).await[2]), figures(&before[2]));
}

#[tokio::test]
async fn a_removal_a_new_token_and_a_pause_reach_the_open_heat_and_a_stop_discards_it() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 3, 5, 3, json!({})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let mut lines = seated(&server, &tokens).await;
    let league = format!("/v1/leagues/{}", lines[0].welcome["league"]["id"].as_str().unwrap());
    lines[2].until("round").await;
    organise(&server, "DELETE", "/players/2", Value::Null).await;
    assert_eq!(lines[2].until("error").await["code"], "unauthorized");
    let new = organise(&server, "POST", "/players/1/token", Value::Null).await["token"].as_str().unwrap().to_owned();
    assert_eq!(knock(&mut server.connect().await, &tokens[1]).await["code"], "unauthorized");

    organise(&server, "POST", "/pause", Value::Null).await;
    assert_eq!(server.get(&league).await["state"], "paused");
    let server = server.restart().await;
    let tokens = [tokens[0].clone(), new];
    organise(&server, "POST", "/resume", Value::Null).await;
    join_all(seated(&server, &tokens).await.iter_mut().map(|line| play_league(line, 10.0))).await;
    assert!(!server.get(&format!("{league}/rankings")).await.to_string().contains("entrant 2"));

    let mut lines = seated(&server, &tokens).await;
    let stopped = organise(&server, "POST", "/stop", Value::Null).await;
    assert_eq!([&stopped["state"], &stopped["played"]], [&json!("finished"), &json!(1)]);
    lines[0].until("finished").await;
    assert_eq!(server.get(&format!("{CUP}/leagues")).await["leagues"].as_array().unwrap().len(), 1);
    assert_eq!(verified(&server).await[2]["status"], "removed");
}

#[tokio::test]
async fn an_entrant_who_joins_and_never_answers_delays_one_heat() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 3, 2, 3, json!({"deadline_ms": 300, "patience_ms": 600})).await;
    let start = async {
        server.until(CUP, |contest| contest["at_door"] == 3).await;
        organise(&server, "POST", "/start", Value::Null).await;
    };
    let (mut lines, ()) = tokio::join!(seated(&server, &tokens), start);
    join_all(lines[..2].iter_mut().map(|line| play_league(line, 10.0))).await;
    server.until(CUP, |contest| contest["played"] == 1).await;
    assert_eq!(organise(&server, "GET", "/slowest", Value::Null).await["players"][0]["name"], "entrant 2");

    // The pause lets all three ask for heat 2, and the long deadline keeps its first round open.
    organise(&server, "POST", "/pause", Value::Null).await;
    organise(&server, "PATCH", "", json!({"deadline_ms": 600_000})).await;
    let resume = async {
        server.until(CUP, |contest| contest["at_door"] == 3).await;
        organise(&server, "POST", "/resume", Value::Null).await;
    };
    let (lines, ()) = tokio::join!(seated(&server, &tokens), resume);
    let rankings =
        server.get(&format!("/v1/leagues/{}/rankings", lines[0].welcome["league"]["id"].as_str().unwrap())).await;
    let rows = rankings["rankings"].as_array().unwrap();
    assert!(rows.iter().any(|row| row["name"] == "entrant 2" && row["status"] == "benched"), "{rankings}");
}

#[tokio::test]
async fn an_entrant_who_was_removed_by_mistake_returns_to_her_league() {
    let server = TestServer::start().await;
    let mut tokens = cup(&server, 2, 1, 3, json!({})).await;
    let add = async || organise(&server, "POST", "/players", json!({"name": "ada", "student_id": "007"})).await;
    tokens.push(add().await["token"].as_str().unwrap().to_owned());
    organise(&server, "POST", "/start", Value::Null).await;
    let mut lines = seated(&server, &tokens).await;
    let league = lines[2].welcome["league"]["id"].clone();
    organise(&server, "DELETE", "/players/2", Value::Null).await;
    let again = add().await;
    assert_eq!(again["seat"], 2);
    lines[2] = server.connect().await;
    assert_eq!(knock(&mut lines[2], again["token"].as_str().unwrap()).await["league"]["id"], league);
    join_all(lines.iter_mut().map(|line| play_league(line, 10.0))).await;
    assert!(
        server.get(&format!("/v1/leagues/{}/rankings", league.as_str().unwrap())).await.to_string().contains("ada")
    );
}

#[tokio::test]
async fn a_damaged_league_holds_its_contest_in_plain_sight_until_it_is_deleted() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 2, 1, 2, json!({})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let id = seated(&server, &tokens).await[0].welcome["league"]["id"].as_str().unwrap().to_owned();
    let sql = format!("UPDATE seats SET body = 'x' WHERE league = (SELECT league FROM leagues WHERE id = '{id}')");
    let server = server.restart_after(&sql).await;
    let health = async || server.request("GET", "/healthz", "", Value::Null).await;
    server.until("/healthz", |health| health["status"] != "ok").await;
    assert!(health().await.1["message"].as_str().unwrap().contains(&format!("\"{id}\" is damaged")));
    server.call("DELETE", &format!("/v1/leagues/{id}?confirm={id}"), ADMIN, Value::Null).await;
    attend_all(&server, &tokens).await;
    assert_eq!([&server.get(CUP).await["played"], &health().await.1["status"]], [&json!(1), &json!("ok")]);
}

#[tokio::test]
async fn a_damaged_contest_is_deleted_with_its_leagues() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 2, 1, 2, json!({})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let league = format!("/v1/leagues/{}", seated(&server, &tokens).await[0].welcome["league"]["id"].as_str().unwrap());
    let server = server.restart_after("UPDATE contest_groups SET body = 'x'").await;
    organise(&server, "DELETE", "?confirm=cup", Value::Null).await;
    for gone in [CUP, &league] {
        assert_eq!(server.request("GET", gone, "", Value::Null).await.0, 404);
    }
}

#[tokio::test]
async fn too_few_at_the_door_hold_the_contest_until_the_organiser_plays_on() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 5, 1, 8, json!({"patience_ms": 0})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let organiser = async {
        server.until(CUP, |contest| contest["held"] == true && contest["at_door"] == 1).await;
        organise(&server, "POST", "/resume", Value::Null).await;
    };
    assert_eq!(tokio::join!(attend(&server, &tokens[0], 20.0), organiser).0.0, [1]);
    let missed = Value::from_iter(verified(&server).await.iter().map(|row| row["missed"].clone()));
    assert_eq!(missed, json!([0, 1, 1, 1, 1]));
}

#[tokio::test]
async fn it_starts_by_itself_at_its_time_with_the_people_of_an_earlier_league() {
    let server = TestServer::start().await;
    server.create(json!({"entry": "roster"})).await;
    let token = server.organise("POST", "/players", json!({"name": "filler"})).await["token"].clone();
    let league = json!({"rounds": 2, "deadline_ms": 600_000});
    let settings =
        json!({"id": "cup", "from": "class", "heats": 2, "league": league, "closes_at": jiff::Timestamp::now()});
    server.call("POST", "/v1/contests", ADMIN, settings).await;
    assert_eq!(attend(&server, token.as_str().unwrap(), 20.0).await.0, [1, 2]);
    assert_eq!(server.get(CUP).await["group_size"], 2);
}

#[tokio::test]
async fn impossible_settings_and_orders_are_refused_with_their_fix() {
    let server = TestServer::start().await;
    for (mut settings, fix) in [
        (json!({"id": "main"}), "Choose another id"),
        (json!({"id": "practice"}), "Choose another id"),
        (json!({"heets": 3}), "`heats`"),
        (json!({"heats": 0}), "from 1 to 1000"),
        (json!({"rounds": 10}), "Put it in `league`"),
        (json!({"group_size": 1, "min_seats": 0}), "2 or more"),
        (json!({"group_size": 500, "league": {"bots": ["random"]}}), "the limit is 500"),
        (json!({"league": {"rounds": 0}}), "so that each league ends"),
        (json!({"league": {"entry": "open"}}), "Leave out `entry`"),
        (json!({"closes_at": "2001-01-01T00:00:00Z"}), "in the future"),
        (json!({"closes_at": "tomorrow"}), "with its offset"),
    ] {
        settings.as_object_mut().unwrap().entry("id").or_insert(json!("cup"));
        let (status, refusal) = server.request("POST", "/v1/contests", ADMIN, settings).await;
        assert!(status >= 400 && refusal["message"].as_str().unwrap().contains(fix), "{fix}: {refusal}");
    }
    cup(&server, 0, 1, 4, json!({})).await;
    for (method, path, fix) in [
        ("POST", "/v1/contests/cup/start", "no entrants yet"),
        ("POST", "/v1/contests/cup/pause", "Start it first"),
        ("POST", "/v1/leagues/cup/start", "is a contest"),
        ("GET", "/v1/contests/main/roster", "no contest"),
    ] {
        let refusal = server.request(method, path, ADMIN, Value::Null).await.1;
        assert!(refusal["message"].as_str().unwrap().contains(fix), "{path}: {refusal}");
    }
}

#[tokio::test]
async fn a_class_that_falls_silent_with_its_sockets_open_loses_no_round() {
    let server = TestServer::start().await;
    let tokens = cup(&server, 4, 1, 2, json!({"deadline_ms": 20, "quorum": 1})).await;
    organise(&server, "POST", "/start", Value::Null).await;
    let mut lines = seated(&server, &tokens).await;
    server.until(CUP, |contest| contest["held"] == true).await;
    organise(&server, "PATCH", "", json!({"deadline_ms": 600_000})).await;
    join_all(lines.iter_mut().map(|line| play_league(line, 10.0))).await;
    server.until(CUP, |contest| contest["state"] == "finished").await;
    assert!(verified(&server).await.iter().all(|row| row["score"] == 3.0), "equal numbers share each round");
}
