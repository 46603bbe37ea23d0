//! Lines to and from a long-running program. Threads do the I/O, so that waiting for it can have a limit.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    thread,
    time::{Duration, Instant},
};

use super::{answer::first_line, process_tree::ProcessTree};

/// A longer line is read as several.
const LINE_BYTES: u64 = 64 * 1024;
const LINES_QUEUED: usize = 64;
/// How often to look whether a program has ended while something else keeps its stdout open.
const LOOK_FOR_EXIT: Duration = Duration::from_millis(200);
/// How long a program has to save its state and end, once its stdin has closed.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

pub(super) enum Output {
    Line(String),
    Nothing,
    /// With no status if the program has only closed its stdout.
    End(Option<ExitStatus>),
}

pub(super) struct Pipes {
    tree: ProcessTree,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<String>,
}

impl Pipes {
    pub(super) fn start(command: &str, folder: Option<&Path>) -> io::Result<Self> {
        let mut shell = shell(command);
        if let Some(folder) = folder {
            shell.current_dir(folder);
        }
        let mut tree =
            ProcessTree::spawn(shell.env("GNUMBER_STDIO", "1").stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let pipes = tree.child.stdin.take().zip(tree.child.stdout.take());
        let (mut stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        let (input, to_write) = sync_channel::<Vec<u8>>(LINES_QUEUED);
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(&line)))?;
        let (was_read, output) = sync_channel(LINES_QUEUED);
        thread::Builder::new().spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
                && was_read.send(first_line(&line)).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(Self { tree, input: Some(input), output })
    }

    /// Never waits. A program that has ended, or does not read, shows it by not answering.
    pub(super) fn say(&self, line: Vec<u8>) {
        if let Some(input) = &self.input {
            let _ = input.try_send(line);
        }
    }

    /// A line that was printed without being asked for, by `until` at the latest.
    pub(super) fn unasked(&self, until: Instant) -> Option<String> {
        self.output.recv_timeout(until.saturating_duration_since(Instant::now())).ok()
    }

    /// How the program ended, if it does so within `limit`.
    pub(super) fn exit_within(&mut self, limit: Duration) -> Option<ExitStatus> {
        self.tree.wait(limit, || false)
    }

    pub(super) fn listen(&mut self, until: Instant) -> Output {
        loop {
            let left = until.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(LOOK_FOR_EXIT)) {
                Ok(line) => return Output::Line(line),
                Err(RecvTimeoutError::Disconnected) => return Output::End(self.tree.wait(TIME_TO_EXIT, || false)),
                Err(RecvTimeoutError::Timeout) => match self.tree.wait(Duration::ZERO, || false) {
                    // Its last line may still be on its way.
                    Some(status) => {
                        return self.output.recv_timeout(LOOK_FOR_EXIT).map_or(Output::End(Some(status)), Output::Line);
                    }
                    None if left <= LOOK_FOR_EXIT => return Output::Nothing,
                    None => {}
                },
            }
        }
    }

    /// Closes the program's stdin, and gives what it then prints: all that it was holding in a buffer.
    pub(super) fn buffered_lines(&mut self) -> impl Iterator<Item = String> {
        self.input = None;
        let until = Instant::now() + TIME_TO_EXIT;
        std::iter::from_fn(move || self.output.recv_timeout(until.checked_duration_since(Instant::now())?).ok())
    }

    /// Lets the program end by itself, as it should when its stdin closes, and gives the lines that were left unread.
    /// Dropping it instead kills it at once.
    pub(super) fn end(mut self) -> impl Iterator<Item = String> {
        self.input = None;
        self.exit_within(TIME_TO_EXIT);
        let output = self.output;
        std::iter::from_fn(move || output.recv_timeout(LOOK_FOR_EXIT).ok()).take(LINES_QUEUED)
    }
}

#[cfg(unix)]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;

    // cmd.exe has quoting rules of its own: with /S it strips the outer quotes, and leaves the rest as typed.
    let mut shell = Command::new("cmd.exe");
    shell.raw_arg(format!("/D /S /C \"{command}\""));
    shell
}
