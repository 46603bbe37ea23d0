//! The embedded files. They are listed by hand, so that no build product beside them is ever shipped.

use std::borrow::Cow;

use include_dir::{Dir, DirEntry, include_dir};

use super::Language;

/// One file of a starter.
#[derive(Clone, Debug)]
pub struct File {
    /// Relative, with `/` between folders.
    pub path: String,
    /// What it holds.
    pub text: Cow<'static, str>,
}

/// Pairs of a file's path in the starter and its text, from one folder of this crate.
macro_rules! embed {
    ($folder:literal: $($path:literal),+) => {
        [$(($path, include_str!(concat!("../../", $folder, "/", $path)))),+]
    };
}

static SDK_SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

const LICENSE: &str = include_str!("../../python/LICENSE");

const PYTHON_SDK: &[(&str, &str)] = &embed!("python":
    "gnumber/__init__.py", "gnumber/_arena.py", "gnumber/_command.py", "gnumber/_console.py", "gnumber/_download.py",
    "gnumber/_errors.py", "gnumber/_game.py", "gnumber/_http.py", "gnumber/_language.py", "gnumber/_link.py", "gnumber/_play.py",
    "gnumber/_proxy.py", "gnumber/_record.py", "gnumber/_session.py", "gnumber/_simulate.py", "gnumber/_stdio.py",
    "gnumber/_strategy.py", "gnumber/_tcp.py", "gnumber/_tokens.py", "gnumber/_wire.py",
    "gnumber/gym.py", "gnumber/py.typed"
);

/// Stored under other names, since `cargo package` leaves out any folder that holds a `Cargo.toml`.
const MANIFESTS: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("../../starters/rust/manifests/bot.toml")),
    ("vendor/protocol/Cargo.toml", include_str!("../../starters/rust/manifests/protocol.toml")),
    ("vendor/engine/Cargo.toml", include_str!("../../starters/rust/manifests/engine.toml")),
    ("vendor/sdk/Cargo.toml", include_str!("../../starters/rust/manifests/sdk.toml")),
];

/// A starter's files before anything is filled in.
pub(super) fn of(language: Language) -> Vec<(String, &'static str)> {
    let listed: &[&[(&str, &str)]] = match language {
        Language::Python => &[&embed!("starters/python": "bot.py"), PYTHON_SDK, &[("gnumber/LICENSE", LICENSE)]],
        Language::Rust => {
            &[&embed!("starters/rust": "src/main.rs", "src/run.rs"), MANIFESTS, &[("vendor/LICENSE", LICENSE)]]
        }
        Language::JavaScript => &[&embed!("starters/javascript": "bot.mjs", "gnumber.mjs", "gnumber-web.mjs")],
        Language::Java => &[&embed!("starters/java": "Bot.java", "GNumber.java", "GNumberWeb.java", "Json.java")],
        Language::Cpp => &[&embed!("starters/cpp": "bot.cpp", "gnumber.hpp", "json.hpp", "sha256.hpp", "system.hpp")],
        Language::C => &[&embed!("starters/c": "bot.c", "gnumber.h")],
        Language::CSharp => &[&embed!("starters/csharp": "Bot.cs", "GNumber.cs", "bot.csproj")],
    };
    let mut files: Vec<_> = listed.concat().into_iter().map(|(path, text)| (path.to_owned(), text)).collect();
    if language == Language::Rust {
        add_source(&gnumber_protocol::SOURCE, "vendor/protocol/src", &mut files);
        add_source(&gnumber_engine::SOURCE, "vendor/engine/src", &mut files);
        add_source(&SDK_SOURCE, "vendor/sdk/src", &mut files);
    }
    files
}

fn add_source(source: &'static Dir, folder: &str, files: &mut Vec<(String, &'static str)>) {
    for entry in source.entries() {
        match entry {
            DirEntry::Dir(inner) => add_source(inner, folder, files),
            DirEntry::File(file) => {
                let path = format!("{folder}/{}", file.path().display());
                files.extend(file.contents_utf8().filter(|_| path.ends_with(".rs")).map(|text| (path, text)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs};

    use super::*;

    #[test]
    fn the_python_starter_carries_the_whole_sdk() {
        let on_disk: BTreeSet<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/python/gnumber"))
            .unwrap()
            .map(|entry| format!("gnumber/{}", entry.unwrap().file_name().display()))
            .filter(|path| path.ends_with(".py") || path.ends_with(".typed"))
            .collect();
        assert_eq!(on_disk, PYTHON_SDK.iter().map(|(path, _)| path.to_string()).collect());
    }
}
