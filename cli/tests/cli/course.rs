//! `gnumber course`, and the leagues and contests of a course, against a real server.

use std::{
    fs,
    io::{self, Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    process::Output,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use serde_json::{Value, json};

use crate::{
    league::{fails, join, save, saved},
    support::{Served, connect},
};

const CLASS: &str = "Name,Student ID,Nickname,Section,Team
Ada Li,001,owl,Mon,Reds
Bob Wu,002,fox,Mon,Reds
Cy Ng,003,elk,Tue,Blues
Di Ho,004,yak,Wed,
";

/// Words are split at spaces, and `_` stands for a space within one.
fn run_at(server: &Served, address: SocketAddr, line: &str) -> Output {
    let mut command = server.home.command(&[]);
    command.args(line.split(' ').map(|word| word.replace('_', " ")));
    command.args(["--server", &format!("http://{address}")]).output().expect("gnumber runs")
}

fn run(server: &Served, line: &str) -> Output {
    run_at(server, server.http, line)
}

#[track_caller]
fn text(server: &Served, line: &str) -> String {
    let output = run(server, line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[track_caller]
fn object(server: &Served, line: &str) -> Value {
    serde_json::from_str(&text(server, &format!("{line} --json"))).expect("one JSON object")
}

/// Makes the course `ai`, and gives the tokens in the list's order.
fn import(server: &Served, flags: &str) -> Vec<Value> {
    save(server, "class.csv", CLASS);
    let answer = object(server, format!("course import ai class.csv {flags}").trim_end());
    answer["players"].as_array().expect("players").iter().map(|player| player["token"].clone()).collect()
}

/// The row of the course `ai` that has this student number.
fn student(server: &Served, number: &str) -> Value {
    let course = object(server, "course show ai");
    let mut rows = course["students"].as_array().expect("students").iter();
    rows.find(|row| row["student_id"] == number).expect("her row").clone()
}

/// The name of the seat that the token opens in a league, or else the code of the refusal.
fn seat_name(server: &Served, league: &str, token: &Value) -> String {
    let answer = join(server, league, token).1;
    answer["name"].as_str().or(answer["code"].as_str()).expect("a welcome or an error").to_owned()
}

/// The names of the seats that have not been removed, sorted.
fn players(server: &Served, kind_and_id: &str) -> Vec<String> {
    let roster = object(server, &kind_and_id.replace(' ', " players "));
    let rows = roster["players"].as_array().expect("players").iter().filter(|row| row["removed"] == false);
    let mut names = Vec::from_iter(rows.map(|row| row["name"].as_str().expect("a name").to_owned()));
    names.sort();
    names
}

#[test]
fn one_import_serves_the_term_and_a_latecomer_gets_one_link() {
    let server = Served::start(&[]);
    let tokens = import(&server, "--out tokens.csv");
    assert!(saved(&server, "tokens.csv").contains(tokens[0].as_str().unwrap()));
    for line in ["league create w1", "league create w2", "league create w3", "contest create cup"] {
        assert_eq!(object(&server, &format!("{line} --course ai"))["seats"], 4);
    }
    assert_eq!(server.get("/v1/leagues/w1")["entry"], "roster");
    text(&server, "league stop w1");

    save(&server, "class.csv", &format!("{CLASS}Eve Oz,005,gnu,Mon,\n"));
    let again = object(&server, "course import ai class.csv --out late.csv");
    let [eve] = &again["players"].as_array().unwrap()[..] else { panic!("{again}") };
    assert_eq!(saved(&server, "late.csv").lines().count(), 2);
    for league in ["w2", "w3"] {
        assert_eq!(seat_name(&server, league, &eve["token"]), "gnu");
        assert_eq!(seat_name(&server, league, &tokens[0]), "owl");
    }
    assert_eq!(players(&server, "contest cup"), ["elk", "fox", "gnu", "owl", "yak"]);
    assert_eq!(players(&server, "league w1"), ["elk", "fox", "owl", "yak"]);

    let added = object(&server, "course add ai --real-name Fay_Qi --student-id 006");
    assert_eq!(seat_name(&server, "w3", &added["token"]), added["name"]);
    assert!(text(&server, "course list").contains("Mon, Tue, Wed"));
    assert!(text(&server, "course show ai").starts_with("ai has 6 students."));
    fails(run(&server, "league create w4 --course ml"), 1, "`gnumber course list` lists them");
}

#[test]
fn a_dry_run_or_a_failed_import_makes_no_course() {
    let server = Served::start(&[]);
    save(&server, "class.csv", CLASS);
    assert!(text(&server, "course import ai class.csv --dry-run").contains("Students to seat: 4."));
    save(&server, "class.csv", &CLASS.replace("002", "001"));
    fails(run(&server, "course import ai class.csv"), 1, "ai was not created");
    assert_eq!(object(&server, "course list")["courses"], json!([]));
}

#[test]
fn a_second_import_remembers_the_teams_and_columns_and_corrects_a_name() {
    let server = Served::start(&[]);
    let list = "Nome;Matricola;Squadra\nAda Lj;001;Reds\nBob Wu;002;Blues\n";
    save(&server, "class.csv", list);
    text(&server, "course import ai class.csv --name-column Nome --number-column Matricola --team-column Squadra");
    text(&server, "league create w1 --course ai");

    save(&server, "class.csv", &format!("{}Cy Ng;003;Reds\n", list.replace("Lj", "Li")));
    let again = object(&server, "course import ai class.csv");
    let [cy] = &again["players"].as_array().unwrap()[..] else { panic!("{again}") };
    assert_eq!(cy["student_id"], "003");
    assert_eq!(seat_name(&server, "w1", &cy["token"]), "Reds");
    assert_eq!(student(&server, "001")["real_name"], "Ada Li");
}

#[test]
fn three_sections_play_three_lessons_and_one_final() {
    let server = Served::start(&[]);
    let tokens = import(&server, "");
    for section in ["Mon", "Tue", "Wed"] {
        text(&server, &format!("league create {} --course ai --section {section}", section.to_lowercase()));
    }
    text(&server, "contest create final --course ai");
    assert_eq!(players(&server, "league mon"), ["fox", "owl"]);
    assert_eq!(players(&server, "contest final").len(), 4);
    assert_eq!(seat_name(&server, "tue", &tokens[0]), "unauthorized");
    fails(run(&server, "league create fri --course ai --section Fri"), 1, "Fri");

    text(&server, "course edit ai 001 --section Tue");
    assert_eq!(players(&server, "league mon"), ["fox"]);
    assert_eq!(seat_name(&server, "tue", &tokens[0]), "owl");
    let sheet = text(&server, "league grades mon tue wed");
    assert!(sheet.lines().any(|row| row.contains("Di Ho") && row.contains("Wed")), "{sheet}");
}

#[test]
fn a_student_changes_team_or_leaves_hers_and_keeps_her_token() {
    let server = Served::start(&[]);
    let tokens = import(&server, "--teams");
    text(&server, "league create w1 --course ai");
    let team_of_cy = seat_name(&server, "w1", &tokens[2]);

    text(&server, "course edit ai Bob_Wu --team Blues");
    text(&server, &format!("course edit ai team:{} --name Whales", student(&server, "003")["team"]));
    assert_ne!(team_of_cy, "Whales");
    assert_eq!(seat_name(&server, "w1", &tokens[1]), "Whales");
    text(&server, "course edit ai 002 --no-team --name wolf --real-name Bob_Woo");
    assert_eq!(seat_name(&server, "w1", &tokens[1]), "wolf");
    assert_eq!(seat_name(&server, "w1", &tokens[2]), "Whales");

    fails(run(&server, "course edit ai Bob_Woo"), 2, "say what to change");
    fails(run(&server, "course edit ai Whales --section Mon"), 1, "is a team");
    fails(run(&server, "course reissue ai Whales"), 1, "is a team");
    fails(run(&server, "course remove ai nobody"), 1, "`gnumber course show ai` lists them");
    let reissued = object(&server, "course reissue ai Bob_Woo");
    assert_eq!(seat_name(&server, "w1", &tokens[1]), "unauthorized");
    assert_eq!(seat_name(&server, "w1", &reissued["token"]), "wolf");
    assert!(text(&server, "course log ai").lines().count() > 4);
}

#[test]
fn a_removal_is_undone_after_the_end_also_for_a_team_and_every_mark_is_as_before() {
    let server = Served::start(&[]);
    let tokens = import(&server, "--teams");
    text(&server, "league create w1 --course ai --rounds 1 --deadline-ms 600000");
    let mut lines = Vec::from_iter(tokens[1..].iter().map(|token| join(&server, "w1", token).0));
    text(&server, "league start w1");
    for (line, number) in lines.iter_mut().zip([20, 40, 60]) {
        line.until("round");
        line.send(json!({"type": "submit", "round": 1, "numbers": [number]}));
    }
    lines[0].until("finished");
    let grades = text(&server, "league grades w1");
    let names = players(&server, "league w1");

    for (remove, restore, token) in [
        ("course remove ai Reds", "course restore ai Reds", &tokens[0]),
        ("course remove ai 001", "course restore ai Ada_Li", &tokens[0]),
        ("league remove w1 004", "league restore w1 004", &tokens[3]),
    ] {
        text(&server, remove);
        assert_eq!(seat_name(&server, "w1", token), "unauthorized", "{remove}");
        assert_ne!(text(&server, "league grades w1"), grades, "{remove}");
        text(&server, restore);
        assert!(names.contains(&seat_name(&server, "w1", token)), "{restore}");
        assert_eq!(text(&server, "league grades w1"), grades, "{restore}");
    }
}

#[test]
fn a_removed_students_name_leaves_every_league_and_contest() {
    let server = Served::start(&[]);
    import(&server, "");
    text(&server, "league create w1 --course ai");
    text(&server, "contest create cup --course ai --play hosted");
    text(&server, "contest remove cup owl");
    for path in ["/v1/leagues/w1/rankings", "/v1/contests/cup/rankings"] {
        assert!(!server.get(path).to_string().contains("\"owl\""), "{path}");
    }
    text(&server, "contest restore cup 001");
    assert_eq!(players(&server, "league w1"), ["elk", "fox", "owl", "yak"]);
}

#[test]
fn deleting_a_course_asks_first_and_leaves_no_name_in_the_database() {
    let mut server = Served::on_sqlite();
    let tokens = import(&server, "");
    text(&server, "league create w1 --course ai");
    text(&server, "contest create cup --course ai --play hosted");
    fails(run(&server, "course delete ai"), 2, "--confirm ai");
    assert_eq!(seat_name(&server, "w1", &tokens[0]), "owl");

    text(&server, "course delete ai --confirm ai");
    for path in ["/v1/courses/ai", "/v1/leagues/w1", "/v1/contests/cup"] {
        assert_eq!(server.request("GET", path, &Value::Null).0, 404, "{path}");
    }
    server.process.kill();
    for name in ["leagues.db", "leagues.db-wal"] {
        let file = fs::read(server.home.path().join(name)).unwrap();
        assert!(!String::from_utf8_lossy(&file).contains("Ada Li"), "{name}");
    }
}

#[test]
fn starting_a_contest_names_the_student_whose_extension_it_would_end() {
    let server = Served::start(&[]);
    import(&server, "");
    text(&server, "contest create cup --course ai --play hosted --closes-at 2999-01-01T00:00:00Z");
    text(&server, "contest extend cup 003 2999-02-01T00:00:00Z");
    fails(run(&server, "contest start cup"), 1, "the extension of: elk. It was not started");
    assert_eq!(server.get("/v1/contests/cup/hand-ins")["open"], true);
    // Once confirmed, only the lack of hand-ins stands in the way.
    fails(run(&server, "contest start cup --confirm"), 1, "Nobody has handed in");
}

/// Passes everything on to the server and back, except for the answer to the first import.
fn relay_that_loses_an_answer(server: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let address = listener.local_addr().expect("an address");
    let has_lost_one = Arc::new(AtomicBool::new(false));
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let has_lost_one = Arc::clone(&has_lost_one);
            thread::spawn(move || relay(client, connect(server), &has_lost_one));
        }
    });
    address
}

fn relay(mut client: TcpStream, mut server: TcpStream, has_lost_one: &AtomicBool) -> io::Result<()> {
    let loses_answer = &AtomicBool::new(false);
    let mut from_client = client.try_clone()?;
    let mut to_server = server.try_clone()?;
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut bytes = [0; 4096];
            while let size @ 1.. = from_client.read(&mut bytes)? {
                if bytes.starts_with(b"POST /v1/courses/ai/roster?") && !has_lost_one.swap(true, SeqCst) {
                    loses_answer.store(true, SeqCst);
                }
                to_server.write_all(&bytes[..size])?;
            }
            to_server.shutdown(Shutdown::Both)
        });
        let mut bytes = [0; 4096];
        while let size @ 1.. = server.read(&mut bytes)? {
            if loses_answer.load(SeqCst) {
                break;
            }
            client.write_all(&bytes[..size])?;
        }
        client.shutdown(Shutdown::Both)
    })
}

#[test]
fn an_import_whose_answer_is_lost_still_gives_the_new_students_their_tokens() {
    let server = Served::start(&[]);
    let tokens = import(&server, "");
    text(&server, "league create w1 --course ai");
    save(&server, "class.csv", &format!("{CLASS}Eve Oz,005,gnu,Mon,\n"));

    let output = run_at(&server, relay_that_loses_an_answer(server.http), "course import ai class.csv --json");
    assert!(output.status.success(), "{output:?}");
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let [eve] = &answer["players"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!(seat_name(&server, "w1", &eve["token"]), "gnu");
    assert_eq!(seat_name(&server, "w1", &tokens[0]), "owl");
}
