use gnumber_protocol::answers::Identity;
use gnumber_sheets::class_list::*;
use proptest::{collection::vec, prelude::*, sample::select};

/// `query` is as in the route: "real_name=1&teams=true".
fn read_after(earlier: &Remembered, bytes: impl AsRef<[u8]>, query: &str) -> Result<ClassList, String> {
    let picks = serde_urlencoded::from_str(query).unwrap();
    let choices = serde_urlencoded::from_str(query).unwrap();
    read(bytes.as_ref(), &picks, choices, earlier).map_err(|refusal| refusal.to_string())
}

fn read_with(bytes: impl AsRef<[u8]>, query: &str) -> Result<ClassList, String> {
    read_after(&Remembered::default(), bytes, query)
}

fn students(bytes: impl AsRef<[u8]>, query: &str) -> Result<Vec<Student>, String> {
    read_with(bytes, query)?.students.map_err(|refusal| refusal.to_string())
}

/// A student as "display name|real name|student number", and then her team and her section if she has them.
fn describe(student: Student) -> String {
    let name = student.name.map(|name| name.to_string());
    let parts = [name, student.identity.real_name, student.identity.student_id].map(Option::unwrap_or_default);
    let team = student.team.map(|team| format!(" in {team}")).unwrap_or_default();
    let section = student.section.map(|section| format!(" at {section}")).unwrap_or_default();
    parts.join("|") + &team + &section
}

fn import_with(bytes: impl AsRef<[u8]>, query: &str) -> Result<Vec<String>, String> {
    Ok(students(bytes, query)?.into_iter().map(describe).collect())
}

fn import(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    import_with(bytes, "")
}

fn notes(list: impl AsRef<[u8]>) -> String {
    read_with(list, "").unwrap().notes.join("\n")
}

#[test]
fn the_same_class_reads_alike_however_it_was_saved() {
    for list in [
        "name,student id\nAda Lovelace,007\n李雷,202312345678901234\n",
        "\u{feff}STUDENT_NO;Full Name;\r\n\r\n007; Ada  Lovelace ;\r\n;;\r\n202312345678901234;李雷;",
        "sep=;\nWeek 1, group B\n\nCourse:;CS 101\nName;Student #\nAda Lovelace;'007\n李雷;=\"202312345678901234\"\nTotal;2",
        "2024 学生名单,,\n序号,学号（必填）,姓　名,专业\n1,007,Ada Lovelace,数学\n2,202312345678901234,李雷,数学\n3,,,\n",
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
    for aside in
        ["Total: 2 students,", "2 students", "共2人", "合计,2人", "Group A,", "第二组", "---,---", "Date,2024-09-01"]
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
    assert_reads(&["Summer Li\nAda Wu\nBob Ng"], "|Summer Li| / |Ada Wu| / |Bob Ng|");
    assert_reads(&["Summer\nAda\nBob"], "|Summer| / |Ada| / |Bob|");
    assert_reads(&["班超\n李雷"], "|班超| / |李雷|");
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
        ("Mitglieder\nAda Li\nBob Wu", "Row 1: \"Mitglieder\" could be a title, a heading or a student"),
        ("Summer 2026\nAda\nBob", "Row 1: \"Summer 2026\" could be a title"),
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
        ("PK\x03\x04", "This file is damaged, or is no spreadsheet"),
        (&"Ada\n".repeat(2001), "The list has more than 2000 students"),
        (&"Ada\n".repeat(8000), "The list has more than 2000 students"),
        (&"x".repeat(CLASS_LIST_BYTES + 1), "A class list may have 4096 KiB at most"),
    ] {
        let message = import(list).unwrap_err();
        assert!(message.starts_with(expected), "{expected}: {message}");
    }
}

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Bot (31),Name (32),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,5.00,(read only)
\"Li, Ada\",901,007,ali,A,4,3,70
\"Wu, Bob\",902,,bwu,B,2,1,30
\"Student, Test\",999,,77ab,A,,,
";

#[test]
fn a_platforms_list_shows_no_marks_and_seats_only_students() {
    assert_reads(&[CANVAS], "|Li, Ada|007 at A / |Wu, Bob| at B");
    let Identity { login, platform_id, .. } = students(CANVAS, "").unwrap().remove(1).identity;
    assert_eq!((login.as_deref(), platform_id.as_deref()), (Some("bwu"), Some("902")));
    assert_eq!(
        import_with(CANVAS, "display_name=Student").unwrap(),
        ["Li, Ada|Li, Ada|007 at A", "Wu, Bob|Wu, Bob| at B"]
    );
    assert_reads(
        &[
            "Prénom;\"Nom de famille\";\"Numéro d’identification\";\"Adresse de courriel\"\nAda;Li;007;a@x.edu",
            "OrgDefinedId,Last Name,First Name,Role\n#007,Li,Ada,Student\n#001,Ng,Cy,Teaching Assistant",
            "\"FAMILY_NAME_OF_STUDENT\",\"FIRST_NAME_OF_STUDENT\",\"REGISTRATION_NUMBER\"\nLi,Ada,007",
            "Name,ID,Role,Nickname (optional)\nAda Li,007,Manager,owl",
            "Name,ID,Role\nAda Li,007,Learner\nCy Ng,001,Manager",
            "Name,ID,Bot (%)\nAda Li,007,85",
            "Student,Real name\n007,Ada Li",
        ],
        "|Ada Li|007",
    );
    assert!(notes(CANVAS.replace("007", "")).contains("Column 2 (\"ID\") stands in for the student numbers"));
    assert!(notes("Name,Nickname (optional)\nAda,owl").contains("is not shown"));
    assert_eq!(notes("Name,Bot [Total Pts: 10 Score] |531\nAda,7"), "");
    assert!(notes("成员\n李雷").contains("row 1 (\"成员\") was read as a student"));
}

