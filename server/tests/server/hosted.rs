//! Hosted contests: hand-ins, the ladder and the final.

use std::io::Cursor;

use gnumber_protocol::runner::{BotReport, JobResult};
use serde_json::{Value, json};
use zip::ZipArchive;

use crate::{
    cup::{CUP, Cup, RUNNER, zip_of},
    support::{ADMIN, TestServer},
};

#[tokio::test]
async fn the_ladder_fills_rests_and_starts_again_for_new_code() {
    let cup = Cup::new(4, Value::Null).await;
    for (seat, number) in ["10", "30", "60"].into_iter().enumerate() {
        cup.hand_in(seat, number).await;
    }
    // With a filler's 99, G is 30.7.
    assert_eq!((cup.work().await, cup.column("leagues").await), (3, json!([3, 3, 3, 0])));
    assert_eq!(cup.column("score").await, json!([0.0, 4.0, 0.0, 0.0]));
    let old = cup.league_paths().await;

    cup.hand_in(1, "oops").await;
    assert_eq!(cup.work().await, 0, "a failed version changes nothing");
    let latest = cup.get("/players/1/code").await;
    assert_eq!(
        json!([latest["state"], latest["problem"], latest["log"], latest["playing"]]),
        json!(["failed", "It is no number.", "checked", 1])
    );

    cup.hand_in(1, "90").await;
    assert_eq!((cup.work().await, cup.column("score").await), (3, json!([0.0, 0.0, 4.0, 0.0])));
    let versions = cup.get("/players/1/hand-ins").await["versions"].clone();
    assert_eq!([0, 1, 2].map(|row| versions[row]["score"].as_f64()), [Some(0.0), None, Some(4.0)]);
    for path in old {
        cup.until(&path, |status, _| status == 404).await;
    }

    let kept = cup.league_paths().await;
    let cup = Cup { server: cup.server.restart().await, ..cup };
    assert_eq!((cup.column("leagues").await, cup.work().await), (json!([3, 3, 3, 0]), 0));
    cup.server.call("DELETE", &format!("{CUP}/players/2"), ADMIN, Value::Null).await;
    assert!(!cup.server.get(&format!("{}/rankings", kept[0])).await.to_string().contains("player-2"));
    cup.organise("DELETE", "?confirm=cup").await;
    assert_eq!(cup.server.request("GET", &kept[0], "", Value::Null).await.0, 404);
}

#[tokio::test]
async fn advice_on_the_ladder_is_about_her_present_code() {
    let cup = Cup::new(1, Value::Null).await;
    let advice = async || cup.get("/players/0/debrief").await["lines"].to_string();
    assert!(advice().await.contains("no league on the ladder yet"));
    // Beside three fillers' 99, G is near 50.
    for (number, verdict) in [("10", "You play too low"), ("90", "You play too high")] {
        cup.hand_in(0, number).await;
        cup.work().await;
        let told = advice().await;
        assert!(
            told.contains("your latest 3 leagues") && told.contains(verdict) && told.contains("it in 12"),
            "{told}"
        );
    }
}

#[tokio::test]
async fn the_final_counts_the_last_hand_in_and_stores_each_league_once() {
    let cup = Cup::new(7, Value::Null).await;
    for seat in 0..5 {
        cup.hand_in(seat, &format!("{}", 10 + seat)).await;
    }
    cup.work().await;
    cup.hand_in(5, "25").await;
    cup.organise("POST", "/start").await;
    assert_eq!(cup.upload(6, "bot.py", "print(1)").await.1["code"], "not_running");
    let check = cup.lease().await.unwrap();
    let offer = cup.server.call("POST", "/v1/runner/leases", RUNNER, json!({})).await;
    assert_eq!(offer, json!({"lease": null, "is_busy": true}), "the deal waits for her check, and so do batch jobs");
    cup.finish(&check).await;

    let first = cup.lease().await.unwrap();
    let given_back = cup.lease().await.unwrap();
    cup.server.call("DELETE", &format!("/v1/runner/leases/{}", given_back.id), RUNNER, Value::Null).await;
    let cup = Cup { server: cup.server.restart().await, ..cup };
    assert_eq!(cup.work().await, 5, "the first is still leased");
    assert_eq!(cup.get("").await["played"], 0);
    let result = cup.play(&first.job).await;
    let (one, other) = tokio::join!(cup.answer(&first, &result), cup.answer(&first, &result));
    assert_eq!([one.0.min(other.0), one.0.max(other.0)], [200, 404]);
    assert_eq!(cup.answer(&given_back, &cup.play(&given_back.job).await).await.0, 404);

    cup.until(CUP, |_, contest| contest["state"] == "finished").await;
    assert_eq!(cup.column("leagues").await, json!([3, 3, 3, 3, 3, 3, 0]));
    let export = cup.get("/export").await;
    let verified = gnumber_engine::contest::verify::verify(export.as_str().unwrap().as_bytes()).unwrap();
    assert_eq!(verified.leagues, 6);
}

