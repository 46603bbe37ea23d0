//! A course: one import for the term, sections, teams, removals that can be undone, and deletion.

use serde_json::{Value, json};

use crate::support::{ADMIN, TestServer};

const COURSE: &str = "/v1/courses/se";
const CLASS: &str = "name,student id,section,team,alias\n\
                     Ada Lovelace,001,A,Red,\nBob Wu,002,A,Red,\nCy Ng,003,A,,cy\nDi Orlov,004,B,,di\n";

/// Returns the handouts, in the list's order.
async fn import(server: &TestServer, query: &str, list: &str) -> Value {
    let request = server.build("POST", &format!("{COURSE}/roster{query}"), ADMIN).body(list.to_owned());
    let mut answer: Value = request.send().await.expect("an answer").json().await.expect("JSON");
    assert!(answer["players"].is_array(), "{answer}");
    answer["players"].take()
}

async fn course() -> (TestServer, Value) {
    let server = TestServer::start().await;
    server.call("POST", "/v1/courses", ADMIN, json!({"id": "se"})).await;
    let handouts = import(&server, "?teams=true", CLASS).await;
    (server, handouts)
}

async fn make_league(server: &TestServer, id: &str, section: Value) {
    let settings = json!({
        "id": id, "course": "se", "section": section, "entry": "roster", "rounds": 1, "pace_ms": 0, "deadline_ms": 600_000,
    });
    server.call("POST", "/v1/leagues", ADMIN, settings).await;
}

/// Each of these players plays her number in the league's one round.
async fn play(server: &TestServer, id: &str, players: &[(&Value, f64)]) {
    server.call("POST", &format!("/v1/leagues/{id}/start"), ADMIN, Value::Null).await;
    for (handout, number) in players {
        let submission = json!({"round": 1, "number": number});
        server.call("POST", &format!("/v1/leagues/{id}/submissions"), token(handout), submission).await;
    }
    server.until(&format!("/v1/leagues/{id}"), |league| league["state"] == "finished").await;
}

fn token(handout: &Value) -> &str {
    handout["token"].as_str().expect("a token")
}

/// Each league and contest that a handout opens, with her name in it. Sorted.
async fn seats(server: &TestServer, handout: &Value) -> Vec<String> {
    let (_, home) = server.request("GET", "/v1/home", token(handout), Value::Null).await;
    let rows = [&home["leagues"], &home["contests"]].into_iter().filter_map(Value::as_array).flatten();
    let mut seats = Vec::from_iter(rows.map(|row| format!("{} as {}", row["id"], row["name"]).replace('"', "")));
    seats.sort();
    seats
}

async fn change(server: &TestServer, handout: &Value, change: Value) {
    server.call("PATCH", &format!("{COURSE}/students/{}", handout["student"]), ADMIN, change).await;
}

async fn grades(server: &TestServer, leagues: &str) -> String {
    let sheet = server.call("GET", &format!("/v1/grades?leagues={leagues}"), ADMIN, Value::Null).await;
    sheet.as_str().expect("a sheet").to_owned()
}

#[tokio::test]
async fn a_latecomer_gets_one_link_and_a_seat_in_all_that_is_unfinished() {
    let (server, handouts) = course().await;
    assert_eq!(server.request("GET", "/v1/home", token(&handouts[0]), Value::Null).await.0, 200);
    make_league(&server, "done", Value::Null).await;
    server.call("POST", "/v1/leagues/done/stop", ADMIN, Value::Null).await;
    make_league(&server, "a-1", json!("a")).await;
    make_league(&server, "b-1", json!("B")).await;
    server.call("POST", "/v1/contests", ADMIN, json!({"id": "final", "course": "se"})).await;

    let late = import(&server, "", "name,student id,section,team\nEve Late,005,A,red\n").await;
    assert_eq!(seats(&server, &late[0]).await, ["a-1 as Red", "final as Red"]);
    let server = server.restart().await;
    assert_eq!(seats(&server, &late[0]).await, ["a-1 as Red", "final as Red"]);
    assert_eq!(seats(&server, &handouts[3]).await, ["b-1 as di", "done as di", "final as di"]);
    let typo = json!({"id": "c-1", "course": "se", "section": "C"});
    assert!(server.request("POST", "/v1/leagues", ADMIN, typo).await.1["message"].to_string().contains("no section"));
}

#[tokio::test]
async fn a_change_of_team_or_section_leaves_what_has_finished_as_it_was() {
    let (server, handouts) = course().await;
    make_league(&server, "a-1", json!("A")).await;
    play(&server, "a-1", &[(&handouts[0], 10.0), (&handouts[2], 50.0)]).await;
    make_league(&server, "a-2", json!("A")).await;
    make_league(&server, "b-2", json!("B")).await;
    let before = grades(&server, "a-1").await;

    change(&server, &handouts[1], json!({"team": "", "name": "bob"})).await;
    assert_eq!(seats(&server, &handouts[1]).await, ["a-1 as Red", "a-2 as bob"]);
    assert_eq!(seats(&server, &handouts[0]).await, ["a-1 as Red", "a-2 as Red"]);
    let server = server.restart().await;
    assert_eq!(grades(&server, "a-1").await, before);

    change(&server, &handouts[2], json!({"section": "b"})).await;
    assert_eq!(seats(&server, &handouts[2]).await, ["a-1 as cy", "b-2 as cy"]);
}

