//! Asking a program for its numbers, round after round, and starting it again after a failure.

use std::{
    io,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use gnumber_protocol::{Text, quoted, text};
use gnumber_sdk::{History, Move, Rng, RngExt, Strategy};

use super::{
    answer, explain,
    failure::{Cause, Failure, Reporter},
    log::Log,
    pipes::Output,
    process::{ClassicRun, Ending, MOST_CLASSIC_BYTES, Process, Program, TIME_TO_EXIT},
    question::{self, Table},
    slots::Slots,
};
use crate::{hand_in::FolderCopy, sandbox::Limit};

const MOST_STRAY_LINES: usize = 1000;
/// A silent program is remarked on after this, even if the round is longer: a practice round is very long.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(2);
/// How often, and how long at most, to listen for a second answer before asking again.
const ANSWERS_BETWEEN_PAUSES: u64 = 100;
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
const CLASSIC_REMARKS_SHOWN: usize = 3;
/// A program is given up after so many starts in a row without an answer.
const MOST_FAILED_STARTS: u32 = 10;
/// A classic bot starts every round, and may well crash until the history is long enough.
const MOST_FAILED_CLASSIC_STARTS: u32 = 50;
/// A classic bot has only 5 seconds to load, so it may hang this often before its first answer.
const MOST_CLASSIC_HANGS: u32 = 3;

/// How long a program may take outside the sandbox. Inside it, its time bank is the only limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeLimits {
    /// For the first answer, however long the round.
    pub(super) first_answer: Duration,
    /// For the other answers, beyond the round's own time.
    pub(super) later_answer: Duration,
    /// How far past the deadline those still count. None where a server judges that.
    pub(super) grace: Option<Duration>,
    /// For a classic bot, from its start to its exit. In the sandbox, each round adds this to its bank.
    pub(super) classic_round: Duration,
}

impl TimeLimits {
    pub(super) const USUAL: Self = Self {
        first_answer: Duration::from_secs(30),
        later_answer: Duration::from_secs(10),
        grace: None,
        classic_round: Duration::from_secs(5),
    };
}

/// What came of asking a program that did answer: its move, or why the answer cannot be played.
type Answer = Result<Move, Failure>;

/// A program as a bot, for one league.
pub(super) struct Conversation {
    program: Program,
    limits: TimeLimits,
    reporter: Reporter,
    classic_slots: Arc<Slots>,
    seed: Option<u32>,
    table: Table,
    process: Option<Process>,
    progress: Progress,
    has_ever_answered: bool,
    failed_starts: u32,
    hangs: u32,
    is_given_up: bool,
    classic_remarks: usize,
    /// It doubles with each note, so that a slow thinker gets few of them, and a stuck one always gets one.
    suspicious_silence: Duration,
    /// The stderr of its last start.
    last_stderr: String,
    /// A hand-in's files, outside the sandbox. They are deleted after the process has ended.
    _files: Option<FolderCopy>,
}

/// How far the program has come since it was last started.
#[derive(Default)]
struct Progress {
    last_result_sent: u64,
    last_answered: Option<u64>,
    answers: u64,
    /// How long its last answer took.
    took: Duration,
    skipped_rounds: Vec<u64>,
}

/// The lines of one round that were not its answer.
#[derive(Default)]
struct StrayLines {
    count: usize,
    last: Option<String>,
}

impl Conversation {
    /// The program starts with the first question, so that all of a league's programs load side by side.
    pub(super) fn new(
        mut program: Program,
        limits: TimeLimits,
        reporter: Reporter,
        classic_slots: Arc<Slots>,
    ) -> io::Result<Self> {
        let mut copy = None;
        if let (Some(files), None) = (&program.files, &program.sandbox) {
            program.folder = copy.insert(files.copy()?).path().join(&program.folder);
        }
        Ok(Self {
            program,
            limits,
            reporter,
            classic_slots,
            seed: None,
            table: Table::default(),
            process: None,
            progress: Progress::default(),
            has_ever_answered: false,
            failed_starts: 0,
            hangs: 0,
            is_given_up: false,
            classic_remarks: 0,
            suspicious_silence: SUSPICIOUS_SILENCE,
            last_stderr: String::new(),
            _files: copy,
        })
    }

    /// Starts the program now, so that it can load while the league waits.
    pub(super) fn start(&mut self) -> io::Result<()> {
        self.process = Some(Process::start(&self.program, &self.reporter.bank, false)?);
        Ok(())
    }

