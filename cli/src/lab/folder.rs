//! Copying a bot's folder.

use std::{fs, path::Path};

use anyhow::{Context, ensure};

/// The most that is copied of one bot's folder.
const MOST_FOLDER_BYTES: u64 = 256 << 20;

/// Copies what `from` holds into the folder `to`. Links to folders are left out, since they can form loops.
pub(super) fn copy_folder(from: &Path, to: &Path) -> anyhow::Result<()> {
    let (mut pending, mut bytes) = (vec![(from.to_owned(), to.to_owned())], 0);
    while let Some((source, target)) = pending.pop() {
        for entry in source.read_dir().with_context(|| format!("cannot read {}", source.display()))? {
            let entry = entry?;
            let (path, copy) = (entry.path(), target.join(entry.file_name()));
            if entry.file_type()?.is_dir() && entry.file_name() != ".git" {
                fs::create_dir_all(&copy)?;
                pending.push((path, copy));
            } else if path.is_file() {
                bytes += path.metadata()?.len();
                ensure!(
                    bytes <= MOST_FOLDER_BYTES,
                    "{} holds more than {} MiB.",
                    from.display(),
                    MOST_FOLDER_BYTES >> 20
                );
                fs::copy(&path, copy).with_context(|| format!("cannot copy {}", path.display()))?;
            }
        }
    }
    Ok(())
}
