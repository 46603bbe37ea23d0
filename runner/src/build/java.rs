//! Putting a student's Java files where javac looks for them.

use std::{collections::BTreeMap, sync::LazyLock};

use regex_lite::Regex;

use crate::hand_in::{Files, folder_of, regex, stem_of};

static PACKAGE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^\s*package\s+([^\s;/\\:\x00]{1,60})\s*;"));
/// A class at the top level of a file, which is not indented.
static CLASS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^(public\s+)?(?:\w+\s+)?(?:class|interface|enum|record)\s+([^\s{<(./\\:\x00]{1,60})"));

pub(super) fn package_of(source: &str) -> Option<String> {
    let package = PACKAGE.captures(source)?[1].to_owned();
    package.split('.').all(|part| !part.is_empty()).then_some(package)
}

/// javac wants a class in a file of its name, in folders named after its package, and students' files often lie
/// elsewhere. This gives each of `sources` by the path that it should have.
pub(super) fn by_proper_path<'a>(files: &Files, sources: &[&'a str], start: &str) -> BTreeMap<String, &'a str> {
    let mut placed = Vec::from_iter(sources.iter().map(|&path| (proper_path(path, &files.text(path)), path)));
    // Of two files with one class, the last is kept: the start, or one beside it, or one that is named after the class.
    placed.sort_by_key(|(proper, path)| {
        (*path == start, folder_of(path) == folder_of(start), stem_of(proper) == stem_of(path))
    });
    placed.into_iter().collect()
}

pub(super) fn proper_path(path: &str, source: &str) -> String {
    let mut name = None;
    for class in CLASS.captures_iter(source) {
        let is_named_after_it = class.get(1).is_some() || &class[2] == stem_of(path);
        if is_named_after_it || name.is_none() {
            name = Some(class[2].to_owned());
        }
        if is_named_after_it {
            break;
        }
    }
    let name = name.unwrap_or_else(|| stem_of(path).replace('.', "_"));
    in_package(source, &name).replace('.', "/") + ".java"
}

/// The full name of the class that has the `main` method.
pub(super) fn main_class(path: &str, source: &str) -> String {
    let before_main = source.split_once("void main").unwrap_or_default().0;
    let classes = Vec::from_iter(CLASS.captures_iter(before_main));
    // A class that is nested without being indented is still open where the next begins.
    let is_top_level = |at: usize| before_main[..at].matches('{').count() == before_main[..at].matches('}').count();
    match classes.iter().rfind(|class| class.get(0).is_some_and(|found| is_top_level(found.start()))) {
        Some(class) => in_package(source, &class[2]),
        None => proper_path(path, source).trim_end_matches(".java").replace('/', "."),
    }
}

fn in_package(source: &str, class: &str) -> String {
    package_of(source).map_or(class.to_owned(), |package| format!("{package}.{class}"))
}
