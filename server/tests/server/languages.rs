//! Each person gets her own language.

use serde_json::{Value, json};

use crate::{
    cup::{CUP, Cup},
    support::{ADMIN, TestServer},
};

async fn in_chinese(server: &TestServer, method: &str, path: &str, token: &str, body: &str) -> Value {
    let request = server.build(method, path, token).header("accept-language", "zh").body(body.to_owned());
    request.send().await.expect("an answer").json().await.unwrap_or_default()
}

fn is_chinese(message: &Value) -> bool {
    message.as_str().expect("a sentence").contains(['。', '，', '：'])
}

#[tokio::test]
async fn the_switch_overrides_the_browser_and_without_either_it_is_english() {
    let server = TestServer::start().await;
    for (accepted, cookie, tag) in [
        ("", "", "en"),
        ("zh-CN,zh;q=0.9", "", "zh"),
        ("zh-CN", "other=1; gnumber_lang=en", "en"),
        ("en-US", "gnumber_lang=zh", "zh"),
        ("zh", "gnumber_lang=tlh", "zh"),
    ] {
        let get =
            |path| server.build("GET", path, "").header("accept-language", accepted).header("cookie", cookie).send();
        let shell = get("/").await.unwrap().text().await.unwrap();
        assert!(shell.contains(&format!("<html lang=\"{tag}\">")), "{accepted} {cookie}");
        let catalogue: Value = get("/assets/locale.json").await.unwrap().json().await.unwrap();
        assert_eq!(catalogue["tag"], tag);
        assert!(catalogue["choices"].as_array().unwrap().contains(&json!({"tag": "zh", "name": "中文"})));
        let refusal: Value = get("/assets/nothing").await.unwrap().json().await.unwrap();
        assert_eq!(refusal["code"], "not_found");
        assert_eq!(is_chinese(&refusal["message"]), tag == "zh", "{refusal}");
    }
}

#[tokio::test]
async fn every_route_refuses_in_chinese() {
    let server = TestServer::start().await;
    let api = server.get("/openapi.json").await;
    let mut refusals = 0;
    for (path, item) in api["paths"].as_object().unwrap() {
        for method in item.as_object().unwrap().keys() {
            let path = path.replace("{id}", "nothing").replace("{seat}", "0");
            let answer = in_chinese(&server, &method.to_uppercase(), &path, ADMIN, "{").await;
            if answer["type"] == "error" {
                assert!(is_chinese(&answer["message"]), "{method} {path}: {answer}");
                refusals += 1;
            }
        }
    }
    assert!(refusals > 50);
}

#[tokio::test]
async fn a_join_chooses_the_language_of_its_own_connection() {
    let server = TestServer::start().await;
    server.create(json!({})).await;
    let mut chinese = server.join(json!({"name": "李雷", "lang": "zh"})).await;
    let mut english = server.join(json!({"name": "ada"})).await;
    server.organise("POST", "/start", Value::Null).await;
    chinese.play(200.0).await;
    english.play(200.0).await;
    assert!(is_chinese(&chinese.until("error").await["message"]));
    assert!(!is_chinese(&english.until("error").await["message"]));

    let taken = server.request("POST", "/v1/leagues/class/players", "", json!({"name": "ada", "lang": "zh"})).await.1;
    assert!(taken["message"].as_str().unwrap().starts_with("名字“ada”在这场联赛里已有人使用。"), "{taken}");
}

#[tokio::test]
async fn the_log_is_worded_when_it_is_read_and_an_old_row_stays_as_it_is() {
    let server = TestServer::start().await;
    server.create(json!({})).await;
    let imported = in_chinese(&server, "POST", "/v1/leagues/class/roster", ADMIN, "李雷\n韩梅梅\n").await;
    assert!(is_chinese(&imported["notes"][0]), "{imported}");
    server.organise("POST", "/stop", Value::Null).await;
    let old_row = r#"{"time":"2026-01-01T00:00:00Z","played":0,"action":"create"}"#;
    let server = server.restart_after(&format!("UPDATE actions SET body = '{old_row}' WHERE number = 1")).await;

    let actions =
        |log: Value| Value::from_iter(log["entries"].as_array().unwrap().iter().map(|row| row["action"].clone()));
    let chinese = actions(in_chinese(&server, "GET", "/v1/leagues/class/log", ADMIN, "").await);
    assert_eq!(chinese, json!(["create", "导入 2 名学生，其中 2 名是新增的", "结束"]));
    let english = actions(server.organise("GET", "/log", Value::Null).await);
    assert_eq!(english, json!(["create", "import 2 students, 2 of them new", "stop"]));
}

#[tokio::test]
async fn a_hand_ins_problem_is_worded_when_it_is_read() {
    let cup = Cup::new(1, Value::Null).await;
    let code = format!("{CUP}/players/0/code");
    cup.server.call("PUT", &format!("{code}?filename=bot.ipynb"), ADMIN, json!({})).await;
    let server = cup.server.restart().await;
    let problem = in_chinese(&server, "GET", &code, ADMIN, "").await["problem"].take();
    assert_eq!(problem, "“bot.ipynb”里没有机器人。Jupyter Notebook 文件不能参赛。请把代码保存为 bot.py。");
    let english = server.call("GET", &code, ADMIN, Value::Null).await["problem"].take();
    assert!(english.as_str().unwrap().contains("A notebook cannot play."), "{english}");
}
