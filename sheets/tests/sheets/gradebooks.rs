use std::io::{Cursor, Write};

use calamine::{Data, Reader};
use gnumber_protocol::{Refusal, answers::Marks};
use gnumber_sheets::{
    class_list::Picks,
    grades::{self, Scale},
    spreadsheet::{Cell, Format, write},
};
use rust_xlsxwriter::Formula;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::results::{SCALE, class, decoded, fill};

fn filled(gradebook: impl AsRef<[u8]>, column: &str) -> Result<Marks, Refusal> {
    grades::fill(gradebook.as_ref(), &Picks::default(), column, SCALE, &class())
}

fn filled_file(gradebook: impl AsRef<[u8]>) -> Vec<u8> {
    decoded(&filled(gradebook, "Cup").unwrap().file)
}

fn text(file: &Option<String>) -> String {
    String::from_utf8(decoded(file)).unwrap()
}

/// In these, `[before>after]` is all that changes.
const GRADEBOOKS: &[&str] = &[
    "Student,ID,SIS User ID,Final (4),Cup (5),Current Score\n  Points Possible,,,1,10,\n\"Li, Ada\",1,007,3,[2>10],7\n\"Student, Test\",9,,,,\n",
    "Student,ID,SIS User ID,Cup 2 (4),[>Cup,]Current Score\r\n,,,Manual Posting,[>,]\r\n  Points Possible,,,1,[>10,](read only)\r\n\"Ho, Di\",1,,3,[>8.67,]7\r\n",
    "\"First name\",Surname,\"ID number\",\"Quiz: Cup (Real)\",\"Quiz: Cup (Feedback)\"\nCy,Ng,009,[->8.67],\"one\ntwo, \"\"x\"\"\"\nFay,Ek,,[->0],\n",
    "Prénom;\"Nom de famille\";\"Devoir\u{a0}: Cup (Brut)\";Total\nCy;Ng;[->8,67];7,50\nZoé;Ut;-;-",
    "\u{feff}OrgDefinedId,Cup Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\r\n#008,[>10],#\r\n",
    "OrgDefinedId,[>Cup Points Grade,]End-of-Line Indicator\n#008,[>10,]#\n#555,[>,]#\n",
    "\"Username\"\t\"Student ID\"\t\"Availability\"[>\t\"Cup\"]\r\"eoz\"\t\"011\"\t\"Yes\"[>\t\"6\"]\r",
    "Week 1\n\nname, id, cup, remark\nAda Li, 007[>,10]\n\nTotal: 1\n",
    "name[>,Cup]\nAda Li[>,10]\n",
    "Vorname,Nachname,Institution,Abteilung,Aufgabe: Test (Punkte),[>Cup,]Kurs gesamt (Punkte)\nCy,Ng,,,2.50,[>8.67,]2.50\n",
    "First name,Surname,Assignment: Cup,Course total\nCy,Ng,[->8.67],-\n",
    "Student ID,Name,Section,Cup\n007,Ada Li,Lecture,[>10]\n009,Cy Ng,Lecture,[>8.67]\n007,\"Li, Ada\",Lab,[>10]\n",
    "ID,Name,Coursework,,\n,,Quiz,Cup,\n007,Ada Li,7,[>10],ill in week 4\n",
    ",,Cup\nID,Name,\n007,Ada Li,[>10]\n",
    "name;cup\nCy Ng;[>8,67]\n",
    "Name,Quiz[>,Cup]\nMax points,5[>,10]\nAda Li,4[>,10]\n",
];

