//! Who can see and do what. Routes come from `/openapi.json`, so a new one is covered as soon as it exists.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use super::{class::join, websocket};
use crate::support::{ADMIN, Line, Served};

/// Ada's and Bob's numbers in the open round.
const NUMBERS: [f64; 2] = [73.190457, 21.846093];
/// The routes that change something and are not the organiser's.
const PLAYERS_MAY: [&str; 5] = [
    "/v1/leagues/{id}/players",
    "/v1/leagues/{id}/submissions",
    "/v1/leagues/{id}/passes",
    "/v1/replays",
    "/v1/debriefs",
];

struct Route {
    method: String,
    template: String,
    /// Names of the tokens that open it; none if it is public.
    tokens: Vec<String>,
    is_stream: bool,
}

impl Route {
    /// Its address for the league `class` or the contest `cup`, and Ada's seat, with whatever any route's query needs.
    fn path(&self, query: &str) -> String {
        let values = [("contests/{id}", "contests/cup"), ("{id}", "class"), ("{seat}", "0"), ("{heat}", "1")];
        let values = values.into_iter().chain([
            ("{language}", "python"),
            ("{name}", "eve"),
            ("{version}", "1"),
            ("{uid}", "none"),
        ]);
        let values = values.chain([("{student}", "0"), ("{team}", "0")]);
        let values = values.chain(["{league}", "{lease}", "{sha256}"].map(|parameter| (parameter, "class")));
        let path = values.fold(self.template.clone(), |path, (parameter, value)| path.replace(parameter, value));
        assert!(!path.contains('{'), "give the walk a value for the parameter in {path}");
        format!("{path}?wait_ms=0&leagues=class&confirm=class&marks=true&seat=0&{query}")
    }
}

fn routes(server: &Served) -> Vec<Route> {
    let api = server.get("/openapi.json");
    let mut routes = Vec::new();
    for (template, operations) in api["paths"].as_object().expect("paths") {
        for (method, operation) in operations.as_object().expect("operations") {
            let schemes = operation["security"].as_array().into_iter().flatten().filter_map(Value::as_object);
            routes.push(Route {
                method: method.to_uppercase(),
                template: template.clone(),
                tokens: schemes.flat_map(|scheme| scheme.keys().cloned()).collect(),
                is_stream: operation["responses"].get("101").is_some(),
            });
        }
    }
    assert!(routes.len() > 30);
    routes
}

/// A league whose round 2 is open, with a wildcard, and with all numbers in but Eve's.
struct Scene {
    server: Served,
    code: String,
    tokens: [String; 3],
    lines: [Line; 3],
}

impl Scene {
    fn new() -> Self {
        let mut server = Served::on_sqlite();
        server.env.push(("RUST_LOG", "trace"));
        server.restart();
        let settings = json!({"id": "class", "entry": "code", "wildcard": 1, "pace_ms": 0, "deadline_ms": 600_000});
        let code = server.create(settings)["code"].as_str().expect("a code").to_owned();
        let mut lines = [(); 3].map(|()| Line::connect(&server));
        let tokens = [(0, "ada"), (1, "bob"), (2, "eve")].map(|(seat, name)| {
            lines[seat].send(json!({"type": "join", "league": "class", "name": name, "code": code}));
            lines[seat].until("welcome")["token"].as_str().expect("a token").to_owned()
        });
        server.call("POST", "/v1/contests", json!({"id": "cup", "from": "class"}));
        server.call("POST", "/v1/leagues/class/start", Value::Null);
        lines.iter_mut().for_each(|line| line.send(json!({"type": "submit", "round": 1, "number": 50})));
        for (line, number) in lines.iter_mut().zip(NUMBERS) {
            line.until("result");
            line.send(json!({"type": "submit", "round": 2, "number": number}));
            line.until("accepted");
        }
        Self { server, code, tokens, lines }
    }

