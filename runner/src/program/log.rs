//! What a program prints besides its answers. Only a little is kept, however much it is.

use std::{
    collections::VecDeque,
    io::{self, PipeReader, PipeWriter, Read},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc},
    thread,
    time::Duration,
};

use gnumber_protocol::{Text, runner::LOG_BYTES, steers_text, text};

use super::by_round::{ByRound, ROUND_BYTES};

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

/// The beginning and the end of what was printed, and some of each round. Clones share it.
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
    /// The pipe that is read into it.
    pipe: Weak<PipeReader>,
    /// The round to which the next bytes belong, and what it has so far. None before the first question.
    round: Option<u64>,
    in_round: Vec<u8>,
    /// The rounds that have begun since, each after so many bytes had been printed.
    later_rounds: VecDeque<(u64, u64)>,
    by_round: ByRound,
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
        let (reader, writer) = io::pipe()?;
        let reader = Arc::new(reader);
        self.kept().pipe = Arc::downgrade(&reader);
        let (is_reading, reading) = mpsc::channel();
        let log = self.clone();
        thread::Builder::new().spawn(move || {
            let _is_reading = is_reading;
            let mut buffer = vec![0; 64 << 10];
            while let Ok((length @ 1.., mut kept)) = log.read(&reader, &mut buffer) {
                kept.add(&buffer[..length]);
            }
        })?;
        Ok((writer, Reading(reading)))
    }

    /// The bytes leave the pipe under the lock, so that [`begin_round`](Self::begin_round) counts each exactly once.
    #[cfg(unix)]
    fn read(&self, mut pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<(usize, MutexGuard<'_, Kept>)> {
        use rustix::event::{PollFd, PollFlags, poll};

        rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(pipe, PollFlags::IN)], None))?;
        let kept = self.kept();
        Ok((pipe.read(buffer)?, kept))
    }

    #[cfg(windows)]
    fn read(&self, mut pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<(usize, MutexGuard<'_, Kept>)> {
        Ok((pipe.read(buffer)?, self.kept()))
    }

    pub(crate) fn add(&self, bytes: &[u8]) {
        self.kept().add(bytes);
    }

    /// What is printed from now on belongs to `round`. So does all before it, if that is the program's first round.
    pub(super) fn begin_round(&self, round: u64) {
        let mut kept = self.kept();
        let unread = kept.pipe.upgrade().map_or(0, |pipe| unread_bytes(&pipe));
        if kept.round.is_none() {
            kept.round = Some(round);
        } else if unread == 0 {
            kept.begin_round(round);
        } else {
            let printed = kept.bytes_printed() + unread;
            kept.later_rounds.push_back((round, printed));
        }
    }

    /// A line on stdout that was no answer.
    pub(super) fn add_stray_line(&self, round: u64, line: &str) {
        self.kept().by_round.add(round, &format!("{}\n", plain(line)), false);
    }

    /// Takes over the rounds of a process that has ended.
    pub(super) fn add_rounds_of(&self, ended: &Self) {
        let by_round = ended.by_round();
        self.kept().by_round.append(by_round);
    }

    pub(crate) fn by_round(&self) -> ByRound {
        let mut kept = self.kept();
        kept.end_round();
        kept.by_round.clone()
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
        self.kept().bytes_printed()
    }

    /// The line that most likely says why a program crashed. A traceback ends with its cause. Java, Node and .NET put
    /// the cause first, and indent what follows.
    pub(super) fn last_cause(&self) -> Option<Text> {
        let text = self.text();
        text.lines().rfind(|line| is_cause(line)).map(as_sentence)
    }

    /// The first few different errors for which the program skipped a round, each in a line and with its round.
    pub(super) fn errors(&self) -> Vec<(u64, Text)> {
        let mut errors = Vec::<(u64, Text)>::new();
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
    fn add(&mut self, bytes: &[u8]) {
        self.look_for_errors(&String::from_utf8_lossy(bytes));
        self.sort_into_rounds(bytes);
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.beginning.len()));
        self.beginning.extend(first);
        self.end.extend(rest);
        let spare = self.end.len().saturating_sub(KEPT_BYTES);
        self.end.drain(..spare);
        self.left_out += spare as u64;
    }

    fn bytes_printed(&self) -> u64 {
        (self.beginning.len() + self.end.len()) as u64 + self.left_out
    }

    fn sort_into_rounds(&mut self, mut bytes: &[u8]) {
        let mut printed = self.bytes_printed();
        while let Some(&(round, start)) = self.later_rounds.front()
            && let Some((before, after)) = bytes.split_at_checked(start.saturating_sub(printed) as usize)
        {
            self.add_to_round(before);
            self.later_rounds.pop_front();
            self.begin_round(round);
            printed = start;
            bytes = after;
        }
        self.add_to_round(bytes);
    }

    fn add_to_round(&mut self, bytes: &[u8]) {
        // One byte more than is kept shows that the rest was cut off.
        let room = ROUND_BYTES + 1 - self.in_round.len();
        self.in_round.extend(&bytes[..bytes.len().min(room)]);
    }

    fn begin_round(&mut self, round: u64) {
        self.end_round();
        self.round = Some(round);
    }

    fn end_round(&mut self) {
        let Some(round) = self.round else { return };
        let text = plain(&String::from_utf8_lossy(&self.in_round));
        self.by_round.add(round, &text, text.lines().any(|line| new_error_in(line).is_some()));
        self.in_round.clear();
    }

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

