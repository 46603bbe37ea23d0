//! A league's debrief, as anyone reads it.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

#[tokio::test]
async fn it_follows_closed_rounds_and_names_and_comes_in_every_format() {
    let server = TestServer::start().await;
    server.create(json!({"rounds": 0, "bots": ["level-k:k=2"], "start_when_players": 1})).await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    let route = "/v1/leagues/class/debrief";
    for (played, number) in [(0, 30.9), (1, 9.55)] {
        ada.until("round").await;
        assert_eq!(server.get(route).await["played"], played);
        ada.send(json!({"type": "submit", "round": played + 1, "numbers": [number]})).await;
    }
    ada.until("round").await;
    let answer = server.get(route).await;
    assert_eq!([&answer["players"][0]["depth"], &answer["players"][1]["depth"]], [2.0, 1.0]);
    let own = server.get("/v1/leagues/class/players/1/debrief").await;
    assert!(own["player"] == answer["players"][1] && own["lines"].to_string().contains("level-k won"), "{own}");

    server.organise("DELETE", "/players/1", Value::Null).await;
    for format in ["json", "screens", "html", "players.csv", "rounds.csv"] {
        let text = server.get(&format!("{route}?format={format}")).await.to_string();
        assert!(text.contains("round") && !text.contains("ada"), "a removed name is not shown: {text}");
    }
    assert_eq!(server.request("GET", &format!("{route}?format=pdf"), "", Value::Null).await.0, 400);
}

#[tokio::test]
async fn a_contest_names_a_pair_to_the_organiser_and_advises_over_all_her_leagues() {
    let server = TestServer::start().await;
    let rules = json!({"rounds": 60, "wildcard": 0, "bots": ["constant:value=2,count=3"], "deadline_ms": 600_000, "patience_ms": 600_000});
    // Fillers would draw numbers of their own, and now and then win one of ada's rounds.
    let contest = json!({"id": "cup", "heats": 2, "group_size": 2, "min_seats": 0, "league": rules});
    server.call("POST", "/v1/contests", ADMIN, contest).await;
    let enrol = async |name| server.call("POST", "/v1/contests/cup/players", ADMIN, json!({"name": name})).await;
    let ada = enrol("ada").await;
    let bo = enrol("bo").await;
    server.call("POST", "/v1/contests/cup/start", ADMIN, Value::Null).await;
    // In every fifth round, bo spikes and ada waits for it.
    let attend = async |entrant: &Value, high: u32| {
        let mut line = server.connect().await;
        let join = json!({"type": "join", "league": "cup", "token": entrant["token"]});
        line.send(join.clone()).await;
        while let Some(message) = line.next().await.filter(|message| message["retry"] != false) {
            if let ("round", Some(round)) = (message["type"].as_str().unwrap(), message["round"].as_u64()) {
                line.send(json!({"type": "submit", "round": round, "number": if round % 5 == 0 { high } else { 3 }}))
                    .await;
            } else if message["type"] == "finished" || message["retry"] == true {
                line.send(join.clone()).await;
            }
        }
    };
    tokio::join!(attend(&ada, 13), attend(&bo, 90));

    assert_eq!(server.request("GET", "/v1/contests/cup/debrief", "", Value::Null).await.0, 401);
    let answer = server.call("GET", "/v1/contests/cup/debrief", ADMIN, Value::Null).await;
    let [pair] = &answer["skilled"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!([&pair["name"], &pair["spiker_name"], &pair["met"]], [&json!("ada"), &json!("bo"), &json!([1, 2])]);
    assert_eq!(answer["pairs"], json!([]), "spikes in every fifth round are there for all to see");
    let told = "ada moved up and won in 12 of bo's 12 spikes. They have a rhythm that anyone could learn.";
    assert_eq!([&pair["leagues"][1]["sentence"], &pair["leagues"][1]["rounds"][0]], [&json!(told), &json!(5)]);

    let score = server.get("/v1/contests/cup/rankings").await["rankings"][0]["score"].as_f64().unwrap();
    let advice = server.get("/v1/contests/cup/players/0/debrief").await;
    assert!(advice["leagues"] == 2 && advice.to_string().contains(&format!("You scored {}.", 2.0 * score)), "{advice}");
}
