//! From a learning platform's list to marks in its gradebook, against a real server.

use std::fs;

use gnumber_sheets::spreadsheet::{Cell, Format, write};
use serde_json::{Value, json};

use crate::{
    league::{fails, join, league, object, save, saved, text},
    support::{Served, eventually},
};

const GRADEBOOK: &str = "Student,ID,SIS User ID,SIS Login ID,Group,Cup (55),Current Score\r
    Points Possible,,,,,10,(read only)\r
\"Li, Ada\",901,007,ali,Owls,,1\r
\"Wu, Bob\",902,,bwu,Owls,,2\r
\"Ng, Cy\",903,009,cng,Bats,,3\r
\"Ho, Di\",904,010,dho,,4,4\r
";

fn column_of_marks(server: &Served, file: &str) -> Vec<String> {
    saved(server, file).lines().skip(2).map(|row| row.rsplit(',').nth(1).expect("a mark").to_owned()).collect()
}

#[test]
fn a_dry_run_shows_the_columns_and_flags_correct_them() {
    let server = Served::start(&[]);
    save(&server, "class.csv", "Cognome;Nome;Matricola\nLi;Ada;007\n");
    let unsure = league(&server, "create w --roster class.csv --dry-run");
    assert!(String::from_utf8_lossy(&unsure.stdout).contains("Matricola"));
    fails(unsure, 1, "--name-column");

    let picks = "--name-column Nome,Cognome --number-column 3";
    let shown = text(&server, &format!("create w --roster class.csv --dry-run {picks} --out tokens.xlsx"));
    assert!(shown.contains("student number  Matricola") && shown.contains("Ada Li"), "{shown}");
    assert_eq!(server.request("GET", "/v1/leagues/w", &Value::Null).0, 404);
    text(&server, &format!("create w --roster class.csv {picks} --out tokens.xlsx"));

    // A workbook of tokens is a class list too.
    let read_back = object(&server, "import main tokens.xlsx --dry-run");
    assert_eq!(read_back["students"][0]["student_id"], "007");
    assert_eq!(server.get("/v1/leagues/main")["seats"], 0);
}

#[test]
fn teams_play_and_change_and_each_member_gets_her_mark() {
    let server = Served::start(&[]);
    save(&server, "book.csv", GRADEBOOK);
    save(&server, "early.csv", &GRADEBOOK.replace("\"Wu, Bob\",902,,bwu", "\"Oz, Eve\",905,011,eoz"));
    let created = object(&server, "create w --rounds 1 --deadline-ms 600000 --roster early.csv --teams");
    let [ada, eve, cy, di] = [0, 1, 2, 3].map(|row| created["players"][row].clone());
    assert!(created["seats"] == 3 && ada["seat"] == eve["seat"] && ada["token"] != eve["token"]);

    let named = text(&server, "import w book.csv --teams --dry-run");
    assert!(named.contains("New: Wu, Bob") && named.contains("Not on this list: Oz, Eve, 011"), "{named}");
    let again = object(&server, "import w book.csv --teams --remove-missing");
    let [bob] = &again["players"].as_array().unwrap()[..] else { panic!("{again}") };
    assert_eq!((&bob["seat"], &bob["name"]), (&ada["seat"], &json!("Owls")));
    assert_eq!(join(&server, "w", &eve["token"]).1["code"], "unauthorized");
    assert_eq!(join(&server, "w", &ada["token"]).1["type"], "welcome");
    text(&server, &format!("remove w seat:{}", di["seat"]));

    let mut lines = [bob, &cy].map(|player| join(&server, "w", &player["token"]).0);
    text(&server, "start w");
    for (line, number) in lines.iter_mut().zip([10, 50]) {
        line.until("round");
        line.send(json!({"type": "submit", "round": 1, "numbers": [number]}));
    }
    lines[0].until("finished");

    let marking = "grades w --into book.csv --column cup --points 10 --floor 6";
    let shown = text(&server, &format!("{marking} --out upload.csv"));
    assert!(shown.contains("left as it was: row 6, Ho, Di"), "{shown}");
    assert_eq!(column_of_marks(&server, "upload.csv"), ["10", "10", "6", "4"]);
    fails(league(&server, &format!("{marking} --out ./book.csv")), 2, "never overwritten");
    fails(league(&server, &format!("{marking} --out upload.xlsx")), 2, "End its name in .csv");
    assert_eq!(saved(&server, "book.csv"), GRADEBOOK);

    assert_eq!(text(&server, "grades w").matches(",Owls,player,1,").count(), 2);
    text(&server, "grades w --out grades.xlsx");
    assert!(fs::read(server.home.path().join("grades.xlsx")).unwrap().starts_with(b"PK"));

    text(&server, "grades w --into book.csv --column cup --out upload.csv");
    assert_eq!(column_of_marks(&server, "upload.csv"), ["10", "10", "5", "4"]);
    fails(league(&server, "grades w --into book.csv --column cup --points 100"), 1, "(see --points)");

    let rows = [["ID number", "Quiz: Cup (Real)", "Course total (Real)"], ["009", "-", "-"]];
    let moodle = write(Format::Xlsx, &rows.map(|row| row.map(Cell::text).to_vec())).unwrap();
    fs::write(server.home.path().join("moodle.xlsx"), moodle).unwrap();
    let marking = "grades w --into moodle.xlsx --column cup --points 10";
    assert!(text(&server, &format!("{marking} --out copy.xlsx")).contains("Upload copy-for-moodle.csv to Moodle"));
    assert!(text(&server, &format!("{marking} --out copy.csv")).contains("Upload it to Moodle"));
    assert!(saved(&server, "copy.csv").ends_with("009,5,-\r\n"));
    assert_eq!(saved(&server, "copy.csv"), saved(&server, "copy-for-moodle.csv"));
}

