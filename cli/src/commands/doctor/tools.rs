//! The sandbox and the languages. A server needs neither, unless it plays hand-ins.

use gnumber_runner::{Sandbox, Toolchains};
use gnumber_sdk::starters::Language;

use super::{
    finding::{Finding, Verdict},
    system::System,
};

pub(super) fn check(python: &str, has_runner: bool, system: System) -> Vec<Finding> {
    let sandbox = Sandbox::new();
    let (installed, _) = Toolchains::new(python, sandbox.clone().ok()).installed();
    let missing = if has_runner && installed.is_empty() { Verdict::Fail } else { Verdict::Note };
    let language = |&language: &Language| match installed.iter().find(|found| found.name == language.to_string()) {
        Some(found) => Verdict::Ok.on(language, &found.version),
        None => missing.on(language, format!("Not found. To play such bots here, {}", system.install(language))),
    };
    let sandbox = match sandbox {
        Ok(_) => Verdict::Ok.on("Sandbox", "It works, so this machine can play hand-ins."),
        Err(fix) if has_runner => Verdict::Fail.on("Sandbox", fix),
        Err(fix) => Verdict::Note.on("Sandbox", format!("Only hosted play needs it.\n{fix}")),
    };
    Language::ALL.iter().map(language).chain([sandbox]).collect()
}
