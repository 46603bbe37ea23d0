//! Practice at a level and by a student's own rules, and what a bot is told at the end.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{ADMIN, Line, TestServer};

const JOIN: &str = "/v1/leagues/practice/players";

fn rules(league: &Value) -> Value {
    json!(["numbers", "scoring", "factor", "wildcard"].map(|key| &league[key]))
}

#[tokio::test]
async fn each_level_has_its_opponents_and_a_class_is_drawn_anew() {
    let server = TestServer::start().await;
    let bots = async |level: Value| {
        server.call("POST", JOIN, "", json!({"name": "ada", "level": level})).await["league"]["bots"].clone()
    };
    assert_eq!(bots(Value::Null).await, bots(json!("gentle")).await);
    assert_ne!(bots(json!("class")).await, bots(json!("class")).await);
    let champion = bots(json!("champion")).await.to_string();
    assert!(champion.contains("forecaster") && champion.contains("two-stage"), "{champion}");
    let (status, refusal) = server.request("POST", JOIN, "", json!({"name": "ada", "level": "hard"})).await;
    assert!(status == 400 && refusal["message"].to_string().contains("gentle, class or champion"), "{refusal}");
}

#[tokio::test]
async fn her_token_brings_the_rules_of_what_she_plays_now_or_next() {
    let server = TestServer::start().await;
    let week = json!({"numbers": 2, "scoring": "classic", "factor": 0.5, "wildcard": 0.1, "entry": "roster"});
    server.create(week.clone()).await;
    let token = server.organise("POST", "/players", json!({"name": "ada"})).await["token"].clone();
    server.organise("POST", "/start", Value::Null).await;
    let cup = json!({"id": "cup", "from": "class", "league": {"numbers": 1, "factor": 0.75}});
    let cup = server.call("POST", "/v1/contests", ADMIN, cup).await;

    let mut line = server.join(json!({"league": "practice", "token": token})).await;
    assert_eq!((rules(&line.welcome["league"]), &line.welcome["name"]), (rules(&week), &json!("ada")));
    line.send(json!({"type": "submit", "round": 1, "numbers": [10]})).await;
    assert_eq!(line.until("error").await["code"], "invalid_number");

    server.organise("POST", "/stop", Value::Null).await;
    let line = server.join(json!({"league": "practice", "token": token})).await;
    assert_eq!(rules(&line.welcome["league"]), rules(&cup["league"]));
}

#[tokio::test]
async fn a_seed_repeats_the_opponents_their_numbers_and_the_wildcards() {
    let server = TestServer::start().await;
    server.create(json!({"wildcard": 1, "entry": "roster"})).await;
    let token = server.organise("POST", "/players", json!({"name": "ada"})).await["token"].clone();
    let rounds = async |seed: u64| {
        let mut line = server.join(json!({"league": "practice", "token": token, "level": "class", "seed": seed})).await;
        let mut results = Vec::new();
        for _ in 0..3 {
            line.play(10.0).await;
            results.push(line.until("result").await);
        }
        results
    };
    let first = rounds(u64::MAX).await;
    assert!(first[0]["wildcard"].is_number());
    assert_eq!(first, rounds(u64::MAX).await);
    assert_ne!(first, rounds(1).await);
}

#[tokio::test]
async fn a_bot_that_asks_is_debriefed_before_the_end_and_told_what_its_level_means() {
    let server = TestServer::start().await;
    let mut line = server.join(json!({"league": "practice", "name": "ada", "level": "class", "debrief": true})).await;
    let id = line.welcome["league"]["id"].as_str().unwrap().to_owned();
    line.play(99.0).await;
    line.until("result").await;
    server.call("POST", &format!("/v1/leagues/{id}/stop"), ADMIN, Value::Null).await;
    let lines = line.until("debrief").await["lines"].clone();
    assert_eq!(line.next().await.unwrap()["type"], "finished");
    assert_eq!(lines, server.get(&format!("/v1/leagues/{id}/players/20/debrief")).await["lines"]);
    for words in ["level class, with one number", "default rules", "not yet in its top third", "--level champion"] {
        assert!(lines.to_string().contains(words), "{lines}");
    }

    let mut unasking = server.join(json!({"league": id, "token": line.token()})).await;
    assert_eq!(unasking.next().await.unwrap()["type"], "finished");
}