#[tokio::test]
async fn the_final_does_not_wait_for_the_check_of_a_removed_player() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(0, "50").await;
    cup.work().await;
    cup.hand_in(1, "20").await;
    let _never_answered = cup.lease().await.unwrap();
    cup.organise("POST", "/start").await;
    cup.organise("DELETE", "/players/1").await;
    assert_eq!(cup.work().await, 3);
}

#[tokio::test]
async fn the_closing_time_can_change_until_the_start() {
    let cup = Cup::new(1, json!("2999-01-01T00:00:00Z")).await;
    let close_at = async |time: Value| cup.server.request("PATCH", CUP, ADMIN, json!({"closes_at": time})).await.0;
    cup.send("PUT", "/players/0/extension", ADMIN, json!({"until": "2999-01-02T00:00:00Z"}).to_string()).await;
    assert_eq!([close_at(json!("Friday")).await, close_at(json!("2020-01-01T00:00:00Z")).await], [400, 400]);
    for time in [Value::Null, json!("2999-03-01T00:00:00Z")] {
        assert_eq!(close_at(time.clone()).await, 200);
        assert_eq!(cup.get("/players/0/hand-ins").await["closes_at"], time);
        assert!(cup.get("/hand-ins").await["players"][0]["extended_until"].is_null());
    }
    cup.hand_in(0, "50").await;
    cup.organise("POST", "/start").await;
    assert_eq!(close_at(Value::Null).await, 409);
}

#[tokio::test]
async fn leagues_too_long_for_a_runner_to_return_are_refused_at_once() {
    let settings = json!({"id": "cup", "play": "hosted", "group_size": 10, "league": {"rounds": 10_001}});
    let (status, refusal) = TestServer::start().await.request("POST", "/v1/contests", ADMIN, settings).await;
    assert!(status == 400 && refusal["message"].to_string().contains("10000 `rounds`"), "{refusal}");
}

#[tokio::test]
async fn a_record_that_does_not_recompute_is_refused_and_the_organiser_is_told() {
    let cup = Cup::new(1, Value::Null).await;
    cup.hand_in(0, "50").await;
    cup.finish(&cup.lease().await.unwrap()).await;
    let faults =
        [("[50.0]", "[51.0]", "Round 1"), ("\"factor\":0.618", "\"factor\":0.5", "other rules"), ("{", "[", "Line")];
    for (true_text, false_text, cause) in faults {
        let lease = cup.lease_for(cause, "python").await.unwrap();
        let JobResult::Played { record, reports } = cup.play(&lease.job).await else { panic!("it is no league") };
        let forged = JobResult::Played { record: record.replace(true_text, false_text), reports };
        let (status, refusal) = cup.answer(&lease, &forged).await;
        assert!(status == 400 && refusal["message"].as_str().unwrap().contains(cause), "{refusal}");
        assert!(cup.get("/hand-ins").await["runner_problem"].as_str().unwrap().contains(cause));
    }
    assert_eq!(cup.column("leagues").await, json!([0]));
}

