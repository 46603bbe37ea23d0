//! Tries, comparisons of versions, and going back to one. The test is the runner, as in the other hosted tests.

use gnumber_protocol::runner::{Job, JobResult, Lease};
use gnumber_runner::SLOW_JOBS_A_PLACE;
use serde_json::{Value, json};

use crate::{
    cup::{CUP, Cup, RUNNER},
    support::ADMIN,
};

/// Seat 0 has handed these in, and the ladder rests.
async fn cup_with(numbers: &[&str]) -> Cup {
    let cup = Cup::new(2, Value::Null).await;
    cup.work().await;
    for number in numbers {
        cup.hand_in(0, number).await;
        cup.work().await;
    }
    cup
}

async fn try_code(cup: &Cup, seat: usize, number: &str) -> (u16, Value) {
    let route = format!("/players/{seat}/tries?filename=bot.py");
    cup.send("POST", &route, &cup.tokens[seat], format!("print({number})")).await
}

/// The route of a try of seat 0 that has begun.
fn route_of((status, begun): (u16, Value)) -> String {
    assert_eq!(status, 200, "{begun}");
    format!("/players/0/tries/{}", begun["uid"].as_str().expect("a uid"))
}

fn kind_of(lease: &Lease) -> &'static str {
    match lease.job {
        Job::Check { .. } => "check",
        Job::League { .. } => "league",
        Job::Try(_) => "try",
    }
}

#[tokio::test]
async fn a_try_plays_the_same_leagues_as_her_version_until_a_verdict_and_leaves_no_trace() {
    let cup = cup_with(&["10"]).await;
    let before = [cup.get("/players/0/hand-ins").await, cup.get("/leagues").await, cup.get("/rankings").await];
    let route = route_of(try_code(&cup, 0, "50").await);
    assert_eq!(cup.get(&route).await["state"], "waiting");

    let leases = [cup.lease().await.unwrap(), cup.lease().await.unwrap()];
    let [Job::Try(new), Job::Try(old)] = [&leases[0].job, &leases[1].job] else { panic!("they are no tries") };
    assert_eq!((new.seed, &new.opponents), (old.seed, &old.opponents));
    assert!(cup.lease().await.is_none());
    for lease in &leases {
        cup.finish(lease).await;
    }
    // Beside three fillers' 99, G is near 50.
    let first = json!({"ready": true, "rounds": 4, "points": 4, "old_points": 4, "rank": 1, "seats": 4});
    assert_eq!(cup.get(&route).await["first"], first);
    assert_eq!(cup.get(&format!("{route}/output")).await["log"], "you was here");
    assert_eq!(cup.get(&format!("{route}/replay")).await["results"][3]["numbers"][3], json!([50.0]));

    cup.work().await;
    let done = cup.get(&route).await;
    assert_eq!(json!([done["state"], done["old"], done["comparison"]["verdict"]]), json!(["done", 1, "unclear"]));
    let after = [cup.get("/players/0/hand-ins").await, cup.get("/leagues").await, cup.get("/rankings").await];
    assert_eq!(before, after);
}

#[tokio::test]
async fn she_compares_two_versions_and_goes_back_to_the_better() {
    let cup = cup_with(&["50", "99.5", "oops"]).await;
    let compare = async |old: u32, new: u32| {
        cup.send("POST", "/players/0/comparisons", &cup.tokens[0], json!({"old": old, "new": new}).to_string()).await
    };
    assert_eq!([compare(1, 1).await.0, compare(1, 3).await.0, compare(0, 1).await.0], [400, 404, 404]);
    for (old, new, verdict, difference) in [(1, 2, "worse", -4.0), (2, 1, "better", 4.0)] {
        let route = route_of(compare(old, new).await);
        cup.work().await;
        let comparison = &cup.get(&route).await["comparison"];
        assert_eq!(json!([comparison["verdict"], comparison["difference"]]), json!([verdict, difference]));
    }

    let go_back =
        async |version| cup.send("POST", &format!("/players/0/code/{version}/again"), &cup.tokens[0], "").await;
    assert_eq!(go_back(3).await.0, 404, "it has failed its check");
    assert_eq!([&go_back(1).await.1["version"], &go_back(1).await.1["version"]], [4, 4]);
    cup.work().await;
    let history = cup.get("/players/0/hand-ins").await;
    assert_eq!(
        (&history["playing"], &history["versions"][0]["sha256"]),
        (&json!(4), &history["versions"][3]["sha256"])
    );
    cup.organise("POST", "/start").await;
    assert_eq!(go_back(2).await.1["code"], "not_running");
}

