//! `gnumber contest`, against a real server.

use std::{fs, process::Output};

use serde_json::{Value, json};

use crate::{
    league::fails,
    support::{Served, eventually},
};

fn contest(server: &Served, line: &str) -> Output {
    let mut command = server.home.command(&["contest", "--server", &format!("http://{}", server.http)]);
    command.args(line.split(' ')).output().expect("gnumber runs")
}

#[track_caller]
fn text(server: &Served, line: &str) -> String {
    let output = contest(server, line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[track_caller]
fn object(server: &Served, line: &str) -> Value {
    serde_json::from_str(&text(server, &format!("{line} --json"))).expect("one JSON object")
}

fn save(server: &Served, name: &str, text: &str) {
    fs::write(server.home.path().join(name), text).expect("a file is written");
}

#[test]
fn a_contest_goes_from_the_class_list_through_an_appeal_to_the_grades() {
    let server = Served::start(&[]);
    save(&server, "class.csv", "student id,name,display name\n007,李雷,owl\n008,Ada,fox\n");
    let made = object(&server, "create final --heats 2 --rounds 3 --deadline-ms 600000 --roster class.csv");
    assert!(text(&server, "show final").contains("and 60 min if one always uses the whole deadline"));

    let tcp = format!("tcp://{}", server.tcp);
    let _bots = [0, 1].map(|row| {
        let token = made["players"][row]["token"].as_str().unwrap();
        let bot = ["bot", "random", "--server", &tcp, "--league", "final", "--name", "any", "--token", token];
        server.home.spawn(server.home.command(&bot))
    });
    eventually("the bots", || (server.get("/v1/contests/final")["at_door"] == 2).then_some(()));
    assert!(text(&server, "players final").contains("李雷"));
    text(&server, "start final");
    eventually("the end", || (server.get("/v1/contests/final")["state"] == "finished").then_some(()));
    assert!(text(&server, "list").contains("2 of 2"));
    assert_eq!(object(&server, "leagues final")["leagues"].as_array().unwrap().len(), 2);
    assert!(text(&server, "rankings final").contains("after heat 2"));

    assert!(text(&server, "receipts final 007").contains("played, rounds 1–3, "));
    fails(contest(&server, "excuse final 007 1"), 2, "--reason");
    fails(contest(&server, "excuse final 007 1-3 --reason asleep"), 1, "for owl: 1, 2. Stopped at heat 3");
    assert_eq!(text(&server, "excuse final owl 2 --undo"), "Heats that count again for owl: 2.\n");
    let heats = &object(&server, "receipts final owl")["heats"];
    assert_eq!(json!([heats[0]["excuse"], heats[1]["excuse"]]), json!(["asleep", null]));
    assert!(text(&server, "log final").contains("After heat"));

    assert!(text(&server, "debrief final").starts_with("Up to heat 2, no two players"));
    assert!(text(&server, "grades final").contains("李雷"));
    text(&server, "export final --out final.jsonl");
    assert!(server.home.run(&["verify", "final.jsonl"]).status.success());

    let again = object(&server, "again final resit --heats 5");
    assert_eq!(json!([again["heats"], again["league"]["rounds"], again["seats"]]), json!([5, 3, 2]));
    text(&server, "delete final --confirm final");
    fails(contest(&server, "show final"), 1, "`gnumber contest list` lists them");
}

#[test]
fn a_contests_flags_override_its_file() {
    let server = Served::start(&[]);
    save(
        &server,
        "c.toml",
        "\u{feff}id = \"c\"\r\nheats = 7\r\nrounds = 9\r\n[league]\r\nnumbers = 2\r\npace_ms = 5\r\n",
    );
    let made = object(&server, "create --file c.toml --pace-ms 6 --group-size 3");
    let league = &made["league"];
    let picked =
        json!([made["id"], made["heats"], made["group_size"], league["rounds"], league["numbers"], league["pace_ms"]]);
    assert_eq!(picked, json!(["c", 7, 3, 9, 2, 6]));
    assert!(text(&server, "set c --deadline-ms 50").contains("a pace of 6 ms and a deadline of 50 ms"));

    save(&server, "c.toml", "haets = 7\n");
    fails(contest(&server, "create d --file c.toml"), 1, "Did you mean `heats`");
    save(&server, "c.toml", "rounds = 7\n[league]\nrounds = 8\n");
    fails(contest(&server, "create d --file c.toml"), 1, "both above and under");
    fails(contest(&server, "create d --bot two-stag"), 2, "two-stage");
    fails(contest(&server, "create d --heats 0"), 2, "--heats");
}
