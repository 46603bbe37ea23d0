//! Handed-in Java and C++ are compiled once, before any league. Compiling is then no part of a bot's first answer, for
//! which a busy machine could take too long.

use std::{
    ffi::OsString,
    io::stderr,
    path::Path,
    process::{Command, Stdio},
};

#[derive(Clone)]
pub(super) struct Compiler {
    program: &'static str,
    arguments: Vec<OsString>,
    /// The problem where it is not installed.
    missing: &'static str,
}

impl Compiler {
    /// What a C++ program is called.
    pub(super) const PROGRAM: &str = "built";

    pub(super) fn java(file: &Path) -> Self {
        let arguments = vec!["-encoding".into(), "UTF-8".into(), file.into()];
        Self { program: "javac", arguments, missing: "It is Java, and javac cannot be started. Install a JDK." }
    }

    pub(super) fn cpp(file: &Path) -> Self {
        let mut arguments = vec!["-O1".into(), file.into(), "-o".into(), Self::PROGRAM.into()];
        arguments.extend(cfg!(windows).then(|| "-lws2_32".into()));
        Self { program: "g++", arguments, missing: "It is C++, and g++ cannot be started. Install it." }
    }

    pub(super) fn run(&self, folder: &Path) -> Result<(), &'static str> {
        let mut command = Command::new(self.program);
        command.args(&self.arguments).current_dir(folder).stdin(Stdio::null()).stdout(stderr());
        let status = command.status().map_err(|_| self.missing)?;
        status.success().then_some(()).ok_or("It does not compile.")
    }
}
