//! Listing a zip archive or a folder without what was packed by accident, and reading its files within limits.

use std::{
    collections::BTreeSet,
    fmt, fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use gnumber_engine::record::decode;
use gnumber_protocol::quoted;
use zip::{ZipArchive, result::ZipError};

use super::{
    files::{File, Files},
    problem::{Kind, Problem},
};

/// Never part of a bot. A download of a starter has its owner's token in `gnumber-token.txt`.
const CLUTTER: [&str; 9] = [
    "__MACOSX",
    "__pycache__",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".idea",
    ".vscode",
    "gnumber-token.txt",
];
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
const MOST_NAME_BYTES: usize = 255;
const MOST_PATH_BYTES: usize = 1000;
const LEAVE_OUT: &str = "Leave out what the bot does not need to play, such as reports, recordings and builds.";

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
    /// For `sim --sandbox`.
    pub const LOCAL: Self = Self { bytes: 256 << 20, files: 5000, ..Self::UPLOAD };
    /// For `sim` without the sandbox.
    pub const TRUSTED: Self = Self { files: MOST_LISTED, is_trusted: true, ..Self::LOCAL };

    fn leaves_out(&self, name: &str, is_beside: impl Fn(&str) -> bool) -> bool {
        let is_tools = |(sign, names): &(&str, &[&str])| {
            names.iter().any(|known| name.eq_ignore_ascii_case(known)) && is_beside(sign)
        };
        CLUTTER.contains(&name)
            || name.starts_with("._")
            || !self.keeps_tool_folders && (name == "site-packages" || TOOL_FOLDERS.iter().any(is_tools))
    }
}

/// A file that has not been read yet, or an empty folder.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub(super) path: String,
    source: Source,
}

impl Listed {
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
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MOST_LISTED {
        return Err(too_many_files(MOST_LISTED));
    }
    let paths = names(&archive)?.iter().map(|name| enclosed(name)).collect::<Result<Vec<_>, _>>()?;
    let all = BTreeSet::from_iter(paths.iter().map(String::as_str));
    let is_left_out = |path: &str| {
        let mut start = 0;
        path.split('/').any(|name| {
            let folder = &path[..start];
            start += name.len() + 1;
            limits.leaves_out(name, |sign| all.contains(&*format!("{folder}{sign}")))
        })
    };
    let is_full_folder =
        |path: &str| path.ends_with('/') && all.range(path..).nth(1).is_some_and(|next| next.starts_with(path));
    let is_link = |index| archive.by_index_data(index).is_ok_and(|entry| entry.is_symlink());
    let kept = paths
        .iter()
        .enumerate()
        .filter(|&(index, path)| !(path.is_empty() || is_left_out(path) || is_full_folder(path) || is_link(index)));
    let listed = kept.map(|(index, path)| Listed { path: path.clone(), source: Source::Zip(index) }).collect();
    Ok((Reader(Some(archive)), listed))
}

/// Names that are not UTF-8 are in their maker's code page. They are decoded together, since one is too short to tell.
fn names(archive: &ZipArchive<Cursor<&[u8]>>) -> Result<Vec<String>, Problem> {
    let mut legacy = Vec::new();
    for name in archive.file_names_raw().filter(|name| str::from_utf8(name).is_err()) {
        legacy.extend(name.iter().map(|&byte| if byte < b' ' { b'_' } else { byte }).chain([b'\n']));
    }
    let legacy = decode(&legacy).map_err(|_| damaged("its files' names cannot be read"))?;
    let mut legacy = legacy.lines();
    let name = |raw| str::from_utf8(raw).ok().or_else(|| legacy.next()).unwrap_or_default().to_owned();
    Ok(archive.file_names_raw().map(name).collect())
}