#[tokio::test]
async fn a_try_comes_after_checks_and_finals_and_before_the_ladder() {
    let cup = cup_with(&[]).await;
    cup.hand_in(0, "10").await;
    route_of(try_code(&cup, 0, "50").await);
    let check = cup.lease().await.unwrap();
    cup.finish(&check).await;
    let tried = cup.lease().await.unwrap();
    let ladder = cup.lease().await.unwrap();
    assert_eq!([&check, &tried, &ladder].map(kind_of), ["check", "try", "league"]);

    // Another class begins its final.
    route_of(try_code(&cup, 0, "51").await);
    let other = "/v1/contests/other";
    cup.server.call("POST", "/v1/contests", ADMIN, json!({"id": "other", "play": "hosted", "heats": 1})).await;
    cup.server.call("POST", &format!("{other}/players"), ADMIN, json!({"name": "ada"})).await;
    let upload = cup.server.build("PUT", &format!("{other}/players/0/code?filename=bot.py"), ADMIN).body("print(5)");
    upload.send().await.unwrap().error_for_status().unwrap();
    cup.server.call("POST", &format!("{other}/start"), ADMIN, Value::Null).await;
    cup.finish(&cup.lease().await.unwrap()).await;
    let in_final = cup.lease().await.unwrap();
    let tried = cup.lease().await.unwrap();
    assert_eq!([&in_final, &tried].map(kind_of), ["league", "try"]);

    cup.organise("POST", "/start").await;
    let renew = format!("/v1/runner/leases/{}/renew", tried.id);
    assert_eq!(cup.server.request("POST", &renew, RUNNER, Value::Null).await.0, 404, "its own final ends it");
    assert_eq!(try_code(&cup, 0, "52").await.1["code"], "not_running");
}

#[tokio::test]
async fn a_try_is_private_and_limited_and_her_next_one_replaces_it() {
    let cup = cup_with(&[]).await;
    let route = route_of(try_code(&cup, 0, "50").await);
    cup.work().await;
    for part in ["", "/output", "/record", "/replay"] {
        for (token, status) in [("", 401), (&cup.tokens[1], 401), (RUNNER, 401), (&cup.tokens[0], 200), (ADMIN, 200)] {
            let answer = cup.server.request("GET", &format!("{CUP}{route}{part}"), token, Value::Null).await;
            assert_eq!(answer.0, status, "{part}");
        }
    }
    assert_eq!(cup.send("GET", &route.replace("players/0", "players/1"), &cup.tokens[1], "").await.0, 404);

    assert_eq!(try_code(&cup, 0, &"1".repeat(300_000)).await.1["code"], "too_large");
    for _ in 1..30 {
        route_of(try_code(&cup, 0, "50").await);
    }
    assert_eq!(try_code(&cup, 0, "50").await.1["code"], "rate_limited");
    assert_eq!(try_code(&cup, 1, "50").await.0, 200);
    assert_eq!(cup.send("GET", &route, &cup.tokens[0], "").await.1["reason"], "no_try");
}

#[tokio::test]
async fn a_try_that_cannot_go_on_says_why() {
    let without_runner = Cup::new(1, Value::Null).await;
    assert_eq!(try_code(&without_runner, 0, "50").await.1["reason"], "no_runner");

    let cup = cup_with(&["10"]).await;
    let broken = route_of(try_code(&cup, 0, "oops").await);
    cup.finish(&cup.lease().await.unwrap()).await;
    let info = cup.get(&broken).await;
    assert_eq!(json!([info["state"], info["first"]["ready"]]), json!(["done", false]));
    assert!(cup.lease().await.is_none());

    let slow = route_of(try_code(&cup, 0, "50").await);
    for ending in [Value::Null, json!("too_slow")] {
        let lease = cup.lease().await.unwrap();
        let JobResult::Tried { ready, report, record } = cup.play(&lease.job).await else { panic!("it is no try") };
        let cut_short = record.map(|record| record.replace("\"rounds\":4", "\"rounds\":8"));
        cup.answer(&lease, &JobResult::Tried { ready, report, record: cut_short }).await;
        cup.finish(&cup.lease().await.unwrap()).await;
        let info = cup.get(&slow).await;
        assert_eq!(json!([info["ending"], info["comparison"]]), json!([ending, null]));
    }

    let stopped = route_of(try_code(&cup, 0, "50").await);
    assert_eq!(cup.organise("POST", &format!("{stopped}/stop")).await["ending"], "stopped");
    assert!(cup.lease().await.is_none());

    let failed = route_of(try_code(&cup, 0, "50").await);
    cup.answer(&cup.lease().await.unwrap(), &JobResult::Failed { problem: "The disk is full.".into() }).await;
    assert_eq!(cup.get(&failed).await["ending"], "runner_failed");
}

#[tokio::test]
async fn tries_take_at_most_half_of_a_runners_room() {
    let cup = Cup::new(SLOW_JOBS_A_PLACE, Value::Null).await;
    cup.work().await;
    for seat in 0..SLOW_JOBS_A_PLACE {
        assert_eq!(try_code(&cup, seat, "50").await.0, 200);
    }
    let mut held = Vec::new();
    while let Some(lease) = cup.lease().await {
        held.push(lease);
    }
    assert_eq!(2 * held.len(), SLOW_JOBS_A_PLACE);
    cup.finish(&held[0]).await;
    assert!(cup.lease().await.is_some());
}
