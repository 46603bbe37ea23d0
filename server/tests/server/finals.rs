//! A hosted final that a teacher can defend: removals, deadlines, runners that differ, and code that is never lost.

use gnumber_engine::contest::{Seed, verify::verify};
use gnumber_protocol::runner::{BotReport, Job, JobResult, Lease, SeatBot};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::{
    cup::{CUP, Cup, zip_of},
    support::ADMIN,
};

async fn cup_with(numbers: &[&str], closes_at: Value) -> Cup {
    let cup = Cup::new(numbers.len(), closes_at).await;
    for (seat, number) in numbers.iter().enumerate() {
        cup.hand_in(seat, number).await;
    }
    cup.work().await;
    cup
}

fn hand_ins_in(lease: &Lease) -> usize {
    let Job::League { seats, .. } = &lease.job else { panic!("it is no league") };
    seats.iter().filter(|seat| matches!(seat.bot, SeatBot::HandIn(_))).count()
}

fn failed_check() -> JobResult {
    JobResult::Checked { ready: false, report: BotReport { problem: Some("No numpy.".into()), ..BotReport::default() } }
}

async fn close_now(cup: &Cup) {
    let just_now = Timestamp::now() - SignedDuration::from_secs(1);
    cup.server.call("PATCH", CUP, ADMIN, json!({"closes_at": just_now.to_string()})).await;
}

#[tokio::test]
async fn a_removed_student_stops_playing_at_once_and_a_restored_one_plays_on() {
    let cup = cup_with(&["10", "30", "60"], Value::Null).await;
    cup.organise("POST", "/start").await;
    cup.finish(&cup.lease().await.unwrap()).await;
    let running = cup.lease().await.unwrap();
    cup.organise("DELETE", "/players/1").await;
    assert_eq!(cup.answer(&running, &cup.play(&running.job).await).await.0, 404, "her bot would have taken points");

    let without_her = cup.lease().await.unwrap();
    assert_eq!(hand_ins_in(&without_her), 2);
    cup.finish(&without_her).await;
    for league in cup.league_paths().await {
        assert!(!cup.server.get(&format!("{league}/export")).await.to_string().contains("player-1"));
    }

    cup.organise("POST", "/players/1/restore").await;
    assert_eq!(cup.work().await, 1);
    let heats = cup.get("/players/1/receipts").await["heats"].clone();
    assert_eq!([0, 1, 2].map(|heat| heats[heat]["score"].as_i64().unwrap()), [4, 0, 4]);
    assert!(heats[1]["problem"].as_str().unwrap().contains("had removed this player"), "{heats}");
    verify(cup.get("/export").await.as_str().unwrap().as_bytes()).unwrap();
}

#[tokio::test]
async fn a_restored_student_plays_the_heats_that_were_dealt_ahead_without_her() {
    for is_restarted in [false, true] {
        let mut cup = cup_with(&["10", "30", "60"], Value::Null).await;
        cup.organise("POST", "/start").await;
        cup.finish(&cup.lease().await.unwrap()).await;
        cup.organise("DELETE", "/players/1").await;
        let without_her = [cup.lease().await.unwrap(), cup.lease().await.unwrap()];

        cup.organise("POST", "/players/1/restore").await;
        if is_restarted {
            cup.server = cup.server.restart().await;
        }
        let second_heat_again = cup.lease().await.unwrap();
        for lease in &without_her {
            assert_eq!(cup.answer(lease, &cup.play(&lease.job).await).await.0, 404);
        }
        cup.finish(&second_heat_again).await;
        assert_eq!(cup.work().await, 1);
        let heats = cup.get("/players/1/receipts").await["heats"].clone();
        assert_eq!([0, 1, 2].map(|heat| heats[heat]["score"].as_i64().unwrap()), [4, 4, 4]);
        verify(cup.get("/export").await.as_str().unwrap().as_bytes()).unwrap();
    }
}

