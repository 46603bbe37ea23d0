//! Text as editors and spreadsheets save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Why some bytes are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// A zip archive, as .xlsx, .ods and .numbers files are, or an .xls file.
    #[error(
        "This is a workbook (.xlsx, .xls, .ods) or an archive, not a text file. \
         In your spreadsheet, choose File > Save As > \"CSV UTF-8\", and use that file."
    )]
    Workbook,
    /// Damaged, binary, or in an encoding that cannot be told from others.
    #[error(
        "Line {line} is not readable as UTF-8, UTF-16, GBK or Western European text. \
         Save the file again as UTF-8 (in a spreadsheet: \"CSV UTF-8\")."
    )]
    Unreadable {
        /// Counted from 1.
        line: usize,
    },
}

/// The text of a file in UTF-8, UTF-16 (each with or without a BOM), GBK or Windows-1252. Lines end in `\n`.
///
/// # Errors
/// Says how to save the file, if it is a workbook or in none of these encodings.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1") {
        return Err(DecodeError::Workbook);
    }
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (likely_encoding(bytes), 0));
    let (mut text, is_damaged) = encoding.decode_without_bom_handling(&bytes[bom..]);
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into();
    }
    // Files that were joined, or saved twice, have marks in the middle; DOS tools end a file with Ctrl-Z.
    if text.contains('\u{feff}') || text.ends_with('\u{1a}') {
        text = text.trim_end_matches('\u{1a}').replace('\u{feff}', "").into();
    }
    match is_damaged.then(|| text.find('\u{fffd}')).flatten().or_else(|| text.find('\0')) {
        Some(at) => Err(DecodeError::Unreadable { line: 1 + text[..at].matches('\n').count() }),
        None => Ok(text),
    }
}

/// The legacy encoding that [`decode`] takes these bytes to be in, if they are not Unicode. It is a guess that people
/// should be told of: Central European text passes for Western, and Korean for Chinese.
pub fn assumed_encoding(bytes: &[u8]) -> Option<&'static str> {
    let encoding = Encoding::for_bom(bytes).map_or_else(|| likely_encoding(bytes), |(encoding, _)| encoding);
    let legacy = [(WINDOWS_1252, "Western European (Windows-1252)"), (GBK, "Simplified Chinese (GBK)")];
    legacy.into_iter().find(|&(known, _)| known == encoding).map(|(_, name)| name)
}

/// UTF-8 if nothing else fits, so that the error names the first line that is not.
fn likely_encoding(bytes: &[u8]) -> &'static Encoding {
    if bytes.contains(&0) {
        return utf16_order(bytes).unwrap_or(UTF_8);
    }
    if str::from_utf8(bytes).is_ok() || is_damaged_utf8(bytes) {
        UTF_8
    } else if is_western(bytes) {
        WINDOWS_1252
    } else if is_chinese(bytes) {
        GBK
    } else {
        UTF_8
    }
}

/// `None` for other text with a stray NUL, whose line ends are single bytes.
fn utf16_order(bytes: &[u8]) -> Option<&'static Encoding> {
    let narrow = |low: usize| bytes.chunks_exact(2).filter(move |unit| unit[1 - low] == 0).map(move |unit| unit[low]);
    let ascii = |low: usize| narrow(low).filter(u8::is_ascii).count();
    let (encoding, low) = if ascii(0) >= ascii(1) { (UTF_16LE, 0) } else { (UTF_16BE, 1) };
    let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let has_wide_lines =
        2 * narrow(low).filter(is_line_end).count() > bytes.iter().copied().filter(is_line_end).count();
    (has_wide_lines || 8 * ascii(low) >= bytes.len()).then_some(encoding)
}

fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        damaged += chunk.invalid().len();
    }
    sound > 2 * damaged
}

/// Accented letters come singly or in pairs among plain ones, where a Chinese name takes four bytes or more.
fn is_western(bytes: &[u8]) -> bool {
    let is_usual = |c: char| c.is_ascii() || c.is_alphabetic() || "\u{a0}‘’“”„«»–—…°´·×€§".contains(c);
    let runs = || bytes.split(u8::is_ascii).map(<[u8]>::len);
    let is_pair_in_word =
        |w: &[u8]| w[0].is_ascii_alphabetic() && w[1] > 127 && w[2] > 127 && w[3].is_ascii_alphabetic();
    runs().all(|run| run <= 2)
        && (runs().any(|run| run == 1) || bytes.windows(4).any(is_pair_in_word))
        && WINDOWS_1252.decode_without_bom_handling(bytes).0.chars().all(is_usual)
}

/// Nearly any bytes are legal GBK, but Chinese is mostly in its common part, GB 2312, and Big5 or Shift JIS is not.
fn is_chinese(bytes: &[u8]) -> bool {
    let (mut common, mut rare) = (0, 0);
    let mut rest = bytes.iter();
    while let Some(&lead) = rest.find(|byte| !byte.is_ascii()) {
        match (lead, rest.next()) {
            (0xa1..=0xa3 | 0xa8 | 0xb0..=0xf7, Some(0xa1..=0xfe)) => common += 1,
            _ => rare += 1,
        }
    }
    common > 0 && rare <= 2 + common / 5
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, SHIFT_JIS, WINDOWS_1251};

    use super::*;

    #[test]
    fn unicode_reads_with_and_without_a_bom() {
        let text = "李一\r\nZoë\rAda\n";
        for text in [text.to_owned(), format!("\u{feff}{text}")] {
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, text.into_bytes()] {
                assert_eq!(decode(&bytes).unwrap(), "李一\nZoë\nAda\n");
            }
        }
    }

    #[test]
    fn chinese_and_western_code_pages_are_told_apart() {
        let chinese = ["李雷\n", "王玥\n张喆\n", "姓名,学号\n韩梅梅,01\nAda,02\n"].map(|text| (GBK, text));
        let western = ["Müller\n", "Conceição\n", "José O’Neil;Määttä\n"].map(|text| (WINDOWS_1252, text));
        for (encoding, text) in chinese.into_iter().chain(western) {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn other_code_pages_are_refused_rather_than_garbled() {
        for (encoding, text) in
            [(BIG5, "name\n陳大文\n林志玲\n"), (SHIFT_JIS, "name\n山田太郎\n"), (WINDOWS_1251, "name\nПавел,1\n")]
        {
            assert_eq!(decode(&encoding.encode(text).0), Err(DecodeError::Unreadable { line: 2 }), "{text}");
        }
    }

    #[test]
    fn damage_gets_its_line_and_a_workbook_gets_advice() {
        let cut = "李雷\n韩梅梅\n王".as_bytes();
        assert_eq!(decode(&cut[..cut.len() - 2]), Err(DecodeError::Unreadable { line: 3 }));
        assert_eq!(decode("姓名\n李雷\0\n韩梅梅\n".as_bytes()), Err(DecodeError::Unreadable { line: 2 }));
        assert_eq!(decode(b"PK\x03\x04\x14\0"), Err(DecodeError::Workbook));
    }
}
