//! What old clients rely on. Each has a test with its number. `scripts/suites/classic` runs the real libraries, and
//! holds the test of number 17.
//!
//! 1. A doubled slash in a path is accepted, as in `//swagger/v1/swagger.json`.
//! 2. That file is Swagger 2.0, without `host`, `schemes` or `basePath`.
//! 3. It spells each parameter as the original did. `n1` and `n2` are strings.
//! 4. It gives no id the format `uuid`.
//! 5. Every refusal is a 400 that the file declares, even for a rate. State is not throttled for a known user.
//! 6. Submit answers exactly `{}`.
//! 7. Every field is sent, in every state of a room. None is null.
//! 8. `leftTime` is rounded up, and at least 1. A refusal takes 100 ms, to slow bots that retry without a pause. Each
//!    answer closes its connection, so that none times out under a sleeping bot.
//! 9. Case does not matter in paths and parameter names, and an empty value is an absent one.
//! 10. State without `uid` makes a user, NewRoom needs none, `slaveNumber` is 0 and not null, and `nickNames` is whole.
//! 11. A one-number room ignores `n2`. `1e-07` is a number, and `+` is a space.
//! 12. A POST's body may be empty under any `Content-Type`, or a form. `userId` stands for `uid`.
//! 13. Users outlive restarts.
//! 14. A secret may be signed with its file's final newline.
//! 15. History shows each player's real `userId`, by which a bot finds its score.
//! 16. Four routes are listed again under the tag `Default`, with the ids that bravado bots call.
//! 17. The Python versions are those in docs/classic.md.

use std::collections::HashSet;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{column, signature, text};
use crate::support::TestServer;

const SWAGGER: &str = "/swagger/v1/swagger.json";

/// Every operation, with its path and method.
fn operations(swagger: &Value) -> Vec<(&str, &str, &Value)> {
    let paths = swagger["paths"].as_object().expect("paths").iter();
    let methods = paths.flat_map(|(path, item)| item.as_object().into_iter().flatten().map(move |op| (path, op)));
    methods.map(|(path, (method, operation))| (&**path, &**method, operation)).collect()
}

/// Fails unless `value` has exactly the fields of `schema`, each of its type.
fn assert_fits(value: &Value, schema: &Value, swagger: &Value) {
    if let Some(reference) = schema["$ref"].as_str() {
        return assert_fits(value, swagger.pointer(&reference[1..]).expect("a definition"), swagger);
    }
    match (schema["type"].as_str().expect("a type"), value) {
        ("object", Value::Object(fields)) => {
            assert_eq!(fields.len(), schema["properties"].as_object().map_or(fields.len(), |all| all.len()), "{value}");
            for (name, field) in fields {
                assert_fits(field, schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]), swagger);
            }
        }
        ("array", Value::Array(items)) => items.iter().for_each(|item| assert_fits(item, &schema["items"], swagger)),
        ("string", Value::String(text)) if schema["format"] == "date-time" => {
            assert!(text.ends_with('Z') && text.parse::<jiff::Timestamp>().is_ok(), "{text}");
        }
        ("integer", Value::Number(number)) => assert!(number.as_i64().is_some_and(|n| i32::try_from(n).is_ok())),
        ("string", Value::String(_)) | ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => {}
        _ => panic!("{value} is not {schema}"),
    }
}