fn before_and_after(gradebook: &str) -> (String, String) {
    let mut before = String::new();
    let mut after = String::new();
    for (index, part) in gradebook.split(['[', ']']).enumerate() {
        let is_change = index % 2 == 1;
        let (old, new) = part.rsplit_once('>').filter(|_| is_change).unwrap_or((part, part));
        before += old;
        after += new;
    }
    (before, after)
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn only_the_marks_change_in_a_gradebook() {
    for gradebook in GRADEBOOKS {
        let (before, after) = before_and_after(gradebook);
        assert_eq!(filled(&before, "Cup").map(|marks| text(&marks.file)), Ok(after.clone()));
        assert_eq!(filled_file(utf16(&before)), utf16(&after), "{before}");
    }
    let western = b"name,Cup [Total Pts: 10 Score] |77\nJos\xe9 M\xfcller,\nAda Li,";
    assert_eq!(filled_file(western), [&western[..], b"10"].concat());
}

#[test]
fn whoever_is_unmatched_is_listed_and_left() {
    let marks = filled("name,id,Cup\nA. Li,007,1\nBob Wu,555,2\nDi Ho,,3\nDi Ho,,4\nFay Ek,009,5\n", "Cup").unwrap();
    assert_eq!(text(&marks.file), "name,id,Cup\nA. Li,007,10\nBob Wu,555,2\nDi Ho,,3\nDi Ho,,4\nFay Ek,009,5\n");
    assert_eq!((&*marks.marks[0].before, &*marks.marks[0].matched_by), ("1", "number"));
    assert_eq!(Vec::from_iter(marks.only_in_gradebook.iter().map(|student| student.row)), [3, 4, 5, 6]);
    assert_eq!(Vec::from_iter(marks.not_in_gradebook.iter().map(|it| &*it.student.name)), ["owls", "c", "d", "e", "f"]);
    assert!(marks.notes.concat().contains("Row 6 has one student's name, and the number or login of \"Cy Ng\""));
}

#[test]
fn an_excuse_or_a_remark_is_never_overwritten() {
    let marks = filled("id,Cup\n007,Needs Grading\n008,Exempt\n009,ill\n011,N/A\n012,EX\n012,\n", "Cup").unwrap();
    assert_eq!(text(&marks.file), "id,Cup\n007,10\n008,Exempt\n009,ill\n011,N/A\n012,EX\n012,\n");
    assert_eq!(Vec::from_iter(marks.unmarked.iter().filter_map(|student| student.row)), [3, 4, 5, 6, 7]);
    assert_eq!(marks.unmarked[1].reason, "the cell says \"ill\"; empty it to give the mark 8.67");
    assert_eq!(filled("id,Cup\n012,EX\n", "Cup").unwrap().unmarked[0].reason, "excused in the gradebook (\"EX\")");
}

#[test]
fn the_points_are_those_that_the_column_states() {
    let unstated = Scale { points: None, ..SCALE };
    for gradebook in [
        "Student,ID,SIS User ID,Cup (5)\n  Points Possible,,,100.00\n\"Li, Ada\",1,007,",
        "Student;ID;SIS User ID;Cup (5)\n;;;Manual Posting\n  Points Possible;;;100,00\nAda Li;1;007;",
        "Student,ID,SIS User ID,Cup (5)\n  Mögliche Punkte,,,100\nAda Li,1,007,",
        "Cup,Name\n100,Max points\n,Ada Li",
        "OrgDefinedId,Cup Points Grade <Numeric MaxPoints:100 Weight:10>,End-of-Line Indicator\n#007,,#",
        "Username,Student ID,Availability,Cup [Total Pts: 100 Score] |53\nali,007,Yes,",
        "id,Cup [Total Pts: up to 100 Score] |53\n007,",
        "id,Cup [Gesamtpunktzahl: 100 Punktzahl] |53\n007,",
        "id,Cup,Maximum Grade\n007,,100.00",
        "id,Cup (100 points)\n007,",
        "id,Cup (max. 100)\n007,",
        "id,Cup/100\n007,",
        "id,Cup out of 100\n007,",
        "id,Cup\n,100 pts\n007,",
        "id,Cup\nOut of:,100\n007,",
    ] {
        assert_eq!(fill(gradebook, unstated, &class()).map(|it| it.marks[0].mark), Ok(100.0), "{gradebook}");
        let refusal = filled(gradebook, "Cup").unwrap_err();
        assert!(refusal.is("other_points") && refusal.message.contains("worth 100 points, not 10"), "{refusal}");
    }
    let extra_credit = "Student,ID,SIS User ID,Cup (5)\nPoints Possible,,,0\nAda Li,1,007,";
    for gradebook in ["id,Cup (100)\n007,", "id\n007", extra_credit] {
        assert!(fill(gradebook, unstated, &class()).unwrap_err().is("no_points"), "{gradebook}");
        assert_eq!(filled(gradebook, "Cup").unwrap().points, 10.0);
    }
    assert_eq!(filled("id,Lab 3/12\n007,", "Lab 3/12").unwrap().points, 10.0);
}

const CANVAS: &str =
    "Student,ID,SIS User ID,Integration ID,Section,Final Score (8),Final (9),Labs Current Score,Standing
Points Possible,,,,,10,10,(read only),(read only)
Ada Li,1,007,,,,,,";
const MOODLE: &str = "ID number,Institution,Department,Quiz: Cup (Percentage),Labs total (Real),Course total (Real)
007,,,-,-,-";

#[test]
fn a_column_that_is_unclear_or_no_assignment_is_refused() {
    for (gradebook, column, expected) in [
        ("id,Cup (1),Cup (2)\n007,,", "Cup", "Columns 2 (\"Cup (1)\") and 3"),
        ("id,Cup (20%)\n007,", "Cup", "Column 2 (\"Cup (20%)\") may be the one"),
        ("id,Compito: Bot-cup (Reale)\n007,", "Bot cup", "may be the one"),
        ("id,name\n007,Ada", "Name", "Column 2 (\"name\") says who"),
        ("id,Major\n007,Law", "Major", "holds text"),
        ("id,Total\n007,70", "total", "is a total"),
        ("id,Weighted Total [Total Pts: up to 0 Percentage] |7\n007,", "Weighted Total", "is a total"),
        ("id,Cup [Total Pts: 10 Letter] |7\n007,", "Cup", "does not show points"),
        ("id,Cup Text Grade <Text>\n007,", "Cup", "does not show points"),
        ("id,Calculated Final Grade Numerator\n007,", "Calculated Final Grade Numerator", "is a total"),
        (CANVAS, "Section", "is no assignment"),
        (CANVAS, "Integration ID", "is no assignment"),
        (CANVAS, "Labs Current Score", "taken for a total by Canvas"),
        (CANVAS, "Final Score", "taken for a total by Canvas"),
        (CANVAS, "Cup Final Points", "taken for a total by Canvas"),
        (CANVAS, "Standing", "is read only"),
        (MOODLE, "Department", "is no assignment"),
        (MOODLE, "Cup", "does not show points"),
        (MOODLE, "Labs total", "is a total"),
        (MOODLE, "Course total", "is a total"),
        ("id\n007", "=1+1", "A spreadsheet would take"),
        ("id\n007", " ", "needs a heading"),
    ] {
        let refusal = filled(gradebook, column).unwrap_err();
        assert!(refusal.message.contains(expected), "{column}: {refusal}");
        assert_eq!(refusal.field.as_deref(), Some("column"));
    }
    for column in ["Final", "Cup final score"] {
        assert_eq!(filled(CANVAS, column).unwrap().marks.len(), 1);
    }
    assert_eq!(text(&filled("Name,Bot\nAda Li,3", "Bot").unwrap().file), "Name,Bot\nAda Li,10");
}

#[test]
fn a_gradebook_that_cannot_be_filled_safely_is_refused() {
    for (gradebook, expected) in [
        ("id,a,Cup\n007,\"x\"y\",\n009,z\",", "The mark for row"),
        ("id\n555", "Nobody in this gradebook matches"),
        ("007,Ada", "The gradebook has no header"),
    ] {
        let message = filled(gradebook, "Cup").unwrap_err().message;
        assert!(message.starts_with(expected), "{message}");
    }
}

/// The cells of each row have "|" between them.
fn workbook(rows: &[&str]) -> Vec<u8> {
    write(Format::Xlsx, &Vec::from_iter(rows.iter().map(|row| row.split('|').map(Cell::text).collect()))).unwrap()
}

/// A sheet's stored values, as another program reads them.
fn stored_values(workbook: &[u8], sheet: usize) -> Vec<String> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(workbook)).unwrap();
    let values = book.worksheet_range_at(sheet).unwrap().unwrap();
    values.rows().map(|row| Vec::from_iter(row.iter().map(Data::to_string)).join("|")).collect()
}

