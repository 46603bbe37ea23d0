//! A starter in another human language. Every starter asks the server for it, and the Python one speaks it too.

use gnumber_protocol::{Locale, text};

use super::{Language, files::File};

/// How each starter's library names the language that it asks the server for.
const ENGLISH_LANG: &str = " = \"en\";";

/// The context of the Python SDK's own messages in the catalogues.
const PYTHON_MESSAGES: &str = "python";

pub(super) fn translate(files: &mut Vec<File>, language: Language, locale: &Locale) {
    if locale.is_english() {
        return;
    }
    if language != Language::Python {
        for file in files.iter_mut().filter(|file| !file.path.starts_with("vendor/")) {
            file.text = file.text.replace(ENGLISH_LANG, &format!(" = \"{}\";", locale.tag())).into();
        }
        return;
    }
    for file in files.iter_mut().filter(|file| file.path == language.bot_file()) {
        file.text = with_translated_comments(&file.text, locale).into();
    }
    let messages = serde_json::to_string_pretty(&locale.with_context(PYTHON_MESSAGES)).expect("its keys are text");
    files.push(File { path: "gnumber/locale.json".to_owned(), text: messages.into() });
}

/// The comments are listed here, so that `bot.py` stays a plain program. A test checks that none is left out.
fn with_translated_comments(bot: &str, locale: &Locale) -> String {
    let comments = [
        text!("A bot for the G-number game. Run it with: python bot.py"),
        text!("CHANGE THIS FUNCTION"),
        text!("Returns a number above 0 and below 100. The one nearest to G wins the round."),
        text!("G of each earlier round, oldest first; empty in round 1"),
        text!("the same rounds, with every seat's numbers and points"),
        text!("the league's rules, such as .factor"),
        text!("Everyone may aim at the last G, so think one step further."),
    ];
    comments.iter().fold(bot.to_owned(), |bot, comment| bot.replace(&**comment, &comment.worded(locale)))
}
