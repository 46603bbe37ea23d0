//! History and the Today routes.

use serde_json::{Value, json};

use super::{column, text};
use crate::support::TestServer;

#[tokio::test]
async fn history_pages_both_ways_from_a_round_that_it_leaves_out() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let room = server.room("userCount=1").await;
    let mut rids = vec![String::new()];
    for round in 1..=105 {
        rids.push(text(&server.state(&ada, room).await["roundId"]));
        server.play(&ada, room, &format!("n1={round}e-1")).await;
    }
    let history = async |query: &str| server.api(&format!("History?roomid={room}&{query}")).await["rounds"].take();
    for (query, expected) in [
        (String::new(), (96..=105).rev().collect()),
        ("count=1000".into(), (6..=105).rev().collect()),
        ("count=0".into(), vec![]),
        ("direction=1".into(), vec![]),
        (format!("startrid={}", rids[3]), vec![2, 1]),
        (format!("startrid={}", rids[1]), vec![]),
        (format!("startrid={}&direction=1&count=2", rids[3]), vec![5, 4]),
        (format!("startrid={}&direction=1", rids[103]), vec![105, 104]),
    ] {
        let rounds = history(&query).await;
        assert_eq!(column(&rounds, "roundId"), expected.iter().map(|&round| json!(rids[round])).collect::<Value>());
        assert_eq!(column(&rounds, "index"), json!(expected), "{query}");
    }
    assert!(server.refused(&format!("History?roomid=0&startrid={}", rids[3])).await.contains("another room"));

    for (query, count) in [("", 100), ("roundCount=-1", 105), ("roundCount=2", 2)] {
        let list = server.api(&format!("TodayGoldenList?roomid={room}&{query}")).await["goldenNumberList"].take();
        assert_eq!((list.as_array().unwrap().len(), &list[count - 1]), (count, &json!(0.618 * 10.5)));
    }
}

#[tokio::test]
async fn a_capped_room_pads_its_empty_seats_and_an_uncapped_one_lists_who_played() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let entry = |seat, n1, n2| json!({"userIndex": seat, "roundIndex": 1, "number1": n1, "number2": n2});
    for (cap, list) in [(2, vec![entry(0, 5.0, 6.0), entry(1, 0.0, 0.0)]), (0, vec![entry(0, 5.0, 6.0)])] {
        let room = server.room(&format!("numbers=2&userCount={cap}")).await;
        server.play(&ada, room, "n1=5&n2=6").await;
        server.run_out_the_clock(room).await;
        let numbers = server.api(&format!("TodayNumbers?roomid={room}")).await;
        assert_eq!(numbers, json!({"roomId": room, "validNumbers": 2, "numberList": list}));
    }
}

#[tokio::test]
async fn no_route_shows_an_open_rounds_number() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let room = server.room("userCount=1").await;
    let closed = text(&server.state(&ada, room).await["roundId"]);
    server.play(&ada, room, "n1=5").await;
    server.order(room, "PATCH", "", json!({"pace_ms": 600_000})).await;
    server.play(&ada, room, "n1=73.7373").await;
    let open = closed.replace("000000000001", "000000000002");
    let future = closed.replace("000000000001", "ffffffffffff");
    for route in ["History", "TodayNumbers", "TodayGoldenList", "TodayScore", "State"] {
        for (start, direction) in [(&closed, 1), (&open, 0), (&open, 1), (&future, 0), (&future, 1)] {
            let query = format!("uid={ada}&roomid={room}&roundCount=-1&startrid={start}&direction={direction}");
            let answer = server.api(&format!("{route}?{query}")).await;
            assert!(!answer.to_string().contains("73.7373"), "{route}?{query}");
            assert!(route != "History" || answer["rounds"].as_array().unwrap().len() == 1 - direction);
        }
    }
}

#[tokio::test]
async fn today_is_the_day_in_room_0_and_the_whole_game_elsewhere() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    let room = server.room("userCount=1").await;
    server.retime(0, 600_000).await;
    for room in [0, room] {
        server.play(&ada, room, "n1=99.999").await;
    }
    server.run_out_the_clock(0).await;

    // The new day's rounds are dated far ahead, so that a real midnight during the test changes nothing.
    let server = server.restart_after("UPDATE rounds SET closed_ms = closed_ms - 86400000").await;
    server.play(&bob, 0, "n1=99.999").await;
    server.run_out_the_clock(0).await;
    let server = server.restart_after("UPDATE rounds SET closed_ms = closed_ms + 86400000 WHERE round = 2").await;
    for (room, user, score) in [(0, &bob, -2), (room, &ada, 0)] {
        let list = server.api(&format!("TodayGoldenList?roomid={room}&roundCount=-1")).await;
        assert_eq!(list["goldenNumberList"].as_array().unwrap().len(), 1);
        for _ in 0..2 {
            let scores = server.api(&format!("TodayScore?roomid={room}")).await["scoreList"].take();
            let users = scores.as_array().unwrap().iter().filter(|row| row["userId"] == *ada || row["userId"] == *bob);
            assert_eq!(
                users.map(|row| json!([row["userId"], row["score"]])).collect::<Value>(),
                json!([[user, score]])
            );
        }
    }
    assert_eq!(column(&server.api("History").await["rounds"], "index"), json!([2, 1]));
}
