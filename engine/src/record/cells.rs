//! Cells on their way into and out of spreadsheets.

use std::borrow::Cow;

use csv::{QuoteStyle, Terminator, Writer, WriterBuilder};
use gnumber_protocol::steers_text;

const MONTHS: &str = "january february march april may june july august september october november december";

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

/// A name or a student number as a cell that a spreadsheet shows as it is: not as a formula, nor as `7` for `007`,
/// `2.02E+11` or a date. Characters that could steer a terminal or reorder the row are replaced.
pub fn id_cell(id: &str) -> Cow<'_, str> {
    if id.contains(steers_text) {
        return text_cell(&id.replace(steers_text, "\u{fffd}")).into_owned().into();
    }
    match text_cell(id) {
        // CSV has no other way to say "text". With no quotation mark between the quotes, it is a constant.
        Cow::Borrowed(id) if would_be_converted(id) => format!("=\"{id}\"").into(),
        cell => cell,
    }
}

/// Whether a spreadsheet may read this as a number, a date, a time or a truth value, and show something else.
fn would_be_converted(text: &str) -> bool {
    const SHOWN_DIGITS: usize = 11;
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.len() > SHOWN_DIGITS || text.starts_with('0');
    }
    let text = text.to_lowercase();
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let mut words = text.split(|c: char| c.is_ascii_digit() || "+-.,/:%$€£() ".contains(c));
    let is_figure = words.all(|word| ["", "e", "am", "pm"].contains(&word) || is_month(word));
    is_figure && text.contains(|c: char| c.is_ascii_digit()) || text == "true" || text == "false"
}

/// A CSV file that Excel opens as UTF-8. Users' text in it goes through [`text_cell`] or [`id_cell`] first.
pub fn sheet(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut out = "\u{feff}".as_bytes().to_vec();
    for row in rows {
        csv_writer(&mut out, &row).write_record(&row).expect("memory takes any write");
    }
    String::from_utf8(out).expect("the cells were text")
}

/// A writer for rows that hold these `texts`. Some spreadsheets also split at a semicolon or a tab that is not quoted.
pub(super) fn csv_writer<'a>(out: &'a mut Vec<u8>, texts: &[String]) -> Writer<&'a mut Vec<u8>> {
    let may_split = texts.iter().any(|text| text.contains([';', '\t']));
    let quotes = if may_split { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    WriterBuilder::new().has_headers(false).terminator(Terminator::CRLF).quote_style(quotes).from_writer(out)
}

/// A row of a delimited file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line that it starts on, counted from 1.
    pub line: usize,
    /// Unquoted and trimmed, without the empty cells at the end.
    pub cells: Vec<String>,
}

impl Row {
    /// `None` if every cell is blank.
    #[doc(hidden)]
    pub fn new(line: usize, cells: impl IntoIterator<Item: AsRef<str>>) -> Option<Self> {
        let mut cells: Vec<String> = cells.into_iter().map(|cell| cell.as_ref().trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Self { line, cells })
    }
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
        Row::new(start.line() as usize + blank_lines, &record)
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
    fn only_texts_that_a_spreadsheet_would_change_are_wrapped() {
        for id in ["007", "202312345678", "1e5", "3-4", ".5", "1,5", "12:30", "5%", "(3)", "Mar-1", "2 pm", "True"] {
            assert_eq!(id_cell(id), format!("=\"{id}\""));
        }
        for id in ["", "20231234", "s007", "0\"&A1", "May", "marten-2"] {
            assert_eq!(id_cell(id), id);
        }
        assert_eq!([id_cell("-1"), id_cell("a\u{1b}[2J\u{202e}")], ["'-1", "a\u{fffd}[2J\u{fffd}"]);
    }

    #[test]
    fn a_sheet_quotes_what_any_spreadsheet_would_split() {
        let rows = [["a", "b,\"c\""], ["1", "d;e"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(sheet(rows), "\u{feff}a,\"b,\"\"c\"\"\"\r\n1,\"d;e\"\r\n");
    }

    #[test]
    fn rows_know_their_line() {
        let rows: Vec<_> = split_rows("\na, b,,\n\n,,\n\n\"c\nd\"\ne", b',').map(|row| (row.line, row.cells)).collect();
        assert_eq!(rows, [(2, vec!["a".into(), "b".into()]), (6, vec!["c\nd".into()]), (8, vec!["e".to_owned()])]);
    }
}
