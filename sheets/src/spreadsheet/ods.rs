//! OpenDocument workbooks.
//!
//! calamine does not read these for us: it drops the zeros of a number shown as 00731, and one cell far from the
//! others makes it fill gigabytes.

use std::{collections::BTreeMap, ops::Range};

use gnumber_protocol::Refusal;
use quick_xml::escape::escape;

use super::{
    archive::Archive,
    grid::{Cell, Changes, Grid, holds_formula, locked, shown, unreadable},
    xml::{Element, elements, spliced},
};

const CONTENT: &str = "content.xml";
const REPEATED_COLUMNS: &str = "number-columns-repeated";

pub(super) fn read(archive: &mut Archive<'_>, grid: &mut Grid) -> Result<(), Refusal> {
    if archive.text("META-INF/manifest.xml").is_ok_and(|manifest| manifest.contains("encryption-data")) {
        return Err(locked());
    }
    for table in elements(&archive.text(CONTENT)?, &["table"])? {
        for (lines, row) in rows_of(&table)? {
            for (columns, cell) in cells_of(&row)? {
                let text = text_of(&cell)?;
                for line in lines.clone().take_while(|_| !text.is_empty()) {
                    columns.clone().try_for_each(|column| grid.put(line, column, text.clone()))?;
                }
            }
        }
        grid.end_sheet(table.attribute("name").unwrap_or_default());
    }
    Ok(())
}

/// One element can stand for a run of equal rows or cells.
type Runs<'a> = Vec<(Range<usize>, Element<'a>)>;

fn runs<'a>(elements: Vec<Element<'a>>, mut next: usize, repeated: &str) -> Runs<'a> {
    let with_run = |element: Element<'a>| {
        let count = element.attribute(repeated).and_then(|count| count.parse().ok()).unwrap_or(1).max(1);
        let run = next..next.saturating_add(count);
        next = run.end;
        (run, element)
    };
    elements.into_iter().map(with_run).filter(|(run, _)| !run.is_empty()).collect()
}

fn rows_of<'a>(table: &Element<'a>) -> Result<Runs<'a>, Refusal> {
    Ok(runs(elements(table.inner, &["table-row"])?, 1, "number-rows-repeated"))
}

fn cells_of<'a>(row: &Element<'a>) -> Result<Runs<'a>, Refusal> {
    Ok(runs(elements(row.inner, &["table-cell", "covered-table-cell"])?, 0, REPEATED_COLUMNS))
}

fn text_of(cell: &Element<'_>) -> Result<String, Refusal> {
    let parts = elements(cell.inner, &["annotation", "p"])?;
    let text = parts.iter().filter(|part| part.is("p")).map(Element::text).collect::<Result<Vec<_>, _>>()?.join("\n");
    let digits = if text.bytes().all(|byte| byte.is_ascii_digit()) { text.len().min(30) } else { 0 };
    Ok(cell.attribute("value").and_then(|number| number.parse().ok()).map_or(text, |number| shown(number, digits)))
}

/// The workbook with these cells of one sheet changed, and all else as it was.
pub(super) fn change(bytes: &[u8], sheet: &str, changes: &Changes) -> Result<Vec<u8>, Refusal> {
    let mut archive = Archive::open(bytes)?;
    let xml = archive.text(CONTENT)?;
    let table = elements(&xml, &["table"])?.into_iter().find(|it| it.attribute("name").unwrap_or_default() == sheet);
    let table = table.ok_or_else(|| unreadable(()))?;
    let mut parts = Vec::new();
    for (lines, row) in rows_of(&table)? {
        if changes.range(lines.clone()).next().is_some() {
            let copy = |line| Ok(row.rewritten("number-rows-repeated", "", &changed_row(&row, line, changes)?));
            parts.push((row.span.clone(), lines.map(copy).collect::<Result<_, Refusal>>()?));
        }
    }
    let changed = table.rewritten("", "", &spliced(table.inner, parts));
    archive.with(CONTENT, &spliced(&xml, [(table.span, changed)]))
}

fn changed_row(row: &Element<'_>, line: usize, changes: &Changes) -> Result<String, Refusal> {
    let unchanged = BTreeMap::new();
    let values = changes.get(&line).unwrap_or(&unchanged);
    let mut cells = cells_of(row)?;
    // A row may end before a column that changes.
    let (end, last) = (cells.last().map_or(0, |(run, _)| run.end), values.keys().next_back().map_or(0, |at| at + 1));
    cells.extend(elements("<table:table-cell/>", &["table-cell"])?.pop().map(|blank| (end..last.max(end), blank)));

    let mut out = String::new();
    for (columns, cell) in cells {
        let repeated = |count: usize| match count {
            0 => String::new(),
            1 => cell.rewritten(REPEATED_COLUMNS, "", cell.inner),
            _ => cell.rewritten(REPEATED_COLUMNS, &format!(" table:{REPEATED_COLUMNS}=\"{count}\""), cell.inner),
        };
        let mut next = columns.start;
        for (&column, value) in values.range(columns.clone()) {
            if cell.attribute("formula").is_some() {
                return Err(holds_formula(line));
            }
            out.extend([repeated(column - next), new_cell(value, cell.attribute("style-name"))]);
            next = column + 1;
        }
        out.push_str(&repeated(columns.end - next));
    }
    Ok(out)
}

fn new_cell(value: &Cell, style: Option<String>) -> String {
    let style = style.map(|name| format!(" table:style-name=\"{}\"", escape(name))).unwrap_or_default();
    let (kind, text) = match value {
        Cell::Number(number, _) => (format!("\"float\" office:value=\"{number}\""), number.to_string()),
        Cell::Text(text) => ("\"string\"".to_owned(), escape(text).into_owned()),
    };
    format!("<table:table-cell{style} office:value-type={kind}><text:p>{text}</text:p></table:table-cell>")
}
