use serde_json::Value;

use crate::support::Home;

#[test]
fn the_same_seed_gives_the_same_rankings() {
    let home = Home::new();
    let rankings = |seed| {
        let output = home.run(&["demo", "--rounds", "30", "--seed", seed, "--json"]);
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["rankings"].as_array().unwrap().clone()
    };
    let first = rankings("1");
    assert!(first.len() == 20 && first.iter().all(|row| row["played"] == 30 && row["builtin"] == false), "{first:?}");
    assert!(first.iter().all(|row| row["status"] == "online"), "{first:?}");
    assert_eq!(first, rankings("1"));
    assert_ne!(first, rankings("2"));
}

#[cfg(unix)]
#[test]
fn two_demos_find_ports_keep_serving_until_ctrl_c_and_leave_no_files() {
    use std::{
        io::{Read, Write},
        net::TcpStream,
    };

    use crate::support::eventually;

    let home = Home::new();
    let files = Home::new();
    let start = || {
        let mut command = home.command(&["demo", "--rounds", "5"]);
        command.current_dir(files.path()).env("GNUMBER_HOME", files.path()).env("TMPDIR", files.path());
        let demo = home.spawn(command);
        eventually("the demo to end its league", || demo.output().contains("Ctrl-C").then_some(()));
        demo
    };
    for mut demo in [start(), start()] {
        let output = demo.output();
        assert!(output.contains("Rank") && output.contains("two-stage"), "{output}");
        let replay = output.split_whitespace().find_map(|word| word.strip_suffix("/leagues/main/replay")).unwrap();
        let mut socket = TcpStream::connect(&replay["http://".len()..]).unwrap();
        let mut answer = String::new();
        socket.write_all(b"GET /rankings HTTP/1.0\r\n\r\n").and_then(|()| socket.read_to_string(&mut answer)).unwrap();
        assert!(answer.contains(r#""state":"finished","played":5"#), "{answer}");
        demo.signal("INT");
        assert!(demo.wait().success());
    }
    assert_eq!(files.path().read_dir().unwrap().count(), 0);
}
