//! The classic API.

mod past;
mod rooms;
mod traps;
mod trust;
mod upkeep;

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::time::{sleep, timeout};

use crate::support::{ADMIN, PATIENCE, TestServer};

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}

/// One field of each object in a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array().expect("a list").iter().map(|item| item[field].clone()).collect()
}

fn signature(uid: &str, rid: &str, secret: &str) -> String {
    BASE64_STANDARD.encode(Sha256::digest(format!("{uid}{rid}{secret}")))
}

/// A call is a route and its query, as in `State?roomid=1`.
impl TestServer {
    async fn classic() -> Self {
        Self::start_with(|config| config.classic = true).await
    }

    async fn try_api(&self, call: &str) -> (u16, Value) {
        let method = if call.starts_with("Submit") || call.starts_with("NickName") { "POST" } else { "GET" };
        self.request(method, &format!("/api/{call}"), "", Value::Null).await
    }

    async fn api(&self, call: &str) -> Value {
        let (status, answer) = self.try_api(call).await;
        assert_eq!(status, 200, "{call}: {answer}");
        answer
    }

    /// The message of a call that must be refused.
    async fn refused(&self, call: &str) -> String {
        let (status, answer) = self.try_api(call).await;
        assert_eq!(status, 400, "{call}: {answer}");
        text(&answer["message"])
    }

    async fn user(&self, nickname: &str) -> String {
        text(&self.api(&format!("NewUser?nickName={nickname}")).await["userId"])
    }

    /// A room whose deadline no test reaches.
    async fn room(&self, query: &str) -> u64 {
        let room = self.api(&format!("NewRoom?{query}")).await["roomId"].as_u64().expect("a number");
        self.retime(room, 600_000).await;
        room
    }

    /// A started room whose teams have the secrets `secret-0`, `secret-1` and so on.
    async fn token_room(&self, teams: usize) -> u64 {
        let team = |team| json!({"name": format!("team {team}"), "secret": format!("secret-{team}")});
        let body = json!({"duration": 200, "teams": (0..teams).map(team).collect::<Value>()});
        let room = self.call("POST", "/v1/rooms", ADMIN, body).await["room"].as_u64().expect("a number");
        self.order(room, "POST", "/start", Value::Null).await;
        room
    }

    async fn order(&self, room: u64, method: &str, route: &str, body: Value) -> Value {
        self.call(method, &format!("/v1/leagues/room-{room}{route}"), ADMIN, body).await
    }

    async fn retime(&self, room: u64, deadline_ms: u64) {
        self.order(room, "PATCH", "", json!({"deadline_ms": deadline_ms})).await;
    }

    async fn state(&self, uid: &str, room: u64) -> Value {
        self.api(&format!("State?uid={uid}&roomid={room}")).await
    }

    /// A call of Submit for the room's open round.
    async fn submission(&self, uid: &str, room: u64, numbers: &str) -> String {
        format!("Submit?uid={uid}&rid={}&{numbers}", text(&self.state(uid, room).await["roundId"]))
    }

    async fn signed_submission(&self, uid: &str, room: u64, secret: &str) -> String {
        let rid = text(&self.state(uid, room).await["roundId"]);
        format!("Submit?uid={uid}&rid={rid}&n1=5&token={}", signature(uid, &rid, secret))
    }

    async fn play(&self, uid: &str, room: u64, numbers: &str) {
        assert_eq!(self.api(&self.submission(uid, room, numbers).await).await, json!({}));
    }

    /// Lets the clock close the open round, which someone must have entered.
    async fn run_out_the_clock(&self, room: u64) {
        let path = format!("/v1/leagues/room-{room}");
        let played = self.get(&path).await["played"].clone();
        self.retime(room, 100).await;
        let closed = async {
            while self.get(&path).await["played"] == played {
                sleep(Duration::from_millis(10)).await;
            }
        };
        timeout(PATIENCE, closed).await.expect("the round closes");
        self.retime(room, 600_000).await;
    }
}
