//! A folder of handed-in bots: how to start each one, going by its files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gnumber_bots::{Spec, is_classic_bot};
use gnumber_protocol::Name;
use serde::Serialize;

use super::{Programs, files::copy_folder};

/// The starters' libraries. They are nobody's bot, and one that lies among the submissions serves them all.
const LIBRARIES: [&str; 4] = ["gnumber.py", "gnumber.mjs", "GNumber.java", "Json.java"];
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
    /// None for a classic bot.
    command: Option<String>,
    libraries: Vec<PathBuf>,
}

/// Something in the folder that cannot be played. It still gets a row in the sheet.
#[derive(Serialize)]
pub(super) struct Skipped {
    pub(super) name: Name,
    pub(super) submission: String,
    pub(super) problem: &'static str,
}

impl Found {
    pub(crate) fn has_classic_bot(&self) -> bool {
        self.submissions.iter().any(|submission| submission.command.is_none())
    }
}

/// The submissions in `folder`, by name. `run` starts each of them, if it is given.
pub(crate) fn find(folder: &Path, run: Option<&str>, programs: &Programs) -> anyhow::Result<Found> {
    let entries = visible_entries(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let (libraries, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| is_library(path));
    let (mut found, python) = (Found::default(), programs.python());
    for entry in entries {
        let title = if entry.is_dir() { entry.file_name() } else { entry.file_stem() };
        let title = title.unwrap_or_default().to_string_lossy().into_owned();
        let source = unwrapped(entry);
        let command = match run {
            Some(command) => Ok(Some(command.to_owned())),
            None if source.is_dir() && is_classic_bot(&source) => Ok(None),
            None => command_for(&source, &python).map(Some),
        };
        match command {
            Ok(command) => found.submissions.push(Submission { title, source, command, libraries: libraries.clone() }),
            Err(problem) => {
                let name = Name::lossy(&title);
                eprintln!("warning: {name} is left out. {problem}");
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

fn unwrapped(entry: PathBuf) -> PathBuf {
    (0..MOST_WRAPPERS).fold(entry, |path, _| match visible_entries(&path).as_deref() {
        Ok([only]) if only.is_dir() => only.clone(),
        _ => path,
    })
}

/// The command that starts a lone script, or a folder's `bot`, `main` or only script, from beside it.
fn command_for(source: &Path, python: &str) -> Result<String, &'static str> {
    let files = if source.is_dir() { visible_entries(source).unwrap_or_default() } else { vec![source.to_owned()] };
    let command = |file: &PathBuf| {
        let name = shell_word(&Path::new(".").join(file.file_name()?).to_string_lossy());
        match file.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
            Some("py") => Some(format!("{} {name}", shell_word(python))),
            Some("js" | "mjs") => Some(format!("node {name}")),
            Some("java") => Some(format!("javac *.java && java {}", shell_word(&file.file_stem()?.to_string_lossy()))),
            None if file.ends_with("bot") => Some(name),
            _ => None,
        }
    };
    let scripts = files.iter().filter(|file| file.is_file() && !is_library(file));
    let scripts: Vec<_> = scripts.filter_map(|file| Some((file.file_stem()?, command(file)?))).collect();
    let named = |wanted: &str| scripts.iter().find(|(stem, _)| stem.eq_ignore_ascii_case(wanted));
    match (named("bot").or_else(|| named("main")), scripts.as_slice()) {
        (Some((_, command)), _) | (None, [(_, command)]) => Ok(command.clone()),
        (None, []) if source.is_file() => {
            Err("It is not a .py, .js, .mjs or .java file. Unpack it if it is an archive.")
        }
        (None, []) => Err("It has no bot.py, bot.mjs, Bot.java, get_numbers.py or program named bot. See --run."),
        (None, _) => Err("It has several scripts, and none is named bot or main."),
    }
}

/// `text` as one word for the shell that runs `cmd:` bots.
fn shell_word(text: &str) -> String {
    // No Windows file name holds a double quote.
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

impl Submission {
    /// Copies it into an empty folder, and gives the spec that plays the copy.
    pub(super) fn copy_into(&self, folder: &Path) -> anyhow::Result<Spec> {
        for file in self.libraries.iter().chain(self.source.is_file().then_some(&self.source)) {
            let copy = folder.join(file.file_name().unwrap_or_default());
            fs::copy(file, copy).with_context(|| format!("cannot copy {}", file.display()))?;
        }
        if self.source.is_dir() {
            copy_folder(&self.source, folder)?;
        }
        let change_folder = if cfg!(windows) { "cd /d" } else { "cd" };
        Ok(match &self.command {
            Some(command) => {
                Spec::Command(format!("{change_folder} {} && {command}", shell_word(&folder.to_string_lossy())))
            }
            None => Spec::Classic(folder.to_owned()),
        })
    }
}
