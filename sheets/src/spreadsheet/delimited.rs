//! Changing cells of a CSV or TSV file. A CSV library would also change its quotes, spaces and line ends.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use gnumber_engine::record::encoding_of;
use gnumber_protocol::{Refusal, text};

use super::grid::{Cell, Changes};

/// As `decode` counts lines.
const LINE_ENDS: [&str; 4] = ["\r\r\n", "\r\n", "\r", "\n"];

/// How a text file writes its cells.
#[derive(Clone, Copy)]
pub(crate) struct TextFormat {
    pub(crate) delimiter: char,
    pub(crate) has_decimal_comma: bool,
}

impl TextFormat {
    /// The file with these cells changed, and every other byte as it was. Where `new_column` is given, each changed
    /// row first gets an empty cell there.
    pub(crate) fn change(self, bytes: &[u8], new_column: Option<usize>, changes: &Changes) -> Result<Vec<u8>, Refusal> {
        let encoding = encoding_of(bytes);
        let mark_length = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        let (byte_order_mark, body) = bytes.split_at(mark_length);
        let (text, _) = encoding.decode_without_bom_handling(body);

        let mut changed = String::with_capacity(text.len());
        let mut rest = &*text;
        let mut line = 1;
        while !rest.is_empty() {
            let mut cells = self.first_row(rest);
            let delimiters = cells.len() - 1;
            let (row, after) = rest.split_at(cells.iter().map(String::len).sum::<usize>() + delimiters);
            if let Some(values) = changes.cells.get(&line) {
                let quotes_all = cells.iter().all(|cell| cell.starts_with('"'));
                let blank = self.written(&Cell::text(""), quotes_all);
                if let Some(column) = new_column {
                    cells.resize(cells.len().max(column), blank.clone());
                    cells.insert(column, blank.clone());
                }
                for (&column, value) in values {
                    cells.resize(cells.len().max(column + 1), blank.clone());
                    cells[column] = self.written(value, quotes_all);
                }
            }
            let line_end = LINE_ENDS.into_iter().find(|end| after.starts_with(end)).unwrap_or_default();
            changed += &cells.join(&self.delimiter.to_string());
            changed += line_end;
            line += count_lines(row);
            rest = &after[line_end.len()..];
        }
        Ok([byte_order_mark, &encoded(&changed, encoding)?].concat())
    }

    /// The cells of the first row as they are written, with their quotes. There is at least one.
    fn first_row(self, text: &str) -> Vec<String> {
        let mut cells = Vec::new();
        let mut start = 0;
        let mut is_quoted = false;
        for (at, c) in text.char_indices() {
            // A quotation mark inside a cell that does not begin with one is a plain character.
            if c == '"' && text[start..].trim_start_matches(' ').starts_with('"') {
                is_quoted = !is_quoted;
            }
            if !is_quoted && [self.delimiter, '\r', '\n'].contains(&c) {
                cells.push(text[start..at].to_owned());
                if c != self.delimiter {
                    return cells;
                }
                start = at + 1;
            }
        }
        cells.push(text[start..].to_owned());
        cells
    }

    fn written(self, value: &Cell, must_quote: bool) -> String {
        let text = match value {
            Cell::Text(text) => text.clone(),
            Cell::Number(number, _) if self.has_decimal_comma => number.to_string().replace('.', ","),
            Cell::Number(number, _) => number.to_string(),
        };
        if must_quote || text.contains([self.delimiter, '"']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text
        }
    }
}

/// A row takes several lines where a quoted cell has line breaks.
fn count_lines(row: &str) -> usize {
    let mut row = row.to_owned();
    for end in LINE_ENDS {
        row = row.replace(end, "\n");
    }
    row.split('\n').count()
}

fn encoded(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Refusal> {
    // encoding_rs reads UTF-16, and does not write it.
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    let (bytes, _, lacks_letters) = encoding.encode(text);
    if lacks_letters {
        let name = encoding.name();
        let message = text!("That heading cannot be written in {name}, as this file is. Choose another.", name);
        return Err(Refusal::bad_request(message).in_field("column"));
    }
    Ok(bytes.into_owned())
}
