//! Finding what starts the bot in the folder of a `classic:FOLDER`.

use std::{
    io,
    path::{self, Path, PathBuf},
    process::Command,
};

const PYTHON_SCRIPT: &str = "get_numbers.py";
const JULIA_SCRIPT: &str = "get_numbers.jl";

/// Whether `folder` has what a classic bot is started from: an `.exe`, `get_numbers.py` or `get_numbers.jl`.
pub fn is_classic_bot(folder: &Path) -> bool {
    executables(folder).is_ok_and(|found| !found.is_empty())
        || folder.join(PYTHON_SCRIPT).is_file()
        || folder.join(JULIA_SCRIPT).is_file()
}

/// The program and its arguments, to be run in `folder`.
pub(super) fn command(folder: &Path, python: &str) -> Result<Vec<String>, String> {
    let found = executables(folder).map_err(|error| format!("The folder cannot be read: {error}."))?;
    match &found[..] {
        [executable] => Ok(vec![executable.display().to_string()]),
        [_, _, ..] => Err(format!("It has {} .exe files. Leave only the bot's.", found.len())),
        [] if folder.join(PYTHON_SCRIPT).is_file() => {
            let python = working_interpreter(python, &["-c", ""], "Install it, or name another with --python.")?;
            Ok(vec![python, PYTHON_SCRIPT.to_owned()])
        }
        [] if folder.join(JULIA_SCRIPT).is_file() => {
            let julia = working_interpreter("julia", &["--version"], "Put it on the PATH.")?;
            Ok(vec![julia, JULIA_SCRIPT.to_owned()])
        }
        [] => Err(format!("It has no .exe, {PYTHON_SCRIPT} or {JULIA_SCRIPT}. Name the folder of one bot.")),
    }
}

/// Their paths are absolute, because the bot runs in its own folder, where a relative one would mean something else.
fn executables(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in path::absolute(folder)?.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe")) && path.is_file() {
            found.push(path);
        }
    }
    Ok(found)
}

/// With the arguments of `trial`, a working interpreter does nothing and succeeds.
fn working_interpreter(interpreter: &str, trial: &[&str], fix: &str) -> Result<String, String> {
    let cannot_start = |error| format!("{interpreter} cannot be started: {error}. {fix}");
    let mut program = PathBuf::from(interpreter);
    if interpreter.contains(path::is_separator) {
        program = path::absolute(program).map_err(cannot_start)?;
    }
    let status = Command::new(&program).args(trial).output().map_err(cannot_start)?.status;
    // Windows comes with a `python` that only points to its store.
    if !status.success() {
        return Err(format!("{interpreter} does not work ({status}). {fix}"));
    }
    Ok(program.display().to_string())
}