#[tokio::test]
async fn the_seed_is_secret_until_the_end_and_then_matches_its_hash() {
    let cup = cup_with(&["10", "30"], Value::Null).await;
    let hash = cup.get("").await["seed_hash"].clone();
    cup.organise("POST", "/start").await;
    let first = cup.lease().await.unwrap();
    cup.finish(&first).await;
    assert_eq!(cup.get("").await["seed"], Value::Null);
    assert_eq!(verify(cup.get("/export").await.as_str().unwrap().as_bytes()).unwrap().contest.seed, None);

    cup.work().await;
    let seed = Seed::new(cup.get("").await["seed"].as_u64().unwrap());
    assert_eq!(hash, seed.hash());
    assert!(matches!(first.job, Job::League { seed: given, .. } if given == seed.of_league(1, 0)));
}

#[tokio::test]
async fn a_league_goes_only_to_a_kind_of_runner_on_which_its_bots_passed() {
    let cup = Cup::new(1, Value::Null).await;
    assert!(cup.lease_with("full", &["numpy"]).await.is_none());
    cup.hand_in(0, "50").await;
    cup.answer(&cup.lease_with("bare", &[]).await.unwrap(), &failed_check()).await;
    assert_eq!(cup.get("/players/0/code").await["state"], "checking", "another kind of runner has yet to try it");
    cup.finish(&cup.lease_with("full", &["numpy"]).await.unwrap()).await;
    let latest = cup.get("/players/0/code").await;
    assert_eq!([&latest["state"], &latest["problem"]], [&json!("ready"), &Value::Null]);

    cup.organise("POST", "/start").await;
    let cup = Cup { server: cup.server.restart().await, ..cup };
    assert!(cup.lease_with("bare", &[]).await.is_none());
    assert!(cup.get("/hand-ins").await["runner_problem"].as_str().unwrap().contains("\"player-0\" fails its check"));
    assert_eq!(hand_ins_in(&cup.lease_with("like-the-full-one", &["numpy"]).await.unwrap()), 1);

    cup.server.call("POST", &format!("{CUP}/resume"), ADMIN, Value::Null).await;
    assert!(cup.lease_with("bare", &[]).await.is_none(), "a runner that fits is there, so nothing is stuck");
}

#[tokio::test]
async fn resume_plays_only_the_bot_that_is_stuck_on_a_runner_where_it_failed() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(0, "10").await;
    cup.hand_in(1, "50").await;
    for _ in 0..2 {
        cup.finish(&cup.lease_with("gone", &["torch", "numpy"]).await.unwrap()).await;
    }
    cup.organise("POST", "/start").await;
    assert_eq!(cup.get("").await["notice"], Value::Null);
    let cup = Cup { server: cup.server.restart().await, ..cup };
    assert_eq!(cup.get("").await["notice"], "The final waits for a runner.");

    // Seat 0 needs torch, and seat 1 numpy.
    cup.answer(&cup.lease_with("full", &["numpy"]).await.unwrap(), &failed_check()).await;
    cup.finish(&cup.lease_with("full", &["numpy"]).await.unwrap()).await;
    for _ in 0..2 {
        cup.answer(&cup.lease_with("bare", &[]).await.unwrap(), &failed_check()).await;
    }
    assert!(cup.lease_with("full", &["numpy"]).await.is_none());
    for _ in 0..2 {
        cup.organise("POST", "/resume").await;
        assert!(cup.lease_with("bare", &[]).await.is_none());
        assert_eq!(hand_ins_in(&cup.lease_with("full", &["numpy"]).await.unwrap()), 2);
    }
}

#[tokio::test]
async fn after_a_restart_a_hand_in_waits_for_the_runner_that_has_its_packages() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(1, "10").await;
    cup.finish(&cup.lease_with("full", &["numpy"]).await.unwrap()).await;
    cup.hand_in(0, "50").await;
    let cup = Cup { server: cup.server.restart().await, ..cup };
    cup.answer(&cup.lease_with("bare", &[]).await.unwrap(), &failed_check()).await;
    cup.finish(&cup.lease_with("full", &["numpy"]).await.unwrap()).await;
    assert_eq!(cup.get("/players/0/code").await["state"], "ready");
}

