//! What a service manager relies on: settings from the environment, logs for machines, and a health check.

use serde_json::Value;

use crate::support::{Home, Served, eventually};

fn json_lines(log: &str) -> Vec<Value> {
    let parse = |line: &str| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"));
    log.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(parse).collect()
}

#[test]
fn every_flag_of_serve_is_an_environment_variable_too() {
    let help = String::from_utf8(Home::new().run(&["serve", "--help"]).stdout).unwrap();
    let flags = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
    let variables = Vec::from_iter(flags.map(|flag| format!("GNUMBER_{}", flag.to_uppercase().replace('-', "_"))));
    assert!(variables.iter().any(|variable| variable == "GNUMBER_PUBLIC_URL"), "{help}");
    for variable in variables {
        assert!(help.contains(&format!("[env: {variable}")), "{variable} is missing from {help}");
    }
}

#[test]
fn the_environment_sets_a_server_up_and_a_flag_overrides_it() {
    let home = Home::new();
    let mut command = home.command(&["serve", "--db", "flag.db"]);
    command.envs([
        ("GNUMBER_HTTP", "127.0.0.1:0"),
        ("GNUMBER_TCP", "127.0.0.1:0"),
        ("GNUMBER_LAN", "no"),
        ("GNUMBER_DB", "variable.db"),
        ("GNUMBER_PUBLIC_URL", "https://gnumber.example.org"),
        ("GNUMBER_LOG_FORMAT", "json"),
    ]);
    let server = home.spawn(command);
    let line = eventually("the server to listen", || {
        json_lines(&server.output()).into_iter().find(|line| line["message"] == "listening")
    });
    assert_eq!([&line["database"], &line["url"], &line["level"]], ["flag.db", "https://gnumber.example.org", "INFO"]);
    assert!(line["timestamp"].is_string() && line["http"] != "127.0.0.1:6180" && line["tcp"] != "127.0.0.1:6181");
}

#[test]
fn in_a_json_log_even_a_failed_start_is_json() {
    let home = Home::new();
    let mut command = home.command(&["serve", "--http", "0", "--tcp", "0", "--log-format", "json"]);
    let output = command.env("GNUMBER_DB", ".").output().unwrap();
    let last = json_lines(&String::from_utf8(output.stderr).unwrap()).pop().unwrap();
    assert_eq!((output.status.code(), &last["level"]), (Some(1), &"ERROR".into()));
    assert!(last["message"].as_str().unwrap().contains("it is a folder"), "{last}");
}

#[test]
fn health_fails_once_the_server_is_gone() {
    let mut server = Served::start(&[]);
    let url = format!("http://{}", server.http);
    eventually("health", || server.home.run(&["health", "--server", &url]).status.success().then_some(()));
    server.process.kill();
    assert_eq!(server.home.run(&["health", "--server", &url]).status.code(), Some(1));
}
