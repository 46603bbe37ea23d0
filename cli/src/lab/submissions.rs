//! A folder of handed-in bots: how to start each one, going by its files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gnumber_bots::{Entrant, Spec, is_classic_bot};
use gnumber_protocol::Name;
use gnumber_sdk::starters::{self, Language};
use rayon::prelude::*;
use serde::Serialize;
use tempfile::TempDir;

use super::{compiler::Compiler, folder::copy_folder};
use crate::{programs::Programs, stderr::say};

/// The starters' libraries, which are nobody's bot.
const LIBRARIES: [&str; 10] = [
    "gnumber",
    "gnumber.mjs",
    "gnumber-web.mjs",
    "GNumber.java",
    "GNumberWeb.java",
    "Json.java",
    "gnumber.hpp",
    "json.hpp",
    "sha256.hpp",
    "system.hpp",
];
/// Unpacking an archive often gives a folder in a folder.
const MOST_WRAPPERS: usize = 3;

#[derive(Default)]
pub(crate) struct Found {
    pub(super) submissions: Vec<Submission>,
    pub(super) skipped: Vec<Skipped>,
}

pub(super) struct Submission {
    /// The name of its folder, or of its file without the ending.
    pub(super) title: String,
    /// The folder or the lone file.
    source: PathBuf,
    start: Start,
    /// A copy with what the compiler made, which is played in its place.
    compiled: Option<TempDir>,
}

#[derive(Clone)]
enum Start {
    Classic,
    /// To be run in its folder, with the library of that language's starter.
    Command {
        line: String,
        language: Option<Language>,
        compiler: Option<Compiler>,
    },
}

/// Something in the folder that cannot be played. It still gets a row in the sheet.
#[derive(Serialize)]
pub(super) struct Skipped {
    pub(super) name: Name,
    pub(super) submission: String,
    pub(super) problem: &'static str,
}

impl Found {
    pub(crate) fn are_all_classic(&self) -> bool {
        self.submissions.iter().all(|submission| matches!(submission.start, Start::Classic))
    }
}

/// The submissions in `folder`, by name. `run` starts each of them, if it is given.
pub(crate) fn find(folder: &Path, run: Option<&str>, programs: &Programs) -> anyhow::Result<Found> {
    let entries = visible_entries(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let (mut found, python) = (Found::default(), programs.python());
    let prepare = |entry: PathBuf| {
        let title = if entry.is_dir() { entry.file_name() } else { entry.file_stem() };
        let title = title.unwrap_or_default().to_string_lossy().into_owned();
        let submission = recognise(unwrapped(entry), run, &python)
            .and_then(|(source, start)| Submission { title: title.clone(), source, start, compiled: None }.compile());
        (title, submission)
    };
    let prepared: Vec<_> = entries.into_par_iter().filter(|entry| !is_library(entry)).map(prepare).collect();
    for (title, submission) in prepared {
        match submission {
            Ok(submission) => found.submissions.push(submission),
            Err(problem) => {
                let name = Name::lossy(&title);
                say!("warning: {name} is left out. {problem}");
                found.skipped.push(Skipped { name, submission: title, problem });
            }
        }
    }
    ensure!(
        !found.submissions.is_empty(),
        "{} holds no bots. Give each its own folder or file in it.",
        folder.display()
    );
    Ok(found)
}

/// What to copy of a submission, and how to start it.
fn recognise(mut source: PathBuf, run: Option<&str>, python: &str) -> Result<(PathBuf, Start), &'static str> {
    if let Some(line) = run {
        return Ok((source, Start::Command { line: line.to_owned(), language: None, compiler: None }));
    }
    if mentions(&source.join("Cargo.toml"), "gnumber-sdk") {
        source = built_rust(&source)?;
    }
    let is_classic = source.is_dir() && !is_starter(&source) && is_classic_bot(&source);
    let start = if is_classic { Start::Classic } else { start_of(&source, python)? };
    Ok((source, start))
}

fn visible_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name.as_str()) {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}

fn is_library(path: &Path) -> bool {
    LIBRARIES.iter().any(|library| path.ends_with(library))
}

fn is_in_library(file: &starters::File) -> bool {
    LIBRARIES.iter().any(|library| Path::new(&file.path).starts_with(library))
}

/// A starter that was built on Windows has a `bot.exe`, which alone would make it a classic bot.
fn is_starter(folder: &Path) -> bool {
    let uses_library = |file: PathBuf| ["gnumber.hpp", "import gnumber"].iter().any(|words| mentions(&file, words));
    Language::ALL.iter().map(|language| folder.join(language.bot_file())).any(uses_library)
}

fn mentions(file: &Path, words: &str) -> bool {
    file.is_file() && fs::read(file).is_ok_and(|text| String::from_utf8_lossy(&text).contains(words))
}

/// A Rust starter takes minutes and the internet to build, so that is left to the teacher.
fn built_rust(project: &Path) -> Result<PathBuf, &'static str> {
    let programs = ["target/release", "target/debug", "."].map(|folder| project.join(folder).join(built_bot()));
    let program = programs.into_iter().find(|program| program.is_file());
    program.ok_or("It is a Rust starter that is not built yet. Run `cargo build --release` in its folder.")
}

fn built_bot() -> String {
    format!("bot{}", std::env::consts::EXE_SUFFIX)
}