#[tokio::test]
async fn trap_01_the_swagger_file_is_at_every_known_address() {
    let server = TestServer::classic().await;
    let swagger = server.get(SWAGGER).await;
    for version in ["/swagger/v1", "swagger/v1%20-%20English", "/swagger/v1%20-%20Chinese"] {
        assert_eq!(server.get(&format!("/{version}/swagger.json")).await, swagger);
    }
    assert!(server.get("//api/NewUser").await["userId"].is_string());
    for page in ["/swagger", "/swagger/index.html"] {
        assert!(text(&server.get(page).await).contains("swagger-ui"));
    }
    let setup = text(&server.get("/swagger/swagger-initializer.js").await);
    assert!(setup.contains(SWAGGER) && setup.contains(r#""validatorUrl": "none""#), "{setup}");
}

#[tokio::test]
async fn trap_02_the_file_is_swagger_2_and_names_no_address() {
    let swagger = TestServer::classic().await.get(SWAGGER).await;
    assert_eq!(swagger["swagger"], "2.0");
    assert!(["host", "schemes", "basePath", "openapi"].iter().all(|key| swagger.get(key).is_none()));
}

#[tokio::test]
async fn trap_03_parameters_are_declared_in_their_exact_case() {
    let swagger = TestServer::classic().await.get(SWAGGER).await;
    for (method, route, expected) in [
        ("get", "NewUser", "nickName"),
        ("get", "User", "uid*"),
        ("post", "NickName", "uid* nickName*"),
        ("get", "NewRoom", "uid* numbers duration userCount roundCount manuallyStart"),
        ("get", "StartGame", "uid* roomid"),
        ("get", "State", "uid roomid"),
        ("post", "Submit", "uid* rid* n1* n2 token"),
        ("get", "TodayGoldenList", "roomid roundCount"),
        ("get", "TodayNumbers", "roomid roundCount"),
        ("get", "TodayScore", "roomid"),
        ("get", "History", "roomid startrid count direction"),
    ] {
        let operation = &swagger["paths"][format!("/api/{route}")][method];
        let declared = operation["parameters"].as_array().unwrap().iter().map(|parameter| {
            assert_eq!(parameter["in"], "query");
            text(&parameter["name"]) + if parameter["required"] == true { "*" } else { "" }
        });
        assert_eq!((&*declared.collect::<Vec<_>>().join(" "), &*text(&operation["operationId"])), (expected, route));
    }
    assert_eq!(column(&swagger["paths"]["/api/Submit"]["post"]["parameters"], "type"), json!(vec!["string"; 5]));
}

#[tokio::test]
async fn trap_04_no_id_is_declared_a_uuid() {
    assert!(!TestServer::classic().await.get(SWAGGER).await.to_string().contains("uuid"));
}

#[tokio::test]
async fn trap_05_every_refusal_is_a_declared_400_and_state_is_never_throttled() {
    let server = TestServer::classic().await;
    let swagger = server.get(SWAGGER).await;
    for (path, method, operation) in operations(&swagger).into_iter().filter(|op| op.0.to_lowercase() != "/api/newuser")
    {
        let request = server.build(&method.to_uppercase(), &format!("{path}?uid=nobody&roomid=9"), "");
        let answer = request.send().await.unwrap();
        assert_eq!(answer.status(), 400, "{path}");
        assert_eq!(answer.headers()["content-type"], "application/json");
        assert_fits(&answer.json().await.unwrap(), &operation["responses"]["400"]["schema"], &swagger);
    }
    assert!(operations(&swagger).iter().all(|(.., operation)| operation["responses"]["400"]["schema"].is_object()));

    let ada = server.user("ada").await;
    let room = server.room("").await;
    let submission = server.submission(&ada, room, "n1=5").await;
    let flood = async || join_all((0..100).map(|_| server.try_api(&submission))).await;
    while flood().await.iter().all(|(status, _)| *status == 200) {}
    assert!(flood().await.iter().all(|(status, _)| [200, 400].contains(status)));
    join_all((0..100).map(|_| server.state(&ada, room))).await;
}

#[tokio::test]
async fn trap_06_submit_answers_exactly_an_empty_object() {
    let server = TestServer::classic().await;
    let submission = server.submission(&server.user("ada").await, server.room("").await, "n1=5").await;
    for _ in 0..2 {
        let answer = server.build("POST", &format!("/api/{submission}"), "").send().await.unwrap();
        assert_eq!((answer.status().as_u16(), &*answer.text().await.unwrap()), (200, "{}"));
    }
}

#[tokio::test]
async fn trap_07_every_field_is_sent_in_every_state_of_a_room() {
    let server = TestServer::classic().await;
    let swagger = server.get(SWAGGER).await;
    let ada = server.user("ada").await;
    let room = server.room(&format!("uid={ada}&userCount=1&roundCount=1&manuallyStart=1")).await;
    for state in [1, 0, 2] {
        for route in ["State", "TodayGoldenList", "TodayNumbers", "TodayScore", "History", "User"] {
            let schema = &swagger["paths"][format!("/api/{route}")]["get"]["responses"]["200"]["schema"];
            assert_fits(&server.api(&format!("{route}?uid={ada}&roomid={room}")).await, schema, &swagger);
        }
        assert_eq!(server.state(&ada, room).await["state"], state);
        match state {
            1 => drop(server.api(&format!("StartGame?uid={ada}&roomid={room}")).await),
            0 => server.play(&ada, room, "n1=5").await,
            _ => {}
        }
    }
}

#[tokio::test]
async fn trap_08_sleeping_for_left_time_always_outlasts_the_round() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let room = server.room("").await;
    let left = async || server.state(&ada, room).await["leftTime"].as_u64().unwrap();
    let began = std::time::Instant::now();
    server.retime(room, 500_900).await;
    let seconds = left().await;
    assert!(seconds <= 501 && seconds as f64 >= 500.9 - began.elapsed().as_secs_f64(), "{seconds}");
    let answer = server.build("GET", "/api/State", "").send().await.unwrap();
    assert_eq!(answer.headers()["connection"], "close", "no connection may time out under a sleeping bot");
    server.retime(room, 20).await;
    assert_eq!(left().await, 1);
    server.order(room, "POST", "/stop", Value::Null).await;
    assert_eq!(left().await, 1);
}

#[tokio::test]
async fn trap_09_case_does_not_matter_and_empty_values_are_absent() {
    let server = TestServer::classic().await;
    let ada = server.get("/API/newuser/?NICKNAME=ada").await;
    let uid = text(&ada["userId"]).to_uppercase();
    let state = server.get(&format!("/api/state?UID={uid}&roomid=")).await;
    assert_eq!((&state["nickName"], &state["userId"], &state["roomId"]), (&json!("ada"), &ada["userId"], &json!(0)));
    server.play(&uid, server.room("numbers=&userCount=").await, "N1=5&n2=&token=").await;
}

#[tokio::test]
async fn trap_10_the_desktop_client_needs_no_uid_to_begin() {
    let server = TestServer::classic().await;
    let uid = text(&server.api("State").await["userId"]);
    let room = server.room("userCount=2&manuallyStart=1").await;
    server.api(&format!("StartGame?uid={uid}&roomid={room}")).await;
    server.api(&format!("NickName?uid={uid}&nickname=ada")).await;
    server.play(&uid, room, "n1=5").await;
    let mut native = server.join(json!({"league": format!("room-{room}"), "name": "bob"})).await;
    native.play(7.0).await;
    native.until("result").await;
    let history = server.api(&format!("History?roomid={room}")).await;
    let players = history["rounds"][0]["userNumbers"].as_array().unwrap().iter();
    let seen = players.map(|player| json!([history["nickNames"][text(&player["userId"])], player["slaveNumber"]]));
    assert_eq!(seen.collect::<Value>(), json!([["ada", 0.0], ["bob", 0.0]]));
}

#[tokio::test]
async fn trap_11_numbers_and_nicknames_are_read_as_bots_write_them() {
    let server = TestServer::classic().await;
    let ada = server.user("AI+Player+1").await;
    let room = server.room("userCount=1").await;
    assert_eq!(server.api(&format!("User?uid={ada}")).await["nickName"], "AI Player 1");
    for numbers in ["n1=50&n2=0", "n1=1e-07&n2=None", "n1=1E-07", "n1=5e-324", "n1=1.5e+01"] {
        server.play(&ada, room, numbers).await;
    }
    let played = server.api(&format!("TodayNumbers?roomid={room}")).await;
    assert_eq!(column(&played["numberList"], "number1"), json!([50.0, 1e-7, 1e-7, 5e-324, 15.0]));
}

#[tokio::test]
async fn trap_12_a_body_may_be_empty_with_any_label_or_a_form() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    for (label, query, body) in [
        ("application/json", format!("uid={ada}&nickName=a+b"), String::new()),
        ("text/plain", format!("uid={ada}&nickName=a+b"), String::new()),
        ("application/x-www-form-urlencoded", String::new(), format!("userId={ada}&nickName=a+b")),
    ] {
        let request = server.build("POST", &format!("/api/NickName?{query}"), "").header("content-type", label);
        let answer: Value = request.body(body).send().await.unwrap().json().await.unwrap();
        assert_eq!(answer, json!({"userId": ada, "nickName": "a b"}));
    }
}