#[tokio::test]
async fn a_team_plays_its_members_code_and_she_gets_it_back_when_the_team_is_dissolved() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(1, "50").await;
    let list = "student id,team\ns0,Owls\ns1,Owls\n";
    assert_eq!(cup.send("POST", "/roster?teams=true", ADMIN, list).await.0, 200);
    let seat_of = async |student: usize| {
        let home = cup.server.call("GET", "/v1/home", &cup.tokens[student], Value::Null).await;
        home["contests"][0]["seat"].clone()
    };
    assert_eq!([seat_of(0).await, seat_of(1).await], [1, 1]);
    for student in [1, 0] {
        cup.server.call("PATCH", &format!("/v1/courses/cup/students/{student}"), ADMIN, json!({"team": ""})).await;
    }
    assert_eq!([seat_of(0).await, seat_of(1).await], [0, 1]);
}

#[tokio::test]
async fn after_a_restart_a_hand_in_waits_for_the_runner_that_has_its_language() {
    let cup = Cup::new(1, Value::Null).await;
    cup.hand_in(0, "50").await;
    let cup = Cup { server: cup.server.restart().await, ..cup };
    assert!(cup.lease_for("first-back", "java").await.is_none());
    assert!(cup.get("/hand-ins").await["runner_problem"].as_str().unwrap().contains("No runner has python"));
    cup.finish(&cup.lease().await.unwrap()).await;
    assert_eq!(cup.get("/players/0/code").await["state"], "ready");
}

#[tokio::test]
async fn a_deadline_that_the_server_slept_through_keeps_hand_ins_open() {
    let cup = cup_with(&["50"], json!("2999-01-01T00:00:00Z")).await;
    // While the server is down, its deadline comes to lie in the past, after the time that it had watched until.
    let back_then = "UPDATE contests SET body = replace(replace(body, '2999-01-01', '2021-01-01'), \
                     '\"watched_until\":\"2', '\"watched_until\":\"1')";
    let cup = Cup { server: cup.server.restart_after(back_then).await, ..cup };
    let contest = cup.get("").await;
    assert!(contest["state"] == "waiting" && contest["notice"].as_str().unwrap().contains("still open"), "{contest}");
    cup.hand_in(0, "40").await;
    close_now(&cup).await;
    let contest = cup.get("").await;
    assert_eq!([&contest["state"], &contest["notice"]], [&json!("running"), &json!("The final waits for a runner.")]);
}

#[tokio::test]
async fn an_upload_that_began_in_time_counts() {
    let cup = cup_with(&["50"], Value::Null).await;
    let mut upload = TcpStream::connect(cup.server.http).await.unwrap();
    let head = format!(
        "PUT {CUP}/players/0/code?filename=bot.py HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {}\r\n\
         expect: 100-continue\r\nconnection: close\r\ncontent-length: 9\r\n\r\n",
        cup.tokens[0]
    );
    upload.write_all(head.as_bytes()).await.unwrap();
    // The server asks for the body once it has let the upload in.
    upload.read_exact(&mut [0; 25]).await.unwrap();
    close_now(&cup).await;
    assert_eq!(cup.upload(0, "bot.py", "print(1)").await.1["code"], "not_running");
    assert!(cup.lease().await.is_none(), "the final waits for her");

    upload.write_all(b"print(40)").await.unwrap();
    upload.read_to_end(&mut Vec::new()).await.unwrap();
    assert_eq!(cup.work().await, 3);
    assert_eq!(cup.get("/players/0/receipts").await["heats"][0]["version"], 2);
}

#[tokio::test]
async fn a_final_without_a_working_bot_waits() {
    let cup = Cup::new(1, Value::Null).await;
    assert_eq!(cup.send("POST", "/start", ADMIN, "").await.1["reason"], "no_bots");
    cup.hand_in(0, "oops").await;
    close_now(&cup).await;
    cup.work().await;
    let contest = cup.get("").await;
    assert!(contest["state"] == "waiting" && contest["notice"].as_str().unwrap().contains("Nobody"), "{contest}");

    cup.send("PUT", "/players/0/code?filename=bot.py", ADMIN, "print(5)").await;
    cup.work().await;
    assert_eq!(cup.get("").await["state"], "waiting", "the organiser may have more to hand in");
    cup.organise("POST", "/start").await;
    assert_eq!(cup.work().await, 3);
}

