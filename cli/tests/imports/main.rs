//! The layout of every crate: no import circles, and nothing in the server imports from a layer above its own.

mod source;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use source::{Crate, Module};

/// The server's folders, lowest layer first. docs/architecture.md says what each holds.
const LAYERS: [&[&str]; 8] = [
    &["model", "net"],
    &["store"],
    &["course"],
    &["league"],
    &["registry"],
    &["contest", "practice"],
    &["api", "classic"],
    &["app"],
];

fn read(folder: &str) -> Crate {
    let source = Path::new("..").join(folder).join("src");
    Crate::read(&|file| fs::read_to_string(source.join(file)).ok())
}

fn name(module: &[String]) -> String {
    if module.is_empty() { "the crate's root".into() } else { module.join("/") }
}

/// Each import that is part of a circle. An import counts between the two files or folders at which the paths part, so
/// this finds circles of folders as well as of files.
fn circles(source: &Crate) -> Vec<String> {
    let mut arrows: BTreeMap<Module, BTreeMap<Module, String>> = BTreeMap::new();
    for (from, to) in source.imports() {
        let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        // A folder's own mod.rs is one of its files, and so is not the same as the folder.
        let part = |module: &Module| [&module[..shared], &[module.get(shared).cloned().unwrap_or_default()]].concat();
        let import = format!("{} uses {}", name(&from), name(&to));
        arrows.entry(part(&from)).or_default().entry(part(&to)).or_insert(import);
    }
    let leads_to = |start: &Module, goal: &Module| {
        let mut seen = BTreeSet::new();
        let mut open = vec![start];
        while let Some(next) = open.pop() {
            open.extend(arrows.get(next).into_iter().flat_map(BTreeMap::keys).filter(|&to| seen.insert(to)));
        }
        seen.contains(goal)
    };
    let all = arrows.iter().flat_map(|(from, targets)| targets.iter().map(move |(to, import)| (from, to, import)));
    all.filter(|(from, to, _)| leads_to(to, from)).map(|(.., import)| import.clone()).collect()
}

fn upward_imports(source: &Crate) -> Vec<String> {
    let layer = |module: &Module| {
        let Some(top) = module.first() else { return LAYERS.len() };
        let layer = LAYERS.iter().position(|layer| layer.contains(&top.as_str()));
        layer.unwrap_or_else(|| panic!("server/src/{top} is on no layer. Move it into a folder, or add it to LAYERS"))
    };
    let upward = source.imports().into_iter().filter(|(from, to)| layer(from) < layer(to));
    upward.map(|(from, to)| format!("{} uses {}", name(&from), name(&to))).collect()
}

/// The workspace's folders, lowest first.
fn members() -> Vec<String> {
    let manifest = fs::read_to_string("../Cargo.toml").expect("the workspace's manifest");
    let members = manifest.lines().find_map(|line| line.strip_prefix("members = ")).expect("a line of members");
    serde_json::from_str(members).expect("a list of folders")
}

#[test]
fn no_crate_uses_what_it_must_not_know() {
    for (folder, strangers) in [
        ("protocol", &["gnumber-", "tokio"][..]),
        ("engine", &["gnumber-sdk", "tokio"]),
        ("bots", &["gnumber-runner"]),
        ("debrief", &["gnumber-server", "tokio"]),
        ("runner", &["gnumber-server", "sqlx"]),
        ("sheets", &["gnumber-server", "axum", "sqlx"]),
    ] {
        let manifest = fs::read_to_string(format!("../{folder}/Cargo.toml")).unwrap();
        for stranger in strangers {
            assert!(!manifest.lines().any(|line| line.starts_with(stranger)), "{folder} depends on {stranger}");
        }
    }
}

#[test]
fn the_images_build_is_given_every_crate() {
    let ignored = fs::read_to_string("../.dockerignore").unwrap();
    for folder in members() {
        assert!(ignored.lines().any(|line| line == format!("!{folder}")), "add !{folder} to .dockerignore");
    }
}

#[test]
fn no_crate_has_an_import_circle() {
    let mut found = String::new();
    for folder in members() {
        found.extend(circles(&read(&folder)).iter().map(|import| format!("{folder}: {import}\n")));
    }
    assert!(found.is_empty(), "These imports go in circles. Move what both sides need to a file of its own.\n{found}");
}

#[test]
fn the_server_imports_from_no_layer_above() {
    let found = upward_imports(&read("server"));
    assert!(found.is_empty(), "These imports point up.\n{}", found.join("\n"));
}

fn made_up(files: &[(&str, &str)]) -> Crate {
    Crate::read(&|file| files.iter().find(|(name, _)| *name == file).map(|(_, text)| (*text).to_owned()))
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let root = ("lib.rs", "mod a; mod b; pub use a::A; pub use b::{B as Bee, self as bee};");
    let a = ("a.rs", "pub struct A(crate::Bee);");
    for way_back in [
        "use crate::A;",
        "use super::{a::{self, A}};",
        "use crate::a::*;",
        "fn f() { format!(\"{}\", crate::a::A::NAME); }",
        "mod inner { use super::super::A; }",
    ] {
        assert_eq!(circles(&made_up(&[root, a, ("b.rs", way_back)])), ["a uses b", "b uses a"], "{way_back}");
    }
    for harmless in ["/// [`crate::A`]\nconst A: &str = \"crate::A\";", "#[cfg(test)] mod tests { use crate::A; }"] {
        assert_eq!(circles(&made_up(&[root, a, ("b.rs", harmless)])), [""; 0], "{harmless}");
    }
}

#[test]
fn a_parent_is_in_a_circle_only_if_it_uses_a_child_that_uses_it() {
    let found = |root| circles(&made_up(&[("lib.rs", root), ("child.rs", "pub fn go(_: super::Shared) {}")]));
    assert_eq!(found("mod child; pub use child::go; struct Shared;"), [""; 0]);
    assert_eq!(found("mod child; pub use child::go; struct Shared; fn f() { go(Shared) }").len(), 2);
    assert_eq!(found("mod child; struct Shared; fn f() { child::go(Shared) }").len(), 2);
}

#[test]
fn folders_can_be_in_a_circle_though_no_files_are() {
    let source = made_up(&[
        ("lib.rs", "mod api; mod store;"),
        ("api/mod.rs", "mod routes; mod errors;"),
        ("api/routes.rs", "use crate::store::Store;"),
        ("api/errors.rs", ""),
        ("store.rs", "use crate::api::errors::Error;"),
    ]);
    assert_eq!(circles(&source), ["api/routes uses store", "store uses api/errors"]);
    assert_eq!(upward_imports(&source), ["store uses api/errors"]);
}
