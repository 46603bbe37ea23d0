//! Lines to and from a long-running program. Threads do the I/O, so that waiting for it can have a limit.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    thread,
    time::{Duration, Instant},
};

use super::{answer::first_line, loading::FirstByte, process_tree::ProcessTree};

/// A longer line is read as several.
const LINE_BYTES: u64 = 64 * 1024;
const LINES_QUEUED: usize = 64;
/// While a program is silent, we look this often whether it has ended, or whether we were interrupted.
pub(crate) const LOOK_AGAIN: Duration = Duration::from_millis(200);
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
    /// Until the first question has followed it.
    first_byte: Option<FirstByte>,
}

impl Pipes {
    /// With `watches_loading`, the program gets the first byte of its first question at once.
    pub(super) fn start(mut command: Command, watches_loading: bool) -> io::Result<Self> {
        let (reader, stdin) = io::pipe()?;
        let first_byte = watches_loading.then(|| FirstByte::send(&reader, &stdin)).transpose()?;
        let mut tree = ProcessTree::spawn(command.env("GNUMBER_STDIO", "1").stdin(reader).stdout(Stdio::piped()))?;
        let stdout = tree.child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { tree, input: Some(write_lines(stdin)?), output: read_lines(stdout)?, first_byte })
    }

    /// Waits until the program has loaded, for `limit` at most. The error is how it ended, if it did so first.
    pub(super) fn loads_within(&mut self, limit: Duration) -> Result<bool, ExitStatus> {
        let has_loaded = || self.first_byte.as_ref().is_none_or(FirstByte::is_read);
        match self.tree.wait(limit, has_loaded) {
            Some(status) if !has_loaded() => Err(status),
            _ => Ok(has_loaded()),
        }
    }

    /// Never waits. A program that has ended, or does not read, shows it by not answering.
    pub(super) fn say(&mut self, mut line: Vec<u8>) {
        if self.first_byte.take().is_some() {
            line.remove(0);
        }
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

    pub(super) fn listen(&mut self, until: Instant, give_up: impl Fn() -> bool) -> Output {
        loop {
            let left = until.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(LOOK_AGAIN)) {
                Ok(line) => return Output::Line(line),
                Err(RecvTimeoutError::Disconnected) => return Output::End(self.tree.wait(TIME_TO_EXIT, || false)),
                Err(RecvTimeoutError::Timeout) => match self.tree.wait(Duration::ZERO, || false) {
                    // Its last line may still be on its way.
                    Some(status) => {
                        return self.output.recv_timeout(LOOK_AGAIN).map_or(Output::End(Some(status)), Output::Line);
                    }
                    None if left <= LOOK_AGAIN || give_up() => return Output::Nothing,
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
        // One that was never asked would trip over the lone first byte.
        if self.first_byte.is_none() {
            self.input = None;
            self.exit_within(TIME_TO_EXIT);
        }
        drop(self.tree);
        let output = self.output;
        std::iter::from_fn(move || output.recv_timeout(LOOK_AGAIN).ok()).take(LINES_QUEUED)
    }
}

/// Writes what is sent to `stdin`, and closes it once the sender is dropped.
pub(crate) fn write_lines(mut stdin: impl Write + Send + 'static) -> io::Result<SyncSender<Vec<u8>>> {
    let (sender, lines) = sync_channel::<Vec<u8>>(LINES_QUEUED);
    thread::Builder::new().spawn(move || lines.iter().try_for_each(|line| stdin.write_all(&line)))?;
    Ok(sender)
}

/// The lines of `stdout`. A program that prints faster than they are taken has to wait.
pub(crate) fn read_lines(stdout: impl Read + Send + 'static) -> io::Result<Receiver<String>> {
    let (sender, lines) = sync_channel(LINES_QUEUED);
    thread::Builder::new().spawn(move || {
        let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
        while (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
            && sender.send(first_line(&line)).is_ok()
        {
            line.clear();
        }
    })?;
    Ok(lines)
}