#[test]
fn a_contest_is_graded_on_the_heats_that_count() {
    let server = Served::start(&[]);
    save(&server, "book.csv", GRADEBOOK);
    let settings = json!({"rounds": 1, "wildcard": 0, "deadline_ms": 600_000, "patience_ms": 600_000});
    server.call(
        "POST",
        "/v1/contests",
        json!({"id": "cup", "heats": 1, "group_size": 3, "min_seats": 0, "league": settings}),
    );
    let contest = |line: &str| {
        let mut command = server.home.command(&["contest", "--server", &format!("http://{}", server.http), "--json"]);
        let output = command.args(line.split(' ')).output().expect("gnumber runs");
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice::<Value>(&output.stdout).expect("one JSON object")
    };
    let players = contest("import cup book.csv --teams")["players"].take();
    let too_early = server.home.run(&["contest", "--server", &format!("http://{}", server.http), "grades", "cup"]);
    fails(too_early, 1, "nothing to grade");
    contest("start cup");
    std::thread::scope(|scope| {
        for (row, number) in [(1, 20), (2, 30), (3, 90)] {
            let server = &server;
            let token = &players[row]["token"];
            scope.spawn(move || {
                let seated = || Some(join(server, "cup", token)).filter(|(_, answer)| answer["type"] == "welcome");
                let (mut line, _) = eventually("a league", seated);
                line.until("round");
                line.send(json!({"type": "submit", "round": 1, "numbers": [number]}));
                line.until("finished");
            });
        }
    });
    eventually("the end", || (server.get("/v1/contests/cup")["state"] == "finished").then_some(()));

    contest("grades cup --out grades.csv");
    let sheet = saved(&server, "grades.csv");
    assert!(sheet.contains("\"Ng, Cy\",Bats,player,1,1.00,,,1,0,0,100.00,100.00,"), "{sheet}");
    let marking = "grades cup --into book.csv --column Cup --points 10 --floor 6 --by percentile --out upload.csv";
    contest(marking);
    assert_eq!(column_of_marks(&server, "upload.csv"), ["8", "8", "10", "6"]);
    server.call("PUT", &format!("/v1/contests/cup/players/{}/excuses/1", players[3]["seat"]), json!({"reason": "ill"}));
    assert!(contest(marking)["unmarked"].to_string().contains("excused from every heat"));
    assert_eq!(column_of_marks(&server, "upload.csv"), ["6", "6", "10", "4"]);
}
