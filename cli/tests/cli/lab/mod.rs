//! `gnumber sim`, `compare` and `backtest`, run as a user runs them.

mod backtest;
mod compare;
mod debrief;
#[cfg(unix)]
mod programs;
mod removals;
mod sim;

use std::process::Output;

use serde_json::Value;

use crate::support::Home;

/// A folder to run commands in.
struct Desk(Home);

impl Desk {
    fn new() -> Self {
        Self(Home::new())
    }

    /// Words are split at spaces, and `␣` is a space within a word.
    fn run(&self, words: &str) -> Output {
        let words: Vec<String> = words.split(' ').map(|word| word.replace('␣', " ")).collect();
        self.0.run(&Vec::from_iter(words.iter().map(String::as_str)))
    }

    #[track_caller]
    fn text(&self, words: &str) -> String {
        let output = self.run(words);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --json"))).expect("one JSON object")
    }

    #[track_caller]
    fn fails(&self, words: &str, code: i32, help: &str) {
        let output = self.run(words);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && message.contains(help), "{words}: {}, {message}", output.status);
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.path().join(file);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect(file);
        std::fs::write(path, text).expect(file);
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).expect(file)
    }
}

fn rows(answer: &Value) -> &[Value] {
    answer["rankings"].as_array().expect("rankings")
}

#[track_caller]
fn row<'a>(answer: &'a Value, name: &str) -> &'a Value {
    rows(answer).iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("no {name} in {answer}"))
}
