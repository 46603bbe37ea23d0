//! Unpacking and recognising, which run nothing. The suite `sandbox` compiles and plays.

use std::{
    fs,
    io::{Cursor, Write},
};

use gnumber_protocol::Locale;
use gnumber_sdk::starters;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

pub(crate) const BOT: &str = "import sys\nfor line in sys.stdin: print(11, flush=True)\n";
pub(crate) const JAVA: &str = "public class Bot {\n    public static void main(String[] args) {}\n}\n";

fn zip<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(*path, SimpleFileOptions::DEFAULT).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

pub(crate) fn unpack<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Result<HandIn, Problem> {
    HandIn::unpack("mine.zip", &zip(files), None)
}

#[track_caller]
fn start(files: &[(&str, &str)]) -> String {
    unpack(files).unwrap().start().to_owned()
}

#[track_caller]
fn refused(outcome: Result<HandIn, Problem>, kind: Kind, words: &str) {
    let problem = outcome.unwrap_err();
    assert!(problem.kind == kind && problem.message.contains(words), "{problem:?}");
}

#[test]
fn the_bot_is_found_among_what_students_pack_with_it() {
    let cases: [&[(&str, &str)]; 18] = [
        &[("week 3/mine/bot.py", BOT), ("report.pdf", ""), ("plot.py", "import matplotlib")],
        &[("mine.py", BOT), ("helpers.py", ""), ("old/bot.py", BOT)],
        &[("main.py", BOT), ("bot.py", "def choose(): pass")],
        &[("bot.py", "import loop"), ("loop.py", BOT)],
        &[("bot.py", BOT), ("main.py", BOT)],
        &[("a/bot.py", BOT), ("__MACOSX/a/._bot.py", ""), ("__MACOSX/b/bot.py", "")],
        &[("code/bot.py", BOT), ("env/pyvenv.cfg", ""), ("env/bin/main.py", BOT), ("env/Lib/main.py", BOT)],
        &[("app/index.js", "process.stdin"), ("node_modules/main.js", "process.stdin")],
        &[("src/main/java/Entry.java", JAVA), ("src/test/java/EntryTest.java", "class EntryTest {}")],
        &[("src/main.rs", "fn main() {}"), ("build.rs", "fn main() {}"), ("Cargo.toml", ""), ("target/debug/bot", "")],
        &[("bot.cpp", "#include \"gnumber.hpp\"\nint main() {}"), ("bot", ""), ("bot.exe", "")],
        &[("get_numbers.py", ""), ("main.py", BOT)],
        &[("p/get_numbers.py", ""), ("p/src/get_numbers.py", "")],
        &[("player.c", "int main() {}"), ("guess.c", "// Called by main() once a round.")],
        &[("Game/Program.cs", "Console.ReadLine();"), ("Game/obj/Debug/Main.cs", ""), ("Game/bin/Debug/Game.exe", "")],
        &[("src/player.py", BOT), ("tests/main.py", BOT)],
        &[("GameTest/mine.py", BOT), ("GameTest/test_mine.py", BOT)],
        &[("test_bot.py", BOT), ("bot.py", Language::Python.starter_bot().unwrap().1)],
    ];
    for files in cases {
        assert_eq!(start(files), files[0].0);
    }
    assert_eq!(start(&[("mine\\src\\bot.py", BOT)]), "mine/src/bot.py");
    assert!(unpack(cases[11]).unwrap().is_classic() && !unpack(cases[10]).unwrap().is_classic());
    assert_eq!(Vec::from_iter(unpack(cases[6]).unwrap().files.paths()), ["code/bot.py", "env/pyvenv.cfg"]);
}

