//! Cells on their way into and out of spreadsheets.

use std::borrow::Cow;

/// A user's text as a cell that no spreadsheet takes for a formula. Quoting is left to the CSV writer.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let starts_formula = |text: &str| text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if !text.split([';', '\t']).any(starts_formula) {
        return text.into();
    }
    // Where the list separator is a semicolon, a spreadsheet starts a new cell after each one, in spite of quotes.
    let guard = |part: &str| if starts_formula(part) { format!("'{part}") } else { part.to_owned() };
    text.split_inclusive([';', '\t']).map(guard).collect::<String>().into()
}

/// A student number as a cell that a spreadsheet shows as it is, not as `7` for `007`, `2.02E+11` or a date.
pub fn id_cell(id: &str) -> Cow<'_, str> {
    const SHOWN_DIGITS: usize = 11;
    let is_safe_number = id.len() <= SHOWN_DIGITS && !id.starts_with('0') && id.bytes().all(|b| b.is_ascii_digit());
    let may_be_number =
        id.starts_with(|c: char| c.is_ascii_digit()) && id.bytes().all(|b| b.is_ascii_digit() || b"-./eE".contains(&b));
    // CSV has no other way to say "text". With only these characters between the quotes, it is a constant.
    if may_be_number && !is_safe_number { format!("=\"{id}\"").into() } else { text_cell(id) }
}

/// A CSV file that Excel opens as UTF-8. Users' text in it goes through [`text_cell`] or [`id_cell`] first.
pub fn sheet(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |row: Vec<String>| row.iter().map(|cell| in_quotes(cell)).collect::<Vec<_>>().join(",") + "\r\n";
    std::iter::once("\u{feff}".to_owned()).chain(rows.into_iter().map(line)).collect()
}

/// Quotes a cell if any spreadsheet might split it.
pub(super) fn in_quotes(cell: &str) -> Cow<'_, str> {
    let may_split = cell.contains([',', ';', '"', '\t', '\r', '\n']);
    if may_split { format!("\"{}\"", cell.replace('"', "\"\"")).into() } else { cell.into() }
}

/// A row of a delimited file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The line that it starts on, counted from 1.
    pub line: usize,
    /// Unquoted and trimmed, without the empty cells at the end.
    pub cells: Vec<String>,
}

/// The rows of [decoded](super::decode) text that hold anything. They may differ in length.
pub fn split_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    // Text in memory, split at an ASCII byte, gives the reader no cause to fail.
    reader.into_records().map_while(Result::ok).filter_map(move |record| {
        let start = record.position()?;
        // A record's position is that of the blank lines before it.
        let blank_lines =
            text.as_bytes().get(start.byte() as usize..)?.iter().take_while(|&&byte| byte == b'\n').count();
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Row { line: start.line() as usize + blank_lines, cells })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_other_names_stay() {
        for (text, cell) in [("=1+1", "'=1+1"), ("-x", "'-x"), ("@a", "'@a"), ("a;=1", "a;'=1"), ("a-b;c", "a-b;c")] {
            assert_eq!(text_cell(text), cell);
        }
    }

    #[test]
    fn only_student_numbers_that_a_spreadsheet_would_change_are_wrapped() {
        for id in ["007", "202312345678", "12E3", "3-4"] {
            assert_eq!(id_cell(id), format!("=\"{id}\""));
        }
        for (id, cell) in [("20231234", "20231234"), ("s007", "s007"), ("0\"&A1", "0\"&A1"), ("=1", "'=1")] {
            assert_eq!(id_cell(id), cell);
        }
    }

    #[test]
    fn rows_know_their_line() {
        let rows: Vec<_> = split_rows("\na, b,,\n\n,,\n\n\"c\nd\"\ne", b',').map(|row| (row.line, row.cells)).collect();
        assert_eq!(rows, [(2, vec!["a".into(), "b".into()]), (6, vec!["c\nd".into()]), (8, vec!["e".to_owned()])]);
    }
}
