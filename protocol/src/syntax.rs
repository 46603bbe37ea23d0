//! Reads a client's JSON, and names the mistakes that beginners make in it.

use serde::Deserialize;

use crate::{Refusal, Text, quoted, steers_text, text};

/// Reads one JSON object. A BOM and blanks around it are forgiven.
///
/// # Errors
/// `bad_request`, naming the likely mistake.
pub fn parse_object<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Refusal> {
    let text = match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => text.trim_start_matches('\u{feff}').trim(),
        _ => {
            return Err(Refusal::bad_request(text!(
                "The message is not UTF-8. Encode it as UTF-8, not UTF-16 or GBK."
            )));
        }
    };
    if !text.starts_with('{') {
        return Err(Refusal::bad_request(not_an_object(text)));
    }
    serde_json::from_str(text).map_err(|error| {
        Refusal::bad_request(if error.is_data() {
            // It may quote the client.
            let cause: String = error.to_string().replace(steers_text, "\u{fffd}").chars().take(200).collect();
            text!("A field is missing or has the wrong kind of value: {cause}.", cause)
        } else {
            text!("That is not valid JSON ({error}). {fix}", error = error.to_string(), fix = likely_fix(text, &error))
        })
    })
}

fn not_an_object(text: &str) -> Text {
    let fix = if text.is_empty() {
        return text!("The message is empty. Send a JSON object, such as {{\"name\":\"ada\"}}.");
    } else if text.parse::<f64>().is_ok() {
        text!("Wrap the number: {{\"type\":\"submit\",\"round\":1,\"numbers\":[12.5]}}.")
    } else if text.starts_with("\"{") || text.starts_with("b'") {
        text!("It was turned into text twice. Call json.dumps once, and send its bytes.")
    } else if text.starts_with("'{") {
        text!("The single quotes around it were sent too. On Windows, use PowerShell rather than cmd.")
    } else {
        text!("A message looks like {{\"type\":\"join\",\"league\":\"practice\",\"name\":\"ada\"}}.")
    };
    text!("{text} is not a JSON object. {fix}", text = quoted(text), fix)
}

fn likely_fix(text: &str, error: &serde_json::Error) -> Text {
    let bare = outside_strings(text);
    let has_word = |words: &[&str]| bare.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word));
    let dense: String = bare.split_whitespace().collect();
    if bare.contains(['\'', '“', '”']) {
        text!(
            "JSON needs straight double quotes, not single quotes. In Python, send json.dumps(message), not \
             str(message)."
        )
    } else if has_word(&["nan", "NaN", "inf", "Infinity"]) {
        text!(
            "Your number is NaN or infinite (look for a division by zero, or the mean of an empty list). Send one \
             between 0 and 100."
        )
    } else if has_word(&["np", "array", "tensor"]) {
        text!("Turn the value into a plain number first, with float(x).")
    } else if has_word(&["True", "False", "None"]) {
        text!("JSON spells them true, false and null. In Python, send json.dumps(message).")
    } else if dense.contains("}{") || dense.ends_with("}\\n") || dense.ends_with("}/n") {
        text!("End each message with one real newline character.")
    } else if error.is_eof() {
        text!("It stops early. Send the whole object on one line, without indentation.")
    } else if has_decimal_comma(&bare) {
        text!("A number seems to have a decimal comma. Write 12.5, not 12,5.")
    } else if !text.contains('"') {
        text!("Names and text need double quotes, which your shell may have removed.")
    } else {
        text!("Let a JSON library write the message.")
    }
}

fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
}

/// The text without what stands in double quotes.
fn outside_strings(text: &str) -> String {
    let mut inside = false;
    let mut escaped = false;
    let is_outside = |&c: &char| {
        match c {
            _ if escaped => escaped = false,
            '\\' if inside => escaped = true,
            '"' => inside = !inside,
            _ => {}
        }
        !inside
    };
    text.chars().filter(is_outside).collect()
}
