use serde_json::json;

use super::Desk;

#[test]
fn a_record_of_either_format_is_explained_in_every_output() {
    let desk = Desk::new();
    for record in ["r.jsonl", "r.txt"] {
        desk.text(&format!("sim --bot level-k:k=2 last spiker:chance=0.2 --rounds 40 --record {record} --numbers 2"));
        let answer = desk.json(&format!("debrief {record} --report r.html --players-csv p.csv --rounds-csv g.csv"));
        assert_eq!([&answer["players"][0]["depth"], &answer["players"][1]["depth"]], [2.0, 0.0]);
        assert_eq!(["p.csv", "g.csv"].map(|file| desk.read(file).lines().count()), [4, 41]);
        let page = desk.read("r.html");
        assert!(page.matches("<section").count() == 7 && !page.contains("<script") && !page.contains("http"), "{page}");
    }
    assert!(desk.text("debrief r.jsonl").contains("The mean of 6 numbers"));
    assert!(desk.text("debrief r.jsonl --player LAST").contains("Next: "));
    desk.fails("debrief r.jsonl --player spker", 2, "Did you mean \"spiker\"?");
    desk.fails("debrief r.jsonl --report ./r.jsonl", 2, "overwrite the record");
    desk.write("cup.jsonl", "{\"type\":\"contest\"}\n");
    desk.fails("debrief cup.jsonl", 1, "a whole contest");
}

#[test]
fn a_table_of_answers_is_debriefed_and_its_faults_are_named() {
    let desk = Desk::new();
    desk.write("a.csv", "id,who,pick,age\n1,ada,0,19\n2,bo,20,22\n3,cy,100,20\n4,di,many,20\n");
    let answer = desk.json("debrief a.csv --column pick --name-column who --factor 1/2 --report a.html");
    assert_eq!(answer["opening"], json!({"count": 3, "mean": 40.0, "median": 20.0, "g": 20.0}));
    assert_eq!(answer["left_out"], json!([{"row": 5, "column": 3, "text": "many", "why": "no_legal_number"}]));
    let page = desk.read("a.html");
    assert!(page.contains("Nearest was 20, from bo.") && page.contains("row 5 (&quot;many&quot;)"), "{page}");
    desk.fails("debrief a.csv", 2, "Pick the column of answers. (--column)");

    desk.write("rounds.csv", "round,guess\n1,50\n1,30\n2,20\n");
    assert!(desk.text("debrief rounds.csv").contains("the middle number went from 40 to 20."));
    assert_eq!(desk.json("debrief rounds.csv")["players"], json!([]));

    desk.write("cut.txt", "2\t5\n12.36\t10\t10\t30\t30\n");
    desk.fails("debrief cut.txt", 1, "ends after 1 of its 2 rounds");
    desk.write("whole.txt", "1\t5\n12.36\t10\t10\t30\t30\n");
    desk.fails("debrief whole.txt --factor 2/3", 2, "This is a record");
}