#[test]
fn each_starter_is_recognised_and_never_wins_over_her_own_file() {
    for &language in starters::Language::ALL {
        let files = starters::files(language, None, None, &starters::Admission::Name, Locale::english()).unwrap();
        let mut files = Vec::from_iter(files.iter().map(|file| (&*file.path, &*file.text)));
        files.push(("gnumber-token.txt", "secret"));
        let whole = unpack(&files).unwrap();
        assert_eq!((start(&files), whole.language()), (language.bot_file().to_owned(), Some(&*language.to_string())));
        assert!(!whole.is_classic() && whole.files.get("gnumber-token.txt").is_none());

        let mut files =
            starters::files(language, Some("tcp://host:7"), None, &starters::Admission::Name, Locale::english())
                .or_else(|_| {
                    starters::files(
                        language,
                        Some("http://host:7"),
                        None,
                        &starters::Admission::Name,
                        Locale::english(),
                    )
                })
                .unwrap();
        files.push(starters::File { path: "old/mine.py".into(), text: "def choose(history): return 7".into() });
        let files = Vec::from_iter(files.iter().map(|file| (&*file.path, file.text.replace('\n', "\r\n"))));
        let beside = unpack(&files).unwrap();
        assert_eq!((beside.start(), beside.other_starts()), ("old/mine.py", &[language.bot_file().to_owned()][..]));
    }
}

#[test]
fn she_is_told_which_files_could_start_and_her_choice_holds() {
    let archive =
        zip(&[("week2/bot.py", BOT), ("week2/my_bot.py", BOT), ("week2/plot.py", ""), ("week2/test_bot.py", BOT)]);
    let usual = HandIn::unpack("mine.zip", &archive, None).unwrap();
    assert_eq!((usual.start(), usual.other_starts()), ("week2/bot.py", &["week2/my_bot.py".to_owned()][..]));
    for choice in ["week2/my_bot.py", "my_bot.py", ".\\my_bot.py", "week1/my_bot.py"] {
        let chosen = HandIn::unpack("mine.zip", &archive, Some(choice)).unwrap();
        assert_eq!((chosen.start(), chosen.other_starts()), ("week2/my_bot.py", &["week2/bot.py".to_owned()][..]));
    }
    let gone = HandIn::unpack("mine.zip", &archive, Some("gone.py")).unwrap();
    assert!(gone.start() == "week2/bot.py" && !gone.starts_at("gone.py"));

    let first = format!("{}first/bot.py", "a-long-folder/".repeat(9));
    let second = first.replace("first", "second");
    let twins = zip(&[(&*first, BOT), (&*second, BOT)]);
    let problem = HandIn::unpack("mine.zip", &twins, None).unwrap_err();
    assert!(problem.message.contains(&second) && problem.starts == [&*first, &*second], "{problem:?}");
    assert_eq!(HandIn::unpack("mine.zip", &twins, Some("second/bot.py")).unwrap().start(), second);
}

#[test]
fn names_from_western_windows_and_macos_are_read() {
    for (placeholder, bytes, name) in [
        ("donnXes", &b"donn\x82es"[..], "données"),
        ("MXller", b"M\x81ller", "Müller"),
        ("ConceiXXo", b"Concei\x87\xc6o", "Conceição"),
        ("donnXXXes", "donne\u{301}es".as_bytes(), "données"),
    ] {
        let archive = zip(&[("bot.py", BOT), (&format!("{placeholder}.txt"), "")]);
        let hand_in = HandIn::unpack("mine.zip", &replaced(archive, placeholder.as_bytes(), bytes), None).unwrap();
        assert!(hand_in.files.get(&format!("{name}.txt")).is_some(), "{:?}", hand_in.files);
    }
}

#[test]
fn the_same_files_have_one_fingerprint_however_they_are_packed() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    fs::write(folder.path().join("mine.py"), BOT).unwrap();
    let files = Files::read_folder(folder.path(), Limits::LOCAL).unwrap();
    let fingerprint = HandIn::recognise(files, Limits::LOCAL).unwrap().fingerprint();
    assert_eq!(HandIn::unpack("bot.py", BOT.as_bytes(), None).unwrap().fingerprint(), fingerprint);
    assert_eq!(unpack(&[("a/bot.py", BOT), ("a/.DS_Store", "clutter")]).unwrap().fingerprint(), fingerprint);
    assert_ne!(unpack(&[("bot.py", BOT), ("weights.txt", "1")]).unwrap().fingerprint(), fingerprint);
}

