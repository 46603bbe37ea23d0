//! A workbook of any kind.

use std::{collections::BTreeSet, panic::catch_unwind};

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

const OLD_START: &[u8] = b"\xd0\xcf\x11\xe0";
const ZIP_START: &[u8] = b"PK\x03\x04";

impl Workbook {
    /// Whether the file starts as a workbook does. It may still be damaged.
    pub(crate) fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(OLD_START) || bytes.starts_with(ZIP_START)
    }

    /// The kind of workbook, and its sheets that hold anything. `None` if the file is no workbook, whatever its name.
    pub(crate) fn read(bytes: &[u8]) -> Result<Option<(Self, Vec<Sheet>)>, Refusal> {
        // calamine can panic on a damaged file.
        catch_unwind(|| Self::read_unguarded(bytes)).map_err(unreadable)?
    }

    fn read_unguarded(bytes: &[u8]) -> Result<Option<(Self, Vec<Sheet>)>, Refusal> {
        let mut grid = Grid::default();
        if bytes.starts_with(OLD_START) {
            xlsx::read_old(bytes, &mut grid)?;
            return Ok(Some((Self::Xls, grid.sheets)));
        }
        if !bytes.starts_with(ZIP_START) {
            return Ok(None);
        }
        let mut archive = Archive::open(bytes)?;
        archive.check()?;
        if archive.text("mimetype").is_ok_and(|kind| kind.contains("opendocument.spreadsheet")) {
            ods::read(&mut archive, &mut grid)?;
            return Ok(Some((Self::Ods, grid.sheets)));
        }
        xlsx::read(bytes, &mut grid)?;
        Ok(Some((Self::Xlsx, grid.sheets)))
    }

    /// The columns that have a formula in any of these rows, in a workbook that has been [read](Self::read).
    pub(crate) fn formula_columns(
        self,
        bytes: &[u8],
        sheet: &str,
        lines: &BTreeSet<usize>,
    ) -> Result<BTreeSet<usize>, Refusal> {
        match self {
            Self::Xlsx => xlsx::formula_columns(bytes, sheet, lines),
            Self::Ods => ods::formula_columns(bytes, sheet, lines),
            Self::Xls => xlsx::old_formula_columns(bytes, sheet, lines),
        }
    }

    /// A workbook that has been [read](Self::read), with these cells of one sheet changed. `None` for Excel 2003's,
    /// which cannot be written.
    ///
    /// The formulas of all sheets lose their stored results. A spreadsheet would otherwise show the old totals, and
    /// not work them out again.
    pub(crate) fn change(self, bytes: &[u8], sheet: &str, changes: &Changes) -> Result<Option<Vec<u8>>, Refusal> {
        match self {
            Self::Xlsx => xlsx::change(bytes, sheet, changes).map(Some),
            Self::Ods => ods::change(bytes, sheet, changes).map(Some),
            Self::Xls => Ok(None),
        }
    }
}
