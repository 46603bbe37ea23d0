//! A program in its sandbox, and the watchdog that stops it at a limit.

use std::{
    io::{self, BufRead, BufReader, PipeWriter, Write},
    path::PathBuf,
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::Duration,
};

use super::{
    bank::TimeBank,
    bubblewrap::{OWN_FOLDER, READY, Sandbox, Task},
    limits::{Limit, Limits},
    usage::Inside,
};

/// How often the watchdog looks.
const PERIOD: Duration = Duration::from_millis(50);

/// Dropping it ends the program, with every process that it started.
pub(crate) struct Confined {
    watched: Arc<Mutex<Watched>>,
    /// The watchdog's thread ends when this is dropped.
    _leash: mpsc::Sender<()>,
}

pub(crate) struct Ending {
    /// None if it had to be stopped.
    pub(crate) status: Option<ExitStatus>,
    pub(crate) limit: Option<Limit>,
    pub(crate) bank: TimeBank,
}

struct Watched {
    bwrap: Child,
    inside: Inside,
    limits: Limits,
    bank: TimeBank,
    cpu: Duration,
    passed: Option<Limit>,
}

type Started = (Confined, ChildStdin, BufReader<ChildStdout>);

impl Sandbox {
    /// An error is never the program's fault. Bubblewrap's words on it are in `stderr`.
    pub(crate) fn start(&self, task: &Task, bank: TimeBank, stderr: PipeWriter) -> io::Result<Started> {
        let (mut command, limits) = (self.command(task), task.limits);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        // In a group of its own, it outlives a Ctrl-C, which would otherwise look like its crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let ((report, started), (leash, is_dropped)) = (mpsc::channel(), mpsc::channel());
        // A sandbox dies with the thread that started it. So that is the watchdog's, and no program is ever unwatched.
        thread::Builder::new().spawn(move || {
            let started = start(command, limits, bank, leash);
            let watched = started.as_ref().ok().map(|(confined, ..)| Arc::clone(&confined.watched));
            let _ = report.send(started);
            let Some(watched) = watched else { return };
            while is_dropped.recv_timeout(PERIOD) == Err(mpsc::RecvTimeoutError::Timeout) {
                lock(&watched).look(PERIOD);
            }
        })?;
        started.recv().map_err(io::Error::other)?
    }
}

fn start(mut command: Command, limits: Limits, bank: TimeBank, leash: mpsc::Sender<()>) -> io::Result<Started> {
    let mut bwrap = command.spawn()?;
    drop(command);
    let (inside, mut stdin, stdout) = open_when_ready(&mut bwrap).inspect_err(|_| end(&mut bwrap))?;
    let watched = Watched { bwrap, inside, limits, bank, cpu: Duration::ZERO, passed: None };
    let confined = Confined { watched: Arc::new(Mutex::new(watched)), _leash: leash };
    stdin.write_all(b"\n")?;
    Ok((confined, stdin, stdout))
}

fn open_when_ready(bwrap: &mut Child) -> io::Result<(Inside, ChildStdin, BufReader<ChildStdout>)> {
    let (stdin, stdout) = bwrap.stdin.take().zip(bwrap.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let (mut stdout, mut lines) = (BufReader::new(stdout), String::new());
    while !lines.trim_end().ends_with(READY) {
        if stdout.read_line(&mut lines)? == 0 {
            return Err(io::Error::other("bubblewrap ended before the sandbox was ready"));
        }
    }
    let info: serde_json::Value = serde_json::from_str(lines.trim_end().trim_end_matches(READY))?;
    let pid = info["child-pid"].as_u64().ok_or(io::ErrorKind::InvalidData)?;
    Ok((Inside::open(pid)?, stdin, stdout))
}

fn end(bwrap: &mut Child) {
    let _ = bwrap.kill();
    let _ = bwrap.wait();
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watched {
    fn look(&mut self, period: Duration) {
        let usage = self.inside.usage();
        self.bank.charge(period, usage.cpu.saturating_sub(self.cpu), !usage.is_awake);
        self.cpu = usage.cpu;
        let checks = [
            (usage.threads > self.limits.threads, Limit::Threads),
            (usage.is_disk_full || usage.files > self.limits.files, Limit::Disk),
            (usage.memory_bytes > self.limits.memory_bytes, Limit::Memory),
            (self.bank.is_empty(), if usage.is_awake { Limit::Time } else { Limit::TimeAsleep }),
        ];
        self.passed = self.passed.or(checks.into_iter().find_map(|(is_passed, limit)| is_passed.then_some(limit)));
        if self.passed.is_some() {
            end(&mut self.bwrap);
        }
    }
}

impl Confined {
    /// An answer is awaited from now on, and the program's bank gains `time` for it.
    pub(crate) fn ask(&self, time: Duration) {
        lock(&self.watched).bank.ask(time);
    }

    pub(crate) fn answered(&self) {
        lock(&self.watched).bank.answered();
    }

    /// Looks now, without waiting for the watchdog's turn.
    pub(crate) fn look(&self) {
        lock(&self.watched).look(Duration::ZERO);
    }

    /// Its own folder, which can be read until this is dropped.
    pub(crate) fn folder(&self) -> PathBuf {
        lock(&self.watched).inside.disk().join(OWN_FOLDER)
    }

    /// How it ended. Call it once its stdout has ended, as that does only when the whole sandbox has.
    pub(crate) fn ending(&self) -> Ending {
        let mut watched = lock(&self.watched);
        let status = watched.bwrap.wait().ok();
        watched.look(Duration::ZERO);
        Ending { status: status.filter(|_| watched.passed.is_none()), limit: watched.passed, bank: watched.bank }
    }

    /// Whether every process of the sandbox has gone.
    pub(super) fn is_empty(&self) -> bool {
        !lock(&self.watched).inside.usage().is_alive
    }

    /// Ends it now.
    pub(crate) fn stop(&self) -> Ending {
        self.look();
        end(&mut lock(&self.watched).bwrap);
        Ending { status: None, ..self.ending() }
    }
}

impl Drop for Confined {
    fn drop(&mut self) {
        end(&mut lock(&self.watched).bwrap);
    }
}
