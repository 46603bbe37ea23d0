//! The languages in which a bot can be handed in.

use std::sync::LazyLock;

use gnumber_sdk::starters;

use super::files::{split, stem_and_ending};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    JavaScript,
    Java,
    Cpp,
    Rust,
    Julia,
}

pub(super) struct Facts {
    pub(super) name: &'static str,
    /// Its interpreter or its compiler.
    pub(super) tool: &'static str,
    pub(super) endings: &'static [&'static str],
    /// A file with one of these may be where the bot starts.
    pub(super) signs_of_start: &'static [&'static str],
    starter: Option<starters::Language>,
}

/// By language: the files of its starter that a student leaves as they are, with their paths from the bot's own file.
static LIBRARIES: LazyLock<[Vec<(String, String)>; 6]> = LazyLock::new(|| {
    Language::ALL.map(|language| {
        let Some(starter) = language.facts().starter else { return Vec::new() };
        let files = starters::files(starter, None, None, &starters::Admission::Name).unwrap_or_default().into_iter();
        let files = files.filter(|file| ![starter.bot_file(), "README.md"].contains(&&*file.path));
        let beside = split(starter.bot_file()).0;
        files.filter_map(|file| Some((file.path.strip_prefix(beside)?.to_owned(), file.text.into_owned()))).collect()
    })
});

impl Language {
    pub(super) const ALL: [Self; 6] = [Self::Python, Self::JavaScript, Self::Java, Self::Cpp, Self::Rust, Self::Julia];

    pub(super) fn facts(self) -> Facts {
        use starters::Language as Starter;
        let (name, tool, endings, signs_of_start, starter): (_, _, &[_], &[_], _) = match self {
            Self::Python => ("python", "python3", &["py"], &["stdin", "input(", "gnumber."], Some(Starter::Python)),
            Self::JavaScript => {
                ("javascript", "node", &["js", "mjs", "cjs"], &["stdin", "gnumber."], Some(Starter::JavaScript))
            }
            Self::Java => ("java", "javac", &["java"], &["void main"], Some(Starter::Java)),
            Self::Cpp => ("cpp", "g++", &["cpp", "cc", "cxx"], &[" main(", " main (", "\nmain("], Some(Starter::Cpp)),
            Self::Rust => ("rust", "rustc", &["rs"], &["fn main"], Some(Starter::Rust)),
            Self::Julia => ("julia", "julia", &["jl"], &["stdin"], None),
        };
        Facts { name, tool, endings, signs_of_start, starter }
    }

    pub(super) fn of(path: &str) -> Option<Self> {
        let ending = stem_and_ending(path).1;
        Self::ALL.into_iter().find(|language| language.facts().endings.contains(&&*ending))
    }

    pub(super) fn is_compiled(self) -> bool {
        matches!(self, Self::Java | Self::Cpp | Self::Rust)
    }

    /// Many hand in only the file that they changed, so these are added where they are missing.
    pub(super) fn library(self) -> &'static [(String, String)] {
        &LIBRARIES[self as usize]
    }
}

/// Whether `path` is one of a starter's own files, which are nobody's bot.
pub(super) fn is_library(path: &str) -> bool {
    let is_it = |(own, _): &(String, String)| {
        path.strip_suffix(own.as_str()).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    LIBRARIES.iter().flatten().any(is_it)
}
