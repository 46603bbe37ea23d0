//! Ready-made bots in seven languages, as `gnumber new` writes them and the server hands them out.

mod files;
mod language;

use std::borrow::Cow;

use gnumber_protocol::{LeagueId, PRACTICE_DOOR, Token, quoted};

pub use language::{Language, StarterError};

use crate::client::Address;

/// The addresses that the starters' sources hold, so that they run as they stand.
const LOCAL_SERVERS: [&str; 2] = ["http://127.0.0.1:6180", "tcp://127.0.0.1:6181"];

/// Every starter takes the token in this file, unless it is given `--token`.
const TOKEN_FILE: &str = "gnumber-token.txt";

/// One file of a starter.
#[derive(Clone, Debug)]
pub struct File {
    /// Relative, with `/` between folders.
    pub path: String,
    /// What it holds.
    pub text: Cow<'static, str>,
}

/// How a starter gets into its league.
#[derive(Clone, Debug)]
pub enum Admission {
    /// By a name that its author chooses.
    Name,
    /// By a token that its author has yet to add.
    Roster,
    /// By this token, which the starter carries.
    Token(Token),
}

/// The files of a bot that plays at `server` (by default, this machine) in `league` (by default, practice).
///
/// # Errors
/// If `server` is not an address, or not one that this language's starter can play at.
pub fn files(
    language: Language,
    server: Option<&str>,
    league: Option<&LeagueId>,
    admission: &Admission,
) -> Result<Vec<File>, StarterError> {
    let local = LOCAL_SERVERS[usize::from(!language.speaks(LOCAL_SERVERS[0]))];
    let server = server.unwrap_or(local).trim_end_matches('/');
    check_address(language, server, local)?;
    let league = league.map_or_else(|| PRACTICE_DOOR.to_owned(), LeagueId::to_string);

    let fill_in =
        |text: &str| text.replace(local, server).replace(&format!("\"{PRACTICE_DOOR}\""), &format!("\"{league}\""));
    let mut extras = vec![("README.md", readme(language, server, &league, admission))];
    if let Admission::Token(token) = admission {
        // Not in the source, which she will hand in, and may publish.
        extras.extend([(TOKEN_FILE, format!("{}\n", token.expose())), (".gitignore", format!("{TOKEN_FILE}\n"))]);
    }
    let extras = extras.into_iter().map(|(path, text)| File { path: path.to_owned(), text: text.into() });
    let sources = files::of(language).into_iter().map(|(path, text)| {
        let text = if path == language.bot_file() { fill_in(text).into() } else { text.into() };
        File { path, text }
    });
    Ok(sources.chain(extras).collect())
}

/// The address goes into source code, so it may hold nothing that could end a string there.
fn check_address(language: Language, server: &str, example: &str) -> Result<(), StarterError> {
    let is_plain = server.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~:/[]%".contains(&byte));
    if is_plain && language.speaks(server) {
        return server.parse::<Address>().map(drop).map_err(|error| StarterError(error.to_string()));
    }
    Err(StarterError(format!(
        "The {language} starter cannot play at {}. Give the server's address in the form {example}.",
        quoted(server)
    )))
}

fn readme(language: Language, server: &str, league: &str, admission: &Admission) -> String {
    let facts = language.facts();
    let enter = match admission {
        Admission::Name => "Use the league's id and your name in the command:\n\n    --league {league} --name ada",
        Admission::Roster => {
            "The league has a roster, so you need the token that the organiser gave you. Save it in this folder as\n\
             `gnumber-token.txt`, or open your own link and download the starter there, which has that file. Then\n\
             use this option in the command:\n\n    --league {league}"
        }
        Admission::Token(_) => {
            "This starter plays your own seat: your token is in `gnumber-token.txt`. Keep that file to yourself, since\n\
             anyone who has it can play as you. Use this option in the command:\n\n    --league {league}"
        }
    };
    let options = match league {
        _ if !language.connects_itself() => format!(" --server {server} --league practice"),
        PRACTICE_DOOR => String::new(),
        _ => " --league practice".to_owned(),
    };
    let block = |commands: &[&str]| format!("    {}{options}", commands.join("\n    "));
    let mut run = block(facts.unix);
    if facts.windows != facts.unix {
        run += &format!("\n\nOn Windows:\n\n{}", block(facts.windows));
    }
    include_str!("../../starters/README.template.md")
        .replace("{enter}", enter)
        .replace("{needs}", facts.needs)
        .replace("{run}", &run)
        .replace("{file}", facts.bot)
        .replace("{league}", if league == PRACTICE_DOOR { "main" } else { league })
        .replace("{server}", server)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_starter_has_one_marked_function_and_gets_its_address_and_league() {
        for &language in Language::ALL {
            let server = if language == Language::Cpp { "tcp://[::1]:7" } else { "https://game.example/g" };
            let files =
                files(language, Some(&format!("{server}/")), Some(&"week-1".parse().unwrap()), &Admission::Name)
                    .unwrap();
            let text = |path| &files.iter().find(|file| file.path == path).unwrap().text;
            let bot = text(language.bot_file());
            assert_eq!(bot.matches("CHANGE THIS FUNCTION").count(), 1, "{language}");
            if language.connects_itself() {
                assert!(bot.contains(&format!("\"{server}\"")) && bot.contains("\"week-1\""), "{bot}");
            } else {
                assert!(text("README.md").contains(&format!("--server {server} ")));
            }
            assert!(!text("README.md").contains('{') && text("README.md").contains("--league week-1"));
            assert_eq!(language.to_string().parse(), Ok(language));
        }
    }

    #[test]
    fn an_address_that_the_sdk_would_refuse_is_not_written() {
        for (server, fix) in [("http://h/leagues/main", "Leave out /leagues/"), ("http://h:99999", "HOST:6180")] {
            assert!(
                files(Language::Python, Some(server), None, &Admission::Name).unwrap_err().to_string().contains(fix),
                "{server}"
            );
        }
    }

    #[test]
    fn an_address_that_could_break_the_source_is_refused() {
        for server in ["", "host:6180", "http://", "http://a\"b", "http://a\\", "http://a\nb", "tcp://host:6181"] {
            let error = files(Language::Java, Some(server), None, &Admission::Name).unwrap_err();
            assert!(error.to_string().ends_with("in the form http://127.0.0.1:6180."), "{error}");
        }
    }
}
