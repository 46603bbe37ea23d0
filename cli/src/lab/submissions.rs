//! A class's hand-ins, made ready to play.

use std::{fs, io::Read, path::Path};

use anyhow::{Context, ensure};
use gnumber_bots::{Entrant, Spec};
use gnumber_protocol::Name;
use gnumber_runner::{Download, HandIn, Launcher, Limits, Problem, Program, Sandbox, Stderr, Toolchains};
use rayon::prelude::*;
use serde::Serialize;

use crate::stderr::{say, write_line};

/// A zipped download is held in memory.
const MOST_ARCHIVE_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub(crate) struct Found {
    pub(super) submissions: Vec<Submission>,
    pub(super) skipped: Vec<Skipped>,
}

pub(super) struct Submission {
    /// Its student's name, or the name of its folder or file.
    pub(super) title: String,
    pub(super) program: Program,
    /// One for all its leagues, so that little of it is shown however many they are.
    pub(super) stderr: Stderr,
}

/// Something in the folder that cannot be played. It still gets a row in the sheet.
#[derive(Serialize)]
pub(super) struct Skipped {
    pub(super) name: Name,
    pub(super) submission: String,
    pub(super) problem: String,
}

/// How hand-ins are compiled and started.
pub(crate) struct Options<'a> {
    pub(crate) python: String,
    pub(crate) sandbox: Option<Sandbox>,
    /// Starts each of them, whatever its files are.
    pub(crate) command: Option<&'a str>,
}

impl Found {
    pub(crate) fn are_all_classic(&self) -> bool {
        self.submissions.iter().all(|submission| matches!(submission.entrant().spec, Spec::Classic(_)))
    }
}

impl Submission {
    pub(super) fn entrant(&self) -> Entrant {
        Entrant::new(Name::lossy(&self.title), &self.program.spec(&self.title))
    }
}

/// The submissions in a folder or a zip archive, by name.
pub(crate) fn find(path: &Path, options: Options, launcher: &Launcher) -> anyhow::Result<Found> {
    let Options { python, sandbox, command } = options;
    let limits = if sandbox.is_some() { Limits::LOCAL } else { Limits::TRUSTED };
    let limits = Limits { keeps_tool_folders: command.is_some(), ..limits };
    let archive = path.is_file().then(|| read_archive(path)).transpose()?;
    let download = archive.as_deref().map_or_else(|| Download::from_folder(path, limits), Download::from_zip);
    let download = download.with_context(|| format!("cannot read the submissions in {}", path.display()))?;
    if let Some(platform) = download.platform() {
        say!("Read as a download from {platform}: one entry for each of {} students.", download.submissions().len());
    }

    let toolchains = Toolchains::new(python, sandbox);
    let build = |submission: &gnumber_runner::Submission| -> Result<Program, Problem> {
        let files = download.files(submission, limits)?;
        let hand_in = match command {
            Some(command) => HandIn::with_command(files, command, limits)?,
            None => HandIn::recognise(files, limits)?,
        };
        if hand_in.is_compiled() {
            say!("Compiling {}", Name::lossy(&submission.title));
        }
        toolchains.build(hand_in)
    };
    let wanted = download.submissions().par_iter().filter(|_| !launcher.is_interrupted());
    let built: Vec<_> = wanted.map(|submission| (submission.title.clone(), build(submission))).collect();
    ensure!(!launcher.is_interrupted(), "Interrupted before any league was played.");

    let mut found = Found::default();
    for (title, program) in built {
        let name = Name::lossy(&title);
        let stderr = Stderr::shown_as(name.clone(), write_line);
        match program {
            Ok(program) => found.submissions.push(Submission { title, program, stderr }),
            Err(problem) => {
                stderr.add(problem.log.as_bytes());
                say!("warning: {name} is left out. {problem}");
                found.skipped.push(Skipped { name, submission: title, problem: problem.message });
            }
        }
    }
    ensure!(!found.submissions.is_empty(), "{} holds no bots. Give each its own folder or file in it.", path.display());
    Ok(found)
}

fn read_archive(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut file = fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (size, most) = (file.metadata()?.len(), MOST_ARCHIVE_BYTES >> 30);
    ensure!(
        size <= MOST_ARCHIVE_BYTES,
        "{} is larger than {most} GiB. Unpack it, and name the folder.",
        path.display()
    );
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.starts_with(b"PK"), "{} is neither a folder nor a .zip file.", path.display());
    Ok(bytes)
}
