//! What the commands that start or hand in another program share.

use std::{fs, path::Path};

use gnumber_runner::Launcher;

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
