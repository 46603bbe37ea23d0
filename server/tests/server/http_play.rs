//! Play and reading over HTTP.

use serde_json::{Value, json};

use crate::support::TestServer;

async fn join(server: &TestServer, name: &str) -> String {
    let welcome = server.call("POST", "/v1/leagues/class/players", "", json!({"name": name})).await;
    welcome["token"].as_str().expect("a token").to_owned()
}

async fn next(server: &TestServer, token: &str, query: &str) -> Value {
    server.call("GET", &format!("/v1/leagues/class/next?{query}"), token, Value::Null).await
}

#[tokio::test]
async fn a_long_poll_waits_for_its_round_and_brings_the_results() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 2, "start_when_players": 2})).await;
    let ada = join(&server, "ada").await;
    let idle = json!({"state": "waiting", "round": null, "left_ms": null, "seats": 1, "results": [], "more": false});
    assert_eq!(next(&server, &ada, "wait_ms=0").await, idle);

    let (turn, mut bob) = tokio::join!(next(&server, &ada, "wait_ms=60000"), server.join(json!({"name": "bob"})));
    assert_eq!(turn["round"], 1);
    assert_eq!(next(&server, &ada, "skip=1&wait_ms=0").await["round"], Value::Null);
    for round in 1..=2 {
        let body = json!({"round": round, "numbers": [10]});
        assert_eq!(server.call("POST", "/v1/leagues/class/submissions", &ada, body).await, json!({"round": round}));
        let (turn, ()) = tokio::join!(next(&server, &ada, "after=0&wait_ms=60000"), bob.play(30.0));
        assert_eq!(turn["results"].as_array().unwrap().len(), round);
        assert_eq!(turn["state"], if round == 1 { "running" } else { "finished" });
    }
}

#[tokio::test]
async fn lists_of_results_stop_at_about_a_megabyte_and_say_so() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 60, "max_players": 1000, "numbers": 2, "bots": ["random:count=600"]})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    server.organise("POST", "/start", Value::Null).await;
    for round in 1..=60 {
        ada.until("round").await;
        ada.send(json!({"type": "pass", "round": round})).await;
    }
    ada.until("finished").await;

    let page = server.get("/v1/leagues/class/rounds").await;
    assert!((900_000..1_100_000).contains(&page.to_string().len()) && page["more"] == true);
    let first = page["results"].as_array().unwrap();
    let rest = next(&server, &ada.token(), &format!("after={}", first.len())).await;
    assert_eq!([first.as_slice(), rest["results"].as_array().unwrap()].concat(), ada.results);

    let brief = server.get("/v1/leagues/class/rounds?after=10&limit=2&detail=summary").await;
    assert_eq!((&brief["results"][1]["round"], brief["results"][1].get("numbers")), (&json!(12), None));
    let beyond = server.get(&format!("/v1/leagues/class/rounds?after={}", u64::MAX)).await;
    assert_eq!(beyond, json!({"results": [], "more": false}));
}

#[tokio::test]
async fn skipping_a_round_moves_a_practice_league_on() {
    let server = TestServer::start().await;
    let welcome = server.call("POST", "/v1/leagues/practice/players", "", json!({"name": "ada"})).await;
    let path = format!("/v1/leagues/{}/next?skip=1&wait_ms=60000", welcome["league"]["id"].as_str().unwrap());
    assert_eq!(server.call("GET", &path, welcome["token"].as_str().unwrap(), Value::Null).await["round"], 2);
}
