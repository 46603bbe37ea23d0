//! The names in a zip archive, which Windows writes in its own code page without saying which.

use gnumber_engine::record::decode;
use unicode_normalization::UnicodeNormalization;

/// The upper half of code page 850, which Windows uses in Western Europe. Code page 437, of the United States, has the
/// same bytes for the accented letters that it has. Our detector of encodings knows neither.
const CP850: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
                     └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// The names as text. Those that are not UTF-8 are decoded together, since one is too short to tell its code page by.
pub(super) fn decoded(names: &[&[u8]]) -> Option<Vec<String>> {
    let mut legacy = Vec::new();
    for name in names.iter().filter(|name| str::from_utf8(name).is_err()) {
        legacy.extend(name.iter().map(|&byte| if byte < b' ' { b'_' } else { byte }));
        legacy.push(b'\n');
    }
    let western = String::from_iter(legacy.iter().map(|&byte| in_cp850(byte)));
    let legacy = if looks_western(&western) { western } else { decode(&legacy).map_or(western, String::from) };

    let mut legacy_names = legacy.lines();
    let mut texts = Vec::new();
    for name in names {
        texts.push(composed(str::from_utf8(name).ok().or_else(|| legacy_names.next())?));
    }
    Some(texts)
}

/// macOS writes `é` as two characters, which a bot that opens `données.txt` would not find on Linux.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

fn in_cp850(byte: u8) -> char {
    byte.checked_sub(0x80).and_then(|index| CP850.chars().nth(index.into())).unwrap_or(byte.into())
}

/// Western words have one or two accented letters between plain ones. Other scripts have long runs of high bytes.
fn looks_western(text: &str) -> bool {
    let mut runs = text.split(|character: char| character.is_ascii());
    runs.all(|run| run.chars().count() <= 2 && run.chars().all(|letter| letter.is_alphabetic() || letter == '°'))
}
