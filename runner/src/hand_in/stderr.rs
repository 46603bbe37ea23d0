//! A bot's stderr, of which only a little is kept or shown, however much it prints.

use std::{
    collections::VecDeque,
    io::{self, PipeWriter, Read},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::Duration,
};

use gnumber_protocol::{Name, runner::LOG_BYTES, steers_text};

/// Of the beginning, and again of the end. The rest of a log is for the note between them.
const KEPT_BYTES: usize = LOG_BYTES / 2 - 100;
const LINES_SHOWN: usize = 30;
const LINE_BYTES: usize = 300;

/// The beginning and the end of what a bot has printed on stderr. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stderr(Arc<Mutex<Kept>>);

#[derive(Debug, Default)]
struct Kept {
    beginning: Vec<u8>,
    end: VecDeque<u8>,
    left_out: u64,
    /// The name before each line that is shown, and what shows it.
    shown_as: Option<(Name, fn(String))>,
    lines_shown: usize,
    line: Vec<u8>,
}

/// The reading of one pipe.
pub(super) struct Reading(mpsc::Receiver<()>);

impl Reading {
    /// For a program that has ended: waits until its last words have been read.
    pub(super) fn finish(&self) {
        let _ = self.0.recv_timeout(Duration::from_secs(5));
    }
}

impl Stderr {
    /// One whose first lines are also shown through `say`, each after `name`.
    pub fn shown_as(name: Name, say: fn(String)) -> Self {
        Self(Arc::new(Mutex::new(Kept { shown_as: Some((name, say)), ..Kept::default() })))
    }

    /// A pipe for a program to write to. A thread reads it until every writer has gone.
    pub(super) fn pipe(&self) -> io::Result<(PipeWriter, Reading)> {
        let ((mut reader, writer), stderr) = (io::pipe()?, self.clone());
        let (is_reading, reading) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let _is_reading = is_reading;
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                stderr.add(&buffer[..length]);
            }
        })?;
        Ok((writer, Reading(reading)))
    }

    /// Takes what was printed.
    pub fn add(&self, bytes: &[u8]) {
        let mut kept = self.kept();
        kept.show(bytes);
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - kept.beginning.len()));
        kept.beginning.extend(first);
        kept.end.extend(rest);
        let spare = kept.end.len().saturating_sub(KEPT_BYTES);
        kept.end.drain(..spare);
        kept.left_out += spare as u64;
    }

    /// At most [`LOG_BYTES`] of plain text.
    pub fn text(&self) -> String {
        let kept = self.kept();
        let gap =
            if kept.left_out > 0 { format!("\n[{} bytes are left out here]\n", kept.left_out) } else { String::new() };
        plain(&Vec::from_iter(kept.beginning.iter().chain(gap.as_bytes()).chain(&kept.end).copied()))
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn show(&mut self, bytes: &[u8]) {
        let Some((name, say)) = &self.shown_as else { return };
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.lines_shown > LINES_SHOWN {
                return;
            }
            self.line.extend(piece.iter().take(LINE_BYTES - self.line.len()));
            if piece.ends_with(b"\n") {
                let line = plain(&std::mem::take(&mut self.line));
                let line = if self.lines_shown < LINES_SHOWN { line.trim_end() } else { "[the rest is not shown]" };
                say(format!("{name} | {line}"));
                self.lines_shown += 1;
            }
        }
    }
}

/// Text that cannot steer a terminal, and is no longer than `bytes`.
fn plain(bytes: &[u8]) -> String {
    let safe = |c| if c == '\u{fffd}' || steers_text(c) && !matches!(c, '\n' | '\t') { '?' } else { c };
    String::from_utf8_lossy(bytes).chars().filter(|&c| c != '\r').map(safe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_beginning_and_its_end_as_plain_text() {
        let stderr = Stderr::default();
        stderr.add(b"first \x1b[31m\r\n");
        (0..1000).for_each(|_| stderr.add(&[0xff; 1000]));
        stderr.add("last é".as_bytes());
        let text = stderr.text();
        assert!(text.starts_with("first ?[31m\n??") && text.ends_with("??last é") && text.len() <= LOG_BYTES);
        assert!(text.contains(&format!("[{} bytes are left out", 1_000_020 - 2 * KEPT_BYTES)));
    }
}
