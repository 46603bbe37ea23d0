//! A running program, plain or in the sandbox.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use super::{
    answer::first_line,
    loading::FirstByte,
    log::{Log, Reading},
    pipes::{Output, Pipes},
    process_tree::ProcessTree,
    shell,
};
use crate::{
    hand_in::Files,
    sandbox::{Limit, Sandbox, SandboxLimits, Sandboxed, Setup, TimeBank, Tools},
};

/// Of what a program prints after its last round, only so many lines are looked at.
const MOST_LAST_LINES: usize = 64;
/// While a program is silent, we look this often whether it has ended, or whether we were interrupted.
const LOOK_AGAIN: Duration = Duration::from_millis(200);
/// How long a program has to save its state and end, once its stdin has closed.
pub(super) const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// What a classic bot may print in one round, on stdout and again on stderr.
pub(super) const MOST_CLASSIC_BYTES: u64 = 8 << 20;

/// All that is needed to start a bot's process.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) command: CommandLine,
    pub(crate) environment: Vec<(String, String)>,
    /// Where it starts: among its `files` if it has any, or else on this machine.
    pub(crate) folder: PathBuf,
    /// A hand-in gets a fresh copy of its files for each league.
    pub(crate) files: Option<Arc<Files>>,
    /// Whether it reads a table, and not a JSON line.
    pub(crate) is_classic: bool,
    pub(crate) sandbox: Option<(Sandbox, Tools)>,
}

#[derive(Clone)]
pub(crate) enum CommandLine {
    /// A line that a user typed, for the system's shell.
    Shell(String),
    /// A program and its arguments.
    Words(Vec<String>),
}

impl CommandLine {
    fn words(&self) -> Vec<String> {
        match self {
            Self::Shell(line) => vec!["sh".to_owned(), "-c".to_owned(), line.clone()],
            Self::Words(words) => words.clone(),
        }
    }

    /// The command that runs it outside the sandbox.
    pub(crate) fn in_folder(&self, folder: &Path) -> Command {
        let mut command = match self {
            Self::Shell(line) => shell::running(line),
            Self::Words(words) => {
                // Systems disagree on the folder from which a relative path to a program is followed.
                let program = words[0].strip_prefix("./").map_or(PathBuf::from(&words[0]), |name| folder.join(name));
                let mut command = Command::new(program);
                command.args(&words[1..]);
                command
            }
        };
        command.current_dir(folder);
        command
    }
}

impl Program {
    fn plain_command(&self) -> Command {
        let mut command = self.command.in_folder(&self.folder);
        command.envs(self.environment.iter().cloned());
        command
    }
}

/// How a process ended.
#[derive(Default)]
pub(super) struct Ending {
    /// None if it had to be stopped.
    pub(super) status: Option<ExitStatus>,
    /// The sandbox's limit at which it was stopped.
    pub(super) limit: Option<Limit>,
    /// Whether the sandbox itself was killed, or the kernel killed the program for the machine's lack of memory.
    pub(super) is_killed_from_outside: bool,
    pub(super) stderr: Log,
}

/// A program that reads a question and prints a line, round after round. Dropping it kills it.
pub(super) struct Process {
    running: Running,
    pipes: Pipes,
    /// Empty unless it is a hand-in's.
    pub(super) stderr: Log,
    stderr_reading: Option<Reading>,
    /// Until the first question has followed it.
    first_byte: Option<FirstByte>,
}

enum Running {
    Plain(ProcessTree),
    Sandboxed(Sandboxed),
}

impl Process {
    /// With `watches_loading`, a plain program gets the first byte of its first question at once.
    pub(super) fn start(program: &Program, bank: &TimeBank, watches_loading: bool) -> io::Result<Self> {
        match (&program.sandbox, &program.files) {
            (Some((sandbox, tools)), Some(files)) => Self::start_sandboxed(program, sandbox, tools, files, bank),
            _ => Self::start_plain(program, watches_loading),
        }
    }

    fn start_plain(program: &Program, watches_loading: bool) -> io::Result<Self> {
        let (its_stdin, input) = io::pipe()?;
        let (output, its_stdout) = io::pipe()?;
        let first_byte = watches_loading.then(|| FirstByte::send(&its_stdin, &input)).transpose()?;
        let mut command = program.plain_command();
        command.env("GNUMBER_STDIO", "1").stdin(its_stdin).stdout(its_stdout);

        let stderr = Log::default();
        let mut stderr_reading = None;
        if program.files.is_some() {
            let (its_stderr, reading) = stderr.pipe()?;
            command.stderr(its_stderr);
            stderr_reading = Some(reading);
        }
        Ok(Self {
            running: Running::Plain(ProcessTree::spawn(&mut command)?),
            pipes: Pipes::new(input, output)?,
            stderr,
            stderr_reading,
            first_byte,
        })
    }

    fn start_sandboxed(
        program: &Program,
        sandbox: &Sandbox,
        tools: &Tools,
        files: &Files,
        bank: &TimeBank,
    ) -> io::Result<Self> {
        let setup = Setup {
            files,
            folder: &program.folder.to_string_lossy(),
            command: &program.command.words(),
            environment: &program.environment,
            tools,
            limits: SandboxLimits::PLAY,
        };
        let stderr = Log::default();
        let (its_stderr, reading) = stderr.pipe()?;
        let (sandboxed, input, output) = sandbox.start(&setup, bank.clone(), its_stderr).map_err(|error| {
            reading.finish();
            io::Error::other(format!("{error}. {}", stderr.text().trim_end()))
        })?;
        Ok(Self {
            running: Running::Sandboxed(sandboxed),
            pipes: Pipes::new(input, output.into_inner())?,
            stderr,
            stderr_reading: Some(reading),
            first_byte: None,
        })
    }

