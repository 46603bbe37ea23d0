//! The languages in which a bot can be handed in.

use std::{collections::BTreeMap, sync::LazyLock};

use gnumber_protocol::Locale;
use gnumber_sdk::starters::{self, Admission};
use regex_lite::Regex;

use super::paths::{ending_of, folder_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Java,
    Cpp,
    C,
    CSharp,
    Rust,
    Julia,
}

/// What `gnumber new` writes.
struct Starter {
    bot: String,
    /// The files that a student leaves as they are, with their paths from the bot's own file.
    library: Vec<(String, String)>,
}

static STARTERS: LazyLock<BTreeMap<Language, Starter>> = LazyLock::new(|| {
    Language::ALL.into_iter().filter_map(|language| Some((language, Starter::of(language.starter()?)))).collect()
});

/// What differs between two downloads of a starter: its address and league, and the language of Python's comments.
static STRINGS: LazyLock<Regex> = LazyLock::new(|| regex(r##""""[^"]*"""|"[^"\n]*"|# .*"##));

pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("our own patterns are sound")
}

impl Starter {
    fn of(language: starters::Language) -> Self {
        let mut starter = Self { bot: String::new(), library: Vec::new() };
        for file in starters::files(language, None, None, &Admission::Name, Locale::english()).unwrap_or_default() {
            if file.path == language.bot_file() {
                starter.bot = file.text.into_owned();
            } else if let Some(path) = file.path.strip_prefix(folder_of(language.bot_file()))
                && path != "README.md"
            {
                starter.library.push((path.to_owned(), file.text.into_owned()));
            }
        }
        starter
    }
}

impl Language {
    pub(crate) const ALL: [Self; 8] =
        [Self::Python, Self::JavaScript, Self::Java, Self::Cpp, Self::C, Self::CSharp, Self::Rust, Self::Julia];

    pub(crate) fn of(path: &str) -> Option<Self> {
        match &*ending_of(path) {
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" => Some(Self::JavaScript),
            "java" => Some(Self::Java),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "cs" => Some(Self::CSharp),
            "rs" => Some(Self::Rust),
            "jl" => Some(Self::Julia),
            _ => None,
        }
    }

    /// The name by which runners list it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::JavaScript => "javascript",
            Self::Java => "java",
            Self::Cpp => "cpp",
            Self::C => "c",
            Self::CSharp => "csharp",
            Self::Rust => "rust",
            Self::Julia => "julia",
        }
    }

    pub(crate) fn is_compiled(self) -> bool {
        !matches!(self, Self::Python | Self::JavaScript | Self::Julia)
    }

    /// Whether `source` reads stdin, or has a `main` function.
    pub(crate) fn can_start(self, source: &str) -> bool {
        let signs: &[&str] = match self {
            Self::Python => &["stdin", "input(", "open(0", "gnumber.main", "gnumber.play", "from gnumber import"],
            Self::JavaScript => &["stdin", "readFileSync(0", "gnumber."],
            Self::Java => &["void main"],
            Self::Cpp | Self::C => &[" main(", " main (", "\nmain("],
            Self::CSharp => &[" Main(", " Main (", "Console.Read", "Console.In"],
            Self::Rust => &["fn main"],
            Self::Julia => &["stdin"],
        };
        let code = if self.is_compiled() { &without_comments(source) } else { source };
        signs.iter().any(|sign| code.contains(sign))
    }

    fn starter(self) -> Option<starters::Language> {
        self.name().parse().ok()
    }

    /// The path and the text of its starter's own file.
    pub(crate) fn starter_bot(self) -> Option<(&'static str, &'static str)> {
        Some((self.starter()?.bot_file(), &STARTERS.get(&self)?.bot))
    }

    /// Whether `source` is its starter's own file, as she got it. The server and the league in it may be any.
    pub(super) fn is_untouched_starter(self, source: &str) -> bool {
        let Some((_, starter)) = self.starter_bot() else { return false };
        source.len() < 2 * starter.len()
            && STRINGS
                .replace_all(source, "")
                .split_whitespace()
                .eq(STRINGS.replace_all(starter, "").split_whitespace())
    }

    /// The rest of its starter. Many hand in only the file that they changed, so these are added where they are missing.
    pub(crate) fn library(self) -> &'static [(String, String)] {
        STARTERS.get(&self).map_or(&[], |starter| &starter.library)
    }
}

/// Whether `path` is one of a starter's own files, which are nobody's bot.
pub(crate) fn is_library(path: &str) -> bool {
    let mut library = STARTERS.values().flat_map(|starter| &starter.library);
    library.any(|(own, _)| path.strip_suffix(own.as_str()).is_some_and(|rest| rest == folder_of(rest)))
}

/// For languages with the comments of C.
fn without_comments(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some(slash) = rest.find('/') {
        code.push_str(&rest[..slash]);
        rest = &rest[slash..];
        let end = match rest.as_bytes().get(1) {
            Some(b'/') => rest.find('\n').unwrap_or(rest.len()),
            Some(b'*') => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ => 1,
        };
        rest = &rest[end..];
    }
    code + rest
}