#[tokio::test]
async fn every_removal_can_be_undone_after_the_end_and_moves_no_mark() {
    let (server, handouts) = course().await;
    make_league(&server, "week-1", Value::Null).await;
    play(&server, "week-1", &[(&handouts[0], 10.0), (&handouts[2], 50.0), (&handouts[3], 90.0)]).await;
    // Bob has left his team before it is removed, and must not come back with it.
    change(&server, &handouts[1], json!({"removed": true})).await;
    let before = grades(&server, "week-1").await;
    assert!(before.contains("Ada Lovelace") && !before.contains("Bob Wu"), "{before}");

    for seat in 0..3 {
        server.call("DELETE", &format!("/v1/leagues/week-1/players/{seat}"), ADMIN, Value::Null).await;
    }
    let server = server.restart().await;
    assert!(!server.get("/v1/leagues/week-1/export").await.to_string().contains("Red"));
    assert!(seats(&server, &handouts[0]).await.is_empty());

    for seat in 0..3 {
        server.call("POST", &format!("/v1/leagues/week-1/players/{seat}/restore"), ADMIN, Value::Null).await;
    }
    assert_eq!(grades(&server, "week-1").await, before);
    assert_eq!(seats(&server, &handouts[0]).await, ["week-1 as Red"], "her old token works");
    assert!(seats(&server, &handouts[1]).await.is_empty());
}

#[tokio::test]
async fn a_team_is_restored_whole_although_one_member_came_back_first() {
    let (server, handouts) = course().await;
    let left_before = import(&server, "", "name,student id,section,team\nEve Gone,005,A,Red\n").await;
    make_league(&server, "week-1", Value::Null).await;
    change(&server, &left_before[0], json!({"removed": true})).await;
    let red = format!("{COURSE}/teams/0");
    server.call("PATCH", &red, ADMIN, json!({"removed": true})).await;
    change(&server, &handouts[0], json!({"removed": false})).await;
    assert!(seats(&server, &handouts[1]).await.is_empty());

    let server = server.restart().await;
    server.call("PATCH", &red, ADMIN, json!({"removed": false})).await;
    assert_eq!(seats(&server, &handouts[1]).await, ["week-1 as Red"]);
    assert!(seats(&server, &left_before[0]).await.is_empty());

    // If he is left out this time, then undoing a later removal of the team does not bring him back.
    server.call("PATCH", &red, ADMIN, json!({"removed": true})).await;
    change(&server, &handouts[0], json!({"removed": false})).await;
    for removed in [true, false] {
        server.call("PATCH", &red, ADMIN, json!({"removed": removed})).await;
    }
    assert_eq!(seats(&server, &handouts[0]).await, ["week-1 as Red"]);
    assert!(seats(&server, &handouts[1]).await.is_empty());
}

#[tokio::test]
async fn a_guest_is_removed_and_restored_and_becomes_a_student_when_the_league_is_run_again() {
    let server = TestServer::start().await;
    let guest = server.call("POST", "/v1/leagues/main/players", "", json!({"name": "eve"})).await;
    server.call("DELETE", "/v1/leagues/main/players/0", ADMIN, Value::Null).await;
    assert!(seats(&server, &guest).await.is_empty());
    server.call("POST", "/v1/leagues/main/players/0/restore", ADMIN, Value::Null).await;

    server.call("POST", "/v1/leagues/main/again", ADMIN, json!({"id": "next"})).await;
    server.call("PATCH", "/v1/leagues/next/players/0", ADMIN, json!({"name": "eva"})).await;
    let server = server.restart().await;
    assert_eq!(seats(&server, &guest).await, ["main as eva", "next as eva"]);
}

#[tokio::test]
async fn a_latecomer_is_seated_beside_a_guest_of_her_name_and_a_full_league_is_named() {
    let (server, _) = course().await;
    server.call("POST", "/v1/leagues", ADMIN, json!({"id": "open", "course": "se"})).await;
    server.call("POST", "/v1/leagues", ADMIN, json!({"id": "full", "course": "se", "max_players": 3})).await;
    server.call("POST", "/v1/leagues/open/players", "", json!({"name": "eve"})).await;
    let request = server.build("POST", &format!("{COURSE}/roster"), ADMIN).body("name,alias\nEve Late,eve\n");
    let answer: Value = request.send().await.unwrap().json().await.unwrap();
    assert!(answer["notes"].to_string().contains("\\\"full\\\" is full"), "{answer}");
    assert_eq!(seats(&server, &answer["players"][0]).await, ["open as eve (seat 4)"]);
}

