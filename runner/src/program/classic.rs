//! `classic:FOLDER`: a fresh process each round, the table on its stdin, two numbers on its stdout.

use std::{
    io::{self, Read, Write},
    path::{self, Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use gnumber_engine::record::{write_table_header, write_table_row};
use gnumber_protocol::{quoted, steers_text};
use gnumber_sdk::{History, Move, Rng, Strategy};

use super::{
    answer,
    failure::{Cause, Failure, Reporter},
    process_tree::ProcessTree,
    retries::{Attempt, Retries},
    slots::Slots,
};

/// From its start to its exit, in each round.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(5);
const PYTHON_SCRIPT: &str = "get_numbers.py";
const JULIA_SCRIPT: &str = "get_numbers.jl";
/// For each of stdout and stderr, in one round.
const MOST_OUTPUT_BYTES: u64 = 8 << 20;
const REMARKS_SHOWN: usize = 3;

/// Whether `folder` has what a classic bot is started from: an `.exe`, `get_numbers.py` or `get_numbers.jl`.
pub fn is_classic_bot(folder: &Path) -> bool {
    executables(folder).is_ok_and(|found| !found.is_empty())
        || [PYTHON_SCRIPT, JULIA_SCRIPT].iter().any(|script| folder.join(script).is_file())
}

fn executables(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_exe = |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("exe")) && path.is_file();
    Ok(folder.read_dir()?.flatten().map(|entry| entry.path()).filter(is_exe).collect())
}

pub(super) struct ClassicBot {
    command: Command,
    limit: Duration,
    slots: Arc<Slots>,
    reporter: Reporter,
    remarks: usize,
    retries: Retries,
}

impl ClassicBot {
    pub(super) fn find(
        folder: &Path,
        python: &Path,
        limit: Duration,
        slots: Arc<Slots>,
        reporter: Reporter,
    ) -> Result<Self, String> {
        let mut command =
            entry_point(folder, python).map_err(|problem| format!("classic:{}: {problem}", folder.display()))?;
        command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(Self { command, limit, slots, reporter, remarks: 0, retries: Retries::CLASSIC })
    }

    fn play(&mut self, history: &History) -> Attempt {
        let round = history.round();
        let failure = |cause, message: String| Failure::new(round, cause, message);
        let run = self.slots.take(|| run(&mut self.command, table(history), self.limit, &self.reporter));
        let run = run.map_err(|error| {
            failure(Cause::NotStarted, format!("It cannot be started: {error}. An .exe runs only on Windows."))
        })?;
        let stderr = String::from_utf8_lossy(&run.stderr);
        let mut complaints = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
        let status = match run.status {
            _ if run.flooded => {
                let limit = MOST_OUTPUT_BYTES >> 20;
                return Err(failure(
                    Cause::Flood,
                    format!("It printed more than {limit} MiB. Is it in an endless loop?"),
                ));
            }
            None => {
                return Err(failure(Cause::Hang, format!("It had not ended after {:?}, and was stopped.", self.limit)));
            }
            Some(_) if run.left_children => {
                let message = "It ended but left processes running, which were stopped. It must wait for them.";
                return Err(failure(Cause::LeftChildren, message.to_owned()));
            }
            Some(status) => status,
        };
        match answer::of_classic(&answer::first_line(&run.stdout)) {
            Ok(chosen) => {
                if let Some(remark) = complaints.next().filter(|_| self.remarks < REMARKS_SHOWN) {
                    self.remarks += 1;
                    self.reporter.say(&format_args!("round {round}, on stderr: {}", quoted(remark)));
                }
                Ok(Ok(chosen))
            }
            Err(problem) if status.success() && !run.stdout.is_empty() => Ok(Err(failure(Cause::BadAnswer, problem))),
            Err(_) => {
                // A traceback ends with its cause.
                let last_words = complaints.next_back().map(|line| format!(" Its stderr ends: {}", printable(line)));
                let last_words = last_words.unwrap_or_default();
                Err(failure(Cause::Crash, format!("It ended ({status}) without its two numbers.{last_words}")))
            }
        }
    }
}

impl Strategy for ClassicBot {
    fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
        let attempt = (!self.retries.are_spent()).then(|| self.play(history));
        self.retries.settle(attempt, &self.reporter)
    }
}

