//! Bots in `sh`, which also stands in for Python, so that these tests need nothing installed.

use super::{Desk, row};

fn always(number: u32) -> String {
    format!("while read line; do echo {number}; done\n")
}

#[test]
fn programs_choose_side_by_side() {
    let desk = Desk::new();
    // Each answers only once the other has been asked too.
    desk.write("a.sh", "read line; touch a; until [ -e b ]; do sleep 0.01; done; echo 10; read line");
    desk.write("b.sh", "read line; touch b; until [ -e a ]; do sleep 0.01; done; echo 20; read line");
    let answer = desk.json("sim --bot cmd:sh␣a.sh cmd:sh␣b.sh --rounds 1 --deadline-ms 20000");
    assert_eq!([&row(&answer, "a")["wins"], &row(&answer, "b")["played"]], [1.0, 1.0]);
}

#[test]
fn a_failing_program_loses_the_round_and_is_reported() {
    let desk = Desk::new();
    desk.write("shaky.sh", "for x in 10 150 10 10; do read line; echo $x; done");
    let answer = desk.json("sim --bot cmd:sh␣shaky.sh constant:value=50 --rounds 4 --deadline-ms 20000");
    assert_eq!([&row(&answer, "shaky")["played"], &row(&answer, "constant")["played"]], [3.0, 4.0]);
    assert!(row(&answer, "shaky")["problem"].as_str().unwrap().contains("round 2"));
    desk.fails("sim --bot cmd:false cmd:false --rounds 3", 1, "No bot played");
}

#[test]
fn a_folder_is_graded_to_one_sheet() {
    let desk = Desk::new();
    desk.write("in/low/week 3/bot.py", &always(20));
    desk.write("in/low/week 3/helper.py", "exit 1");
    desk.write("in/o'hara; $(x).py", &format!("test -e gnumber/__init__.py || exit\n{}", always(70)));
    desk.write("in/=1+1 <script>/mine.py", &always(75));
    // A state file from an earlier league would make this one miss rounds.
    desk.write(
        "in/old/get_numbers.py",
        "read rows columns; [ $rows = 0 -a -e state ] && exit; touch state; printf '80\\t80'",
    );
    desk.write("in/broken/bot.py", "exit 3");
    desk.write("in/essay.pdf", "");
    desk.write("in/gnumber/__init__.py", "");
    let flags = "--python sh --group-size 2 --min-seats 0 --wildcard 0 --repeat 4 --rounds 3 --deadline-ms 20000";
    let answer = desk.json(&format!("sim --submissions in --no-sandbox --sheet s.csv --report r.html {flags}"));

    assert_eq!([&answer["leagues"], &answer["seats"]], [8, 2]);
    assert_eq!([&row(&answer, "low")["score"], &row(&answer, "broken")["played"]], [3.0, 0.0]);
    for name in ["o'hara; $(x)", "=1+1 <script>", "old"] {
        assert_eq!(row(&answer, name)["played"], 3.0, "{name}");
    }
    let sheet = desk.read("s.csv");
    assert!(sheet.starts_with("\u{feff}rank,name,") && sheet.lines().count() == 7, "{sheet}");
    assert!(
        sheet.contains(",'=1+1") && sheet.contains("broken failed its check") && sheet.contains("\n,essay,"),
        "{sheet}"
    );
    assert!(!desk.read("r.html").contains("<script"));
    assert!(!desk.0.path().join("in/old/state").exists());
}

#[test]
fn a_named_bot_that_never_plays_fails_the_command_after_the_results() {
    let desk = Desk::new();
    desk.text("sim --bot random:count=2 --rounds 3 --record r.jsonl");
    desk.write("fails/get_numbers.py", "exit 1");
    desk.write("foreign/bot.exe", "");
    for command in ["sim --rounds 3 --bot random", "backtest r.jsonl"] {
        for (bot, code) in [("cmd:./nosuchprog", 1), ("classic:foreign", 1), ("classic:fails", 0)] {
            let output = desk.run(&format!("{command} --bot {bot} --python sh"));
            assert_eq!(output.status.code(), Some(code), "{command} {bot}");
            assert!(String::from_utf8_lossy(&output.stdout).contains("lost 3 rounds"), "{command} {bot}");
        }
    }
}

