use gnumber_engine::contest::default_settings;
use serde_json::json;

use super::{Desk, row, rows};

#[test]
fn the_verdict_is_about_the_new_bot_whatever_the_threads() {
    let desk = Desk::new();
    let better = desk.json("compare random last --rounds 50 --threads 1");
    assert_eq!(better["verdict"], "better");
    assert!(better["interval"][0].as_f64() > Some(0.0) && better["leagues"].as_u64() < Some(100), "{better}");
    assert_eq!(desk.json("compare random last --rounds 50 --threads 5"), better);
    assert_ne!(desk.json("compare random last --rounds 50 --seed 2")["difference"], better["difference"]);
    assert!(desk.text("compare last random --rounds 50").contains("The new bot is worse, by"));
}

#[test]
fn both_get_the_same_opponents_and_the_same_luck() {
    let answer = Desk::new().json("compare learner learner --rounds 50");
    assert_eq!([&answer["verdict"], &answer["interval"]], [&json!("unclear"), &json!([0.0, 0.0])]);
}

#[test]
fn without_a_verdict_it_says_how_small_the_difference_must_be() {
    let output = Desk::new().run("compare last:noise=0.1 last:noise=0.105 --rounds 50 --repeat 25");
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("Any difference is at most") && text.contains("a higher --repeat"), "{text}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("League 1: old"));
}

#[test]
fn sim_and_compare_play_the_same_leagues_at_a_saved_contests_table() {
    let desk = Desk::new();
    let mut contest = json!(default_settings("final".parse().unwrap()));
    let facts = json!({
        "uid": "u", "state": "waiting", "played": 0, "seats": 12, "held": false, "at_door": 0, "estimate_s": 0,
        "seed_hash": "", "min_seats": 6, "measure": "mean", "league": {"rounds": 40, "numbers": 2, "bots": ["random"]},
    });
    contest.as_object_mut().unwrap().extend(facts.as_object().unwrap().clone());
    desk.write("final.json", &format!("\u{feff}{contest}"));

    let played = desk.json("sim --bot learner --table final.json --repeat 4");
    let mut names = Vec::from_iter(rows(&played).iter().filter_map(|row| row["name"].as_str()));
    names.sort_unstable();
    assert_eq!(names, ["classmate", "filler-1", "filler-2", "filler-3", "learner", "random"]);
    assert_eq!([&played["settings"]["numbers"], &played["played"]], [2, 40]);
    assert_eq!(
        desk.json("compare last learner --table final.json --repeat 4")["new"].as_f64(),
        row(&played, "learner")["score"].as_f64()
    );
    desk.fails("sim --bot last:count=3 --table final.json", 2, "seats 2 students");
}

#[test]
fn what_is_no_bot_or_no_table_is_refused() {
    let desk = Desk::new();
    desk.write("notes.json", "{}");
    desk.fails("compare old.py last", 2, "There is no file or folder old.py");
    desk.fails("compare last lost", 2, "Did you mean `last`?");
    desk.fails("compare last random:count=2", 2, "Leave `count` out");
    desk.fails("compare last random --table final", 2, "the word default");
    desk.fails("compare last random --table notes.json", 2, "is not a contest's JSON");
    desk.fails("compare last random --within nan", 2, "from 0 to 100");
}

#[cfg(unix)]
#[test]
fn a_program_that_never_plays_gets_no_verdict() {
    Desk::new().fails("compare last cmd:exit␣3 --rounds 20", 1, "cmd:exit 3 never played a round");
}
