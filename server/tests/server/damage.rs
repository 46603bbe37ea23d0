//! Finished leagues are read only when asked for, and one that is damaged harms no other.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

async fn with_finished(ids: &[&str]) -> TestServer {
    let server = TestServer::start().await;
    for id in ids {
        server.create(json!({"id": id, "rounds": 6, "start_when_players": 0, "bots": ["random:count=2"]})).await;
        server.until(&format!("/v1/leagues/{id}"), |league| league["state"] == "finished").await;
    }
    server
}

fn ids(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(|league| league["id"].as_str()).collect()
}

fn of(id: &str) -> String {
    format!("league = (SELECT league FROM leagues WHERE id = '{id}')")
}

#[tokio::test]
async fn finished_leagues_are_listed_in_pages_keep_their_ids_and_can_be_changed() {
    let server = with_finished(&["a", "b", "c"]).await.restart().await;
    let page = server.get("/v1/leagues?limit=2").await;
    assert_eq!((ids(&page["leagues"]), &page["more"]), (vec!["c", "b"], &json!(true)));
    assert_eq!(page["leagues"][1], server.get("/v1/leagues/b").await, "the list needs no league to be loaded");
    let page = server.get("/v1/leagues?limit=2&before=b").await;
    assert_eq!((ids(&page["leagues"]), &page["more"]), (vec!["a", "main"], &json!(false)));
    assert_eq!(ids(&server.get("/v1/leagues?unfinished=true").await["leagues"]), ["main"]);

    assert_eq!(server.request("POST", "/v1/leagues", ADMIN, json!({"id": "a"})).await.1["code"], "exists");
    server.call("PATCH", "/v1/leagues/c/players/0", ADMIN, json!({"name": "renamed"})).await;
    server.call("DELETE", "/v1/leagues/a?confirm=a", ADMIN, Value::Null).await;
    let server = server.restart().await;
    assert!(server.get("/v1/leagues/c/rankings").await.to_string().contains("renamed"));
    assert_eq!(server.request("GET", "/v1/leagues/a", "", Value::Null).await.0, 404);
}

#[tokio::test]
async fn a_garbled_row_names_its_league_and_the_others_are_served() {
    let server = with_finished(&["garbled", "sound"]).await;
    server.create(json!({"id": "waiting", "bots": ["random"]})).await;
    let sql = format!("UPDATE seats SET body = 'x' WHERE {} OR {}", of("garbled"), of("waiting"));
    let server = server.restart_after(&sql).await;
    assert_eq!(server.get("/v1/leagues/sound/rankings").await["played"], 6);
    for id in ["garbled", "waiting"] {
        let (status, refusal) = server.request("GET", &format!("/v1/leagues/{id}"), "", Value::Null).await;
        assert_eq!((status, &refusal["retry"]), (503, &json!(false)));
        assert!(
            refusal["message"].as_str().unwrap().starts_with(&format!("The league \"{id}\" is damaged")),
            "{refusal}"
        );
    }
    assert_eq!(ids(&server.get("/v1/leagues").await["damaged"]), ["garbled", "waiting"]);
    server.call("DELETE", "/v1/leagues/waiting?confirm=waiting", ADMIN, Value::Null).await;
    assert_eq!(ids(&server.get("/v1/leagues").await["damaged"]), ["garbled"]);
}

#[tokio::test]
async fn a_missing_round_is_named_and_never_skipped() {
    let server = with_finished(&["gap"]).await;
    let server = server.restart_after(&format!("DELETE FROM rounds WHERE round = 3 AND {}", of("gap"))).await;
    let before_the_gap = server.get("/v1/leagues/gap/rounds").await;
    assert_eq!((before_the_gap["results"].as_array().unwrap().len(), &before_the_gap["more"]), (2, &json!(true)));
    for path in ["/v1/leagues/gap/rounds?after=2", "/v1/leagues/gap/export", "/v1/grades?leagues=gap"] {
        let (status, refusal) = server.request("GET", path, ADMIN, Value::Null).await;
        assert!(
            status == 503 && refusal["message"].as_str().unwrap().contains("round 3 is missing"),
            "{path}: {refusal}"
        );
    }
}