#[tokio::test]
async fn a_start_that_ends_an_extension_names_her_and_needs_confirming() {
    let cup = cup_with(&["10", "30"], json!("2999-01-01T00:00:00Z")).await;
    cup.send("PUT", "/players/1/extension", ADMIN, json!({"until": "2999-01-02T00:00:00Z"}).to_string()).await;
    close_now(&cup).await;
    assert_eq!(cup.upload(0, "bot.py", "print(1)").await.1["code"], "not_running");
    cup.hand_in(1, "31").await;
    let refusal = cup.send("POST", "/start", ADMIN, "").await.1;
    assert_eq!([&refusal["reason"], &refusal["values"]["names"]], [&json!("extensions"), &json!(["player-1"])]);
    assert_eq!(cup.organise("POST", "/start?confirm=true").await["state"], "running");
}

#[tokio::test]
async fn a_download_that_is_imported_again_keeps_her_newer_code() {
    let cup = Cup::new(2, Value::Null).await;
    let download = zip_of(&[("s0/bot.py", b"print(10)"), ("s1/bot.py", b"print(11)")]);
    cup.send("POST", "/code", ADMIN, download.clone()).await;
    cup.hand_in(0, "20").await;
    let again = cup.send("POST", "/code", ADMIN, download).await.1["submissions"].clone();
    assert_eq!([&again[0]["changed"], &again[1]["changed"]], [false, false]);
    assert!(again[0]["note"].as_str().unwrap().contains("newer version 2 is kept"), "{again}");
    assert_eq!(cup.get("/players/0/code").await["version"], 2);

    let other = cup.send("POST", "/code", ADMIN, zip_of(&[("s0/bot.py", b"print(30)")])).await.1;
    assert!(other["submissions"][0]["note"].as_str().unwrap().contains("replaces her version 2"), "{other}");
}

#[tokio::test]
async fn code_goes_along_to_a_second_contest_by_itself_or_as_a_download() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(0, "10").await;
    cup.upload(1, "mine.zip", zip_of(&[("project/bot.py", b"print(30)"), ("project/data.txt", b"1")])).await;
    let download = cup.server.build("GET", &format!("{CUP}/code"), ADMIN).send().await.unwrap().bytes().await.unwrap();
    for (id, with_code) in [("copied", true), ("imported", false)] {
        let settings = json!({"id": id, "play": "hosted", "from": "cup", "with_code": with_code});
        cup.server.call("POST", "/v1/contests", ADMIN, settings).await;
        let import = cup.server.build("POST", &format!("/v1/contests/{id}/code"), ADMIN).body(download.clone());
        let submissions = import.send().await.unwrap().json::<Value>().await.unwrap()["submissions"].take();
        for seat in 0..2 {
            assert_eq!([&submissions[seat]["seat"], &submissions[seat]["changed"]], [&json!(seat), &json!(!with_code)]);
            let latest =
                cup.server.call("GET", &format!("/v1/contests/{id}/players/{seat}/code"), ADMIN, Value::Null).await;
            assert_eq!([&latest["version"], &latest["state"]], [&json!(1), &json!("checking")], "{latest}");
        }
    }
}

#[tokio::test]
async fn the_estimate_of_a_final_follows_its_ladder() {
    let cup = cup_with(&["10", "30"], Value::Null).await;
    let slow_ladder = "UPDATE contest_groups SET body = replace(body, '\"took_ms\":', '\"took_ms\":285000,\"was\":')";
    let cup = Cup { server: cup.server.restart_after(slow_ladder).await, ..cup };
    assert_eq!(cup.get("").await["estimate_s"], 3 * 285);
    assert_eq!(cup.organise("POST", "/start").await["estimate_s"], 3 * 285, "it outlasts the ladder");
}
