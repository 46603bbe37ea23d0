use std::io::{Cursor, Write};

use calamine::{Data, Reader};
use gnumber_protocol::ErrorCode;
use rust_xlsxwriter::Format as Style;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

/// Each sheet's name, and then its rows as "number:cell|cell".
fn read(bytes: &[u8]) -> Vec<String> {
    let sheets = Workbook::read(bytes).unwrap().unwrap().1.into_iter();
    let row = |row: gnumber_engine::record::Row| format!("{}:{}", row.line, row.cells.join("|"));
    sheets.flat_map(|sheet| std::iter::once(sheet.name).chain(sheet.rows.into_iter().map(row))).collect()
}

/// The first sheet's values, as calamine reads them.
fn values(bytes: &[u8]) -> calamine::Range<Data> {
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).unwrap().worksheet_range_at(0).unwrap().unwrap()
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods(rows: &str, manifest: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><table:table table:name="A &amp; B">{rows}</table:table></office:document-content>"#
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", kind), ("content.xml", &content), ("META-INF/manifest.xml", manifest)])
}

fn changes(cells: impl IntoIterator<Item = (usize, usize, Cell)>) -> Changes {
    let mut changes = Changes::default();
    for (line, column, cell) in cells {
        changes.set(line, column, cell);
    }
    changes
}

#[test]
fn an_excel_workbook_reads_as_it_is_shown_and_changes_only_where_asked() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().set_name("R&D").unwrap();
    sheet.write(1, 1, "007").unwrap().write(1, 3, 20_230_001).unwrap().write(1, 4, 2.023_123_456_789e17).unwrap();
    sheet.write_with_format(2, 0, 731, &Style::new().set_num_format("00000")).unwrap();
    sheet.write_formula(2, 2, rust_xlsxwriter::Formula::new("=A3*2").set_result("1462")).unwrap();
    book.add_worksheet().set_hidden(true).write(0, 0, "hidden").unwrap();
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(read(&bytes), ["R&D", "2:|007||20230001|2.023123456789E+17", "3:00731||1462"]);

    let marks = changes([(2, 0, Cell::text("<&>")), (2, 3, Cell::Number(7.5, 2)), (3, 27, Cell::Number(1.0, 2))]);
    let changed = Workbook::Xlsx.change(&bytes, "R&D", &marks).unwrap().unwrap();
    assert_eq!(read(&changed)[1..], ["2:<&>|007||7.5|2.023123456789E+17", &format!("3:00731{}1", "|".repeat(27))]);
    assert_eq!(values(&changed).get_value((1, 3)), Some(&Data::Float(7.5)));
    assert_eq!(Workbook::Xlsx.formula_columns(&bytes, "R&D", &[2, 3].into()), Ok([2].into()));
}

#[test]
fn an_opendocument_workbook_reads_and_changes_through_its_repeated_cells() {
    let rows = r#"<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row><table:table-row><table:table-cell office:value-type="float" office:value="731"><text:p>00731</text:p></table:table-cell><table:table-cell office:value-type="string"><office:annotation><text:p>late</text:p></office:annotation><text:p>A&amp;<text:s/><text:span>Li</text:span></text:p></table:table-cell><table:table-cell office:value-type="string" table:number-columns-repeated="3"><text:p>-</text:p></table:table-cell></table:table-row><table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    let bytes = ods(rows, "");
    assert_eq!(read(&bytes), ["A & B", "3:00731|A& Li|-|-|-"]);
    let marks = changes([(3, 3, Cell::Number(7.5, 2)), (3, 6, Cell::text("<new>"))]);
    let changed = Workbook::Ods.change(&bytes, "A & B", &marks).unwrap().unwrap();
    assert_eq!(read(&changed), ["A & B", "3:00731|A& Li|-|7.5|-||<new>"]);
    assert_eq!(values(&changed).get_value((2, 3)), Some(&Data::Float(7.5)));
}

#[test]
fn an_old_excel_workbook_reads_and_cannot_be_changed() {
    let bytes = include_bytes!("../../tests/workbooks/class.xls");
    assert_eq!(read(bytes), ["Class", "2:|Name|Student ID", "3:|Zoë Li|007", "4:|李雷|20230008"]);
    assert_eq!(Workbook::Xls.change(bytes, "Class", &Changes::default()), Ok(None));
    for end in (8..bytes.len()).step_by(257) {
        assert!(!matches!(Workbook::read(&bytes[..end]), Ok(None)), "cut at {end}");
    }
}

#[test]
fn a_workbook_that_is_huge_locked_or_something_else_is_refused() {
    let endless = r#"<table:table-row table:number-rows-repeated="999999999"><table:table-cell table:number-columns-repeated="999999999"><text:p>x</text:p></table:table-cell></table:table-row>"#;
    let far_right = r#"<table:table-row><table:table-cell table:number-columns-repeated="999999999"/><table:table-cell><text:p>x</text:p></table:table-cell></table:table-row>"#;
    for rows in [endless, far_right] {
        assert_eq!(Workbook::read(&ods(rows, "")).unwrap_err().code, ErrorCode::TooLarge);
    }
    let message = |bytes: &[u8]| Workbook::read(bytes).unwrap_err().message;
    assert!(message(&ods("", "<manifest:encryption-data/>")).contains("password"));
    assert!(message(&zipped(&[("word/document.xml", "<p/>")])).contains("no spreadsheet"));
    assert!(message(&ods("<table:table-row>", "")).contains("damaged"));
}

#[test]
fn a_new_workbook_has_numbers_as_numbers_and_text_as_text() {
    let row = vec![Cell::text("007"), Cell::text("=1+1"), Cell::Number(200.0 / 3.0, 2)];
    let written = values(&write(Format::Xlsx, &[vec![Cell::text("id")], row]).unwrap());
    let expected = [Data::String("007".into()), Data::String("=1+1".into()), Data::Float(66.67)];
    assert_eq!(written.rows().nth(1).unwrap(), expected);
}
