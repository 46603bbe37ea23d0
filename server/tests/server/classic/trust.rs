//! What a published id opens, and what it does not.

use serde_json::{Value, json};

use super::{column, text};
use crate::support::{ADMIN, TestServer};

#[tokio::test]
async fn the_classic_api_is_off_unless_it_is_asked_for() {
    let server = TestServer::start().await;
    for (method, path) in [("GET", "/api/NewUser"), ("GET", "//swagger/v1/swagger.json"), ("POST", "/v1/rooms")] {
        let (status, answer) = server.request(method, path, ADMIN, json!({})).await;
        assert!(status == 404 && text(&answer["message"]).contains("--classic"), "{path}: {answer}");
    }
    assert_eq!(server.get("/v1/server").await["classic"], false);
    assert_eq!(column(&server.get("/v1/leagues").await["leagues"], "id"), json!(["main"]));
    assert_eq!(TestServer::classic().await.get("/v1/server").await["classic"], true);
}

#[tokio::test]
async fn the_ids_published_for_native_seats_and_house_bots_open_nothing() {
    let server = TestServer::classic().await;
    let native = server.join(json!({"league": "room-0", "name": "native"})).await;
    server.retime(0, 600_000).await;
    server.call("POST", "/v1/leagues/room-0/submissions", &native.token(), json!({"round": 1, "number": 5})).await;
    server.run_out_the_clock(0).await;
    let rid = text(&server.api("State").await["roundId"]);
    let published = column(&server.api("History").await["rounds"][0]["userNumbers"], "userId");
    let mut ids: Vec<String> = serde_json::from_value(published).unwrap();
    for id in &ids {
        assert_eq!(server.request("GET", "/v1/leagues/room-0/next?wait_ms=0", id, Value::Null).await.0, 401);
    }
    ids.push(native.token());
    for id in &ids[ids.len() - 3..] {
        for route in ["State", "Submit", "NickName", "User"] {
            assert_eq!(server.refused(&format!("{route}?uid={id}&rid={rid}&n1=5&nickName=x")).await, "Invalid uid");
        }
    }
}

#[tokio::test]
async fn a_classic_id_is_no_token_and_reaches_no_league_that_is_not_a_room() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let room = server.room("").await;
    server.play(&ada, room, "n1=5").await;
    let submissions = format!("/v1/leagues/room-{room}/submissions");
    assert_eq!(server.request("POST", &submissions, &ada, json!({"round": 1, "number": 5})).await.0, 401);

    // A native bot may choose any token, even someone's id; that id must not then play its seat.
    let bob = server.user("bob").await;
    let native = server.join(json!({"league": format!("room-{room}"), "name": "native", "token": bob})).await;
    server.play(&bob, room, "n1=6").await;
    server.call("POST", &submissions, &native.token(), json!({"round": 1, "number": 7})).await;
    assert_eq!(server.state(&bob, room).await["currentUserCount"], 3);

    server.create(json!({"id": "room-3"})).await;
    assert!(server.refused("State?roomid=3").await.contains("no room"));
    assert_eq!(server.api("NewRoom").await["roomId"], 3);
    server.play(&ada, 3, "n1=5").await;
    assert_eq!(server.get("/v1/leagues/room-3").await["seats"], 0);
}

