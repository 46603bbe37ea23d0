use std::{fmt, str::FromStr};

use gnumber_protocol::{Text, ToText, quoted, text};

/// Why a starter cannot be made, and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StarterError(pub(super) Text);

/// A language that has a starter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Carries the Python SDK, so nothing needs installing.
    Python,
    /// Carries the source of this crate and of those under it.
    Rust,
    /// For Node.js.
    JavaScript,
    /// Needs only the JDK.
    Java,
    /// Speaks TCP, as its standard library has no HTTP.
    Cpp,
    /// Plays on stdin and stdout.
    C,
    /// Plays on stdin and stdout.
    CSharp,
}

/// What a student is told about a starter.
pub(super) struct Facts {
    pub(super) name: &'static str,
    pub(super) needs: Text,
    /// The file with the function to change, and the address.
    pub(super) bot: &'static str,
    pub(super) unix: &'static [&'static str],
    pub(super) windows: &'static [&'static str],
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] =
        &[Self::Python, Self::Rust, Self::JavaScript, Self::Java, Self::Cpp, Self::C, Self::CSharp];

    /// Whether its starter can play at this address, going by the scheme.
    pub fn speaks(self, server: &str) -> bool {
        match server.split_once("://") {
            Some(("tcp", _)) => !matches!(self, Self::JavaScript | Self::Java),
            Some(("http" | "https", _)) => self != Self::Cpp,
            _ => false,
        }
    }

    /// Whether its starter has a network client of its own. The others connect through `gnumber bot`.
    pub fn connects_itself(self) -> bool {
        !matches!(self, Self::C | Self::CSharp)
    }

    /// The commands that build and run its starter on this system.
    pub fn commands(self) -> &'static [&'static str] {
        if cfg!(windows) { self.facts().windows } else { self.facts().unix }
    }

    /// The file that holds the function to change.
    pub fn bot_file(self) -> &'static str {
        self.facts().bot
    }

    pub(super) fn facts(self) -> Facts {
        let everywhere = |name, needs, bot, commands| Facts { name, needs, bot, unix: commands, windows: commands };
        match self {
            Self::Python => Facts {
                windows: &["python bot.py"],
                ..everywhere("python", text!("Python 3.9 or later"), "bot.py", &["python3 bot.py"])
            },
            Self::Rust => everywhere(
                "rust",
                text!(
                    "Rust {version} or later, and the internet for the first build",
                    version = env!("CARGO_PKG_RUST_VERSION")
                ),
                "src/main.rs",
                &["cargo run --"],
            ),
            Self::JavaScript => everywhere("javascript", text!("Node.js 18.3 or later"), "bot.mjs", &["node bot.mjs"]),
            Self::Java => everywhere("java", text!("JDK 11 or later"), "Bot.java", &["javac Bot.java", "java Bot"]),
            Self::Cpp => Facts {
                name: "cpp",
                needs: text!("a C++11 compiler (with Visual Studio, build with `cl /EHsc bot.cpp`)"),
                bot: "bot.cpp",
                unix: &["g++ -std=c++11 bot.cpp -o bot", "./bot"],
                windows: &["g++ -std=c++11 bot.cpp -o bot -lws2_32", r".\bot"],
            },
            Self::C => Facts {
                name: "c",
                needs: text!("a C99 compiler, and the `gnumber` command"),
                bot: "bot.c",
                unix: &["gcc bot.c -o bot -lm", "gnumber bot cmd:./bot"],
                windows: &["gcc bot.c -o bot", r"gnumber bot cmd:.\bot"],
            },
            Self::CSharp => everywhere(
                "csharp",
                text!("the .NET SDK 8 or later, and the `gnumber` command"),
                "Bot.cs",
                &["dotnet build --output out", "gnumber bot \"cmd:dotnet out/bot.dll\""],
            ),
        }
    }
}

impl ToText for StarterError {
    fn to_text(&self) -> Text {
        self.0.clone()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.facts().name)
    }
}

impl FromStr for Language {
    type Err = StarterError;

    fn from_str(text: &str) -> Result<Self, StarterError> {
        let lower = text.to_lowercase();
        let name = match lower.as_str() {
            "py" | "python3" => "python",
            "js" | "node" => "javascript",
            "c++" => "cpp",
            "c#" | "cs" => "csharp",
            name => name,
        };
        Self::ALL.iter().copied().find(|language| language.facts().name == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(Self::to_string).collect();
            StarterError(text!(
                "There is no starter for {text}. Choose from {names}; any other language can play as a cmd: bot.",
                text = quoted(text),
                names = names.join(", ")
            ))
        })
    }
}
