//! A database that is damaged under a running server.

use serde_json::{Value, json};

use crate::{
    database::execute,
    support::{Served, eventually},
};

#[test]
fn a_league_that_cannot_reload_is_named_in_the_log_and_by_the_health_check() {
    let server = Served::on_sqlite();
    let url = format!("sqlite:{}", server.home.path().join("leagues.db").display());
    server.create(json!({"id": "torn", "rounds": 3, "pace_ms": 0, "bots": ["random:count=2"]}));
    // Round 1 cannot be stored over this row, so the league has to reload, and then cannot read the row.
    execute(&url, "INSERT INTO rounds SELECT league, 1, 0, 'x', 'x' FROM leagues WHERE id = 'torn'").unwrap();
    server.request("POST", "/v1/leagues/torn/start", &Value::Null);

    let health = || server.request("GET", "/healthz", &Value::Null);
    let is_named = |(status, answer): (u16, Value)| status == 503 && answer.to_string().contains("torn");
    eventually("the health check", || is_named(health()).then_some(()));
    eventually("the log", || server.process.output().contains("a league is damaged").then_some(()));
    server.create(json!({"id": "sound"}));

    execute(&url, "DELETE FROM rounds WHERE body = 'x'").unwrap();
    eventually("the end", || (server.get("/v1/leagues/torn")["state"] == "finished").then_some(()));
    assert_eq!(health().0, 200);
}
