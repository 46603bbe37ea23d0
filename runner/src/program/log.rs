//! What a program prints besides its answers. Only a little is kept, however much it is.

use std::{
    collections::VecDeque,
    io::{self, PipeWriter, Read},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::Duration,
};

use gnumber_protocol::{runner::LOG_BYTES, steers_text};

/// So much is kept of the beginning, and again of the end. The rest of a log is for a hint, and the note on the gap.
const KEPT_BYTES: usize = LOG_BYTES / 2 - 400;
/// The SDKs and the starters catch a bot's error, print `Round 21 is skipped:` with its cause, and answer `skip`.
const SKIPPED: &str = " is skipped:";
/// Python's SDK says the same of `None`, with which a bot may sit a round out on purpose.
const ON_PURPOSE: &str = "returned None";
/// Python's SDK ends the line so for an error that it has shown before.
const REPEATED: &str = "times so far)";
const ERRORS_KEPT: usize = 4;
const ERROR_BYTES: usize = 4000;
const CAUSE_CHARS: usize = 300;
/// After a program has ended, only a process that it left behind can keep its pipe open for longer.
const TIME_TO_DRAIN: Duration = Duration::from_secs(5);

/// The beginning and the end of what was printed. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log(Arc<Mutex<Kept>>);

#[derive(Debug, Default)]
struct Kept {
    beginning: Vec<u8>,
    end: VecDeque<u8>,
    left_out: u64,
    /// The line that is still being printed.
    open_line: String,
    /// The first rounds that were skipped for an error, each with what was printed from there on.
    errors: Vec<(u64, String)>,
}

/// The thread that reads one pipe into a log.
pub(crate) struct Reading(mpsc::Receiver<()>);

impl Reading {
    /// For a program that has ended: waits until all that it printed has been read, and says whether it has.
    pub(crate) fn finish(&self) -> bool {
        self.0.recv_timeout(TIME_TO_DRAIN) == Err(mpsc::RecvTimeoutError::Disconnected)
    }
}

impl Log {
    /// A pipe for a program to write to. A thread reads it until every writer has gone.
    pub(crate) fn pipe(&self) -> io::Result<(PipeWriter, Reading)> {
        let (mut reader, writer) = io::pipe()?;
        let (is_reading, reading) = mpsc::channel();
        let log = self.clone();
        thread::Builder::new().spawn(move || {
            let _is_reading = is_reading;
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                log.add(&buffer[..length]);
            }
        })?;
        Ok((writer, Reading(reading)))
    }

    pub(crate) fn add(&self, bytes: &[u8]) {
        let mut kept = self.kept();
        kept.look_for_errors(&String::from_utf8_lossy(bytes));
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - kept.beginning.len()));
        kept.beginning.extend(first);
        kept.end.extend(rest);
        let spare = kept.end.len().saturating_sub(KEPT_BYTES);
        kept.end.drain(..spare);
        kept.left_out += spare as u64;
    }

    /// Plain text that cannot steer a terminal, of less than [`LOG_BYTES`].
    pub(crate) fn text(&self) -> String {
        let kept = self.kept();
        let mut bytes = kept.beginning.clone();
        if kept.left_out > 0 {
            bytes.extend(format!("\n[{} bytes are left out here]\n", kept.left_out).bytes());
        }
        bytes.extend(&kept.end);
        plain(&String::from_utf8_lossy(&bytes))
    }

    /// The first bytes, as they were printed.
    pub(super) fn beginning(&self) -> Vec<u8> {
        self.kept().beginning.clone()
    }

    pub(super) fn bytes_printed(&self) -> u64 {
        let kept = self.kept();
        (kept.beginning.len() + kept.end.len()) as u64 + kept.left_out
    }

    /// The line that most likely says why a program crashed. A traceback ends with its cause. Java, Node and .NET put
    /// the cause first, and indent what follows.
    pub(super) fn last_cause(&self) -> Option<String> {
        let text = self.text();
        text.lines().rfind(|line| is_cause(line)).map(as_sentence)
    }

    /// The first few different errors for which the program skipped a round, each in a line and with its round.
    pub(super) fn errors(&self) -> Vec<(u64, String)> {
        let mut errors = Vec::<(u64, String)>::new();
        for (round, printed) in &self.kept().errors {
            let cause = cause_in(&plain(printed));
            if errors.iter().all(|(_, earlier)| *earlier != cause) {
                errors.push((*round, cause));
            }
        }
        errors
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    /// It looks at all that is printed, since an error may well be in the part of the log that is left out.
    fn look_for_errors(&mut self, text: &str) {
        let text = std::mem::take(&mut self.open_line) + text;
        let (whole_lines, open_line) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
        self.open_line = open_line[..open_line.floor_char_boundary(ERROR_BYTES)].to_owned();
        if self.errors.len() == ERRORS_KEPT || !whole_lines.contains(SKIPPED) {
            return self.add_to_last_error(whole_lines);
        }
        for line in whole_lines.split_inclusive('\n') {
            match new_error_in(line).filter(|_| self.errors.len() < ERRORS_KEPT) {
                Some((round, rest)) => {
                    self.errors.push((round, String::new()));
                    self.add_to_last_error(rest);
                }
                None => self.add_to_last_error(line),
            }
        }
    }

    fn add_to_last_error(&mut self, text: &str) {
        if let Some((_, printed)) = self.errors.last_mut() {
            printed.push_str(&text[..text.floor_char_boundary(ERROR_BYTES.saturating_sub(printed.len()))]);
        }
    }
}

