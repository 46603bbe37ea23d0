//! Each person gets her own language.

use serde_json::{Value, json};

use crate::support::TestServer;

fn is_chinese(message: &Value) -> bool {
    message.as_str().expect("a sentence").contains('。')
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
