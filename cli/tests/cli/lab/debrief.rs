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
        assert!(page.matches("<section").count() == 6 && !page.contains("<script") && !page.contains("http"), "{page}");
    }
    assert!(desk.text("debrief r.jsonl").contains("The mean of 6 numbers"));
    assert!(desk.text("debrief r.jsonl --player LAST").contains("Next: "));
    desk.fails("debrief r.jsonl --player spker", 2, "Did you mean \"spiker\"?");
    desk.fails("debrief r.jsonl --report ./r.jsonl", 2, "overwrite the record");
    desk.write("cup.jsonl", "{\"type\":\"contest\"}\n");
    desk.fails("debrief cup.jsonl", 1, "a whole contest");
}
