//! Listing a zip archive or a folder without what was packed by accident, and reading its files within limits.

use std::{
    collections::BTreeSet,
    fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use gnumber_protocol::{Text, ToText, quoted, text};
use zip::{ZipArchive, result::ZipError};

use super::{
    files::{File, Files},
    paths::enclosed,
    problem::{Kind, Problem},
    zip_names,
};

/// Never part of a bot. A download of a starter has its owner's token in `gnumber-token.txt`.
const CLUTTER: [&str; 9] =
    ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".idea", ".vs", ".vscode", "gnumber-token.txt"];
/// Folders that a tool made for one machine, each known by the name beside it: a virtual environment, or a build.
const TOOL_FOLDERS: [(&str, &[&str]); 3] = [
    ("pyvenv.cfg", &["bin", "scripts", "lib", "lib64", "include", "share", "etc"]),
    ("Cargo.toml", &["target", "vendor"]),
    ("pom.xml", &["target"]),
];
/// What `cargo build` makes of the Rust starter.
pub(super) const CARGO_PROGRAMS: [&str; 2] = if cfg!(windows) {
    ["target/release/bot.exe", "target/debug/bot.exe"]
} else {
    ["target/release/bot", "target/debug/bot"]
};
/// Counted with the clutter of an archive, and over a whole class.
const MOST_LISTED: usize = 500_000;

/// How much of one hand-in is read.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Unpacked.
    pub bytes: u64,
    /// With folders.
    pub files: usize,
    /// For code that runs with the user's rights anyway: links are followed, and a Rust starter's program is kept.
    pub is_trusted: bool,
    /// Whether virtual environments and builds are kept too.
    pub keeps_tool_folders: bool,
}

impl Limits {
    /// For hosted play.
    pub const UPLOAD: Self = Self { bytes: 32 << 20, files: 2000, is_trusted: false, keeps_tool_folders: false };
    /// For `sim`.
    pub const LOCAL: Self = Self { bytes: 256 << 20, files: 5000, ..Self::UPLOAD };
    /// For `sim` without the sandbox.
    pub const TRUSTED: Self = Self { files: MOST_LISTED, is_trusted: true, ..Self::LOCAL };

    fn leaves_out(&self, name: &str, is_beside: impl Fn(&str) -> bool) -> bool {
        if CLUTTER.contains(&name) || name.starts_with("._") {
            return true;
        }
        if self.keeps_tool_folders {
            return false;
        }
        for (sign, folders) in TOOL_FOLDERS {
            if folders.iter().any(|folder| name.eq_ignore_ascii_case(folder)) && is_beside(sign) {
                return true;
            }
        }
        matches!(name, "site-packages" | "__pycache__")
    }
}

/// A file that has not been read yet, or an empty folder.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub(super) path: String,
    source: Source,
}

impl Listed {
    fn on_disk(path: String, file: PathBuf) -> Self {
        Self { path, source: Source::Disk(file) }
    }

    pub(super) fn renamed(&self, path: &str) -> Self {
        Self { path: path.to_owned(), source: self.source.clone() }
    }
}

#[derive(Clone, Debug)]
enum Source {
    Disk(PathBuf),
    Zip(usize),
}

/// Where listed files are read from.
#[derive(Clone, Debug)]
pub(super) struct Reader<'a>(Option<ZipArchive<Cursor<&'a [u8]>>>);

pub(super) fn list_zip<'a>(bytes: &'a [u8], limits: &Limits) -> Result<(Reader<'a>, Vec<Listed>), Problem> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(error.to_string()))?;
    if archive.len() > MOST_LISTED {
        return Err(too_many_files(MOST_LISTED));
    }
    let names = zip_names::decoded(&Vec::from_iter(archive.file_names_raw()));
    let names = names.ok_or_else(|| damaged(text!("its files' names cannot be read")))?;
    let paths = names.iter().map(|name| enclosed(name)).collect::<Result<Vec<_>, _>>()?;
    let all_paths = BTreeSet::from_iter(paths.iter().map(String::as_str));

    let mut listed = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let next_path = all_paths.range(path.as_str()..).nth(1);
        let is_full_folder = path.ends_with('/') && next_path.is_some_and(|next| next.starts_with(path));
        let is_link = archive.by_index_data(index).is_ok_and(|entry| entry.is_symlink());
        if !(path.is_empty() || is_full_folder || is_link || is_left_out(path, &all_paths, limits)) {
            listed.push(Listed { path: path.clone(), source: Source::Zip(index) });
        }
    }
    Ok((Reader(Some(archive)), listed))
}

/// Whether the file at `path`, or any folder that it lies in, is left out.
fn is_left_out(path: &str, all_paths: &BTreeSet<&str>, limits: &Limits) -> bool {
    let mut folder = String::new();
    for name in path.split('/') {
        if limits.leaves_out(name, |sign| all_paths.contains(&*format!("{folder}{sign}"))) {
            return true;
        }
        folder += name;
        folder.push('/');
    }
    false
}

