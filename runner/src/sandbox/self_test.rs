//! Trying the sandbox before it is trusted, and saying what to change if it does not work.

use std::{
    fs,
    io::{self, BufRead, Read},
    thread,
    time::Duration,
};

use super::{
    bank::TimeBank,
    bubblewrap::{Sandbox, Task},
    limits::Limits,
};

/// It prints what it finds wrong. `$0` is a file of ours that it must not see.
const SCRIPT: &str = r#"
    [ -e "$0" ] && echo "a program can see the machine's files."
    [ -w /usr/bin ] && echo "a program can write to the system's folders."
    while read -r device rest; do
        case $device in eth*|en*|wl*) echo "a program can see the network.";; esac
    done </proc/net/dev
    : >mine || echo "a program cannot write to its own folder."
    echo done; read -r never"#;

const PATIENCE: Duration = Duration::from_secs(10);

const ALLOW_NAMESPACES: &str = "This user may not make namespaces. To allow it:
  on Ubuntu 24.04: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0, or give bwrap an AppArmor profile
  on other systems: sudo sysctl user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1
  in Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined";

impl Sandbox {
    /// Finds bubblewrap, and tries it.
    ///
    /// # Errors
    /// What to install or allow.
    pub fn new() -> Result<Self, String> {
        let sandbox = Self::untested()?;
        let mut stderr = String::new();
        let fault = match sandbox.try_script(&mut stderr) {
            Ok(found) if found.is_empty() => return Ok(sandbox),
            Ok(found) => found,
            Err(error) if stderr.is_empty() => error.to_string(),
            Err(_) => String::new(),
        };
        let fault = format!("{fault}{stderr}");
        Err(format!("The sandbox does not work here: {}\n{}", fault.trim_end(), fix(&fault, sandbox.is_root())))
    }

    fn try_script(&self, stderr: &mut String) -> io::Result<String> {
        let (folder, (mut errors, writer)) = (tempfile::tempdir()?, io::pipe()?);
        let (files, hidden) = (folder.path().join("files"), folder.path().join("hidden"));
        fs::create_dir(&files)?;
        #[cfg(unix)]
        fs::set_permissions(&files, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        fs::write(&hidden, "")?;
        let command = &["sh", "-c", SCRIPT, &hidden.to_string_lossy()].map(String::from);
        let task =
            Task { files: &files, bytes: 0, folder: "", command, tools: &[], library: None, limits: Limits::PLAY };
        let started = self.start(&task, TimeBank::new(PATIENCE), writer);
        let found = started.and_then(|(confined, _stdin, stdout)| {
            confined.ask(Duration::ZERO);
            let (mut lines, mut found) = (stdout.lines(), String::new());
            while let line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??
                && line != "done"
            {
                found += &line;
            }
            confined.stop();
            let has_ended = (0..PATIENCE.as_millis()).any(|_| {
                thread::sleep(Duration::from_millis(1));
                confined.is_empty()
            });
            Ok(if has_ended { found } else { found + "a program cannot be stopped." })
        });
        errors.read_to_string(stderr)?;
        found
    }
}

fn fix(fault: &str, is_root: bool) -> String {
    if fault.contains("Unknown option") {
        "Install bubblewrap 0.8 or later. Without root: `conda install -c conda-forge bubblewrap`.".to_owned()
    } else if fault.contains("prlimit") || fault.contains("execvp setpriv") {
        "Install util-linux, which has prlimit and setpriv.".to_owned()
    } else if is_root {
        format!("{ALLOW_NAMESPACES}\nIn a container, also run as an ordinary user, not as root.")
    } else {
        ALLOW_NAMESPACES.to_owned()
    }
}
