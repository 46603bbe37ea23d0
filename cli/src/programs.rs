//! The flags for bots that are other programs.

use gnumber_bots::Runner;

#[derive(clap::Args)]
pub(crate) struct Programs {
    /// The interpreter for classic bots and handed-in Python
    #[arg(long, value_name = "PROGRAM", default_value = Runner::PYTHON)]
    python: String,
}

impl Programs {
    pub(crate) fn runner(&self) -> Runner {
        Runner::default().python(self.python())
    }

    /// Bots run in their own folders, where a relative path would lead nowhere.
    pub(crate) fn python(&self) -> String {
        let absolute = self.python.contains(std::path::is_separator).then(|| std::path::absolute(&self.python));
        absolute.and_then(Result::ok).map_or_else(|| self.python.clone(), |path| path.display().to_string())
    }
}
