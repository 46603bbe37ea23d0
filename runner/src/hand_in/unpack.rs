//! From what a student handed in to her files, with their bot found.

use std::collections::HashSet;

use gnumber_engine::record::decode;
use sha2::{Digest, Sha256};

use super::{
    files::{File, Files},
    language::Language,
    listing::{Limits, list_zip, too_large, too_many_files},
    paths::{enclosed, ending_of},
    problem::{Kind, Problem},
    start::{self, Start},
    zip_names::composed,
};

/// How deep archives may lie in one another.
const MOST_NESTING: usize = 3;

/// A student's files, and how they are started. Making one runs nothing.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub(crate) files: Files,
    pub(crate) start: Start,
    is_classic: bool,
    other_starts: Vec<String>,
}

impl HandIn {
    /// An upload: one source file, or a zip archive. `start` is the file that she chose, and is ignored if it is not there.
    ///
    /// # Errors
    /// What the student has to change.
    pub fn unpack(filename: &str, bytes: &[u8], start: Option<&str>) -> Result<Self, Problem> {
        let mut files = Files::default();
        if bytes.starts_with(b"PK\x03\x04") || ending_of(filename) == "zip" {
            let (reader, listed) = list_zip(bytes, &Limits::UPLOAD)?;
            files = reader.read(&listed, &Limits::UPLOAD)?;
        } else {
            let name = enclosed(&composed(filename.rsplit(['/', '\\']).next().unwrap_or_default()))?;
            files.insert(name, File { bytes: bytes.into(), is_executable: false });
        }
        Self::with_choice(files, Limits::UPLOAD, start)
    }

    /// Finds the file at which the bot starts.
    ///
    /// # Errors
    /// If there is none, or several are equally likely.
    pub fn recognise(files: Files, limits: Limits) -> Result<Self, Problem> {
        Self::with_choice(files, limits, None)
    }

    fn with_choice(files: Files, limits: Limits, choice: Option<&str>) -> Result<Self, Problem> {
        let mut files = unpack_archives(files, limits)?;
        for (path, file) in files.iter_mut() {
            make_utf8(path, file);
        }
        let found = start::find(&files, choice)?;
        Ok(Self { files, start: found.start, is_classic: found.is_classic, other_starts: found.others })
    }

    /// Files that are started with `command`, whatever they are.
    ///
    /// # Errors
    /// If they are an archive that cannot be unpacked.
    pub fn with_command(files: Files, command: &str, limits: Limits) -> Result<Self, Problem> {
        let files = if files.count() == 1 { unpack_archives(files, limits)? } else { files };
        Ok(Self { files, start: Start::Command(command.to_owned()), is_classic: false, other_starts: Vec::new() })
    }

    /// The path of the file that is started, or the teacher's command.
    pub fn start(&self) -> &str {
        let (Start::Source(start, _) | Start::Program(start) | Start::Command(start)) = &self.start;
        start
    }

    /// Whether the file that is started is the one that `choice` names. If not, no file that can be started has that name.
    pub fn starts_at(&self, choice: &str) -> bool {
        start::likeness(self.start(), choice) > 0
    }

    /// The other files at which the bot could start, the likeliest first.
    pub fn other_starts(&self) -> &[String] {
        &self.other_starts
    }

    /// Whether it starts afresh each round, and reads a table.
    pub fn is_classic(&self) -> bool {
        self.is_classic
    }

    pub(crate) fn is_untouched_starter(&self) -> bool {
        matches!(&self.start, Start::Source(path, language) if language.is_untouched_starter(&self.files.text(path)))
    }

    /// Whether building it will take a compiler.
    pub fn is_compiled(&self) -> bool {
        matches!(self.start, Start::Source(_, language) if language.is_compiled())
    }

    /// Its language, by the name that runners list. None for a program that is built already.
    pub fn language(&self) -> Option<&'static str> {
        match self.start {
            Start::Source(_, language) => Some(language.name()),
            Start::Program(_) | Start::Command(_) => None,
        }
    }

    /// A hash of its files' contents, in hex. It ignores paths, so it is the same from a folder, a file or an archive.
    pub fn fingerprint(&self) -> String {
        let mut hashes = Vec::new();
        for path in self.files.paths().filter(|path| !path.ends_with('/')) {
            hashes.push(Sha256::digest(self.files.get(path).unwrap_or_default()).to_vec());
        }
        hashes.sort();
        hex::encode(Sha256::digest(hashes.concat()))
    }
}

/// Unpacks the archives among `files`, unless there is source code beside those: then they are its data, or a backup.
fn unpack_archives(mut files: Files, limits: Limits) -> Result<Files, Problem> {
    let mut left = limits;
    for _ in 0..MOST_NESTING {
        if files.paths().any(|path| Language::of(path).is_some()) {
            break;
        }
        let archives = Vec::from_iter(files.paths().filter(|path| ending_of(path) == "zip").map(String::from));
        for path in archives {
            let Some(archive) = files.remove(&path) else { continue };
            let (reader, listed) = list_zip(&archive.bytes, &limits)?;
            left.files = left.files.checked_sub(listed.len()).ok_or_else(|| too_many_files(limits.files))?;
            let unpacked = match reader.read(&listed, &Limits { bytes: left.bytes, ..limits }) {
                Err(problem) if problem.kind == Kind::TooLarge => return Err(too_large(limits.bytes)),
                unpacked => unpacked?,
            };
            left.bytes -= unpacked.bytes();
            // Together, the names of archives in one another can be longer than any disk allows.
            for (inner_path, file) in unpacked.into_files() {
                files.insert(enclosed(&format!("{path}/{inner_path}"))?, file);
            }
        }
    }

    // A folder takes a disk's room as a file does, and one path can name hundreds.
    let mut entries = HashSet::new();
    for path in files.paths() {
        entries.insert(path);
        entries.extend(path.match_indices('/').map(|(slash, _)| &path[..=slash]));
        if entries.len() > limits.files {
            return Err(too_many_files(limits.files));
        }
    }
    Ok(files)
}

/// Compilers want UTF-8 without a byte order mark, and editors on Windows often save something else.
fn make_utf8(path: &str, file: &mut File) {
    let is_source = Language::of(path).is_some() || matches!(&*ending_of(path), "h" | "hpp");
    if !is_source || str::from_utf8(&file.bytes).is_ok_and(|text| !text.starts_with('\u{feff}')) {
        return;
    }
    let Ok(text) = decode(&file.bytes) else { return };
    let is_python = Language::of(path) == Some(Language::Python);
    let mut converted = String::new();
    for (index, line) in text.split_inclusive('\n').enumerate() {
        // Python obeys a comment in the first two lines that names the encoding, which would now be wrong.
        let names_encoding = is_python && index < 2 && line.starts_with('#') && line.contains("coding");
        converted.push_str(if names_encoding { "\n" } else { line });
    }
    file.bytes = converted.into_bytes().into();
}
