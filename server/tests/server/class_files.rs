//! Class lists, settings files, presets and grade sheets.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

const ROSTER: &str = "/v1/leagues/class/roster";

async fn upload(server: &TestServer, path: &str, file: &str) -> (u16, Value) {
    let answer = server.build("POST", path, ADMIN).body(file.to_owned()).send().await.expect("an answer");
    (answer.status().as_u16(), answer.json().await.expect("JSON"))
}

fn class_of(size: usize) -> String {
    (0..size).fold("学号,姓名\n".to_owned(), |list, row| list + &format!("id-{row:04},Secret {row}\n"))
}

#[tokio::test]
async fn only_the_organiser_learns_who_is_who() {
    let server = TestServer::start().await;
    server.create(json!({"entry": "roster", "rounds": 1, "bots": ["random"], "deadline_ms": 1, "quorum": 0, "patience_ms": 0})).await;
    let handouts = upload(&server, ROSTER, &class_of(30)).await.1["players"].take();
    let seats: Vec<u64> = (0..30).map(|row| handouts[row]["seat"].as_u64().unwrap()).collect();
    assert!(!seats.is_sorted(), "seats in the list's order would tell who is who");
    assert_eq!((&handouts[7]["real_name"], &handouts[7]["student_id"]), (&json!("Secret 7"), &json!("id-0007")));

    let server = server.restart().await;
    let mut student = server.join(json!({"token": handouts[7]["token"]})).await;
    assert_eq!((&student.welcome["seat"], &student.welcome["name"]), (&handouts[7]["seat"], &handouts[7]["name"]));
    server.organise("POST", "/start", Value::Null).await;
    student.play(10.0).await;
    let mut public = vec![student.until("finished").await, student.welcome.clone()];
    for route in ["", "/rankings", "/export?format=jsonl", "/export?format=csv"] {
        public.push(server.get(&format!("/v1/leagues/class{route}")).await);
    }
    let public = json!(public).to_string();
    assert!(!public.contains("Secret") && !public.contains("id-00"), "{public}");

    for (method, path) in [("GET", "/v1/grades?leagues=class"), ("POST", ROSTER), ("POST", "/v1/settings")] {
        assert_eq!(server.request(method, path, &student.token(), Value::Null).await.0, 401, "{path}");
    }
    let grades = server.call("GET", "/v1/grades?leagues=class,class", ADMIN, Value::Null).await;
    let row = grades.as_str().unwrap().lines().find(|row| row.starts_with("id-0007,Secret 7,")).unwrap();
    assert_eq!(row.split(',').skip(7).take(2).collect::<Vec<_>>(), ["1", "100.00"], "{row}");
}

#[tokio::test]
async fn a_list_is_seated_whole_and_once() {
    let server = TestServer::start().await;
    server.create(json!({"max_players": 30})).await;
    assert_eq!(upload(&server, ROSTER, &class_of(31)).await.1["code"], "league_full");
    assert_eq!(upload(&server, ROSTER, &class_of(2001)).await.1["code"], "too_large");
    assert_eq!(upload(&server, ROSTER, &(class_of(9) + "id-0001,Twin")).await.0, 400);
    assert_eq!(server.get("/v1/leagues/class").await["seats"], 0);

    let list = class_of(10);
    let (first, second) = tokio::join!(upload(&server, ROSTER, &list), upload(&server, ROSTER, &list));
    let seated = [first, second].map(|(_, answer)| answer["players"].as_array().unwrap().len());
    assert!(seated == [10, 0] || seated == [0, 10], "a double click seated {seated:?}");
    assert_eq!(server.get("/v1/leagues/class").await["seats"], 10);
}

#[tokio::test]
async fn every_preset_and_a_settings_file_make_a_league() {
    let server = TestServer::start().await;
    let mut all = vec![upload(&server, "/v1/settings", "\u{feff}id = 'file'\r\nrounds = 7\r\n").await.1];
    assert_eq!(all[0]["rounds"], 7);
    for preset in server.get("/v1/presets").await["presets"].as_array_mut().unwrap() {
        preset["settings"]["id"] = preset["name"].take();
        all.push(preset["settings"].take());
    }
    assert_eq!(
        json!(all.iter().map(|settings| &settings["id"]).collect::<Vec<_>>()),
        json!(["file", "quick", "contest", "by-hand", "two-thirds", "two-halves"])
    );
    for settings in all {
        assert_eq!(server.create(settings.clone()).await["pace_ms"], settings["pace_ms"]);
    }
}

#[tokio::test]
async fn grades_need_leagues_that_exist() {
    let server = TestServer::start().await;
    for (query, status) in [("", 400), ("?leagues=", 400), ("?leagues=main,mian", 404), ("?leagues=main", 200)] {
        assert_eq!(server.request("GET", &format!("/v1/grades{query}"), ADMIN, Value::Null).await.0, status, "{query}");
    }
}

#[tokio::test]
async fn the_organiser_is_told_of_skipped_rows_and_given_every_link() {
    let server = TestServer::start().await;
    server.create(json!({"entry": "roster"})).await;
    let imported = upload(&server, ROSTER, "name,id\nAda,007\nTotal: 1 student,").await.1;
    assert_eq!(imported["notes"], json!(["Skipped as not students: row 3 (\"Total: 1 student\")."]));
    let added = server.organise("POST", "/players", json!({"name": "late"})).await;
    for player in [&imported["players"][0], &added] {
        let end = format!("/home#token={}", player["token"].as_str().unwrap());
        assert!(player["link"].as_str().unwrap().ends_with(&end), "{player}");
    }
}