fn unwrapped(entry: PathBuf) -> PathBuf {
    (0..MOST_WRAPPERS).fold(entry, |path, _| match visible_entries(&path).as_deref() {
        Ok([only]) if only.is_dir() => only.clone(),
        _ => path,
    })
}

/// How to start a lone script, or a folder's `bot`, `main` or only script, from beside it.
fn start_of(source: &Path, python: &str) -> Result<Start, &'static str> {
    let files = if source.is_dir() { visible_entries(source).unwrap_or_default() } else { vec![source.to_owned()] };
    let scripts = files.iter().filter(|file| file.is_file() && !is_library(file));
    let scripts: Vec<_> = scripts.filter_map(|file| Some((file.file_stem()?, start_of_file(file, python)?))).collect();
    // A source file is preferred to a program beside it, which may have been built for another machine.
    let named = |wanted: &str| {
        let namesakes = scripts.iter().filter(|(stem, _)| stem.eq_ignore_ascii_case(wanted));
        namesakes.max_by_key(|(_, start)| matches!(start, Start::Command { language: Some(_), .. }))
    };
    match (named("bot").or_else(|| named("main")), scripts.as_slice()) {
        (Some((_, start)), _) | (None, [(_, start)]) => Ok(start.clone()),
        (None, []) if source.is_file() => {
            Err("It is not a .py, .js, .mjs, .java or .cpp file. Unpack it if it is an archive.")
        }
        (None, []) => Err("It has no .py, .js, .mjs, .java or .cpp file, and no program named bot."),
        (None, _) => Err("It has several source files, and none is named bot or main."),
    }
}

fn start_of_file(file: &Path, python: &str) -> Option<Start> {
    let (here, stem) = (Path::new(".").join(file.file_name()?), shell_word(&file.file_stem()?.to_string_lossy()));
    let (name, built) = (shell_word(&here.to_string_lossy()), Path::new(".").join(Compiler::PROGRAM));
    let (line, language, compiler) = match file.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
        Some("py") => (format!("{} {name}", shell_word(python)), Some(Language::Python), None),
        Some("js" | "mjs") => (format!("node {name}"), Some(Language::JavaScript), None),
        Some("java") => (format!("java {stem}"), Some(Language::Java), Some(Compiler::java(&here))),
        Some("cpp") => (built.display().to_string(), Some(Language::Cpp), Some(Compiler::cpp(&here))),
        _ if file.ends_with(built_bot()) => (name, None, None),
        _ => return None,
    };
    Some(Start::Command { line, language, compiler })
}

/// `text` as one word for the shell that runs `cmd:` bots.
fn shell_word(text: &str) -> String {
    // No Windows file name holds a double quote.
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

impl Submission {
    fn compile(self) -> Result<Self, &'static str> {
        let Start::Command { compiler: Some(compiler), .. } = &self.start else { return Ok(self) };
        say!("Compiling {}", Name::lossy(&self.title));
        let copy = TempDir::with_prefix("gnumber-").map_err(anyhow::Error::from);
        let copy = copy.and_then(|copy| self.copy_into(copy.path()).map(|()| copy)).map_err(|error| {
            say!("warning: {error:#}");
            "It cannot be copied for the compiler."
        })?;
        compiler.run(copy.path())?;
        Ok(Self { compiled: Some(copy), ..self })
    }

    /// Its seat, which has yet to be pointed at a copy.
    pub(super) fn entrant(&self) -> Entrant {
        let spec = match &self.start {
            Start::Command { line, .. } => Spec::Command(line.clone()),
            Start::Classic => Spec::Classic(self.source.clone()),
        };
        Entrant::new(Name::lossy(&self.title), &spec)
    }

    /// Copies it into an empty folder.
    pub(super) fn copy_into(&self, folder: &Path) -> anyhow::Result<()> {
        if let Some(compiled) = &self.compiled {
            return copy_folder(compiled.path(), folder);
        }
        // Many hand in only the file that they changed, so the starter's library goes in first.
        if let Start::Command { language: Some(language), .. } = self.start {
            for file in starters::files(language, None, None)?.iter().filter(|file| is_in_library(file)) {
                let path = folder.join(&file.path);
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::write(path, &*file.text)?;
            }
        }
        if self.source.is_dir() {
            copy_folder(&self.source, folder)?;
        } else {
            let copy = folder.join(self.source.file_name().unwrap_or_default());
            fs::copy(&self.source, copy).with_context(|| format!("cannot copy {}", self.source.display()))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starter_that_was_built_on_windows_is_no_classic_bot() {
        for language in [Language::Python, Language::Cpp] {
            let (folder, files) = (tempfile::tempdir().unwrap(), starters::files(language, None, None).unwrap());
            fs::write(folder.path().join(&files[0].path), "int main() {}").unwrap();
            assert!(!is_starter(folder.path()));
            fs::write(folder.path().join(&files[0].path), &*files[0].text).unwrap();
            assert!(is_starter(folder.path()), "{language}");
        }
    }

    #[test]
    fn each_starter_is_told_from_its_library() {
        for language in [Language::Python, Language::JavaScript, Language::Java, Language::Cpp] {
            let files = starters::files(language, None, None).unwrap();
            let own: Vec<_> = files.iter().filter(|file| !is_in_library(file)).map(|file| &file.path).collect();
            assert!(own.len() == 2 && own[1] == "README.md", "{own:?}");
            let start = start_of_file(own[0].as_ref(), "python");
            assert!(matches!(start, Some(Start::Command { language: found, .. }) if found == Some(language)));
        }
    }
}