#[test]
fn any_list_imports_once_its_columns_are_picked() {
    let italian = "Elenco\nCognome;Nome;Matricola;Soprannome\nLi;Ada;007;owl\nWu;Bob;008;bat";
    let untitled = italian.replace("Elenco\n", "");
    let asked = read_with(italian, "").unwrap();
    assert!(asked.students.is_err() && asked.table.width == 4 && asked.table.top.len() == 4);
    for (list, query, expected) in [
        (italian, "real_name=Nome,cognome&student_id=Matricola", "|Ada Li|007 / |Bob Wu|008"),
        (italian, "header_row=2&real_name=2&display_name=4", "owl|Ada| / bat|Bob|"),
        (&untitled, "real_name=2,1&student_id=3", "|Ada Li|007 / |Bob Wu|008"),
        ("Ada,Li\nBob,Wu", "real_name=1,2&header_row=0", "|Ada Li| / |Bob Wu|"),
        ("Mitglieder\nAda Li\nBob Wu", "header_row=1", "|Ada Li| / |Bob Wu|"),
        ("Cher\nAda Li\nBob Wu", "header_row=0", "|Cher| / |Ada Li| / |Bob Wu|"),
        ("Name,Alias,Email\nAda,owl,a@x.edu", "display_name=none&student_id=none", "|Ada|"),
        ("Alias,ID\nAda Li,007", "real_name=Alias", "|Ada Li|007"),
        ("\"Li, Ada\",Nr\n\"Wu, Bob\",008", "real_name=Li,%20Ada&student_id=2", "|Wu, Bob|008"),
    ] {
        assert_eq!(import_with(list, query).map(|all| all.join(" / ")).as_deref(), Ok(expected), "{query}");
    }
    for (query, expected) in [
        ("real_name=1,2", "Row 1: \"Cognome, Nome, Matricola, Soprannome\" could be a title, a heading"),
        ("real_name=5", "There is no column \"5\""),
        ("student_id=Numero", "There is no column \"Numero\""),
        ("header_row=9", "Row 9: it is empty"),
    ] {
        let message = import_with(&untitled, query).unwrap_err();
        assert!(message.starts_with(expected), "{query}: {message}");
    }
}

#[test]
fn a_team_is_one_seat_only_when_the_teacher_asks() {
    for heading in ["Team", "Team name", "Group"] {
        let list = format!("Name,{heading}\nAda,Team 1\nBob,\nCy,team  1\nDi,Team 2");
        assert_reads(&[&list], "|Ada| / |Bob| / |Cy| / |Di|");
        assert!(notes(&list).contains("each student has her own seat"), "{heading}");
        for query in ["teams=true", "team=2"] {
            assert_eq!(
                import_with(&list, query).unwrap(),
                ["|Ada| in Team 1", "|Bob|", "|Cy| in team 1", "|Di| in Team 2"]
            );
        }
    }
    assert_reads(&["Name,Team name\nAda,owls\nBob,bats"], "owls|Ada| / bats|Bob|");
    assert_eq!(
        import_with("Name,Team,Bot\nAda,1,owl\nCy,1,owl", "teams=true").unwrap(),
        ["owl|Ada| in 1", "owl|Cy| in 1"]
    );
    assert!(import_with("Name\nAda", "teams=true").unwrap_err().contains("Pick it"));
}

#[test]
fn a_header_may_have_two_rows() {
    assert_reads(
        &[
            "ID,Name,Coursework,\n,,Quiz,Cup\n007,Ada Li,7,",
            "ID,Name,,Quiz\n,First,Last,\n007,Ada,Li,7",
            "ID,Name,Quiz\nMax points,,10\n007,Ada Li,7\nAverage,,7",
        ],
        "|Ada Li|007",
    );
}

#[test]
fn a_remark_beside_the_table_is_no_shifted_name() {
    let lists = [
        "ID,Name,\n007,Ada,ill\n008,Bob,",
        "ID,Name\n007,Ada,,ill\n008,Bob",
        "ID,Name,,\n007,Ada,,\n008,Bob,,\n,,,ask Bob",
    ];
    assert_reads(&lists, "|Ada|007 / |Bob|008");
}

