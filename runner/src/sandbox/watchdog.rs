//! A program in its sandbox, and the watchdog that stops it at a limit.

use std::{
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write},
    path::PathBuf,
    process::{Child, Command, ExitStatus},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    bank::TimeBank,
    bubblewrap::{OWN_FOLDER, READY, Sandbox, Setup},
    limits::{Limit, SandboxLimits},
    usage::{Inside, kills_for_memory},
};

/// How often the watchdog looks.
const PERIOD: Duration = Duration::from_millis(50);
const POLL: Duration = Duration::from_millis(1);

/// A program in its sandbox. Dropping it ends the program, with every process that it started.
pub(crate) struct Sandboxed {
    watched: Arc<Mutex<Watched>>,
    /// The watchdog's thread ends when this is dropped.
    _is_alive: mpsc::Sender<()>,
    kills_for_memory_before: u64,
}

struct Watched {
    bwrap: Child,
    inside: Inside,
    limits: SandboxLimits,
    bank: TimeBank,
    /// The processor time that it had used at the last look.
    cpu: Duration,
    passed: Option<Limit>,
}

/// A sandbox with its stdin and its stdout. Nothing has been read ahead from that.
type Started = (Sandboxed, PipeWriter, BufReader<PipeReader>);

impl Sandbox {
    /// An error is never the program's fault. Bubblewrap's words on it are in `stderr`.
    pub(crate) fn start(&self, setup: &Setup, bank: TimeBank, stderr: PipeWriter) -> io::Result<Started> {
        // Once it is ready, the sandbox has a copy of its own, and this one is deleted.
        let copy = setup.files.copy()?;
        let mut command = self.command(setup, &copy.path());
        command.stderr(stderr);
        // In a group of its own, it outlives a Ctrl-C, which would otherwise look like its crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let limits = SandboxLimits { files: setup.limits.files + setup.files.count(), ..setup.limits };
        let (report, started) = mpsc::channel();
        // A sandbox dies with the thread that started it. So that is the watchdog's, and no program is ever unwatched.
        thread::Builder::new().spawn(move || start_and_watch(command, limits, bank, &report))?;
        started.recv().map_err(io::Error::other)?
    }
}

fn start_and_watch(
    command: Command,
    limits: SandboxLimits,
    bank: TimeBank,
    report: &mpsc::Sender<io::Result<Started>>,
) {
    let (is_alive, is_dropped) = mpsc::channel();
    let started = start(command, limits, bank, is_alive);
    let watched = started.as_ref().ok().map(|(sandboxed, ..)| Arc::clone(&sandboxed.watched));
    let _ = report.send(started);
    let Some(watched) = watched else { return };
    while is_dropped.recv_timeout(PERIOD) == Err(mpsc::RecvTimeoutError::Timeout) {
        lock(&watched).look(PERIOD);
    }
}

fn start(
    mut command: Command,
    limits: SandboxLimits,
    bank: TimeBank,
    is_alive: mpsc::Sender<()>,
) -> io::Result<Started> {
    let (its_stdin, mut stdin) = io::pipe()?;
    let (stdout, its_stdout) = io::pipe()?;
    let mut bwrap = command.stdin(its_stdin).stdout(its_stdout).spawn()?;
    drop(command);
    let mut stdout = BufReader::new(stdout);
    let inside = open_when_ready(&mut stdout).inspect_err(|_| kill(&mut bwrap))?;
    let watched = Watched { bwrap, inside, limits, bank, cpu: Duration::ZERO, passed: None };
    let sandboxed = Sandboxed {
        watched: Arc::new(Mutex::new(watched)),
        _is_alive: is_alive,
        kills_for_memory_before: kills_for_memory(),
    };
    stdin.write_all(b"\n")?;
    Ok((sandboxed, stdin, stdout))
}

fn open_when_ready(stdout: &mut impl BufRead) -> io::Result<Inside> {
    let mut lines = String::new();
    while !lines.trim_end().ends_with(READY) {
        if stdout.read_line(&mut lines)? == 0 {
            return Err(io::Error::other("bubblewrap ended before the sandbox was ready"));
        }
    }
    let info: serde_json::Value = serde_json::from_str(lines.trim_end().trim_end_matches(READY))?;
    let pid = info["child-pid"].as_u64().ok_or(io::ErrorKind::InvalidData)?;
    Inside::open(pid)
}

fn kill(bwrap: &mut Child) {
    let _ = bwrap.kill();
    let _ = bwrap.wait();
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watched {
    fn look(&mut self, period: Duration) {
        if self.passed.is_some() {
            return;
        }
        let usage = self.inside.usage();
        self.bank.charge(period, usage.cpu.saturating_sub(self.cpu), !usage.is_awake);
        self.cpu = usage.cpu;
        self.passed = if usage.threads > self.limits.threads {
            Some(Limit::Threads)
        } else if usage.is_disk_full || usage.files > self.limits.files {
            Some(Limit::Disk)
        } else if usage.memory_at_most > self.limits.memory_bytes && self.inside.memory() > self.limits.memory_bytes {
            Some(Limit::Memory)
        } else if self.bank.is_empty() {
            Some(if usage.is_awake { Limit::Time } else { Limit::TimeAsleep })
        } else {
            None
        };
        if self.passed.is_some() {
            kill(&mut self.bwrap);
        }
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.bwrap.try_wait().ok().flatten()
    }
}

impl Sandboxed {
    /// Looks now, without waiting for the watchdog's turn.
    pub(crate) fn look(&self) {
        lock(&self.watched).look(Duration::ZERO);
    }

    /// Its own folder, which can be read until this is dropped.
    pub(crate) fn folder(&self) -> PathBuf {
        lock(&self.watched).inside.disk().join(OWN_FOLDER)
    }

    pub(crate) fn exits_within(&self, limit: Duration) -> bool {
        let started = Instant::now();
        while lock(&self.watched).status().is_none() {
            if started.elapsed() >= limit {
                return false;
            }
            thread::sleep(POLL);
        }
        true
    }

    /// Whether the machine has run out of memory since the start. The kernel then kills a bot first, whoever used it up.
    pub(crate) fn has_met_memory_shortage(&self) -> bool {
        kills_for_memory() > self.kills_for_memory_before
    }

    /// Whether every process of the sandbox has gone.
    pub(super) fn is_empty(&self) -> bool {
        !lock(&self.watched).inside.usage().is_alive
    }

    /// Ends it now. Returns its status if it had ended by itself, and the limit that it passed if there is one.
    pub(crate) fn stop(&self) -> (Option<ExitStatus>, Option<Limit>) {
        let mut watched = lock(&self.watched);
        watched.look(Duration::ZERO);
        let status = watched.status().filter(|_| watched.passed.is_none());
        kill(&mut watched.bwrap);
        (status, watched.passed)
    }
}

impl Drop for Sandboxed {
    fn drop(&mut self) {
        kill(&mut lock(&self.watched).bwrap);
    }
}
