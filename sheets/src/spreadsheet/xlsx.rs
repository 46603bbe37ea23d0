//! Excel's workbooks.

use std::{collections::BTreeMap, io::Cursor};

use calamine::{Data, Reader, SheetType, SheetVisible, Style, Xls, XlsError, Xlsx, XlsxError};
use gnumber_protocol::Refusal;
use quick_xml::escape::escape;
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};

use super::{
    archive::Archive,
    grid::{Cell, Changes, Grid, holds_formula, locked, shown, unreadable},
    xml::{Element, elements, spliced},
};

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

/// Reads the .xls format of Excel 2003. A locked .xlsx file looks like one from outside.
pub(super) fn read_old(bytes: &[u8], grid: &mut Grid) -> Result<(), Refusal> {
    let mut book = Xls::new(Cursor::new(bytes)).map_err(|error| match (&error, Xlsx::new(Cursor::new(bytes))) {
        (XlsError::Password, _) | (_, Err(XlsxError::Password)) => locked(),
        _ => unreadable(error),
    })?;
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

fn visible(sheets: &[calamine::Sheet]) -> Vec<String> {
    let shown =
        sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    shown.map(|sheet| sheet.name.clone()).collect()
}

/// The format `00000` shows five digits.
fn digits_of(style: &Style) -> usize {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    if code.len() <= 30 && code.bytes().all(|byte| byte == b'0') { code.len() } else { 0 }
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

/// The workbook with these cells of one sheet changed, and all else as it was.
pub(super) fn change(bytes: &[u8], sheet: &str, changes: &Changes) -> Result<Vec<u8>, Refusal> {
    let mut archive = Archive::open(bytes)?;
    let mut look_up = |path, name, (key, value), wanted| {
        let xml = archive.text(path)?;
        let found = elements(&xml, &[name])?.into_iter().find(|it| it.attribute(key).as_deref() == Some(value));
        found.and_then(|it| it.attribute(wanted)).ok_or_else(|| unreadable(()))
    };
    let id = look_up("xl/workbook.xml", "sheet", ("name", sheet), "id")?;
    let target = look_up("xl/_rels/workbook.xml.rels", "Relationship", ("Id", &id), "Target")?;
    let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);

    let xml = archive.text(&path)?;
    let (mut parts, mut line) = (Vec::new(), 0_usize);
    for element in elements(&xml, &["dimension", "row"])? {
        // A sheet need not state its size, nor a row its span, and a new column would make them wrong.
        if element.is("dimension") {
            parts.push((element.span, String::new()));
            continue;
        }
        line = element.attribute("r").and_then(|line| line.parse().ok()).unwrap_or(line.saturating_add(1));
        if let Some(values) = changes.get(&line) {
            parts.push((element.span.clone(), element.rewritten("spans", "", &changed_row(&element, line, values)?)));
        }
    }
    archive.with(&path, &spliced(&xml, parts))
}

fn changed_row(row: &Element<'_>, line: usize, values: &BTreeMap<usize, Cell>) -> Result<String, Refusal> {
    let (mut old, mut next_column) = (BTreeMap::new(), 0);
    for cell in elements(row.inner, &["c"])? {
        let name = cell.attribute("r").unwrap_or_default();
        let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_name = (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_uppercase());
        let column = if is_name { column_name_to_number(letters).into() } else { next_column };
        old.insert(column, cell);
        next_column = column + 1;
    }
    let mut cells: BTreeMap<usize, String> =
        old.iter().map(|(&at, it)| (at, row.inner[it.span.clone()].into())).collect();
    for (&column, value) in values {
        if !elements(old.get(&column).map_or("", |cell| cell.inner), &["f"])?.is_empty() {
            return Err(holds_formula(line));
        }
        let style = old.get(&column).and_then(|cell| cell.attribute("s")?.parse::<u32>().ok());
        let style = style.map(|style| format!(" s=\"{style}\"")).unwrap_or_default();
        let (x, letters) = (row.prefix(), column_number_to_name(column.try_into().map_err(unreadable)?));
        let rest = match value {
            Cell::Number(number, _) => format!("><{x}v>{number}</{x}v>"),
            Cell::Text(text) => format!(" t=\"inlineStr\"><{x}is><{x}t>{}</{x}t></{x}is>", escape(text)),
        };
        cells.insert(column, format!("<{x}c r=\"{letters}{line}\"{style}{rest}</{x}c>"));
    }
    Ok(cells.into_values().collect())
}