#[tokio::test]
async fn trap_13_a_cached_id_works_after_a_restart_and_after_a_move() {
    let server = TestServer::classic().await;
    let users = [server.api("NewUser?nickName=ada").await, server.api("NewUser").await];
    let from_elsewhere = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
    assert_eq!(server.refused(&format!("User?uid={from_elsewhere}")).await, "Invalid uid");
    assert_eq!(server.state(from_elsewhere, 0).await["userId"], from_elsewhere);
    let server = server.restart().await;
    for user in users {
        assert_eq!(server.api(&format!("User?uid={}", text(&user["userId"]))).await, user);
    }
    server.api(&format!("User?uid={from_elsewhere}")).await;
    server.play(from_elsewhere, server.room("").await, "n1=5").await;
}

#[tokio::test]
async fn trap_14_a_secret_may_be_signed_with_its_files_line_end() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let room = server.token_room(1).await;
    for secret in ["secret-0", "secret-0\n", "secret-0\r\n", "\u{feff}secret-0\n"] {
        server.api(&server.signed_submission(&ada, room, secret).await).await;
    }
    let rid = text(&server.state(&ada, room).await["roundId"]);
    let escaped: String = url::form_urlencoded::byte_serialize(signature(&ada, &rid, "secret-0").as_bytes()).collect();
    server.api(&format!("Submit?uid={ada}&rid={rid}&n1=5&token={escaped}")).await;
    assert_eq!(server.state(&ada, room).await["finishedRoundCount"], 5);
}

