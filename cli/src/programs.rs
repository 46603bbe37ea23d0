//! What the commands that start or hand in another program share.

use std::{fs, path::Path};

use anyhow::{Context, ensure};
use gnumber_protocol::runner::UPLOAD_BYTES;
use gnumber_runner::{Files, Launcher, Limits};

#[derive(clap::Args)]
pub(crate) struct Programs {
    /// The interpreter for classic bots and handed-in Python
    #[arg(long, value_name = "PROGRAM", default_value = Launcher::PYTHON)]
    python: String,
}

impl Programs {
    pub(crate) fn launcher(&self) -> Launcher {
        Launcher::default().python(self.python()).explain_with(crate::stderr::write_line)
    }

    /// Bots run in their own folders, where a relative path would lead nowhere.
    pub(crate) fn python(&self) -> String {
        let absolute = self.python.contains(std::path::is_separator).then(|| std::path::absolute(&self.python));
        absolute.and_then(Result::ok).map_or_else(|| self.python.clone(), |path| path.display().to_string())
    }
}

/// A starter from a student's home page comes with her token, in a file of its `folder`.
pub(crate) fn starters_token(folder: &Path) -> Option<String> {
    let text = fs::read_to_string(folder.join("gnumber-token.txt")).ok()?;
    Some(text.trim_start_matches('\u{feff}').trim().to_owned()).filter(|token| !token.is_empty())
}

/// The name and the bytes of a hand-in. A folder is zipped without its clutter.
pub(crate) fn pack(path: &Path) -> anyhow::Result<(String, Vec<u8>)> {
    let cannot_read = || format!("cannot read {}", path.display());
    let too_large = || {
        format!(
            "{} is larger than {} MiB, the limit. Name the folder with only your bot.",
            path.display(),
            UPLOAD_BYTES >> 20
        )
    };
    let full = path.canonicalize().with_context(cannot_read)?;
    let name = full.file_name().unwrap_or_default().to_string_lossy();
    if full.is_dir() {
        let bytes = Files::read_folder(&full, Limits::UPLOAD)?.zip();
        ensure!(bytes.len() <= UPLOAD_BYTES, too_large());
        return Ok((format!("{name}.zip"), bytes));
    }
    ensure!(full.metadata()?.len() <= UPLOAD_BYTES as u64, too_large());
    Ok((name.into_owned(), fs::read(&full).with_context(cannot_read)?))
}