#[test]
fn what_cannot_play_is_told_what_to_change() {
    refused(unpack(&[("v1/bot.py", BOT), ("v2/bot.py", BOT)]), Kind::NoBot, r#""v1/bot.py", "v2/bot.py""#);
    refused(unpack(&[("a.py", ""), ("b.py", "")]), Kind::NoBot, "Choose one");
    refused(unpack::<&str>(&[]), Kind::NoBot, "empty");
    for (name, words) in [("bot.rar", ".zip"), ("bot.ipynb", "bot.py"), ("bot.py.txt", "source code"), ("", "empty")] {
        refused(HandIn::unpack(name, b"text", None), Kind::NoBot, words);
    }
    refused(HandIn::unpack("bot.zip", &zip(&[("bot.py", BOT)])[..40], None), Kind::BadArchive, "Pack it again");
    let locked = replaced(zip(&[("bot.py", BOT)]), b"\x14\0\0\0\x08\0", b"\x14\0\x01\0\x08\0");
    refused(HandIn::unpack("bot.zip", &locked, None), Kind::BadArchive, "password");
}

#[test]
fn an_archive_is_unpacked_only_within_its_limits_and_its_folder() {
    for name in ["../bot.py", "a/../../bot.py", "..\\bot.py", "/etc/bot.py", "C:\\bot.py", "a/.. /bot.py"] {
        refused(unpack(&[(name, BOT)]), Kind::BadArchive, "outside");
    }
    refused(unpack(&[(&*"x".repeat(300), BOT)]), Kind::BadArchive, "too long");
    let long_name = format!("{}.zip", ("a".repeat(200) + "/").repeat(4));
    let nested = zip(&[(&*long_name.replace(".zip", "bot.py"), BOT)]);
    refused(unpack(&[(&*long_name.replace(".zip", "inner.zip"), nested)]), Kind::BadArchive, "too long");
    let names = Vec::from_iter((0..=Limits::UPLOAD.files).map(|number| format!("{number}.txt")));
    refused(unpack(&Vec::from_iter(names.iter().map(|name| (&**name, "")))), Kind::TooLarge, "2000 files");
    let deep = Vec::from_iter((0..5).map(|number| format!("{number}/{}bot.py", "a/".repeat(450))));
    refused(unpack(&Vec::from_iter(deep.iter().map(|name| (&**name, BOT)))), Kind::TooLarge, "and folders");

    // Neither archive is too large alone, and both state sizes that are far too small.
    let size = 600_000_u32;
    let limits = Limits { bytes: 1 << 20, ..Limits::UPLOAD };
    let inner = zip(&[("bot.py", vec![b'#'; size as usize])]);
    let files = |inner: &[u8]| {
        let outer = zip(&[("mine/a.zip", inner), ("mine/b.zip", inner), ("other/c.txt", b"")]);
        let download = Download::from_zip(&outer).unwrap();
        download.files(&download.submissions()[0], limits).unwrap()
    };
    refused(HandIn::recognise(files(&inner), limits), Kind::TooLarge, "1 MiB");
    let liar = replaced(inner, &size.to_le_bytes(), &9_u32.to_le_bytes());
    assert_ne!(HandIn::recognise(files(&liar), limits).unwrap_err().kind, Kind::NoBot);
}

#[test]
fn an_archive_in_an_archive_is_opened_unless_there_is_code_beside_it() {
    let inner = zip(&[("bot.py", BOT)]);
    let nested = unpack(&[("report.txt", &b""[..]), ("code.zip", &inner)]).unwrap();
    assert_eq!(Vec::from_iter(nested.files.paths()), ["code.zip/bot.py", "report.txt"]);
    let beside = unpack(&[("bot.py", BOT.as_bytes()), ("backup.zip", &inner)]).unwrap();
    assert_eq!(beside.files.get("backup.zip"), Some(&inner[..]));
    let deep = (0..4).fold(inner, |inner, _| zip(&[("again.zip", inner)]));
    refused(HandIn::unpack("deep.zip", &deep, None), Kind::NoBot, "too deep");
}

#[test]
fn names_and_source_in_gbk_are_read() {
    // 黄金点游戏作业, and a comment that says 这是我的机器人程序
    let folder = b"\xbb\xc6\xbd\xf0\xb5\xe3\xd3\xce\xcf\xb7\xd7\xf7\xd2\xb5";
    let source =
        b"# coding: gbk\r\n# \xd5\xe2\xca\xc7\xce\xd2\xb5\xc4\xbb\xfa\xc6\xf7\xc8\xcb\xb3\xcc\xd0\xf2\r\nimport sys";
    let archive = replaced(zip(&[("ABCDEFGHIJKLMN\\bot.py", source)]), b"ABCDEFGHIJKLMN", folder);
    let hand_in = HandIn::unpack("mine.zip", &archive, None).unwrap();
    assert_eq!(hand_in.files.text("黄金点游戏作业/bot.py"), "\n# 这是我的机器人程序\nimport sys");
    let marked = HandIn::unpack("bot.cpp", b"\xef\xbb\xbf#include <encoding>", None).unwrap();
    assert_eq!(marked.files.text("bot.cpp"), "#include <encoding>");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_in_code_that_is_trusted() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("ada")).unwrap();
    fs::write(folder.path().join("marks.txt"), "private").unwrap();
    std::os::unix::fs::symlink("../marks.txt", folder.path().join("ada/link")).unwrap();
    let read = |limits| Files::read_folder(&folder.path().join("ada"), limits).unwrap().get("link").is_some();
    assert_eq!((read(Limits::LOCAL), read(Limits::TRUSTED)), (false, true));

    let download = Download::from_folder(&folder.path().join("ada"), Limits::LOCAL).unwrap();
    assert!(download.files(&download.submissions()[0], Limits::LOCAL).unwrap_err().message.contains("link"));
}