    /// Starts the program, waits until it has loaded, and watches it for a `moment`. If it ends, it is given up.
    pub(super) fn start_and_watch(&mut self, moment: Duration) -> io::Result<()> {
        let started = Instant::now();
        let mut process = Process::start(&self.program, &self.reporter.bank, true)?;
        let mut has_loaded = process.loads_within(SUSPICIOUS_SILENCE.min(self.limits.first_answer));
        if !has_loaded && !process.exits_within(Duration::ZERO) {
            self.reporter.say(&"before it joins: it has not read its stdin yet. Waiting for it to load.");
            has_loaded = process.loads_within(self.limits.first_answer.saturating_sub(started.elapsed()));
        }
        let time_to_load = started.elapsed();
        // Some programs take whatever one read gives them for a whole line, and fail on the lone first byte.
        if has_loaded && process.exits_within(moment) {
            self.reporter.say(&"before it joins: it ended on half a line. It is started again, with whole lines.");
            process = Process::start(&self.program, &self.reporter.bank, false)?;
            process.exits_within(time_to_load + moment);
        }
        if process.exits_within(Duration::ZERO) {
            self.reporter.warn(&explain::ended(1, &self.program, &process.stop(), false, Duration::ZERO));
            self.give_up();
        } else {
            self.process = Some(process);
        }
        Ok(())
    }

    /// The error means that there was no answer at all. The process is then of no more use, and has been ended.
    fn ask(&mut self, history: &History, seed: u32) -> Result<Answer, Failure> {
        let round = history.round();
        if self.program.is_classic && self.program.sandbox.is_none() {
            return self.ask_fresh_process(history);
        }
        let process = self.process.take().map_or_else(|| Process::start(&self.program, &self.reporter.bank, false), Ok);
        let mut process = process.map_err(|error| explain::not_started(round, &self.program, &error))?;
        let time = if self.program.is_classic {
            self.limits.classic_round
        } else {
            Duration::from_millis(history.left_ms().min(u32::MAX.into()))
        };

        let is_first = self.progress.last_answered.is_none();
        let line = match self.exchange(&mut process, history, seed, time) {
            Ok(Some(line)) => line,
            Ok(None) => {
                process.exits_within(TIME_TO_EXIT);
                let ending = self.end(process);
                return Err(explain::ended(round, &self.program, &ending, !is_first, time));
            }
            Err(failure) => {
                self.end(process);
                return Err(failure);
            }
        };
        // A short league could be over before the watchdog's first look.
        if is_first {
            process.enforce_limits();
        }
        // A classic bot's sandbox outlives a round that the kernel has killed, and only gives no answer.
        if line.is_empty() && process.has_met_memory_shortage() {
            self.end(process);
            return Err(explain::killed_from_outside(round));
        }
        let stderr = process.stderr.clone();
        self.process = Some(process);
        if self.program.is_classic {
            self.read_classic(round, &line, &stderr)
        } else {
            Ok(self.read(round, &line, time))
        }
    }

    /// Sends the round's question, and returns the line that answers it. None if the program ended first.
    fn exchange(
        &mut self,
        process: &mut Process,
        history: &History,
        seed: u32,
        time: Duration,
    ) -> Result<Option<String>, Failure> {
        let round = history.round();
        let mut stray_lines = StrayLines::default();
        // Taken for the answer, a second number from the last round would put every later one a round behind.
        let pause_ends = Instant::now() + self.pause(time);
        while let Some(line) = process.line_by(pause_ends) {
            self.note_stray_line(self.progress.last_answered.unwrap_or(round), line, &mut stray_lines)?;
        }

        let question = if self.program.is_classic {
            let table = self.table.text(history);
            [format!("{}\n", table.len()).into_bytes(), table].concat()
        } else {
            question::line(history, self.progress.last_result_sent, seed)
        };
        self.progress.last_result_sent = round - 1;
        self.reporter.bank.begin_round(time);
        process.stderr.begin_round(round);
        process.send(question);

        let asked = Instant::now();
        let line = self.wait_for_answer(process, round, time, &mut stray_lines)?;
        self.reporter.bank.end_round();
        if line.is_some() {
            self.progress.last_answered = Some(round);
            self.progress.answers += 1;
            self.progress.took = asked.elapsed();
        }
        Ok(line)
    }

    /// How long to wait before the next question. A program that printed one answer too many is a round behind, and
    /// that shows only if its spare answer arrives before we ask again. A slow thinker keeps its time instead. A hand-in
    /// has no pause, since nobody is watching it, and a spare answer still shows when its league ends.
    fn pause(&self, time: Duration) -> Duration {
        let Progress { answers, took, .. } = self.progress;
        let has_time = self.limits.grace.is_some() || took <= time / 4;
        if answers % ANSWERS_BETWEEN_PAUSES == 1 && has_time && self.program.files.is_none() {
            (2 * took + Duration::from_millis(2)).min(LONGEST_PAUSE).min(time / 4)
        } else {
            Duration::ZERO
        }
    }

