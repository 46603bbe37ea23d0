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
    fn rows_know_their_line() {
        let rows: Vec<_> = split_rows("\na, b,,\n\n,,\n\n\"c\nd\"\ne", b',').map(|row| (row.line, row.cells)).collect();
        assert_eq!(rows, [(2, vec!["a".into(), "b".into()]), (6, vec!["c\nd".into()]), (8, vec!["e".to_owned()])]);
    }
}