/// Each student's title, then each of her files with what it holds. The same download is read zipped, in a zipped
/// folder, and unpacked.
#[track_caller]
fn split(platform: Option<&str>, files: &[(&str, &str)]) -> Vec<String> {
    let describe = |download: Download| {
        assert_eq!(download.platform(), platform);
        Vec::from_iter(download.submissions().iter().map(|submission| {
            match download.files(submission, Limits::UPLOAD) {
                Ok(files) => files
                    .paths()
                    .fold(format!("{}:", submission.title), |all, path| format!("{all} {path}={}", files.text(path))),
                Err(problem) => format!("{}: {problem}", submission.title),
            }
        }))
    };
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let wrapped = Vec::from_iter(files.iter().map(|(path, text)| (format!("download/{path}"), text)));
    let wrapped = zip(&Vec::from_iter(wrapped.iter().map(|(path, text)| (&**path, text))));
    let unpacked = describe(Download::from_folder(folder.path(), Limits::LOCAL).unwrap());
    for archive in [zip(files), wrapped] {
        assert_eq!(describe(Download::from_zip(&archive).unwrap()), unpacked);
    }
    unpacked
}

#[test]
fn canvas_files_get_their_own_names_back() {
    let files = [
        ("lindqvistida_311_88001_Bot.java", "java"),
        ("okaforben_LATE_312_100002_bot-2.py", "new"),
        ("okaforben_LATE_312_88002_bot.py", "old"),
        ("okaforben_LATE_312_88003_my_2024_100_model-1.txt", "data"),
        ("lindqvistida_311_88000_Json-0f8fad5b-d9cb-469f-a165-70867728950e.java", "again"),
        ("okaforben_313_text.html", ""),
    ];
    let ben = "okaforben: bot.py=new my_2024_100_model-1.txt=data my_2024_100_model.txt=data";
    assert_eq!(split(Some("Canvas"), &files), ["lindqvistida: Bot.java=java Json.java=again", ben, "okaforben:"]);
    let archive = zip(&files);
    assert_eq!(Download::from_zip(&archive).unwrap().submissions()[0].platform_id.as_deref(), Some("311"));
}

