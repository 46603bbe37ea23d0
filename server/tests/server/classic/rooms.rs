//! Making rooms and playing in them.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{column, text};
use crate::support::{ADMIN, TestServer};

#[tokio::test]
async fn state_follows_a_capped_room_from_start_to_end() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    let made = format!("NewRoom?uid={ada}&numbers=2&duration=200&userCount=2&roundCount=1&manuallyStart=1");
    assert_eq!(server.api(&made).await, json!({"roomId": 2}));
    let mut state = server.state(&ada, 2).await;
    state.as_object_mut().unwrap().retain(|key, _| !["roundId", "roundEndTime"].contains(&&**key));
    let expected = json!({
        "userId": ada, "nickName": "ada", "leftTime": 1, "roomId": 2, "numbers": 2, "duration": 200, "state": 1,
        "hasSubmitted": false, "isRoomCreator": true, "maxUserCount": 2, "currentUserCount": 0, "totalRoundCount": 1,
        "finishedRoundCount": 0, "enabledToken": false,
    });
    assert_eq!(state, expected);
    assert!(server.refused(&server.submission(&bob, 2, "n1=1&n2=2").await).await.contains("not started"));
    assert!(server.refused(&format!("StartGame?uid={bob}&roomid=2")).await.contains("creator"));
    server.api(&format!("StartGame?uid={ada}&roomid=2")).await;

    let progress = async |uid| {
        let state = server.state(uid, 2).await;
        json!([state["state"], state["hasSubmitted"], state["currentUserCount"], state["finishedRoundCount"]])
    };
    server.play(&ada, 2, "n1=1&n2=2").await;
    assert_eq!([progress(&ada).await, progress(&bob).await], [json!([0, true, 1, 0]), json!([0, false, 1, 0])]);
    assert!(server.refused(&server.submission(&ada, 2, "n1=1&n2=3").await).await.contains("final"));
    server.play(&bob, 2, "n1=3&n2=4").await;
    assert_eq!(progress(&ada).await, json!([2, false, 2, 1]));
    assert!(server.refused(&server.submission(&ada, 2, "n1=1&n2=2").await).await.contains("over"));
}

#[tokio::test]
async fn only_an_accepted_submission_takes_a_seat_and_it_takes_it_for_good() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    let room = server.room("numbers=2&userCount=1").await;
    for numbers in ["n1=0&n2=5", "n1=5&n2=100", "n1=5", "n2=5", "n1=nan&n2=5", "n1=1,5&n2=5"] {
        server.refused(&server.submission(&bob, room, numbers).await).await;
    }
    let first = server.submission(&ada, room, "n1=1&n2=2").await;
    server.api(&first).await;
    assert!(server.refused(&first.replace(&ada, &bob)).await.contains("not open"));
    assert!(server.refused(&first.replace("n2=2", "n2=3")).await.contains("not open"));
    assert!(server.refused(&server.submission(&bob, room, "n1=1&n2=2").await).await.contains("full"));
}

#[tokio::test]
async fn an_uncapped_room_closes_on_the_clock_and_a_restart_loses_nothing() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    let room = server.room("").await;
    server.play(&ada, room, "n1=10").await;
    let bobs = server.submission(&bob, room, "n1=30").await;
    let server = server.restart().await;
    assert_eq!(server.state(&ada, room).await["hasSubmitted"], true);
    server.api(&bobs).await;
    assert_eq!(server.state(&ada, room).await["finishedRoundCount"], 0);
    server.run_out_the_clock(room).await;
    server.play(&ada, room, "n1=10").await;
    server.run_out_the_clock(room).await;
    let list = server.api(&format!("TodayGoldenList?roomid={room}")).await;
    assert_eq!(list, json!({"roomId": room, "goldenNumberList": [0.618 * 20.0, 0.618 * 10.0]}));
    let rankings = &server.get(&format!("/v1/leagues/room-{room}/rankings")).await["rankings"];
    assert_eq!((column(rankings, "name"), column(rankings, "score")), (json!(["ada", "bob"]), json!([2, -2])));
}