#[tokio::test]
async fn where_tokens_are_required_only_a_seats_own_secret_plays_it() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    let room = server.token_room(2).await;
    let state = server.state(&ada, room).await;
    assert_eq!((&state["enabledToken"], &state["maxUserCount"]), (&json!(true), &json!(2)));
    let first = server.signed_submission(&ada, room, "secret-0").await;
    server.api(&first).await;
    server.api(&server.signed_submission(&bob, room, "secret-1").await).await;

    let unsigned = server.submission(&ada, room, "n1=5").await;
    let replayed = format!("{unsigned}&token={}", first.split_once("token=").unwrap().1);
    for forged in [
        unsigned,
        replayed,
        server.signed_submission(&ada, room, "").await,
        server.signed_submission(&ada, room, &ada).await,
    ] {
        server.refused(&forged).await;
    }
    assert_eq!(server.state(&ada, room).await["hasSubmitted"], false);
    server.refused(&format!("StartGame?uid={ada}&roomid={room}")).await;
    server.api(&format!("NickName?uid={ada}&nickName=defaced")).await;
    for path in [format!("/api/History?roomid={room}"), format!("/v1/leagues/room-{room}/rankings")] {
        let shown = server.get(&path).await.to_string();
        assert!(shown.contains("team 0") && !shown.contains("defaced") && !shown.contains("secret"), "{shown}");
    }
    let join = server.request("POST", &format!("/v1/leagues/room-{room}/players"), "", json!({"name": "x"})).await;
    assert_eq!(join.0, 401);
}

#[tokio::test]
async fn a_team_that_signs_with_a_rivals_id_plays_its_own_seat_and_locks_nobody_out() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let room = server.token_room(2).await;
    for played in 1..=2 {
        server.api(&server.signed_submission(&ada, room, "secret-0").await).await;
        if played > 1 {
            assert_eq!(server.state(&ada, room).await["hasSubmitted"], false);
        }
        server.api(&server.signed_submission(&ada, room, "secret-1").await).await;
        assert_eq!(server.state(&ada, room).await["finishedRoundCount"], played);
    }
    server.order(room, "DELETE", "/players/0", Value::Null).await;
    let ids = column(&server.api(&format!("TodayScore?roomid={room}")).await["scoreList"], "userId");
    assert!(ids[0] != ada && ids[1] == ada, "{ids}");
}

#[tokio::test]
async fn a_team_keeps_its_seat_with_a_new_id_or_a_native_bot_until_its_secret_is_reissued() {
    let server = TestServer::classic().await;
    let room = server.token_room(1).await;
    for nickname in ["first", "second"] {
        server.api(&server.signed_submission(&server.user(nickname).await, room, "secret-0").await).await;
    }
    let mut native = server.join(json!({"league": format!("room-{room}"), "token": "secret-0"})).await;
    native.play(5.0).await;
    assert_eq!(native.until("result").await["numbers"], json!([[5.0]]));

    let reissued = text(&server.order(room, "POST", "/players/0/token", Value::Null).await["token"]);
    let added = text(&server.order(room, "POST", "/players", json!({"name": "late team"})).await["token"]);
    let server = server.restart().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    server.refused(&server.signed_submission(&ada, room, "secret-0").await).await;
    server.api(&server.signed_submission(&ada, room, &reissued).await).await;
    server.api(&server.signed_submission(&bob, room, &added).await).await;
    assert_eq!(server.state(&ada, room).await["finishedRoundCount"], 4);
    server.order(room, "DELETE", "/players/1", Value::Null).await;
    server.refused(&server.signed_submission(&bob, room, &added).await).await;
}

#[tokio::test]
async fn an_id_cannot_come_back_to_a_seat_that_was_removed_or_given_a_token() {
    let server = TestServer::classic().await;
    let room = server.room("").await;
    for (method, route) in [("DELETE", "/players/0"), ("POST", "/players/1/token")] {
        let uid = server.user("ada").await;
        server.play(&uid, room, "n1=5").await;
        server.order(room, method, route, Value::Null).await;
        assert!(server.refused(&server.submission(&uid, room, "n1=5").await).await.contains("another seat"));
    }
}

#[tokio::test]
async fn a_round_id_fits_only_the_league_that_it_came_from() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let old = server.submission(&ada, 0, "n1=5").await;
    server.order(0, "DELETE", "?confirm=room-0", Value::Null).await;
    server.play(&ada, 0, "n1=6").await;
    assert!(server.refused(&old).await.contains("Invalid rid"));
    assert!(server.refused(&format!("Submit?uid={ada}&rid={ada}&n1=5")).await.contains("Invalid rid"));
}
