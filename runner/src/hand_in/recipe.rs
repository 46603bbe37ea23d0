//! The commands that compile and start a hand-in, in each language.

use std::{env::consts::EXE_SUFFIX, sync::LazyLock};

use regex_lite::Regex;

use super::{
    files::{Files, split, stem_and_ending},
    language::Language,
    recognise::{HandIn, Start},
};

/// Where a compiler puts what it makes, within the folder that the bot starts in.
pub(super) const BUILT: &str = ".built";
/// Left alone, Java sizes its memory and its threads for the whole machine.
const SMALL_JAVA: [&str; 3] = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1"];

static JAVA_PACKAGE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^\s*package\s+([^\s;/\\:\x00]{1,60})\s*;"));
static JAVA_CLASS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^(public\s+)?(?:\w+\s+)?(?:class|interface|enum|record)\s+([^\s{<(./\\:\x00]{1,60})"));
static RUST_EDITION: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)^edition\s*=\s*"(\d{4})""#));

pub(super) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("our own patterns are sound")
}

pub(super) struct Recipe {
    pub(super) files: Files,
    /// Where among the files both commands run: empty, or ending in `/`.
    pub(super) folder: String,
    pub(super) compile: Option<Vec<String>>,
    pub(super) run: Vec<String>,
}

impl Recipe {
    pub(super) fn of(hand_in: HandIn, python: &str, is_sandboxed: bool) -> Self {
        let HandIn { mut files, start, .. } = hand_in;
        let (path, language) = match start {
            Start::Source(path, language) => (path, language),
            Start::Program(path) => {
                files.iter_mut().filter(|(other, _)| **other == path).for_each(|(_, file)| file.is_executable = true);
                let (folder, name) = split(&path);
                return Self { files, folder: folder.to_owned(), compile: None, run: vec![format!("./{name}")] };
            }
            Start::Command(command) => {
                return Self {
                    folder: common_folder(&files),
                    files,
                    compile: None,
                    run: words(["sh", "-c", &command]),
                };
            }
        };
        let folder = if language.is_compiled() { project_folder(&path) } else { split(&path).0 }.to_owned();
        // With `./` before it, no name can pass for an option.
        let from_folder = |path: &str| format!("./{}", &path[folder.len()..]);
        let (source, program) = (from_folder(&path), format!("./{BUILT}/bot{EXE_SUFFIX}"));
        add_library(&mut files, &path, language);
        if language.is_compiled() {
            files.insert(format!("{folder}{BUILT}/"), Default::default());
        }

        let (compile, run) = match language {
            Language::Python => (None, words([python, &source])),
            Language::JavaScript | Language::Julia => (None, words([language.facts().tool, &source])),
            Language::Java => {
                let class = arrange_java(&mut files, &path, &folder);
                let (sources, source) = (".java", format!(".java/{}.java", class.replace('.', "/")));
                let mut compile = words(["javac", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-proc:none"]);
                compile.extend(words(["-d", BUILT, "-sourcepath", sources, &source]));
                let mut run = words(["java"]);
                run.extend(SMALL_JAVA.into_iter().filter(|_| is_sandboxed).map(String::from));
                run.extend(words(["-cp", &format!("{BUILT}{}.", if cfg!(windows) { ';' } else { ':' }), &class]));
                (Some(compile), run)
            }
            Language::Cpp => {
                let mut compile = words(["g++", "-O2", "-I.", "-Iinclude", "-o", &program, &source]);
                compile.extend(other_cpp_files(&files, &path).map(from_folder));
                compile.push(if cfg!(windows) { "-lws2_32" } else { "-pthread" }.to_owned());
                (Some(compile), vec![program])
            }
            Language::Rust => {
                let manifest = files.text(&format!("{folder}Cargo.toml"));
                let edition = RUST_EDITION.captures(&manifest).map_or("2024".to_owned(), |found| found[1].to_owned());
                let mut compile = words(["rustc", "--crate-name=bot", "--edition", &edition, "-o", &program, &source]);
                compile.extend(words(["-Copt-level=1", "-Cstrip=symbols"]));
                (Some(compile), vec![program])
            }
        };
        Self { files, folder, compile, run }
    }
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(String::from).into()
}

/// Unpacking often gives a folder in a folder. This is the innermost one that holds everything.
fn common_folder(files: &Files) -> String {
    let mut visible = files.paths().filter(|path| !path.split('/').any(|part| part.starts_with('.')));
    let mut folder = visible.next().map_or("", |path| split(path).0);
    for path in visible {
        while !path.starts_with(folder) {
            folder = split(folder.trim_end_matches('/')).0;
        }
    }
    folder.to_owned()
}

/// An editor starts a compiled program in the folder above `src`.
fn project_folder(path: &str) -> &str {
    let src = path.rfind("/src/").map(|slash| slash + 1).or(path.starts_with("src/").then_some(0));
    src.map_or(split(path).0, |src| &path[..src])
}

fn add_library(files: &mut Files, start: &str, language: Language) {
    let package = (language == Language::Java).then(|| java_package(&files.text(start))).flatten();
    let package = package.map(|package| format!("package {package}; ")).unwrap_or_default();
    for (path, text) in language.library() {
        let path = format!("{}{path}", split(start).0);
        if files.get(&path).is_none() && !start.starts_with(&format!("{path}/")) {
            files.insert_text(path, format!("{package}{text}"));
        }
    }
}

fn java_package(text: &str) -> Option<String> {
    let package = JAVA_PACKAGE.captures(text)?[1].to_owned();
    package.split('.').all(|part| !part.is_empty()).then_some(package)
}

/// javac finds a class only in a file of its name, in folders named after its package. Students' files often lie
/// elsewhere, so each is copied to its place under `.java`. Returns the full name of the class at `start`.
fn arrange_java(files: &mut Files, start: &str, folder: &str) -> String {
    let class_of = |path: &str, text: &str| {
        let classes = Vec::from_iter(JAVA_CLASS.captures_iter(text));
        let stem = stem_and_ending(path).0;
        let named = |class: &&regex_lite::Captures| class.get(1).is_some() || &class[2] == stem;
        let class =
            classes.iter().find(named).or(classes.first()).map_or(stem.replace('.', "_"), |class| class[2].to_owned());
        java_package(text).map_or(class.clone(), |package| format!("{package}.{class}"))
    };
    let mut sources = Vec::from_iter(files.paths().filter(|path| Language::of(path) == Some(Language::Java)));
    // Of two files with one class, the last is kept: that which is beside the start, and is named after the class.
    let is_well_named = |path: &str| class_of(path, &files.text(path)).ends_with(stem_and_ending(path).0);
    sources.sort_by_cached_key(|&path| (path == start, split(path).0 == split(start).0, is_well_named(path)));
    let placed = Vec::from_iter(
        sources.into_iter().map(|path| (class_of(path, &files.text(path)), files.text(path).into_owned())),
    );
    let start_class = class_of(start, &files.text(start));
    for (class, text) in placed {
        files.insert_text(format!("{folder}.java/{}.java", class.replace('.', "/")), text);
    }
    start_class
}

/// Those that are compiled with `start`: not another program, and not one that is `#include`d.
fn other_cpp_files<'a>(files: &'a Files, start: &'a str) -> impl Iterator<Item = &'a str> {
    let sources =
        files.paths().filter(|path| path.starts_with(split(start).0) && Language::of(path) == Some(Language::Cpp));
    let includes = String::from_iter(sources.clone().flat_map(|path| {
        Vec::from_iter(files.text(path).lines().filter(|line| line.contains("#include")).map(String::from))
    }));
    sources.filter(move |&path| {
        let is_program = Language::Cpp.facts().signs_of_start.iter().any(|sign| files.text(path).contains(sign));
        let is_included = ['"', '/'].iter().any(|before| includes.contains(&format!("{before}{}\"", split(path).1)));
        path != start && !is_program && !is_included
    })
}