fn part_of(workbook: &[u8], path: &str) -> String {
    std::io::read_to_string(ZipArchive::new(Cursor::new(workbook)).unwrap().by_name(path).unwrap()).unwrap()
}

#[test]
fn a_new_column_in_a_workbook_overwrites_and_moves_nothing_but_the_marker() {
    let brightspace = workbook(&["OrgDefinedId|End-of-Line Indicator", "#007|#", "#555|#"]);
    let expected = ["OrgDefinedId|Cup Points Grade|End-of-Line Indicator", "#007|10|#", "#555||#"];
    assert_eq!(stored_values(&filled_file(brightspace), 0), expected);

    let moodle = workbook(&["ID number|Course total (Real)", "007|14.5"]);
    assert_eq!(stored_values(&filled_file(moodle), 0), ["ID number|Course total (Real)|Cup", "007|14.5|10"]);

    let with_remark = workbook(&["ID|Name", "007|Ada Li|ill in week 4"]);
    assert_eq!(stored_values(&filled_file(with_remark), 0), ["ID|Name||Cup", "007|Ada Li|ill in week 4|10"]);
}

#[test]
fn a_platforms_workbook_comes_back_as_csv_too() {
    let marks =
        filled(workbook(&["Week 9", "ID number|Remark|Quiz: Cup (Real)|Course total (Real)", "007|=1+1|-|-"]), "Cup");
    let marks = marks.unwrap();
    assert_eq!(marks.platform.as_deref(), Some("Moodle"));
    assert_eq!(text(&marks.csv), "\u{feff}ID number,Remark,Quiz: Cup (Real),Course total (Real)\r\n007,'=1+1,10,-\r\n");

    let old = filled(include_bytes!("../workbooks/class.xls"), "Cup").unwrap();
    assert_eq!(old.file, None);
    assert_eq!(text(&old.csv), "\u{feff},Name,Student ID,Cup\r\n,Zoë Li,007,10\r\n,李雷,20230008,\r\n");
}