    /// All that the bearer of `token` can read, by route.
    fn read_everything(&self, token: Option<&str>) -> Vec<(String, String)> {
        let queries = ["", "after=0", "after=1", "after=2", "format=jsonl", "format=csv", "format=classic"];
        let mut seen = Vec::new();
        for route in routes(&self.server).iter().filter(|route| route.method == "GET" && !route.is_stream) {
            // A starter is large, and knows no league.
            for query in &queries[..if route.template.contains("{id}") { queries.len() } else { 1 }] {
                let path = route.path(query);
                seen.push((path.clone(), self.server.request_as(token, "GET", &path, &Value::Null).1.to_string()));
            }
        }
        for page in ["/", "/organiser", "/leagues/class", "/leagues/class/players/0", "/docs/", "/openapi.json"] {
            seen.push((page.to_owned(), self.server.request_as(token, "GET", page, &Value::Null).1.to_string()));
        }
        seen
    }

    /// All that the streams tell Eve, who also probes with every kind of wrong message.
    fn listen_everywhere(&self) -> Vec<(String, String)> {
        let probes = [
            json!({"type": "join", "league": "class", "token": self.tokens[2], "after": 0}),
            json!({"type": "submit", "round": 1, "number": 1}),
            json!({"type": "submit", "round": 2, "number": 0}),
            json!({"type": "submit", "round": 3, "number": 1}),
            json!({"type": "join", "league": "class", "name": "ada", "code": self.code}),
        ];
        let until_the_last_refusal = |next: &mut dyn FnMut() -> Value| {
            let mut heard = String::new();
            while !heard.contains("name_taken") {
                heard += &next().to_string();
            }
            heard
        };
        let mut line = Line::connect(&self.server);
        probes.iter().for_each(|probe| line.send(probe.clone()));
        let mut seen = vec![("TCP".to_owned(), until_the_last_refusal(&mut || line.next().expect("a message")))];
        for route in routes(&self.server).into_iter().filter(|route| route.is_stream) {
            let mut socket = websocket::open(&self.server, &route.path(""));
            let heard = if route.template == "/v1/ws" {
                probes.iter().for_each(|probe| socket.send(probe.to_string().into()).expect("it is sent"));
                until_the_last_refusal(&mut || websocket::next(&mut socket))
            } else {
                websocket::next(&mut socket).to_string()
            };
            seen.push((route.template, heard));
        }
        seen
    }
}

/// Every number with a fraction that a text holds.
fn fractions(text: &str) -> impl Iterator<Item = f64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|word| word.contains('.')).flat_map(str::parse)
}

#[test]
fn no_route_or_stream_shows_an_open_rounds_number_or_anothers_token() {
    let scene = Scene::new();
    let eve = Some(&*scene.tokens[2]);
    let public = [scene.read_everything(None), scene.read_everything(eve), scene.listen_everywhere()].concat();
    let organisers = scene.read_everything(Some(ADMIN));

    // The wildcard can be looked for only once it is known.
    let submission = json!({"round": 2, "number": 50});
    assert_eq!(scene.server.request_as(eve, "POST", "/v1/leagues/class/submissions", &submission).0, 200);
    let closed = scene.server.get("/v1/leagues/class/rounds?after=1");
    let wildcard = closed["results"][0]["wildcard"].as_f64().unwrap();
    let sum = NUMBERS[0] + NUMBERS[1];
    let means = [NUMBERS[0], NUMBERS[1], wildcard, sum, sum / 2.0, (sum + wildcard) / 3.0];
    let is_secret = |x: &f64| means.iter().any(|mean| (x - mean).abs() < 1e-6 || (x - 0.618 * mean).abs() < 1e-6);
    assert_eq!(fractions(&closed.to_string()).filter(is_secret).count(), 3, "the search finds what is there");

    for (route, text) in public.iter().chain(&organisers) {
        assert_eq!(fractions(text).find(is_secret), None, "{route} shows the open round");
        assert!(![&scene.tokens[0], &scene.tokens[1], ADMIN].iter().any(|token| text.contains(token)), "{route}");
    }
    assert_eq!(public.iter().find(|(_, text)| text.contains(&scene.code)), None, "the join code is public");
}