    fn wait_for_answer(
        &mut self,
        process: &mut Process,
        round: u64,
        time: Duration,
        stray_lines: &mut StrayLines,
    ) -> Result<Option<String>, Failure> {
        let asked = Instant::now();
        let has_answered = self.progress.last_answered.is_some();
        let limit = if has_answered { time + self.limits.later_answer } else { self.limits.first_answer };
        let mut note_after = Some(if has_answered { self.suspicious_silence } else { SUSPICIOUS_SILENCE });
        loop {
            match process.listen() {
                Output::Line(line) if self.program.is_classic || answer::of_command(&line).is_some() => {
                    return Ok(Some(line));
                }
                Output::Line(line) => self.note_stray_line(round, line, stray_lines)?,
                Output::End => return Ok(None),
                Output::Nothing => {}
            }
            if self.reporter.is_interrupted() {
                return Err(Failure::new(round, Cause::Hang, text!("Play was interrupted.")));
            }
            if self.program.sandbox.is_some() {
                continue;
            }
            if asked.elapsed() > limit {
                if !has_answered && process.let_exit().iter().any(|line| answer::of_command(line).is_some()) {
                    return Err(explain::unflushed(round));
                }
                return Err(explain::hung(round, limit, stray_lines.last.as_deref()));
            }
            if let Some(silence) = note_after.take_if(|silence| asked.elapsed() > *silence) {
                self.reporter.note(round, &explain::still_waiting(silence, has_answered));
                if has_answered {
                    self.suspicious_silence *= 2;
                }
            }
        }
    }

    fn note_stray_line(&self, round: u64, line: String, stray_lines: &mut StrayLines) -> Result<(), Failure> {
        stray_lines.count += 1;
        if stray_lines.count > MOST_STRAY_LINES {
            let message =
                text!("It printed over {most} lines in one round. Is it in an endless loop?", most = MOST_STRAY_LINES);
            return Err(Failure::new(round, Cause::Flood, message));
        }
        if self.progress.last_answered.is_some() && answer::of_command(&line).is_some() {
            self.reporter.warn(&explain::extra_answer(round, &line));
        } else if !line.trim().is_empty() {
            self.reporter.warn(&explain::stray_output(round, &line));
            self.reporter.log.add_stray_line(round, &line);
            stray_lines.last = Some(line);
        }
        Ok(())
    }

    /// Judges the answer to a JSON line, for which the round allowed `time`.
    fn read(&mut self, round: u64, line: &str, time: Duration) -> Answer {
        let took = self.progress.took;
        let allowed = time + self.limits.grace.unwrap_or_default();
        if took > allowed && !time.is_zero() && self.program.sandbox.is_none() {
            if self.progress.answers == 1 {
                self.reporter.warn(&explain::slow_start(round, took, allowed));
            } else if self.limits.grace.is_some() {
                return Err(explain::late(round, took, allowed));
            }
        }
        let answer = answer::of_command(line).unwrap_or(Ok(Move::Skip));
        if answer == Ok(Move::Skip) && self.program.files.is_some() {
            self.progress.skipped_rounds.push(round);
        }
        answer.map_err(|mistake| Failure::new(round, Cause::BadAnswer, mistake))
    }

    fn read_classic(&self, round: u64, line: &str, stderr: &Log) -> Result<Answer, Failure> {
        if !line.is_empty() {
            return Ok(answer::of_classic(line).map_err(|mistake| Failure::new(round, Cause::BadAnswer, mistake)));
        }
        // The sandbox lives on, so its stderr has no end to wait for. Only the first crash is explained.
        if self.process.is_some() && self.reporter.failure_of(Cause::Crash).is_none() {
            thread::sleep(LONGEST_PAUSE);
        }
        Err(explain::no_classic_answer(round, stderr))
    }

    /// Outside the sandbox, a classic bot's round is the whole life of a process.
    fn ask_fresh_process(&mut self, history: &History) -> Result<Answer, Failure> {
        let round = history.round();
        let table = self.table.text(history);
        let limit = self.limits.classic_round;
        let run =
            self.classic_slots.take(|| ClassicRun::of(&self.program, table, limit, || self.reporter.is_interrupted()));
        let run = run.map_err(|error| explain::not_started(round, &self.program, &error))?;
        let stderr = &run.ending.stderr;
        stderr.begin_round(round);
        self.keep_stderr(stderr);

        if run.has_flooded {
            let message =
                text!("It printed more than {most} MiB. Is it in an endless loop?", most = MOST_CLASSIC_BYTES >> 20);
            return Err(Failure::new(round, Cause::Flood, message));
        }
        if run.ending.status.is_none() {
            return Err(Failure::new(
                round,
                Cause::Hang,
                text!("It had not ended after {limit}, and was stopped.", limit = format!("{limit:?}")),
            ));
        }
        if run.left_children {
            let message = text!("It ended but left processes running, which were stopped. It must wait for them.");
            return Err(Failure::new(round, Cause::LeftChildren, message));
        }
        let answer = self.read_classic(round, &run.first_line, stderr)?;
        if answer.is_err() && run.ending.status.is_some_and(|status| !status.success()) {
            return Err(explain::no_classic_answer(round, stderr));
        }
        if self.classic_remarks < CLASSIC_REMARKS_SHOWN
            && let Some(remark) = self.last_stderr.lines().map(str::trim).find(|line| !line.is_empty())
        {
            self.reporter.say(&format_args!("round {round}, on stderr: {}", quoted(remark)));
            self.classic_remarks += 1;
        }
        Ok(answer)
    }

