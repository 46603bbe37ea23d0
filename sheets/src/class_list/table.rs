//! A teacher's file as rows of cells, whatever kind of file it is.

use gnumber_engine::record::{Row, assumed_encoding};
use gnumber_protocol::{ErrorCode, Refusal, Text, limits, quoted, text};

use super::{
    headings::find_header,
    split::{MOST_ROWS, Split, split},
};
use crate::{
    spreadsheet::{Sheet, Workbook},
    text::{check_size, read_text},
};

/// The largest class list: room for a learning platform's whole gradebook.
pub const CLASS_LIST_BYTES: usize = 4 << 20;
const MOST_SHEETS_NAMED: usize = 10;

pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
    pub(crate) source: Source,
    /// The names of a workbook's sheets that hold anything.
    pub(crate) sheets: Vec<String>,
    /// Whether its rows have unequal numbers of cells. A spreadsheet never saves them so, and a stray delimiter does.
    pub(crate) is_ragged: bool,
    /// What was assumed, for the teacher to check.
    pub(crate) notes: Vec<Text>,
}

pub(crate) enum Source {
    /// There is no delimiter where the columns were typed by hand.
    Text {
        delimiter: Option<char>,
    },
    Sheet {
        workbook: Workbook,
        name: String,
    },
}

impl Table {
    /// `what` is the file's name in messages, such as "class list". Of a workbook, it reads the `picked` sheet, or
    /// else the `usual` one if it is there, or else the first that has a header.
    pub(crate) fn read(what: Text, bytes: &[u8], picked: Option<&str>, usual: Option<&str>) -> Result<Self, Refusal> {
        check_size(&what, bytes, CLASS_LIST_BYTES)?;
        let mut table = match Workbook::read(bytes)? {
            Some((workbook, sheets)) => {
                Self::of_workbook(workbook, sheets, picked, usual, |rows| find_header(rows).is_some())?
            }
            None => Self::of_text(bytes, split(&read_text(&what, bytes, CLASS_LIST_BYTES)?)?),
        };
        if matches!(table.source, Source::Sheet { workbook: Workbook::Xls, .. }) {
            let note =
                text!("Check the student numbers. If they lack zeros at the start, save the .xls file as .xlsx.");
            table.notes.push(note);
        }
        if table.rows.len() >= MOST_ROWS {
            return Err(too_many_students());
        }
        Ok(table)
    }

    /// `split` holds the rows of these `bytes`.
    pub(crate) fn of_text(bytes: &[u8], split: Split) -> Self {
        let mut notes = Vec::new();
        if let Some(encoding) = assumed_encoding(bytes) {
            notes.push(text!(
                "The file does not say how it is encoded, and was read as {encoding}. Check the names. If they are \
                 garbled, save it as .xlsx or \"CSV UTF-8\".",
                encoding
            ));
        }
        let source = Source::Text { delimiter: split.delimiter };
        Self { rows: split.rows, source, sheets: Vec::new(), is_ragged: split.is_ragged, notes }
    }

    /// Reads the `picked` sheet, or else the `usual` one, or else the first whose rows `fit`.
    pub(crate) fn of_workbook(
        workbook: Workbook,
        mut sheets: Vec<Sheet>,
        picked: Option<&str>,
        usual: Option<&str>,
        fit: impl Fn(&[Row]) -> bool,
    ) -> Result<Self, Refusal> {
        if sheets.is_empty() {
            return Err(Refusal::bad_request(text!("The workbook is empty.")));
        }
        let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
        let listed = Text::list(names.iter().take(MOST_SHEETS_NAMED).map(|name| quoted(name)));
        let index = match picked {
            Some(picked) => position(&names, picked).ok_or_else(|| {
                let message =
                    text!("There is no sheet {picked}. Choose from {listed}.", picked = quoted(picked), listed);
                Refusal::bad_request(message).in_field("sheet")
            })?,
            None => usual
                .and_then(|usual| position(&names, usual))
                .or_else(|| sheets.iter().position(|sheet| fit(&sheet.rows)))
                .unwrap_or(0),
        };
        let Sheet { name, rows } = sheets.swap_remove(index);
        let mut notes = Vec::new();
        if picked.is_none() && names.len() > 1 {
            notes.push(text!("Of the sheets {listed}, only {name} was read.", listed, name = quoted(&name)));
        }
        Ok(Self { rows, source: Source::Sheet { workbook, name }, sheets: names, is_ragged: false, notes })
    }
}

fn position(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase())
}

pub(super) fn too_many_students() -> Refusal {
    let message =
        text!("The list has more than {most} students, the most that one list may have.", most = limits::PLAYERS);
    Refusal::new(ErrorCode::TooLarge, message)
}