#[test]
fn no_formula_of_an_excel_workbook_keeps_its_old_result() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Name", "Exam", "Cup", "Total"]).unwrap().write(1, 1, 70).unwrap();
    sheet.write_formula(1, 0, Formula::new("=\"Ada Li\"").set_result("Ada Li")).unwrap();
    sheet.write_formula(1, 3, Formula::new("=B2+C2").set_result("70")).unwrap();
    let summary = book.add_worksheet().write(0, 0, "Passed").unwrap();
    summary.write_formula(0, 1, Formula::new("=IF(Sheet1!D2>75,\"yes\",\"no\")").set_result("no")).unwrap();
    let gradebook = book.save_to_buffer().unwrap();

    let marks = filled(&gradebook, "Cup").unwrap();
    let file = decoded(&marks.file);
    assert_eq!(stored_values(&file, 0)[1], "Ada Li|70|10|");
    assert_eq!(stored_values(&file, 1), ["Passed"]);
    assert!(part_of(&file, "xl/worksheets/sheet1.xml").contains("<f>B2+C2</f></c>"));
    assert_eq!(part_of(&file, "xl/workbook.xml").matches("fullCalcOnLoad=\"1\"").count(), 1);
    assert_eq!(text(&marks.csv), "\u{feff}Name,Exam,Cup\r\nAda Li,70,10\r\n");
    assert!(
        filled(&gradebook, "Bot").unwrap().notes.concat().contains("Add the new column to the formula in column 4")
    );
}

#[test]
fn no_formula_of_an_opendocument_workbook_keeps_its_old_result() {
    let cell =
        |text| format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#);
    let sum = r#"<table:table-cell table:formula="of:=[.B2]+70" office:value-type="float" office:value="70"><text:p>70</text:p></table:table-cell>"#;
    let header = ["ID", "Cup", "So far"].map(cell).concat();
    let ada = ["007", "-"].map(cell).concat();
    let rows = format!("<table:table-row>{header}</table:table-row><table:table-row>{ada}{sum}</table:table-row>");
    let content = format!(
        r#"<office:document-content><table:table table:name="A">{rows}</table:table></office:document-content>"#
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let gradebook = zip.finish().unwrap().into_inner();

    let content = part_of(&filled_file(&gradebook), "content.xml");
    let expected =
        r#"<text:p>10</text:p></table:table-cell><table:table-cell table:formula="of:=[.B2]+70"></table:table-cell>"#;
    assert!(content.contains(expected), "{content}");
    assert!(filled(&gradebook, "So far").unwrap_err().message.contains("holds formulas"));
}