    /// Stops a process, and keeps what its stderr says.
    fn end(&mut self, process: Process) -> Ending {
        let progress = std::mem::take(&mut self.progress);
        let ending = process.stop();
        self.keep_stderr(&ending.stderr);
        // The SDKs print only a few of a bot's errors, so every skip from the first error on is taken for one.
        let errors = ending.stderr.errors();
        if let Some(((first, error), others)) = errors.split_first() {
            let later = others.iter().map(|(round, error)| text!("In round {round}: {error}", round, error));
            let message =
                Text::sentences([text!("An error cost it the round: {error}", error)].into_iter().chain(later));
            let failure = Failure::new(*first, Cause::Error, message);
            for &round in progress.skipped_rounds.iter().filter(|&round| round >= first) {
                self.reporter.lose_round(round);
                self.reporter.warn(&failure);
            }
        }
        ending
    }

    /// A bot that crashes at every start prints the same each time, and once is enough.
    fn keep_stderr(&mut self, stderr: &Log) {
        self.reporter.log.add_rounds_of(stderr);
        let text = stderr.text();
        if text != self.last_stderr {
            self.reporter.log.add(text.as_bytes());
            self.last_stderr = text;
        }
    }

    /// Counts a start that gave no answer, and says whether another could only fail too.
    fn is_hopeless_after(&mut self, cause: Cause) -> bool {
        self.failed_starts += 1;
        self.hangs += u32::from(cause == Cause::Hang);
        let is_classic = self.program.is_classic;
        match cause {
            Cause::Memory | Cause::Processes | Cause::Disk | Cause::OutOfTime => true,
            Cause::NotStarted | Cause::Unflushed if !self.has_ever_answered => true,
            Cause::Hang if !self.has_ever_answered && (!is_classic || self.hangs == MOST_CLASSIC_HANGS) => true,
            _ if is_classic => self.failed_starts == MOST_FAILED_CLASSIC_STARTS,
            _ => self.failed_starts == MOST_FAILED_STARTS,
        }
    }

    fn give_up(&mut self) {
        self.is_given_up = true;
        self.reporter.give_up();
    }
}

impl Strategy for Conversation {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        if self.is_given_up {
            self.reporter.lose_round(history.round());
            return Move::Skip;
        }
        let seed = *self.seed.get_or_insert_with(|| rng.random());
        let asked = Instant::now();
        let outcome = self.ask(history, seed);
        // What goes wrong after an interruption is not the program's fault.
        if self.reporter.is_interrupted() {
            return Move::Skip;
        }
        match &outcome {
            Ok(_) => {
                if self.has_ever_answered {
                    self.reporter.time_round(asked.elapsed());
                }
                self.has_ever_answered = true;
                self.failed_starts = 0;
            }
            Err(failure) if self.is_hopeless_after(failure.cause) => self.give_up(),
            Err(_) => {}
        }
        let in_range = |chosen| {
            answer::in_range(chosen, history.settings())
                .map_err(|mistake| Failure::new(history.round(), Cause::BadAnswer, mistake))
        };
        outcome.flatten().and_then(in_range).unwrap_or_else(|failure| {
            self.reporter.lose_round(history.round());
            self.reporter.warn(&failure);
            Move::Skip
        })
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let Some(mut process) = self.process.take() else { return };
        let last_answered = self.progress.last_answered;
        process.enforce_limits();
        let spare_answer = process.let_exit().into_iter().find(|line| answer::of_command(line).is_some());
        let ending = self.end(process);

        let Some(round) = last_answered else { return };
        if let Some(line) = spare_answer {
            self.reporter.warn(&explain::extra_answer(round, &line));
        }
        if let Some(limit @ (Limit::Memory | Limit::Threads | Limit::Disk)) = ending.limit {
            self.reporter.warn(&explain::passed_limit(round, limit, Duration::ZERO));
            self.give_up();
        }
    }
}
