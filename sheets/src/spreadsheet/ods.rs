//! OpenDocument workbooks.
//!
//! calamine does not read these for us: it drops the zeros of a number shown as 00731, and one cell far from the
//! others makes it fill gigabytes.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use gnumber_protocol::Refusal;
use quick_xml::escape::escape;

use super::{
    archive::Archive,
    grid::{Cell, Changes, Grid, MOST_DIGITS, locked, shown},
    xml::{Element, elements, spliced},
};

const CONTENT: &str = "content.xml";
const REPEATED_ROWS: &str = "number-rows-repeated";
const REPEATED_COLUMNS: &str = "number-columns-repeated";
/// The attributes in which a cell stores the result of its formula.
const RESULT: [&str; 7] =
    ["value-type", "value", "string-value", "boolean-value", "date-value", "time-value", "currency"];
/// As many as LibreOffice has.
const MOST_COLUMNS: usize = 16_384;

/// One element can stand for several equal rows or cells.
struct Run<'a> {
    places: Range<usize>,
    element: Element<'a>,
}

pub(super) fn read(archive: &mut Archive<'_>, grid: &mut Grid) -> Result<(), Refusal> {
    if archive.text("META-INF/manifest.xml").is_ok_and(|manifest| manifest.contains("encryption-data")) {
        return Err(locked());
    }
    for table in elements(&archive.text(CONTENT)?, &["table"])? {
        for row in rows_of(&table)? {
            for cell in cells_of(&row.element)? {
                let text = text_of(&cell.element)?;
                // A sheet ends with a million empty rows, which are not worth a visit each.
                if text.is_empty() {
                    continue;
                }
                for line in row.places.clone() {
                    for column in cell.places.clone() {
                        grid.put(line, column, text.clone())?;
                    }
                }
            }
        }
        grid.end_sheet(name_of(&table));
    }
    Ok(())
}

fn name_of(table: &Element<'_>) -> String {
    table.attribute("name").unwrap_or_default()
}

fn rows_of<'a>(table: &Element<'a>) -> Result<Vec<Run<'a>>, Refusal> {
    Ok(runs(elements(table.inner, &["table-row"])?, 1, REPEATED_ROWS))
}

fn cells_of<'a>(row: &Element<'a>) -> Result<Vec<Run<'a>>, Refusal> {
    Ok(runs(elements(row.inner, &["table-cell", "covered-table-cell"])?, 0, REPEATED_COLUMNS))
}

fn runs<'a>(elements: Vec<Element<'a>>, first: usize, count_attribute: &str) -> Vec<Run<'a>> {
    let mut runs = Vec::new();
    let mut next = first;
    for element in elements {
        let count = element.attribute(count_attribute).and_then(|count| count.parse().ok()).unwrap_or(1).max(1);
        let Some(end) = next.checked_add(count) else { break };
        runs.push(Run { places: next..end, element });
        next = end;
    }
    runs
}

fn text_of(cell: &Element<'_>) -> Result<String, Refusal> {
    let mut paragraphs = Vec::new();
    // A comment has paragraphs too, which are not the cell's.
    for part in elements(cell.inner, &["annotation", "p"])? {
        if part.is("p") {
            paragraphs.push(part.text()?);
        }
    }
    let text = paragraphs.join("\n");
    let Some(number) = cell.attribute("value").and_then(|number| number.parse().ok()) else { return Ok(text) };
    let digits = if text.bytes().all(|byte| byte.is_ascii_digit()) { text.len().min(MOST_DIGITS) } else { 0 };
    Ok(shown(number, digits))
}

fn has_formula(cell: &Run<'_>) -> bool {
    cell.element.attribute("formula").is_some()
}

pub(super) fn formula_columns(bytes: &[u8], sheet: &str, lines: &BTreeSet<usize>) -> Result<BTreeSet<usize>, Refusal> {
    let xml = Archive::open(bytes)?.text(CONTENT)?;
    let mut columns = BTreeSet::new();
    for table in elements(&xml, &["table"])?.iter().filter(|table| name_of(table) == sheet) {
        for row in rows_of(table)?.into_iter().filter(|row| lines.range(row.places.clone()).next().is_some()) {
            for cell in cells_of(&row.element)?.into_iter().filter(has_formula) {
                columns.extend(cell.places.take_while(|&column| column < MOST_COLUMNS));
            }
        }
    }
    Ok(columns)
}

