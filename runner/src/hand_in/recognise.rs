//! Finding the bot among the files that a student handed in.

use std::{collections::HashSet, path::Path};

use gnumber_engine::record::decode;
use gnumber_protocol::quoted;
use sha2::{Digest, Sha256};

use super::{
    files::{File, Files, split, stem_and_ending},
    language::{Language, is_library},
    listing::{CARGO_PROGRAMS, Limits, enclosed, list_folder, list_zip, too_large, too_many_files},
    problem::{Kind, Problem},
};

/// How deep archives may lie in one another.
const MOST_NESTING: usize = 3;
const FILES_NAMED: usize = 3;
const CLASSIC_SCRIPTS: [&str; 2] = ["get_numbers.py", "get_numbers.jl"];

/// A student's files, and how they are started. Making one runs nothing.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub(super) files: Files,
    pub(super) start: Start,
    /// A classic bot starts afresh each round, and reads a table.
    pub(super) is_classic: bool,
    other_starts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Start {
    /// The source file at this path.
    Source(String, Language),
    /// The program at this path, which is built already.
    Program(String),
    /// A command of the teacher's.
    Command(String),
}

impl Files {
    /// What a folder holds, without what is in it by accident.
    ///
    /// # Errors
    /// If it cannot be read, or is past a limit.
    pub fn read_folder(folder: &Path, limits: Limits) -> Result<Self, Problem> {
        let (reader, listed) = list_folder(folder, &limits)?;
        reader.read(&listed, &limits)
    }

    /// Unpacks the archives among them, unless there is source code beside those: then they are its data, or a backup.
    pub(super) fn unpack_archives(mut self, limits: Limits) -> Result<Self, Problem> {
        let mut left = limits;
        for _ in 0..MOST_NESTING {
            if self.paths().any(|path| Language::of(path).is_some()) {
                break;
            }
            let archives =
                Vec::from_iter(self.paths().filter(|path| stem_and_ending(path).1 == "zip").map(String::from));
            for path in archives {
                let Some(archive) = self.remove(&path) else { continue };
                let (reader, listed) = list_zip(&archive.bytes, &limits)?;
                left.files = left.files.checked_sub(listed.len()).ok_or_else(|| too_many_files(limits.files))?;
                let files = reader.read(&listed, &Limits { bytes: left.bytes, ..limits }).map_err(|problem| {
                    if problem.kind == Kind::TooLarge { too_large(limits.bytes) } else { problem }
                })?;
                left.bytes -= files.bytes();
                self.insert_all(&format!("{path}/"), files);
            }
        }
        // A folder takes a disk's room as a file does, and one path can name hundreds.
        let mut entries = HashSet::new();
        for path in self.paths() {
            entries.extend(path.match_indices('/').map(|(slash, _)| &path[..=slash]).chain([path]));
            if entries.len() > limits.files {
                return Err(too_many_files(limits.files));
            }
        }
        Ok(self)
    }
}

impl HandIn {
    /// An upload: one source file, or a zip archive. `start` is the file that she chose, and is ignored if it is not there.
    ///
    /// # Errors
    /// What the student has to change.
    pub fn unpack(filename: &str, bytes: &[u8], start: Option<&str>) -> Result<Self, Problem> {
        let files = if bytes.starts_with(b"PK\x03\x04") || stem_and_ending(filename).1 == "zip" {
            let (reader, listed) = list_zip(bytes, &Limits::UPLOAD)?;
            reader.read(&listed, &Limits::UPLOAD)?
        } else {
            let mut files = Files::default();
            let name = enclosed(filename.rsplit(['/', '\\']).next().unwrap_or_default())?;
            files.insert(name, File { bytes: bytes.to_vec(), is_executable: false });
            files
        };
        Self::find_start(files, Limits::UPLOAD, start)
    }

