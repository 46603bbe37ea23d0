//! A teacher's file as text.

use gnumber_protocol::{ErrorCode, Refusal};

pub(crate) fn check_size(what: &str, bytes: &[u8], most_bytes: usize) -> Result<(), Refusal> {
    if bytes.len() <= most_bytes {
        return Ok(());
    }
    let message = format!("A {what} may have {} KiB at most. Is this the right file?", most_bytes >> 10);
    Err(Refusal::new(ErrorCode::TooLarge, message))
}

/// The text of a file that a teacher saved. `what` is its name in messages, such as "class list".
pub(crate) fn read_text(what: &str, bytes: &[u8], most_bytes: usize) -> Result<String, Refusal> {
    check_size(what, bytes, most_bytes)?;
    let text = gnumber_engine::record::decode(bytes)
        .map_err(|error| Refusal::bad_request(format!("This is no {what}, or it is damaged. {error}")))?;
    // Some school systems export a web page under the name .xls.
    let start = text.trim_start().chars().take(10).collect::<String>().to_lowercase();
    if ["{\\rtf", "<!doctype", "<html", "<meta", "<table", "<?xml"].iter().any(|markup| start.starts_with(markup)) {
        let fix = "Save it as plain text, or from a spreadsheet as \"CSV UTF-8\".";
        return Err(Refusal::bad_request(format!("This {what} is rich text or a web page. {fix}")));
    }
    Ok(text.into_owned())
}