/// The round that `line` says was skipped for an error, and the rest of the line.
fn new_error_in(line: &str) -> Option<(u64, &str)> {
    let (start, rest) = line.split_once(SKIPPED)?;
    let round = start.rsplit_once("Round ")?.1.parse().ok()?;
    (!rest.contains(ON_PURPOSE) && !rest.contains(REPEATED)).then_some((round, rest))
}

/// It is in the first line, unless that is empty or a traceback follows.
fn cause_in(printed: &str) -> String {
    let mut lines = printed.lines();
    let headline = lines.next().unwrap_or_default().trim();
    let has_details = headline.is_empty() || lines.clone().next().is_some_and(|line| line.starts_with("Traceback"));
    as_sentence(lines.find(|line| has_details && is_cause(line)).unwrap_or(headline))
}

fn is_cause(line: &str) -> bool {
    const NO_CAUSES: [&str; 4] = ["Traceback (most", "Node.js v", "note: run with `RUST_BACKTRACE", "Aborted"];
    line.len() > 1 && !line.starts_with(char::is_whitespace) && !NO_CAUSES.iter().any(|start| line.starts_with(start))
}

/// A cause is followed by other sentences, so it ends as one does.
fn as_sentence(line: &str) -> String {
    let mut sentence = String::from_iter(line.chars().take(CAUSE_CHARS));
    if !sentence.ends_with(['.', '?', '!']) {
        sentence.push('.');
    }
    sentence
}

/// The replacement is one byte, so the text is never longer than the bytes that it came from.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '\r' => {}
            '\n' | '\t' => plain.push(character),
            _ if character == char::REPLACEMENT_CHARACTER || steers_text(character) => plain.push('?'),
            _ => plain.push(character),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_beginning_and_its_end_as_plain_text() {
        let log = Log::default();
        log.add(b"first \x1b[31m\r\n");
        for _ in 0..100 {
            log.add(&[0xff; 1000]);
        }
        log.add("last é".as_bytes());
        let text = log.text();
        assert!(text.starts_with("first ?[31m\n??") && text.ends_with("??last é") && text.len() <= LOG_BYTES);
        assert!(text.contains(&format!("[{} bytes are left out", 100_020 - 2 * KEPT_BYTES)));
    }

    #[test]
    fn errors_are_found_in_each_starters_words_however_they_arrive() {
        let python = "your function raised NameError.\nTraceback (most recent call last):\n  File x\nNameError: y\n";
        for (printed, cause) in [
            (python, "NameError: y"),
            (
                "\njava.lang.ArithmeticException: / by zero\n\tat Bot.choose\n",
                "java.lang.ArithmeticException: / by zero",
            ),
            ("TypeError: y is not a function\n    at choose\nmy own note\n", "TypeError: y is not a function"),
        ] {
            let text = format!("Round 2 is skipped: your function returned None.\nRound 21 is skipped: {printed}");
            let text = format!("{text}Round 22 is skipped: {printed}Round 31 is skipped: KeyError\n");
            for size in [1, 7, 1000] {
                let log = Log::default();
                for piece in text.as_bytes().chunks(size) {
                    log.add(piece);
                }
                assert_eq!(log.errors(), [(21, format!("{cause}.")), (31, "KeyError.".to_owned())]);
            }
        }
    }
}
