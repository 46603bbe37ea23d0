//! A teacher's file as rows of cells, whatever kind of file it is.

use gnumber_engine::record::{Row, assumed_encoding};
use gnumber_protocol::{ErrorCode, Refusal, limits, quoted};

use super::{
    headings::find_header,
    split::{MOST_ROWS, split},
    text::{check_size, read_text},
};
use crate::spreadsheet::{Sheet, Workbook};

/// The largest class list: room for a learning platform's whole gradebook.
pub const CLASS_LIST_BYTES: usize = 4 << 20;

pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
    pub(crate) source: Source,
    /// The names of a workbook's sheets that hold anything.
    pub(super) sheets: Vec<String>,
    /// What was assumed, for the teacher to check.
    pub(crate) notes: Vec<String>,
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
    /// `what` is the file's name in messages, such as "class list". Of a workbook, it reads the `sheet` with that
    /// name, or else the `usual` one if it is there, or else the first that has a header.
    pub(crate) fn read(what: &str, bytes: &[u8], sheet: Option<&str>, usual: Option<&str>) -> Result<Self, Refusal> {
        check_size(what, bytes, CLASS_LIST_BYTES)?;
        let table = match Workbook::read(bytes)? {
            Some((workbook, sheets)) => Self::of_workbook(workbook, sheets, sheet, usual)?,
            None => {
                let (rows, delimiter) = split(&read_text(what, bytes, CLASS_LIST_BYTES)?)?;
                let note = |encoding| {
                    format!(
                        "The file does not say how it is encoded, and was read as {encoding}. Check the names. If \
                         they are garbled, save it as .xlsx or \"CSV UTF-8\"."
                    )
                };
                let notes = assumed_encoding(bytes).map(note).into_iter().collect();
                Self { rows, source: Source::Text { delimiter }, sheets: Vec::new(), notes }
            }
        };
        if table.rows.len() >= MOST_ROWS {
            return Err(too_many_students());
        }
        Ok(table)
    }

    fn of_workbook(
        workbook: Workbook,
        mut sheets: Vec<Sheet>,
        wanted: Option<&str>,
        usual: Option<&str>,
    ) -> Result<Self, Refusal> {
        let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
        let listed = names.iter().take(10).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
        let index = match wanted {
            _ if sheets.is_empty() => return Err(Refusal::bad_request("The workbook is empty.")),
            None => usual
                .and_then(|usual| position(&names, usual))
                .or_else(|| sheets.iter().position(|sheet| find_header(&sheet.rows).is_some()))
                .unwrap_or(0),
            Some(wanted) => position(&names, wanted).ok_or_else(|| {
                Refusal::bad_request(format!("There is no sheet {}. Choose from {listed}.", quoted(wanted)))
            })?,
        };
        let Sheet { name, rows } = sheets.swap_remove(index);
        let mut notes = Vec::new();
        if wanted.is_none() && names.len() > 1 {
            notes.push(format!("Of the sheets {listed}, only {} was read.", quoted(&name)));
        }
        if workbook == Workbook::Xls {
            let note = "Check the student numbers. If they lack zeros at the start, save the .xls file as .xlsx.";
            notes.push(note.to_owned());
        }
        Ok(Self { rows, source: Source::Sheet { workbook, name }, sheets: names, notes })
    }
}

fn position(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase())
}

pub(super) fn too_many_students() -> Refusal {
    let message = format!("The list has more than {} students, the most that one list may have.", limits::PLAYERS);
    Refusal::new(ErrorCode::TooLarge, message)
}