/// Links to folders are followed only directly in `root`, where the user made them. Further down they could form loops.
pub(super) fn list_folder(root: &Path, limits: &Limits) -> Result<(Reader<'static>, Vec<Listed>), Problem> {
    root.read_dir().map_err(|error| unreadable(&root.to_string_lossy(), error))?;
    let mut listed = Vec::new();
    let mut pending = vec![(String::new(), root.to_owned())];
    while let Some((prefix, folder)) = pending.pop() {
        let Ok(entries) = folder.read_dir() else {
            // Reading it will fail too, and only its own hand-in is refused.
            listed.push(Listed::on_disk(prefix.trim_end_matches('/').to_owned(), folder));
            continue;
        };
        let before = listed.len() + pending.len();
        for entry in entries.flatten() {
            let name = zip_names::composed(&entry.file_name().to_string_lossy());
            let file = entry.path();
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            // A student's link could point at the teacher's own files.
            let is_followed = !is_link || limits.is_trusted && (prefix.is_empty() || file.is_file());
            if !is_followed || limits.leaves_out(&name, |sign| folder.join(sign).is_file()) {
                let built = CARGO_PROGRAMS
                    .iter()
                    .filter(|path| limits.is_trusted && name == "target" && folder.join(path).is_file());
                listed.extend(built.map(|path| Listed::on_disk(format!("{prefix}{path}"), folder.join(path))));
            } else if file.is_dir() {
                pending.push((format!("{prefix}{name}/"), file));
            } else if file.is_file() {
                listed.push(Listed::on_disk(format!("{prefix}{name}"), file));
            }
        }
        if listed.len() + pending.len() == before && !prefix.is_empty() {
            listed.push(Listed::on_disk(prefix, folder));
        }
        if listed.len() > MOST_LISTED {
            return Err(too_many_files(MOST_LISTED));
        }
    }
    Ok((Reader(None), listed))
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
}

impl Reader<'_> {
    /// Of two files with one path, the later is kept.
    pub(super) fn read(&self, listed: &[Listed], limits: &Limits) -> Result<Files, Problem> {
        if listed.len() > limits.files {
            return Err(too_many_files(limits.files));
        }
        let mut files = Files::default();
        let mut left = limits.bytes;
        for Listed { path, source } in listed {
            let file = if path.ends_with('/') { File::default() } else { self.read_one(path, source, left + 1)? };
            // Bytes are counted as they come, since the sizes that an archive states may lie.
            left = left.checked_sub(file.bytes.len() as u64).ok_or_else(|| too_large(limits.bytes))?;
            files.insert(path.clone(), file);
        }
        Ok(files)
    }

    fn read_one(&self, path: &str, source: &Source, most: u64) -> Result<File, Problem> {
        let mut bytes = Vec::new();
        let mode = match (source, self.0.clone()) {
            (Source::Zip(index), Some(mut archive)) => {
                let entry = archive.by_index(*index).map_err(|error| match error {
                    ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Problem::new(
                        Kind::BadArchive,
                        text!("The archive is locked with a password. Zip it again without one."),
                    ),
                    error => damaged(error.to_string()),
                })?;
                let mode = entry.unix_mode();
                entry.take(most).read_to_end(&mut bytes).map_err(|error| damaged(error.to_string()))?;
                mode
            }
            (Source::Disk(file), _) => {
                let read = fs::File::open(file).and_then(|file| file.take(most).read_to_end(&mut bytes));
                read.map_err(|error| unreadable(path, error))?;
                mode_of(file)
            }
            (Source::Zip(_), None) => None,
        };
        Ok(File { bytes: bytes.into(), is_executable: mode.is_some_and(|mode| mode & 0o100 != 0) })
    }
}

#[cfg(unix)]
fn mode_of(file: &Path) -> Option<u32> {
    file.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata))
}

#[cfg(windows)]
fn mode_of(_file: &Path) -> Option<u32> {
    None
}

fn damaged(cause: impl ToText) -> Problem {
    let message = text!("The archive cannot be unpacked: {cause}. Pack it again, as an ordinary .zip file.", cause);
    Problem::new(Kind::BadArchive, message)
}

fn unreadable(path: &str, error: std::io::Error) -> Problem {
    Problem::new(
        Kind::BadArchive,
        text!("{path} cannot be read: {error}.", path = quoted(path), error = error.to_string()),
    )
}

fn leave_out() -> Text {
    text!("Leave out what the bot does not need to play, such as reports, recordings and builds.")
}

pub(super) fn too_many_files(most: usize) -> Problem {
    Problem::new(
        Kind::TooLarge,
        text!("It holds more than {most} files and folders, the limit. {fix}", most, fix = leave_out()),
    )
}

pub(super) fn too_large(most: u64) -> Problem {
    Problem::new(
        Kind::TooLarge,
        text!("Unpacked, it is larger than {mib} MiB, the limit. {fix}", mib = most >> 20, fix = leave_out()),
    )
}
