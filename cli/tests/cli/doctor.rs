//! `gnumber doctor`, on a machine that is ready and on ones that are not.

use std::{fs, net::TcpListener, process::Command};

use crate::support::Home;

/// With no program on its `PATH`, so that it finds the same on every machine.
fn doctor(home: &Home, flags: &[&str]) -> Command {
    let mut command = home.command(&[&["doctor", "--public-url", "https://g.example"], flags].concat());
    command.envs([("GNUMBER_HTTP", "0"), ("GNUMBER_TCP", "0")]).env("PATH", home.path());
    command
}

#[track_caller]
fn report(command: &mut Command, code: i32) -> String {
    let output = command.output().expect("gnumber runs");
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn a_lesson_needs_no_language_and_no_sandbox_and_nothing_is_left_behind() {
    let home = Home::new();
    let report = report(doctor(&home, &[]).env("GNUMBER_HOME", home.path().join("new/folder")), 0);
    for words in
        ["see https://g.example\n", "will be made", "note  javascript   node is not", "note  Sandbox", "is ready"]
    {
        assert!(report.contains(words), "{report}");
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn each_failure_comes_with_its_fix() {
    let home = Home::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = listener.local_addr().unwrap().to_string();
    fs::write(home.path().join("notes.txt"), "These are a teacher's notes, and no database.").unwrap();
    for (flags, folder, failure, fix) in [
        (&["--http", &taken][..], "", "HTTP port", "another with --http"),
        (&["--tcp", &taken], "", "TCP port", "To see what has it"),
        (&["--db", "notes.txt"], "", "Database", "another file with --db"),
        (&["--db", "."], "", "Database", "another file with --db"),
        (&[], "notes.txt", "Data folder", "GNUMBER_HOME"),
        (&["--runner"], "", "Sandbox", if cfg!(target_os = "linux") { "install bubblewrap" } else { "WSL" }),
    ] {
        let report = report(doctor(&home, flags).env("GNUMBER_HOME", home.path().join(folder)), 1);
        assert!(report.contains(&format!("FAIL  {failure}")) && report.contains(fix), "{flags:?}: {report}");
    }
}