pub(super) fn change(bytes: &[u8], sheet: &str, changes: &Changes) -> Result<Vec<u8>, Refusal> {
    let mut archive = Archive::open(bytes)?;
    let xml = archive.text(CONTENT)?;
    let no_changes = Changes::default();
    let mut edits = Vec::new();
    for table in elements(&xml, &["table"])? {
        let changes = if name_of(&table) == sheet { changes } else { &no_changes };
        edits.push((table.span.clone(), table.rewritten(&[], "", &changed_table(&table, changes)?)));
    }
    archive.with(&BTreeMap::from([(CONTENT.to_owned(), spliced(&xml, edits))]))
}

fn changed_table(table: &Element<'_>, changes: &Changes) -> Result<String, Refusal> {
    let mut edits = Vec::new();
    for Run { places: lines, element: row } in rows_of(table)? {
        let cells = without_results(&row, &changes.unaffected_columns)?;
        let mut xml = String::new();
        if changes.cells.range(lines.clone()).next().is_none() {
            xml = row.rewritten(&[], "", &cells);
        } else {
            for line in lines {
                let changed = match changes.cells.get(&line) {
                    Some(values) => with_values(&cells, values)?,
                    None => cells.clone(),
                };
                xml += &row.rewritten(&[REPEATED_ROWS], "", &changed);
            }
        }
        edits.push((row.span, xml));
    }
    Ok(spliced(table.inner, edits))
}

/// A row's cells, without the stored results of their formulas.
fn without_results(row: &Element<'_>, kept_columns: &BTreeSet<usize>) -> Result<String, Refusal> {
    let mut edits = Vec::new();
    for Run { places, element: cell } in cells_of(row)?.into_iter().filter(has_formula) {
        if !kept_columns.contains(&places.start) {
            let parts = elements(cell.inner, &["annotation", "p"])?;
            let paragraphs = parts.into_iter().filter(|part| part.is("p"));
            let inner = spliced(cell.inner, paragraphs.map(|paragraph| (paragraph.span, String::new())));
            edits.push((cell.span.clone(), cell.rewritten(&RESULT, "", &inner)));
        }
    }
    Ok(spliced(row.inner, edits))
}

/// A row's `cells` with these `values`, by column.
fn with_values(cells: &str, values: &BTreeMap<usize, Cell>) -> Result<String, Refusal> {
    let mut cells = runs(elements(cells, &["table-cell", "covered-table-cell"])?, 0, REPEATED_COLUMNS);
    // A row may end before a column that changes.
    let width = cells.last().map_or(0, |cell| cell.places.end);
    if let Some((&last, _)) = values.range(width..).next_back() {
        let blank = elements("<table:table-cell/>", &["table-cell"])?.pop();
        cells.extend(blank.map(|element| Run { places: width..last + 1, element }));
    }
    let mut xml = String::new();
    for Run { places: columns, element: cell } in cells {
        let mut next = columns.start;
        for (&column, value) in values.range(columns.clone()) {
            xml += &repeated(&cell, column - next);
            xml += &new_cell(value, cell.attribute("style-name"));
            next = column + 1;
        }
        xml += &repeated(&cell, columns.end - next);
    }
    Ok(xml)
}

fn repeated(cell: &Element<'_>, count: usize) -> String {
    match count {
        0 => String::new(),
        1 => cell.rewritten(&[REPEATED_COLUMNS], "", cell.inner),
        _ => cell.rewritten(&[REPEATED_COLUMNS], &format!(" table:{REPEATED_COLUMNS}=\"{count}\""), cell.inner),
    }
}

fn new_cell(value: &Cell, style: Option<String>) -> String {
    let style = style.map(|name| format!(" table:style-name=\"{}\"", escape(name))).unwrap_or_default();
    let (kind, text) = match value {
        Cell::Number(number, _) => (format!("\"float\" office:value=\"{number}\""), number.to_string()),
        Cell::Text(text) => ("\"string\"".to_owned(), escape(text).into_owned()),
    };
    format!("<table:table-cell{style} office:value-type={kind}><text:p>{text}</text:p></table:table-cell>")
}