/// Makes the contest `final` for one student, and returns her token.
async fn entrant(server: &TestServer) -> String {
    let league = json!({"rounds": 2, "numbers": 2, "range": "closed", "bots": ["constant:value=99"]});
    let settings = json!({"id": "final", "group_size": 3, "min_seats": 6, "measure": "mean", "league": league});
    server.call("POST", "/v1/contests", ADMIN, settings).await;
    let made = server.call("POST", "/v1/contests/final/players", ADMIN, json!({"name": "ada"})).await;
    made["token"].as_str().expect("a token").to_owned()
}

/// Plays a heat of two rounds, and returns her score.
async fn play_heat(line: &mut Line) -> i64 {
    for round in 1..=2 {
        line.until("round").await;
        line.send(json!({"type": "submit", "round": round, "numbers": [15, 25]})).await;
    }
    let rankings = line.until("finished").await["rankings"].clone();
    rankings.as_array().expect("rows").iter().find(|row| row["name"] == "ada").expect("her row")["score"]
        .as_i64()
        .expect("a score")
}

#[tokio::test]
async fn a_contests_token_practises_at_its_table_for_twenty_heats_and_through_a_restart() {
    let mut server = TestServer::start().await;
    let token = entrant(&server).await;
    let table = json!({"seats": 6, "classmates": 2, "practice_heats": 20});
    assert_eq!(server.get("/v1/contests/final").await["table"], table);

    let mut id = "practice".to_owned();
    let mut total = 0;
    let mut lineups = HashSet::new();
    for heat in 1..=20 {
        let mut line = server.join(json!({"league": id, "token": token})).await;
        let league = line.welcome["league"].clone();
        assert_eq!([&league["seats"], &league["rounds"], &league["contest"]["heat"]], [6, 2, heat]);
        assert_eq!([&league["bots"][0], &league["range"]], ["constant:value=99", "closed"]);
        lineups.insert(league["bots"].to_string());
        id = league["contest"]["id"].as_str().unwrap().to_owned();
        total += play_heat(&mut line).await;
        if heat == 3 {
            server = server.restart().await;
        }
    }
    assert_eq!(lineups.len(), 20);
    let route = format!("/v1/leagues/{id}/players");
    let (_, end) = server.request("POST", &route, "", json!({"token": token})).await;
    assert_eq!(end["place"]["score"].as_f64(), Some(total as f64 / 20.0));
    for words in ["Next:", "table of the contest final: 20 heats of 2 rounds", "of 40 meetings", "ada finished"] {
        assert!(end["message"].to_string().contains(words), "{end}");
    }
    assert_eq!(server.get("/v1/contests/final").await["played"], 0);
}

#[tokio::test]
async fn a_run_is_hers_alone_and_leads_back_to_its_open_heat() {
    let server = TestServer::start().await;
    let token = entrant(&server).await;
    let first = server.call("POST", JOIN, "", json!({"token": token, "level": "champion"})).await["league"].clone();
    assert!(first["bots"].to_string().contains("forecaster"), "{first}");
    let route = format!("/v1/leagues/{}/players", first["contest"]["id"].as_str().unwrap());
    assert_eq!(server.call("POST", &route, "", json!({"token": token})).await["league"]["uid"], first["uid"]);
    assert_eq!(server.request("POST", &route, "", json!({"name": "bob"})).await.0, 401);

    let seeded = server.call("POST", JOIN, "", json!({"token": token, "seed": 1})).await["league"].clone();
    assert_eq!([&seeded["seats"], &seeded["contest"]], [&json!(6), &Value::Null]);
}

#[tokio::test]
async fn a_coming_contest_is_practised_for_rather_than_an_endless_league_or_an_unfinished_lesson() {
    for settings in
        [json!({"rounds": 0, "entry": "roster"}), json!({"rounds": 5, "entry": "roster", "close": "organiser"})]
    {
        let server = TestServer::start().await;
        server.create(settings).await;
        let token = server.organise("POST", "/players", json!({"name": "ada"})).await["token"].clone();
        server.organise("POST", "/start", Value::Null).await;
        server.call("POST", "/v1/contests", ADMIN, json!({"id": "cup", "from": "class"})).await;
        let league = server.call("POST", JOIN, "", json!({"token": token})).await["league"].clone();
        assert_eq!([&league["seats"], &league["rounds"]], [8, 300]);
    }
}
