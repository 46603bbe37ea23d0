//! Text as editors and spreadsheets save it.

use std::{borrow::Cow, fmt};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use gnumber_protocol::{Text, ToText, text};

/// Why some bytes are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// A zip archive, as .xlsx, .ods and .numbers files are, or an .xls file.
    Workbook,
    /// Damaged or binary.
    Unreadable {
        /// Counted from 1.
        line: usize,
    },
}

impl ToText for DecodeError {
    fn to_text(&self) -> Text {
        match self {
            Self::Workbook => text!(
                "This is a workbook (.xlsx, .xls, .ods) or an archive, not a text file. In your spreadsheet, choose \
                 File > Save As > \"CSV UTF-8\", and use that file."
            ),
            Self::Unreadable { line } => text!(
                "Line {line} is not readable as text. Save the file again as UTF-8 (in a spreadsheet: \"CSV UTF-8\").",
                line
            ),
        }
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(f)
    }
}

/// The text of a file, in the encoding that its byte-order mark names, or else in the likeliest. Lines end in `\n`.
///
/// # Errors
/// Says how to save the file, if it is a workbook or no text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1") {
        return Err(DecodeError::Workbook);
    }
    let (mut text, _, is_damaged) = encoding_of(bytes).decode(bytes);
    if text.contains('\r') || text.contains('\u{feff}') || text.ends_with('\u{1a}') {
        text = plain_lines(text.into_owned()).into();
    }
    match is_damaged.then(|| text.find('\u{fffd}')).flatten().or_else(|| text.find('\0')) {
        Some(at) => Err(DecodeError::Unreadable { line: 1 + text[..at].matches('\n').count() }),
        None => Ok(text),
    }
}

/// The name of the encoding that [`decode`] guesses for these bytes, if they are not Unicode. People should be told
/// of it, because a short file can fit several.
pub fn assumed_encoding(bytes: &[u8]) -> Option<&'static str> {
    let encoding = encoding_of(bytes);
    (encoding.output_encoding() != UTF_8).then(|| encoding.name())
}

/// The encoding in which [`decode`] reads these bytes.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        // The detector would say the same, hundreds of times slower.
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}

/// Works in place, because a record can be hundreds of megabytes.
fn plain_lines(text: String) -> String {
    let mut bytes = text.into_bytes();
    for at in 0..bytes.len() {
        if bytes[at] == b'\r' && !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            bytes[at] = b'\n';
        }
    }
    let mut text = String::from_utf8(bytes).expect("one ASCII byte was put for another");
    // Files that were joined have byte-order marks in the middle, and DOS tools end a file with Ctrl-Z.
    text.retain(|c| c != '\r' && c != '\u{feff}');
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn unicode_reads_with_any_line_ends() {
        let text = "\u{feff}李一\r\nZoë\rAda\r\r\n\u{1a}";
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, text.as_bytes().to_vec(), text.as_bytes()[3..].to_vec()] {
            assert_eq!(decode(&bytes).unwrap(), "李一\nZoë\nAda\n");
            assert_eq!(assumed_encoding(&bytes), None);
        }
    }

    #[test]
    fn class_lists_read_in_their_countries_code_pages() {
        for (encoding, text) in [
            (GBK, "姓名,学号\n韩梅梅,01\nAda,02\n"),
            (BIG5, "name\n陳大文\n林志玲\n"),
            (SHIFT_JIS, "name\n山田太郎\n佐藤花子\n"),
            (EUC_KR, "이름\n김민수\n박지영\n"),
            (WINDOWS_1250, "name\nMałgorzata Wiśniewska\nPaweł Dąbrowski\n"),
            (WINDOWS_1251, "name\nПавел Иванов\n"),
            (WINDOWS_1252, "Müller\nConceição\nJosé O’Neil;Määttä\n"),
        ] {
            let bytes = encoding.encode(text).0;
            assert_eq!((&*decode(&bytes).unwrap(), assumed_encoding(&bytes)), (text, Some(encoding.name())));
        }
    }

    #[test]
    fn damage_gets_its_line_and_a_workbook_gets_advice() {
        let cut = "\u{feff}李雷\n韩梅梅\n王".as_bytes();
        assert_eq!(decode(&cut[..cut.len() - 2]), Err(DecodeError::Unreadable { line: 3 }));
        assert_eq!(decode("姓名\n李雷\0\n韩梅梅\n".as_bytes()), Err(DecodeError::Unreadable { line: 2 }));
        assert_eq!(decode(b"PK\x03\x04\x14\0"), Err(DecodeError::Workbook));
    }
}