    /// Waits until the program has loaded or ended, for `limit` at most, and says whether it has loaded.
    pub(super) fn loads_within(&mut self, limit: Duration) -> bool {
        let has_loaded = || self.first_byte.as_ref().is_none_or(FirstByte::is_read);
        if let Running::Plain(tree) = &mut self.running {
            tree.wait(limit, has_loaded);
        }
        has_loaded()
    }

    /// Whether the program ends within `limit`.
    pub(super) fn exits_within(&mut self, limit: Duration) -> bool {
        match &mut self.running {
            Running::Plain(tree) => tree.wait(limit, || false).is_some(),
            Running::Sandboxed(sandboxed) => sandboxed.exits_within(limit),
        }
    }

    /// It never waits. A program that has ended, or does not read, shows it by not answering.
    pub(super) fn send(&mut self, mut question: Vec<u8>) {
        if self.first_byte.take().is_some() {
            question.remove(0);
        }
        self.pipes.send(question);
    }

    /// The next line, if one comes by `until`.
    pub(super) fn line_by(&mut self, until: Instant) -> Option<String> {
        match self.pipes.line_within(until.saturating_duration_since(Instant::now())) {
            Output::Line(line) => Some(line),
            Output::Nothing | Output::End => None,
        }
    }

    /// Waits for the next line, but only for a moment, so that the caller can look at the time.
    pub(super) fn listen(&mut self) -> Output {
        match self.pipes.line_within(LOOK_AGAIN) {
            // A child of the program may be keeping its stdout open. Its own last line may still be on its way.
            Output::Nothing if self.exits_within(Duration::ZERO) => {
                self.line_by(Instant::now() + LOOK_AGAIN).map_or(Output::End, Output::Line)
            }
            output => output,
        }
    }

    /// Holds it to the sandbox's limits now, without waiting for the watchdog's turn.
    pub(super) fn enforce_limits(&self) {
        if let Running::Sandboxed(sandboxed) = &self.running {
            sandboxed.look();
        }
    }

    pub(super) fn has_met_memory_shortage(&self) -> bool {
        matches!(&self.running, Running::Sandboxed(sandboxed) if sandboxed.has_met_memory_shortage())
    }

    /// Closes its stdin, lets it end by itself as it then should, and gives the lines that it still printed.
    pub(super) fn let_exit(&mut self) -> Vec<String> {
        // One that was never asked would trip over the lone first byte.
        if self.first_byte.is_some() {
            return Vec::new();
        }
        self.pipes.close_input();
        let until = Instant::now() + TIME_TO_EXIT;
        let mut lines = Vec::new();
        while Instant::now() < until && lines.len() < MOST_LAST_LINES {
            match self.listen() {
                Output::Line(line) => lines.push(line),
                Output::Nothing => {}
                Output::End => break,
            }
        }
        self.exits_within(until.saturating_duration_since(Instant::now()));
        lines
    }

    /// Kills whatever is left of it, and reads the rest of its stderr.
    pub(super) fn stop(mut self) -> Ending {
        let mut ending = Ending { stderr: self.stderr, ..Ending::default() };
        match &mut self.running {
            Running::Plain(tree) => {
                ending.status = tree.wait(Duration::ZERO, || false);
                tree.end();
            }
            Running::Sandboxed(sandboxed) => {
                (ending.status, ending.limit) = sandboxed.stop();
                let is_short_of_memory = sandboxed.has_met_memory_shortage();
                ending.is_killed_from_outside =
                    ending.status.is_some_and(|status| is_killed_from_outside(status.code(), is_short_of_memory));
            }
        }
        if let Some(reading) = self.stderr_reading {
            reading.finish();
        }
        ending
    }
}

/// Bubblewrap exits with 137 when its program is killed. A bot can do that to itself, so the code alone proves nothing.
pub(super) fn is_killed_from_outside(sandbox_exit_code: Option<i32>, is_short_of_memory: bool) -> bool {
    sandbox_exit_code.is_none_or(|code| code == 137 && is_short_of_memory)
}

/// The one round of a classic bot's plain process.
pub(super) struct ClassicRun {
    pub(super) ending: Ending,
    pub(super) first_line: String,
    pub(super) has_flooded: bool,
    pub(super) left_children: bool,
}

impl ClassicRun {
    /// Runs `program` on `table` until it exits, floods, passes `limit`, or `give_up` says so.
    pub(super) fn of(
        program: &Program,
        table: Vec<u8>,
        limit: Duration,
        give_up: impl Fn() -> bool,
    ) -> io::Result<Self> {
        let stdout = Log::default();
        let stderr = Log::default();
        let (its_stdin, mut input) = io::pipe()?;
        let (its_stdout, stdout_reading) = stdout.pipe()?;
        let (its_stderr, stderr_reading) = stderr.pipe()?;
        let mut tree =
            ProcessTree::spawn(program.plain_command().stdin(its_stdin).stdout(its_stdout).stderr(its_stderr))?;
        // A bot need not read its table, so a failed write means nothing.
        thread::Builder::new().spawn(move || input.write_all(&table))?;

        let has_flooded = || stdout.bytes_printed().max(stderr.bytes_printed()) > MOST_CLASSIC_BYTES;
        let status = tree.wait(limit, || has_flooded() || give_up());
        let left_children = status.is_some() && tree.left_children();
        tree.end();
        // A pipe that is still open is held by a process that has left the tree.
        let is_all_read = stdout_reading.finish() && stderr_reading.finish();
        Ok(Self {
            first_line: first_line(&stdout.beginning()),
            has_flooded: has_flooded(),
            left_children: left_children || !is_all_read,
            ending: Ending { status, stderr, ..Ending::default() },
        })
    }
}
