//! The figures of fairness.md, debrief.md and strategies.md in docs/, from simulated classes. The seeds are fixed.
//!
//! `cargo run --release -p gnumber-bots --example measure -- contests`

#[path = "../../tests/bots/challenger.rs"]
mod challenger;
mod class;
mod debrief;
mod fairness;
mod friends;
mod practice;
mod statistics;
mod table;

use std::process::ExitCode;

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1));
    match words.first().map(String::as_str) {
        Some("contests") => fairness::contests(words.get(1).and_then(|students| students.parse().ok())),
        Some("classmates") => fairness::classmates_only(),
        Some("filler") => fairness::filler(),
        Some("deal") => fairness::balance(),
        Some("pairs") => debrief::pairs(),
        Some("speed") => debrief::speed(),
        Some("likeness") if words.len() > 1 => practice::likeness(&words[1..]),
        Some("table") => table::order(),
        Some("alarms") => table::false_alarms(),
        Some("constants") => practice::constants(),
        Some("champion") => practice::champion(),
        Some("challengers") => practice::challengers(),
        _ => {
            eprintln!(
                "Say what to measure: contests [STUDENTS], classmates, filler, deal, pairs, speed, likeness RECORD…, table, alarms, constants, champion or challengers."
            );
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
