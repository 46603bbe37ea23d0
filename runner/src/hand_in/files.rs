//! A hand-in's files, in memory.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs,
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::TempDir;
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

/// A file takes whole pages of a disk.
const PAGE_BYTES: u64 = 64 << 10;

/// Files by their paths, which have `/` between folders and lead nowhere outside. An empty folder's path ends in `/`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(BTreeMap<String, File>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct File {
    pub(super) bytes: Arc<[u8]>,
    pub(super) is_executable: bool,
}

/// Files on the disk, until this is dropped.
pub struct FolderCopy(TempDir);

impl FolderCopy {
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
    pub(crate) fn text(&self, path: &str) -> Cow<'_, str> {
        String::from_utf8_lossy(self.get(path).unwrap_or_default())
    }

    /// It replaces whatever is in its way, so that the files can always be written to a disk.
    pub(super) fn insert(&mut self, path: String, file: File) {
        for (end, _) in path.match_indices('/') {
            self.0.remove(&path[..end]);
        }
        while let Some(inside) = self.first_inside(&path) {
            self.0.remove(&inside);
        }
        self.0.insert(path, file);
    }

    pub(crate) fn insert_text(&mut self, path: String, text: impl Into<String>) {
        self.insert(path, File { bytes: text.into().into_bytes().into(), is_executable: false });
    }

    /// Gives the file at `from` a second path, unless a file or a folder is in the way.
    pub(crate) fn duplicate(&mut self, from: &str, to: String) {
        let is_under_file = to.match_indices('/').any(|(end, _)| self.0.contains_key(&to[..end]));
        if !is_under_file
            && !self.0.contains_key(&to)
            && self.first_inside(&to).is_none()
            && let Some(file) = self.0.get(from).cloned()
        {
            self.0.insert(to, file);
        }
    }

    fn first_inside(&self, folder_name: &str) -> Option<String> {
        let folder = format!("{folder_name}/");
        let (next, _) = self.0.range(folder.clone()..).next()?;
        next.starts_with(&folder).then(|| next.clone())
    }

    pub(crate) fn make_executable(&mut self, path: &str) {
        if let Some(file) = self.0.get_mut(path) {
            file.is_executable = true;
        }
    }

    pub(crate) fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub(super) fn into_files(self) -> impl Iterator<Item = (String, File)> {
        self.0.into_iter()
    }

    pub(super) fn remove(&mut self, path: &str) -> Option<File> {
        self.0.remove(path)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&String, &mut File)> {
        self.0.iter_mut()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.0.values().map(|file| file.bytes.len() as u64).sum()
    }

    /// At least the room that they take on a disk.
    pub(crate) fn room(&self) -> u64 {
        self.bytes() + PAGE_BYTES * self.0.len() as u64
    }

    /// Writes them into a temporary folder, which other users cannot open.
    ///
    /// # Errors
    /// If the disk refuses.
    pub fn copy(&self) -> io::Result<FolderCopy> {
        let copy = FolderCopy(TempDir::with_prefix("gnumber-")?);
        set_mode(copy.0.path(), 0o700)?;
        let root = copy.path();
        make_folder(&root)?;
        for (path, file) in &self.0 {
            for (end, _) in path.match_indices('/') {
                make_folder(&root.join(&path[..end]))?;
            }
            if !path.ends_with('/') {
                fs::write(root.join(path), &file.bytes)?;
                set_mode(&root.join(path), file.mode())?;
            }
        }
        Ok(copy)
    }

    /// A zip archive of them. The same files give the same bytes.
    pub fn zip(&self) -> Vec<u8> {
        self.try_zip().expect("distinct paths can be zipped in memory")
    }

    fn try_zip(&self) -> ZipResult<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, file) in &self.0 {
            let options = SimpleFileOptions::DEFAULT.unix_permissions(file.mode());
            if path.ends_with('/') {
                archive.add_directory(path, options)?;
            } else {
                archive.start_file(path, options)?;
                archive.write_all(&file.bytes)?;
            }
        }
        Ok(archive.finish()?.into_inner())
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