#[tokio::test]
async fn a_job_goes_to_a_runner_that_has_its_language() {
    let cup = Cup::new(1, Value::Null).await;
    assert_eq!(cup.server.get("/v1/runners").await["runners"], 0);
    assert!(cup.lease().await.is_none());
    cup.hand_in(0, "50").await;
    for _check_and_league in 0..2 {
        assert!(cup.lease_for("other", "java").await.is_none());
        cup.finish(&cup.lease().await.unwrap()).await;
    }
    assert_eq!(cup.server.get("/v1/runners").await["languages"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn the_organiser_is_told_of_a_slow_bot_and_of_an_error_on_the_ladder() {
    let cup = Cup::new(1, Value::Null).await;
    cup.hand_in(0, "50").await;
    let slow = BotReport { slow_round_ms: Some(950), ..BotReport::default() };
    cup.answer(&cup.lease().await.unwrap(), &JobResult::Checked { ready: true, report: slow }).await;
    assert_eq!(cup.get("/hand-ins").await["players"][0]["adds_to_final_ms"], 950 * 4 * 3);

    let lease = cup.lease().await.unwrap();
    let JobResult::Played { record, mut reports } = cup.play(&lease.job).await else { panic!("it is no league") };
    for report in &mut reports {
        report.problem = Some("In round 3: NameError".into());
    }
    cup.answer(&lease, &JobResult::Played { record, reports }).await;
    assert_eq!(cup.get("/hand-ins").await["players"][0]["troubled_league"]["problem"], "In round 3: NameError");
}

#[tokio::test]
async fn a_slow_bots_ladder_leaves_a_runner_room_for_a_quick_one() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(0, "50").await;
    let slow = BotReport { slow_round_ms: Some(950), ..BotReport::default() };
    cup.answer(&cup.lease().await.unwrap(), &JobResult::Checked { ready: true, report: slow }).await;
    let slow_league = cup.lease().await.unwrap();
    assert!(cup.lease().await.is_none());

    cup.hand_in(1, "20").await;
    assert!(cup.work().await > 1);
    cup.finish(&slow_league).await;
    assert!(cup.lease().await.is_some());
}

#[tokio::test]
async fn a_hand_in_in_a_language_that_no_runner_has_had_is_told_so() {
    let cup = Cup::new(1, Value::Null).await;
    cup.upload(0, "bot.jl", "println(5)").await;
    cup.answer(&cup.lease().await.unwrap(), &JobResult::Failed { problem: "No julia.".into() }).await;
    let version = cup.get("/players/0/code").await;
    assert!(version["state"] == "failed" && version["problem"].to_string().contains("no runner has"), "{version}");
}

#[tokio::test]
async fn code_and_logs_are_for_their_author_and_the_organiser() {
    let cup = Cup::new(2, Value::Null).await;
    cup.hand_in(0, "50").await;
    cup.work().await;
    let league = cup.get("/players/0/hand-ins").await["leagues"][0]["id"].as_str().unwrap().to_owned();
    for route in ["code", "code/1", "hand-ins", &format!("logs/{league}")] {
        for (token, status) in [("", 401), (&cup.tokens[1], 401), (RUNNER, 401), (&cup.tokens[0], 200), (ADMIN, 200)] {
            let answer = cup.server.request("GET", &format!("{CUP}/players/0/{route}"), token, Value::Null).await;
            assert_eq!(answer.0, status, "{route}");
        }
    }
    assert_eq!(cup.get(&format!("/players/0/logs/{league}")).await["log"], "player-0 was here");
    let sha256 = cup.get("/players/0/code").await["sha256"].as_str().unwrap().to_owned();
    for token in ["", &cup.tokens[0], ADMIN] {
        assert_eq!(cup.server.request("GET", &format!("/v1/runner/code/{sha256}"), token, Value::Null).await.0, 401);
    }
}

#[tokio::test]
async fn an_upload_past_a_limit_is_refused_and_her_last_version_plays_on() {
    let cup = Cup::new(1, Value::Null).await;
    cup.hand_in(0, "50").await;
    cup.work().await;
    for (filename, file, code) in [
        ("bot.py", vec![b'#'; (16 << 20) + 1], "too_large"),
        ("bot.zip", zip_of(&[("../bot.py", b"print(1)")]), "bad_request"),
        ("bot.zip", b"PK\x03\x04 and nothing more".to_vec(), "bad_request"),
        ("..", b"print(1)".to_vec(), "bad_request"),
    ] {
        assert_eq!(cup.upload(0, filename, file).await.1["code"], code, "{filename}");
    }
    assert_eq!(cup.upload(0, "bot.py", "print(50)").await.1["version"], 1, "a repeated request adds nothing");
    for version in 2..=60 {
        let (_, answer) = cup.upload(0, "notes.txt", "No bot").await;
        assert_eq!(json!([answer["version"], answer["state"]]), json!([version, "failed"]));
    }
    let refusal = cup.upload(0, "bot.py", "print(2)").await.1;
    assert!(
        refusal["code"] == "rate_limited" && refusal["message"].to_string().contains("Version 1 stays"),
        "{refusal}"
    );
}

#[tokio::test]
async fn the_organiser_extends_imports_and_downloads() {
    let cup = Cup::new(3, json!("2999-01-01T00:00:00Z")).await;
    let extend =
        async |until: &str| cup.send("PUT", "/players/1/extension", ADMIN, json!({"until": until}).to_string()).await.0;
    assert_eq!([extend("tomorrow").await, extend("2998-01-01T00:00:00Z").await], [400, 400]);
    assert_eq!(extend("2999-01-02T01:00:00+01:00").await, 200);
    assert_eq!(cup.get("/players/1/hand-ins").await["closes_at"], "2999-01-02T00:00:00Z");
    assert_eq!(cup.get("/players/0/hand-ins").await["closes_at"], "2999-01-01T00:00:00Z");
    assert!(cup.get("/log").await.to_string().contains("extend to 2999-01-02"));

    let download =
        zip_of(&[("s2/bot.py", b"print(12)"), ("s0/bot.py", b"print(10)"), ("stranger/bot.py", b"print(1)")]);
    let imported = cup.send("POST", "/code", ADMIN, download).await.1["submissions"].clone();
    assert_eq!([0, 1, 2].map(|row| imported[row]["seat"].as_u64()), [Some(0), Some(2), None], "{imported}");
    let players = cup.get("/hand-ins").await["players"].clone();
    assert_eq!(
        [0, 1, 2].map(|seat| players[seat]["latest"]["language"].as_str()),
        [Some("python"), None, Some("python")]
    );

    cup.hand_in(1, "11").await;
    let zip = cup.server.build("GET", &format!("{CUP}/code"), ADMIN).send().await.unwrap().bytes().await.unwrap();
    let mut zip = ZipArchive::new(Cursor::new(zip)).unwrap();
    assert_eq!(zip.len(), 3);
    assert_eq!(std::io::read_to_string(zip.by_name("1-player-1-s1/bot.py").unwrap()).unwrap(), "print(11)");
}

#[tokio::test]
async fn a_download_is_matched_by_team_by_number_and_by_a_name_in_any_order() {
    let cup = Cup::new(0, Value::Null).await;
    let list =
        "Name,Student ID,Team\nAda Byrne,7001,Red Team\nBen Okafor,7002,Red Team\nIda Lindqvist,7003,\nCy Tan,7004,\n";
    assert_eq!(cup.send("POST", "/roster?teams=true", ADMIN, list).await.0, 200);
    let download = zip_of(&[
        ("Red Team_12_assignsubmission_file/bot.py", b"print(10)"),
        ("Lindqvist Ida_13_assignsubmission_file/bot.py", b"print(11)"),
        ("Nickname_7001_assignsubmission_file/week3_7004/bot.py", b"print(12)"),
    ]);
    let imported = cup.send("POST", "/code", ADMIN, download).await.1["submissions"].clone();
    let roster = cup.get("/roster").await["players"].clone();
    for (row, number) in [(0, "7003"), (1, "7004"), (2, "7002")] {
        let seat = imported[row]["seat"].as_u64().unwrap_or_else(|| panic!("{imported}"));
        assert!(roster[seat as usize].to_string().contains(number), "{imported} {roster}");
    }
}

#[tokio::test]
async fn she_chooses_between_two_starts_and_her_choice_is_remembered() {
    let cup = Cup::new(1, Value::Null).await;
    let twins = |folder: &str| {
        zip_of(&[(&format!("{folder}/a/bot.py"), b"print(1)"), (&format!("{folder}/b/bot.py"), b"print(2)")])
    };
    let tied = cup.upload(0, "mine.zip", twins("one")).await.1;
    assert_eq!((&tied["state"], &tied["other_starts"]), (&json!("failed"), &json!(["one/a/bot.py", "one/b/bot.py"])));

    let choose = async |start: &str| {
        cup.send("PUT", "/players/0/start", &cup.tokens[0], json!({"start": start}).to_string()).await
    };
    assert_eq!(choose("gone.py").await.0, 400);
    assert_eq!(choose("one/b/bot.py").await.1["start"], "one/b/bot.py");
    assert_eq!(cup.upload(0, "mine.zip", twins("two")).await.1["start"], "two/b/bot.py");
    assert_eq!(cup.upload(0, "other.py", "print(3)").await.1["start"], "other.py");
    assert_eq!(cup.upload(0, "mine.zip", twins("three")).await.1["start"], "three/b/bot.py");
}

#[tokio::test]
async fn for_members_only_practice_and_replays_need_a_token_from_a_class() {
    let server = TestServer::start_with(|config| config.members_only = true).await;
    server.create(json!({"entry": "roster"})).await;
    let member = server.organise("POST", "/players", json!({"name": "ada"})).await["token"].clone();
    let stranger = server.call("POST", "/v1/leagues/main/players", "", json!({"name": "eve"})).await["token"].clone();
    for (token, is_member) in [(Value::Null, false), (stranger, false), (member.clone(), true)] {
        let join = json!({"name": "someone", "token": token});
        let practice = server.request("POST", "/v1/leagues/practice/players", "", join).await.0;
        let replay =
            server.request("POST", "/v1/replays", token.as_str().unwrap_or_default(), json!("no record")).await.0;
        assert_eq!([practice, replay], if is_member { [200, 400] } else { [401, 401] });
    }
    assert_eq!(server.join(json!({"league": "practice", "token": member})).await.welcome["name"], "ada");
}
