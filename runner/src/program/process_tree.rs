//! A program and every process that it starts, which end together: when dropped, or when this process dies.

use std::{
    io,
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

const POLL: Duration = Duration::from_millis(2);
const TIME_BUSY: Duration = Duration::from_secs(2);

pub(super) struct ProcessTree {
    child: Child,
    killer: killer::Killer,
}

impl ProcessTree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        command.env_remove("GNUMBER_ADMIN_TOKEN").env_remove("GNUMBER_RUNNER_TOKEN").env_remove("GNUMBER_TOKEN");
        let mut killer = killer::Killer::new()?;
        let started = Instant::now();
        let child = loop {
            match killer.spawn(command) {
                // A program that we have just written is busy until every other thread's fork has started its own.
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && started.elapsed() < TIME_BUSY => {
                    thread::sleep(POLL);
                }
                spawned => break spawned.inspect_err(|_| killer.end())?,
            }
        };
        let mut tree = Self { child, killer };
        tree.killer.watch(&tree.child)?;
        Ok(tree)
    }

    /// How the program ended, unless it is still running after `limit`, or once `give_up` says so.
    pub(super) fn wait(&mut self, limit: Duration, give_up: impl Fn() -> bool) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < limit && !give_up() => thread::sleep(POLL),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Ends it now, with every process that it started.
    pub(super) fn end(&mut self) {
        self.killer.end();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// For a program that has ended: ends the processes that it left running, and says whether there were any.
    pub(super) fn left_children(&mut self) -> bool {
        self.killer.sweep()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.end();
    }
}

/// A killed process cannot clean up, so a shell does it: that waits for its stdin to close, as it does however this
/// process ends, and then kills the program's process group.
#[cfg(unix)]
mod killer {
    use std::{
        io::{self, Write},
        os::unix::process::CommandExt,
        process::{Child, Command, Stdio},
    };

    /// It succeeds if it had anything to kill. Before a sweep, helpers that are on their way out get a moment to go.
    const SCRIPT: &str = r#"read group || exit 1
        if read sweep; then kill -s 0 -- "-$group" || exit 1; sleep 0.2; fi
        kill -s KILL -- "-$group""#;

    pub(super) struct Killer(Child);

    impl Killer {
        pub(super) fn new() -> io::Result<Self> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            // In a group of its own, it outlives a Ctrl-C.
            shell.process_group(0).spawn().map(Self)
        }

        pub(super) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            command.process_group(0).spawn()
        }

        pub(super) fn watch(&mut self, child: &Child) -> io::Result<()> {
            self.tell(&format!("{}\n", child.id()))
        }

        pub(super) fn sweep(&mut self) -> bool {
            self.tell("sweep\n").and_then(|()| self.0.wait()).is_ok_and(|status| status.success())
        }

        pub(super) fn end(&mut self) {
            // Waiting closes its stdin first.
            let _ = self.0.wait();
        }

        fn tell(&mut self, line: &str) -> io::Result<()> {
            self.0.stdin.as_mut().map_or(Ok(()), |stdin| stdin.write_all(line.as_bytes()))
        }
    }
}

/// Windows kills a job's processes when its last handle closes, as it does however this process ends.
#[cfg(windows)]
mod killer {
    use std::{
        io,
        os::windows::io::AsRawHandle,
        process::{Child, Command},
        time::Duration,
    };

    use win32job::{ExtendedLimitInfo, Job};

    pub(super) struct Killer(Option<Job>);

    impl Killer {
        pub(super) fn new() -> io::Result<Self> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
            job.map(|job| Self(Some(job))).map_err(io::Error::other)
        }

        pub(super) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            command.spawn()
        }

        pub(super) fn watch(&mut self, child: &Child) -> io::Result<()> {
            let assign = |job: &Job| job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::other);
            self.0.as_ref().map_or(Ok(()), assign)
        }

        pub(super) fn sweep(&mut self) -> bool {
            let Some(job) = self.0.take() else { return false };
            let any_left = || job.query_process_id_list().is_ok_and(|ids| !ids.is_empty());
            any_left() && {
                std::thread::sleep(Duration::from_millis(200));
                any_left()
            }
        }

        pub(super) fn end(&mut self) {
            self.0 = None;
        }
    }
}
