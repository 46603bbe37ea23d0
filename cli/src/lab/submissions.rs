//! A class's hand-ins: found in a folder or an archive, and checked as a server's runner checks them.

use std::{
    fs,
    io::Read,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::{Context, ensure};
use gnumber_bots::{Entrant, Spec, number_namesakes};
use gnumber_protocol::{Name, Settings, runner::Code, steers_text};
use gnumber_runner::{Download, HandIn, Kind, Limits, Problem, Sandbox, Toolchains, Worker};

use super::{results::Skipped, session::Session};
use crate::stderr::say;

/// A check or a league in which this machine failed is done again, up to this many times in all.
pub(super) const ATTEMPTS: usize = 3;
/// A zipped download is held in memory.
const MOST_ARCHIVE_BYTES: u64 = 2 << 30;
/// Of each bot's stderr, in its check and all its leagues together.
const LOG_LINES_SHOWN: usize = 30;
const LOG_LINE_CHARS: usize = 300;

/// How hand-ins are compiled and started.
pub(crate) struct Options {
    pub(crate) python: String,
    pub(crate) sandbox: Option<Sandbox>,
    /// Starts each of them, whatever its files are.
    pub(crate) command: Option<String>,
}

/// The hand-ins that are bots, and the worker that plays them.
pub(crate) struct Class {
    pub(super) worker: Worker,
    pub(super) submissions: Vec<Submission>,
    pub(super) skipped: Vec<Skipped>,
}

pub(super) struct Submission {
    /// No other hand-in has it.
    pub(super) name: Name,
    /// Its student's name, or the name of its folder or file.
    pub(super) title: String,
    pub(super) hand_in: HandIn,
    /// Why it failed its check. As on a server, it then has no leagues, and scores 0.
    pub(super) failure: Option<String>,
    log_lines_seen: AtomicUsize,
}

impl Submission {
    /// What a job calls it.
    pub(super) fn code(&self) -> Code {
        Code { start: None, sha256: self.name.to_string(), filename: self.title.clone() }
    }

    /// Prints what it wrote to stderr, until that has been enough.
    pub(super) fn show_log(&self, log: &str) {
        for line in log.lines() {
            let seen = self.log_lines_seen.fetch_add(1, Ordering::Relaxed);
            if seen == LOG_LINES_SHOWN {
                say!("{} | [the rest is not shown]", self.name);
            }
            if seen >= LOG_LINES_SHOWN {
                return;
            }
            say!("{} | {}", self.name, String::from_iter(line.trim_end().chars().take(LOG_LINE_CHARS)));
        }
    }
}

impl Class {
    /// Finds the hand-ins in a folder or a zip archive. None of them is run yet.
    pub(crate) fn find(path: &Path, options: Options) -> anyhow::Result<Self> {
        let limits = if options.sandbox.is_some() { Limits::LOCAL } else { Limits::TRUSTED };
        let limits = Limits { keeps_tool_folders: options.command.is_some(), ..limits };
        let archive = if path.is_file() { Some(read_archive(path)?) } else { None };
        let download = match &archive {
            Some(bytes) => Download::from_zip(bytes),
            None => Download::from_folder(path, limits),
        };
        let download = download.with_context(|| format!("cannot read the submissions in {}", path.display()))?;
        let entries = download.submissions();
        if let Some(platform) = download.platform() {
            say!("Read as a download from {platform}: one entry for each of {} students.", entries.len());
        }

        let worker = Worker::new(Toolchains::new(options.python, options.sandbox));
        let mut class = Self { worker, submissions: Vec::new(), skipped: Vec::new() };
        for (entry, name) in entries.iter().zip(unique_names(entries)) {
            let title = entry.title.clone();
            let hand_in = download.files(entry, limits).and_then(|files| match &options.command {
                Some(command) => HandIn::with_command(files, command, limits),
                None => HandIn::recognise(files, limits),
            });
            match hand_in {
                Ok(hand_in) => {
                    if !hand_in.other_starts().is_empty() {
                        let others = hand_in.other_starts().join(", ");
                        let starts = format!("starts at {}, and could also start at {others}", hand_in.start());
                        say!("{name} {}.", starts.replace(steers_text, "?"));
                    }
                    let log_lines_seen = AtomicUsize::new(0);
                    class.submissions.push(Submission { name, title, hand_in, failure: None, log_lines_seen });
                }
                Err(problem) => class.skip(name, title, problem.message),
            }
        }
        let has_bots = !class.submissions.is_empty();
        ensure!(has_bots, "{} holds no bots. Give each its own folder or file in it.", path.display());
        Ok(class)
    }

    /// Compiles each hand-in, and tries it against built-in bots.
    pub(super) fn check(&mut self, session: &Session, settings: &Settings) -> anyhow::Result<()> {
        let done = session.in_order(self.submissions.len(), 1, |index| {
            let submission = &self.submissions[index];
            if submission.hand_in.is_compiled() {
                say!("Compiling {}", submission.name);
            }
            let check = || self.worker.check(&submission.code(), settings, &|code| self.fetch(code), &session.launcher);
            let mut checked = check();
            for _ in 1..ATTEMPTS {
                checked = checked.or_else(|_| check());
            }
            if let Ok(checked) = &checked {
                submission.show_log(&checked.report.log);
            }
            Ok(checked)
        })?;
        if let Some(failure) = done.failure {
            return Err(failure);
        }
        for (mut submission, checked) in std::mem::take(&mut self.submissions).into_iter().zip(done.results) {
            match checked {
                Ok(checked) if checked.is_ready => self.submissions.push(submission),
                Ok(checked) if checked.is_built => {
                    let problem = checked.report.problem.unwrap_or_default();
                    let failure = format!("{} failed its check, and so has no leagues. {problem}", submission.name);
                    say!("warning: {failure}");
                    submission.failure = Some(failure);
                    self.submissions.push(submission);
                }
                Ok(checked) => self.skip(submission.name, submission.title, checked.report.problem.unwrap_or_default()),
                // A fault of this machine, such as a missing language, must not become her score of 0.
                Err(fault) => self.skip(submission.name, submission.title, fault),
            }
        }
        Ok(())
    }

    pub(super) fn fetch(&self, code: &Code) -> Result<HandIn, Problem> {
        let submission = self.submissions.iter().find(|submission| *submission.name == code.sha256);
        let hand_in = submission.map(|submission| submission.hand_in.clone());
        hand_in.ok_or_else(|| Problem::new(Kind::Machine, format!("There is no hand-in {}.", code.filename)))
    }

    fn skip(&mut self, name: Name, title: String, problem: impl Into<String>) {
        let problem = problem.into();
        say!("warning: {name} is left out. {problem}");
        self.skipped.push(Skipped { name, submission: title, problem });
    }
}

/// Their titles as names. Namesakes are numbered, as bots are.
fn unique_names(entries: &[gnumber_runner::Submission]) -> Vec<Name> {
    let mut entrants = Vec::new();
    for entry in entries {
        entrants.push(Entrant::new(Name::lossy(&entry.title), &Spec::Command(entry.title.clone())));
    }
    number_namesakes(&mut entrants, &[]);
    entrants.into_iter().map(|entrant| entrant.name).collect()
}

fn read_archive(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut file = fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        file.metadata()?.len() <= MOST_ARCHIVE_BYTES,
        "{} is larger than {} GiB. Unpack it, and name the folder.",
        path.display(),
        MOST_ARCHIVE_BYTES >> 30
    );
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.starts_with(b"PK"), "{} is neither a folder nor a .zip file.", path.display());
    Ok(bytes)
}
