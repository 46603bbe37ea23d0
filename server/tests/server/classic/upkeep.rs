//! Limits, and rooms on a server that no longer serves them.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{column, text};
use crate::support::{ADMIN, TestServer};

/// Has a room play up to round `last`, long ago. Only the rounds from `first` on are stored.
fn old_rounds(room: u64, first: u64, last: u64) -> String {
    let result = r#"'{"type":"result","round":' || i || ',"g":1.0,"winners":[],"losers":[]}'"#;
    let mut standings = json!(gnumber_engine::Standings::default());
    standings["rounds"] = json!(last);
    format!(
        "WITH RECURSIVE n(i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM n WHERE i < {last}) \
         INSERT INTO rounds SELECT league, i, i, {result}, {result} FROM n, leagues WHERE id = 'room-{room}'; \
         INSERT INTO checkpoints SELECT league, '{standings}' FROM leagues WHERE id = 'room-{room}';"
    )
}

#[tokio::test]
async fn without_the_flag_rooms_are_paused_and_with_it_they_go_on() {
    let mut server = TestServer::classic().await;
    let (ada, room, paused) = (server.user("ada").await, server.room("").await, server.room("").await);
    server.play(&ada, room, "n1=5").await;
    server.order(paused, "POST", "/pause", Value::Null).await;
    server.config.classic = false;
    let mut server = server.restart().await.restart().await;
    assert_eq!(server.get(&format!("/v1/leagues/room-{room}/rankings")).await["state"], "paused");

    server.config.classic = true;
    let server = server.restart().await;
    let state = server.state(&ada, room).await;
    assert_eq!((&state["state"], &state["hasSubmitted"]), (&json!(0), &json!(true)));
    assert_eq!(server.state(&ada, paused).await["state"], 1);
}

#[tokio::test]
async fn new_room_stops_at_its_limit_and_only_an_old_unused_room_gives_way() {
    let mut server = TestServer::classic().await;
    server.play(&server.user("ada").await, server.room("userCount=1").await, "n1=5").await;
    for batch in [250, 249] {
        for _ in 0..batch {
            server.api("NewRoom").await;
        }
        // A restart renews the allowance.
        server = server.restart().await;
    }
    assert!(server.refused("NewRoom").await.contains("500 rooms"));
    server.call("POST", "/v1/rooms", ADMIN, json!({})).await;
    server.create(json!({})).await;

    let server =
        server.restart_after(r#"UPDATE leagues SET body = replace(body, '"created":"20', '"created":"19')"#).await;
    server.api("NewRoom").await;
    server.api("State?roomid=2").await;
    server.refused("State?roomid=3").await;
}

#[tokio::test]
async fn a_flood_of_new_users_is_refused_and_state_still_makes_one() {
    let server = TestServer::classic().await;
    let flood = async || join_all((0..200).map(|_| server.try_api("NewUser?nickName=ada"))).await;
    let mut refusal = None;
    for _ in 0..100 {
        refusal = flood().await.into_iter().find(|(status, _)| *status != 200);
        if refusal.is_some() {
            break;
        }
    }
    let (status, answer) = refusal.expect("a refusal");
    assert!(status == 400 && text(&answer["message"]).contains("too fast"), "{answer}");
    server.api("State").await;
}

#[tokio::test]
async fn a_runaway_room_is_slowed_and_an_overgrown_house_room_starts_afresh() {
    let server = TestServer::classic().await;
    let room = server.room("userCount=1").await;
    let server = server
        .restart_after(&[old_rounds(0, 100_000, 100_000), old_rounds(1, 1, 5), old_rounds(room, 1, 10_000)].concat())
        .await;
    assert_eq!(server.get(&format!("/v1/leagues/room-{room}")).await["pace_ms"], 1000);
    assert_eq!(column(&server.get("/v1/leagues").await["leagues"], "played"), json!([0, 10_000, 5, 0]));
    let all = server.api(&format!("TodayGoldenList?roomid={room}&roundCount=-1")).await;
    assert_eq!(all["goldenNumberList"].as_array().unwrap().len(), 10_000);
}
