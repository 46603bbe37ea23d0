//! A hand-in as a bot in the sandbox, where time is a bank.

use std::{
    io,
    path::PathBuf,
    process::ExitStatus,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, SyncSender},
    },
    time::{Duration, Instant},
};

use gnumber_sdk::{History, Move, Rng, RngExt, Strategy};

use super::{
    recipe::Recipe,
    stderr::{Reading, Stderr},
};
use crate::{
    program::{
        answer, classic,
        command::{EXITED_EARLY, HOW_TO_FLUSH, StrayLines, question},
        failure::{Cause, Failure, Reporter},
        pipes::{LOOK_AGAIN, read_lines, write_lines},
        retries::{Attempt, Retries},
    },
    sandbox::{Confined, Ending, Limit, Limits, Sandbox, Task, TimeBank},
};

/// A bot's bank begins with this, to load with, and can be saved up to this again.
const RESERVE: Duration = Duration::from_secs(20);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// A classic bot keeps its state in files, so its sandbox has to outlive each round's process. This loop runs in it: it
/// reads a table's length and the table, runs the bot, ends what that left running, and prints the bot's first line.
const CLASSIC_LOOP: &str = r#"while read -r bytes; do
    head -c "$bytes" >/tmp/.table
    "$@" </tmp/.table >/tmp/.answer
    kill -s KILL -- -1 2>/dev/null
    line=; IFS= read -r line </tmp/.answer; printf '%.1000s\n' "$line"
done"#;

pub(super) struct Setup {
    pub(super) sandbox: Sandbox,
    pub(super) tools: Vec<PathBuf>,
    pub(super) recipe: Arc<Recipe>,
    pub(super) is_classic: bool,
}

pub(super) struct SandboxedBot {
    setup: Setup,
    reporter: Reporter,
    stderr: Stderr,
    retries: Retries,
    /// It goes on from one start to the next.
    bank: TimeBank,
    seed: Option<u32>,
    running: Option<Running>,
}

struct Running {
    confined: Confined,
    input: SyncSender<Vec<u8>>,
    output: Receiver<String>,
    stderr_reader: Reading,
    /// The last round whose result it has been sent.
    told: u64,
    /// The last round that it answered.
    answered: Option<u64>,
}

impl SandboxedBot {
    /// The sandbox is built when the first question comes, so that all of a league's are built side by side.
    pub(super) fn new(setup: Setup, reporter: Reporter, stderr: Stderr) -> Self {
        let retries = if setup.is_classic { Retries::CLASSIC } else { Retries::COMMAND };
        Self { setup, reporter, stderr, retries, bank: TimeBank::new(RESERVE), seed: None, running: None }
    }

    fn run(&self) -> io::Result<Running> {
        let Setup { sandbox, tools, recipe, is_classic } = &self.setup;
        let classic_loop = ["sh", "-c", CLASSIC_LOOP, "sh"].into_iter().filter(|_| *is_classic).map(String::from);
        let command = &Vec::from_iter(classic_loop.chain(recipe.run.iter().cloned()));
        let (copy, bytes, folder) = (recipe.files.copy()?, recipe.files.room(), &recipe.folder);
        let task = Task { files: &copy.path(), bytes, folder, command, tools, library: None, limits: Limits::PLAY };
        let (stderr, stderr_reader) = self.stderr.pipe()?;
        let (confined, stdin, stdout) = sandbox.start(&task, self.bank, stderr)?;
        let (input, output) = (write_lines(stdin)?, read_lines(stdout)?);
        Ok(Running { confined, input, output, stderr_reader, told: 0, answered: None })
    }

    fn ask(&mut self, history: &History, seed: u32) -> Attempt {
        let round = history.round();
        let mut running = self.running.take().map_or_else(|| self.run(), Ok).map_err(|error| {
            Failure::new(round, Cause::NotStarted, format!("Its sandbox cannot be started: {error}."))
        })?;
        let time = if self.setup.is_classic { classic::TIME_LIMIT } else { Duration::from_millis(history.left_ms()) };
        let (ending, failure) = match self.exchange(&mut running, history, seed, time) {
            Ok(Some(line)) => {
                // A short league could be over before the watchdog's first look.
                if running.answered.replace(round).is_none() {
                    running.confined.look();
                }
                self.running = Some(running);
                return self.read_answer(round, &line);
            }
            Ok(None) => (running.confined.ending(), None),
            Err(failure) => (running.confined.stop(), Some(failure)),
        };
        self.bank = ending.bank;
        running.stderr_reader.finish();
        Err(failure.unwrap_or_else(|| self.explain(round, &ending, time)))
    }

