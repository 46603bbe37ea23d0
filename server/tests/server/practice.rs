//! Practice at a level and by a student's own rules, and what a bot is told at the end.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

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
