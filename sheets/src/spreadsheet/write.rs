//! New sheets: the grade sheet and the tokens.

use gnumber_engine::record::{id_cell, sheet};
use gnumber_protocol::{ErrorCode, Refusal, text};
use rust_xlsxwriter::{ColNum, Format as Style, RowNum, Workbook, XlsxError};
use serde::Deserialize;

use super::grid::Cell;

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// In UTF-8, as Excel opens it.
    #[default]
    Csv,
    /// An Excel workbook.
    Xlsx,
}

impl Format {
    /// The end of its file name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
        }
    }

    /// Its `Content-Type`.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        }
    }
}

/// The first row is the header.
pub fn write(format: Format, rows: &[Vec<Cell>]) -> Result<Vec<u8>, Refusal> {
    match format {
        Format::Csv => Ok(sheet(rows.iter().map(|row| row.iter().map(csv_cell).collect())).into_bytes()),
        Format::Xlsx => xlsx(rows).map_err(|error| {
            Refusal::new(
                ErrorCode::TooLarge,
                text!("This does not fit an Excel sheet: {error} Save it as CSV.", error = error.to_string()),
            )
        }),
    }
}

fn csv_cell(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => id_cell(text).into_owned(),
        Cell::Number(number, decimals) => format!("{number:.decimals$}"),
    }
}

fn xlsx(rows: &[Vec<Cell>]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let heading = Style::new().set_bold();
    // With the format for text, 007 stays 007 even after somebody edits the cell.
    let text = Style::new().set_num_format("@");
    for (row, cells) in (0..RowNum::MAX).zip(rows) {
        for (column, cell) in (0..ColNum::MAX).zip(cells) {
            match cell {
                Cell::Text(value) if value.is_empty() => continue,
                Cell::Text(value) => {
                    sheet.write_string_with_format(row, column, value, if row == 0 { &heading } else { &text })?
                }
                Cell::Number(number, decimals) => {
                    let scale = 10_f64.powi(*decimals as i32);
                    sheet.write_number(row, column, (number * scale).round() / scale)?
                }
            };
        }
    }
    sheet.set_freeze_panes(1, 0)?.autofit();
    book.save_to_buffer()
}