#[test]
fn marks_under_the_heading_bot_stay_private() {
    assert_reads(&["Name,Exam,Bot\nAda,70,9.5\nBob,60,EX"], "|Ada| / |Bob|");
}

#[test]
fn sections_are_read_by_their_heading_or_picked() {
    assert_reads(&["Name,Section\nAda,02\nBob,", "姓名,教学班\nAda,02\nBob,"], "|Ada| at 02 / |Bob|");
    assert_eq!(import_with("Name,Group\nAda,Monday", "section=Group").unwrap(), ["|Ada| at Monday"]);
    assert_eq!(import_with("Name,Section\nAda,02", "section=none").unwrap(), ["|Ada|"]);
}

/// Imports each list with its query in turn. Returns the last one's students and notes.
fn import_in_turn(imports: &[(&str, &str)]) -> (String, String) {
    let mut stored = "{}".to_owned();
    let mut last = Default::default();
    for (list, query) in imports {
        let list = read_after(&serde_json::from_str(&stored).unwrap(), list, query).unwrap();
        stored = serde_json::to_string(&list.remembered).unwrap();
        let students: Vec<String> = list.students.unwrap().into_iter().map(describe).collect();
        last = (students.join(" / "), list.notes.join(" "));
    }
    last
}

#[test]
fn a_later_import_finds_the_picked_columns_by_their_headings() {
    let first =
        ("Cognome;Nome;Matricola;Squadra;Turno\nLi;Ada;007;owls;A", "real_name=2,1&student_id=3&team=4&section=5");
    let reordered = ("Elenco\nN;Turno;Squadra;Matricola;Nome;Cognome\n1;B;bats;008;Bob;Wu", "");
    assert_eq!(import_in_turn(&[first, reordered]).0, "|Bob Wu|008 in bats at B");

    let latecomer = ("Student ID,Name,Room\n009,Cy Ng,12", "");
    let (students, notes) = import_in_turn(&[first, latecomer]);
    assert_eq!(students, "|Cy Ng|009");
    assert!(notes.contains("took the student numbers from \"Matricola\", which this file lacks"), "{notes}");
    assert!(notes.contains("each new student plays alone"), "{notes}");
    assert_eq!(import_in_turn(&[first, latecomer, reordered]).0, "|Bob Wu|008 in bats at B");
}

#[test]
fn a_new_pick_or_choice_replaces_the_remembered_one() {
    let list = "Name,Team,Tag\nAda,owls,x1";
    let last = |queries: &[&str]| import_in_turn(&Vec::from_iter(queries.iter().map(|&query| (list, query)))).0;
    assert_eq!(last(&["teams=true", ""]), "|Ada| in owls");
    assert_eq!(last(&["teams=true", "teams=false", ""]), "|Ada|");
    assert_eq!(last(&["team=Team", "team=none", ""]), "|Ada|");
    assert_eq!(last(&["show_names=true", ""]), "Ada|Ada|");
    assert_eq!(last(&["display_name=Tag", ""]), "x1|Ada|");
    assert_eq!(last(&["display_name=Tag", "student_id=Tag"]), "|Ada|x1");
    assert_eq!(last(&["display_name=Tag", "student_id=Tag", ""]), "|Ada|x1");
}

#[test]
fn none_is_remembered_only_of_the_columns_that_she_saw() {
    let first = ("Name,ID,Alias\nAda,1,Ada L", "student_id=none&display_name=none");
    assert_eq!(import_in_turn(&[first, ("Name,ID,Alias,Quiz\nBob,1,Bob W,7", "")]).0, "|Bob|");
    assert_eq!(import_in_turn(&[first, ("Name,Student number,Alias\nBob,008,Bob W", "")]).0, "|Bob|008");
}

#[test]
fn people_are_found_by_the_surest_clue_and_never_by_a_guess() {
    let people = |list| Vec::from_iter(students(list, "").unwrap().into_iter().map(|student| student.identity));
    let roster = people("name,id,login\nAda Li,007,ali\nBob Wu,008,\n王伟,009,\n王伟,010,\n李雷,,\nCy Ng,012,");
    let wanted = people("name,id,login\nZed,007,\nAda Li,,ali\n\"Wu, Bob\",8,\n王 伟,,w\n\"李, 雷\",011,\nCy Ng,013,");
    let one = Found::One;
    let directory = Directory::new(&roster);
    let expected =
        [one(0, Clue::Number), Found::Nobody, one(1, Clue::Name), Found::Several, one(4, Clue::Name), Found::Nobody];
    assert_eq!(directory.find_each(&wanted), expected);
    assert_eq!(directory.find(&wanted[1]), Some(0));
    assert_eq!(directory.find(&Identity { real_name: Some("wubob".into()), ..Identity::default() }), Some(1));
}

proptest! {
    #![proptest_config(crate::seeded())]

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
