//! Changing cells of a CSV or TSV file. A CSV library would also change its quotes, spaces and line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use gnumber_engine::record::assumed_encoding;
use gnumber_protocol::Refusal;

use super::grid::{Cell, Changes};

/// The file with these cells changed, and every other byte as it was. Where `new_column` is given, each changed row
/// first gets an empty cell there.
pub(crate) fn change_text(
    bytes: &[u8],
    delimiter: char,
    new_column: Option<usize>,
    changes: &Changes,
    has_decimal_comma: bool,
) -> Result<Vec<u8>, Refusal> {
    let legacy = || Encoding::for_label(assumed_encoding(bytes)?.as_bytes());
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (legacy().unwrap_or(UTF_8), 0));
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;

    let (mut out, mut rest, mut line) = (String::with_capacity(text.len()), &*text, 1);
    while !rest.is_empty() {
        let mut cells = first_row(rest, delimiter);
        let (row, after) = rest.split_at(cells.iter().map(|cell| cell.len() + 1).sum::<usize>() - 1);
        if let Some(values) = changes.get(&line) {
            let quotes_all = cells.iter().all(|cell| cell.starts_with('"'));
            let written = |text: String| -> Cow<'_, str> {
                let is_quoted = quotes_all || text.contains([delimiter, '"']);
                if is_quoted { format!("\"{}\"", text.replace('"', "\"\"")).into() } else { text.into() }
            };
            if let Some(column) = new_column {
                cells.resize(cells.len().max(column), written(String::new()));
                cells.insert(column, written(String::new()));
            }
            for (&column, value) in values {
                cells.resize(cells.len().max(column + 1), written(String::new()));
                cells[column] = written(match value {
                    Cell::Text(text) => text.clone(),
                    Cell::Number(number, _) if has_decimal_comma => number.to_string().replace('.', ","),
                    Cell::Number(number, _) => number.to_string(),
                });
            }
        }
        let end = LINE_ENDS.into_iter().find(|end| after.starts_with(end)).unwrap_or_default();
        out.extend([&cells.join(&delimiter.to_string()), end]);
        line += LINE_ENDS.iter().fold(row.to_owned(), |row, end| row.replace(end, "\n")).split('\n').count();
        rest = &after[end.len()..];
    }
    Ok([&bytes[..mark], &encoded(&out, encoding)?].concat())
}

/// As `decode` counts lines.
const LINE_ENDS: [&str; 4] = ["\r\r\n", "\r\n", "\r", "\n"];

/// The cells of the first row as they are written, with their quotes.
fn first_row(text: &str, delimiter: char) -> Vec<Cow<'_, str>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        // A quotation mark inside a cell that does not begin with one is a plain character.
        is_quoted ^= c == '"' && text[start..].trim_start_matches(' ').starts_with('"');
        if at == text.len() || !is_quoted && [delimiter, '\r', '\n'].contains(&c) {
            cells.push(text[start..at].into());
            start = at + 1;
            if c != delimiter {
                break;
            }
        }
    }
    cells
}

fn encoded(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Refusal> {
    // encoding_rs reads UTF-16, and does not write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(order).collect());
    }
    let (bytes, _, lacks_letters) = encoding.encode(text);
    if lacks_letters {
        let name = encoding.name();
        return Err(Refusal::bad_request(format!(
            "That heading cannot be written in {name}, as this file is. Choose another."
        )));
    }
    Ok(bytes.into_owned())
}
