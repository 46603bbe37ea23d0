//! What this version's fixtures are made of. Add to it whatever a release stores or says for the first time.

use serde_json::{Value, json};

use super::transcript::Conversation;
use crate::support::{ADMIN, Line, Served, eventually};

pub(super) const ADA: &str = "the-token-that-ada-chose-for-herself";
pub(super) const BOB: &str = "the-token-that-bob-chose-for-himself";
const NOTHING: Value = Value::Null;

fn submit(round: u64, numbers: Value) -> Value {
    json!({"type": "submit", "round": round, "numbers": numbers})
}

/// The league `class`, in which Ada plays over TCP and Bob over HTTP. It ends with Ada's numbers in round 3.
pub(super) fn begin_class(talk: &mut Conversation) {
    let settings = json!({
        "id": "class", "rounds": 3, "numbers": 2, "scoring": "classic", "bots": ["constant"],
        "pace_ms": 0, "deadline_ms": 600_000, "patience_ms": 600_000,
    });
    talk.ask(None, "POST /v1/leagues", settings.clone());
    talk.ask(Some(ADMIN), "POST /v1/leagues", json!({"id": "class", "round": 3}));
    talk.ask(Some(ADMIN), "POST /v1/leagues", settings);
    talk.send("ada", json!({"type": "join", "league": "class", "name": "Ada 李", "token": ADA}));
    talk.hear("ada", "welcome");
    talk.ask(None, "POST /v1/leagues/class/players", json!({"name": "ADA 李"}));
    talk.ask(None, "POST /v1/leagues/class/players", json!({"name": "bob", "token": BOB}));
    talk.send("ada", submit(1, json!([10, 20])));
    talk.hear("ada", "error");
    talk.ask(Some(ADMIN), "POST /v1/leagues/class/start", NOTHING);
    talk.hear("ada", "state");

    talk.hear("ada", "round");
    for (numbers, answer) in
        [(json!(["12,5", 1]), "error"), (json!([1e-20, "99.5"]), "accepted"), (json!([1, 2]), "error")]
    {
        talk.send("ada", submit(1, numbers));
        talk.hear("ada", answer);
    }
    talk.ask(Some(BOB), "GET /v1/leagues/class/next", NOTHING);
    talk.ask(Some(BOB), "POST /v1/leagues/class/submissions", submit(1, json!([30, 0.1])));
    talk.hear("ada", "result");

    talk.hear("ada", "round");
    talk.send("ada", json!({"type": "pass", "round": 2}));
    talk.ask(Some(BOB), "POST /v1/leagues/class/submissions", submit(2, json!([25, 26])));
    talk.hear("ada", "result");

    talk.hear("ada", "round");
    for (round, answer) in [(2, "error"), (4, "error"), (3, "accepted")] {
        talk.send("ada", submit(round, json!([7.25, 60])));
        talk.hear("ada", answer);
    }
}

/// Ada returns on a new connection and catches up, and Bob's numbers end the league.
pub(super) fn finish_class(talk: &mut Conversation) {
    talk.send("ada again", json!({"type": "join", "league": "class", "token": ADA, "after": 0, "detail": "summary"}));
    ["welcome", "result", "result"].into_iter().for_each(|kind| drop(talk.hear("ada again", kind)));
    talk.ask(Some(BOB), "GET /v1/leagues/class/next?after=1", NOTHING);
    talk.ask(Some(BOB), "POST /v1/leagues/class/submissions", submit(3, json!([18, 19])));
    ["result", "finished"].into_iter().for_each(|kind| drop(talk.hear("ada again", kind)));
    let exports = ["jsonl", "csv", "classic"].map(|format| format!("/export?format={format}"));
    for route in ["", "/rankings", "/rounds", "/players/1/receipts"].into_iter().chain(exports.iter().map(|it| &**it)) {
        talk.ask(Some(ADA), &format!("GET /v1/leagues/class{route}"), NOTHING);
    }
}