/// `name` as a path that stays in its folder on every system. Some Windows tools write `\` between folders.
pub(super) fn enclosed(name: &str) -> Result<String, Problem> {
    let refusal = |why: &str| Problem::new(Kind::BadArchive, format!("The name {} {why}", quoted(name)));
    let parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")));
    let leads_out = |part: &&str| part.trim_matches(['.', ' ']).is_empty() || part.as_bytes().get(1) == Some(&b':');
    if name.starts_with(['/', '\\']) && !parts.is_empty() || parts.iter().any(leads_out) {
        return Err(refusal("leads outside the bot's folder. Zip the folder itself, from just above it."));
    }
    if name.len() > MOST_PATH_BYTES || parts.iter().any(|part| part.len() > MOST_NAME_BYTES) || name.contains('\0') {
        return Err(refusal("is too long for a file, or damaged. Rename the file."));
    }
    let slash = if name.ends_with(['/', '\\']) && !parts.is_empty() { "/" } else { "" };
    Ok(parts.join("/") + slash)
}

/// Links to folders are followed only directly in `root`, where the user made them. Further down they could form loops.
pub(super) fn list_folder(root: &Path, limits: &Limits) -> Result<(Reader<'static>, Vec<Listed>), Problem> {
    root.read_dir().map_err(|error| unreadable(&root.to_string_lossy(), error))?;
    let (mut listed, mut pending) = (Vec::new(), vec![(String::new(), root.to_owned())]);
    let on_disk = |path, file| Listed { path, source: Source::Disk(file) };
    while let Some((prefix, folder)) = pending.pop() {
        let Ok(entries) = folder.read_dir() else {
            // Reading it will fail too, and only its own hand-in is refused.
            listed.push(on_disk(prefix.trim_end_matches('/').to_owned(), folder));
            continue;
        };
        let before = listed.len() + pending.len();
        for entry in entries.flatten() {
            let (name, file) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            // A student's link could point at the teacher's own files.
            let is_followed = !is_link || limits.is_trusted && (prefix.is_empty() || file.is_file());
            if !is_followed || limits.leaves_out(&name, |sign| folder.join(sign).is_file()) {
                let built = CARGO_PROGRAMS
                    .iter()
                    .filter(|path| limits.is_trusted && name == "target" && folder.join(path).is_file());
                listed.extend(built.map(|path| on_disk(format!("{prefix}{path}"), folder.join(path))));
            } else if file.is_dir() {
                pending.push((format!("{prefix}{name}/"), file));
            } else if file.is_file() {
                listed.push(on_disk(format!("{prefix}{name}"), file));
            }
        }
        if listed.len() + pending.len() == before && !prefix.is_empty() {
            listed.push(on_disk(prefix, folder));
        }
        if listed.len() > MOST_LISTED {
            return Err(too_many_files(MOST_LISTED));
        }
    }
    Ok((Reader(None), listed))
}

impl Reader<'_> {
    /// Of two files with one path, the later is kept.
    pub(super) fn read(&self, listed: &[Listed], limits: &Limits) -> Result<Files, Problem> {
        if listed.len() > limits.files {
            return Err(too_many_files(limits.files));
        }
        let (mut files, mut left) = (Files::default(), limits.bytes);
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
                        "The archive is locked with a password. Zip it again without one.",
                    ),
                    error => damaged(error),
                })?;
                let mode = entry.unix_mode();
                entry.take(most).read_to_end(&mut bytes).map_err(damaged)?;
                mode
            }
            (Source::Disk(file), _) => {
                let read = fs::File::open(file).and_then(|file| file.take(most).read_to_end(&mut bytes));
                read.map_err(|error| unreadable(path, error))?;
                mode_of(file)
            }
            (Source::Zip(_), None) => None,
        };
        Ok(File { bytes, is_executable: mode.is_some_and(|mode| mode & 0o100 != 0) })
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

fn damaged(cause: impl fmt::Display) -> Problem {
    let message = format!("The archive cannot be unpacked: {cause}. Pack it again, as an ordinary .zip file.");
    Problem::new(Kind::BadArchive, message)
}

fn unreadable(path: &str, error: std::io::Error) -> Problem {
    Problem::new(Kind::BadArchive, format!("{} cannot be read: {error}.", quoted(path)))
}

pub(super) fn too_many_files(most: usize) -> Problem {
    Problem::new(Kind::TooLarge, format!("It holds more than {most} files and folders, the limit. {LEAVE_OUT}"))
}

pub(super) fn too_large(most: u64) -> Problem {
    Problem::new(Kind::TooLarge, format!("Unpacked, it is larger than {} MiB, the limit. {LEAVE_OUT}", most >> 20))
}
