//! Excel's workbooks.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
};

use calamine::{Data, Reader, SheetType, SheetVisible, Style, Xls, XlsError, Xlsx, XlsxError};
use gnumber_protocol::Refusal;
use quick_xml::escape::escape;
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};

use super::{
    archive::Archive,
    grid::{Cell, Changes, Grid, MOST_DIGITS, locked, shown, unreadable},
    xml::{Element, elements, spliced},
};

const WORKBOOK: &str = "xl/workbook.xml";
const RELATIONSHIPS: &str = "xl/_rels/workbook.xml.rels";

pub(super) fn read(bytes: &[u8], grid: &mut Grid) -> Result<(), Refusal> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    for name in visible(book.sheets_metadata()) {
        let mut cells = book.worksheet_cells_reader(&name).map_err(unreadable)?;
        let digits: Vec<usize> = cells.styles().iter().map(digits_of).collect();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            let text = text_of(&cell.get_value().clone().into(), digits.get(style).copied().unwrap_or(0));
            grid.put(row as usize + 1, column as usize, text)?;
        }
        grid.end_sheet(name);
    }
    Ok(())
}

/// Reads the .xls format of Excel 2003.
pub(super) fn read_old(bytes: &[u8], grid: &mut Grid) -> Result<(), Refusal> {
    let mut book = open_old(bytes)?;
    for name in visible(book.sheets_metadata()) {
        let range = book.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            grid.put(top as usize + row + 1, left as usize + column, text_of(value, 0))?;
        }
        grid.end_sheet(name);
    }
    Ok(())
}

fn open_old(bytes: &[u8]) -> Result<Xls<Cursor<&[u8]>>, Refusal> {
    match Xls::new(Cursor::new(bytes)) {
        Ok(book) => Ok(book),
        Err(XlsError::Password) => Err(locked()),
        // From outside, a locked .xlsx file looks like an .xls file.
        Err(_) if matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password)) => Err(locked()),
        Err(error) => Err(unreadable(error)),
    }
}

fn visible(sheets: &[calamine::Sheet]) -> Vec<String> {
    let shown = sheets.iter().filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
    shown.map(|sheet| sheet.name.clone()).collect()
}

/// The format `00000` shows five digits.
fn digits_of(style: &Style) -> usize {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    if code.len() <= MOST_DIGITS && code.bytes().all(|byte| byte == b'0') { code.len() } else { 0 }
}

fn text_of(value: &Data, digits: usize) -> String {
    match value {
        Data::Float(number) => shown(*number, digits),
        Data::DateTime(time) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string(),
    }
}

pub(super) fn formula_columns(bytes: &[u8], sheet: &str, lines: &BTreeSet<usize>) -> Result<BTreeSet<usize>, Refusal> {
    let mut archive = Archive::open(bytes)?;
    let path = sheet_paths(&mut archive)?.remove(sheet).ok_or_else(|| unreadable(()))?;
    let xml = archive.text(&path)?;
    let mut columns = BTreeSet::new();
    for (_, row) in rows_of(&xml)?.into_iter().filter(|(line, _)| lines.contains(line)) {
        for (column, cell) in cells_of(&row)? {
            if has_formula(cell.inner)? {
                columns.insert(column);
            }
        }
    }
    Ok(columns)
}

pub(super) fn old_formula_columns(
    bytes: &[u8],
    sheet: &str,
    lines: &BTreeSet<usize>,
) -> Result<BTreeSet<usize>, Refusal> {
    let formulas = open_old(bytes)?.worksheet_formula(sheet).map_err(unreadable)?;
    let (top, left) = formulas.start().unwrap_or_default();
    let in_lines = formulas.used_cells().filter(|(row, ..)| lines.contains(&(top as usize + row + 1)));
    Ok(in_lines.map(|(_, column, _)| left as usize + column).collect())
}

pub(super) fn change(bytes: &[u8], sheet: &str, changes: &Changes) -> Result<Vec<u8>, Refusal> {
    let mut archive = Archive::open(bytes)?;
    let no_changes = Changes::default();
    let mut new_files = BTreeMap::new();
    let mut has_formulas = false;
    for (name, path) in sheet_paths(&mut archive)? {
        let xml = archive.text(&path)?;
        let sheet_has_formulas = has_formula(&xml)?;
        has_formulas |= sheet_has_formulas;
        if name == sheet {
            new_files.insert(path, changed_sheet(&xml, changes)?);
        } else if sheet_has_formulas {
            new_files.insert(path, changed_sheet(&xml, &no_changes)?);
        }
    }
    if has_formulas {
        new_files.insert(WORKBOOK.to_owned(), calculating_on_load(&archive.text(WORKBOOK)?)?);
    }
    archive.with(&new_files)
}