/// Longer than `quoted` allows, because an exception's name alone can fill that.
fn printable(line: &str) -> String {
    line.chars().filter(|&c| !steers_text(c)).take(200).collect()
}

fn entry_point(folder: &Path, python: &Path) -> Result<Command, String> {
    // The bot runs in its own folder, where a relative path would mean something else.
    let found = path::absolute(folder).and_then(|folder| executables(&folder));
    let found = found.map_err(|error| format!("The folder cannot be read: {error}."))?;
    match &found[..] {
        [executable] => Ok(Command::new(executable)),
        [_, _, ..] => Err(format!("It has {} .exe files. Leave only the bot's.", found.len())),
        [] if folder.join(PYTHON_SCRIPT).is_file() => {
            interpret(python, &["-c", ""], PYTHON_SCRIPT, "Install it, or name another with --python.")
        }
        [] if folder.join(JULIA_SCRIPT).is_file() => {
            interpret("julia".as_ref(), &["--version"], JULIA_SCRIPT, "Put it on the PATH.")
        }
        [] => Err(format!("It has no .exe, {PYTHON_SCRIPT} or {JULIA_SCRIPT}. Name the folder of one bot.")),
    }
}

/// With the arguments of `trial`, a working interpreter does nothing and succeeds.
fn interpret(interpreter: &Path, trial: &[&str], script: &str, fix: &str) -> Result<Command, String> {
    let missing = |error| format!("{} cannot be started: {error}. {fix}", interpreter.display());
    let is_path = interpreter.components().nth(1).is_some();
    let program = if is_path { path::absolute(interpreter).map_err(missing)? } else { interpreter.to_owned() };
    let status = Command::new(&program).args(trial).output().map_err(missing)?.status;
    // Windows comes with a `python` that only points to its store.
    if !status.success() {
        return Err(format!("{} does not work ({status}). {fix}", interpreter.display()));
    }
    let mut command = Command::new(program);
    command.arg(script);
    Ok(command)
}

pub(crate) fn table(history: &History) -> Vec<u8> {
    let mut table = Vec::new();
    write_table_header(&mut table, history.results().len() as u64, history.seats());
    history.results().for_each(|result| write_table_row(&mut table, result, history.seats()));
    table
}

#[derive(Default)]
struct Run {
    /// None if it had to be stopped.
    status: Option<ExitStatus>,
    flooded: bool,
    left_children: bool,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

fn run(command: &mut Command, table: Vec<u8>, limit: Duration, reporter: &Reporter) -> io::Result<Run> {
    let mut tree = ProcessTree::spawn(command)?;
    let flood = Arc::new(AtomicBool::new(false));
    let flooded = || flood.load(Ordering::Relaxed);
    let (stdout, stderr) = (collect(tree.child.stdout.take(), &flood)?, collect(tree.child.stderr.take(), &flood)?);
    let stdin = tree.child.stdin.take();
    // A bot need not read its table, so a failed write means nothing.
    thread::Builder::new().spawn(move || stdin.map(|mut stdin| stdin.write_all(&table)))?;

    let status = tree.wait(limit, || flooded() || reporter.is_interrupted());
    if status.is_none() {
        return Ok(Run { flooded: flooded(), ..Run::default() });
    }
    let left_children = tree.left_children();
    // A pipe that is still open is held by a process that has left the tree.
    let (stdout, stderr) = (stdout.recv_timeout(limit / 5), stderr.recv_timeout(limit / 5));
    Ok(Run {
        status,
        flooded: flooded(),
        left_children: left_children || stdout.is_err() || stderr.is_err(),
        stdout: stdout.unwrap_or_default(),
        stderr: stderr.unwrap_or_default(),
    })
}

/// Reads `pipe` to its end on another thread, unless it floods.
fn collect(pipe: Option<impl Read + Send + 'static>, flood: &Arc<AtomicBool>) -> io::Result<mpsc::Receiver<Vec<u8>>> {
    let (pipe, flood) = (pipe.ok_or(io::ErrorKind::BrokenPipe)?, Arc::clone(flood));
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.take(MOST_OUTPUT_BYTES + 1).read_to_end(&mut bytes);
        flood.fetch_or(bytes.len() as u64 > MOST_OUTPUT_BYTES, Ordering::Relaxed);
        let _ = sender.send(bytes);
    })?;
    Ok(receiver)
}
