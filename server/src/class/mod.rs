//! The teacher's files: class lists, settings files, presets and grade sheets. Nothing here does I/O.

pub(crate) mod aliases;
pub(crate) mod grades;
pub(crate) mod list;
pub(crate) mod presets;
pub(crate) mod settings_file;

use gnumber_protocol::{ErrorCode, Name, Refusal};

use crate::store::Identity;

impl Identity {
    fn id_key(&self) -> Option<String> {
        self.student_id.as_deref().map(str::to_lowercase)
    }

    fn name_key(&self) -> Option<String> {
        self.real_name.as_deref().map(|name| Name::lossy(name).key())
    }
}

/// The text of a file that a teacher saved.
fn read_text(what: &str, bytes: &[u8], most_bytes: usize) -> Result<String, Refusal> {
    if bytes.len() > most_bytes {
        let message = format!("A {what} may have {} KiB at most. Is this the right file?", most_bytes >> 10);
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    let text = gnumber_engine::record::decode(bytes).map_err(|error| Refusal::bad_request(error.to_string()))?;
    // Some school systems export a web page under the name .xls.
    let start = text.trim_start().chars().take(10).collect::<String>().to_lowercase();
    if ["{\\rtf", "<!doctype", "<html", "<meta", "<table", "<?xml"].iter().any(|markup| start.starts_with(markup)) {
        let fix = "Save it as plain text, or from a spreadsheet as \"CSV UTF-8\".";
        return Err(Refusal::bad_request(format!("This {what} is rich text or a web page. {fix}")));
    }
    Ok(text.into_owned())
}

#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(618), failure_persistence: None, ..Config::default() }
}
