use super::{Desk, row, rows};

#[test]
fn the_seed_decides_every_byte_at_any_thread_count() {
    let desk = Desk::new();
    let outputs = |flags: &str| {
        let files = "--report r.html --record r.jsonl --sheet r.csv";
        let json =
            desk.text(&format!("sim --bot two-stage --field noisy --rounds 60 --repeat 9 --json {files} {flags}"));
        [json, desk.read("r.html"), desk.read("r.jsonl"), desk.read("r.csv")]
    };
    let first = outputs("--seed 5 --threads 1");
    assert_eq!(first, outputs("--seed 5 --threads 4"));
    assert!(first.iter().zip(outputs("--seed 6")).all(|(first, other)| *first != other));
}

#[test]
fn means_and_shares_add_up_and_lie_in_their_intervals() {
    let answer = Desk::new().json("sim --bot random:count=4 --rounds 100 --repeat 30");
    let total = |key: &str| rows(&answer).iter().map(|row| row[key].as_f64().unwrap()).sum::<f64>();
    assert!((total("score") - 100.0).abs() < 1e-9 && (total("win_share") - 1.0).abs() < 1e-9);
    assert!(total("firsts") >= 30.0);
    for row in rows(&answer) {
        for key in ["score", "win_share", "first_share"] {
            let ends = &row[format!("{key}_interval")];
            assert!(ends[0].as_f64() < row[key].as_f64() && row[key].as_f64() < ends[1].as_f64(), "{row}");
        }
    }
}

#[test]
fn no_interval_reaches_a_score_that_is_impossible() {
    let answer = Desk::new().json("sim --bot random:count=8 --rounds 5 --repeat 2");
    let ends = rows(&answer).iter().flat_map(|row| [0, 1].map(|end| row["score_interval"][end].as_f64().unwrap()));
    assert_eq!([ends.clone().fold(9.0, f64::min), ends.fold(0.0, f64::max)], [0.0, 5.0]);
}

#[test]
fn identical_bots_are_tied_and_a_better_one_is_not() {
    for leagues in ["--repeat 1", "--repeat 20 --rounds 200"] {
        let answer = Desk::new().json(&format!("sim --bot average random:count=6 {leagues}"));
        let ties: Vec<_> = rows(&answer).iter().map(|row| row["tied_with_next"] == true).collect();
        assert_eq!(row(&answer, "average")["rank"], 1);
        assert_eq!(ties, [false, true, true, true, true, true, false], "{leagues}");
    }
}

#[test]
fn a_saved_record_verifies_and_has_the_same_scores() {
    let desk = Desk::new();
    for (file, flags) in [("r.jsonl", "--wildcard 0.2 --factor 0.5"), ("r.txt", "--numbers 2 --scoring classic")] {
        let played = desk.json(&format!("sim --field demo --rounds 50 --record {file} {flags}"));
        let scores =
            |answer| rows(answer).iter().map(|row| (row["seat"].clone(), row["score"].as_f64())).collect::<Vec<_>>();
        let verified = desk.json(&format!("verify {file}"));
        assert_eq!(scores(&played), scores(&verified));
    }
}

#[test]
fn a_field_brings_its_numbers_unless_they_are_given() {
    let numbers = |flags| Desk::new().json(&format!("sim --rounds 1 {flags}"))["settings"]["numbers"].clone();
    assert_eq!(["--field pushers", "--field pushers --numbers 1", "--field noisy"].map(numbers), [2, 1, 1]);
}

#[test]
fn each_league_draws_its_own_class_so_that_intervals_hold_the_true_mean() {
    let desk = Desk::new();
    let mut scores = Vec::new();
    let mut intervals = Vec::new();
    for seed in 1..=8 {
        let answer =
            desk.json(&format!("sim --bot average:window=4 --field class --repeat 20 --rounds 150 --seed {seed}"));
        let mine = row(&answer, "average");
        scores.push(mine["score"].as_f64().unwrap());
        intervals.push(mine["score_interval"][0].as_f64().unwrap()..mine["score_interval"][1].as_f64().unwrap());
        assert_eq!(row(&answer, "class-1")["bot"], "pusher:chance=1,height=97..99");
    }
    let mean = scores.iter().sum::<f64>() / 8.0;
    assert!(intervals.iter().filter(|interval| interval.contains(&mean)).count() >= 7, "{mean} {intervals:?}");
}

#[test]
fn a_report_is_drawn_even_when_g_dies() {
    let desk = Desk::new();
    desk.text("sim --bot level-k:k=50,count=2 --rounds 100 --report r.html");
    let page = desk.read("r.html");
    assert!(page.matches("<section").count() == 3 && page.contains("1e-300") && !page.contains("NaN"));
}

#[test]
fn mistakes_are_explained_before_anything_is_played() {
    let desk = Desk::new();
    for (flags, code, help) in [
        ("--bot two-stag", 2, "`two-stage`"),
        ("--bot random", 2, "--field"),
        ("--field nosy", 2, "noisy"),
        ("--field noisy --rounds 0", 2, "endless"),
        ("--field noisy --numbers 3", 2, "from 1 to 2"),
        ("--field noisy --repeat 999999999", 2, "at most 500000"),
        ("--field noisy --bot random:count=2000", 2, "at most 2000"),
        ("--field noisy --rounds 1000000000 --record r.jsonl", 2, "at most 500000 rounds"),
        ("--field noisy --rounds 1000000000 --sheet nowhere/s.csv", 1, "nowhere"),
        ("--field noisy --wildcard 0.1 --record r.txt", 2, "wildcard"),
        ("--field noisy --sheet x --report x", 2, "two outputs"),
        ("--field noisy --bot classic:nowhere", 2, "nowhere"),
        ("--submissions . --no-sandbox", 1, "holds no bots"),
    ] {
        desk.fails(&format!("sim {flags}"), code, help);
    }
}

#[test]
fn whole_values_are_integers_in_json() {
    let answer = Desk::new().json("sim --bot constant:value=10 constant:value=90 --rounds 4");
    let first = &rows(&answer)[0];
    let figures = [&answer["played"], &first["score"], &first["wins"], &first["played"], &first["firsts"]];
    assert_eq!(figures.map(ToString::to_string), ["4", "4", "4", "4", "1"]);
}
