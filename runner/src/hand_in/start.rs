//! Which of a hand-in's files is started.

use std::{cmp::Reverse, collections::HashSet};

use gnumber_protocol::{Text, text};

use super::{
    files::Files,
    language::{Language, is_library},
    listing::CARGO_PROGRAMS,
    paths::{ending_of, folder_of, is_set_aside, is_test, name_of, quoted_path, shared_folder, stem_of},
    problem::{Kind, Problem},
};

const FILES_NAMED: usize = 3;
/// So many other starts are offered at most.
const MOST_OFFERED: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// The source file at this path.
    Source(String, Language),
    /// The program at this path, which is built already.
    Program(String),
    /// A command of the teacher's.
    Command(String),
}

pub(super) struct Found {
    pub(super) start: Start,
    pub(super) is_classic: bool,
    /// The other files at which the bot could start, the likeliest first.
    pub(super) others: Vec<String>,
}

struct Candidate<'a> {
    path: &'a str,
    rank: Rank,
}

/// The file with the lowest rank is started. The first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// How many names at the end of its path are those of the file that she chose.
    likeness_to_choice: Reverse<usize>,
    is_for_another_system: bool,
    is_untouched_starter: bool,
    is_test: bool,
    /// It has neither a usual name nor a sign that it starts.
    is_unlikely: bool,
    /// How many folders it lies in, not counting `src`.
    depth: usize,
    is_not_classic: bool,
    has_no_usual_name: bool,
    /// A program beside its source may have been built for another machine.
    is_built: bool,
    has_no_sign: bool,
    is_not_named_bot: bool,
    depth_with_src: usize,
}

/// `choice` is a path that she named, for these files or for an earlier version of them.
pub(super) fn find(files: &Files, choice: Option<&str>) -> Result<Found, Problem> {
    let starter_folders = starter_folders(files);
    let mut candidates = Vec::new();
    let paths = files.paths().filter(|path| could_be_started(path));
    let top_folder = paths.clone().map(folder_of).reduce(shared_folder).unwrap_or_default();
    for path in paths {
        candidates.push(Candidate { path, rank: rank(files, path, top_folder, choice, &starter_folders) });
    }
    // What she built from an untouched starter is that starter too.
    if candidates.iter().any(|candidate| candidate.rank.is_untouched_starter) {
        for candidate in &mut candidates {
            candidate.rank.is_untouched_starter |= candidate.rank.is_built && stem_of(candidate.path) == "bot";
        }
    }
    candidates.sort_by_key(|candidate| candidate.rank);
    let Some((best, rest)) = candidates.split_first() else { return Err(no_bot(files)) };

    let mut others = Vec::new();
    for Candidate { path, rank } in rest {
        let is_worth_offering =
            !rank.is_for_another_system && !rank.is_test && (!rank.is_unlikely || best.rank.is_unlikely);
        if (is_worth_offering || *rank == best.rank) && others.len() < MOST_OFFERED {
            others.push((*path).to_owned());
        }
    }
    if rest.first().is_some_and(|second| second.rank == best.rank) {
        let tied = Vec::from_iter(candidates.iter().filter(|other| other.rank == best.rank).map(|other| other.path));
        let message =
            text!("The bot could start at any of {tied}. Choose one, or hand in only one bot.", tied = some_of(&tied));
        others.insert(0, best.path.to_owned());
        return Err(Problem { starts: others, ..Problem::new(Kind::NoBot, message) });
    }

    let path = best.path.to_owned();
    let start = match (Language::of(&path), cargo_program(files, &path)) {
        (_, Some(program)) => Start::Program(program),
        (Some(language), None) => Start::Source(path, language),
        (None, None) => Start::Program(path),
    };
    Ok(Found { start, is_classic: !best.rank.is_not_classic, others })
}

fn could_be_started(path: &str) -> bool {
    let is_program = ending_of(path) == "exe" || name_of(path) == "bot";
    (is_program || Language::of(path).is_some()) && !is_library(path) && !is_set_aside(path)
}

