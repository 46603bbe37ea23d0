//! Trying the sandbox before it is trusted, and saying what to change if it does not work.

use std::{
    io::{self, BufRead, PipeWriter, Read},
    thread,
    time::{Duration, Instant},
};

use super::{
    bank::TimeBank,
    bubblewrap::{Sandbox, Setup},
    limits::SandboxLimits,
    tools::Tools,
};
use crate::hand_in::Files;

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

const ALLOW_NAMESPACES: &str = "This user may not make namespaces. These steps allow it, also after a reboot.
On Ubuntu 24.04 or later. With Docker or Compose, do this on the host:
  echo kernel.apparmor_restrict_unprivileged_userns=0 | sudo tee /etc/sysctl.d/60-gnumber.conf && sudo sysctl --system
On other systems, put user.max_user_namespaces=15000 and kernel.unprivileged_userns_clone=1 in that file, a line each.
In Docker, also give: --security-opt seccomp=deploy/runner-seccomp.json --security-opt apparmor=unconfined \
--security-opt systempaths=unconfined";

impl Sandbox {
    /// Finds bubblewrap, and tries it.
    ///
    /// # Errors
    /// What to install or allow.
    pub fn new() -> Result<Self, String> {
        let sandbox = Self::untested()?;
        match sandbox.faults() {
            Ok(faults) if faults.is_empty() => Ok(sandbox),
            Ok(faults) => {
                Err(format!("The sandbox does not work here: {}\n{}", faults.trim_end(), fix(&faults, sandbox.is_root)))
            }
            Err(error) => Err(format!("The sandbox cannot be tested: {error}.")),
        }
    }

    /// What is wrong with it, in bubblewrap's words if it has any. Empty if nothing is.
    fn faults(&self) -> io::Result<String> {
        let (mut stderr, its_stderr) = io::pipe()?;
        let found = self.run_script(its_stderr);
        let mut words = String::new();
        stderr.read_to_string(&mut words)?;
        match found {
            Err(error) if words.is_empty() => Err(error),
            Err(_) => Ok(words),
            found => found,
        }
    }

    fn run_script(&self, stderr: PipeWriter) -> io::Result<String> {
        let hidden = tempfile::NamedTempFile::new()?;
        let setup = Setup {
            files: &Files::default(),
            folder: "",
            command: &["sh", "-c", SCRIPT, &hidden.path().to_string_lossy()].map(String::from),
            environment: &[],
            tools: &Tools::default(),
            limits: SandboxLimits::PLAY,
        };
        let bank = TimeBank::new(PATIENCE);
        bank.begin_round(Duration::ZERO);
        let (sandboxed, _stdin, stdout) = self.start(&setup, bank, stderr)?;

        let mut found = String::new();
        let mut lines = stdout.lines();
        while let line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??
            && line != "done"
        {
            found += &line;
        }
        sandboxed.stop();
        let stopped = Instant::now();
        while !sandboxed.is_empty() {
            if stopped.elapsed() > PATIENCE {
                return Ok(found + "a program cannot be stopped.");
            }
            thread::sleep(Duration::from_millis(1));
        }
        Ok(found)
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