    /// Finds the file at which the bot starts.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn recognise(files: Files, limits: Limits) -> Result<Self, Problem> {
        Self::find_start(files, limits, None)
    }

    fn find_start(files: Files, limits: Limits, chosen: Option<&str>) -> Result<Self, Problem> {
        let mut files = files.unpack_archives(limits)?;
        files.iter_mut().for_each(|(path, file)| make_utf8(path, file));
        let is_starter =
            |path: &&str| matches!(split(path).1, "bot.cpp" | "bot.py") && files.text(path).contains("gnumber");
        let starters = HashSet::from_iter(files.paths().filter(is_starter).map(|path| split(path).0));
        let mut candidates = Vec::from_iter(files.paths().filter_map(|path| candidate(&files, path, &starters)));
        candidates.sort_by_key(|candidate| (Some(candidate.path) != chosen, candidate.doubt));
        let best = candidates.first().ok_or_else(|| no_bot(&files))?;
        let rivals =
            Vec::from_iter(candidates.iter().filter(|other| other.doubt == best.doubt).map(|other| other.path));
        if rivals.len() > 1 && Some(best.path) != chosen {
            let fix = "Hand in one bot, and name the file where it starts bot or main.";
            return Err(Problem::new(
                Kind::NoBot,
                format!("The bot could start at any of {}. {fix}", some_of(&rivals)),
            ));
        }
        let likely = candidates.iter().skip(1).filter(|other| !other.doubt.is_unlikely);
        let other_starts = likely.map(|other| other.path.to_owned()).collect();
        let (path, is_classic) = (best.path.to_owned(), best.is_classic);
        let start = match Language::of(&path) {
            Some(language) => cargo_program(&files, &path).map_or(Start::Source(path, language), Start::Program),
            None => Start::Program(path),
        };
        Ok(Self { files, start, is_classic, other_starts })
    }

    /// Files that are started with `command`, whatever they are.
    ///
    /// # Errors
    /// If they are an archive that cannot be unpacked.
    pub fn with_command(files: Files, command: &str, limits: Limits) -> Result<Self, Problem> {
        let files = if files.paths().count() == 1 { files.unpack_archives(limits)? } else { files };
        Ok(Self { files, start: Start::Command(command.to_owned()), is_classic: false, other_starts: Vec::new() })
    }

    /// The path of the file that is started, or the teacher's command.
    pub fn start(&self) -> &str {
        let (Start::Source(start, _) | Start::Program(start) | Start::Command(start)) = &self.start;
        start
    }

    /// The other files at which the bot could start.
    pub fn other_starts(&self) -> &[String] {
        &self.other_starts
    }

    /// Whether it starts afresh each round, and reads a table.
    pub fn is_classic(&self) -> bool {
        self.is_classic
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

    /// Whether building it will take a compiler.
    pub fn is_compiled(&self) -> bool {
        matches!(self.start, Start::Source(_, language) if language.is_compiled())
    }

    /// Its language, by the name that runners list. None for a program that is built already.
    pub fn language(&self) -> Option<&'static str> {
        match self.start {
            Start::Source(_, language) => Some(language.facts().name),
            Start::Program(_) | Start::Command(_) => None,
        }
    }
}

/// Compilers want UTF-8 without a byte order mark, and editors on Windows often save something else.
fn make_utf8(path: &str, file: &mut File) {
    let is_source = Language::of(path).is_some() || matches!(&*stem_and_ending(path).1, "h" | "hpp");
    if !is_source || str::from_utf8(&file.bytes).is_ok_and(|text| !text.starts_with('\u{feff}')) {
        return;
    }
    let Ok(text) = decode(&file.bytes) else { return };
    // Python obeys a comment in the first two lines that names the encoding, which would now be wrong.
    let is_python = Language::of(path) == Some(Language::Python);
    let names_encoding = |index, line: &str| is_python && index < 2 && line.starts_with('#') && line.contains("coding");
    let lines = text.split_inclusive('\n').enumerate();
    let text = String::from_iter(lines.map(|(index, line)| if names_encoding(index, line) { "\n" } else { line }));
    file.bytes = text.into_bytes();
}

