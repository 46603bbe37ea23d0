//! Recipes and hints, which run nothing. The suite `sandbox` compiles and plays.

use gnumber_protocol::runner::Installed;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    hints::{hint_for_log, missing_requirements},
    installation::Installation,
    recipe::Recipe,
};
use crate::{
    hand_in::{
        HandIn, Language,
        tests::{BOT, JAVA, unpack},
    },
    program::CommandLine,
};

fn recipe(files: &[(&str, &str)]) -> Recipe {
    Recipe::of(&unpack(files).unwrap(), &Installation::default(), false)
}

fn arguments(recipe: &Recipe) -> &[String] {
    let CommandLine::Words(words) = &recipe.run else { panic!("it is started by a shell") };
    &words[1..]
}

fn sources<'a>(command: &'a [String], ending: &str) -> Vec<&'a str> {
    command.iter().map(String::as_str).filter(|word| word.ends_with(ending) && word.contains('/')).collect()
}

#[test]
fn a_starters_own_file_gets_its_library() {
    for language in Language::ALL {
        let Some(bot) = language.starter_bot() else { continue };
        let recipe = recipe(&[bot]);
        assert!(!language.library().is_empty());
        for (path, _) in language.library() {
            assert!(recipe.files.paths().any(|own| own.ends_with(path)), "{path}");
        }
    }
}

#[test]
fn java_is_put_where_javac_looks() {
    let bot = format!("package edu.contest;\n// GNumber\n{JAVA}");
    let old = bot.replace("main", "old");
    let java = recipe(&[("p/src/Bot (1).java", &bot), ("p/src/Old.java", &old), ("p/test/BotTest.java", "")]);
    assert_eq!((&*java.folder, &**arguments(&java).last().unwrap()), ("p/", "edu.contest.Bot"));
    assert_eq!(java.files.text("p/.java/edu/contest/Bot.java"), bot);
    assert!(java.files.text("p/.java/edu/contest/GNumber.java").starts_with("package edu.contest;"));
    assert!(!sources(&java.compile[0], ".java").iter().any(|path| path.contains("BotTest")));

    let second =
        recipe(&[("mine.java", "class Helper {}\nclass Player {\n  public static void main(String[] a) {}\n}")]);
    assert_eq!(arguments(&second).last().unwrap(), "Player");
}

#[test]
fn all_of_her_cpp_is_compiled_but_no_test_and_no_other_program() {
    let cpp = recipe(&[
        ("app/main.cpp", "#include \"inline.cpp\"\nint main() {}"),
        ("app/-o.cpp", "// Called by main() once."),
        ("app/inline.cpp", ""),
        ("lib/guess.cpp", ""),
        ("lib/guess_test.cpp", ""),
        ("old/v1/main.cpp", "int main() {}"),
        ("old/v1/guess.cpp", ""),
    ]);
    assert_eq!(sources(&cpp.compile[0], ".cpp"), ["./-o.cpp", "./main.cpp", "./../lib/guess.cpp"]);
    assert_eq!(sources(&cpp.compile[2], ".cpp"), ["./-o.cpp", "./main.cpp"]);
}

#[test]
fn a_package_runs_as_one_and_data_is_found_from_either_folder() {
    let package = recipe(&[("p/mine/main.py", BOT), ("p/mine/__init__.py", ""), ("p/mine/w.txt", "own")]);
    assert_eq!((&*package.folder, arguments(&package).join(" ")), ("p/", "-m mine.main".to_owned()));
    assert_eq!(package.files.text("p/w.txt"), "own");

    let script = recipe(&[("p/src/bot.py", BOT), ("p/src/w.txt", "own"), ("p/w.txt", "top"), ("p/data/d.txt", "data")]);
    assert_eq!(script.folder, "p/src/");
    for (path, text) in [("w.txt", "own"), ("src/w.txt", "own"), ("data/d.txt", "data")] {
        assert_eq!(script.files.text(&format!("p/src/{path}")), text);
    }
}

#[test]
fn a_fault_whose_cause_is_hard_to_see_is_explained() {
    let files = unpack(&[("bot.py", BOT), ("Data/w.txt", ""), ("guess.h", ""), ("tactics.py", "")]).unwrap().files;
    for (log, words) in [
        (r"FileNotFoundError: [Errno 2] No such file or directory: 'Data\\w.txt'", r#"as "Data/w.txt""#),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'data/w.txt'", r#"but has "Data""#),
        (r"java.io.FileNotFoundException: C:\me\w.txt (No such file or directory)", "your own computer"),
        ("main.cpp:3:10: fatal error: Guess.h: No such file or directory", r#"but has "guess.h""#),
        ("main.cpp:1:10: fatal error: windows.h: No such file or directory", "only on Windows"),
        ("ModuleNotFoundError: No module named 'Tactics'", r#"but has "tactics.py""#),
        ("ModuleNotFoundError: No module named 'torch'", r#"no package "torch""#),
        ("SyntaxError: invalid character '（' (U+FF08)", "input method"),
        (r"Bot.java:3: error: illegal character: '\uff1b'", "input method"),
        ("URLError: <urlopen error [Errno -3] Temporary failure in name resolution>", "no network"),
    ] {
        let hint = hint_for_log(log, &files, true);
        assert!(hint.as_ref().is_some_and(|hint| hint.contains(words)), "{log}: {hint:?}");
    }
    for log in ["No such file or directory: 'forgotten.txt'", "ZeroDivisionError"] {
        assert_eq!(hint_for_log(log, &files, true), None);
    }
}

#[test]
fn requirements_that_are_not_installed_are_named() {
    let installed = [Installed { name: "scikit-learn".to_owned(), version: "1".to_owned() }];
    let missing =
        |text| missing_requirements(&unpack(&[("bot.py", BOT), ("requirements.txt", text)]).unwrap().files, &installed);
    assert_eq!(missing("# mine\r\nScikit_Learn>=1\r\ngnumber\r\n-r more.txt\r\n"), None);
    assert!(missing("scikit-learn\ntorch[cpu]==2.1 ; python_version > '3'").unwrap().ends_with("have \"torch\"."));
}

#[test]
fn a_long_list_of_packages_keeps_the_usual_ones() {
    let names = (0..900).map(|number| format!("a{number}")).chain(["scipy".to_owned()]);
    let packages = Vec::from_iter(names.map(|name| Installed { name, version: "1".to_owned() }));
    let kept = super::toolchains::shortened(&packages);
    assert!(kept.len() < 600 && kept.last() == packages.last());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_accepted_can_be_written_and_zipped_again(
        names in prop::collection::btree_set(
            r"((a|src|gnumber|resources|\.|\.\.|\.built|\.java|bot\.py|__init__\.py|Bot\.java|m\.cpp|b\.cs|é)[/\\]?){1,4}", 1..5
        )
    ) {
        if let Ok(hand_in) = unpack(&Vec::from_iter(names.iter().map(|name| (&**name, JAVA)))) {
            prop_assert_eq!(&HandIn::unpack("again.zip", &hand_in.files.zip(), None).unwrap().start, &hand_in.start);
            let recipe = Recipe::of(&hand_in, &Installation::default(), true);
            prop_assert!(recipe.files.copy().unwrap().path().join(recipe.folder).is_dir());
        }
    }
}
