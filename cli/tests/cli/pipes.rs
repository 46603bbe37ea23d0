//! Output that nobody reads, as after `| head`.

use crate::support::Home;

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().expect("a pipe").1
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_without_a_panic() {
    let home = Home::new();
    for args in [&["bot", "--list"][..], &["completions", "bash"], &["sim", "--bot", "random:count=2", "--rounds", "5"]]
    {
        let output = home.command(args).stdout(closed_pipe()).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), ""), "{args:?}");
    }
    let failing = home.command(&["verify", "missing.jsonl"]).stderr(closed_pipe()).status().unwrap();
    assert_eq!(failing.code(), Some(1));
}
