//! Ready-made bots in seven languages, as `gnumber new` writes them and the server hands them out.

mod files;
mod language;
mod readme;
mod translation;

use gnumber_protocol::{LeagueId, Locale, PRACTICE_DOOR, Text, quoted, text};

pub use files::File;
pub use language::{Language, StarterError};
pub use readme::Admission;

use crate::client::Address;

/// The addresses that the starters' sources hold, so that they run as they stand.
const LOCAL_SERVERS: [&str; 2] = ["http://127.0.0.1:6180", "tcp://127.0.0.1:6181"];

/// Every starter takes the token in this file, unless it is given `--token`.
const TOKEN_FILE: &str = "gnumber-token.txt";

/// The files of a bot that plays at `server` (by default, this machine) in `league` (by default, practice).
///
/// # Errors
/// If `server` is not an address, or not one that this language's starter can play at.
pub fn files(
    language: Language,
    server: Option<&str>,
    league: Option<&LeagueId>,
    admission: &Admission,
    locale: &Locale,
) -> Result<Vec<File>, StarterError> {
    let local = LOCAL_SERVERS[usize::from(!language.speaks(LOCAL_SERVERS[0]))];
    let server = server.unwrap_or(local).trim_end_matches('/');
    check_address(language, server, local)?;
    let league = league.map_or_else(|| PRACTICE_DOOR.to_owned(), LeagueId::to_string);

    let fill_in =
        |text: &str| text.replace(local, server).replace(&format!("\"{PRACTICE_DOOR}\""), &format!("\"{league}\""));
    let mut extras =
        vec![("README.md", readme::readme(language, server, &league, admission).worded(locale).into_owned())];
    if let Admission::Token(token) = admission {
        // Not in the source, which she will hand in, and may publish.
        extras.extend([(TOKEN_FILE, format!("{}\n", token.expose())), (".gitignore", format!("{TOKEN_FILE}\n"))]);
    }
    let extras = extras.into_iter().map(|(path, text)| File { path: path.to_owned(), text: text.into() });
    let sources = files::of(language).into_iter().map(|(path, text)| {
        let text = if path == language.bot_file() { fill_in(text).into() } else { text.into() };
        File { path, text }
    });
    let mut files = sources.chain(extras).collect();
    translation::translate(&mut files, language, locale);
    Ok(files)
}

/// The address goes into source code, so it may hold nothing that could end a string there.
fn check_address(language: Language, server: &str, example: &str) -> Result<(), StarterError> {
    let is_plain = server.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~:/[]%".contains(&byte));
    if is_plain && language.speaks(server) {
        return server.parse::<Address>().map(drop).map_err(|error| StarterError(Text::verbatim(error)));
    }
    Err(StarterError(text!(
        "The {language} starter cannot play at {server}. Give the server's address in the form {example}.",
        language = language.to_string(),
        server = quoted(server),
        example
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_starter_has_one_marked_function_and_gets_its_address_and_league() {
        for &language in Language::ALL {
            let server = if language == Language::Cpp { "tcp://[::1]:7" } else { "https://game.example/g" };
            let files = files(
                language,
                Some(&format!("{server}/")),
                Some(&"week-1".parse().unwrap()),
                &Admission::Name,
                Locale::english(),
            )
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
                files(Language::Python, Some(server), None, &Admission::Name, Locale::english())
                    .unwrap_err()
                    .to_string()
                    .contains(fix),
                "{server}"
            );
        }
    }

    #[test]
    fn an_address_that_could_break_the_source_is_refused() {
        for server in ["", "host:6180", "http://", "http://a\"b", "http://a\\", "http://a\nb", "tcp://host:6181"] {
            let error = files(Language::Java, Some(server), None, &Admission::Name, Locale::english()).unwrap_err();
            assert!(error.to_string().ends_with("in the form http://127.0.0.1:6180."), "{error}");
        }
    }
}
