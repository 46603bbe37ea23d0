use gnumber_protocol::Name;
use proptest::{collection::vec, prelude::*, sample::select};

use super::list::*;
use crate::model::Identity;

/// Each student as "display name|real name|student number".
fn import(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let students = read(bytes.as_ref()).and_then(|list| check_new(&list.students, &[]).map(|()| list.students));
    let describe = |student: Student| {
        let Identity { real_name, student_id } = student.identity;
        [student.name.map(|name| name.to_string()), real_name, student_id].map(Option::unwrap_or_default).join("|")
    };
    Ok(students.map_err(|refusal| refusal.message)?.into_iter().map(describe).collect())
}

#[test]
fn the_same_class_reads_alike_however_it_was_saved() {
    for list in [
        "name,student id\nAda Lovelace,007\n李雷,202312345678901234\n",
        "\u{feff}STUDENT_NO;Full Name;\r\n\r\n007; Ada  Lovelace ;\r\n;;\r\n202312345678901234;李雷;",
        "sep=;\nWeek 1, group B\n\nCourse:;CS 101\nName;Student #\nAda Lovelace;'007\n李雷;=\"202312345678901234\"\nTotal;2",
        "2024 学生名单,,\n序号,学号（必填）,姓　名,班级\n1,007,Ada Lovelace,1班\n2,202312345678901234,李雷,1班\n3,,,\n",
        ",姓名 Name,学号\n,Name,Student ID\n,Ada Lovelace,007\n,姓名 Name,学号\n,李雷,202312345678901234",
        "First name\tSurname\tID number\tEmail address\nAda\tLovelace\t007\ta@example.org\n雷\t李\t202312345678901234\t",
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#007,#a,Lovelace,Ada,#\n#202312345678901234,#b,李,雷,#",
        "Student,ID,SIS User ID,Quiz\n,,,Manual Posting\n    Points Possible,,,10\nAda Lovelace,1,007,3\n李雷,2,202312345678901234,\n\"Student, Test\",3,,",
        "学号，姓名\n007，Ada Lovelace\n202312345678901234，李雷",
        "备注,学号,姓名\n重修，补考,007,Ada Lovelace\n,202312345678901234,李雷",
        "No.,Number,Name\n1,007,Ada Lovelace\n2,202312345678901234,李雷",
        "学号 姓名\n007 Ada Lovelace\n202312345678901234 李雷",
        "Student id     Name\n007            Ada Lovelace\n202312345678901234  李雷",
        "007,Ada Lovelace\n202312345678901234,李雷",
        "\u{202a}Ada Lovelace\t007\n李雷\t202312345678901234",
    ] {
        let expected = ["|Ada Lovelace|007", "|李雷|202312345678901234"].map(String::from).to_vec();
        assert_eq!(import(list), Ok(expected.clone()), "{list}");
        assert_eq!(
            import("\u{feff}".encode_utf16().chain(list.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
            Ok(expected),
            "{list}"
        );
    }
    assert_eq!(import(b"\xd0\xd5\xc3\xfb,\xd1\xa7\xba\xc5\r\n\xc0\xee\xc0\xd7,01").unwrap(), ["|李雷|01"], "GBK");
}

#[test]
fn one_name_a_line_is_real_names() {
    for list in [
        "Ada\nBob Li",
        "Ada,,\n\nBob Li,,\n",
        "Week 1\nName\nAda\nBob Li",
        "Students\nName\nAda\nBob Li",
        "1. Ada\n2. Bob Li",
        "Pupil\nAda\nBob Li",
        "Full names\nAda\nBob Li",
        "Game theory\nName\nAda\nBob Li",
    ] {
        assert_eq!(import(list).unwrap(), ["|Ada|", "|Bob Li|"], "{list}");
    }
    for list in ["Lovelace, Ada\nLi, Bob", "name\nLovelace, Ada\nLi, Bob", "\"Lovelace, Ada\"\n\"Li, Bob\""] {
        assert_eq!(import(list).unwrap(), ["|Lovelace, Ada|", "|Li, Bob|"], "{list}");
    }
    assert_eq!(import("Nick\nAda").unwrap(), ["|Nick|", "|Ada|"]);
    assert_eq!(import("0071\n0072").unwrap(), ["||0071", "||0072"]);
    assert_eq!(import("0071 Ada\n0072 Bob").unwrap(), ["|Ada|0071", "|Bob|0072"]);
}

/// `expected` has the students with " / " between them.
fn assert_reads(lists: &[&str], expected: &str) {
    for list in lists {
        assert_eq!(import(list).map(|students| students.join(" / ")).as_deref(), Ok(expected), "{list}");
    }
}

#[test]
fn a_row_counter_is_no_student_number() {
    assert_reads(
        &["1,Ada\n2,Bob", "Ada\t1\nBob\t2", "Student,Name\n1,Ada\n2,Bob", "No,Name\n1,Ada\n2,Bob"],
        "|Ada| / |Bob|",
    );
    assert_reads(&["1,Ada\n3,Bob"], "|Ada|1 / |Bob|3");
    assert_reads(&["1,007,Ada\n2,008,Bob"], "|Ada|007 / |Bob|008");
}

#[test]
fn names_and_numbers_are_found_under_other_headings() {
    for heading in ["\"Name (Last, First)\"", "Learner", "Teilnehmer"] {
        assert_reads(&[&format!("Student ID,{heading},Major\n007,Ada,Law\n008,Bob,Law")], "|Ada|007 / |Bob|008");
    }
    for heading in ["Matric Number", "Student Code", "Student", "Campus ID"] {
        let lists = [
            format!("{heading},Name\n007,Ada\n008,Bob"),
            format!("Name,Email,{heading}\nAda,a@x.edu,007\nBob,b@x.edu,008"),
        ];
        assert_reads(&lists.each_ref().map(String::as_str), "|Ada|007 / |Bob|008");
    }
    let others = ["Name,Phone number\nAda,5550101\nBob,5550102", "Name,Course code\nAda,101\nBob,101"];
    assert_reads(&others, "|Ada| / |Bob|");
    assert_reads(&["Student ID,Grade\n007,A\n008,B", "SID\n007\n008"], "||007 / ||008");
}

#[test]
fn totals_and_subheads_get_no_seat() {
    for aside in ["Total: 2 students,", "2 students", "共2人", "合计,2人", "Group A,", "第二组", "Date,2024-09-01"]
    {
        let lists = [format!("Name,ID\nAda,007\n{aside}\nBob,008"), format!("Name,ID\nAda,007\nBob,008\n{aside}")];
        assert_reads(&lists.each_ref().map(String::as_str), "|Ada|007 / |Bob|008");
    }
    assert_reads(
        &["学号,姓名\n007,Ada\n合计,1人", "Group 1\n007,Ada\n共1人", "Group,Name,ID\nGroup A,Ada,007"],
        "|Ada|007",
    );
    assert_reads(&["Group A\nAda\nGroup B\nBob\nTotal: 2"], "|Ada| / |Bob|");
}

#[test]
fn a_student_may_be_called_like_a_heading_or_a_label() {
    assert_reads(&["Name,ID\nAda,1\nDate,2"], "|Ada|1 / |Date|2");
    assert_reads(&["Sid\nAda\nBob"], "|Sid| / |Ada| / |Bob|");
    assert_reads(&["Sid,007\nAda,008"], "|Sid|007 / |Ada|008");
    assert_reads(&["name\nGroup 1\nGroup 2"], "|Group 1| / |Group 2|");
    assert_reads(&["name\nStudent 1\nTotal Recall"], "|Student 1| / |Total Recall|");
}

#[test]
fn a_line_may_hold_more_than_one_name() {
    let lists = ["张三、李四、王五", "姓名\n张三、李四、\n王五", "张三 李四 王五", "1、张三\n2、李四\n3、王五"];
    assert_reads(&lists, "|张三| / |李四| / |王五|");
    for list in ["Ada Li, ada@x.edu\nBob, b@x.edu", "Ada Li <ada@x.edu>\nBob b@x.edu"] {
        assert_reads(&[list], "|Ada Li|ada@x.edu / |Bob|b@x.edu");
    }
    let lists = ["Ada Li 20230001\n李雷20230002", "20230001 Ada Li\n20230002李雷"];
    assert_reads(&lists, "|Ada Li|20230001 / |李雷|20230002");
}

#[test]
fn a_space_may_stand_before_a_quoted_cell() {
    let lists = ["name, id\n\"Li, Ada\", \"007\"", "id, name\n007, \"Li, Ada\"", "\"Li, Ada\"; \"007\""];
    assert_reads(&lists, "|Li, Ada|007");
}

#[test]
fn what_was_guessed_or_skipped_is_noted() {
    let notes = |list: &[u8]| read(list).unwrap().notes.join("\n");
    assert_eq!(notes("name,id,remark\nZoë,7,late".as_bytes()), "");
    assert_eq!(
        notes(b"Week 1\nName,ID\nGroup A,\nAda,7\nDate,\nTotal,1"),
        "Skipped as not students: row 1 (\"Week 1\"), row 3 (\"Group A\"), row 5 (\"Date\"), row 6 (\"Total 1\")."
    );
    assert_eq!(notes(b"id,Nome\n7,Ada"), "Column 2 (\"Nome\") was read as the real names.");
    assert!(notes(b"name,Legi\nAda,20231").starts_with("Column 2 (\"Legi\") was not read."));
    assert!(notes(b"name\n\xb1\xe8\xb9\xce\xbc\xf6\n\xb9\xda\xc1\xf6\xbf\xb5").contains("read as EUC-KR"));
}

#[test]
fn only_a_column_that_says_so_is_public() {
    assert_eq!(import("Name,Nickname\nAda,=1+1\nBob,").unwrap(), ["=1+1|Ada|", "|Bob|"]);
    assert_eq!(import("name,real_name,student_id\nowl,Ada,1").unwrap(), ["owl|Ada|1"]);
    assert_eq!(import("Team\nowls\nbats").unwrap(), ["owls||", "bats||"]);
    assert_eq!(import("Name,Team,Username\nAda,owls,al1\nBob,owls,bl2").unwrap(), ["|Ada|al1", "|Bob|bl2"]);
}

#[test]
fn a_lone_first_or_last_name_column_completes_the_name_column() {
    for list in ["Name,Surname\nAda,Li", "Name;Vorname\nLi;Ada", "Name,First name\nAda Li,Ada"] {
        assert_eq!(import(list).unwrap(), ["|Ada Li|"], "{list}");
    }
}

#[test]
fn namesakes_need_student_numbers() {
    assert_eq!(import("姓名,学号\n王伟,1\n王伟,2").unwrap().len(), 2);
    assert!(import("王伟\n李雷\n王伟").unwrap_err().starts_with("Row 3: the name \"王伟\" is in row 1 too"));
}

#[test]
fn what_is_ambiguous_is_refused_with_its_row() {
    for (list, expected) in [
        ("name,id\nAda,1\n\nBob,1", "Row 4: the student number \"1\" is in row 2 too"),
        ("nickname\nowl\nOWL", "Row 3: the display name \"OWL\" is in row 2 too"),
        ("name,id\nAda,2.02312E+11", "Row 2: the student number \"2.02312E+11\" has lost digits"),
        ("name,id\nAda,1\n,2", "Row 3: \"2\" has no name"),
        ("name,id\nLovelace, Ada,1", "Row 2: it has 3 cells"),
        ("name\nAda,1", "Row 2: \"Ada,1\" is more than a name"),
        ("name,note\nAda,\"late\nBob,\nCy,", "Row 2: a quotation mark is never closed"),
        ("学号,姓名,学号,姓名\n1,李雷,2,王伟", "Row 1: columns 2 (\"姓名\") and 4"),
        ("Ada,Lovelace\nBob,Li", "Row 1: there are several columns"),
        ("Ada,1\nname,id\nZoe,2", "Row 1: \"Ada, 1\" could be a title"),
        ("Ada\nAlias\nZoe", "Row 1: \"Ada\" could be a title"),
        ("<html>\n<table>\n", "This class list is rich text or a web page"),
        ("Economics 3B\nAda\nBob", "Row 1: \"Economics 3B\" could be a title"),
        ("Ada\nName\nZoe", "Row 1: \"Ada\" could be a title"),
        ("Ada Li\nName\nZoe Wu", "Row 1: \"Ada Li\" could be a title"),
        ("id,Nome,Cognome\n7,Ada,Li\n8,Bob,Wu", "Row 1: the names could be in column 2 (\"Nome\") or 3"),
        ("Bob\nAda Li 20230001", "Row 2: \"Ada Li 20230001\" is more than a name"),
        ("name\nAda Li, ada@x.edu", "Row 2: \"Ada Li, ada@x.edu\" is more than a name"),
        ("姓名,学号\n张三、李四,7", "Row 2: \"张三、李四\" is more than a name"),
        ("Game theory\n\nAda\nBob", "Row 1: \"Game theory\" could be a title"),
        ("name\nAda\u{1b}[31m", "Row 2: \"Ada\u{fffd}[31m\" holds"),
        (&format!("alias\n{}", "x".repeat(41)), "Row 2: \"xxx"),
        ("name,id\n,\n", "The list has no students"),
        ("", "The list has no students"),
        ("PK\x03\x04", "This is a workbook"),
        (&"Ada\n".repeat(100_000), "The list has more than 2000 students"),
        (&"x".repeat(CLASS_LIST_BYTES + 1), "A class list may have 4096 KiB at most"),
    ] {
        let message = import(list).unwrap_err();
        assert!(message.starts_with(expected), "{expected}: {message}");
    }
}

#[test]
fn a_student_who_has_a_seat_is_not_imported_again() {
    let students = read(b"name,id\nAda,1\nBob,2").unwrap().students;
    let seated = [Seated { name: Name::lossy("owl"), identity: students[1].identity.clone() }];
    let message = check_new(&students, &seated).unwrap_err().message;
    assert!(message.starts_with("Row 3: the student number \"2\" is in the league already"), "{message}");
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn a_list_that_a_csv_library_wrote_reads_back(
        names in vec("[A-Zé李=<\"][a-z雷\"']{0,5}x(, [A-Z]x)?", 1..8),
        delimiter in select(b",;\t".to_vec()),
        title in select(vec!["", "Week 1\n", "名单\n\n"]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(title.as_bytes().to_vec());
        writer.write_record(["Student ID", "Name"])?;
        for (id, name) in names.iter().enumerate() {
            writer.write_record([&format!("{id:03}"), name])?;
        }
        let expected = names.iter().enumerate().map(|(id, name)| format!("|{name}|{id:03}")).collect();
        prop_assert_eq!(import(writer.into_inner()?), Ok(expected));
    }

    #[test]
    fn any_file_gives_students_or_a_message_that_is_safe_to_print(
        pieces in vec(select(vec![
            "name", "id", "alias", "姓名", "Ada", "李", "007", "1.", ",", ";", "，", "\t", "\n", "\n", "\"", " ", "  ",
            "\u{3000}", "(", ")", "、", "total", "Group A", "1", "sid", "a@b.c", "\u{1b}", "\u{202e}", "\u{200b}",
        ]), 0..14),
    ) {
        match import(pieces.concat()) {
            Ok(students) => prop_assert!(!students.is_empty() && students.iter().all(|student| student != "||")),
            Err(message) => prop_assert!(!message.contains(gnumber_protocol::steers_text)),
        }
    }
}
