//! The benchmark runs and reports. How fast it runs is no test's business.

use serde_json::Value;

use crate::support::Home;

#[test]
#[ignore = "slow: EVERY_CASE=true scripts/test runs it"]
fn every_part_reports_its_figures_and_leaves_no_files() {
    let home = Home::new();
    let sizes = ["--players", "3", "--seconds", "1.1", "--repeat", "1", "--rounds", "40", "--leagues", "2"];
    let parts = ["bench", "speed", "long", "campus", "readers", "practice", "--json", "--dir", "."];
    let output = home.run(&[&parts[..], &sizes].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let over: Vec<_> = report["speed"].as_array().unwrap().iter().map(|row| row["over"].as_str().unwrap()).collect();
    assert_eq!(over, ["floor", "tcp", "http"]);
    for figure in [
        "/speed/1/of_floor",
        "/long/0/restart_ms",
        "/campus/0/close_to_result_p99_ms",
        "/readers/3/rounds_per_s",
        "/practice/1/alone_s",
    ] {
        assert!(report.pointer(figure).is_some_and(Value::is_f64), "{figure} in {report}");
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}
