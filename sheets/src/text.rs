//! A teacher's file as text.

use gnumber_protocol::{ErrorCode, Refusal, Text, text};

pub(crate) fn check_size(what: &Text, bytes: &[u8], most_bytes: usize) -> Result<(), Refusal> {
    if bytes.len() <= most_bytes {
        return Ok(());
    }
    let message = text!("A {what} may have {most} KiB at most. Is this the right file?", what, most = most_bytes >> 10);
    Err(Refusal::new(ErrorCode::TooLarge, message))
}

/// The text of a file that a teacher saved. `what` is its name in messages, such as "class list".
pub(crate) fn read_text(what: &Text, bytes: &[u8], most_bytes: usize) -> Result<String, Refusal> {
    check_size(what, bytes, most_bytes)?;
    let text = gnumber_engine::record::decode(bytes)
        .map_err(|error| Refusal::bad_request(text!("This is no {what}, or it is damaged. {error}", what, error)))?;
    // Some school systems export a web page under the name .xls.
    let start = text.trim_start().chars().take(10).collect::<String>().to_lowercase();
    if ["{\\rtf", "<!doctype", "<html", "<meta", "<table", "<?xml"].iter().any(|markup| start.starts_with(markup)) {
        let fix = text!("Save it as plain text, or from a spreadsheet as \"CSV UTF-8\".");
        return Err(Refusal::bad_request(text!("This {what} is rich text or a web page. {fix}", what, fix)));
    }
    Ok(text.into_owned())
}