#[test]
fn moodle_has_three_layouts_and_its_text_box_is_no_entrant() {
    for between in ["/", "_/", "_"] {
        let paths = ["Ida Lindqvist_71_assignsubmission_file", "Ida Lindqvist_71_assignsubmission_onlinetext"];
        let paths = [format!("{}{between}my_bot.py", paths[0]), format!("{}{between}onlinetext.html", paths[1])];
        assert_eq!(split(Some("Moodle"), &[(&paths[0], "bot"), (&paths[1], "")]), ["Ida Lindqvist: my_bot.py=bot"]);
    }
}

#[test]
fn only_the_latest_brightspace_attempt_plays() {
    for between in ["/", " - "] {
        let path = |who, when, file| format!("{who} - {when}{between}{file}");
        let ida = "501-9 - Ida Lindqvist-Roy";
        let ben = "502-9 - Ben Okafor";
        let paths = [
            path(ida, "Sep 30, 2026 1155 PM", "old.py"),
            path(ida, "Oct 1, 2026 1205 AM", "bot.py"),
            path(ida, "Oct 1, 2026 915 AM", "bot - final.py"),
            path(ben, "1.10.2026 0915", "bot.py"),
            path(ben, "2.9.2026 0915", "bot.py"),
            "index.html".to_owned(),
        ];
        let students = split(Some("Brightspace"), &Vec::from_iter(paths.iter().map(|path| (&**path, "x"))));
        assert!(students[0].starts_with("Ben Okafor: It is not clear whether"), "{students:?}");
        assert_eq!(students[1..], ["Ida Lindqvist-Roy: bot - final.py=x"]);
    }
}

#[test]
fn a_student_number_in_a_brightspace_name_is_told_from_the_name() {
    for path in [
        "501-9 - S2002 - Ida Lindqvist- 2 March 2026 915 AM - my_bot.py",
        "501-9 - S2002_Ida_Lindqvist_Mar 2, 2026 915 AM_my_bot.py",
        "501-9 - Ida Lindqvist - S2002 - Mar 2, 2026 915 AM/my_bot.py",
    ] {
        let archive = zip(&[(path, BOT)]);
        let download = Download::from_zip(&archive).unwrap();
        let submission = &download.submissions()[0];
        assert_eq!(submission.real_name.as_deref(), Some("Ida Lindqvist"), "{path}");
        assert!(submission.mentions("s2002") && !submission.mentions("2002") && !submission.mentions("2026"));
        assert!(download.files(submission, Limits::UPLOAD).unwrap().get("my_bot.py").is_some());
    }
}

#[test]
fn blackboard_students_are_told_apart_by_their_logins() {
    let files = [
        ("A very long title, week_3_ida_l_attempt_2026-10-01-09-15-00.txt", "receipt"),
        ("A very long title, week_3_ida_l_attempt_2026-10-01-09-15-00_bot.py", "new"),
        ("A very long title, week_3_ida_l_attempt_2026-09-30-09-15-00_old.py", "old"),
        ("A very long title, week_3_ben_attempt_2026-10-01-09-16-00_notes.txt", "notes"),
        ("reference.py", "teacher's"),
    ];
    let expected = ["ben: notes.txt=notes", "ida_l: bot.py=new", "reference: reference.py=teacher's"];
    assert_eq!(split(Some("Blackboard"), &files), expected);
}

#[test]
fn in_a_plain_folder_each_entry_is_one_hand_in() {
    let files = [
        ("ida/bot.py", "a"),
        ("ben_2026_1001_final.py", "b"),
        ("cy.py", "c"),
        ("gnumber/__init__.py", ""),
        (".hidden", ""),
    ];
    assert_eq!(split(None, &files), ["ben_2026_1001_final: ben_2026_1001_final.py=b", "cy: cy.py=c", "ida: bot.py=a"]);
}