/// Stores one of everything that `class` lacks, and returns the requests that show it.
pub(super) fn store_the_rest(server: &Served) -> Vec<String> {
    let bots = ["two-stage", "random:count=2"];
    server.create(json!({"id": "long", "rounds": 260, "pace_ms": 0, "wildcard": 0.5, "bots": bots}));
    server.call("POST", "/v1/leagues/long/start", NOTHING);

    server.create(json!({"id": "closed", "entry": "code", "deadline_ms": 600_000}));
    // The body is one JSON string, which is also one quoted cell of a class list.
    server.call("POST", "/v1/leagues/closed/roster", json!("Ada Lovelace"));
    server.call("POST", "/v1/leagues/closed/players", json!({"name": "bob"}));
    server.call("PATCH", "/v1/leagues/closed/players/0", json!({"name": "countess"}));
    server.call("DELETE", "/v1/leagues/closed/players/1", NOTHING);
    ["start", "pause"]
        .iter()
        .for_each(|order| drop(server.call("POST", &format!("/v1/leagues/closed/{order}"), NOTHING)));

    let practice = server.call("POST", "/v1/leagues/practice/players", json!({"name": "cy"}));
    let user = server.get("/api/NewUser?nickName=di");
    server.call("POST", "/v1/rooms", json!({"id": "final", "numbers": 2, "rounds": 400, "teams": [{"name": "red"}]}));
    eventually("the long league", || (server.get("/v1/leagues/long")["state"] == "finished").then_some(()));

    store_a_contest(server);
    let of_course = store_a_course(server);

    let routes = ["long", "long/rankings", "long/rounds?after=254", "closed", "closed/roster", "closed/log", "class"];
    let routes = routes.into_iter().chain(["final", "final/roster"]).chain(practice["league"]["id"].as_str());
    let nickname = format!("GET /api/User?uid={}", user["userId"].as_str().expect("an id"));
    let of_contest = ["/rankings", "/leagues", "/roster", "/log", "/players/0/receipts", "/export"];
    let of_contest = of_contest.map(|route| format!("GET /v1/contests/cup{route}"));
    let routes = routes.map(|route| format!("GET /v1/leagues/{route}")).chain(of_contest).chain(of_course);
    routes.chain([nickname, "GET /v1/assistants".to_owned()]).collect()
}

/// A paused contest with one closed heat and an excuse, which an assistant has made.
fn store_a_contest(server: &Served) {
    let assistant = server.call("POST", "/v1/assistants", json!({"name": "Eve"}));
    let league = json!({"rounds": 1, "deadline_ms": 600_000, "patience_ms": 600_000});
    server.call("POST", "/v1/contests", json!({"id": "cup", "heats": 3, "league": league}));
    let entrant = server.call("POST", "/v1/contests/cup/players", json!({"name": "fay", "student_id": "007"}));
    server.call("POST", "/v1/contests/cup/start", NOTHING);
    let mut line = Line::connect(server);
    line.send(json!({"type": "join", "league": "cup", "token": entrant["token"]}));
    line.until("round");
    line.send(submit(1, json!([20])));
    eventually("the first heat", || (server.get("/v1/contests/cup")["played"] == 1).then_some(()));
    server.call("POST", "/v1/contests/cup/pause", NOTHING);
    let excuse = json!({"reason": "ill"});
    let token = assistant["token"].as_str();
    assert_eq!(server.request_as(token, "PUT", "/v1/contests/cup/players/0/excuses/2", &excuse).0, 200);
}

/// A course with a team, a removed student, a league for one section, and a hosted contest with a hand-in.
fn store_a_course(server: &Served) -> Vec<String> {
    server.call("POST", "/v1/courses", json!({"id": "term"}));
    let students = [
        json!({"real_name": "Gil Ash", "student_id": "008", "section": "A", "team": "Owls"}),
        json!({"real_name": "Hal Birch", "student_id": "009", "section": "A", "team": "Owls"}),
        json!({"real_name": "Ivy Cole", "student_id": "010", "section": "B", "name": "ivy"}),
    ];
    for student in students {
        server.call("POST", "/v1/courses/term/students", student);
    }
    server.create(json!({"id": "lesson", "course": "term", "section": "B"}));
    server.call("POST", "/v1/contests", json!({"id": "exam", "course": "term", "play": "hosted"}));
    // The body is one JSON string, which is also a Python program.
    server.call("PUT", "/v1/contests/exam/players/0/code?filename=bot.py", json!("a bot"));
    server.call("PATCH", "/v1/courses/term/students/1", json!({"removed": true}));

    let routes = ["courses/term/students", "courses/term/log", "leagues/lesson/roster", "contests/exam/players/0/code"];
    Vec::from(routes.map(|route| format!("GET /v1/{route}")))
}