#[test]
fn every_organisers_route_refuses_a_player() {
    let mut scene = Scene::new();
    let state = |server: &Served| ["", "/class/roster", "/class/log"].map(|it| server.get(&format!("/v1/leagues{it}")));
    let before = state(&scene.server);
    let mut open_to_players = BTreeSet::new();
    for route in routes(&scene.server) {
        if route.tokens.iter().any(|token| token == "organiser" || token == "runner") {
            // Eve is a player, but not the one in the path's seat.
            for token in [None, Some(&*scene.tokens[2]), Some(&scene.code), Some(&ADMIN[1..]), Some("")] {
                let body = json!({"id": "mine", "name": "mallory", "pace_ms": 1});
                let (status, answer) = scene.server.request_as(token, &route.method, &route.path(""), &body);
                // So many wrong tokens from one address pass their rate, which changes the refusal's code.
                let is_throttled = status == 429 && answer.to_string().contains("Too many wrong codes or tokens");
                let is_refused = status == 401 && answer["code"] == "unauthorized";
                assert!(is_refused || is_throttled, "{}: {answer}", route.template);
            }
        } else if route.method != "GET" {
            open_to_players.insert(route.template);
        }
    }
    assert_eq!(open_to_players, PLAYERS_MAY.map(String::from).into(), "a route that changes things is not guarded");
    assert_eq!(state(&scene.server), before);
    scene.lines[2].send(json!({"type": "submit", "round": 2, "number": 50}));
    assert_eq!(scene.lines[0].until("result")["round"], 2);
}

#[test]
fn no_token_reaches_the_log_the_database_or_a_backup() {
    let mut scene = Scene::new();
    let server = &scene.server;
    let chosen = "a-token-that-the-client-chose-for-itself";
    server.request_as(None, "POST", "/v1/leagues/main/players", &json!({"name": "cy", "token": chosen}));
    server.request_as(Some(chosen), "POST", "/v1/leagues/class/submissions", &json!({"round": 2, "number": 1}));
    let reissued = server.call("POST", "/v1/leagues/class/players/1/token", Value::Null)["token"].clone();
    let assistant = server.call("POST", "/v1/assistants", json!({"name": "fay"}))["token"].clone();
    let practice = join(server, "practice", "di").1["token"].clone();
    server.call("POST", "/v1/leagues/class/again", json!({"id": "again"}));
    scene.read_everything(Some(&scene.tokens[0]));
    scene.listen_everywhere();
    assert!(server.home.run(&["backup"]).status.success());
    scene.server.process.kill();

    let mut tokens =
        vec![ADMIN, chosen, assistant.as_str().unwrap(), reissued.as_str().unwrap(), practice.as_str().unwrap()];
    tokens.extend(scene.tokens.iter().map(String::as_str));
    assert!(scene.server.process.output().contains("TRACE"), "the log is as talkative as it can be");
    assert_eq!(fractions(&scene.server.process.output()).find(|x| NUMBERS.contains(x)), None, "a number is logged");
    for file in fs::read_dir(scene.server.home.path()).unwrap().map(|entry| entry.unwrap().path()) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert_eq!(tokens.iter().find(|token| text.contains(**token)), None, "in {}", file.display());
    }
}

#[test]
fn guessing_is_throttled_while_the_right_code_still_gets_in() {
    let server = Served::start(&[]);
    let code = server.create(json!({"id": "class", "entry": "code"}))["code"].clone();
    let enter =
        |code| server.request_as(None, "POST", "/v1/leagues/class/players", &json!({"name": "a", "code": code}));
    assert_eq!((0..100_000).map(|_| enter(json!("AAAAAAAA")).0).find(|&status| status != 401), Some(429));
    assert_eq!(enter(code).0, 200);
}
