//! `gnumber new`. The `starters` suite builds what it writes, and plays with it.

use std::fs;

use crate::support::Home;

fn new(home: &Home, language: &str, options: &[&str]) -> (Option<i32>, String) {
    let folder = home.path().join("my bot");
    let output = home.run(&[&["new", language, &folder.to_string_lossy()], options].concat());
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn a_starter_is_filled_in_and_never_overwrites_a_students_work() {
    let home = Home::new();
    let (code, said) = new(&home, "Python", &["--server", "tcp://127.0.0.1:7", "--league", "week-1"]);
    assert!(code == Some(0) && said.contains("bot.py --name"), "{said}");
    let bot = home.path().join("my bot/bot.py");
    assert!(fs::read_to_string(&bot).unwrap().contains(r#"server="tcp://127.0.0.1:7", league="week-1""#));

    fs::write(&bot, "a week's work").unwrap();
    let (code, said) = new(&home, "python", &[]);
    assert!(code == Some(1) && said.contains("nothing was written"), "{said}");
    assert_eq!(fs::read_to_string(&bot).unwrap(), "a week's work");
}

#[test]
fn wrong_usage_names_the_fix_and_writes_nothing() {
    let home = Home::new();
    for (language, options, fix) in [
        ("cobol", &[][..], "python, rust, javascript, java, cpp"),
        ("c++", &["--server", "http://127.0.0.1:6180"], "tcp://"),
        ("js", &["--league", "Week 1"], "--league"),
    ] {
        let (code, said) = new(&home, language, options);
        assert!(code == Some(2) && said.contains(fix), "{said}");
    }
    assert!(!home.path().join("my bot").exists());
}

#[test]
fn a_starter_in_chinese_has_its_comments_and_its_own_messages() {
    let home = Home::new();
    let (code, said) = new(&home, "python", &["--lang", "tlh"]);
    assert!(code == Some(2) && said.contains("en, zh"), "{said}");
    assert_eq!(new(&home, "python", &["--lang", "zh"]).0, Some(0));
    let read = |path: &str| fs::read_to_string(home.path().join("my bot").join(path)).unwrap();
    assert!(read("bot.py").contains("修改这个函数") && read("README.md").starts_with("# 你的黄金点机器人\n\n"));
    let messages = read("gnumber/locale.json");
    assert!(messages.contains("已停止。") && !messages.contains("成绩册"));
}
