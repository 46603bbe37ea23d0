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
    let flags = "--python sh --group-size 3 --repeat 4 --rounds 3 --numbers 1 --deadline-ms 20000";
    let answer = desk.json(&format!("sim --submissions in --sheet s.csv --report r.html {flags}"));

    assert_eq!([&answer["leagues"], &answer["seats"]], [8, 3]);
    assert_eq!([&row(&answer, "low")["score"], &row(&answer, "broken")["played"]], [3.0, 0.0]);
    for name in ["o'hara; $(x)", "=1+1 <script>", "old"] {
        assert_eq!(row(&answer, name)["played"], 3.0, "{name}");
    }
    let sheet = desk.read("s.csv");
    assert!(sheet.starts_with("\u{feff}rank,name,") && sheet.lines().count() == 7, "{sheet}");
    assert!(sheet.contains(",'=1+1") && sheet.contains("broken lost") && sheet.contains("\n,essay,"), "{sheet}");
    assert!(!desk.read("r.html").contains("<script"));
    assert!(!desk.0.path().join("in/old/state").exists());
}