#[cfg(unix)]
fn unread_bytes(pipe: &PipeReader) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or_default()
}

/// No runner works on Windows, so nobody reads a log by round there.
#[cfg(windows)]
fn unread_bytes(_pipe: &PipeReader) -> u64 {
    0
}

/// The round that `line` says was skipped for an error, and the rest of the line.
fn new_error_in(line: &str) -> Option<(u64, &str)> {
    let (start, rest) = line.split_once(SKIPPED)?;
    let round = start.rsplit_once("Round ")?.1.parse().ok()?;
    (!rest.contains(ON_PURPOSE) && !rest.contains(REPEATED)).then_some((round, rest))
}

/// It is in the first line, unless that is empty or a traceback follows.
fn cause_in(printed: &str) -> Text {
    let mut lines = printed.lines();
    let headline = lines.next().unwrap_or_default().trim();
    let has_details = headline.is_empty() || lines.clone().next().is_some_and(|line| line.starts_with("Traceback"));
    let cause = as_sentence(lines.find(|line| has_details && is_cause(line)).unwrap_or(headline));
    wrong_answer(&cause).unwrap_or(cause)
}

/// Python's SDK tells gnumber in English what is wrong with an answer, and the student may read another language.
fn wrong_answer(cause: &str) -> Option<Text> {
    let (answer, _) = cause.strip_prefix("your function returned ")?.rsplit_once(". ")?;
    let messages = [
        text!("python|your function returned {answer}. Return a number, or two.", answer),
        text!("python|your function returned {answer}. Stay above 0 and below 100.", answer),
        text!("python|your function returned {answer}. Stay from 0 to 100.", answer),
    ];
    messages.into_iter().find(|message| *message == cause)
}

fn is_cause(line: &str) -> bool {
    const NO_CAUSES: [&str; 4] = ["Traceback (most", "Node.js v", "note: run with `RUST_BACKTRACE", "Aborted"];
    line.len() > 1 && !line.starts_with(char::is_whitespace) && !NO_CAUSES.iter().any(|start| line.starts_with(start))
}

/// A cause is followed by other sentences, so it ends as one does.
fn as_sentence(line: &str) -> Text {
    let words = String::from_iter(line.chars().take(CAUSE_CHARS));
    if words.ends_with(['?', '!']) {
        return Text::verbatim(words);
    }
    text!("a program's words|{words}.", words = words.strip_suffix('.').unwrap_or(&words))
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
    #[cfg(unix)]
    fn a_line_is_kept_in_its_own_round_however_late_it_is_read() {
        use std::io::Write;

        let log = Log::default();
        let (mut stderr, reading) = log.pipe().unwrap();
        write!(stderr, "loading, ").unwrap();
        let mut expected = Vec::new();
        for round in 3..3000 {
            log.begin_round(round);
            if round % 3 == 0 {
                write!(stderr, "in {round}").unwrap();
                expected.push((round, format!("in {round}")));
            }
        }
        drop(stderr);
        assert!(reading.finish());
        expected[0].1.insert_str(0, "loading, ");
        let printed = log.by_round().within(usize::MAX);
        assert_eq!(Vec::from_iter(printed.into_iter().map(|it| (it.round, it.text))), expected);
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
                assert_eq!(log.errors(), [(21, format!("{cause}.").into()), (31, "KeyError.".into())]);
            }
        }
    }
}