struct Candidate<'a> {
    path: &'a str,
    is_classic: bool,
    doubt: Doubt,
}

/// Of several files, the bot starts at the one with the least doubt. The first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Doubt {
    is_unlikely: bool,
    depth: usize,
    is_not_classic: bool,
    has_other_name: bool,
    /// A program beside its source may have been built for another machine.
    is_built: bool,
    lacks_signs: bool,
    is_not_named_bot: bool,
}

/// `starters` are the folders that hold one of our starters.
fn candidate<'a>(files: &Files, path: &'a str, starters: &HashSet<&str>) -> Option<Candidate<'a>> {
    let ((folder, name), (stem, ending), language) = (split(path), stem_and_ending(path), Language::of(path));
    let is_exe = ending == "exe";
    let is_aside = |part: &str| part.starts_with('.') || part == "node_modules";
    if language.is_none() && !is_exe && name != "bot" || is_library(path) || path.split('/').any(is_aside) {
        return None;
    }
    let signs = language.map_or(&[][..], |language| language.facts().signs_of_start);
    let has_signs = language.is_some() && signs.iter().any(|sign| files.text(path).contains(sign));
    let is_classic = (is_exe || CLASSIC_SCRIPTS.contains(&name)) && !starters.contains(folder);
    // Elsewhere than on Windows, an .exe is tried only when there is nothing else.
    let is_useless = is_exe && !cfg!(windows);
    let is_named = ["bot", "main"].iter().any(|known| stem.eq_ignore_ascii_case(known));
    let doubt = Doubt {
        is_unlikely: is_useless || !(is_classic || is_named || has_signs),
        depth: folder.split_terminator('/').filter(|&part| part != "src").count(),
        is_not_classic: is_useless || !is_classic,
        has_other_name: is_useless || !(is_named || is_exe),
        is_built: language.is_none(),
        lacks_signs: !has_signs,
        is_not_named_bot: !stem.eq_ignore_ascii_case("bot"),
    };
    Some(Candidate { path, is_classic, doubt })
}

/// What `cargo build` made of the project whose `src/main.rs` is at `path`, if that was kept.
fn cargo_program(files: &Files, path: &str) -> Option<String> {
    let project = path.strip_suffix("src/main.rs")?;
    CARGO_PROGRAMS.iter().map(|program| format!("{project}{program}")).find(|program| files.get(program).is_some())
}

fn no_bot(files: &Files) -> Problem {
    let paths = Vec::from_iter(files.paths().filter(|path| !path.is_empty() && !path.ends_with('/')));
    let has = |endings: &[&str]| paths.iter().any(|path| endings.contains(&&*stem_and_ending(path).1));
    let fix = if has(&["rar", "7z", "tar", "gz", "tgz", "xz", "bz2"]) {
        "Of archives, only .zip is unpacked. Pack it as a .zip file."
    } else if has(&["zip"]) {
        "Archives lie too deep in one another. Zip the bot's folder once."
    } else if has(&["ipynb"]) {
        "A notebook cannot play. Save its code as bot.py."
    } else {
        "Hand in its source code: a .py, .js, .mjs, .java, .cpp or .rs file, alone or in a .zip file."
    };
    let found =
        if paths.is_empty() { "It is empty.".to_owned() } else { format!("There is no bot in {}.", some_of(&paths)) };
    Problem::new(Kind::NoBot, format!("{found} {fix}"))
}

fn some_of(paths: &[&str]) -> String {
    let named = Vec::from_iter(paths.iter().take(FILES_NAMED).map(|path| quoted(path))).join(", ");
    if paths.len() > FILES_NAMED { format!("{named} and {} more", paths.len() - FILES_NAMED) } else { named }
}