    /// Sends the round's question, and returns the line that answers it. None if the sandbox ended first.
    fn exchange(
        &self,
        running: &mut Running,
        history: &History,
        seed: u32,
        time: Duration,
    ) -> Result<Option<String>, Failure> {
        let (round, mut strays) = (history.round(), StrayLines::new(&self.reporter));
        for line in running.output.try_iter() {
            strays.add(running.answered.unwrap_or(round), line, running.answered.is_some())?;
        }
        let message = if self.setup.is_classic {
            let table = classic::table(history);
            [format!("{}\n", table.len()).into_bytes(), table].concat()
        } else {
            question(history, running.told, seed)
        };
        running.told = round - 1;
        running.confined.ask(time);
        // A program that does not read shows it by not answering.
        let _ = running.input.try_send(message);
        loop {
            match running.output.recv_timeout(LOOK_AGAIN) {
                Ok(line) if self.setup.is_classic || answer::of_command(&line).is_some() => {
                    running.confined.answered();
                    return Ok(Some(line));
                }
                Ok(line) => strays.add(round, line, false)?,
                Err(RecvTimeoutError::Timeout) => self.reporter.check_interruption(round)?,
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    fn read_answer(&self, round: u64, line: &str) -> Attempt {
        let answer = match answer::of_command(line) {
            _ if line.is_empty() => {
                let message = format!("It ended without its two numbers.{}", self.last_words());
                return Err(Failure::new(round, Cause::Crash, message));
            }
            Some(answer) if !self.setup.is_classic => answer,
            _ => answer::of_classic(line),
        };
        Ok(answer.map_err(|mistake| Failure::new(round, Cause::BadAnswer, mistake)))
    }

    fn explain(&self, round: u64, ending: &Ending, time: Duration) -> Failure {
        let stderr = self.stderr.text();
        let last_lines = &stderr[stderr.floor_char_boundary(stderr.len().saturating_sub(2000))..];
        let has_crashed = !ending.status.is_some_and(|status| status.success());
        let Some(limit) = ending.limit.or_else(|| Limit::named_in(last_lines).filter(|_| has_crashed)) else {
            let what = if has_crashed { crash(ending.status) } else { EXITED_EARLY.to_owned() };
            return Failure::new(round, Cause::Crash, format!("{what}{}", self.last_words()));
        };
        let bank = format!(" It has {time:?} a round on average, and {RESERVE:?} in reserve.");
        let (cause, advice) = match limit {
            Limit::Memory => (Cause::Memory, String::new()),
            Limit::Threads => (Cause::Processes, String::new()),
            Limit::Disk => (Cause::Disk, String::new()),
            Limit::Time => (Cause::OutOfTime, format!("{bank} Is it in an endless loop, or thinking too long?")),
            Limit::TimeAsleep => {
                (Cause::OutOfTime, format!("{bank} It was sleeping, or waiting for input. {HOW_TO_FLUSH}"))
            }
        };
        let passed = Limits::PLAY.describe(limit);
        Failure::new(round, cause, format!("It passed {passed}, and was stopped for the rest of the league.{advice}"))
    }

    /// A traceback ends with its cause. Java and Node put the cause first, and indent what follows.
    fn last_words(&self) -> String {
        let stderr = self.stderr.text();
        let is_cause = |line: &&str| {
            line.starts_with(|c: char| !c.is_whitespace()) && !line.starts_with("Node.js v") && line.len() > 1
        };
        let line = stderr.lines().rfind(is_cause).map(|line| String::from_iter(line.chars().take(300)));
        line.map(|line| format!(" Its stderr ends: {line}")).unwrap_or_default()
    }
}

/// Bubblewrap exits with 128 more than the signal that ended the program.
fn crash(status: Option<ExitStatus>) -> String {
    match status.and_then(|status| status.code()) {
        Some(139) => "It crashed (segmentation fault).".to_owned(),
        Some(code @ 129..) => format!("It crashed (signal {}).", code - 128),
        Some(code) => format!("It crashed (exit status: {code})."),
        None => "It was killed.".to_owned(),
    }
}

impl Strategy for SandboxedBot {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let seed = *self.seed.get_or_insert_with(|| rng.random());
        let attempt = (!self.retries.are_spent()).then(|| self.ask(history, seed));
        self.retries.settle(attempt, &self.reporter)
    }
}

impl Drop for SandboxedBot {
    fn drop(&mut self) {
        let Some(running) = self.running.take() else { return };
        running.confined.look();
        // When its stdin ends it gets a moment to exit, and to write the stderr that it still holds in a buffer.
        drop(running.input);
        let until = Instant::now() + TIME_TO_EXIT;
        while until.checked_duration_since(Instant::now()).is_some_and(|left| running.output.recv_timeout(left).is_ok())
        {
        }
        let ending = running.confined.stop();
        running.stderr_reader.finish();
        if ending.limit.is_some_and(|limit| !matches!(limit, Limit::Time | Limit::TimeAsleep)) {
            self.reporter.warn(self.explain(running.answered.unwrap_or(1), &ending, Duration::ZERO));
            self.reporter.give_up();
        }
    }
}