#[test]
fn a_deadline_that_is_given_is_kept_and_a_slow_start_is_no_trouble() {
    let desk = Desk::new();
    desk.write("slow.sh", "while read line; do sleep 0.1; echo 10; done");
    let sim = |flags: &str| desk.json(&format!("sim --bot cmd:sh␣slow.sh random {flags}"));
    let strict = sim("--rounds 3 --deadline-ms 50");
    assert_eq!(row(&strict, "slow")["played"], 1);
    assert_eq!(strict["troubles"][0]["failures"][1]["cause"], "late");
    assert_eq!(sim("--rounds 1 --deadline-ms 50")["troubles"], serde_json::json!([]));
    assert_eq!(row(&sim("--rounds 3"), "slow")["played"], 3);
}

#[test]
fn hand_ins_play_by_a_contests_defaults_and_rank_before_the_named_bots() {
    let desk = Desk::new();
    desk.write("in/ada.py", &always(90));
    desk.write("in/bo.py", &always(95));
    desk.write("in/notebook.ipynb", "{}");
    desk.write("mine.sh", &always(20));
    let answer =
        desk.json("sim --submissions in --no-sandbox --python sh --bot cmd:sh␣mine.sh --repeat 1 --record r.jsonl");
    assert_eq!(answer["settings"]["rounds"], 300);
    assert_eq!(answer["settings"]["wildcard"], 0.02);
    assert_eq!(answer["seats"], 8);
    assert_eq!(answer["measure"], "middle");
    assert_eq!(row(&answer, "mine")["played"], 300);
    assert_eq!(row(&answer, "mine")["rank"], 3);
    assert!(answer["skipped"][0]["problem"].as_str().unwrap().contains("bot.py"));
    assert_eq!(desk.json("verify r.jsonl")["played"], 300);
}

#[test]
fn a_class_in_which_nothing_works_gets_its_reasons_and_fails_the_command() {
    let desk = Desk::new();
    desk.write("in/ada.py", "exit 3");
    desk.fails(
        "sim --submissions in --no-sandbox --python sh --rounds 3 --sheet s.csv --report r.html",
        1,
        "No hand-in passed",
    );
    assert!(desk.read("s.csv").contains("ada failed its check"));
    assert!(!desk.read("r.html").contains("NaN"));
}

#[test]
fn without_a_sandbox_no_hand_in_runs_unless_that_is_asked_for() {
    let desk = Desk::new();
    let trace = desk.0.path().join("ran");
    desk.write("in/ada.py", &format!("touch '{}'\n{}", trace.display(), always(20)));
    // It is the only bubblewrap on the path, and it cannot make a sandbox.
    desk.write("bin/bwrap", "");
    for flags in [&[][..], &["--sandbox"]] {
        let mut command = desk.0.command(&["sim", "--submissions", "in", "--python", "/bin/sh"]);
        let output = command.args(flags).env("PATH", desk.0.path().join("bin")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(["Compose", "WSL", "--no-sandbox"].iter().all(|way| message.contains(way)), "{message}");
    }
    assert!(!trace.exists());
    desk.text("sim --submissions in --python /bin/sh --no-sandbox --rounds 1 --repeat 1");
    assert!(trace.exists());
}

#[test]
fn file_names_stay_text_in_every_output() {
    let desk = Desk::new();
    for name in ["007", "1e5", "3-4", "a\u{1b}[2Jb\u{202e}c"] {
        desk.write(&format!("in/{name}.py"), &always(20));
    }
    desk.write("in/d\u{1b}[2J\u{202e}.py", "exit 1");
    desk.write("in/e\u{1b}[2J\u{202e}.pdf", "");
    let output =
        desk.run("sim --submissions in --no-sandbox --python sh --rounds 2 --repeat 2 --sheet s.csv --report r.html");
    let sheet = desk.read("s.csv");
    for name in ["007", "1e5", "3-4"] {
        assert_eq!(sheet.matches(&format!(r#","=""{name}""""#)).count(), 2, "{sheet}");
    }
    let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).concat();
    for text in [printed, sheet, desk.read("r.html")] {
        assert!(!text.contains(['\u{1b}', '\u{202e}']), "{text}");
    }
}

#[test]
fn a_missed_round_counts_as_zero_in_the_percentile() {
    let desk = Desk::new();
    desk.write("shaky.sh", "for x in 20 150 20 20; do read line; echo $x; done");
    let answer = desk.json("sim --bot cmd:sh␣shaky.sh constant:value=50 constant:value=90 --rounds 4");
    assert_eq!(row(&answer, "shaky")["overall_percentile"], 75.0);
}