#[tokio::test]
async fn deleting_a_course_leaves_no_name_number_or_code() {
    let (server, handouts) = course().await;
    make_league(&server, "week-1", Value::Null).await;
    server.call("POST", "/v1/contests", ADMIN, json!({"id": "cup", "play": "hosted", "course": "se"})).await;
    let hand_in = server.build("PUT", "/v1/contests/cup/players/0/code?filename=bot.py", ADMIN).body("print(50)");
    assert_eq!(hand_in.send().await.unwrap().status(), 200);
    let server = server.restart_after("UPDATE contests SET body = 'x'").await;
    let (status, refusal) = server.request("DELETE", "/v1/leagues/cup?confirm=cup", ADMIN, Value::Null).await;
    assert_eq!((status, &refusal["reason"]), (404, &json!("is_contest")));

    assert_eq!(server.request("DELETE", COURSE, ADMIN, Value::Null).await.0, 400);
    server.call("DELETE", &format!("{COURSE}?confirm=se"), ADMIN, Value::Null).await;
    assert_eq!(server.request("GET", "/v1/home", token(&handouts[0]), Value::Null).await.0, 401);
    // Any row that is left would give `facts` a second row of this name, which fails.
    let tables = ["courses", "students", "tokens", "seats", "entrants", "contests", "hand_ins", "code", "reports"];
    let checks = tables.map(|table| format!("INSERT INTO facts SELECT 'run', 'left' FROM {table}"));
    let log = "INSERT INTO facts SELECT 'run', 'left' FROM actions WHERE league NOT IN (SELECT league FROM leagues)";
    server.restart_after(&format!("{}; {log}", checks.join("; "))).await;
}

#[tokio::test]
async fn a_course_that_was_made_for_a_league_goes_with_its_last_one() {
    let server = TestServer::start().await;
    server.create(json!({"entry": "roster"})).await;
    server.organise("POST", "/players", json!({"name": "ada", "real_name": "Ada Lovelace"})).await;
    server.call("POST", "/v1/contests", ADMIN, json!({"id": "cup", "from": "class"})).await;
    let courses = async || server.call("GET", "/v1/courses", ADMIN, Value::Null).await["courses"].take();
    server.organise("DELETE", "?confirm=class", Value::Null).await;
    assert_eq!(
        courses().await,
        json!([{"id": "class", "students": 1, "sections": [], "leagues": [], "contests": ["cup"]}])
    );
    server.call("DELETE", "/v1/contests/cup?confirm=cup", ADMIN, Value::Null).await;
    assert_eq!(courses().await, json!([]));
}

#[tokio::test]
async fn two_sections_do_not_share_a_team_by_accident() {
    let (server, _) = course().await;
    let list = "name,student id,section,team\nEd Poe,005,B,Red\nFay Roy,006,B,Red\n";
    let request = server.build("POST", &format!("{COURSE}/roster"), ADMIN).body(list);
    let refusal: Value = request.send().await.unwrap().json().await.unwrap();
    assert!(refusal["message"].as_str().unwrap().contains(r#"several sections: "A", "B""#), "{refusal}");

    import(&server, "", "name,student id,team\nEd Poe,005,Red\nFay Roy,006,Red\n").await;
    import(&server, "", list).await;
    let students = server.call("GET", &format!("{COURSE}/students"), ADMIN, Value::Null).await;
    assert_eq!([&students["students"][5]["section"], &students["students"][5]["team"]], [&json!("B"), &json!(0)]);
}

#[tokio::test]
async fn one_member_of_a_removed_team_comes_back_alone_and_with_her_earlier_marks() {
    let (server, handouts) = course().await;
    make_league(&server, "week-1", json!("A")).await;
    play(&server, "week-1", &[(&handouts[0], 10.0), (&handouts[2], 50.0)]).await;
    server.call("PATCH", &format!("{COURSE}/teams/0"), ADMIN, json!({"removed": true})).await;
    import(&server, "", "name,student id,section,team\nAda Lovelace,001,A,Blue\n").await;
    let sheet = grades(&server, "week-1").await;
    assert!(sheet.contains("Ada Lovelace") && !sheet.contains("Bob Wu"), "{sheet}");
    assert!(seats(&server, &handouts[1]).await.is_empty());
}

#[tokio::test]
async fn a_guest_of_one_of_its_leagues_does_not_join_the_course() {
    let (server, _) = course().await;
    server.call("POST", "/v1/leagues", ADMIN, json!({"id": "open", "course": "se", "entry": "open"})).await;
    server.call("POST", "/v1/leagues/open/players", "", json!({"name": "stranger"})).await;
    server.call("POST", "/v1/leagues", ADMIN, json!({"id": "again", "from": "open"})).await;
    assert_eq!(server.call("GET", COURSE, ADMIN, Value::Null).await["students"], 4);
}