/// The folders with a bot that was written from one of our starters. A program in those is no classic bot.
fn starter_folders(files: &Files) -> HashSet<&str> {
    let bots = files.paths().filter(|path| matches!(name_of(path), "bot.cpp" | "bot.c" | "bot.py"));
    bots.filter(|path| files.text(path).contains("gnumber")).map(folder_of).collect()
}

fn rank(files: &Files, path: &str, top_folder: &str, choice: Option<&str>, starter_folders: &HashSet<&str>) -> Rank {
    let language = Language::of(path);
    let source = if language.is_some() { files.text(path) } else { "".into() };
    let stem = stem_of(path).to_lowercase();
    let folders = folder_of(path).split_terminator('/');
    let is_exe = ending_of(path) == "exe";
    let has_sign = language.is_some_and(|language| language.can_start(&source));
    let has_usual_name = is_exe || matches!(&*stem, "bot" | "main" | "__main__" | "program");
    let is_classic = (is_exe || stem == "get_numbers") && !starter_folders.contains(folder_of(path));
    // In a compiled language, `get_numbers` may just as well be a helper of the real bot.
    let is_classic = is_classic && (has_sign || !language.is_some_and(Language::is_compiled));
    Rank {
        likeness_to_choice: Reverse(choice.map_or(0, |choice| likeness(path, choice))),
        is_for_another_system: is_exe && !cfg!(windows),
        is_untouched_starter: language.is_some_and(|language| language.is_untouched_starter(&source)),
        is_test: is_test(&path[top_folder.len()..]),
        is_unlikely: !(is_classic || has_usual_name || has_sign),
        depth: folders.clone().filter(|&folder| folder != "src").count(),
        is_not_classic: !is_classic,
        has_no_usual_name: !has_usual_name,
        is_built: language.is_none(),
        has_no_sign: !has_sign,
        is_not_named_bot: stem != "bot",
        depth_with_src: folders.count(),
    }
}

/// How many names the two paths share at their ends, and one more if they are the same. Her choice then holds when the
/// folder around her files gets another name.
pub(super) fn likeness(path: &str, choice: &str) -> usize {
    let choice = choice.replace('\\', "/");
    let choice = choice.trim_start_matches("./");
    let shared = path.rsplit('/').zip(choice.rsplit('/')).take_while(|(own, chosen)| own == chosen).count();
    shared + usize::from(path == choice)
}

/// What `cargo build` made of the project whose `src/main.rs` is at `path`, if that was kept.
fn cargo_program(files: &Files, path: &str) -> Option<String> {
    let project = path.strip_suffix("src/main.rs")?;
    CARGO_PROGRAMS.iter().map(|program| format!("{project}{program}")).find(|program| files.get(program).is_some())
}

fn no_bot(files: &Files) -> Problem {
    let paths = Vec::from_iter(files.paths().filter(|path| !name_of(path).is_empty()));
    let endings: HashSet<String> = paths.iter().map(|path| ending_of(path)).collect();
    let fix = if ["rar", "7z", "tar", "gz", "tgz", "xz", "bz2"].iter().any(|&ending| endings.contains(ending)) {
        text!("Of archives, only .zip is unpacked. Pack it as a .zip file.")
    } else if endings.contains("zip") {
        text!("Archives lie too deep in one another. Zip the bot's folder once.")
    } else if endings.contains("ipynb") {
        text!("A notebook cannot play. Save its code as bot.py.")
    } else {
        text!("Hand in its source code: a .py, .js, .mjs, .java, .c, .cpp, .cs or .rs file, alone or in a .zip file.")
    };
    let found = if paths.is_empty() {
        text!("It is empty.")
    } else {
        text!("There is no bot in {paths}.", paths = some_of(&paths))
    };
    Problem::new(Kind::NoBot, Text::sentences([found, fix]))
}

fn some_of(paths: &[&str]) -> Text {
    let named = Text::list(paths.iter().take(FILES_NAMED).map(|path| quoted_path(path)));
    if paths.len() > FILES_NAMED {
        text!("{named} and {count} more", named, count = paths.len() - FILES_NAMED)
    } else {
        named
    }
}
