//! The system's shell, which runs a `cmd:` bot's command.

use std::{
    env,
    ffi::OsStr,
    path::Path,
    process::{Command, ExitStatus},
};

/// What cmd.exe does by itself, with no program of that name.
const CMD_BUILTINS: [&str; 14] =
    ["call", "cd", "chcp", "chdir", "echo", "exit", "for", "if", "path", "pushd", "set", "setlocal", "start", "type"];

#[cfg(unix)]
pub(super) fn running(command: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]);
    shell
}

#[cfg(windows)]
pub(super) fn running(command: &str) -> Command {
    use std::os::windows::process::CommandExt;

    // cmd.exe has quoting rules of its own: with /S it strips the outer quotes, and leaves the rest as typed.
    let mut shell = Command::new("cmd.exe");
    shell.raw_arg(format!("/D /S /C \"{command}\""));
    shell
}

/// Whether the shell ended with `status` because it could not find or run `command`.
pub(super) fn could_not_run(command: &str, folder: &Path, status: ExitStatus) -> bool {
    match status.code() {
        // `cmd.exe /C` exits with 1 for an unknown command, as a program that crashes does. So we look for it.
        Some(1) if cfg!(windows) => {
            let path = env::var_os("PATH").unwrap_or_default();
            let endings = env::var_os("PATHEXT").unwrap_or_default();
            !cmd_finds(command, folder, &path, &endings.to_string_lossy())
        }
        // 126 and 127 are sh's. 9009 comes from the `python` of Windows that only points to its store.
        code => matches!(code, Some(126 | 127 | 9009)),
    }
}

/// Whether cmd.exe can find the first word of `command`. A word that it would expand first is taken to be found.
fn cmd_finds(command: &str, folder: &Path, path: &OsStr, endings: &str) -> bool {
    let program = match command.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => command.split([' ', '\t', '&', '|', '<', '>']).next(),
    };
    let program = program.unwrap_or_default();
    let is_in = |folder: &Path| {
        endings.split(';').chain([""]).any(|ending| folder.join(format!("{program}{ending}")).is_file())
    };
    program.contains(['%', '@', '(', '^'])
        || CMD_BUILTINS.contains(&program.to_lowercase().as_str())
        || is_in(folder)
        || env::split_paths(path).any(|folder| is_in(&folder))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn on_windows_a_mistyped_command_is_told_from_a_crash() {
        let folder = tempfile::tempdir().unwrap();
        let tools = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("my bot.EXE"), "").unwrap();
        fs::write(tools.path().join("python.EXE"), "").unwrap();
        let finds = |command| cmd_finds(command, folder.path(), tools.path().as_os_str(), ".COM;.EXE");
        for command in ["python bot.py", "python.EXE<in", "\"my bot\" --fast", "CD src && bot", "%PYTHON% bot.py"] {
            assert!(finds(command), "{command}");
        }
        for command in ["pyhton bot.py", "my bot", "\"my bat\""] {
            assert!(!finds(command), "{command}");
        }
    }
}
