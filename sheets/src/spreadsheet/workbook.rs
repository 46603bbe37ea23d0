//! A workbook of any kind.

use std::panic::catch_unwind;

use gnumber_protocol::Refusal;

use super::{
    archive::Archive,
    grid::{Changes, Grid, Sheet, unreadable},
    ods, xlsx,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workbook {
    Xlsx,
    Ods,
    /// Excel 2003's.
    Xls,
}

impl Workbook {
    /// The kind of workbook, and its sheets that hold anything. `None` if the file is no workbook, whatever its name.
    pub(crate) fn read(bytes: &[u8]) -> Result<Option<(Self, Vec<Sheet>)>, Refusal> {
        // calamine can panic on a damaged file.
        catch_unwind(|| {
            let mut grid = Grid::default();
            let kind = if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
                xlsx::read_old(bytes, &mut grid).map(|()| Self::Xls)?
            } else if bytes.starts_with(b"PK\x03\x04") {
                let mut archive = Archive::open(bytes)?;
                archive.check()?;
                if archive.text("mimetype").is_ok_and(|kind| kind.contains("opendocument.spreadsheet")) {
                    ods::read(&mut archive, &mut grid).map(|()| Self::Ods)?
                } else {
                    xlsx::read(bytes, &mut grid).map(|()| Self::Xlsx)?
                }
            } else {
                return Ok(None);
            };
            Ok(Some((kind, grid.sheets)))
        })
        .map_err(unreadable)?
    }

    /// A workbook that has been [read](Self::read), with these cells of one sheet changed.
    pub(crate) fn change(self, bytes: &[u8], sheet: &str, changes: &Changes) -> Result<Vec<u8>, Refusal> {
        match self {
            Self::Xlsx => xlsx::change(bytes, sheet, changes),
            Self::Ods => ods::change(bytes, sheet, changes),
            Self::Xls => Err(Refusal::bad_request(
                "This is an Excel 2003 workbook, which gnumber can read and cannot write. Save it as .xlsx or CSV.",
            )),
        }
    }
}