/// Each worksheet's file in the archive, by the sheet's name.
fn sheet_paths(archive: &mut Archive<'_>) -> Result<BTreeMap<String, String>, Refusal> {
    let mut paths_by_id = BTreeMap::new();
    for link in elements(&archive.text(RELATIONSHIPS)?, &["Relationship"])? {
        if link.attribute("Type").is_some_and(|kind| kind.ends_with("/worksheet"))
            && let Some(target) = link.attribute("Target")
        {
            let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
            paths_by_id.insert(link.attribute("Id"), path);
        }
    }
    let mut paths = BTreeMap::new();
    for sheet in elements(&archive.text(WORKBOOK)?, &["sheet"])? {
        if let Some(path) = paths_by_id.remove(&sheet.attribute("id")) {
            paths.insert(sheet.attribute("name").unwrap_or_default(), path);
        }
    }
    Ok(paths)
}

/// The workbook's own XML, with the order to work out every formula when it is opened.
fn calculating_on_load(xml: &str) -> Result<String, Refusal> {
    const ORDER: &str = " fullCalcOnLoad=\"1\"";
    // Excel insists that these come in this order.
    let parts = elements(xml, &["sheets", "functionGroups", "externalReferences", "definedNames", "calcPr"])?;
    let last = parts.last().ok_or_else(|| unreadable(()))?;
    let edit = if last.is("calcPr") {
        (last.span.clone(), last.rewritten(&["fullCalcOnLoad"], ORDER, ""))
    } else {
        (last.span.end..last.span.end, format!("<{}calcPr{ORDER}/>", last.prefix()))
    };
    Ok(spliced(xml, [edit]))
}

fn changed_sheet(xml: &str, changes: &Changes) -> Result<String, Refusal> {
    let mut edits = Vec::new();
    // A sheet need not state its size, nor a row its span, and a new column would make them wrong.
    for dimension in elements(xml, &["dimension"])? {
        edits.push((dimension.span, String::new()));
    }
    for (line, row) in rows_of(xml)? {
        if changes.cells.contains_key(&line) || has_formula(row.inner)? {
            edits.push((row.span.clone(), row.rewritten(&["spans"], "", &changed_row(&row, line, changes)?)));
        }
    }
    edits.sort_by_key(|(span, _)| span.start);
    Ok(spliced(xml, edits))
}

fn changed_row(row: &Element<'_>, line: usize, changes: &Changes) -> Result<String, Refusal> {
    let old_cells = cells_of(row)?;
    let mut cells = BTreeMap::new();
    for (&column, cell) in &old_cells {
        let xml = match elements(cell.inner, &["f"])?.pop() {
            Some(formula) if !changes.unaffected_columns.contains(&column) => {
                cell.rewritten(&["t"], "", &cell.inner[formula.span])
            }
            _ => row.inner[cell.span.clone()].to_owned(),
        };
        cells.insert(column, xml);
    }
    let prefix = row.prefix();
    for (&column, value) in changes.cells.get(&line).into_iter().flatten() {
        let letters = column_number_to_name(column.try_into().map_err(unreadable)?);
        let style = old_cells.get(&column).and_then(|cell| cell.attribute("s")?.parse::<u32>().ok());
        let style = style.map(|style| format!(" s=\"{style}\"")).unwrap_or_default();
        let (kind, inner) = match value {
            Cell::Number(number, _) => ("n", format!("<{prefix}v>{number}</{prefix}v>")),
            Cell::Text(text) => {
                ("inlineStr", format!("<{prefix}is><{prefix}t>{}</{prefix}t></{prefix}is>", escape(text)))
            }
        };
        cells.insert(column, format!("<{prefix}c r=\"{letters}{line}\"{style} t=\"{kind}\">{inner}</{prefix}c>"));
    }
    Ok(cells.into_values().collect())
}

fn has_formula(xml: &str) -> Result<bool, Refusal> {
    Ok(!elements(xml, &["f"])?.is_empty())
}

/// Each row with its number. One that states no number follows the last.
fn rows_of(sheet: &str) -> Result<Vec<(usize, Element<'_>)>, Refusal> {
    let mut rows = Vec::new();
    let mut line = 0_usize;
    for row in elements(sheet, &["row"])? {
        line = row.attribute("r").and_then(|line| line.parse().ok()).unwrap_or(line.saturating_add(1));
        rows.push((line, row));
    }
    Ok(rows)
}

/// A row's cells by column. One without a name such as `B7` follows the last.
fn cells_of<'a>(row: &Element<'a>) -> Result<BTreeMap<usize, Element<'a>>, Refusal> {
    let mut cells = BTreeMap::new();
    let mut next_column = 0;
    for cell in elements(row.inner, &["c"])? {
        let name = cell.attribute("r").unwrap_or_default();
        let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_name = (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_uppercase());
        let column = if is_name { column_name_to_number(letters).into() } else { next_column };
        cells.insert(column, cell);
        next_column = column + 1;
    }
    Ok(cells)
}
