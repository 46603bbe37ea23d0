//! Records, as anyone downloads them.

use gnumber_engine::record::Record;
use serde_json::{Value, json};

use crate::support::TestServer;

async fn export(server: &TestServer, format: &str) -> Vec<u8> {
    let answer = server.build("GET", &format!("/v1/leagues/class/export?format={format}"), "").send().await;
    let answer = answer.and_then(reqwest::Response::error_for_status).expect("an export");
    answer.bytes().await.expect("all of it").into()
}

#[tokio::test]
async fn every_format_is_whole_during_play() {
    let server = TestServer::start().await;
    let bots = ["random:count=30"];
    server
        .create(json!({"rounds": 0, "numbers": 2, "scoring": "classic", "bots": bots, "start_when_players": 1}))
        .await;
    let mut ada = server.join(json!({"name": "ada"})).await;
    // Enough rounds for several pages, most of them from the store.
    for round in 1..=300 {
        ada.until("round").await;
        ada.send(json!({"type": "submit", "round": round, "numbers": [1e-300, 99]})).await;
    }
    ada.until("round").await;
    server.organise("DELETE", "/players/30", Value::Null).await;

    for format in ["jsonl", "classic"] {
        let record = Record::parse(&export(&server, format).await).unwrap();
        assert_eq!(record.results[299].numbers_of(30).unwrap().first(), 1e-300);
        assert_eq!(record.verify().unwrap().len(), 31, "a removed player keeps its row");
    }
    let csv = export(&server, "csv").await;
    let rounds: Vec<u64> =
        csv::Reader::from_reader(&*csv).records().map(|row| row.unwrap()[0].parse().unwrap()).collect();
    for (round, rows) in (1..).zip(rounds.chunk_by(PartialEq::eq)) {
        assert_eq!((rows[0], rows.len()), (round, if round <= 300 { 31 } else { 30 }));
    }
    assert!(rounds.last() >= Some(&300));
}

#[tokio::test]
async fn a_league_without_rounds_exports_and_wrong_formats_are_refused() {
    let server = TestServer::start().await;
    server.create(json!({"wildcard": 0.5})).await;
    assert_eq!(Record::parse(&export(&server, "jsonl").await).unwrap().verify(), Ok(Vec::new()));
    for (format, cause) in [("classic", "wildcard"), ("xlsx", "jsonl, csv or classic")] {
        let path = format!("/v1/leagues/class/export?format={format}");
        let (status, refusal) = server.request("GET", &path, "", Value::Null).await;
        assert!(status == 400 && refusal["message"].as_str().unwrap().contains(cause), "{refusal}");
    }
}