#[tokio::test]
async fn trap_15_a_bot_finds_its_score_by_its_id_without_sending_it() {
    let server = TestServer::classic().await;
    let ada = server.user("ada").await;
    let bob = server.user("bob").await;
    let room = server.room("userCount=2").await;
    server.play(&ada, room, "n1=90").await;
    server.play(&bob, room, "n1=10").await;
    let last = &server.api(&format!("History?roomid={room}&count=1")).await["rounds"][0]["userNumbers"];
    assert_eq!((column(last, "userId"), column(last, "score")), (json!([ada, bob]), json!([-2, 2])));
    let scores = server.api(&format!("TodayScore?roomid={room}")).await;
    assert_eq!(column(&scores["scoreList"], "userId"), json!([bob, ada]));
}

#[tokio::test]
async fn trap_16_one_file_serves_the_earliest_demo_too() {
    let swagger = TestServer::classic().await.get(SWAGGER).await;
    let earliest = operations(&swagger).into_iter().filter(|(.., operation)| operation["tags"] == json!(["Default"]));
    assert_eq!(
        earliest
            .map(|(path, _, operation)| format!("{path} {}", text(&operation["operationId"])))
            .collect::<HashSet<_>>(),
        [
            "/api/newuser Default_NewUser",
            "/api/state Default_GetState",
            "/api/todaygoldenlist Default_GetTodayGoldenList",
            "/api/submit Default_Submit"
        ]
        .map(String::from)
        .into()
    );
}
