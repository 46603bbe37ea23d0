//! A hand-in's files, in memory.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

/// A file takes whole pages of a disk.
const PAGE_BYTES: u64 = 64 << 10;

/// Files by their paths, which have `/` between folders and lead nowhere outside. An empty folder's path ends in `/`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(BTreeMap<String, File>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct File {
    pub(super) bytes: Vec<u8>,
    pub(super) is_executable: bool,
}

/// Files on the disk, until this is dropped.
pub struct Copy(TempDir);

impl Copy {
    /// The folder that holds them.
    pub fn path(&self) -> PathBuf {
        self.0.path().join("bot")
    }
}

impl Files {
    /// Every path, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.keys().map(String::as_str)
    }

    /// A file's bytes.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(|file| &file.bytes[..])
    }

    /// A file as text; empty if there is none.
    pub(super) fn text(&self, path: &str) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.get(path).unwrap_or_default())
    }

    /// It replaces whatever is in its way, so that the files can always be written to a disk.
    pub(super) fn insert(&mut self, path: String, file: File) {
        for (end, _) in path.match_indices('/') {
            self.0.remove(&path[..end]);
        }
        let folder = format!("{path}/");
        while let Some((inside, _)) =
            self.0.range(folder.clone()..).next().filter(|(next, _)| next.starts_with(&folder))
        {
            self.0.remove(&inside.clone());
        }
        self.0.insert(path, file);
    }

    pub(super) fn insert_text(&mut self, path: String, text: impl Into<String>) {
        self.insert(path, File { bytes: text.into().into_bytes(), is_executable: false });
    }

    /// Adds `files`, each with `prefix` before its path.
    pub(super) fn insert_all(&mut self, prefix: &str, files: Self) {
        files.0.into_iter().for_each(|(path, file)| self.insert(format!("{prefix}{path}"), file));
    }

    pub(super) fn remove(&mut self, path: &str) -> Option<File> {
        self.0.remove(path)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&String, &mut File)> {
        self.0.iter_mut()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.values().map(|file| file.bytes.len() as u64).sum()
    }

    /// At least the room that they take on a disk.
    pub(super) fn room(&self) -> u64 {
        self.bytes() + PAGE_BYTES * self.0.len() as u64
    }

    /// Writes them into a temporary folder, which other users cannot open.
    ///
    /// # Errors
    /// If the disk refuses.
    pub fn copy(&self) -> io::Result<Copy> {
        let copy = Copy(TempDir::with_prefix("gnumber-")?);
        set_mode(copy.0.path(), 0o700)?;
        let root = copy.path();
        make_folder(&root)?;
        for (path, file) in &self.0 {
            path.match_indices('/').try_for_each(|(end, _)| make_folder(&root.join(&path[..end])))?;
            if !path.ends_with('/') {
                fs::write(root.join(path), &file.bytes)?;
                set_mode(&root.join(path), file.mode())?;
            }
        }
        Ok(copy)
    }

    /// A zip archive of them. The same files give the same bytes.
    pub fn zip(&self) -> Vec<u8> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let written = self.0.iter().try_for_each(|(path, file)| {
            let options = SimpleFileOptions::DEFAULT.unix_permissions(file.mode());
            if path.ends_with('/') {
                return archive.add_directory(path, options);
            }
            archive.start_file(path, options)?;
            Ok(archive.write_all(&file.bytes)?)
        });
        written.and_then(|()| archive.finish()).expect("distinct paths can be zipped in memory").into_inner()
    }
}

impl File {
    fn mode(&self) -> u32 {
        if self.is_executable { 0o755 } else { 0o644 }
    }
}

fn make_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() { Ok(()) } else { fs::create_dir(path).and_then(|()| set_mode(path, 0o755)) }
}

/// The mode is set whatever the umask says, because a sandbox that root starts reads the files as another user.
#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(windows)]
fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

/// A path's folder, with its last `/`, and its file's name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// A file's name without its ending, and that ending in lower case.
pub(super) fn stem_and_ending(path: &str) -> (&str, String) {
    let name = split(path).1;
    let (stem, ending) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""));
    (stem, ending.to_lowercase())
}
