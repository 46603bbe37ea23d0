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
    let ada = server.user("ada").await;
    let room = server.room("").await;
    let paused = server.room("").await;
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
#[ignore = "slow: EVERY_CASE=true scripts/test runs it"]
async fn new_room_stops_at_its_limit_and_an_unused_room_gives_way_before_an_idle_one() {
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

    let young_again = r#"UPDATE leagues SET body = replace(body, '"created":"19', '"created":"20')"#;
    let server = server.restart_after(&format!("{young_again}; UPDATE rounds SET closed_ms = 0")).await;
    server.api("NewRoom").await;
    server.refused("State?roomid=2").await;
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
#[ignore = "slow: EVERY_CASE=true scripts/test runs it"]
async fn a_runaway_room_is_slowed_and_an_overgrown_house_room_starts_afresh() {
    let server = TestServer::classic().await;
    let room = server.room("userCount=1").await;
    let server = server
        .restart_after(&[old_rounds(0, 100_000, 100_000), old_rounds(1, 1, 5), old_rounds(room, 1, 10_000)].concat())
        .await;
    assert_eq!(server.get(&format!("/v1/leagues/room-{room}")).await["pace_ms"], 1000);
    let log = column(&server.order(room, "GET", "/log", Value::Null).await["entries"], "action");
    assert_eq!(log[0], "create (by a user of the classic API)");
    assert_eq!(log[2], "set pace_ms to 1000 and deadline_ms to 600000 (by the server itself)");
    assert_eq!(column(&server.get("/v1/leagues").await["leagues"], "played"), json!([0, 10_000, 5, 0]));
    let all = server.api(&format!("TodayGoldenList?roomid={room}&roundCount=-1")).await;
    assert_eq!(all["goldenNumberList"].as_array().unwrap().len(), 10_000);
}

#[tokio::test]
async fn a_house_room_that_is_nearly_full_starts_afresh_even_on_a_day_that_it_has_played() {
    let server = TestServer::classic().await;
    server.retime(0, 600_000).await;
    server.play(&server.user("ada").await, 0, "n1=5").await;
    server.run_out_the_clock(0).await;
    let class: String = (0..1800).map(|student| format!("student {student}\n")).collect();
    let import = server.build("POST", "/v1/leagues/room-0/roster", ADMIN).body(format!("name\n{class}"));
    assert!(import.send().await.unwrap().status().is_success());
    let room = server.restart().await.get("/v1/leagues/room-0").await;
    assert_eq!((&room["played"], &room["seats"]), (&json!(0), &json!(6)));
}