#[tokio::test]
async fn bots_with_one_nickname_all_get_seats_and_the_board_follows_a_new_one() {
    let server = TestServer::classic().await;
    let room = server.room("").await;
    let users = join_all((0..20).map(|_| server.user("a+nickname+of+more+than+twenty"))).await;
    join_all(users.iter().chain(&users).map(|uid| server.play(uid, room, "n1=5"))).await;
    let scores = server.api(&format!("TodayScore?roomid={room}")).await;
    assert_eq!(column(&scores["scoreList"], "nickName"), json!(vec!["a nickname of more t"; 20]));
    server.api(&format!("NickName?uid={}&nickName=%E6%98%8E%1B", users[7])).await;
    let rankings = server.get(&format!("/v1/leagues/room-{room}/rankings")).await;
    assert!(column(&rankings["rankings"], "name").as_array().unwrap().contains(&json!("明")));
}

#[tokio::test]
async fn rooms_0_and_1_are_listed_have_house_bots_and_come_back_if_deleted() {
    let server = TestServer::classic().await;
    let leagues = &server.get("/v1/leagues").await["leagues"];
    assert_eq!(column(leagues, "id"), json!(["room-1", "room-0", "main"]));
    assert_eq!((column(leagues, "room"), column(leagues, "numbers")), (json!([1, 0, null]), json!([2, 1, 1])));

    server.retime(1, 600_000).await;
    server.play(&server.user("ada").await, 1, "n1=5&n2=6").await;
    server.run_out_the_clock(1).await;
    assert_eq!(server.api("History?roomid=1").await["nickNames"].as_object().unwrap().len(), 7);
    server.order(1, "DELETE", "?confirm=room-1", Value::Null).await;
    assert_eq!(server.api("TodayGoldenList?roomid=1").await["goldenNumberList"], json!([]));
}

#[tokio::test]
async fn the_house_bots_play_for_someone_who_only_watches() {
    let server = TestServer::classic().await;
    server.retime(0, 600_000).await;
    server.api("State").await;
    server.run_out_the_clock(0).await;
    assert_eq!(server.api("TodayGoldenList").await["goldenNumberList"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_bad_room_is_refused_and_a_number_is_never_used_twice() {
    let server = TestServer::classic().await;
    for (query, named) in [
        ("numbers=3", "numbers"),
        ("duration=2", "duration"),
        ("duration=201", "duration"),
        ("userCount=201", "200"),
        ("roundCount=-1", "roundCount"),
        ("manuallyStart=2", "manuallyStart"),
        ("uid=nobody", "Invalid uid"),
    ] {
        assert!(server.refused(&format!("NewRoom?{query}")).await.contains(named), "{query}");
    }
    assert_eq!(server.room("").await, 2);
    server.order(2, "DELETE", "?confirm=room-2", Value::Null).await;
    assert!(server.refused("State?roomid=2").await.contains("no room 2"));
    assert_eq!(server.restart().await.room("").await, 3);
}

#[tokio::test]
async fn the_organiser_is_told_what_is_wrong_with_a_room() {
    let server = TestServer::classic().await;
    let team = |name, secret| json!({"name": name, "secret": secret});
    for (body, named) in [
        (json!({"teams": [team("a", "the same"), team("b", "the same ")]}), "another team"),
        (json!({"teams": [team("a", "short")]}), "6 to 256"),
        (json!({"teams": [{"name": "a"}, {"name": "A"}]}), "taken"),
        (json!({"id": "practice"}), "private leagues"),
        (json!({"id": "main"}), "already"),
        (json!({"bots": ["cmd:true"]}), "built-in"),
        (json!({"token": true}), "tokens"),
    ] {
        let (status, answer) = server.request("POST", "/v1/rooms", ADMIN, body).await;
        assert!(status >= 400 && text(&answer["message"]).contains(named), "{answer}");
    }
    assert_eq!(server.request("POST", "/v1/rooms", "", json!({})).await.0, 401);
    assert_eq!(server.request("POST", "/v1/leagues/room-0/again", ADMIN, json!({"id": "copy"})).await.0, 400);
}
