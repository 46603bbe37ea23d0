//! `/openapi.json` is true to the routes, and `/docs` needs no internet.

use serde_json::Value;

use crate::support::{ADMIN, TestServer};

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Object(fields) => {
            fields.values().flat_map(references).chain(fields.get("$ref").and_then(Value::as_str)).collect()
        }
        Value::Array(items) => items.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

#[tokio::test]
async fn every_documented_route_exists_and_every_schema_is_defined() {
    let server = TestServer::start().await;
    let api = server.get("/openapi.json").await;
    for reference in references(&api) {
        assert!(api.pointer(&reference[1..]).is_some(), "{reference} is not defined");
    }
    let mut ids = std::collections::HashSet::new();
    for (path, item) in api["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            assert!(operation["summary"].is_string() && ids.insert(&operation["operationId"]), "{method} {path}");
            let path = path.replace("{id}", "main").replace("{seat}", "0");
            let answer = server.request(&method.to_uppercase(), &path, ADMIN, Value::Null).await.1;
            let message = answer["message"].as_str().unwrap_or_default();
            assert!(!message.contains("no route") && !message.contains("does not take"), "{method} {path}: {message}");
        }
    }
    assert!(ids.len() > 25);
}

#[tokio::test]
async fn the_docs_page_loads_nothing_from_outside() {
    let server = TestServer::start().await;
    let (page, setup) =
        (server.get("/docs").await.to_string(), server.get("/docs/swagger-initializer.js").await.to_string());
    assert!(page.contains("swagger-ui") && !page.contains("https://"), "{page}");
    assert!(setup.contains("/openapi.json") && setup.contains(r#"validatorUrl\": \"none"#), "{setup}");
}
