//! The sandbox and the languages. A server needs neither, unless it plays hand-ins.

use gnumber_runner::{Sandbox, Toolchains};
use gnumber_sdk::starters::Language;

use super::{
    finding::{Finding, Verdict},
    system::System,
};

pub(super) fn check(python: &str, has_runner: bool, system: System) -> Vec<Finding> {
    let sandbox = Sandbox::new();
    let inventory = Toolchains::new(python, sandbox.clone().ok()).inventory();
    let missing = if has_runner && inventory.languages.is_empty() { Verdict::Fail } else { Verdict::Note };
    let mut findings = Vec::new();
    for &language in Language::ALL {
        let name = language.to_string();
        if let Some(found) = inventory.languages.iter().find(|found| found.name == name) {
            findings.push(Verdict::Ok.on(language, &found.version));
        } else if let Some((_, why)) = inventory.missing.iter().find(|(missing, _)| *missing == name) {
            findings.push(missing.on(language, format!("{why} To play such bots here, {}", system.install(language))));
        }
    }
    let sandbox = match sandbox {
        Ok(_) => Verdict::Ok.on("Sandbox", "It works, so this machine can play hand-ins."),
        Err(fix) if has_runner => Verdict::Fail.on("Sandbox", fix),
        Err(fix) => Verdict::Note.on("Sandbox", format!("Only hosted play needs it.\n{fix}")),
    };
    findings.push(sandbox);
    findings
}
